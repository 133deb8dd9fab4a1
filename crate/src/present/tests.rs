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
