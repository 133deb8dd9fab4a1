use crate::testing::{analyse, fixture_files, fixture_report};

const LEAK: &str = "gstreamer-memory/leak.csv";

#[test]
fn a_leak_and_the_growth_that_repeats_it_share_a_card() {
    let presentation = analyse(fixture_files(LEAK), &[]).unwrap();
    let [card] = <[_; 1]>::try_from(presentation.cards().collect::<Vec<_>>()).unwrap();
    let mut card: Vec<_> =
        card.iter().map(|finding| (finding.kind, finding.series.as_deref().unwrap())).collect();
    assert_eq!(card.remove(0), ("unfreed", "memory/SystemMemory"));
    card.sort();
    let grown = ["buffers/SystemMemory", "buffers/total", "memory/SystemMemory", "memory/total"];
    assert_eq!(card, grown.map(|id| ("growth", id)));
}

#[test]
fn a_backlog_is_led_by_its_part_and_not_called_a_leak() {
    let files = fixture_files("gstreamer-memory/queue-growth.csv");
    let presentation = analyse(files, &[]).unwrap();
    let [card] = <[_; 1]>::try_from(presentation.cards().collect::<Vec<_>>()).unwrap();
    assert_eq!(card[0].series.as_deref(), Some("memory/SystemMemory"));
    assert!(presentation.verdict("memory/SystemMemory").unwrap().released);
    let message = card[0].statement.to_string();
    assert!(message.contains("backlog") && !message.contains("leak"), "{message}");
}

#[test]
fn a_full_stop_in_a_name_does_not_end_the_headline() {
    let rows = (0..100).map(|second| format!("{second},{}\n", 100 + second));
    let table = format!("seconds,Dr. Watson rss (MiB)\n{}", rows.collect::<String>());
    let report = crate::testing::report_of(table, &[]).unwrap();
    let headline = report["findings"][0]["headline"].as_str().unwrap();
    assert!(
        headline.starts_with("Dr. Watson rss") && headline.contains(" grows by "),
        "{headline}"
    );
}

#[test]
fn growth_that_lost_events_could_explain_is_no_warning() {
    let malloc = |second: u32| {
        let fields = format!("{{ size = {}, ptr = {:#x} }}", 90_000 + second, 4096 * second);
        format!(
            "[{second}.000000000] (+0.0) host:app:(7) lttng_ust_libc:malloc: {{ cpu_id = 0 }}, {fields}\n"
        )
    };
    let events: String = (1..60).map(malloc).collect();
    let loss = "WARNING: Tracer discarded 3011 events between [2.000000000] and [50.000000000]\n";
    let cases = [(events.clone(), ["unfreed", "growth"]), (events + loss, ["live_at_end"; 2])];
    for (text, kinds) in cases {
        let report = crate::testing::report_of(text, &[]).unwrap();
        assert_eq!(crate::testing::finding_kinds(&report), kinds);
    }
}

