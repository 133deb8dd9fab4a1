//! What earlier releases stored must open in this one.

mod command;

use command::{HEALTHY, LEAK, expect, report};
use serde_json::Value;

#[test]
fn a_saved_report_gives_what_its_trace_does() {
    let entry = |path| serde_json::from_str::<Value>(&report(&[path])).unwrap()["traces"][0].take();
    assert_eq!(entry("released/saved-report-1.html"), entry(LEAK));
}

#[test]
fn a_baseline_is_checked_against_and_compared_with() {
    let baseline = "released/baseline-1.json";
    expect(&["check", LEAK, "--baseline", baseline], 0, "of the baseline");
    expect(&["check", baseline], 1, "were never freed");
    expect(&["compare", "--json", baseline, HEALTHY], 0, r#""outcome": "better""#);
}

#[test]
fn a_baseline_keeps_the_warnings_that_only_its_format_gives() {
    let baseline = "released/baseline-1-level-zero.json";
    expect(&["check", baseline, "--fail-on", "destroy_growth"], 1, "RSS rose by");
    expect(&["compare", baseline, "level-zero/destroy-grows.csv.gz"], 0, "A warning remains");
}
