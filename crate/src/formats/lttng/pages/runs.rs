//! Each allocation of pages with its call stack, and when its parts were freed.

use crate::model::{PageRun, StackId};

/// An index into [`Runs`].
pub type RunId = u32;

#[derive(Default)]
pub struct Runs {
    /// In order of birth, each with its thread. `pages` is what has not been split off.
    allocations: Vec<(u32, PageRun)>,
    /// What was freed of an allocation while the rest stayed: the pages, and when.
    parts: Vec<(RunId, u32, i64)>,
}

impl Runs {
    pub fn allocate(&mut self, thread: u32, pages: u32, born: i64) -> Option<RunId> {
        let id = RunId::try_from(self.allocations.len()).ok()?;
        self.allocations
            .push((thread, PageRun { stack: StackId::EMPTY, pages, born, freed: None }));
        Some(id)
    }

    pub fn free(&mut self, id: RunId, pages: u32, time: i64) {
        let (_, run) = &mut self.allocations[id as usize];
        if pages < run.pages {
            run.pages -= pages;
            self.parts.push((id, pages, time));
        } else {
            run.freed = Some(time);
        }
    }

    /// A stack is printed after its event.
    pub fn set_stack(&mut self, id: RunId, stack: StackId) {
        self.allocations[id as usize].1.stack = stack;
    }

    /// In order of birth, for the threads that `is_kept`.
    pub fn finish(self, is_kept: impl Fn(u32) -> bool) -> Vec<PageRun> {
        let parts = self.parts.iter().map(|&(id, pages, time)| {
            let (thread, whole) = self.allocations[id as usize];
            (thread, PageRun { pages, freed: Some(time), ..whole })
        });
        let all = self.allocations.iter().copied().chain(parts);
        let mut runs: Vec<PageRun> =
            all.filter(|(thread, _)| is_kept(*thread)).map(|(_, run)| run).collect();
        runs.sort_by_key(|run| run.born);
        runs
    }
}
