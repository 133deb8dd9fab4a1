//! What is worked out from a trace, the same way for every format.

mod analysed;
mod cards;
pub mod compare;
mod findings;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code)]
pub mod gate;
mod growth;
mod level;
pub mod range;
pub mod run;
mod survivors;
mod verdict;

pub use analysed::Analysed;
pub use level::TypedLevel;
pub use verdict::{Trend, Verdict, verdict_table};

use crate::model::{Finding, Role, Series, Style, Trace, UNFREED, Unit};
use crate::options::{Focus, LIMIT};
use crate::refusal::Result;
use rustc_hash::FxHashMap;

pub struct Analysis {
    /// By series id, for each series that is judged.
    pub verdicts: FxHashMap<String, Verdict>,
    /// The format's and the growth rule's: warnings first, then by size.
    pub findings: Vec<Finding>,
    /// One for each cause, ranked like the findings: indexes into them, the one that leads the card first.
    pub cards: Vec<Vec<usize>>,
}

impl Analysis {
    pub fn of(trace: &Trace, focus: &Focus) -> Result<Self> {
        let limits = limits(trace, focus)?;
        let (mut verdicts, mut findings) = (FxHashMap::default(), trace.findings.clone());
        for series in trace.series() {
            let run_end = trace.duration_ns.unwrap_or(0);
            let Some(mut verdict) = growth::judge(series, run_end, focus.warm_up_ns) else { continue };
            if verdict.trend == Trend::Growing {
                let limit = limits.get(series.id.as_str()).copied();
                verdict.until_limit_ns =
                    limit.map(|limit| ((limit - verdict.settled) / verdict.rate_per_s * 1e9).max(0.0));
                let leaks = trace.findings.iter().any(|finding| {
                    let is_about_series = finding.series.as_ref() == Some(&series.id);
                    finding.kind == UNFREED
                        && (is_about_series || finding.cause.is_some() && finding.cause == series.cause)
                });
                findings.push(findings::growth(series, &verdict, limit, trace.ledger.is_some(), leaks));
            }
            verdicts.insert(series.id.clone(), verdict);
        }
        let (findings, cards) = cards::arrange(trace, &verdicts, findings);
        Ok(Self { verdicts, findings, cards })
    }
}

/// The user's limits by series id. One that names its series overrules one that does not.
fn limits<'a>(trace: &'a Trace, focus: &Focus) -> Result<FxHashMap<&'a str, f64>> {
    let judged = || trace.series().filter(|series| series.role != Role::Unjudged);
    let mut limits = FxHashMap::default();
    for limit in focus.limits.iter().map(|text| TypedLevel::new(LIMIT.key, text)) {
        if let Some(id) = limit.series {
            let series = judged().find(|series| series.id == id);
            let series = series.ok_or_else(|| limit.matches_nothing(judged().map(|series| series.id.as_str())))?;
            limits.insert(series.id.as_str(), limit.amount(series.unit)?);
        } else {
            let bytes = limit.amount(Unit::Bytes)?;
            let is_size = |series: &&Series| series.unit == Unit::Bytes && matches!(series.role, Role::Rising { .. });
            for series in judged().filter(is_size) {
                limits.entry(series.id.as_str()).or_insert(bytes);
            }
        }
    }
    Ok(limits)
}

/// Whether a level stays in force until the next point, and from the last one to the end of the run.
fn holds(style: Style) -> bool {
    matches!(style, Style::Steps | Style::Crosses | Style::Limit)
}

#[cfg(test)]
mod tests {
    use crate::testing::{analyse, fixture_files, fixture_report};

    const LEAK: &str = "gstreamer-memory/leak.csv";

    #[test]
    fn a_leak_and_the_growth_that_repeats_it_share_a_card() {
        let analysis = analyse(fixture_files(LEAK), &[]).unwrap().analysis;
        let [card] = analysis.cards.as_slice() else { panic!("{:?}", analysis.cards) };
        let named =
            |&index: &usize| (analysis.findings[index].kind, analysis.findings[index].series.as_deref().unwrap());
        let mut card: Vec<_> = card.iter().map(named).collect();
        assert_eq!(card.remove(0), ("unfreed", "memory/SystemMemory"));
        card.sort();
        let grown = ["buffers/SystemMemory", "buffers/total", "memory/SystemMemory", "memory/total"];
        assert_eq!(card, grown.map(|id| ("growth", id)));
    }

    #[test]
    fn a_backlog_is_led_by_its_part_and_not_called_a_leak() {
        let analysis = analyse(fixture_files("gstreamer-memory/queue-growth.csv"), &[]).unwrap().analysis;
        let leader = &analysis.findings[analysis.cards[0][0]];
        assert_eq!((analysis.cards.len(), leader.series.as_deref()), (1, Some("memory/SystemMemory")));
        assert_eq!(leader.figures["released"], true);
        assert!(leader.message.contains("backlog") && !leader.message.contains("leak"), "{}", leader.message);
    }

    #[test]
    fn growth_that_lost_events_could_explain_is_no_warning() {
        let malloc = |second: u32| {
            let fields = format!("{{ size = {}, ptr = {:#x} }}", 90_000 + second, 4096 * second);
            format!("[{second}.000000000] (+0.0) host:app:(7) lttng_ust_libc:malloc: {{ cpu_id = 0 }}, {fields}\n")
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
}
