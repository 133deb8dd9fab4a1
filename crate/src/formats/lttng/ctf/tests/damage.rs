//! Damaged files.

use super::{packet, read, read_files, with_fields, with_packets};
use crate::testing::fixture_files;

#[test]
fn a_damaged_packet_costs_only_itself() {
    let good = |number| packet(number, number, 0, &[0, number, number]);
    let mut headless = good(2);
    headless[1] = 0;
    let stream = [
        good(1),
        headless,
        packet(3, 2, 0, &[0, 3, 3, 77, 3, 3]),
        packet(4, 3, 0, &[0, 4, 4, 0, 5, 5]),
    ]
    .concat();
    let read = read(&with_packets("le"), &stream[..stream.len() - 1]).unwrap();
    assert_eq!(read.integers, [1, 3, 4]);
    assert_eq!(
        read.warnings,
        [
            "stream, byte 12: no packet starts here, since the magic number is missing; reading goes on at byte 24",
            "stream, byte 36: the metadata declares no event with id 77; the rest of the packet is left out",
            "stream, byte 51: the file ends inside a packet; every whole event before that was read",
        ]
    );
}

#[test]
fn a_damaged_event_declaration_costs_only_itself() {
    let metadata = with_packets("le")
        .replace("\nevent {", "\nevent { id = 1; fields := struct { u9 y; }; };\nevent {");
    let read = read(&metadata, &packet(0, 0, 0, &[0, 0, 7])).unwrap();
    assert_eq!(read.integers, [7]);
    assert_eq!(
        read.warnings,
        ["metadata, line 14: the type `u9` is not declared; this declaration is left out"]
    );
}

#[test]
fn refusals_name_their_cause() {
    let cases = [
        (
            "trace { byte_order = le;\n major 1; };".to_owned(),
            "metadata cannot be read: line 2: expected `=`, found \"1;\"",
        ),
        (String::new(), "it is empty"),
        (with_fields("le", "u8 v[0xffffffffffffffff][99];"), "more than 512 MiB"),
        (with_fields("le", "u8 v[later]; u8 later;"), "`v` needs `later`"),
        (with_fields("le", "integer { size = 8; align = 3; } x;"), "not a power of two"),
        (with_fields("le", ""), "takes no room"),
        (with_packets("le").replace("freq = 1000", "freq = 0"), "impossible frequency"),
    ];
    for (metadata, cause) in cases {
        let refusal = read(&metadata, &[1; 9]).err().unwrap();
        assert!(refusal.contains(cause), "{cause}: {refusal}");
    }
    let metadata = with_fields("le", "u8 x;");
    assert!(
        read_files(&[("metadata", metadata.as_bytes())]).err().unwrap().contains("no stream files")
    );
}

#[test]
fn changed_bytes_give_a_report_or_a_refusal() {
    let mut random = fastrand::Rng::with_seed(12);
    for fixture in ["ctf/heap-leak", "ctf/kernel-discarded"] {
        let whole = fixture_files(fixture);
        let mut warned = 0;
        for _ in 0..150 {
            let mut files = whole.clone();
            let bytes = &mut files[random.usize(..whole.len())].1;
            for _ in 0..random.usize(1..6) {
                let at = random.usize(..bytes.len()) >> random.u32(..8);
                bytes[at] = [0, 0xff, b'9', random.u8(..)][random.usize(..4)];
            }
            let outcome = crate::testing::analyse(files, &[]);
            warned += usize::from(outcome.map_or(true, |read| read.recording.log.skipped > 0));
        }
        assert!(warned > 10, "{fixture}: {warned}");
    }
}