#[test]
fn a_limit_gives_the_time_until_it_is_reached() {
    let report = fixture_report(LEAK, &[("limit", "buffers/total=10"), ("limit", "1GiB")]);
    let figure = |key: &str| report["series"]["memory/total"][key].as_f64().unwrap();
    let reached = figure("settled") + figure("rate_per_s") * figure("until_limit_ns") / 1e9;
    assert!((reached / 1_073_741_824.0 - 1.0).abs() < 1e-6, "{reached}");
    assert_eq!(report["series"]["buffers/total"]["until_limit_ns"], 0.0);
    for (limit, cause) in [("memory/none=1GiB", "matches no series"), ("much", "such as 512MiB")] {
        let refusal = analyse(fixture_files(LEAK), &[("limit", limit)]).err().unwrap();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

/// A log of 100 seconds with one column.
fn log_of(heading: &str, level: impl Fn(i32) -> i32) -> String {
    let rows = (0..100).map(|second| format!("{second},{}\n", level(second)));
    format!("seconds,{heading}\n{}", rows.collect::<String>())
}

/// The messages of the findings, then the notes.
fn said_with_limit(log: String, limit: &str) -> String {
    let report = crate::testing::report_of(log, &[("limit", limit)]).unwrap();
    let findings = report["findings"].as_array().unwrap().iter().map(|it| &it["message"]);
    let said = findings.chain(report["notes"].as_array().unwrap());
    said.map(|text| text.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_limit_gives_a_forecast_or_the_reason_for_none() {
    let rising = |heading| log_of(heading, |second| 101 + second);
    let cases = [
        (rising("rss_mib"), "rss=512MiB", "reaches 512 MiB in another 5.2 min"),
        (rising("Resident (MiB)"), "RSS = 512MiB", "reaches 512 MiB in another 5.2 min"),
        (log_of("mem %", |second| 1 + second / 2), "90%", "reaches 90% in another"),
        (
            log_of("available_mib", |second| 999 - 5 * second),
            "4MiB",
            "reaches 4 MiB in another 100 s",
        ),
        (rising("memory"), "250", "reaches 250 in another 50 s"),
        (rising("memory"), "512MiB", "no judged series is known to be a size"),
        (rising("rss_mib"), "90%", "no judged series is a percentage"),
        (rising("rss_mib"), "100MiB", "already past the limit of 100 MiB"),
        (log_of("rss_mib", |_| 200), "1GiB", "nothing that it applies to keeps moving"),
        (log_of("rss_mib", |_| 200), "100MiB", "is at 200 MiB, above the limit of 100 MiB"),
    ];
    for (log, limit, words) in cases {
        let said = said_with_limit(log, limit);
        assert!(said.contains(words), "{limit}: {said}");
    }
}

#[test]
fn the_users_limit_makes_no_warning_of_a_run_that_had_none() {
    let log = log_of("rss_mib", |second| 100 + 5 * second.min(20));
    for (limit, kind, answer) in
        [("150MiB", "limit_passed", "clean"), ("201MiB", "possible_growth", "suspect")]
    {
        let report = crate::testing::report_of(&log, &[("limit", limit)]).unwrap();
        assert_eq!(crate::testing::finding_kinds(&report), [kind]);
        assert_eq!([&report["findings"][0]["severity"], &report["answer"]], ["info", answer]);
    }
}

#[test]
fn only_a_run_that_was_judged_is_clean() {
    let cases = [
        (log_of("rss_mib", |second| 100 + second), "growth"),
        (log_of("rss_mib", |second| 100 + 20 * (second - 94).max(0)), "suspect"),
        (log_of("rss_mib", |_| 100), "clean"),
        (log_of("rss_mib", |_| 0), "unknown"),
        (log_of("cpu %", |second| second % 7), "unknown"),
        ("seconds,rss_mib\n0,100\n1,101\n2,100\n3,100\n".to_owned(), "unknown"),
    ];
    for (log, answer) in cases {
        assert_eq!(crate::testing::report_of(&log, &[]).unwrap()["answer"], answer, "{log}");
    }
    assert_eq!(fixture_report(LEAK, &[])["answer"], "leak");
}

#[test]
fn a_doubt_says_what_would_settle_it() {
    let log = log_of("rss_mib", |second| 100 + 20 * (second - 94).max(0));
    let finding = &crate::testing::report_of(log, &[]).unwrap()["findings"][0];
    let message = finding["message"].as_str().unwrap();
    assert_eq!([&finding["kind"], &finding["severity"]], ["possible_growth", "info"]);
    assert!(message.ends_with("Record for 33 s more to settle it."), "{message}");
}

#[test]
fn a_log_states_its_own_limit_and_restarts() {
    let report_with = |heading: &str, cells: &dyn Fn(i32) -> [i32; 2], options| {
        let rows = (0..100).map(|second| (second, cells(second)));
        let rows = rows.map(|(second, [level, other])| format!("{second},{level},{other}\n"));
        let log = format!("seconds,rss_mib,{heading}\n{}", rows.collect::<String>());
        crate::testing::report_of(log, options).unwrap()
    };
    let ceiling = report_with("limit_mib", &|second| [100 + 5 * second.min(20), 200], &[]);
    assert_eq!(crate::testing::finding_kinds(&ceiling), ["limit_reached"]);
    assert_eq!(ceiling["answer"], "suspect");

    let share = report_with("limit_mib", &|second| [100 + second, 1_000], &[("limit", "50%")]);
    assert_eq!(share["series"]["memory/rss"]["limit"], 500.0 * crate::base::MIB);

    let killed = report_with("pid", &|second| [100 + 4 * (second % 25), 700 + second / 25], &[]);
    assert_eq!(crate::testing::finding_kinds(&killed), ["growth"]);
    assert_eq!(killed["findings"][0]["restarts"], 3);
}
