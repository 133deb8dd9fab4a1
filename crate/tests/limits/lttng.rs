use super::capped::{
    MEMORY_MIB, MIB, assert_refused, assert_refused_within, read, rows, run_within,
};
use crate::packing::tar;

/// For the JSON of 100,000 windows.
const LARGE_MEMORY_MIB: usize = 1_500;
const START: &str =
    "/* CTF 1.8 */ typealias integer { size = 8; } := u8; trace { byte_order = le; };\n";

fn with_fields(fields: &str) -> String {
    format!("{START}event {{ name = e; fields := struct {{ {fields} }}; }};")
}

fn ctf(metadata: &str, stream: &[u8]) -> Vec<u8> {
    tar(&[("metadata", metadata.as_bytes()), ("stream", stream)])
}

#[test]
fn metadata_can_take_64_mib() {
    let metadata = with_fields("u8 x;");
    let file =
        |length: usize| ctf(&(metadata.clone() + &" ".repeat(length - metadata.len())), &[1]);
    assert_eq!(read(file(64 * MIB))["records"], 1);
    assert_refused(file(64 * MIB + 1), "limit of 64 MiB");
}

#[test]
fn types_can_nest_64_deep() {
    // The payload and the integer are a level each.
    let nested = |depth: usize| {
        with_fields(&format!("{}u8 x;{}", "struct { ".repeat(depth - 2), "} s;".repeat(depth - 2)))
    };
    assert_eq!(read(ctf(&nested(64), &[1]))["records"], 1);
    let chained = format!("{START}typedef u8 t0;")
        + &rows(70, |level| format!("typedef t{level} t{}[1];", level + 1));
    for metadata in [nested(66), nested(100_000), chained] {
        assert_refused(ctf(&metadata, &[1]), "nest more than 64 deep");
    }
}

#[test]
fn aliases_can_unfold_to_two_million_fields() {
    // Level n has 2^n integers, and twice as many structures.
    let file = |levels: usize| {
        let doubling =
            rows(levels, |level| format!("struct t{} {{ struct t{level} a, b; }};", level + 1));
        let event = format!("event {{ name = e; fields := struct t{levels}; }};");
        ctf(&format!("{START}struct t0 {{ u8 a; }};{doubling}{event}"), &vec![1; 1 << 19])
    };
    assert_eq!(read(file(19))["records"], 1);
    [20, 40]
        .into_iter()
        .for_each(|levels| assert_refused(file(levels), "more than 2,000,000 fields"));
}

#[test]
fn an_event_can_take_64_mib() {
    let file = |length| ctf(&with_fields("string s;"), &[vec![1; length], vec![0]].concat());
    assert_eq!(read(file(64 * MIB - 1))["records"], 1);
    assert_refused(file(65 * MIB), "longer than the limit");
}

#[test]
fn an_event_can_have_221_lengths() {
    let file = |count| {
        ctf(&with_fields(&rows(count, |n| format!("u8 n{n}; u8 v{n}[n{n}];"))), &vec![0; count])
    };
    assert_eq!(read(file(221))["records"], 1);
    assert_refused(file(222), "more than 221 lengths");
}

#[test]
fn a_trace_can_have_50_000_streams() {
    let file = |count| {
        let streams = (0..count).map(|index| (format!("stream{index}x"), "1".to_owned()));
        tar(&streams.chain([("metadata".to_owned(), with_fields("u8 x;"))]).collect::<Vec<_>>())
    };
    assert_eq!(read(file(50_000))["records"], 50_000);
    assert_refused(file(50_001), "more than 50,000 streams");
}

#[test]
fn a_trace_can_name_100_000_events() {
    const CAUSE: &str = "more than 100,000 kinds of event";
    let text = |count| rows(count, |name| format!("a-1 [0] 1.0: e{name}:"));
    assert_eq!(read(text(100_000))["row_counts"]["event_counts"], 100_000);
    assert_refused(text(100_001), CAUSE);
    let header = "stream { event.header := struct { integer { size = 32; } id; }; };";
    let events = rows(100_001, |id| format!("event {{ name = e{id}; id = {id}; }};"));
    assert_refused(ctf(&format!("{START}{header}{events}"), &[0; 4]), CAUSE);
}

#[test]
fn a_trace_can_have_20_000_processes() {
    let call =
        |pid| format!("[1.0] lttng_ust_libc:malloc: {{ vpid = {pid} }}, {{ size = 1, ptr = 8 }}");
    assert_eq!(read(rows(20_000, call))["row_counts"]["heap_processes"], 20_000);
    assert_refused(rows(20_001, call), "20,000 processes");
}

#[test]
fn a_trace_can_have_two_million_threads() {
    let metadata = "stream { event.context := struct { integer { size = 32; } tid; }; };
        event { name = mm_page_alloc; fields := struct { u8 pfn, order; }; };";
    let file = |count: u32| {
        let events = (1..=count).flat_map(|tid| tid.to_le_bytes().into_iter().chain([1, 0]));
        ctf(&format!("{START}{metadata}"), &events.collect::<Vec<_>>())
    };
    // The CPU counts too, and so does the stand-in for threads that are not known.
    // Ranking them all would take many seconds, so one is chosen.
    assert_eq!(
        run_within(MEMORY_MIB, &["--tid", "1"], file(1_999_998)).unwrap()["records"],
        1_999_998
    );
    assert_refused(file(1_999_999), "more than 2,000,000 threads");
    let text = rows(2_000_000, |tid| format!("a-{tid} [0] 1.0: mm_page_free: pfn=1 order=0"));
    assert_refused(text, "more than 2,000,000 threads");
}

#[test]
fn at_most_50_threads_get_a_line() {
    let text = rows(60, |tid| format!("a-{} [0] 1.0: mm_page_alloc: pfn={tid} order=0", tid + 1));
    let report = run_within(MEMORY_MIB, &["--top", "60"], text).unwrap();
    assert_eq!(
        report["series"].as_object().unwrap().keys().filter(|id| id.starts_with("held/")).count(),
        50
    );
}

#[test]
fn a_trace_can_have_100_000_windows() {
    const FLAGS: &[&str] = &["--refresh", "1"];
    let text =
        |count| rows(count, |second| format!("a-1 [0] {second}.0: mm_page_alloc: pfn=1 order=0"));
    assert_eq!(
        run_within(LARGE_MEMORY_MIB, FLAGS, text(100_000)).unwrap()["row_counts"]["windows"],
        100_000
    );
    assert_refused_within(MEMORY_MIB, FLAGS, text(100_001), "100,000 windows");
}

/// No report lists the marks, but a million of them would not fit this cap.
#[test]
fn every_loss_is_counted_but_not_every_one_is_marked() {
    let text = "a-1 [0] 1.0: tick:\n".to_owned() + &"CPU:0 [LOST 2 EVENTS]\n".repeat(1_000_000);
    assert_eq!(run_within(64, &[], text).unwrap()["totals"]["discarded_events"], 2_000_000);
}
