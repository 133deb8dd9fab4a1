use crate::testing::{fixture_report, own_kinds, report_of};
use serde_json::json;

const TABLES: &str = "s 8 /bin/app\ns 4 main\ns 5 app.c\ni 10 1 2 3 1a\nt 1 0\na 20 1\n";
const CLOSING: &str = "\n# strings: 3\n# ips: 1\n";

fn file(events: &str) -> String {
    format!("v 10400 3\nX ./app\nI 1000 400\n{TABLES}{events}{CLOSING}")
}

/// The figures are `heaptrack_print`'s, without its built-in suppressions.
#[test]
fn a_recorded_leak_is_named_by_its_line() {
    let report = fixture_report("heaptrack/relay.gz", &[]);
    let live = json!({ "selection": "live", "bytes": 1_892_940, "count": 1195, "sampled": false });
    assert_eq!(report["stacks"], live);
    assert_eq!(report["totals"]["heap_peak_bytes"], 3_902_587);
    assert_eq!(report["totals"]["heap_allocs"], 8158);
    let findings = report["findings"].as_array().unwrap();
    let leaks: Vec<_> = findings.iter().filter(|it| it["kind"] == "unfreed").collect();
    let lines: Vec<_> = leaks.iter().map(|it| &it["site"]["line"]).collect();
    assert_eq!(lines, [41, 8, 70, 7, 39]);
    assert_eq!(
        leaks[0]["headline"],
        "300 blocks, 874.8 KiB, from header_new (relay.c:41) were never freed."
    );
    let inlined = &leaks[2]["site"]["stack"].as_array().unwrap()[..3];
    assert_eq!(inlined, ["audit_note", "handle_request", "serve"]);
    assert_eq!(fixture_report("heaptrack/relay-fixed.gz", &[])["findings"], json!([]));
}

#[test]
fn earlier_versions_have_strings_without_a_length() {
    for version in ["10000 1", "10100 2"] {
        let tables = "s /bin/app\ns 4 main\ns app.c\ni 10 1 2 3 1a\nt 1 0\na 20 1\n";
        let report = report_of(format!("v {version}\n{tables}+ 0\n{CLOSING}"), &[]).unwrap();
        let site = json!({
            "function": "4 main", "file": "app.c", "line": 26, "module": "/bin/app",
            "bytes": 32, "count": 1,
        });
        assert_eq!(report["tables"]["sites"], json!([site]));
    }
}

#[test]
fn a_free_ends_the_youngest_block_of_its_class() {
    let text = file("- 0\n+ 0\nc 3e8\n+ 0\n+ 0\nc 7d0\n- 0\n- 0\n");
    let live = |options| report_of(&text, options).unwrap()["stacks"]["count"].clone();
    assert_eq!([live(&[]), live(&[("begin", "0.5")])], [1, 0]);
    assert_eq!(report_of(&text, &[]).unwrap()["totals"]["heap_unknown_frees"], 1);
}

#[test]
fn a_run_within_one_tick_is_judged_by_the_order_of_its_events() {
    let kinds = |text: String| own_kinds(&report_of(text, &[]).unwrap()).join(" ");
    assert_eq!(kinds(file(&("+ 0\n+ 0\n- 0\n".repeat(50) + "c 2\n"))), "unfreed");
    let table_then_work = "+ 0\n".repeat(50) + &"+ 0\n- 0\n".repeat(500);
    assert_eq!(kinds(file(&table_then_work)), "");
}

#[test]
fn a_cut_a_damaged_line_or_a_late_attachment_leaves_a_doubt() {
    let leak: String = (1..=50).map(|tick| format!("c {:x}\n+ 0\n", tick * 10)).collect();
    let cases = [
        (file(&leak), "unfreed", 0),
        (file(&leak).replace('\n', " \r\n").trim_end().to_owned(), "unfreed", 0),
        (file(&leak).replace(CLOSING, ""), "live_at_end", 1),
        (file(&leak).replace(CLOSING, "- "), "live_at_end", 1),
        (file(&format!("{leak}- ?\n")), "live_at_end", 1),
        (file(&format!("A\n{leak}")), "live_at_end", 0),
        (file(&leak).replace("X ./app", "X sh -c a\nx = 1\nimport os"), "unfreed", 0),
    ];
    for (text, kind, warnings) in cases {
        let report = report_of(&text, &[]).unwrap();
        assert_eq!(own_kinds(&report), [kind], "{text}");
        assert_eq!(report["warnings"].as_array().unwrap().len(), warnings, "{text}");
    }
}

#[test]
fn a_damaged_entry_does_not_shift_the_later_ones() {
    let report = report_of(file("a zz 1\na 40 1\n+ 2\n"), &[]).unwrap();
    assert_eq!([&report["stacks"]["bytes"], &report["skipped"]], [64, 1]);
}

#[test]
fn what_cannot_be_trusted_is_refused_with_its_cause() {
    let deep: String = (1..=10_000).map(|caller| format!("t 1 {caller:x}\n")).collect();
    let cases = [
        (file("t 1 2\n"), "node 2, but only 1 came before, so the file is damaged (line 10)"),
        (file("t 2 0\n"), "refers to address 2"),
        (file("i 20 9\n"), "refers to string 9"),
        (file("+ 1\n"), "refers to allocation info 1"),
        (file("a 3fffffffffffffff 1\n+ 1\n+ 1\n+ 1\n"), "add up to more than"),
        (file(&deep), "10,000 frames in one stack"),
        (file("").replace("10400 3", "20000 4"), "file version is 4"),
        (file("+ 0\n").repeat(2), "a second recording"),
        ("v 10400 3\nx 8 /bin/app\n".to_owned(), "Interpret it first"),
    ];
    for (text, cause) in cases {
        let refusal = report_of(text, &[]).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_program_without_debug_information_is_told_how_to_get_lines() {
    let notes = |text: String| report_of(text, &[]).unwrap()["notes"].to_string();
    assert!(!notes(file("+ 0\n")).contains("-g"));
    assert!(notes(file("+ 0\n").replace("i 10 1 2 3 1a", "i 10 1")).contains("Build it with -g"));
}
