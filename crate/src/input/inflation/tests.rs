use super::{BATCH_BYTES, Inflation};
use crate::input::{Source, Unpacker};
use crate::testing::packing::{gzip, zstd};

/// What a reader is fed, and which compression broke, if a helper gives at most `batches`.
fn unpack(packed: &[u8], batches: usize) -> (Vec<u8>, Option<&'static str>) {
    let mut inflation = Inflation::new(Source::from_bytes("trace", packed.to_vec())).unwrap();
    let (mut unpacker, mut content, mut is_done) = (Unpacker::default(), Vec::new(), false);
    let mut sink = |bytes: &[u8]| {
        content.extend_from_slice(bytes);
        Ok(())
    };
    for _ in 0..batches {
        let Ok(batch) = inflation.next_batch() else { break };
        is_done = batch.is_empty();
        unpacker.feed_inflated(&batch, &mut sink).unwrap();
    }
    if !is_done {
        unpacker.feed(packed, &mut sink).unwrap();
    }
    let broken = unpacker.finish(&mut sink).unwrap();
    (content, broken)
}

#[test]
fn a_helper_that_stops_anywhere_changes_neither_a_whole_stream_nor_a_cut_one() {
    let text: String = (0..BATCH_BYTES / 2).map(|row| format!("{row}\n")).collect();
    let marked = format!("\u{feff}{text}");
    for (name, whole) in [("gzip", gzip(marked.as_bytes())), ("zstd", zstd(marked.as_bytes()))] {
        let cut = &whole[..whole.len() * 3 / 4];
        let alone = unpack(cut, 0);
        assert!(alone.0.len() > 2 * BATCH_BYTES && alone.1 == Some(name));
        for batches in [1, 2, 10] {
            assert!(unpack(&whole, batches) == (text.clone().into_bytes(), None));
            assert!(unpack(cut, batches) == alone);
        }
    }
}

#[test]
fn a_whole_stream_needs_no_second_reading() {
    let packed = gzip(b"rows");
    let mut inflation = Inflation::new(Source::from_bytes("trace", packed.clone())).unwrap();
    assert_eq!(inflation.next_batch().unwrap(), b"rows");
    assert_eq!(inflation.next_batch().unwrap(), b"");
    assert_eq!(inflation.packed_bytes, packed.len() as u64);
}
