//! Takes the buffers' statistics from `metadata`, and nothing else.

use crate::formats::chrome::capture::Overflow;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    /// The second name is that of versions that wrote the JSON themselves.
    #[serde(alias = "perfetto_trace_stats")]
    trace_processor_stats: Statistics,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Statistics {
    #[serde(alias = "buffer_stats")]
    traced_buf: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Buffer {
    chunks_discarded: u64,
    chunks_overwritten: u64,
}

/// Other producers put what they like under this key, so another shape is no fault.
pub fn note_overflow(json: &[u8], overflow: &mut Overflow) {
    let metadata: Metadata = serde_json::from_slice(json).unwrap_or_default();
    for buffer in metadata.trace_processor_stats.traced_buf {
        overflow.note(buffer.chunks_discarded, buffer.chunks_overwritten);
    }
}
