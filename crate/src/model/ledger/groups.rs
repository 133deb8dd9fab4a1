//! Sums of blocks. A heap can have a million distinct sizes, so nothing here holds them twice.

use super::Block;
use crate::base::Cell;
use crate::model::Rows;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::rc::Rc;

/// A hash table of more groups than this is emptied into a list, which takes a third of the room.
const MAX_OPEN_GROUPS: usize = if cfg!(test) { 4 } else { 1 << 16 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockGroup {
    pub count: i64,
    pub bytes: i64,
    pub first_born: i64,
    pub last_born: i64,
}

/// An owner, and a size or another figure that its blocks share.
pub type OwnerKey = (u32, i64);
/// By ascending key.
pub type OwnedGroups = Rc<Vec<(OwnerKey, BlockGroup)>>;

impl BlockGroup {
    pub fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            bytes: self.bytes + other.bytes,
            first_born: self.first_born.min(other.first_born),
            last_born: self.last_born.max(other.last_born),
        }
    }

    /// Sums blocks by any key, and sorts the groups by that key.
    pub fn by<K: Ord + Copy + std::hash::Hash>(
        blocks: impl Iterator<Item = Block>,
        key: impl Fn(&Block) -> K,
    ) -> Vec<(K, Self)> {
        let (mut groups, mut open) = (Vec::new(), FxHashMap::<K, Self>::default());
        for block in blocks {
            let one =
                Self { count: 1, bytes: block.size, first_born: block.born, last_born: block.born };
            open.entry(key(&block)).and_modify(|group| *group = group.with(one)).or_insert(one);
            if open.len() == MAX_OPEN_GROUPS {
                groups.extend(open.drain());
            }
        }
        groups.extend(open);
        groups.sort_unstable_by_key(|(key, _)| *key);
        groups.dedup_by(|(key, part), (first_key, sum)| {
            (key == first_key).then(|| *sum = sum.with(*part)).is_some()
        });
        groups.shrink_to_fit();
        groups
    }
}

type CellOf = dyn Fn(OwnerKey, &BlockGroup, usize) -> Cell;

/// A table's rows, the most bytes first. Their cells are made on demand.
pub struct RankedGroups {
    groups: OwnedGroups,
    order: Vec<u32>,
    cell: Box<CellOf>,
}

impl RankedGroups {
    /// Ties go by `owner_rank`, then by key. `cell` is given a group and a column.
    pub fn new<R: Ord>(
        groups: OwnedGroups,
        owner_rank: impl Fn(u32) -> R,
        cell: impl Fn(OwnerKey, &BlockGroup, usize) -> Cell + 'static,
    ) -> Self {
        let mut order: Vec<u32> = (0..groups.len() as u32).collect();
        order.sort_unstable_by_key(|&index| {
            let ((owner, _), group) = groups[index as usize];
            (Reverse(group.bytes), owner_rank(owner), index)
        });
        Self { groups, order, cell: Box::new(cell) }
    }

    /// Leaves out the groups of no bytes.
    pub fn without_empty(mut self) -> Self {
        self.order.retain(|&index| self.groups[index as usize].1.bytes > 0);
        self
    }
}

impl Rows for RankedGroups {
    fn count(&self) -> usize {
        self.order.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        let (key, group) = &self.groups[self.order[row] as usize];
        (self.cell)(*key, group, column)
    }
}
