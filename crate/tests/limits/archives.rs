use super::capped::{MIB, ROW, assert_refused, gzipped_run, read};
use crate::packing::{gzip, tar, zip, zstd};
use zip::CompressionMethod::{Deflated, Stored};

#[test]
fn an_archive_can_have_100_000_entries() {
    let files = |count: usize| -> Vec<(String, &str)> {
        (0..count).map(|index| (index.to_string(), if index == 0 { ROW } else { "" })).collect()
    };
    assert_eq!(read(zip(&files(100_000), Stored))["records"], 1);
    let half = zip(&files(50_001), Stored);
    for archive in [
        zip(&files(100_001), Stored),
        tar(&files(100_001)),
        tar(&[("a.zip", &half), ("b.zip", &half)]),
    ] {
        assert_refused(archive, "more than 100,000 entries");
    }
}

#[test]
fn archives_can_be_two_deep() {
    let two_deep = zip(&[("inner.tar", tar(&[("mem.csv", ROW)]))], Deflated);
    assert_eq!(read(&two_deep)["records"], 1);
    assert_refused(tar(&[("outer.zip", two_deep)]), "inside 2 others");
}

#[test]
fn a_decompression_bomb_is_refused() {
    const CAUSE: &str = "more than 500 times its size";
    assert_refused([gzip(ROW.as_bytes()), gzipped_run(b'7', 10_000)].concat(), CAUSE);
    assert_refused([gzip(&tar(&[("mem.csv", ROW)])), gzipped_run(0, 10_000)].concat(), CAUSE);
    assert_refused([zstd(ROW.as_bytes()), zstd(&vec![b'7'; MIB]).repeat(10_000)].concat(), CAUSE);
    assert_refused(zip(&[("zeros", vec![0; 300 * MIB])], Deflated), CAUSE);
}

#[test]
fn small_bombs_in_one_archive_add_up() {
    for (bomb, copies) in
        [(zip(&[("zeros", vec![0; 50 * MIB])], Deflated), 200), (gzipped_run(0, 1), 5_000)]
    {
        let files: Vec<(String, &[u8])> =
            (0..copies).map(|copy| (copy.to_string(), &*bomb)).collect();
        assert_refused(gzip(&tar(&files)), "more than 500 times its size");
    }
}
