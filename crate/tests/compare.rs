mod command;

use command::{HEALTHY, LEAK, Saved, expect, highwater, report};

#[test]
fn the_verdict_comes_first_and_the_status_is_0_either_way() {
    assert!(highwater(&["compare", LEAK, HEALTHY]).1.starts_with("The fix worked"));
    expect(&["compare", HEALTHY, LEAK], 0, "Worse");
    expect(&["compare", LEAK, LEAK], 0, "Not fixed");
    expect(
        &["compare", "series-csv/node-leak.csv", "series-csv/node-steady.csv"],
        0,
        "rss no longer grows",
    );
}

#[test]
fn a_saved_report_serves_as_well_as_its_trace() {
    let compared = |before| {
        serde_json::from_str::<serde_json::Value>(
            &highwater(&["compare", "--json", before, HEALTHY]).1,
        )
        .unwrap()
    };
    let utf16: Vec<u8> =
        format!("\u{feff}{}", report(&[LEAK])).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (saved, direct) = (Saved::new(utf16), compared(LEAK));
    assert_eq!(direct["outcome"], "better");
    for key in ["headline", "sentences", "pairs"] {
        assert_eq!(compared(saved.path())[key], direct[key]);
    }
}

#[test]
fn what_cannot_be_compared_is_refused_with_the_cause() {
    expect(&["compare", LEAK, "series-csv/node-leak.csv"], 2, "no series in common");
    expect(&["compare", Saved::new(report(&[LEAK, HEALTHY])).path(), LEAK], 2, "holds 2 traces");
    expect(
        &["compare", Saved::new(&report(&[LEAK])[..500]).path(), LEAK],
        2,
        "the report is damaged",
    );
    expect(&["compare", Saved::new(r#"{"schema": 2}"#).path(), LEAK], 2, "schema 2");
}

#[test]
fn names_from_a_trace_cannot_drive_the_terminal() {
    let run = Saved::new("time,r\u{1b}[2Jss_kb\n0,1\n");
    let (status, printed) = highwater(&["compare", run.path(), run.path()]);
    assert!(status == 0 && printed.contains("[2Jss") && !printed.contains('\u{1b}'), "{printed}");
}

#[test]
fn nor_can_they_through_json_which_still_holds_them_whole() {
    let run = Saved::new("time,a\u{9b}2J\u{202e}_kb\n0,1\n");
    for printed in
        [report(&[run.path()]), highwater(&["compare", "--json", run.path(), run.path()]).1]
    {
        assert!(!printed.contains(['\u{9b}', '\u{202e}']), "{printed}");
        assert!(
            serde_json::from_str::<serde_json::Value>(&printed)
                .unwrap()
                .to_string()
                .contains("a\u{9b}2J\u{202e}")
        );
    }
}

#[test]
fn strict_fails_unless_it_is_better_or_there_is_no_problem() {
    let brief = Saved::new("seconds,rss_mib\n0,50\n1,50\n2,50\n");
    for (before, after, status, verdict) in [
        (LEAK, HEALTHY, 0, "fixed"),
        (HEALTHY, HEALTHY, 0, "unchanged"),
        (LEAK, LEAK, 1, "unchanged"),
        (HEALTHY, LEAK, 1, "worse"),
        ("series-csv/node-leak.csv", brief.path(), 1, "inconclusive"),
    ] {
        let words = format!(r#""verdict": "{verdict}""#);
        expect(&["compare", "--strict", "--json", before, after], status, &words);
    }
}

#[test]
fn each_run_can_have_options_of_its_own() {
    let leak = |per_mib: u32| {
        let rows = (0..60).map(|second| format!("{second},{}\n", (100 + second) * per_mib));
        Saved::new(format!("seconds,rss\n{}", rows.collect::<String>()))
    };
    let (before, after) = (leak(1024), leak(1));
    let runs = ["compare", before.path(), after.path(), "--unit", "rss=MiB"];
    expect(&runs, 0, "Better, but not fixed");
    expect(&[&runs[..], &["--before-option", "unit=rss=KiB"]].concat(), 0, "Not fixed");
    expect(&[&runs[..], &["--after-option", "uint=rss=KiB"]].concat(), 2, "such as warm-up=60");
}

#[test]
fn every_kind_of_output_has_the_verdict() {
    let (folder, saved) = (tempfile::tempdir().unwrap(), Saved::new(report(&[LEAK])));
    for before in [LEAK, saved.path()] {
        for (ending, words) in [
            ("md", "Verdict: fixed"),
            ("html", "The fix worked"),
            ("svg", "The fix worked"),
            ("json", r#""verdict": "fixed""#),
        ] {
            let path = folder.path().join(format!("both.{ending}")).display().to_string();
            expect(&["compare", before, HEALTHY, "--static", "-o", &path], 0, "The fix worked");
            assert!(std::fs::read_to_string(&path).unwrap().contains(words), "{before}: {ending}");
        }
    }
}

#[test]
fn a_format_that_only_states_samples_is_compared_too() {
    let samples = (0..400).map(|second| format!("MEM 40.5 {}.0\n", 1_800_000_000 + second));
    let steady = Saved::new(samples.collect::<String>());
    expect(&["compare", "mprof/job-leak.dat", steady.path()], 0, "The fix worked");
}
