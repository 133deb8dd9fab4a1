use super::capped::{
    MIB, assert_refused, assert_refused_within, assert_warns, read, rows, run_within,
};
use flate2::{Compression, write::ZlibEncoder};
use prost::encoding::encode_varint;
use std::io::Write;

/// Millions of names, or one record of 256 MiB in a buffer that doubles.
const LARGE_MEMORY_MIB: usize = 1_500;
const COUNTER: &str = r#"{"ph":"C","name":"c","pid":1,"ts":1,"args":{"value":1}}"#;
/// A packet with a time and the footprint of process 7.
const FOOTPRINT: [u8; 12] = [0x0a, 10, 0x40, 1, 0x4a, 6, 0x0a, 4, 0x08, 7, 0x68, 4];

fn events(count: usize, event: impl Fn(usize) -> String) -> String {
    format!("[{}", rows(count, |index| event(index) + ","))
}

fn dump(id: usize, body: &str) -> String {
    format!(r#"{{"ph":"v","id":{id},"pid":1,"ts":{id},"args":{{"dumps":{{{body}}}}}}}"#)
}

fn with_paths(count: usize, path: impl Fn(usize) -> String) -> String {
    let nodes = rows(count, |index| format!(r#""{}":{{}},"#, path(index)));
    format!(
        "[{}]",
        dump(0, &format!(r#""allocators":{{{nodes}"v8":{{"attrs":{{"size":{{"value":"1"}}}}}}}}"#))
    )
}

/// The key and length that start a protobuf field of bytes.
fn field_start(field: u64, length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    [field << 3 | 2, length as u64].into_iter().for_each(|value| encode_varint(value, &mut bytes));
    bytes
}

fn packet_with(field: u64, body: &[u8]) -> Vec<u8> {
    let start = field_start(field, body.len());
    [&field_start(1, start.len() + body.len()), &start, body].concat()
}

#[test]
fn a_trace_can_have_20_000_processes() {
    let named =
        |pid| format!(r#"{{"ph":"M","name":"process_name","pid":{pid},"args":{{"name":""}}}}"#);
    let file = |count| events(count, named) + COUNTER;
    assert_eq!(read(file(20_000))["totals"]["processes"], 20_000);
    assert_refused(file(20_001), "more than 20,000 processes");
}

#[test]
fn a_trace_can_have_100_000_series() {
    let file = |count| events(count, |id| COUNTER.replace(r#""c""#, &format!(r#""c{id}""#)));
    let report = run_within(LARGE_MEMORY_MIB, &[], file(100_000)).unwrap();
    assert_eq!(report["series"].as_object().unwrap().len(), 100_000);
    assert_refused(file(100_001), "more than 100,000 counters");
}

#[test]
fn more_than_a_million_dumps_are_refused() {
    assert_refused(events(1_000_001, |id| dump(id, "")), "more than 1,000,000 dumps");
}

#[test]
fn a_trace_can_map_a_million_files() {
    let file = |count: usize| {
        let regions = rows(count - 1, |file| format!(r#"{{"mf":"{file}"}},"#));
        format!(
            "[{}]",
            dump(
                0,
                &format!(r#""process_mmaps":{{"vm_regions":[{regions}{{"bs":{{"pss":"9"}}}}]}}"#)
            )
        )
    };
    assert_eq!(
        run_within(LARGE_MEMORY_MIB, &[], file(1_000_000)).unwrap()["series"]["pss/1"]["last"],
        9
    );
    assert_refused(file(1_000_001), "more than 1,000,000 mapped files");
}

#[test]
fn an_allocator_path_can_have_100_parts() {
    assert_eq!(read(with_paths(1, |_| "a/".repeat(100)))["totals"]["dumps"], 1);
    assert_refused(with_paths(1, |_| "a/".repeat(101)), "more than 100 parts");
}

/// Each ancestor counts as a path with its own text, so a small file reaches this limit and the
/// next.
#[test]
fn more_than_five_million_allocator_paths_are_refused() {
    let many = with_paths(625_000, |index| format!("{index}{}", "/a".repeat(7)));
    assert_refused_within(LARGE_MEMORY_MIB, &[], many, "more than 5,000,000 allocator paths");
}

#[test]
fn more_than_1_gib_of_allocator_paths_is_refused() {
    let long = with_paths(1, |_| "a".repeat(115 * MIB) + &"/a".repeat(8));
    assert_refused_within(LARGE_MEMORY_MIB, &[], long, "take more than 1 GiB");
}

#[test]
fn json_can_nest_128_deep() {
    let file = |depth| {
        format!(r#"[{COUNTER},{{"ph":"X","deep":{}0{}}}]"#, "[".repeat(depth), "]".repeat(depth))
    };
    assert_eq!(read(file(128))["records"], 2);
    for report in [read(file(129)), read(file(1_000_000))] {
        assert_eq!([&report["records"], &report["skipped"]], [1, 1]);
        assert_warns(&report, "nested too deeply");
    }
}

#[test]
fn a_figure_above_2_to_the_48_is_left_out() {
    let footprint =
        |bytes: usize| format!(r#""process_totals":{{"private_footprint_bytes":"{bytes:x}"}}"#);
    let report = read(events(2, |id| dump(id, &footprint((1 << 48) + id))));
    assert_eq!(report["totals"]["peak_footprint_bytes"], 1_u64 << 48);
    assert_warns(&report, "above 2^48");
}

#[test]
fn a_json_event_past_256_mib_is_refused() {
    let endless = format!(r#"[{COUNTER},{{"ph":""#) + &"x".repeat(256 * MIB);
    assert_refused_within(LARGE_MEMORY_MIB, &[], endless, "longer than 256 MiB");
}

#[test]
fn a_packet_that_inflates_past_256_mib_is_refused() {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&vec![0; 256 * MIB + 1]).unwrap();
    let file = [&FOOTPRINT[..], &packet_with(50, &encoder.finish().unwrap())].concat();
    assert_refused_within(LARGE_MEMORY_MIB, &[], file, "inflates to more than 256 MiB");
}

#[test]
fn a_packet_past_256_mib_or_in_damaged_zstd_costs_none_before_it() {
    for (last, cause) in [
        (field_start(1, 256 * MIB + 1), "256 MiB"),
        (packet_with(133, b"x"), "compressed packets are damaged"),
    ] {
        let report = read([FOOTPRINT.repeat(2), last].concat());
        assert_eq!([&report["records"], &report["skipped"]], [2, 1]);
        assert_warns(&report, cause);
    }
}
