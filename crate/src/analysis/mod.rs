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

use crate::base::options::{LIMIT, Settings};
use crate::base::{Result, Unit};
use crate::model::{Finding, Role, Series, Style, Trace, UNFREED};
use rustc_hash::FxHashMap;

pub struct Analysis {
    /// By series id, for each series that is judged.
    pub verdicts: FxHashMap<String, Verdict>,
    /// The format's and the growth rule's: warnings first, then by size.
    pub findings: Vec<Finding>,
    /// One for each cause, ranked like the findings: indexes into them, the one that leads the card
    /// first.
    pub cards: Vec<Vec<usize>>,
}

impl Analysis {
    pub fn of(trace: &Trace, settings: &Settings) -> Result<Self> {
        let limits = limits(trace, settings)?;
        let (mut verdicts, mut findings) = (FxHashMap::default(), trace.findings.clone());
        for series in trace.series() {
            let run_end = trace.duration_ns.unwrap_or(0);
            let Some(mut verdict) = growth::judge(series, run_end, settings.warm_up_ns) else {
                continue;
            };
            if verdict.trend == Trend::Growing {
                let limit = limits.get(series.id.as_str()).copied();
                verdict.until_limit_ns = limit
                    .map(|limit| ((limit - verdict.settled) / verdict.rate_per_s * 1e9).max(0.0));
                let leaks = trace.findings.iter().any(|finding| {
                    let is_about_series = finding.series.as_ref() == Some(&series.id);
                    finding.kind == UNFREED
                        && (is_about_series
                            || finding.cause.is_some() && finding.cause == series.cause)
                });
                findings.push(findings::growth(
                    series,
                    &verdict,
                    limit,
                    trace.ledger.is_some(),
                    leaks,
                ));
            }
            verdicts.insert(series.id.clone(), verdict);
        }
        let (findings, cards) = cards::arrange(trace, &verdicts, findings);
        Ok(Self { verdicts, findings, cards })
    }
}

/// The user's limits by series id. One that names its series overrules one that does not.
fn limits<'a>(trace: &'a Trace, settings: &Settings) -> Result<FxHashMap<&'a str, f64>> {
    let judged = || trace.series().filter(|series| series.role != Role::Unjudged);
    let mut limits = FxHashMap::default();
    for limit in settings.limits.iter().map(|text| TypedLevel::new(LIMIT.key, text)) {
        if let Some(id) = limit.series {
            let series = judged().find(|series| series.id == id);
            let series = series
                .ok_or_else(|| limit.matches_nothing(judged().map(|series| series.id.as_str())))?;
            limits.insert(series.id.as_str(), limit.amount(series.unit)?);
        } else {
            let bytes = limit.amount(Unit::Bytes)?;
            let is_size = |series: &&Series| {
                series.unit == Unit::Bytes && matches!(series.role, Role::Rising { .. })
            };
            for series in judged().filter(is_size) {
                limits.entry(series.id.as_str()).or_insert(bytes);
            }
        }
    }
    Ok(limits)
}

/// Whether a level stays in force until the next point, and from the last one to the end of the
/// run.
fn holds(style: Style) -> bool {
    matches!(style, Style::Steps | Style::Crosses | Style::Limit)
}

#[cfg(test)]
mod tests;
