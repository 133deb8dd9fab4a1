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
mod limits;
pub mod range;
pub mod stacks;
pub mod summary;
pub mod survivors;

mod verdict;

pub use answer::Answer;
pub use level::TypedLevel;
pub use limits::UnusedLimit;
pub use verdict::{Doubt, Trend, Verdict};

use crate::base::Result;
use crate::base::options::Settings;
use crate::model::{Recording, Restart, Series};
use growth::Circumstances;
use leaks::Leaks;
use limits::Limits;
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
    pub unused_limits: Vec<UnusedLimit>,
}

impl Assessment {
    pub fn of(recording: &Recording, settings: &Settings) -> Result<Self> {
        let stacks = StackAnalysis::of(recording, settings)?;
        let leaks = Leaks::find(recording, stacks.as_ref(), &settings.suppressions);
        let limits = Limits::of(recording, settings)?;
        let restarts = restarts_by_subject(recording);
        let judge = |series: &Series| {
            let own = series.subject.as_ref().and_then(|it| restarts.get(&Some(it.id.as_str())));
            let restarts = own.into_iter().chain(restarts.get(&None)).flatten();
            let known = Circumstances {
                run_end: recording.duration_ns.unwrap_or(0),
                warm_up_ns: settings.warm_up_ns,
                restarts: &restarts.copied().collect::<Vec<_>>(),
                stated_limit: limits.stated.get(series.id.as_str()).copied(),
                typed_limit: limits.typed.get(series.id.as_str()).copied(),
            };
            Some((series.id.clone(), growth::judge(&leaks.unsuppressed(series), known)?))
        };
        let mut verdicts = recording.series.iter().filter_map(judge).collect();
        leaks.overrule(recording, &mut verdicts);
        let stacks = stacks.map(|it| Rc::new(it.warmed_up(recording, &verdicts)));
        let is_judged = is_judged(recording, &verdicts);
        Ok(Self {
            verdicts,
            leaks: Rc::new(leaks),
            stacks,
            is_judged,
            unused_limits: limits.unused,
        })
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

/// By subject id. Those that concern every series are under `None`.
fn restarts_by_subject(recording: &Recording) -> FxHashMap<Option<&str>, Vec<&Restart>> {
    let mut restarts = FxHashMap::<_, Vec<_>>::default();
    for restart in &recording.restarts {
        let subject = restart.subject.as_ref().map(|subject| subject.id.as_str());
        restarts.entry(subject).or_default().push(restart);
    }
    restarts
}
