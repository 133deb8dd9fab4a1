use super::cursor::Cursor;
use super::dump::DumpReader;
use crate::formats::chrome::capture::{Capture, Declared, Edge};
use crate::formats::chrome::tests::{dump, inflated, refusal};
use crate::testing::{fixture_report, report_of};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

const COUNTER: &str = r#"{"ph":"C","name":"c","pid":1,"ts":1,"args":{"value":1}}"#;

/// Records, skipped records and warnings, with `@` standing for a counter event.
fn counts(layout: &str) -> [u64; 3] {
    let report = report_of(layout.replace('@', COUNTER), &[]).unwrap();
    let count = |key: &str| report[key].as_u64().unwrap();
    [count("records"), count("skipped"), report["warnings"].as_array().unwrap().len() as u64]
}

/// The plain twin of [`DumpReader`], on serde_json's tree.
fn plain_graph(body: &Value, capture: &mut Capture) -> (Vec<Declared>, Vec<Edge>) {
    let hex = |value: &Value| value.as_str().map(|text| u64::from_str_radix(text, 16).unwrap());
    let nodes = body["allocators"].as_object().into_iter().flatten().map(|(path, node)| Declared {
        path: capture.paths.intern(path.as_bytes()).unwrap(),
        guid: hex(&node["guid"]),
        is_weak: node["flags"].as_u64().unwrap_or(0) & 1 == 1,
        size: hex(&node["attrs"]["size"]["value"]).unwrap_or(0),
        objects: hex(&node["attrs"]["object_count"]["value"]),
    });
    let edges = body["allocators_graph"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|edge| edge["type"] == "ownership");
    let edges = edges.map(|edge| Edge {
        source: hex(&edge["source"]).unwrap(),
        target: hex(&edge["target"]).unwrap(),
        importance: edge["importance"].as_i64().unwrap_or(0),
    });
    (nodes.collect(), edges.collect())
}

#[test]
fn dumps_read_as_serde_json_reads_them() {
    let file: Value = serde_json::from_slice(&inflated("chrome-json/one-dump.json.gz")).unwrap();
    let odd = json!({ "heaps": [[{}], null], "allocators": { "a\"\\é/<b>": { "flags": 3, "attrs": {
        "note": { "type": "string", "value": "}\"" }, "size": { "value": "Ff", "units": "bytes" } } } } });
    let (mut capture, mut reader) = (Capture::default(), DumpReader::default());
    for body in file["traceEvents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|event| &event["args"]["dumps"])
        .chain([&odd])
    {
        let (nodes, edges) = plain_graph(body, &mut capture);
        for text in
            [body.to_string(), format!("{body:#}").replace('<', "\\u003C").replace('/', "\\/")]
        {
            reader.read(&mut Cursor::new((text + " ").as_bytes(), 0), &mut capture).unwrap();
            assert!(reader.part.nodes == nodes && reader.part.edges == edges);
        }
    }
}

#[test]
fn values_end_where_serde_json_ends_them() {
    let pieces = [
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        " ",
        "1 ",
        "null ",
        r#""k":"#,
        r#""\\""#,
        r#""a long \" ]} text""#,
    ];
    let (mut random, mut sound) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..200_000 {
        let body: String =
            (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = if random.bool() { format!("[{body}]") } else { format!("{{{body}}}") };
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
        let expected = values.next().unwrap().ok().map(|_| values.byte_offset());
        assert_eq!(Cursor::new(text.as_bytes(), 0).value().map(<[u8]>::len), expected, "{text}");
        for length in 0..expected.unwrap_or(0) {
            let mut cut = Cursor::new(&text.as_bytes()[..length], 0);
            assert!(cut.value().is_none() && cut.has_run_out(), "{text} cut at {length}");
        }
        sound += usize::from(expected.is_some());
    }
    assert!(sound > 20_000, "{sound}");
}

#[test]
fn every_legal_layout_is_read_without_a_warning() {
    let logged = "Run 3\n[1225/091500:INFO] {started}\n\n[@,@]";
    let object = r#"{"metadata": {"traceEvents": [@]}, "traceEvents" : [@, @], "more": [1]}"#;
    for layout in ["[@,@]", " [\r\n@,\r\n@", "[@,@,\n", "\u{feff}[@,@]\n", logged, object] {
        assert_eq!(counts(layout), [2, 0, 0], "{layout}");
    }
}

#[test]
fn damage_costs_only_the_damaged_event() {
    let deep = format!(r#"[@,{{"ph":"X","args":{}}},@]"#, "[".repeat(100_000));
    let torn = "[@,\n{\"ph\":\"X\",\"na\n@]";
    let bad_size = format!(
        "[@,{},@]",
        dump(0, 1, json!({ "allocators": { "a": { "attrs": { "size": { "value": 10 } } } } }))
    );
    let no_time = r#"[@,{"ph":"v","id":1,"pid":1,"ts":1e300,"args":{"dumps":{}}},@]"#;
    for layout in [
        "[@,7,@]",
        "[@,{},@]",
        r#"[@,{"ph" "X"},@]"#,
        r#"[@,@,{"ph":"#,
        torn,
        no_time,
        &bad_size,
        &deep,
    ] {
        assert_eq!(counts(layout), [2, 1, 1], "{layout:.80}");
    }
    for layout in [r#"{"traceEvents":[@,@,"#, r#"{"traceEvents":[@,@],"meta"#, "[@,@][@]"] {
        assert_eq!(counts(layout), [2, 0, 1], "{layout}");
    }
}

#[test]
fn counters_are_named_and_threads_kept_apart() {
    let page = |tid, ts, data| json!({ "ph": "I", "name": "UpdateCounters", "pid": "5", "tid": tid, "ts": ts, "args": { "data": data } });
    let events = json!([
        page(5.0, 2.0005, json!({ "jsHeapSizeUsed": 300, "nodes": 9 })),
        page(5.0, 1.0, json!({ "jsHeapSizeUsed": 100, "nodes": 7 })),
        page(6.0, 1.5, json!({ "jsHeapSizeUsed": 50 })),
        { "ph": "C", "name": "cache", "id": "0x1", "pid": 5, "ts": 3.25, "args": { "value": 0.5, "hits": "4" } },
    ]);
    let report = report_of(events.to_string(), &[]).unwrap();
    let ids = [
        "devtools.5.5/jsHeapSizeUsed",
        "devtools.5.6/jsHeapSizeUsed",
        "counters.5/cache[0x1]",
        "counters.5/cache[0x1].hits",
    ];
    assert_eq!(json!(ids.map(|id| &report["series"][id]["last"])), json!([300, 50, 0.5, 4]));
    assert_eq!(report["totals"]["duration_ns"], 2250);
}

#[test]
fn metadata_reaches_no_report() {
    let fixture = "chrome-json/leak.json.gz";
    assert!(String::from_utf8(inflated(fixture)).unwrap().contains("secret-token"));
    assert!(!fixture_report(fixture, &[("dumps", "")]).to_string().contains("secret-token"));
}

#[test]
fn other_json_is_no_trace() {
    assert!(!super::fits(br#"{"name": "demo", "events": [{"id": 1}]}"#));
    assert!(refusal(format!(r#"{{"snapshot": "{}"}}"#, "x".repeat(2 << 20))).contains("no trace"));
}
