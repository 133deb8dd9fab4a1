//! Two runs side by side: did the fix work? docs/ci.md states the rules.

mod course;
mod growth;
mod leaks;
mod levels;
mod pairing;
#[cfg(test)]
mod tests;
mod warnings;

pub use leaks::Leak;
pub use levels::{Level, Measure};
pub use pairing::{Pair, Pairing};

use super::Answer;
use super::summary::{FindingSummary, RunSummary, SeriesSummary};
use crate::base::{Result, refuse};

/// Rates and amounts differ by this factor between runs of one program.
const RATE_TOLERANCE: f64 = 1.25;
/// Runs whose lengths differ by less than this factor count as equally long.
const LENGTH_TOLERANCE: f64 = 1.25;
/// What got better must weigh this share of what did not, to be worth the word.
const MIN_HELP: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// The problem is gone, the later run would have shown it, and nothing else is worse.
    Fixed,
    /// It remains and is smaller, or there is none and the later run needs less.
    Improved,
    Unchanged,
    Worse,
    /// The later run cannot tell.
    Inconclusive,
}

/// What became of one problem, or of one level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Gone,
    Smaller,
    Unchanged,
    Greater,
    New,
    Unknown(Gap),
}

/// Why the later run cannot tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    NotRecorded,
    CutOff,
    LostEvents,
    /// Things are live at its end, and may yet have been freed.
    Unfinished,
    /// It stopped where the earlier run ended, or at its limit.
    Ceiling,
    /// It climbs and falls back, as under a restart loop.
    StartsOver,
    NotJudged,
    FewSamples,
    /// The earlier run took this long to show it.
    TooShort {
        needed_ns: f64,
    },
    StillRising,
    /// It has a finding that is no warning.
    Suspected,
}

pub enum Topic<'a> {
    /// Of one site or type. One side at least is there.
    Leak {
        before: Option<Leak<'a>>,
        after: Option<Leak<'a>>,
    },
    /// One side at least is there, and rises.
    Growth {
        before: Option<&'a SeriesSummary>,
        after: Option<&'a SeriesSummary>,
    },
    /// Of any other kind; the later run's, if it has one.
    Finding(&'a FindingSummary),
    Level(Level<'a>),
}

pub struct Change<'a> {
    pub topic: Topic<'a>,
    pub fate: Fate,
    /// In the run where it is worse; 0 for what is not memory.
    bytes_per_s: f64,
}

pub struct Runs<'a> {
    pub before: &'a RunSummary,
    pub after: &'a RunSummary,
    pub pairing: Pairing<'a>,
}

pub struct Comparison<'a> {
    pub runs: Runs<'a>,
    pub conclusion: Conclusion,
    /// Leaks, then growth, then other findings, then the level that changed most.
    pub changes: Vec<Change<'a>>,
    /// The index of the change that decides it. `None` if neither run has anything to show.
    pub reason: Option<usize>,
}

impl<'a> Comparison<'a> {
    pub fn of(before: &'a RunSummary, after: &'a RunSummary) -> Result<Self> {
        let runs = Runs { before, after, pairing: Pairing::of(before, after) };
        let have_no_series = before.series.is_empty() && after.series.is_empty();
        if runs.pairing.pairs.is_empty() && before.format != after.format && !have_no_series {
            refuse!(
                "{} and {} have no series in common ({} and {}), so they cannot be compared",
                before.name,
                after.name,
                before.format,
                after.format
            );
        }
        let mut changes = leaks::changes(&runs);
        changes.extend(growth::changes(&runs));
        if after.has_teardown {
            settle_echoes(&mut changes);
        }
        changes.extend(warnings::changes(&runs));
        changes.extend(levels::change(&runs));
        let (conclusion, reason) = conclude(&changes, &runs);
        Ok(Self { runs, conclusion, changes, reason })
    }

    /// What `--strict` lets pass.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn is_acceptable(&self) -> bool {
        match self.conclusion {
            Conclusion::Fixed | Conclusion::Improved => true,
            Conclusion::Unchanged => self.runs.after.answer == Answer::Clean,
            Conclusion::Worse | Conclusion::Inconclusive => false,
        }
    }
}

