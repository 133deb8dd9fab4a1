//! Leaks that the user knows of, named by LeakSanitizer's patterns.

use super::shares::series_of_owners;
use crate::analysis::stacks::matches_glob;
use crate::model::{Block, Frame, Profile, Recording, Series, StackId, Stacks, Weighing, Weight};
use crate::store::{Column, Points};
use rustc_hash::FxHashMap;

/// How much of a series is suppressed: each level holds from its time on.
type Levels = Vec<(i64, i64)>;

#[derive(Default)]
pub struct Suppressions {
    globs: Vec<String>,
    /// By stack.
    stacks: Vec<bool>,
    /// By owner of the ledger: its type or process is named.
    owners: Vec<bool>,
    sites_are_stacks: bool,
    /// By series id.
    levels: FxHashMap<String, Levels>,
    /// Of the never-freed blocks, or of the last snapshot.
    pub at_end: Weight,
}

impl Suppressions {
    pub fn new(patterns: &[String], recording: &Recording) -> Self {
        let globs = patterns.iter().map(|pattern| glob(pattern)).collect();
        let mut all = Self { globs, ..Self::default() };
        if all.is_empty() {
            return all;
        }
        if let Some(profile) = &recording.profile {
            all.mark_stacks(&profile.stacks);
            all.sites_are_stacks = matches!(*profile.source, Weighing::Ledger);
            all.weigh_profile(profile);
        }
        if let Some(heap) = &recording.allocations {
            all.owners = heap.owners.iter().map(|owner| all.matches_name(&owner.name)).collect();
            let shares = series_of_owners(recording);
            for block in heap.ledger.live_at_end() {
                if all.matches_block(&block) {
                    all.at_end += Weight { bytes: block.size, count: 1 };
                    for &(id, is_count) in &shares[block.owner as usize] {
                        all.raise(id, block.born, if is_count { 1 } else { block.size });
                    }
                }
            }
        }
        all
    }

    fn mark_stacks(&mut self, stacks: &Stacks) {
        let matches = |frame: &Frame| {
            let module = stacks.module_of(frame).map(|module| &*module.path);
            let function = stacks.name(frame);
            let names = [Some(&*function), frame.file.as_deref(), module];
            names.into_iter().flatten().any(|name| self.matches_name(name))
        };
        let frames: Vec<bool> = stacks.frames().iter().map(matches).collect();
        for stack in stacks.ids() {
            let by_caller = stacks.caller(stack).is_some_and(|caller| self.matches_stack(caller));
            self.stacks.push(by_caller || stacks.own_frames(stack).any(|it| frames[it.index()]));
        }
    }

    fn weigh_profile(&mut self, profile: &Profile) {
        let mut levels = Levels::new();
        match &*profile.source {
            Weighing::Snapshots(snapshots) => {
                for snapshot in snapshots {
                    let named = snapshot.live.iter().filter(|it| self.matches_stack(it.0));
                    self.at_end = named.map(|(_, weight)| *weight).sum();
                    levels.push((snapshot.time, profile.measures.size(self.at_end)));
                }
            }
            Weighing::Pages(runs) => {
                for run in runs {
                    if run.freed.is_none() && self.matches_stack(run.stack) {
                        self.at_end.count += i64::from(run.pages);
                        levels.push((run.born, self.at_end.count));
                    }
                }
            }
            Weighing::Ledger | Weighing::LeakCheck(_) => return,
        }
        self.levels.extend(profile.series.clone().map(|id| (id, levels)));
    }

    fn raise(&mut self, id: &str, time: i64, amount: i64) {
        match self.levels.get_mut(id) {
            Some(levels) => levels.push((time, amount + levels.last().map_or(0, |it| it.1))),
            None => drop(self.levels.insert(id.to_owned(), vec![(time, amount)])),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    pub fn matches_name(&self, name: &str) -> bool {
        self.globs.iter().any(|glob| matches_glob(glob, name))
    }

    /// By the function, file or module of any of its frames.
    pub fn matches_stack(&self, stack: StackId) -> bool {
        self.stacks.get(stack.index()) == Some(&true)
    }

    pub fn matches_owner(&self, owner: u32) -> bool {
        self.owners.get(owner as usize) == Some(&true)
    }

    /// By its stack, or where blocks have none, by its owner.
    pub fn matches_block(&self, block: &Block) -> bool {
        match self.sites_are_stacks {
            true => self.matches_stack(StackId::of_site(block.site)),
            false => self.matches_owner(block.owner),
        }
    }

    /// `None` if nothing of the series is suppressed.
    pub fn taken_from(&self, series: &Series) -> Option<Series> {
        let points = &series.points;
        let (mut changes, mut suppressed) = (self.levels.get(&series.id)?.iter().peekable(), 0);
        let rest = (0..points.len()).map(|index| {
            while let Some((_, level)) = changes.next_if(|(time, _)| *time <= points.time(index)) {
                suppressed = *level;
            }
            (points.value(index) as i64).saturating_sub(suppressed).max(0)
        });
        let points = Points::integers(points.times().clone(), rest.collect::<Column>());
        Some(Series { points, ..series.clone() })
    }
}

/// A pattern matches anywhere in a name, unless `^` or `$` ties it to an end.
fn glob(pattern: &str) -> String {
    let start = pattern.strip_prefix('^').map_or_else(|| format!("*{pattern}"), str::to_owned);
    start.strip_suffix('$').map_or_else(|| format!("{start}*"), str::to_owned)
}
