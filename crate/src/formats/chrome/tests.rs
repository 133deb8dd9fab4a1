//! Tests of what both encodings share, driven through JSON.

use crate::model::{Harm, Tree};
use crate::present::Presentation;
use crate::testing::{analyse, finding_kinds, fixture_files, fixture_report, report_of};
use serde_json::{Value, json};
use std::io::Read;

const LEAKED_PATH: &str = "partition_alloc/allocated_objects/partitions/array_buffer";
const LEGACY: &str = "chrome-json/legacy-array.json";

pub fn inflated(fixture: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(fixture_files(fixture)[0].1.as_slice())
        .read_to_end(&mut bytes)
        .unwrap();
    bytes
}

pub fn refusal(content: impl AsRef<[u8]>) -> String {
    report_of(content, &[]).unwrap_err().to_string()
}

/// A dump event at `id` seconds.
pub fn dump(id: i64, pid: i64, body: Value) -> Value {
    json!({ "ph": "v", "id": id, "pid": pid, "ts": id * 1_000_000, "args": { "dumps": body } })
}

/// Each node's guid is its path. A negative size makes it weak.
fn graph(nodes: &[(&str, i64)], edges: &[(&str, &str, i64)]) -> Value {
    let node = |&(path, size): &(&str, i64)| {
        let attrs = json!({ "size": { "value": format!("{:x}", size.abs()) } });
        (path.to_owned(), json!({ "guid": path, "flags": i64::from(size < 0), "attrs": attrs }))
    };
    let edge = |(source, target, rank): &(&str, &str, i64)| json!({ "source": source, "target": target, "importance": rank });
    let (nodes, edges): (Value, Value) =
        (nodes.iter().map(node).collect(), edges.iter().map(edge).collect());
    json!({ "allocators": nodes, "allocators_graph": edges })
}

fn presentation_of(events: Vec<Value>) -> Presentation {
    analyse(vec![("trace".to_owned(), json!(events).to_string().into())], &[]).unwrap()
}

/// `path size effective` for each node of a one-process dump, and the number of warnings.
fn resolved(nodes: &[(&str, i64)], edges: &[(&str, &str, i64)]) -> (Vec<String>, usize) {
    let report =
        report_of(json!([dump(0, 1, graph(nodes, edges))]).to_string(), &[("dumps", "")]).unwrap();
    let line = |row: &Value| {
        format!(
            "{} {} {}",
            row["path"].as_str().unwrap(),
            row["size_bytes"],
            row["effective_bytes"]
        )
    };
    let rows = report["tables"]["dump_allocators"].as_array().unwrap();
    (rows.iter().map(line).collect(), report["warnings"].as_array().unwrap().len())
}

fn values(tree: &Tree, path: &str) -> Vec<Option<i64>> {
    tree.nodes[path.split('/').fold(Tree::ROOT, |node, name| tree.nodes[node].children[name])]
        .values
        .clone()
}

#[test]
fn sizes_equal_those_that_chromium_worked_out() {
    let fixture = "chrome-json/one-dump.json.gz";
    let snapshots =
        analyse(fixture_files(fixture), &[]).unwrap().recording.snapshots.clone().unwrap();
    let (file, mut compared): (Value, _) = (serde_json::from_slice(&inflated(fixture)).unwrap(), 0);
    for event in file["traceEvents"].as_array().unwrap() {
        let Some(nodes) = event["args"]["dumps"]["allocators"].as_object() else { continue };
        let scope = if nodes.contains_key("global") {
            "shared".to_owned()
        } else {
            event["pid"].to_string()
        };
        let tree = snapshots.tree(0, 0, &scope).unwrap();
        assert_eq!(tree.nodes.len(), nodes.len() + 1);
        for (path, node) in nodes {
            let figure = |name| {
                node["attrs"][name]["value"]
                    .as_str()
                    .map(|hex| i64::from_str_radix(hex, 16).unwrap())
            };
            let expected = [
                figure("size").or(Some(0)),
                figure("effective_size").or(Some(0)),
                figure("object_count"),
            ];
            assert_eq!(values(&tree, path), expected, "{path}");
            compared += 1;
        }
    }
    assert!(compared > 3000, "{compared}");
}

