use crate::testing::{analyse, fixture_files, fixture_report, own_kinds, report_of};
use serde_json::{Value, json};

const HEADER: &str = "CallNumber,TimeMs,APICall,VmSize_KB,VmRSS_KB,VmData_KB,VmPeak_KB,Threads,Delta_VmSize_KB,\
    Delta_VmRSS_KB,Delta_VmData_KB,Contexts,CommandQueues,Modules,Kernels,EventPools,CommandLists,Events,Fences,Images,\
    Samplers,TotalMemory_Bytes\n";

/// Rows as the call, VmSize, VmRSS and the deltas of those two, 1 ms apart.
fn file(rows: &[(&str, i64, i64, i64, i64)]) -> String {
    let lines = rows.iter().zip(0..).map(|((api, size, rss, size_delta, rss_delta), call)| {
        format!("{call},{call},{api},{size},{rss},0,0,1,{size_delta},{rss_delta},0,0,0,0,0,0,0,0,0,0,0,0\n")
    });
    HEADER.to_owned() + &lines.collect::<String>()
}

fn fixture(name: &str) -> Value {
    fixture_report(&format!("level-zero/{name}"), &[])
}

fn last_rss_change_kib(rows: &[(&str, i64, i64, i64, i64)]) -> i64 {
    report_of(file(rows), &[]).unwrap()["series"]["delta/rss"]["last"].as_i64().unwrap() / 1024
}

#[test]
fn a_sign_comes_from_vmsize_then_rss_then_the_kind_of_call() {
    let start = ("zeContextCreate", 5_000, 5_000, 0, 0);
    assert_eq!(last_rss_change_kib(&[start, ("zeMemFree", 5_110, 4_800, 100, 200)]), 200);
    assert_eq!(last_rss_change_kib(&[start, ("zeEventCreate", 5_111, 4_800, 100, 200)]), -200);
    assert_eq!(last_rss_change_kib(&[start, ("zeMemFree", 5_000, 5_000, 100, 200)]), -200);
    assert_eq!(last_rss_change_kib(&[start, ("zeEventCreate", 5_000, 5_000, 100, 200)]), 200);
}

#[test]
fn one_negative_delta_makes_all_count_as_written() {
    let report =
        report_of(file(&[("zeMemFreeExt", 9, 9, 0, 101), ("zeMemFree", 9, 9, -4, 100)]), &[])
            .unwrap();
    let event = json!({ "api": "zeMemFreeExt", "call": 0, "time_ns": 0, "bytes": 101 * 1024 });
    assert_eq!(report["tables"]["destroy_growth"], json!([event]));
    assert!(
        report["notes"][0]
            .as_str()
            .unwrap()
            .contains("no leaks for this file, because it overlooks zeMemFreeExt")
    );
}

#[test]
fn memory_that_is_given_back_is_no_leak_and_the_old_figure_is_explained() {
    let report = fixture("clean.csv.gz");
    assert_eq!((&report["findings"], &report["warnings"]), (&json!([]), &json!([])));
    assert!(report["notes"][0].as_str().unwrap().contains("157.23 MB leaked in 60 events"));
}

#[test]
fn what_is_never_destroyed_is_listed() {
    let report = fixture("never-destroyed.csv");
    assert_eq!(own_kinds(&report), ["unfreed"]);
    let message = "32 handles and 14 allocations (224 KiB) were never freed. \
                   The handles: 20 events, 10 kernels, 1 module and 1 event pool.";
    assert!(
        report["findings"].as_array().unwrap().iter().any(|finding| finding["message"] == message)
    );
}

#[test]
fn growth_inside_a_destroy_call_is_told_from_memory_given_back() {
    let report = fixture("destroy-grows.csv.gz");
    assert_eq!(own_kinds(&report), ["destroy_growth"]);
    assert_eq!(
        [&report["totals"]["destroy_growth_events"], &report["totals"]["legacy_leak_events"]],
        [26, 51]
    );
    assert_eq!(report["tables"]["api_by_total"][0]["api"], "zeCommandListDestroy");
}

