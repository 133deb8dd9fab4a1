//! Parses chunks on other threads, while this one pairs and packs their rows in the file's order.

use super::{CHUNK_BYTES, Loader};
use crate::base::{Refusal, Result};
use crate::formats::Progress;
use crate::input::{Prescan, Source};
use std::sync::mpsc::{self, Receiver, Sender};

/// Pairing takes about as long as parsing, so more would only wait.
const MAX_HELPERS: usize = 2;
const CHUNKS_PER_HELPER: usize = 4;

/// Goes to a helper and back, and is then used again.
#[derive(Default)]
struct Chunk {
    text: Vec<u8>,
    prescanned: Vec<u8>,
}

pub fn count() -> usize {
    std::thread::available_parallelism().map_or(0, |cores| (cores.get() - 1).min(MAX_HELPERS))
}

fn help(prescan: Prescan, chunks: Receiver<Chunk>, done: &Sender<Chunk>) {
    for mut chunk in chunks {
        chunk.prescanned.clear();
        prescan(&chunk.text, &mut chunk.prescanned);
        // Nobody waits for it after a refusal.
        done.send(chunk).ok();
    }
}

impl Loader {
    /// As [`Loader::feed`] for each chunk from `start` on. A source cannot leave this thread, so it
    /// is read here.
    pub(super) fn read_with_helpers(
        &mut self,
        source: &Source,
        start: u64,
        prescan: Prescan,
        count: usize,
        progress: Progress<'_>,
    ) -> Result<()> {
        std::thread::scope(|scope| {
            let start_helper = |_| {
                let ((to_helper, chunks), (done, from_helper)) = (mpsc::channel(), mpsc::channel());
                scope.spawn(move || help(prescan, chunks, &done));
                (to_helper, from_helper)
            };
            let helpers: Vec<_> = (0..count).map(start_helper).collect();
            let offsets = (start..source.len).step_by(CHUNK_BYTES);
            let mut unsent = offsets.clone().zip(helpers.iter().cycle());
            let mut send_next = |mut chunk: Chunk| {
                let Some((offset, (to_helper, _))) = unsent.next() else { return Ok(()) };
                chunk.text.resize(CHUNK_BYTES, 0);
                let length = source.read_at(offset, &mut chunk.text)?;
                chunk.text.truncate(length);
                to_helper.send(chunk).map_err(Refusal::internal)
            };
            (0..count * CHUNKS_PER_HELPER).try_for_each(|_| send_next(Chunk::default()))?;
            for (_, (_, from_helper)) in offsets.zip(helpers.iter().cycle()) {
                let chunk = from_helper.recv().map_err(Refusal::internal)?;
                self.feed_prescanned(&chunk.prescanned)?;
                progress(chunk.text.len() as u64);
                send_next(chunk)?;
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests;