#[test]
fn owners_share_by_importance() {
    let nodes = [("a", 600), ("b", 700), ("c", 800), ("target", 1000)];
    let (rows, _) = resolved(
        &nodes,
        &[("a", "target", 2), ("b", "target", 2), ("c", "target", 0), ("c", "a", 9)],
    );
    assert_eq!(rows, ["a 600 300", "b 700 400", "c 800 100", "target 1000 200"]);
}

#[test]
fn parents_are_made_and_their_rest_is_unspecified() {
    let (rows, _) =
        resolved(&[("/a//b/c", 30), ("a", 100), ("a/view", 10)], &[("a/view", "/a//b/c", 0)]);
    assert_eq!(
        rows,
        ["a 100 100", "a/<unspecified> 70 70", "a/b 30 20", "a/b/c 30 20", "a/view 10 10"]
    );
}

#[test]
fn weak_nodes_take_their_children_and_owners_along() {
    let nodes =
        [("made/weak", -5), ("made/weak/child", 1), ("owner", 5), ("kept", 7), ("kept/weak", -3)];
    assert_eq!(resolved(&nodes, &[("owner", "made/weak/child", 0)]).0, ["kept 7 7"]);
}

#[test]
fn tracing_overhead_leaves_the_heap() {
    let (rows, _) = resolved(&[("malloc", 100), ("tracing", 30)], &[]);
    assert_eq!([&rows[0], &rows[4]], ["malloc 100 70", "tracing 30 30"]);
}

#[test]
fn the_edge_that_closes_a_cycle_is_dropped() {
    let (rows, warnings) = resolved(&[("a", 10), ("b", 30)], &[("a", "b", 0), ("b", "a", 0)]);
    assert_eq!((rows, warnings), (vec!["a 10 10".to_owned(), "b 30 20".to_owned()], 1));
    assert_eq!(resolved(&[("a", 4), ("a/b", 4)], &[("a", "a/b", 0)]).0, ["a 4 4", "a/b 4 4"]);
}

#[test]
fn long_chains_and_many_cycles_need_no_stack() {
    let names: Vec<String> = (0..30_000).map(|index| format!("n/{index}")).collect();
    let nodes: Vec<(&str, i64)> = names.iter().map(|name| (name.as_str(), 8)).collect();
    let chain: Vec<_> =
        names.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str(), 0)).collect();
    assert_eq!(resolved(&nodes, &chain).0[0], "n 8 8");
    let loops: Vec<_> = names.iter().map(|name| (name.as_str(), name.as_str(), 0)).collect();
    assert_eq!(resolved(&nodes, &loops).0[0], "n 240000 240000");
}

#[test]
fn a_wrapped_figure_is_left_out_and_an_overflowing_sum_refused() {
    assert_eq!(
        resolved(&[("a", i64::MAX), ("b", 1)], &[]),
        (vec!["a 0 0".to_owned(), "b 1 1".to_owned()], 1)
    );
    let names: Vec<String> = (0..1 << 15).map(|index| format!("n/{index}")).collect();
    let nodes: Vec<(&str, i64)> = names.iter().map(|name| (name.as_str(), 1 << 48)).collect();
    assert!(
        refusal(json!([dump(0, 1, graph(&nodes, &[]))]).to_string())
            .contains("add up to more than")
    );
}

