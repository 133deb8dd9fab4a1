//! Who holds the memory: the one analysis of call stacks, for every format that has them.

mod history;
mod index;
mod library;
mod ranking;
#[cfg(test)]
mod tests;
mod weigh;

pub use index::{FrameIndex, SiteId};
pub use library::{is_library_module, matches_glob};
pub use ranking::{FunctionWeight, SiteWeight};

use super::Verdict;
use crate::base::options::{STACKS, Selection, Settings};
use crate::base::{Result, TimeRange};
use crate::model::{
    Ledger, Profile, Recording, Site, StackId, StackWeights, Stacks, Weighing, Weight,
};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// What each stack holds of one selection.
pub struct Weighed {
    pub selection: Selection,
    /// By ascending stack, each once, and none that holds nothing. Growth can be negative.
    pub by_stack: StackWeights,
    pub total: Weight,
}

pub struct StackAnalysis {
    pub profile: Profile,
    pub index: FrameIndex,
    /// The user's, or else the format's default.
    pub selection: Selection,
    /// Blocks that were born before this time are no part of the growth.
    warm_up_ns: Option<i64>,
    ledger: Option<Rc<Ledger>>,
    /// The tables and the flame graph ask the same question in turn.
    last_answer: RefCell<Option<(TimeRange, Rc<Weighed>)>>,
}

impl StackAnalysis {
    /// `None` for a recording without stacks.
    pub fn of(recording: &Recording, settings: &Settings) -> Result<Option<Self>> {
        let Some(profile) = &recording.profile else { return Ok(None) };
        let analysis = Self {
            profile: profile.clone(),
            index: FrameIndex::of(&profile.stacks),
            selection: settings.stacks.unwrap_or(profile.default_selection),
            warm_up_ns: settings.warm_up_ns,
            ledger: recording.allocations.as_ref().map(|all| all.ledger.clone()),
            last_answer: RefCell::default(),
        };
        let known = analysis.selections();
        if !known.contains(&analysis.selection) {
            let keys: Vec<&str> = known.iter().map(|selection| selection.key()).collect();
            let expected = format!("{} for this file", keys.join(" or "));
            return Err(STACKS.rejects(analysis.selection.key(), &expected));
        }
        Ok(Some(analysis))
    }

    /// Where the user gave no warm-up, takes the shortest that the growth rule found in the heap.
    pub fn warmed_up(self, recording: &Recording, verdicts: &FxHashMap<String, Verdict>) -> Self {
        let owners = recording.allocations.iter().flat_map(|all| &all.owners);
        let series = owners.map(|owner| &owner.series).chain(&self.profile.series);
        let found = series.filter_map(|id| Some(verdicts.get(id)?.warm_up_ns)).min();
        Self { warm_up_ns: self.warm_up_ns.or(found), ..self }
    }

    pub fn stacks(&self) -> &Stacks {
        &self.profile.stacks
    }

    /// The stacks are those of the recording's ledger.
    pub fn is_of_ledger(&self) -> bool {
        matches!(*self.profile.source, Weighing::Ledger)
    }

    /// The site of a stack, with its callers. `None` for a stack without frames.
    pub fn site(&self, stack: StackId) -> Option<Site> {
        let (stacks, id) = (self.stacks(), self.index.site_of(stack)?);
        let frame = stacks.frame(id);
        let outwards = stacks.walk(stack).skip_while(|&inner| inner != id);
        Some(Site {
            function: self.index.frame_name(id).clone(),
            file: frame.file.clone(),
            line: frame.line,
            module: stacks.module_of(frame).map(|module| module.path.clone()),
            stack: outwards.map(|frame| self.index.frame_name(frame).clone()).collect(),
            stack_id: stack,
        })
    }

    /// Those that the file can answer.
    pub fn selections(&self) -> Vec<Selection> {
        let is_known = |selection: &Selection| match (&*self.profile.source, selection) {
            (_, Selection::Live) | (Weighing::Ledger | Weighing::Pages(_), _) => true,
            (Weighing::LeakCheck(_), _) => false,
            (Weighing::Snapshots(_), Selection::Peak) => true,
            (Weighing::Snapshots(all), Selection::Growth) => all.len() > 1,
            (Weighing::Snapshots(all), Selection::Allocated) => {
                all.iter().all(|snapshot| snapshot.allocated.is_some())
            }
        };
        Selection::ALL.into_iter().filter(is_known).collect()
    }

    /// A list of leaks or a single snapshot has no time for a range to narrow.
    pub fn follows_range(&self) -> bool {
        match &*self.profile.source {
            Weighing::Ledger | Weighing::Pages(_) => true,
            Weighing::Snapshots(all) => all.len() > 1,
            Weighing::LeakCheck(_) => false,
        }
    }

    pub fn weigh(&self, selection: Selection, range: TimeRange) -> Rc<Weighed> {
        let range = if self.follows_range() { range } else { TimeRange::ALL };
        let mut last = self.last_answer.borrow_mut();
        last.take_if(|(asked, answer)| (*asked, answer.selection) != (range, selection));
        let answer = || (range, Rc::new(self.weigh_afresh(selection, range)));
        last.get_or_insert_with(answer).1.clone()
    }

    /// The site that grew most, and the sum of all that grew. For one of a ledger's owners, that is
    /// its net change in a stretch, to which a cache that only renews its entries adds nothing.
    pub fn top_growth(
        &self,
        owner: Option<(u32, TimeRange)>,
        is_left_out: impl Fn(StackId) -> bool,
    ) -> Option<(SiteWeight, Weight)> {
        let mut growth = match owner.zip(self.ledger.as_deref()) {
            Some(((owner, stretch), ledger)) => self.net_change(ledger, owner, stretch),
            None => self.weigh_afresh(Selection::Growth, TimeRange::ALL),
        };
        growth.by_stack.retain(|(stack, _)| !is_left_out(*stack));
        let sites = self.sites(&growth);
        let grew = |site: &&SiteWeight| self.profile.measures.size(site.weight) > 0;
        let all = sites.iter().filter(grew).map(|site| site.weight).sum();
        Some((*sites.iter().filter(grew).find(|site| site.site.is_some())?, all))
    }
}
