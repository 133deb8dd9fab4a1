//! Which of the things that were never freed look like a leak, for every producer that pairs,
//! counts or lists them.

mod blocks;
mod doubt;
mod lifetimes;
mod listed;
mod piles;
mod progress;
mod shares;
mod sizes;
mod suppress;
#[cfg(test)]
mod tests;

pub use doubt::Doubt;
pub use listed::{Listed, Loss};

use super::stacks::StackAnalysis;
use super::{Trend, Verdict};
use crate::base::TimeRange;
use crate::model::{
    BlockGroup, Completeness, Leftovers, Recording, Series, StackId, Weighing, Weight,
};
use blocks::Heap;
use rustc_hash::FxHashMap;
use sizes::{Sizes, SuspectSizes};
use std::borrow::Cow;
use std::cmp::Reverse;
use suppress::Suppressions;

/// Healthy programs leave a few blocks in a heap. A leak repeats.
pub const MIN_SUSPECT_BLOCKS: i64 = 20;

/// The suspect blocks of one owner, and where stacks are known, of one site.
pub struct Leak {
    pub owner: u32,
    pub blocks: BlockGroup,
    pub sizes: Sizes,
    /// The one that allocated most of their bytes.
    pub stack: Option<StackId>,
    pub evidence: TimeRange,
    pub doubt: Option<Doubt>,
}

impl Leak {
    pub fn count(&self) -> i64 {
        self.blocks.count
    }

    pub fn bytes(&self) -> i64 {
        self.blocks.bytes
    }

    pub fn weight(&self) -> Weight {
        Weight { bytes: self.bytes(), count: self.count() }
    }

    /// From the first block's birth to the last one's.
    pub fn births(&self) -> TimeRange {
        TimeRange { begin: self.blocks.first_born, end: self.blocks.last_born }
    }
}

#[derive(Default)]
pub struct Leaks {
    /// By ascending owner; then those beyond doubt first, and the heaviest first.
    pub of_blocks: Vec<Leak>,
    /// The recording's leftovers are not nothing; with any doubt about them.
    pub of_leftovers: Option<Option<Doubt>>,
    /// What a leak checker listed.
    pub listed: Option<Listed>,
    pub suppressions: Suppressions,
    suspect_sizes: SuspectSizes,
}

impl Leaks {
    /// `patterns` name what to suppress.
    pub fn find(
        recording: &Recording,
        stacks: Option<&StackAnalysis>,
        patterns: &[String],
    ) -> Self {
        let Recording { allocations, leftovers, completeness, .. } = recording;
        let suppressions = Suppressions::new(patterns, recording);
        let mut leaks = Self { suppressions, ..Self::default() };
        if let Some(allocations) = allocations {
            let stacks = stacks.filter(|stacks| stacks.is_of_ledger());
            let heap = Heap { allocations, completeness, stacks };
            let mut found = heap.leaks(&leaks.suppressions, &mut leaks.suspect_sizes);
            found.sort_by_cached_key(|it| {
                (it.owner, it.doubt.is_some(), Reverse(it.bytes()), it.stack)
            });
            leaks.of_blocks = found;
        }
        if let Some(stacks) = stacks
            && let Weighing::LeakCheck(check) = &*stacks.profile.source
        {
            leaks.listed = Some(Listed::of(check, stacks, &leaks.suppressions));
        }
        let is_left = |left: &&Leftovers| left.handle_count > 0 || left.bytes > 0;
        // Each record repeats the counters, so one that is missing mid-file changes nothing.
        let doubt = doubt::doubt_of_ending(&Completeness { lacks_records: false, ..*completeness });
        leaks.of_leftovers = leftovers.as_ref().filter(is_left).map(|_| doubt);
        leaks
    }

    pub fn is_suspect(&self, owner: u32, size: i64) -> bool {
        self.suspect_sizes.contains(owner, size)
    }

    /// What left the findings. `None` if nothing was to be suppressed.
    pub fn suppressed(&self) -> Option<Weight> {
        let listed = self.listed.as_ref().map(|listed| listed.suppressed);
        (!self.suppressions.is_empty()).then(|| listed.unwrap_or(self.suppressions.at_end))
    }

    /// A series as the growth rule should see it: without what is suppressed.
    pub fn unsuppressed<'a>(&self, series: &'a Series) -> Cow<'a, Series> {
        self.suppressions.taken_from(series).map_or(Cow::Borrowed(series), Cow::Owned)
    }

    /// A leak can be too small or too early for the growth rule, which must not then call its
    /// series healthy.
    pub fn overrule(&self, recording: &Recording, verdicts: &mut FxHashMap<String, Verdict>) {
        let end = recording.duration_ns.unwrap_or(0);
        for (id, (amount, begin)) in self.by_series(recording) {
            let is_calm =
                |verdict: &&mut Verdict| !matches!(verdict.trend, Trend::Growing | Trend::TooShort);
            let Some(verdict) = verdicts.get_mut(id).filter(is_calm) else { continue };
            (verdict.trend, verdict.doubt) = (Trend::Leaking, None);
            if let Some(begin) = begin {
                let (amount, level) = (amount as f64, verdict.settled.max(amount as f64));
                (verdict.from, verdict.to) = ((begin, level - amount), (end, level));
                verdict.rate_per_s = amount * 1e9 / (end - begin).max(1) as f64;
            }
        }
    }

    /// How much of each series has leaked beyond doubt, and where births are known, since when.
    fn by_series<'a>(&self, recording: &'a Recording) -> FxHashMap<&'a str, (i64, Option<i64>)> {
        let mut leaked = FxHashMap::default();
        let mut add = |id: &'a str, amount: i64, begin: Option<i64>| {
            let (sum, earliest) = leaked.entry(id).or_insert((0_i64, begin));
            (*sum, *earliest) = (sum.saturating_add(amount), begin.min(*earliest));
        };
        let shares = shares::series_of_owners(recording);
        for leak in self.of_blocks.iter().filter(|leak| leak.doubt.is_none()) {
            for &(id, is_count) in &shares[leak.owner as usize] {
                add(
                    id,
                    if is_count { leak.count() } else { leak.bytes() },
                    Some(leak.evidence.begin),
                );
            }
        }
        if let (Some(left), Some(None)) = (&recording.leftovers, self.of_leftovers) {
            left.handles.iter().for_each(|kind| add(&kind.series, kind.count, None));
            add(&left.allocations.series, left.bytes, None);
        }
        leaked.retain(|_, (amount, _)| *amount > 0);
        leaked
    }
}
