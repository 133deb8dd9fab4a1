//! Packets are written here by field number, so that the tests do not lean on the declarations that
//! they check.

use super::{Frame, fits, frame};
use crate::formats::chrome::tests::inflated;
use crate::testing::{analyse, report_of};
use flate2::{Compression, write::ZlibEncoder};
use prost::encoding::encode_varint;
use serde_json::{Value, json};
use std::io::Write;

const EXAMPLE: &str = "chrome-proto/leak.pftrace.gz";

fn varints(values: [u64; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| encode_varint(value, &mut bytes));
    bytes
}

fn int(field: u64, value: u64) -> Vec<u8> {
    varints([field << 3, value])
}

fn bytes(field: u64, body: impl AsRef<[u8]>) -> Vec<u8> {
    [&varints([field << 3 | 2, body.as_ref().len() as u64]), body.as_ref()].concat()
}

fn message(field: u64, fields: &[Vec<u8>]) -> Vec<u8> {
    bytes(field, fields.concat())
}

fn footprint(time: u64, kib: u64) -> Vec<u8> {
    message(1, &[int(8, time), message(9, &[message(1, &[int(1, 7), int(13, kib)])])])
}

fn deflated(packets: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(packets).unwrap();
    message(1, &[bytes(50, encoder.finish().unwrap())])
}

fn report(packets: &[Vec<u8>]) -> Value {
    report_of(packets.concat(), &[]).unwrap()
}

#[test]
fn the_example_has_labels_levels_and_memory_maps() {
    let tables = &report(&[inflated(EXAMPLE)])["tables"];
    let renderer =
        tables["processes"].as_array().unwrap().iter().find(|row| row["pid"] == 23338).unwrap();
    assert_eq!(
        *renderer,
        json!({ "pid": 23338, "name": "Renderer", "labels": "Leaky page", "dumps": 10 })
    );
    let kinds =
        [0, 1].map(|dump| [&tables["dumps"][dump]["level"], &tables["dumps"][dump]["has_mmaps"]]);
    assert_eq!(json!(kinds), json!([["detailed", true], ["light", false]]));
}

#[test]
fn compressed_packets_give_the_same_report() {
    let plain = inflated(EXAMPLE);
    let Frame::Whole { body, .. } = frame(&plain) else { panic!() };
    assert_eq!(
        report(&[deflated(&plain[..body.end]), deflated(&plain[body.end..])]),
        report(&[plain])
    );
}

#[test]
fn zstd_packets_give_the_same_report() {
    let plain = inflated(EXAMPLE);
    let packed = message(1, &[bytes(133, crate::testing::packing::zstd(&plain))]);
    assert_eq!(report(&[packed]), report(&[plain]));
}

#[test]
fn incremental_clocks_count_every_packet_and_reset_at_each_snapshot() {
    let packet = |fields: &[Vec<u8>]| message(1, &[int(10, 2), fields.concat()]);
    let snapshot = |monotonic, microseconds| {
        let private = message(1, &[int(1, 64), int(2, microseconds), int(3, 1), int(4, 1000)]);
        message(6, &[message(1, &[int(1, 3), int(2, monotonic)]), private])
    };
    let nodes = |count| message(4, &[message(11, &[bytes(10, "nodes"), int(4, count)])]);
    let update = |delta, count| {
        packet(&[int(8, delta), message(11, &[int(9, 3), int(10, 1), nodes(count)])])
    };
    let name = message(12, &[message(2, &[int(1, 1), bytes(2, "UpdateCounters")])]);
    let defaults = message(59, &[int(58, 64), message(11, &[int(11, u64::MAX)])]);
    let counter = message(8, &[int(3, 3), int(4, 1024)]);
    let packets = [
        packet(&[int(13, 1), defaults, snapshot(9_000_000, 50), name]),
        update(1, 10),
        packet(&[int(8, 2)]),
        update(3, 20),
        packet(&[snapshot(9_100_000, 500)]),
        update(1, 30),
        packet(&[int(8, 1), message(11, &[int(9, 4), int(11, 5), int(30, 2)])]),
        packet(&[int(13, 1), int(8, 1), message(11, &[int(10, 1), nodes(99)])]),
        packet(&[message(60, &[int(1, u64::MAX), message(4, &[int(1, 7), int(2, 8)])])]),
        packet(&[message(60, &[int(1, 5), int(5, u64::MAX), bytes(10, "heap"), counter])]),
    ];
    let trace = analyse(vec![("trace".to_owned(), packets.concat())], &[]).unwrap();
    let samples = |id| {
        let points = &trace.find_line(id).unwrap().points;
        (0..points.len()).map(|index| (points.time(index), points.value(index))).collect::<Vec<_>>()
    };
    assert_eq!(samples("devtools.7.8/nodes"), [(0, 10.0), (5000, 20.0), (100_000, 30.0)]);
    assert_eq!(samples("counters.7/heap"), [(101_000, 2048.0)]);
}

