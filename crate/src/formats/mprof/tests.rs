use crate::testing::{finding_kinds, fixture_report, report_of};
use serde_json::json;

#[test]
fn a_leaking_job_gets_a_verdict_and_range_figures() {
    let report = fixture_report("mprof/job-leak.dat", &[("begin", "0"), ("end", "1.1")]);
    assert_eq!(finding_kinds(&report), ["growth"]);
    assert_eq!(report["totals"]["peak_bytes"], 121_643_007);
    assert_eq!(report["range"]["tables"]["range_series"][0]["last"], 14_274_560);
}

#[test]
fn children_calls_and_appended_runs_stay_apart() {
    let log = "CMDLINE a\nMEM 1.0 1741079702.5\nCHLD 7 2.0 1741079702.5\nCHLD 0 0.0 1741079703.0\n\
               FUNC train.load 1.0 1741079702.0 2.0 1741079704.25 0\n\
               CMDLINE b\nMEM 3.0 1741079705.0\n";
    let report = report_of(log, &[]).unwrap();
    let series = report["series"].as_object().unwrap();
    let peaks: Vec<_> = series.iter().map(|(id, series)| json!([id, series["max"]])).collect();
    assert_eq!(
        json!(peaks),
        json!([
            ["memory/rss", 1 << 20],
            ["memory/rss/child 7", 2 << 20],
            ["memory/rss/run 2", 3 << 20]
        ])
    );
    assert_eq!(
        report["tables"]["spans"],
        json!([{ "name": "train.load", "start_ns": 0, "duration_ns": 2_250_000_000_i64 }])
    );
}

#[test]
fn a_damaged_line_is_skipped_with_its_cause() {
    let log = "MEM 1.0 1741079702.5\nMEM nan 1741079703.0\nMEM 2.0 1741079704.5\n";
    let report = report_of(log, &[]).unwrap();
    assert_eq!([&report["records"], &report["warnings"][0]["line"]], [2, 2]);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("a size in MiB"));
}
