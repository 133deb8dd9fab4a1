mod command;

use command::{HEALTHY, LEAK, Saved, expect, highwater, report};
use serde_json::{Value, json};

const CUT_OFF: &str = "gstreamer-memory/cut-off.csv";
const NO_MEMORY: &str = "gstreamer-pad-push/slow-element.log";
const BACKLOG: &str = "gstreamer-memory/queue-growth.csv";

/// Twenty samples at `mebibytes`, but for one at `peak`.
fn steady_run(mebibytes: u32, peak: u32) -> Saved {
    let rows: String = (0..20)
        .map(|second| format!("{second},{}\n", if second == 5 { peak } else { mebibytes }))
        .collect();
    Saved::new(format!("seconds,rss_mib\n{rows}"))
}

#[test]
fn with_no_flags_any_warning_fails() {
    expect(&["check", HEALTHY], 0, "Passed 1 check.");
    expect(&["check", HEALTHY, LEAK], 1, "35 SystemMemory blocks");
    expect(&["check", LEAK, "--fail-on", "unfreed"], 1, "FAIL  leak.csv: 1 leak\n");
    expect(
        &["check", "gstreamer-memory/cut-off.csv", "--fail-on", "unfreed"],
        0,
        "the run is incomplete",
    );
}

#[test]
fn only_the_named_kinds_fail_and_a_misspelt_one_is_refused() {
    expect(
        &["check", BACKLOG, "--fail-on", "unfreed"],
        0,
        "ok    queue-growth.csv: nothing unfreed",
    );
    expect(&["check", BACKLOG, "--fail-on", "unfreed,growth"], 1, "Failed 1 of 2 checks.");
    expect(
        &["check", "series-csv/node-leak.csv", "--fail-on", "unfreed"],
        0,
        "never gives a finding of kind unfreed",
    );
    expect(&["check", BACKLOG, "--fail-on", "grwoth"], 2, "not \"grwoth\"");
}

#[test]
fn a_budget_says_by_how_much_it_is_missed() {
    let run = steady_run(100, 150);
    expect(
        &["check", run.path(), "--max-peak", "150MiB"],
        0,
        ": rss reaches 150 MiB, within the budget",
    );
    expect(
        &["check", run.path(), "--max-peak", "memory/rss=120MiB"],
        1,
        "peaks at 150 MiB, 30 MiB (25%) over",
    );
    expect(&["check", run.path(), "--max-peak", "RSS=120MiB"], 1, "over the budget of 120 MiB");
    expect(
        &["check", LEAK, "--max-peak", "1GiB", "--max-peak", "buffers/total=10"],
        1,
        "Failed 1 of 2",
    );
}

#[test]
fn what_cannot_be_checked_is_refused_and_never_passed() {
    expect(&["check", LEAK, "--max-peak", "memory/none=1GiB"], 2, "matches no series");
    expect(
        &["check", Saved::new("time,load\n0,1\n").path(), "--max-peak", "1GiB"],
        2,
        "matches no series",
    );
    expect(&["check", LEAK, "--max-peak", "lots"], 2, "such as 512MiB");
    expect(&["check", LEAK, "--end", "1"], 2, "do not apply");
    expect(&["check", HEALTHY, "missing.csv"], 2, "missing.csv");
    expect(&["check", HEALTHY, "--baseline", steady_run(1, 1).path()], 2, "the baseline has no");
    expect(&["check", HEALTHY, "--baseline", HEALTHY, "--tolerance", "0.05"], 2, "such as 5%");
}

#[test]
fn a_baseline_allows_its_tolerance_and_no_more() {
    let baseline = Saved::new(report(&[steady_run(100, 200).path()]));
    let check = |run: Saved, tolerance, status, words| {
        expect(
            &["check", run.path(), "--baseline", baseline.path(), "--tolerance", tolerance],
            status,
            words,
        );
    };
    check(steady_run(104, 209), "5%", 0, "within 5% of the baseline");
    check(
        steady_run(100, 212),
        "5%",
        1,
        "peaks at 212 MiB, 12 MiB (6%) above the baseline's 200 MiB",
    );
    check(steady_run(110, 200), "5%", 1, "settles at 110 MiB");
    check(steady_run(110, 212), "15%", 0, "Passed");
}