#[test]
fn both_examples_name_the_leaking_process_and_path_on_one_card() {
    for (fixture, pid) in
        [("chrome-json/leak.json.gz", 23280), ("chrome-proto/leak.pftrace.gz", 23338)]
    {
        let presentation = analyse(fixture_files(fixture), &[]).unwrap();
        let cards: Vec<_> = presentation.cards().collect();
        let [card] = cards.as_slice() else { panic!("{fixture}") };
        let (leader, message) = (card[0], card[0].statement.to_string());
        assert_eq!(leader.pid, Some(pid));
        assert!(message.contains(&format!("{LEAKED_PATH} (+28 MiB)")), "{message}");
        assert_eq!(presentation.groups[0].id, pid.to_string());
        assert!(presentation.groups.last().unwrap().label.contains("TracingService"));
        let snapshots = presentation.recording.snapshots.clone().unwrap();
        let [first, last] = [0, 9]
            .map(|dump| values(&snapshots.tree(0, dump, &pid.to_string()).unwrap(), LEAKED_PATH));
        assert_eq!(last[1].unwrap() - first[1].unwrap(), 9 * (4 << 20));
    }
}

#[test]
fn the_tracing_service_and_a_change_of_level_are_no_growth() {
    let events = |name: &str| {
        let mut events =
            vec![json!({ "ph": "M", "name": "process_name", "pid": 1, "args": { "name": name } })];
        for id in 0..12 {
            let footprint = format!("{:x}", (id + 1) << 24);
            events.push(dump(
                id,
                1,
                json!({ "process_totals": { "private_footprint_bytes": footprint } }),
            ));
            let mut body = graph(&[("blink_gc", if id < 8 { 1 << 20 } else { id << 26 })], &[]);
            body["level_of_detail"] = if id < 8 { "light" } else { "detailed" }.into();
            events.push(dump(id, 2, body));
        }
        report_of(json!(events).to_string(), &[]).unwrap()
    };
    assert_eq!(finding_kinds(&events("Renderer")), ["growth"]);
    assert_eq!(finding_kinds(&events("Service: tracing.mojom.TracingService")), [""; 0]);
}

