//! Shares: views of a memory, which own nothing but keep it alive.

use crate::model::{Block, Ledger};
use rustc_hash::{FxHashMap, FxHashSet};

/// Takes rows in any order. Only the latest row of each pointer says whether it is live at the end.
#[derive(Default)]
pub struct Shares {
    pub created: i64,
    /// The first and the last time.
    pub span: Option<(i64, i64)>,
    /// By pointer: a time, and the parent for an alloc or 0 for a free.
    latest: FxHashMap<u64, (i64, u64)>,
}

impl Shares {
    #[inline(never)]
    pub fn record(&mut self, time: i64, is_alloc: bool, pointer: u64, parent: u64) {
        self.created += i64::from(is_alloc);
        let (first, last) = self.span.unwrap_or((time, time));
        self.span = Some((first.min(time), last.max(time)));
        let row = (time, if is_alloc { parent } else { 0 });
        let latest = self.latest.entry(pointer).or_insert(row);
        if latest.0 <= time {
            *latest = row;
        }
    }

    /// One for each share that is live at the end.
    pub fn live_parents(&self) -> impl Iterator<Item = u64> + '_ {
        self.latest.values().map(|&(_, parent)| parent).filter(|&parent| parent != 0)
    }

    /// The bytes that are live at the end and have a live share.
    pub fn pinned_bytes(&self, ledger: &Ledger) -> i64 {
        let parents: FxHashSet<u64> = self.live_parents().collect();
        if parents.is_empty() {
            return 0;
        }
        let is_pinned = |block: &Block| parents.contains(&block.pointer);
        ledger.live_at_end().filter(is_pinned).map(|block| block.size).sum()
    }
}
