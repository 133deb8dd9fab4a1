use super::*;
use crate::export::baseline::read_entry;
use crate::testing::fixture_report;
use serde_json::{Value, json};

fn compare(before: &Value, after: &Value) -> Result<Comparison> {
    Comparison::of(&read_entry(before)?, &read_entry(after)?)
}

fn recorded(name: &str) -> Value {
    fixture_report(&format!("gstreamer-memory/{name}"), &[])
}

/// Processes that share a name, each as its pid, verdict, MiB a second and peak in MiB.
fn run_of(processes: &[(u32, &str, f64, f64)]) -> Value {
    let mut run =
        json!({ "name": "run", "format": "any", "totals": {}, "series": {}, "findings": [] });
    for &(pid, verdict, rate, peak) in processes {
        let (id, [rate, peak]) =
            (format!("memory/{pid}"), [rate, peak].map(|mebibytes| mebibytes * 1_048_576.0));
        run["series"][&id] = json!({
            "unit": "bytes", "min": 0, "max": peak, "match_key": "memory/worker", "subject": "Worker",
            "judged": "rising", "least_change": 1000, "verdict": verdict, "rate_per_s": rate, "settled": peak,
        });
        if verdict == "growing" {
            let finding = json!({ "kind": "growth", "severity": "warning", "message": "", "series": id, "rate_per_s": rate });
            run["findings"].as_array_mut().unwrap().push(finding);
        }
    }
    run
}

#[test]
fn the_headline_says_whether_the_fix_worked() {
    let (leaky, steady) = (("growing", 2.0, 300.0), ("flat", 0.0, 100.0));
    for (old, new, outcome, headline) in [
        (
            leaky,
            steady,
            Outcome::Better,
            "The fix worked: Worker no longer grows; it grew by 2 MiB/s before.",
        ),
        (
            leaky,
            ("growing", 1.0, 200.0),
            Outcome::Better,
            "Better, but not fixed: Worker still grows by 1 MiB/s",
        ),
        (
            leaky,
            ("growing", 1.9, 290.0),
            Outcome::Same,
            "Not fixed: Worker still grows by 1.9 MiB/s",
        ),
        (leaky, ("growing", 4.0, 500.0), Outcome::Worse, "Worse: Worker still grows by 4 MiB/s"),
        (leaky, ("too_short", 0.0, 100.0), Outcome::Same, "Cannot tell"),
        (steady, leaky, Outcome::Worse, "Worse: Worker now grows by 2 MiB/s."),
        (
            steady,
            ("flat", 0.0, 120.0),
            Outcome::Worse,
            "Worse: Worker peaks at 120 MiB, up from 100 MiB before.",
        ),
        (steady, ("flat", 0.0, 80.0), Outcome::Better, "Better: Worker peaks at 80 MiB"),
        (steady, ("flat", 0.0, 103.0), Outcome::Same, "No real change"),
    ] {
        let found =
            compare(&run_of(&[(1, old.0, old.1, old.2)]), &run_of(&[(2, new.0, new.1, new.2)]))
                .unwrap();
        assert!(
            found.outcome == outcome && found.headline.starts_with(headline),
            "{}",
            found.headline
        );
    }
}

#[test]
fn a_later_run_that_could_hide_the_growth_proves_no_fix() {
    let (mut leaky, steady) =
        (run_of(&[(1, "growing", 2.0, 300.0)]), run_of(&[(2, "flat", 0.0, 100.0)]));
    let load = json!({ "unit": "percent", "min": 0, "max": 9 });
    (leaky["totals"]["duration_ns"], leaky["series"]["cpu/0"]) = (json!(100e9), load.clone());
    let headline = |after: &Value| compare(&leaky, after).unwrap().headline;

    let mut cut = steady.clone();
    (cut["cut_off"], cut["totals"]["duration_ns"]) = (json!(true), json!(95e9));
    assert!(headline(&cut).starts_with("The fix worked"));
    cut["totals"]["duration_ns"] = json!(10e9);
    assert!(
        headline(&cut)
            .starts_with("Cannot tell: Worker cannot be judged, since the later run is cut off")
    );

    let mut unrecorded = run_of(&[]);
    unrecorded["series"]["cpu/0"] = load;
    assert!(headline(&unrecorded).starts_with("Cannot tell: Worker was not recorded"));

    let mut lossy = leaky.clone();
    (lossy["findings"][0]["kind"], lossy["findings"][0]["severity"]) =
        (json!("live_at_end"), json!("info"));
    lossy["findings"][0]["bytes"] = json!(5_000);
    for before in [&leaky, &lossy, &steady] {
        let found = compare(before, &lossy).unwrap();
        assert!(
            found.headline.starts_with("Cannot tell: Worker grows by 2 MiB/s, but"),
            "{}",
            found.headline
        );
        assert_eq!(
            crate::export::json::comparison(&found)["changes"][0]["figure"],
            "verdict",
            "no blocks are live"
        );
    }
}

#[test]
fn peaks_in_pages_count_where_nothing_is_in_bytes() {
    let [low, high] = [1.0, 10.0].map(|peak| {
        let mut run = run_of(&[(1, "flat", 0.0, peak)]);
        run["series"]["memory/1"]["unit"] = json!("pages");
        run
    });
    assert_eq!(compare(&low, &high).unwrap().outcome, Outcome::Worse);
}

#[test]
fn series_of_one_name_pair_by_id_and_then_by_peak() {
    let before = run_of(&[(1, "flat", 0.0, 10.0), (2, "flat", 0.0, 90.0), (3, "flat", 0.0, 50.0)]);
    let after = run_of(&[(3, "flat", 0.0, 1.0), (7, "flat", 0.0, 80.0), (8, "flat", 0.0, 12.0)]);
    let expected = [(2, 7), (3, 3), (1, 8)]
        .map(|(old, new)| (format!("memory/{old}"), format!("memory/{new}")));
    assert_eq!(compare(&before, &after).unwrap().pairs, expected);
}

#[test]
fn unfreed_memory_leads_and_a_cut_file_proves_no_fix() {
    let fixed = compare(&recorded("leak.csv"), &recorded("healthy.csv.gz")).unwrap();
    assert_eq!(fixed.headline, "The fix worked: Nothing is left unfreed; 3.8 MiB was before.");
    assert!(
        fixed.sentences[0].ends_with("before. The same goes for 3 more series."),
        "{:?}",
        fixed.sentences
    );
    let first = &crate::export::json::comparison(&fixed)["changes"][0];
    assert_eq!(
        (&first["figure"], &first["change"]),
        (&json!("unfreed"), &json!(-35.0 * 115_207.0))
    );
    assert_eq!(
        compare(&recorded("leak.csv"), &recorded("cut-off.csv")).unwrap().outcome,
        Outcome::Same
    );
}

#[test]
fn runs_with_nothing_in_common_and_damaged_reports_are_refused() {
    let refusal = |after: Value| compare(&recorded("leak.csv"), &after).err().unwrap().to_string();
    assert!(refusal(run_of(&[(1, "flat", 0.0, 1.0)])).contains("no series in common"));
    assert!(refusal(json!([1])).contains("lacks figures"));
}
