use crate::testing::{fixture_report, own_kinds, report_of};
use serde_json::{Value, json};

fn fixture(name: &str) -> Value {
    fixture_report(&format!("gstreamer-memory/{name}"), &[])
}

/// Rows as time, operation, pointer, parent, type and size.
fn report(rows: &[(u32, &str, u64, u64, &str, i64)]) -> Value {
    let lines = rows.iter().map(|(time, operation, pointer, parent, kind, size)| {
        format!("{time},{operation},{pointer},{parent:#010x},\"{kind}\",{size}\n")
    });
    report_of(lines.collect::<String>(), &[]).unwrap()
}

#[test]
fn a_leak_names_its_type_and_size() {
    let report = fixture("leak.csv");
    assert_eq!(own_kinds(&report), ["unfreed"]);
    let finding = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|each| each["kind"] == "unfreed")
        .unwrap();
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .starts_with("35 SystemMemory blocks of 112.5 KiB, 3.8 MiB, were")
    );
    assert_eq!(
        report["tables"]["live"],
        json!([{ "type": "SystemMemory", "count": 35, "bytes": 35 * 115_207 }])
    );
}

#[test]
fn a_healthy_run_has_no_finding_and_no_warning() {
    let report = fixture("healthy.csv.gz");
    assert_eq!((&report["findings"], &report["warnings"]), (&json!([]), &json!([])));
    assert_eq!(report["totals"]["shares"], 412);
}

#[test]
fn a_backlog_that_is_freed_at_shutdown_is_no_leak() {
    let report = fixture("queue-growth.csv");
    assert_eq!((own_kinds(&report), &report["totals"]["end_bytes"]), (vec![], &json!(0)));
}

#[test]
fn a_spike_of_one_row_is_the_peak() {
    let report = fixture("spike.csv.gz");
    assert_eq!(
        (&report["totals"]["peak_bytes"], &report["findings"]),
        (&json!(67_110_926), &json!([]))
    );
}

#[test]
fn what_is_live_at_a_cut_is_not_called_a_leak() {
    let report = fixture("cut-off.csv");
    assert_eq!(own_kinds(&report), ["live_at_end"; 2], "one for each type");
    assert_eq!((&report["skipped"], &report["warnings"][0]["line"]), (&json!(1), &json!(405)));
}

#[test]
fn a_share_owns_nothing_but_pins_its_parent() {
    let totals =
        &report(&[(1, "alloc", 16, 0, "fd", 900), (2, "alloc", 32, 16, "fd", 900)])["totals"];
    assert_eq!(
        [&totals["peak_bytes"], &totals["pinned_bytes"], &totals["end_shares"]],
        [900, 900, 1]
    );
}

#[test]
fn a_free_releases_the_size_and_type_of_its_alloc_in_time_order() {
    let report =
        report(&[(2, "free", u64::MAX, 0, "shm", 1), (1, "alloc", u64::MAX, 0, "fd", 5 << 30)]);
    let series = &report["series"]["memory/fd"];
    assert_eq!(
        [&series["max"], &series["last"], &report["totals"]["unmatched_frees"]],
        [5_i64 << 30, 0, 0]
    );
}

#[test]
fn unpaired_rows_are_warnings_and_cast_doubt_on_a_leak() {
    for (first, total) in [("free", "unmatched_frees"), ("alloc", "replaced_allocs")] {
        let report = report(&[(1, first, 16, 0, "fd", 7), (2, "alloc", 16, 0, "fd", 99_000)]);
        assert_eq!([&report["totals"][total], &report["totals"]["end_bytes"]], [1, 99_000]);
        assert_eq!(
            (own_kinds(&report), report["warnings"].as_array().unwrap().len()),
            (vec!["live_at_end"], 1)
        );
    }
}

#[test]
fn a_little_residue_is_no_finding() {
    assert_eq!(report(&[(1, "alloc", 16, 0, "SystemMemory", 1_031)])["findings"], json!([]));
}

#[test]
fn sizes_that_overflow_are_refused() {
    let rows: String =
        (1..4).map(|row| format!("{row},alloc,{row},0x0,\"fd\",4000000000000000000\n")).collect();
    assert!(report_of(rows, &[]).unwrap_err().to_string().contains("sizes add up"));
}
