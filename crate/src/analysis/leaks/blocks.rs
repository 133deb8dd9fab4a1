//! Finds the suspects among a ledger's never-freed blocks.

use super::doubt::{doubt_of_ending, doubt_of_pile};
use super::suppress::Suppressions;
use super::{Leak, piles};
use crate::analysis::stacks::{SiteId, StackAnalysis};
use crate::model::{Account, Allocations, Block, BlockGroup, Completeness, Recording, StackId};
use rustc_hash::{FxHashMap, FxHashSet};

/// After a teardown, some elements still keep a small table or a few headers for the life of the
/// process.
const MAX_RESIDUE_BLOCKS: i64 = 4;
const MAX_RESIDUE_BYTES: i64 = 16_384;

/// A recording's allocations, and what else bears on them.
pub struct Heap<'a> {
    pub allocations: &'a Allocations,
    pub completeness: &'a Completeness,
    pub stacks: Option<&'a StackAnalysis>,
}

impl Heap<'_> {
    pub fn leaks(&self, suppressions: &Suppressions) -> Vec<Leak> {
        let kept = self.allocations.ledger.live_at_end();
        match self.allocations.teardown {
            Some(_) => self.left_by_teardown(suppressions),
            None => self.piles(kept.filter(|block| !suppressions.matches_block(block))),
        }
    }

    fn leak(&self, owner: u32, sizes: Vec<(i64, BlockGroup)>) -> Leak {
        let life = self.allocations.owners[owner as usize].life;
        let mut leak = Leak { owner, sizes, stack: None, evidence: life, doubt: None };
        leak.evidence.begin = leak.births().begin;
        leak
    }

    /// The producer frees everything before it exits, so all but a residue is suspect.
    fn left_by_teardown(&self, suppressions: &Suppressions) -> Vec<Leak> {
        let ledger = &self.allocations.ledger;
        let by_owner = ledger.live_by_size().chunk_by(|left, right| left.0.0 == right.0.0);
        let leaks = by_owner.filter_map(|groups| {
            let ((owner, _), _) = groups[0];
            if suppressions.matches_owner(owner) || is_residue(&ledger.accounts[owner as usize]) {
                return None;
            }
            let sizes = groups.iter().map(|&((_, size), group)| (size, group)).collect();
            Some(Leak { doubt: doubt_of_ending(self.completeness), ..self.leak(owner, sizes) })
        });
        leaks.collect()
    }

    fn piles(&self, kept: impl Iterator<Item = Block>) -> Vec<Leak> {
        let ledger = &self.allocations.ledger;
        let site_of = |stack: u32| match self.stacks {
            Some(it) => it.index.site_id(StackId::of_site(stack)).map_or(0, SiteId::number),
            None => stack,
        };
        let leak = |piles::Suspects { events, shape }| {
            let blocks = || events.iter().map(|&event| ledger.block(event as usize));
            let owner = ledger.block(events[0] as usize).owner;
            let by_stack = self.stacks.map(|_| BlockGroup::by(blocks(), |block| block.site));
            let heaviest = by_stack.iter().flatten().rev().max_by_key(|(_, group)| group.bytes);
            let account = &ledger.accounts[owner as usize];
            Leak {
                stack: heaviest.map(|(stack, _)| StackId::of_site(*stack)),
                doubt: doubt_of_pile(events.len() as i64, shape, account, self.completeness),
                ..self.leak(owner, BlockGroup::by(blocks(), |block| block.size))
            }
        };
        piles::find(self.allocations, kept, site_of).into_iter().map(leak).collect()
    }

    /// The pairs of an owner and a size of whose live blocks at least half are in `leaks`.
    pub fn suspect_sizes(&self, leaks: &[Leak]) -> FxHashSet<(u32, i64)> {
        let mut suspects = FxHashMap::<(u32, i64), i64>::default();
        for leak in leaks {
            for (size, group) in &leak.sizes {
                *suspects.entry((leak.owner, *size)).or_default() += group.count;
            }
        }
        let live = if leaks.is_empty() { &[] } else { self.allocations.ledger.live_by_size() };
        let is_mostly_suspect = |(key, group): &&((u32, i64), BlockGroup)| {
            suspects.get(key).is_some_and(|count| 2 * count >= group.count)
        };
        live.iter().filter(is_mostly_suspect).map(|(key, _)| *key).collect()
    }
}

fn is_residue(account: &Account) -> bool {
    account.live_blocks <= MAX_RESIDUE_BLOCKS && account.live_bytes <= MAX_RESIDUE_BYTES
}

/// By owner: the ids of the series that its blocks are a part of, and whether each counts them.
pub fn series_of_owners(recording: &Recording) -> Vec<Vec<(&str, bool)>> {
    let by_id: FxHashMap<&str, _> = recording.series.iter().map(|it| (&*it.id, it)).collect();
    let with_total = |id: &str, is_count: bool| {
        let series = by_id.get(id).into_iter();
        let ids = series.flat_map(|it| [Some(&it.id), it.parent.as_ref()]).flatten();
        ids.map(move |id| (id.as_str(), is_count)).collect::<Vec<_>>()
    };
    let owners = recording.allocations.iter().flat_map(|all| &all.owners);
    let of_owner = owners.map(|owner| {
        let count = by_id.get(&*owner.series).and_then(|series| series.count.as_ref());
        let counts = count.map(|(id, _)| with_total(id, true)).unwrap_or_default();
        [with_total(&owner.series, false), counts].concat()
    });
    of_owner.collect()
}