#[test]
fn fifty_processes_show_few_panels_and_match_without_pids() {
    let name = "x".repeat(1600);
    let process = |pid: i64| {
        let mut body = graph(&[("v8", pid)], &[]);
        body["process_totals"] = json!({ "private_footprint_bytes": "1000" });
        [
            dump(0, pid, body),
            json!({ "ph": "M", "name": "process_name", "pid": pid, "args": { "name": name } }),
        ]
    };
    let [one, other] =
        [100, 700].map(|first| presentation_of((first..first + 50).flat_map(process).collect()));
    let is_shown = |group: &Option<String>| group.as_ref().is_none_or(|id| *id == one.groups[0].id);
    assert_eq!(
        one.panels.iter().filter(|panel| !panel.is_hidden && is_shown(&panel.group)).count(),
        2
    );
    assert_eq!(one.panels[0].lines.iter().filter(|line| !line.is_hidden).count(), 10);
    let keys = |trace: &Presentation| {
        trace.lines().map(|it| it.match_key.clone()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((keys(&one).len(), keys(&one)), (150, keys(&other)));
    assert!(one.lines().all(|line| line.phrase.len() < 100));
    let table = one.tables.iter().find(|table| table.id == "processes").unwrap();
    assert_eq!(table.rows(None).cell(0, 1), name.into());
    assert_eq!(one.find_line("size.100/v8").unwrap().harm(), Harm::None);
}

#[test]
fn a_process_with_a_zero_footprint_is_not_in_the_dump() {
    let totals = |hex: &str| json!({ "process_totals": { "private_footprint_bytes": hex } });
    let events = json!([
        dump(1, 1, totals("30")),
        dump(1, 2, totals("5")),
        dump(0, 1, totals("10")),
        dump(0, 2, totals("0"))
    ]);
    let report = report_of(events.to_string(), &[]).unwrap();
    assert_eq!(report["tables"]["dumps"][0]["processes"], 1);
    assert_eq!(report["series"]["footprint/2"]["min"], 5);
    assert_eq!(report["totals"]["footprint_growth_bytes"], 0x25);
}

#[test]
fn the_explorer_opens_each_process_on_its_own_first_and_last_dump() {
    let lives = [(1, 0..=4), (2, 1..=2), (3, 4..=4)];
    let events = lives
        .into_iter()
        .flat_map(|(pid, ids)| ids.map(move |id| dump(id, pid, graph(&[("a", 8)], &[]))));
    let snapshots = presentation_of(events.collect()).recording.snapshots.clone().unwrap();
    let ends = |pid: &str| snapshots.scopes().iter().find(|scope| scope.id == pid).unwrap().ends;
    assert_eq!(["1", "2", "3"].map(ends), [[0, 4], [1, 2], [4, 4]]);
}

#[test]
fn a_pid_narrows_the_report_but_not_the_sharing() {
    let (whole, narrow) = (fixture_report(LEGACY, &[]), fixture_report(LEGACY, &[("pid", "200")]));
    assert_eq!([&whole["totals"]["processes"], &narrow["totals"]["processes"]], [4, 1]);
    assert_eq!(narrow["tables"]["dumps"], whole["tables"]["dumps"]);
    for (id, figures) in narrow["series"].as_object().unwrap() {
        assert!(id.contains("200") && *figures == whole["series"][id], "{id}");
    }
    let refusal = analyse(fixture_files(LEGACY), &[("pid", "7")]).err().unwrap();
    assert_eq!(refusal.to_string(), "it has no process 7. Its pids are 100, 200, 300, 400");
}

#[test]
fn memory_maps_are_grouped_by_file() {
    let region =
        |file: &str, pss: &str| json!({ "mf": file, "sz": "100", "bs": { "pss": pss, "sw": "2" } });
    let regions = [region("libc.so", "10"), region("", "1"), region("libc.so", "20")];
    let maps = |regions: Value| json!({ "process_mmaps": { "vm_regions": regions } });
    let trace =
        presentation_of(vec![dump(0, 1, maps(json!(regions))), dump(1, 1, maps(Value::Null))]);
    assert_eq!(trace.find_line("pss/1").unwrap().points.value(0), 49.0);
    let snapshots = trace.recording.snapshots.clone().unwrap();
    assert_eq!(
        values(&snapshots.tree(1, 0, "1").unwrap(), "libc.so"),
        [48, 0, 0, 0, 0, 4, 512, 2].map(Some)
    );
    assert!(snapshots.tree(1, 1, "1").is_none() && snapshots.tree(0, 0, "1").is_none());
}

#[test]
fn a_trace_without_memory_data_is_told_how_to_record() {
    for content in ["[]", r#"{"traceEvents": [{"ph": "X"}]}"#] {
        let message = refusal(content);
        assert!(
            message.contains("no memory dumps") && message.contains("periodic_interval_ms"),
            "{message}"
        );
    }
}

#[test]
fn a_damaged_file_gives_a_report_or_a_refusal() {
    let mut random = fastrand::Rng::with_seed(5);
    for sound in [
        fixture_files(LEGACY).remove(0).1,
        inflated("chrome-proto/leak.pftrace.gz")[..20_000].to_vec(),
    ] {
        let is_read = |_: &usize| {
            let mut damaged = sound.clone();
            for _ in 0..random.usize(1..12) {
                damaged[random.usize(..sound.len())] = sound[random.usize(..sound.len())];
            }
            report_of(damaged, &[("dumps", "")]).is_ok()
        };
        assert!((0..300).filter(is_read).count() > 200);
    }
}

#[test]
fn a_full_buffer_is_told_of_and_its_torn_dump_left_out() {
    let totals = json!({ "process_totals": { "private_footprint_bytes": "100000" } });
    let events: Vec<_> = (0..21).map(|part| dump(part / 2, part % 2, totals.clone())).collect();
    let marked = [&events[..], &[json!({ "ph": "M", "name": "trace_buffer_overflowed" })]].concat();
    let buffers = json!([{ "chunks_discarded": 4456 }, { "chunks_discarded": 0 }]);
    for file in [
        json!({ "traceEvents": events, "metadata": { "trace_processor_stats": { "traced_buf": buffers } } }),
        json!({ "metadata": { "perfetto_trace_stats": { "buffer_stats": buffers } }, "traceEvents": events }),
        json!({ "traceEvents": marked, "metadata": "none" }),
    ] {
        let report = report_of(file.to_string(), &[]).unwrap();
        assert_eq!(
            (&report["totals"]["dumps"], &report["answer"]),
            (&json!(10), &json!("unknown"))
        );
        let warning = report["warnings"][0]["message"].as_str().unwrap();
        assert!(warning.starts_with("the trace buffer filled up") && warning.contains("torn dump"));
    }
}

#[test]
fn a_type_that_chromium_renumbers_is_one_row() {
    let shown = presentation_of(vec![
        dump(
            0,
            1,
            graph(&[("gc/Listener (0x46)", 100), ("gc/Node (0x1)", 1), ("gc/Node (0x2)", 2)], &[]),
        ),
        dump(1, 1, graph(&[("gc/Listener (0x4e)", 900), ("gc/Node (0x46)", 3)], &[])),
    ]);
    let snapshots = shown.recording.snapshots.as_ref().unwrap();
    let sizes = |path| [0, 1].map(|dump| values(&snapshots.tree(0, dump, "1").unwrap(), path)[0]);
    assert_eq!([sizes("gc/Listener"), sizes("gc/Node")], [[Some(100), Some(900)], [Some(3); 2]]);
    let growth = &crate::export::json::trace(&shown)["tables"]["growth"];
    let rows =
        growth.as_array().unwrap().iter().map(|row| json!([row["path"], row["growth_bytes"]]));
    assert_eq!(rows.collect::<Value>(), json!([["gc", 800], ["gc/Listener (0x4e)", 800]]));
}

#[test]
fn deep_paths_keep_their_sums_without_a_row_for_every_part() {
    let trunk = "t/".repeat(50);
    let [declared, left, right, cousin] =
        ["a", "a/x/y/left", "a/x/y/right/leaf", "a b/c"].map(|tail| format!("{trunk}{tail}"));
    let (rows, _) = resolved(&[(&left, 10), (&cousin, 5), (&declared, 100), (&right, 20)], &[]);
    let deep: Vec<String> = rows[8..].iter().map(|row| row.replace(&trunk[2..], "")).collect();
    assert_eq!(rows[0], "t 105 105");
    assert_eq!(
        deep,
        [
            "t 105 105",
            "t/a 100 100",
            "t/a b/c 5 5",
            "t/a/<unspecified> 70 70",
            "t/a/x/y 30 30",
            "t/a/x/y/left 10 10",
            "t/a/x/y/right/leaf 20 20"
        ]
    );
}

#[test]
fn among_many_processes_only_the_brief_ones_lose_their_lines() {
    let lasting = (0..=40).map(|id| dump(id, 9_000, graph(&[("v8", 1)], &[])));
    let brief = (1..=600).map(|pid| dump(pid % 40, pid, graph(&[("v8", 1)], &[])));
    let file = json!(lasting.chain(brief).collect::<Vec<_>>()).to_string();
    let (all, one) = (report_of(&file, &[]).unwrap(), report_of(&file, &[("pid", "600")]).unwrap());
    let has_line =
        |report: &Value, pid| report["series"][format!("effective.{pid}/v8")].is_object();
    let drawn =
        [has_line(&all, 9_000), has_line(&all, 500), has_line(&all, 600), has_line(&one, 600)];
    assert_eq!((drawn, &all["row_counts"]["allocators"]), ([true, true, false, true], &json!(601)));
    assert!(all["notes"][0].as_str().unwrap().contains("(100 of them)"));
}