/// A teardown that leaves nothing says more than the shape of any curve. Where nothing leaked, the
/// sizes speak for the counts of their blocks.
fn settle_echoes(changes: &mut [Change<'_>]) {
    let is_leak = |change: &&Change<'_>| matches!(change.topic, Topic::Leak { .. });
    let had_leaks = changes.iter().any(|change| is_leak(&change));
    let mut telling = changes
        .iter()
        .filter(|it| if had_leaks { is_leak(it) } else { it.bytes_per_s > 0.0 })
        .peekable();
    if telling.peek().is_some() && telling.all(|change| change.fate == Fate::Gone) {
        let echoes = changes.iter_mut().filter(|change| change.fate.is_doubt_of_shape());
        echoes.for_each(|change| change.fate = Fate::Gone);
    }
}

fn conclude(changes: &[Change<'_>], runs: &Runs<'_>) -> (Conclusion, Option<usize>) {
    let is_problem = |change: &Change<'_>| !matches!(change.topic, Topic::Level(_));
    let first = |is_it: fn(Fate) -> bool| {
        changes.iter().position(|change| is_problem(change) && is_it(change.fate))
    };
    let weight = |is_it: fn(Fate) -> bool| {
        let chosen = changes.iter().filter(|change| is_it(change.fate));
        chosen.map(|change| change.bytes_per_s).fold(0.0, f64::max)
    };
    if let Some(index) = changes.iter().position(|change| change.fate.is_worse()) {
        return (Conclusion::Worse, Some(index));
    }
    let has_helped = first(Fate::is_better).is_some()
        && weight(Fate::is_better) >= MIN_HELP * weight(|fate| !fate.is_better());
    let unchanged = first(|fate| fate == Fate::Unchanged);
    let remaining = first(|fate| matches!(fate, Fate::Unchanged | Fate::Smaller));
    let hidden = first(|fate| matches!(fate, Fate::Unknown(gap) if gap.could_hide_worse()));
    let unknown = hidden.or(first(|fate| matches!(fate, Fate::Unknown(_))));
    if remaining.is_some() && has_helped && hidden.is_none() {
        return (Conclusion::Improved, remaining);
    }
    if unchanged.is_some() && !has_helped {
        return (Conclusion::Unchanged, unchanged);
    }
    if unknown.is_some() {
        return (Conclusion::Inconclusive, unknown);
    }
    if remaining.is_some() {
        return (Conclusion::Unchanged, remaining);
    }
    let is_clean = runs.after.answer == Answer::Clean;
    if let Some(index) = first(|fate| fate == Fate::Gone) {
        return if is_clean {
            (Conclusion::Fixed, Some(index))
        } else {
            (Conclusion::Inconclusive, None)
        };
    }
    let level = changes.iter().position(|change| !is_problem(change));
    let shares_nothing = runs.pairing.pairs.is_empty() && !runs.before.series.is_empty();
    // Two snapshots can be weighed, though neither can be judged.
    let is_as_telling = is_clean || runs.before.answer == runs.after.answer;
    match level.map(|index| changes[index].fate) {
        Some(Fate::Smaller) if is_as_telling => (Conclusion::Improved, level),
        Some(Fate::Unknown(_)) => (Conclusion::Inconclusive, level),
        _ if runs.after.answer != Answer::Unknown && !shares_nothing => {
            (Conclusion::Unchanged, None)
        }
        _ => (Conclusion::Inconclusive, None),
    }
}

impl Conclusion {
    /// The `verdict` of the JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::Improved => "improved",
            Self::Unchanged => "unchanged",
            Self::Worse => "worse",
            Self::Inconclusive => "inconclusive",
        }
    }
}

impl Fate {
    fn of_amounts(old: f64, new: f64) -> Self {
        if new > RATE_TOLERANCE * old {
            Self::Greater
        } else if old > RATE_TOLERANCE * new {
            Self::Smaller
        } else {
            Self::Unchanged
        }
    }

    fn is_doubt_of_shape(self) -> bool {
        matches!(self, Self::Unknown(Gap::TooShort { .. } | Gap::Ceiling | Gap::StartsOver))
    }

    fn is_worse(self) -> bool {
        matches!(self, Self::New | Self::Greater)
    }

    fn is_better(self) -> bool {
        matches!(self, Self::Gone | Self::Smaller)
    }
}

impl Gap {
    /// The problem may be as bad as it was, so a gain elsewhere is no improvement.
    fn could_hide_worse(self) -> bool {
        matches!(
            self,
            Self::NotRecorded | Self::CutOff | Self::Unfinished | Self::Ceiling | Self::StartsOver
        )
    }
}

impl Runs<'_> {
    /// The later run recorded the series that an earlier finding is about, if it is about one.
    fn has_series_of(&self, old: &FindingSummary) -> bool {
        old.series.as_deref().is_none_or(|id| self.pairing.later(id).is_some())
    }

    /// Both, if they differ enough to matter.
    pub fn unequal_lengths(&self) -> Option<(f64, f64)> {
        let lengths = self.before.duration_ns.zip(self.after.duration_ns);
        lengths.filter(|(old, new)| old.max(*new) > LENGTH_TOLERANCE * old.min(*new))
    }
}