#[test]
fn a_packet_that_cannot_be_read_costs_only_itself() {
    let zstd = message(1, &[bytes(133, "x")]);
    let nested = deflated(&deflated(&footprint(5, 1)));
    for bad in [
        bytes(1, [0xff; 3]),
        zstd,
        nested,
        message(1, &[bytes(50, "not zlib")]),
        footprint(u64::MAX, 1),
    ] {
        let report = report(&[footprint(1, 4), bad, int(9, 1), footprint(2, 6)]);
        assert_eq!(
            [&report["records"], &report["skipped"], &report["series"]["footprint/7"]["last"]],
            [2, 1, 6144]
        );
    }
}

#[test]
fn broken_framing_keeps_the_packets_before_it() {
    let too_long = varints([0x0a, 1 << 40]);
    for (tail, cause) in [
        (vec![0x0a, 9, 1], "ends inside"),
        (too_long, "256 MiB"),
        (vec![0; 40], "no packet starts"),
    ] {
        let report = report(&[footprint(1, 4), footprint(2, 6), tail]);
        assert_eq!([&report["records"], &report["skipped"]], [2, 1]);
        assert!(report["warnings"][0]["message"].as_str().unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn lengths_that_look_like_brackets_and_text_after_a_newline_are_told_apart() {
    for length in [b'[', b'{'] {
        let first =
            message(1, &[bytes(4, format!("{:1$}", "\"traceEvents\"", usize::from(length) - 2))]);
        assert_eq!(report(&[first, footprint(1, 4)])["format"], "chrome-proto");
    }
    assert!(!fits(format!("\n {}\n", "h1".repeat(16)).as_bytes()));
}

#[test]
fn an_incremental_counter_is_summed_until_its_state_is_cleared() {
    let counter = message(8, &[int(3, 3), int(5, 1)]);
    let track = message(1, &[message(60, &[int(1, 2), bytes(2, "cache"), counter])]);
    let change = |time, flags| {
        message(
            1,
            &[int(8, time), int(13, flags), message(11, &[int(9, 4), int(11, 2), int(30, 10)])],
        )
    };
    let report =
        report(&[track, change(1, 2), change(2, 2), change(3, 2), change(4, 1), change(5, 2)]);
    let cache = &report["series"]["counters.0/cache"];
    assert_eq!([&cache["max"], &cache["last"]], [30, 20]);
}

#[test]
fn polled_memory_is_judged_under_the_name_of_its_program() {
    let listed = message(1, &[int(1, 7), bytes(3, "/usr/bin/relay"), bytes(3, "--token=secret")]);
    let mut packets = vec![message(1, &[int(10, 1), message(2, &[listed])])];
    packets.extend((0..40).map(|second| {
        let process = message(1, &[int(1, 7), int(3, 50_000 + 1_000 * second), int(7, 4)]);
        let kernel_thread = message(1, &[int(1, 2), int(3, 0)]);
        message(1, &[int(8, second * 1_000_000_000), message(9, &[process, kernel_thread])])
    }));
    let report = report(&packets);
    let ids: Vec<_> = report["series"].as_object().unwrap().keys().collect();
    assert_eq!(ids, ["rss/7", "swap/7"]);
    let headline = report["findings"][0]["headline"].as_str().unwrap();
    assert!(headline.starts_with("Resident memory of relay (7) grows by"), "{headline}");
}

#[test]
fn a_full_buffer_is_no_all_clear_and_a_ring_buffer_is_told_of() {
    let with_statistic = |field, count| {
        let mut packets: Vec<_> =
            (0..60).map(|second| footprint(second * 1_000_000_000, 9_000)).collect();
        packets.push(message(1, &[message(35, &[message(1, &[int(field, count)])])]));
        let report = report(&packets);
        (report["answer"].clone(), report["warnings"].to_string())
    };
    assert_eq!(with_statistic(18, 0), (json!("clean"), "[]".to_owned()));
    let (full, wrapped) = (with_statistic(18, 9), with_statistic(3, 9));
    assert!(full.0 == "unknown" && full.1.contains("the trace buffer filled up"), "{full:?}");
    assert!(
        wrapped.0 == "clean" && wrapped.1.contains("start of the run is missing"),
        "{wrapped:?}"
    );
}
