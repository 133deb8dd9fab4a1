use super::{columns, totals};
use crate::testing::{finding_kinds, fixture_report, report_of};
use serde_json::json;

/// Each call is its name, its contexts and its fields, a second after the last.
fn calls(calls: &[(&str, &str, &str)]) -> String {
    let line = |(second, (call, contexts, fields))| {
        format!("[{second}.0] lttng_ust_libc:{call}: {{ {contexts} }}, {{ {fields} }}\n")
    };
    calls.iter().copied().enumerate().map(line).collect()
}

#[test]
fn recorded_leaks_are_found_and_nothing_else() {
    for (fixture, blocks, bytes) in
        [("ctf/heap-leak", 75, 60_000), ("ctf/heap-rotated", 30, 30_720)]
    {
        let report = fixture_report(fixture, &[]);
        assert_eq!(report["totals"]["heap_suspect_bytes"], bytes);
        assert_eq!(
            columns(&report, "heap_unfreed", &["blocks", "suspect"])[0],
            json!([blocks, true])
        );
        assert_eq!(finding_kinds(&report).iter().filter(|kind| **kind == "unfreed").count(), 1);
    }
}

#[test]
fn each_call_has_the_meaning_that_libc_gives_it() {
    let main = "vpid = 7, vtid = 7, procname = \"main\", ip = 0xAB";
    let text = calls(&[
        ("calloc", "vpid = 7, vtid = 8, procname = \"worker\"", "nmemb = 3, size = 10, ptr = 0x10"),
        ("realloc", main, "in_ptr = 0x10, size = 99999, ptr = 0x0"),
        ("realloc", main, "in_ptr = 0x10, size = 50, ptr = 0x20"),
        ("posix_memalign", main, "out_ptr = 0x30, alignment = 8, size = 9, result = 12"),
        ("calloc", main, "nmemb = 18446744073709551615, size = 2, ptr = 0x0"),
        ("malloc", main, "size = 5, ptr = 0x40"),
        ("realloc", main, "in_ptr = 0x40, size = 0, ptr = 0x0"),
        ("free", main, "ptr = 0x0"),
        ("free", "vpid = 9", "ptr = 0x20"),
        ("memalign", main, "alignment = 8, size = 8, ptr = 0x20"),
    ]);
    let report = report_of(text, &[]).unwrap();
    let ids = [
        "heap_allocs",
        "heap_frees",
        "heap_failed_allocs",
        "heap_unknown_frees",
        "heap_missed_frees",
    ];
    assert_eq!(totals(&report, &ids), json!([4, 2, 3, 1, 1]));
    assert_eq!(
        columns(&report, "heap_callers", &["name", "ip", "bytes"]),
        json!([["main", "0xab", 8]])
    );
    let series = &report["series"]["heap/main (7)"];
    assert_eq!([&series["min"], &series["max"], &series["last"]], [0, 55, 8]);
}

#[test]
fn threads_with_no_pid_free_each_others_blocks() {
    let text = calls(&[
        ("malloc", "vtid = 1", "size = 5, ptr = 0x10"),
        ("free", "vtid = 2", "ptr = 0x10"),
    ]);
    assert_eq!(
        totals(&report_of(text, &[]).unwrap(), &["heap_unfreed_bytes", "heap_unknown_frees"]),
        json!([0, 0])
    );
}

#[test]
fn a_leak_is_only_live_where_losses_or_a_cut_could_explain_it() {
    let leak = |blocks: usize| -> String {
        (1..=blocks)
            .map(|n| {
                format!(
                    "[{n}.0] lttng_ust_libc:malloc: {{ vpid = 7 }}, {{ size = 8, ptr = {n} }}\n"
                )
            })
            .collect()
    };
    let cases: [(usize, &str, &[&str]); 7] = [
        (19, "", &[]),
        (20, "", &["unfreed"]),
        (100, "WARNING: Tracer discarded 2 events between [1] and [2]\n", &["unfreed"]),
        (100, "WARNING: Tracer discarded 60 events between [1] and [2]\n", &["live_at_end"]),
        (100, "[warning] Tracer lost 1 trace packets between [1] and [2]\n", &["live_at_end"]),
        (100, "[101.0] lttng_ust_libc:free: { vpid = 7 }, { ptr = 0x\n", &["live_at_end"]),
        (100, "[101.0] lttng_ust", &["live_at_end"]),
    ];
    for (blocks, ending, kinds) in cases {
        assert_eq!(
            finding_kinds(&report_of(leak(blocks) + ending, &[]).unwrap()),
            kinds,
            "{ending}"
        );
    }
    let narrowed = report_of(leak(100), &[("begin", "10"), ("end", "14")]).unwrap();
    assert_eq!(columns(&narrowed, "heap_unfreed", &["blocks", "suspect"]), json!([[5, true]]));
}

#[test]
fn blocks_that_an_exec_took_are_no_leak() {
    let kinds = |trace: &str| {
        let report = fixture_report(&format!("symbols/{trace}"), &[]);
        let is_exec = report["findings"].to_string().contains("then ran `exec`");
        (finding_kinds(&report).contains(&"unfreed"), is_exec)
    };
    assert_eq!(kinds("modules.tgz"), (true, false));
    assert_eq!(kinds("exec.tgz"), (false, true));
    assert_eq!(kinds("exec-bare.tgz"), (false, true));
}

#[test]
fn a_program_that_renames_itself_still_leaks() {
    let call = |name: &str, call: &str, pointer: usize| {
        let contexts = format!("vpid = 7, vtid = 7, procname = \"{name}\"");
        format!(
            "[{pointer}.0] lttng_ust_libc:{call}: {{ {contexts} }}, {{ size = 8, ptr = {pointer} }}\n"
        )
    };
    let leak: String = (1..=50).map(|pointer| call("old", "malloc", pointer)).collect();
    let free = call("new", "free", 50).replace("[50.", "[51.");
    assert_eq!(finding_kinds(&report_of(leak + &free, &[]).unwrap())[0], "unfreed");
}

#[test]
fn the_notes_say_what_the_wrapper_misses_and_how_to_get_sites() {
    let text = calls(&[("malloc", "vpid = 1", "size = 5, ptr = 0x10")]);
    let notes = report_of(text, &[]).unwrap()["notes"].to_string();
    assert!(notes.contains("aligned `new`") && notes.contains("-t ip"), "{notes}");
}
