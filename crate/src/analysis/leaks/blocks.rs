//! Finds the suspects among a ledger's never-freed blocks.

use super::doubt::{Doubt, doubt_of_ending, doubt_of_pile};
use super::sizes::{Sizes, SuspectSizes};
use super::suppress::Suppressions;
use super::{Leak, piles};
use crate::analysis::stacks::{SiteId, StackAnalysis};
use crate::base::TimeRange;
use crate::model::{Account, Allocations, Block, BlockGroup, Completeness, StackId};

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
    pub fn leaks(&self, suppressions: &Suppressions, suspects: &mut SuspectSizes) -> Vec<Leak> {
        let kept = self.allocations.ledger.live_at_end();
        match self.allocations.teardown {
            Some(_) => self.left_by_teardown(suppressions, suspects),
            None => self.piles(kept.filter(|block| !suppressions.matches_block(block)), suspects),
        }
    }

    fn leak(&self, owner: u32, blocks: BlockGroup, sizes: Sizes) -> Leak {
        let life = self.allocations.owners[owner as usize].life;
        let evidence = TimeRange { begin: blocks.first_born, ..life };
        Leak { owner, blocks, sizes, stack: None, evidence, doubt: None }
    }

    /// The producer frees everything before it exits, so all but a residue is suspect.
    fn left_by_teardown(
        &self,
        suppressions: &Suppressions,
        suspects: &mut SuspectSizes,
    ) -> Vec<Leak> {
        let ledger = &self.allocations.ledger;
        let by_owner = ledger.live_by_size().chunk_by(|left, right| left.0.0 == right.0.0);
        let leaks = by_owner.filter_map(|groups| {
            let ((owner, _), _) = groups[0];
            if suppressions.matches_owner(owner) || is_residue(&ledger.accounts[owner as usize]) {
                return None;
            }
            let counts = groups.iter().map(|&((_, size), group)| (size, group.count));
            let sizes = suspects.add(ledger, owner, counts);
            let blocks = groups.iter().map(|(_, group)| *group).reduce(BlockGroup::with)?;
            Some(Leak {
                doubt: doubt_of_ending(self.completeness),
                ..self.leak(owner, blocks, sizes)
            })
        });
        leaks.collect()
    }

    fn piles(&self, kept: impl Iterator<Item = Block>, suspects: &mut SuspectSizes) -> Vec<Leak> {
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
            let last_birth = ledger.block(events[events.len() - 1] as usize).born;
            let exec = self.allocations.owners[owner as usize].replaced_at;
            let taken = exec.filter(|exec| last_birth < *exec).map(|_| Doubt::Exec);
            let count = events.len() as i64;
            let mut each: Vec<i64> = blocks().map(|block| block.size).collect();
            each.sort_unstable();
            let counts = each.chunk_by(PartialEq::eq).map(|alike| (alike[0], alike.len() as i64));
            let sizes = suspects.add(ledger, owner, counts);
            Leak {
                stack: heaviest.map(|(stack, _)| StackId::of_site(*stack)),
                doubt: taken.or(doubt_of_pile(count, shape, account, self.completeness)),
                ..self.leak(owner, BlockGroup::by(blocks(), |_| ())[0].1, sizes)
            }
        };
        piles::find(self.allocations, kept, site_of).into_iter().map(leak).collect()
    }
}

fn is_residue(account: &Account) -> bool {
    account.live_blocks <= MAX_RESIDUE_BLOCKS && account.live_bytes <= MAX_RESIDUE_BYTES
}