#[test]
fn a_known_leak_passes_its_own_baseline_and_a_new_one_fails() {
    expect(
        &["check", LEAK, "--baseline", Saved::new(report(&[HEALTHY, LEAK])).path()],
        0,
        "Passed",
    );
    expect(&["check", LEAK, "--baseline", HEALTHY], 1, "it did not in the baseline");
}

#[test]
fn a_test_for_growth_alone_that_could_not_fail_is_refused() {
    expect(
        &["check", "gstreamer-pad-push/slow-element.log", "--fail-on", "growth"],
        2,
        "could not fail",
    );
}

#[test]
fn a_run_with_nothing_judged_never_passes_and_strict_fails_it() {
    for flags in [&[][..], &["--max-peak", "queue0:src=1s"]] {
        let (status, printed) = highwater(&[&["check", NO_MEMORY], flags].concat());
        assert!(status == 0 && printed.contains("nothing judged"), "{printed}");
        assert!(!printed.to_lowercase().contains("passed"), "{printed}");
    }
    expect(&["check", "--strict", NO_MEMORY], 1, "the answer is unknown");
    expect(&["check", "--strict", CUT_OFF, "--fail-on", "unfreed"], 1, "still live at the end");
    expect(&["check", "--strict", HEALTHY], 0, "the answer is clean");
}

#[test]
fn json_has_each_check_with_its_status() {
    let (status, printed) = highwater(&["check", "--json", HEALTHY, LEAK, NO_MEMORY]);
    let result: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        (status, &result["status"], &result["answer"]),
        (1, &json!("failed"), &json!("leak"))
    );
    let checks = result["checks"].as_array().unwrap();
    let statuses: Vec<_> = checks.iter().map(|check| &check["status"]).collect();
    assert_eq!(statuses, ["passed", "failed", "skipped"]);
}

#[test]
fn a_failed_gate_still_writes_junit_and_its_reports() {
    let folder = tempfile::tempdir().unwrap();
    let [junit, summary, next] = ["junit.xml", "summary.md", "next.json"]
        .map(|name| folder.path().join(name).display().to_string());
    let odd = Saved::new(
        (0..40)
            .fold("seconds,<a\u{1b}&rss_mib\n".to_owned(), |all, n| all + &format!("{n},{n}0\n")),
    );
    let runs = ["check", HEALTHY, odd.path(), NO_MEMORY];
    expect(
        &[&runs[..], &["--junit", &junit, "-o", &summary, "-o", &next]].concat(),
        1,
        "Failed 1 of 3",
    );
    let read = |path| std::fs::read_to_string(path).unwrap();
    let suite = &quick_junit::Report::deserialize_from_str(&read(&junit)).unwrap().test_suites[0];
    assert_eq!((suite.tests, suite.failures, suite.errors), (3, 1, 0));
    assert!(matches!(suite.test_cases[2].status, quick_junit::TestCaseStatus::Skipped { .. }));
    assert!(read(&junit).contains("&lt;a\u{fffd}&amp;rss grows by"));
    assert!(read(&summary).starts_with("# Failed 1 of 3 checks.\n\n## Checks\n"));
    expect(&["check", HEALTHY, "--baseline", &next], 0, "Passed");
}

#[test]
fn no_output_replaces_a_run_or_the_baseline() {
    let (run, baseline) = (steady_run(1, 1), steady_run(2, 2));
    for input in [run.path(), baseline.path()] {
        let arguments = ["check", run.path(), "--baseline", baseline.path(), "--junit", input];
        expect(&arguments, 2, "is one of the inputs");
    }
}