#[test]
fn growth_between_calls_and_untracked_handles_are_named() {
    assert_eq!(own_kinds(&fixture("app-growth.csv.gz")), ["unmatched_destroy"]);
    let shown = analyse(fixture_files("level-zero/app-growth.csv.gz"), &[]).unwrap();
    let hint = shown.find_line("memory/rss").unwrap().hint.as_ref().unwrap();
    assert!(hint.contains("outside the tracked calls"));
}

#[test]
fn an_unfinished_run_is_not_called_a_leak() {
    let row = |contexts| {
        format!("{HEADER}0,0,zeMemAllocHost,9,9,9,9,1,0,0,0,{contexts},0,0,0,0,0,0,0,0,0,64\n")
    };
    assert_eq!(own_kinds(&report_of(row(0), &[]).unwrap()), ["unfreed"]);
    for unfinished in [row(1), row(0) + "1,0,zeMemF", row(0) + "1,0,zeMemF\n"] {
        assert_eq!(
            own_kinds(&report_of(&unfinished, &[]).unwrap())[0],
            "live_at_end",
            "{unfinished}"
        );
    }
}

#[test]
fn columns_are_found_by_name() {
    let clean = file(&[("zeMemAllocHost", 90, 80, 4, 8), ("zeMemFree", 86, 72, 4, 8)]);
    let reordered =
        clean.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + ",remark\n");
    assert_eq!(report_of(reordered.collect::<String>(), &[]), report_of(clean, &[]));
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let clean = file(&[("zeMemFree", 9, 9, 0, 0)]);
    let huge = ("zeMemFree", 9, 9, 0, 1 << 51);
    for (content, cause) in [
        (HEADER.to_owned(), "no data rows"),
        (clean.replace(HEADER, ""), "header above them is missing"),
        (clean[150..].to_owned(), "header above them is missing or damaged"),
        (clean.replace("APICall,", "").replace("zeMemFree,", ""), "lacks APICall"),
        (clean.replace("VmRSS_KB,VmData", "RSS,VmData"), "lacks VmRSS_KB"),
        (clean.replace("VmPeak_KB", "Threads"), "Threads twice"),
        (file(&[huge; 5]), "RSS deltas add up"),
    ] {
        let refusal = report_of(content, &[]).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn two_files_joined_into_one_give_warnings() {
    let report = report_of(file(&[("zeEventCreate", 9, 9, 0, 0); 3]).repeat(2), &[]).unwrap();
    let warnings = report["warnings"].to_string();
    assert!(
        ["a second header", "CallNumber jumps", "TimeMs goes back"]
            .iter()
            .all(|words| warnings.contains(words))
    );
}

#[test]
fn a_range_narrows_the_rankings_and_a_call_is_described() {
    let content = file(&[("zeMemAllocHost", 90, 80, 0, 8), ("zeMemFree", 90, 72, 0, 8)]);
    let report = report_of(&content, &[("begin", "1ms")]).unwrap();
    let only =
        json!({ "api": "zeMemFree", "calls": 1, "total_bytes": -8192, "mean_bytes": -8192.0 });
    assert_eq!(report["tables"]["api_by_calls"], json!([only]));
    let trace = analyse(vec![("run.csv".into(), content.into())], &[]).unwrap().recording;
    assert_eq!(trace.events.as_ref().unwrap().describe(1), "call 1: zeMemFree, RSS -8 KiB");
}

#[test]
fn bytes_are_a_leak_only_where_allocations_outnumber_frees() {
    let report = |calls: &[&str]| {
        let rows: Vec<_> = calls.iter().map(|api| (*api, 9, 9, 0, 0)).collect();
        let text = file(&rows);
        report_of(format!("{}2097152\n", text.strip_suffix("0\n").unwrap()), &[]).unwrap()
    };
    let raced = report(&["zeMemAllocDevice", "zeMemAllocDevice", "zeMemFree", "zeMemFree"]);
    assert_eq!(own_kinds(&raced), [""; 0]);
    assert!(raced["notes"][0].as_str().unwrap().starts_with("The tracker still counts 2 MiB"));
    let leaked = report(&["zeMemAllocDevice", "zeMemAllocDevice", "zeMemFree"]);
    assert_eq!(own_kinds(&leaked), ["unfreed"]);
}
