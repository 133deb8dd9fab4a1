use crate::testing::{analyse, fixture_files, fixture_report};

const LEAK: &str = "gstreamer-memory/leak.csv";

#[test]
fn a_leak_and_the_growth_that_repeats_it_share_a_card() {
    let analysis = analyse(fixture_files(LEAK), &[]).unwrap().analysis;
    let [card] = analysis.cards.as_slice() else { panic!("{:?}", analysis.cards) };
    let named = |&index: &usize| {
        (analysis.findings[index].kind, analysis.findings[index].series.as_deref().unwrap())
    };
    let mut card: Vec<_> = card.iter().map(named).collect();
    assert_eq!(card.remove(0), ("unfreed", "memory/SystemMemory"));
    card.sort();
    let grown = ["buffers/SystemMemory", "buffers/total", "memory/SystemMemory", "memory/total"];
    assert_eq!(card, grown.map(|id| ("growth", id)));
}

#[test]
fn a_backlog_is_led_by_its_part_and_not_called_a_leak() {
    let analysis =
        analyse(fixture_files("gstreamer-memory/queue-growth.csv"), &[]).unwrap().analysis;
    let leader = &analysis.findings[analysis.cards[0][0]];
    assert_eq!((analysis.cards.len(), leader.series.as_deref()), (1, Some("memory/SystemMemory")));
    assert_eq!(leader.figures["released"], true);
    assert!(
        leader.message.contains("backlog") && !leader.message.contains("leak"),
        "{}",
        leader.message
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
    for (text, kind) in [(events.clone(), "growth"), (events + loss, "live_at_end")] {
        let report = crate::testing::report_of(text, &[]).unwrap();
        let kinds = crate::testing::finding_kinds(&report);
        assert!(!kinds.is_empty() && kinds.iter().all(|found| *found == kind), "{kinds:?}");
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
