//! The sizes of suspect blocks. There can be a million, so a leak keeps only a summary.

use crate::model::{Ledger, OwnedGroups};

#[derive(Clone, Copy)]
pub struct Sizes {
    pub least: i64,
    pub most: i64,
    /// The size that makes up most of the bytes, and its count. Of equals, the smallest.
    pub largest_part: (i64, i64),
}

#[derive(Default)]
pub struct SuspectSizes {
    live: OwnedGroups,
    /// How many blocks of each group are in a leak.
    suspects: Vec<u32>,
}

impl SuspectSizes {
    /// Takes a leak's sizes in ascending order, each with its count.
    pub fn add(
        &mut self,
        ledger: &Ledger,
        owner: u32,
        counts: impl Iterator<Item = (i64, i64)>,
    ) -> Sizes {
        self.live = ledger.live_by_size().clone();
        self.suspects.resize(self.live.len(), 0);
        let mut sizes: Option<Sizes> = None;
        for (size, count) in counts {
            self.suspects[self.live.partition_point(|it| it.0 < (owner, size))] += count as u32;
            let first = Sizes { least: size, most: size, largest_part: (size, count) };
            let Sizes { most, largest_part, .. } = sizes.get_or_insert(first);
            *most = size;
            if size * count > largest_part.0 * largest_part.1 {
                *largest_part = (size, count);
            }
        }
        sizes.unwrap_or(Sizes { least: 0, most: 0, largest_part: (0, 0) })
    }

    /// Whether at least half of the owner's live blocks of that size are in a leak.
    pub fn contains(&self, owner: u32, size: i64) -> bool {
        let found = self.live.binary_search_by_key(&(owner, size), |(key, _)| *key);
        found.is_ok_and(|at| 2 * i64::from(self.suspects[at]) >= self.live[at].1.count)
    }
}
