//! What is worked out from a recording, the same way for every format. The results are typed; `present` words them.

mod answer;
pub mod comparison;
pub mod flame;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code)]
pub mod gate;
mod growth;
pub mod leaks;
mod level;
pub mod range;
pub mod stacks;
pub mod summary;
pub mod survivors;

mod verdict;

pub use answer::Answer;
pub use level::TypedLevel;
pub use verdict::{Trend, Verdict};

use crate::base::options::{LIMIT, Settings};
use crate::base::{Result, Unit};
use crate::model::{Harm, Recording, Series};
use leaks::Leaks;
use rustc_hash::FxHashMap;
use stacks::StackAnalysis;
use std::rc::Rc;

#[derive(Default)]
pub struct Assessment {
    /// By series id, for each series that is judged.
    pub verdicts: FxHashMap<String, Verdict>,
    pub leaks: Rc<Leaks>,
    pub stacks: Option<Rc<StackAnalysis>>,
    /// A leak would have shown: finding none is a result.
    pub is_judged: bool,
}

impl Assessment {
    pub fn of(recording: &Recording, settings: &Settings) -> Result<Self> {
        let stacks = StackAnalysis::of(recording, settings)?;
        let leaks = Leaks::find(recording, stacks.as_ref(), &settings.suppressions);
        let limits = limits(recording, settings)?;
        let run_end = recording.duration_ns.unwrap_or(0);
        let judge = |series: &Series| {
            let mut verdict =
                growth::judge(&leaks.unsuppressed(series), run_end, settings.warm_up_ns)?;
            if verdict.trend == Trend::Growing {
                verdict.limit = limits.get(series.id.as_str()).copied();
            }
            Some((series.id.clone(), verdict))
        };
        let mut verdicts = recording.series.iter().filter_map(judge).collect();
        leaks.overrule(recording, &mut verdicts);
        let stacks = stacks.map(|it| Rc::new(it.warmed_up(recording, &verdicts)));
        let is_judged = is_judged(recording, &verdicts);
        Ok(Self { verdicts, leaks: Rc::new(leaks), stacks, is_judged })
    }
}

fn is_judged(recording: &Recording, verdicts: &FxHashMap<String, Verdict>) -> bool {
    if recording.completeness.has_overflowed {
        return false;
    }
    let is_told = |series: &Series| {
        let is_blank = series.extremes() == (0.0, 0.0);
        !is_blank && verdicts.get(&series.id).is_some_and(|it| it.trend != Trend::TooShort)
    };
    let is_torn_down = recording.leftovers.is_some()
        || recording.allocations.as_ref().is_some_and(|all| all.teardown.is_some());
    let is_checked = recording.completeness.has_leak_check || is_torn_down;
    (is_checked && !recording.completeness.is_cut) || recording.series.iter().any(is_told)
}

/// The user's limits by series id. One that names its series overrules one that does not.
fn limits<'a>(recording: &'a Recording, settings: &Settings) -> Result<FxHashMap<&'a str, f64>> {
    let judged = || recording.series.iter().filter(|series| series.harm() != Harm::None);
    let mut limits = FxHashMap::default();
    for limit in settings.limits.iter().map(|text| TypedLevel::new(LIMIT.key, text)) {
        if let Some(id) = limit.series {
            let unknown = || limit.matches_nothing(judged().map(|series| series.id.as_str()));
            let series = judged().find(|series| series.id == id).ok_or_else(unknown)?;
            limits.insert(series.id.as_str(), limit.amount(series.metric.unit)?);
        } else {
            let bytes = limit.amount(Unit::Bytes)?;
            let is_size = |series: &&Series| series.metric.unit == Unit::Bytes;
            for series in judged().filter(is_size).filter(|series| series.harm().is_rising()) {
                limits.entry(series.id.as_str()).or_insert(bytes);
            }
        }
    }
    Ok(limits)
}
