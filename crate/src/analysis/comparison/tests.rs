use super::pairing::stem;
use super::*;
use crate::export::{baseline, json};
use crate::present::comparison::ComparisonReport;
use crate::testing::{analyse, fixture_files, fixture_report};
use Conclusion::{Fixed, Improved, Inconclusive, Unchanged, Worse};
use serde_json::{Value, json};

mod properties;

/// MiB at a second.
type Shape<'a> = &'a dyn Fn(f64) -> f64;

/// Ten minutes of 0.1 MiB a second.
fn leak(second: f64) -> f64 {
    20.0 + second / 10.0
}

fn flat(_: f64) -> f64 {
    20.0
}

/// A column for each shape, with a little noise.
fn table(seconds: usize, columns: &[(&str, Shape<'_>)], seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let names: Vec<String> = columns.iter().map(|(name, _)| format!("{name} (MiB)")).collect();
    let mut text = format!("seconds,{}\n", names.join(","));
    for second in (0..=seconds).step_by(2) {
        let levels = columns.iter().map(|(_, shape)| shape(second as f64) + 0.4 * random.f64());
        let cells: Vec<String> = levels.map(|level| format!("{level:.3}")).collect();
        text += &format!("{second},{}\n", cells.join(","));
    }
    text
}

fn summary(text: &str) -> RunSummary {
    analyse(vec![("run.csv".into(), text.into())], &[]).unwrap().summary()
}

/// As read back from its JSON report.
fn saved(text: &str) -> RunSummary {
    let presentation = analyse(vec![("run.csv".into(), text.into())], &[]).unwrap();
    baseline::read_entry(&json::trace(&presentation)).unwrap()
}

fn run(seconds: usize, shape: Shape<'_>) -> RunSummary {
    summary(&table(seconds, &[("rss", shape)], seconds as u64))
}

fn pods(columns: &[(&str, Shape<'_>)]) -> RunSummary {
    let rows = (0..300).flat_map(|row| {
        let second = f64::from(2 * row);
        columns.iter().map(move |(pod, shape)| format!("{second},{pod},{:.2}\n", shape(second)))
    });
    summary(&format!("seconds,pod,rss_mib\n{}", rows.collect::<String>()))
}

fn recorded(name: &str) -> RunSummary {
    analyse(fixture_files(name), &[]).unwrap().summary()
}

fn report(before: &RunSummary, after: &RunSummary) -> ComparisonReport {
    ComparisonReport::of(&Comparison::of(before, after).unwrap())
}

#[track_caller]
fn expect(before: &RunSummary, after: &RunSummary, conclusion: Conclusion, words: &str) {
    let found = report(before, after);
    let is_right = found.conclusion == conclusion && found.headline.contains(words);
    assert!(is_right, "{:?}: {}", found.conclusion, found.headline);
}

#[test]
fn a_leak_is_gone_smaller_the_same_or_larger() {
    let (leaky, steady) = (run(600, &leak), run(602, &flat));
    let at = |share: f64| run(604, &move |second| 20.0 + share * second / 10.0);
    expect(&leaky, &steady, Fixed, "The fix worked: rss no longer grows; it grew by");
    expect(&leaky, &at(0.7), Improved, "Better, but not fixed: rss still grows by");
    expect(&leaky, &at(0.95), Unchanged, "Not fixed: rss still grows by");
    expect(&leaky, &at(2.0), Worse, "Worse: rss still grows by");
    expect(&steady, &leaky, Worse, "Worse: rss now grows by");
    assert!(report(&leaky, &steady).is_good_news() && !report(&leaky, &at(0.7)).is_good_news());
}

#[test]
fn a_cache_that_is_now_bounded_is_a_fix_and_a_ceiling_is_none() {
    let leaky = run(600, &leak);
    expect(&leaky, &run(600, &|second| leak(second).min(40.0)), Fixed, "no longer grows");
    let ceiling = run(600, &|second| leak(4.0 * second).min(78.0));
    expect(&leaky, &ceiling, Inconclusive, "may be a ceiling");
    expect(&leaky, &run(600, &|_| 78.0), Inconclusive, "may be a ceiling");
    expect(&leaky, &run(600, &|_| 240.0), Worse, "rss peaks at 240");
}

#[test]
fn a_restart_loop_is_no_fix_though_it_logs_no_pid() {
    let leaky = run(600, &leak);
    for (life, pace) in [(150.0, 4.0), (300.0, 1.0), (20.0, 25.0)] {
        let found = report(&leaky, &run(598, &|second| leak(pace * (second % life))));
        assert!(!matches!(found.conclusion, Fixed | Improved), "{life}: {}", found.headline);
    }
}

#[test]
fn a_sawtooth_that_both_runs_have_hides_no_fix() {
    let teeth = |second: f64| second % 40.0;
    let leaky = run(600, &|second| leak(second) + teeth(second));
    expect(&leaky, &run(600, &|second| 20.0 + teeth(second)), Fixed, "no longer grows");
}

#[test]
fn a_shorter_run_counts_if_the_earlier_rate_would_have_shown_in_it() {
    expect(&run(1200, &leak), &run(300, &flat), Fixed, "no longer grows");
    let slow = run(1200, &|second| 20.0 + second / 200.0);
    expect(&slow, &run(120, &flat), Inconclusive, "not recorded for long enough");
    let advice = &report(&slow, &run(120, &flat)).sentences[0];
    assert!(advice.starts_with("Record the later run for ") && advice.contains("min"), "{advice}");
    let late = run(1200, &|second| leak((second - 600.0).max(0.0)));
    expect(&late, &run(500, &flat), Inconclusive, "not recorded for long enough");
    expect(&late, &run(1200, &flat), Fixed, "no longer grows");
}

#[test]
fn a_json_report_has_no_samples_so_the_later_run_must_be_as_long() {
    let leaky = saved(&table(600, &[("rss", &leak)], 1));
    let both_ways = |seconds, shape: Shape<'_>| {
        let text = table(seconds, &[("rss", shape)], 2);
        [summary(&text), saved(&text)].map(|after| report(&leaky, &after).conclusion)
    };
    assert_eq!(both_ways(600, &flat), [Fixed; 2]);
    assert_eq!(both_ways(200, &flat), [Inconclusive; 2]);
    assert_eq!(both_ways(600, &|second| leak(4.0 * second).min(78.0)), [Inconclusive; 2]);
    assert_eq!(both_ways(600, &leak), [Unchanged; 2]);
}

#[test]
fn without_a_problem_levels_decide() {
    let at = |seconds, level: f64| run(seconds, &move |_| level);
    expect(&at(600, 100.0), &at(602, 120.0), Worse, "Worse: rss peaks at 120");
    expect(&at(600, 100.0), &at(602, 80.0), Improved, "Better: rss peaks at 80");
    expect(&at(600, 100.0), &at(602, 104.0), Unchanged, "No real change");
    expect(&at(600, 100.0), &at(4, 100.0), Inconclusive, "nothing that can be judged");
    let late_job = run(600, &|second| if (400.0..420.0).contains(&second) { 300.0 } else { 100.0 });
    expect(&late_job, &at(200, 100.0), Inconclusive, "may have ended before its peak");
}

#[test]
fn a_renamed_pod_pairs_and_another_pod_does_not() {
    let leaky = pods(&[("api-7d9f8b6c5d-x2k4p", &leak), ("cache-0", &flat), ("proxy-0", &flat)]);
    let with =
        |pod, shape: Shape<'_>| pods(&[(pod, shape), ("cache-0", &flat), ("proxy-0", &flat)]);
    expect(&leaky, &with("api-5c6b7d8f94-q7w2z", &flat), Fixed, "q7w2z no longer grows");
    expect(&leaky, &with("api-68b4f9c7d6-m9t5n", &leak), Unchanged, "still grows");
    expect(&leaky, &with("mailer-5c6b7d8f94-q7w2z", &flat), Inconclusive, "was not recorded");
    let moved = pods(&[("api-5c6b7d8f94-q7w2z", &flat), ("cache-0", &flat), ("proxy-0", &leak)]);
    expect(&leaky, &moved, Worse, "proxy-0 now grows");
}

#[test]
fn fewer_replicas_prove_a_fix_only_if_all_of_them_leaked() {
    let later = pods(&[("api-9-bbbbb", &flat), ("api-9-ccccc", &flat)]);
    let earlier = |others: Shape<'_>| {
        pods(&[("api-1-ddddd", &leak), ("api-1-fffff", others), ("api-1-ggggg", others)])
    };
    expect(&earlier(&leak), &later, Fixed, "no longer grows");
    expect(&earlier(&flat), &later, Inconclusive, "was not recorded");
}

#[test]
fn names_lose_only_what_is_generated() {
    for (one, other) in [
        ("memory/rss/api-7d9f8b6c5d-x2k4p", "memory/VmRSS/api-68b4f9c7d6-m9t5n"),
        ("memory/mem_usage/shop_web_1", "memory/Memory used/shop-web-2"),
        ("memory/rss/server-v1.4", "memory/rss/server_fixed"),
        ("memory/rss/3f2a9c1b7e4d", "memory/rss/0b8e51d2c6aa"),
    ] {
        assert_eq!(stem(one), stem(other));
    }
    for (one, other) in [
        ("memory/rss", "memory/heap_used"),
        ("memory/rss", "memory/rss/api"),
        ("memory/rss/httpd", "memory/rss/crwlr"),
        ("memory/gen0", "memory/gen2"),
    ] {
        assert_ne!(stem(one), stem(other));
    }
}

/// A report in which these functions leak so many bytes.
fn leaking(sites: &[(&str, u32)]) -> RunSummary {
    let finding = |&(function, bytes): &(&str, u32)| {
        let site = json!({ "function": function });
        json!({ "kind": "unfreed", "severity": "warning", "message": "", "bytes": bytes, "site": site })
    };
    let answer = if sites.is_empty() { "clean" } else { "leak" };
    let findings: Value = sites.iter().map(finding).collect();
    let entry = json!({ "name": "run", "format": "any", "answer": answer, "series": {}, "findings": findings });
    baseline::read_entry(&entry).unwrap()
}

#[test]
fn leaks_are_compared_site_by_site() {
    let before = leaking(&[("parse", 4096), ("connect", 2048)]);
    expect(
        &before,
        &leaking(&[]),
        Fixed,
        "Nothing leaks any more; the earlier run left 6 KiB unfreed.",
    );
    expect(&before, &leaking(&[("connect", 2048)]), Improved, "2 KiB unfreed (connect)");
    expect(&before, &leaking(&[("render", 1024)]), Worse, "1 KiB unfreed (render)");
    expect(&before, &leaking(&[("parse", 4000), ("connect", 2100)]), Unchanged, "(parse)");
    // Without symbols, only the sums can be weighed.
    expect(&before, &leaking(&[("app+0x1f20", 6000)]), Unchanged, "still leaves 5.9 KiB unfreed;");
}

#[test]
fn unfreed_memory_leads_and_a_cut_file_proves_no_fix() {
    let leaky = recorded("gstreamer-memory/leak.csv");
    let fixed = report(&leaky, &recorded("gstreamer-memory/healthy.csv.gz"));
    assert_eq!(
        fixed.headline,
        "The fix worked: Nothing leaks any more; the earlier run left 3.8 MiB unfreed."
    );
    let first = &json::comparison(&fixed)["changes"][0];
    assert_eq!(
        (&first["figure"], &first["change"]),
        (&json!("unfreed"), &json!(-35.0 * 115_207.0))
    );
    expect(&leaky, &recorded("gstreamer-memory/cut-off.csv"), Unchanged, "Not fixed");
    let mut cut = recorded("gstreamer-memory/healthy.csv.gz");
    (cut.is_cut, cut.duration_ns) = (true, Some(1e8));
    expect(&leaky, &cut, Inconclusive, "is cut off too early");
}

#[test]
fn a_later_run_that_lost_events_proves_no_fix() {
    let mut steady = run(600, &flat);
    steady.has_lost_events = true;
    expect(&run(600, &leak), &steady, Inconclusive, "lost events");
}

#[test]
fn runs_of_unlike_kinds_and_damaged_reports_are_refused() {
    let (trace, log) = (recorded("gstreamer-memory/leak.csv"), run(600, &flat));
    let refusal = Comparison::of(&trace, &log).err().unwrap();
    assert!(refusal.to_string().contains("no series in common"), "{refusal}");
    let mut entry = fixture_report("gstreamer-memory/leak.csv", &[]);
    entry["findings"].take();
    assert!(baseline::read_entry(&entry).err().unwrap().to_string().contains("lacks figures"));
}

#[test]
fn a_suspicion_is_neither_a_fix_nor_a_regression() {
    let late_rise = |second: f64| leak(5.0 * (second - 540.0).max(0.0));
    let (suspect, steady) = (run(600, &late_rise), run(602, &flat));
    assert_eq!(suspect.answer, Answer::Suspect);
    expect(&steady, &suspect, Inconclusive, "rss seems to grow by");
    expect(&run(600, &leak), &suspect, Inconclusive, "rss seems to grow by");

    let wandering = run(604, &|second| 20.0 + second % 50.0);
    assert_eq!(wandering.answer, Answer::Clean);
    expect(&wandering, &suspect, Unchanged, "stays within the range of the earlier one");
    assert!(!Comparison::of(&wandering, &suspect).unwrap().is_acceptable());
    assert_ne!(report(&suspect, &wandering).conclusion, Fixed);
}

#[test]
fn the_only_process_of_each_run_pairs_under_any_name() {
    let renamed = |name: &str, is_alone: bool| {
        let mut run = recorded("ctf/heap-leak");
        run.series.retain(|it| !(is_alone && it.id.contains("steady")));
        run.series.iter_mut().for_each(|it| it.match_key = it.match_key.replace("leaky", name));
        run
    };
    let pairs = |is_alone| {
        let found = report(&renamed("alpha", is_alone), &renamed("omega", is_alone));
        found.pairs.iter().any(|(old, _)| old.starts_with("heap/leaky"))
    };
    assert_eq!([pairs(true), pairs(false)], [true, false]);
}

#[test]
fn a_count_that_chrome_no_longer_lists_is_gone_if_its_kin_are_listed() {
    let page = |objects: &dyn Fn(i64) -> Value| {
        let dump = |id: i64| {
            let dumps = json!({ "allocators": objects(id) });
            json!({ "ph": "v", "id": id, "pid": 1, "ts": id * 1_000_000, "args": { "dumps": dumps } })
        };
        summary(&(0..40).map(dump).collect::<Value>().to_string())
    };
    let count =
        |count: i64| json!({ "attrs": { "object_count": { "value": format!("{count:x}") } } });
    let heap = json!({ "attrs": { "size": { "value": "100000" } } });
    let leaky = page(
        &|id| json!({ "v8": heap, "blink_objects/Node": count(9), "blink_objects/Frame": count(9 * id) }),
    );
    let none = page(
        &|_| json!({ "v8": heap, "blink_objects/Node": count(9), "blink_objects/Frame": count(0) }),
    );
    expect(&leaky, &none, Fixed, "Frame objects");
    expect(&leaky, &page(&|_| json!({ "v8": heap })), Inconclusive, "was not recorded");
}
