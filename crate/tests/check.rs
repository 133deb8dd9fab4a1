mod command;

use command::{HEALTHY, LEAK, Saved, expect, report};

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
    expect(
        &["check", "gstreamer-memory/cut-off.csv", "--fail-on", "unfreed"],
        0,
        "the run is incomplete",
    );
}

#[test]
fn only_the_named_kinds_fail_and_a_misspelt_one_is_refused() {
    expect(&["check", BACKLOG, "--fail-on", "unfreed"], 0, "no unfreed finding");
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
    expect(&["check", run.path(), "--max-peak", "150MiB"], 0, "memory/rss reaches 150 MiB");
    expect(
        &["check", run.path(), "--max-peak", "memory/rss=120MiB"],
        1,
        "peaks at 150 MiB, 30 MiB (25%) over",
    );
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
