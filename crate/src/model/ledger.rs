//! Pairs allocations with their frees, and knows what was live at any moment.

mod addressed;
mod blocks;
mod builders;
mod classed;
mod groups;
mod holdings;
mod partners;
mod replay;

pub use builders::{LedgerBuilder, OrderedLedgerBuilder};
pub use classed::ClassedLedgerBuilder;
pub use groups::{BlockGroup, OwnedGroups, OwnerKey, RankedGroups};

use super::Events;
use crate::base::{TimeRange, Unit};
use crate::store::{BATCH, Column, Points};
use blocks::{BlockClass, Blocks};
use partners::Partners;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

const NEVER_FREED: u32 = u32::MAX;

/// An event's operation, owner and call site in one integer.
#[derive(Clone, Copy)]
pub struct Tag(i64);

impl Tag {
    fn new(is_alloc: bool, owner: u32, site: u32) -> Self {
        Self(i64::from(is_alloc) | i64::from(owner) << 1 | i64::from(site) << 24)
    }

    fn is_alloc(self) -> bool {
        self.0 & 1 == 1
    }

    fn owner(self) -> u32 {
        (self.0 as u32 & 0xff_ffff) >> 1
    }

    fn site(self) -> u32 {
        (self.0 >> 24) as u32
    }
}

/// Where a free looks for its pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// One address space; owners are types.
    Shared,
    /// An address space for each owner.
    ByOwner,
    /// As `ByOwner`, but failing that, the first other owner that has the pointer.
    ByOwnerThenAny,
}

/// The figures of one owner, or of all.
#[derive(Clone, Default)]
pub struct Account {
    pub name: Rc<str>,
    /// A point after each event that concerns the owner.
    pub bytes: Points,
    pub blocks: Points,
    pub allocs: i64,
    /// Those that found their allocation.
    pub frees: i64,
    pub allocated_bytes: i64,
    pub live_bytes: i64,
    pub live_blocks: i64,
    pub peak_bytes: i64,
    pub peak_blocks: i64,
    pub unmatched_frees: i64,
    pub unmatched_bytes: i64,
    /// Allocations of a pointer that was still live. The old block is dropped.
    pub replaced: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The one that allocated it.
    pub event: usize,
    pub born: i64,
    /// 0 where the producer gives none.
    pub pointer: u64,
    pub size: i64,
    pub owner: u32,
    pub site: u32,
}

/// A block, with the events between which it lived.
#[derive(Clone, Copy, Debug)]
pub struct Life {
    pub born: usize,
    /// Past the last event, if it never was.
    pub freed: usize,
    pub size: i64,
    pub owner: u32,
    pub site: u32,
}

pub struct Ledger {
    pub owner_noun: &'static str,
    /// By owner.
    pub accounts: Vec<Account>,
    /// Its points are the events: one each, in the same order.
    pub total: Account,
    /// How long after its time an event may have happened.
    pub tick_ns: i64,
    times: Rc<Column>,
    blocks: Blocks,
    /// For an allocation, the event that ended it. For a free, its allocation, or itself if it had
    /// none.
    partners: Partners,
    live_by_size: OnceCell<OwnedGroups>,
}

impl Ledger {
    pub fn event_count(&self) -> usize {
        self.partners.len()
    }

    pub fn events_in(&self, range: TimeRange) -> Range<usize> {
        self.total.bytes.indexes(range)
    }

    /// The blocks that the events in `born` allocated and that the first `after` events did not
    /// free.
    pub fn survivors(&self, born: Range<usize>, after: usize) -> impl Iterator<Item = Block> + '_ {
        let end = born.end.min(after);
        let next = move |from: usize| self.partners.next_reaching(from, end, after);
        std::iter::successors(next(born.start), move |event| next(event + 1))
            .map(|event| self.block(event))
    }

    /// Visits the blocks that the events in `born` allocated, in order of birth.
    #[inline]
    pub fn visit_lives(&self, born: Range<usize>, mut visit: impl FnMut(Life)) {
        for event in born {
            if self.partners.get(event) as usize > event {
                visit(self.life(event));
            }
        }
    }

    /// As [`Ledger::visit_lives`], for the blocks of wanted sites that are live at one of some
    /// moments, which are ascending counts of events. Most are not, and cost next to nothing.
    pub fn visit_lives_at(
        &self,
        moments: &[usize],
        is_wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(Life),
    ) {
        let (is_wanted, mut from) = (self.blocks.wanted(is_wanted), 0);
        let mut live = [0; BATCH];
        for &moment in moments {
            for first in (from..moment).step_by(BATCH) {
                // In a busy heap, whether a block outlives the step is too random to branch on.
                let mut count = 0;
                for born in first..moment.min(first + BATCH) {
                    live[count] = born;
                    count += usize::from(self.partners.get(born) as usize >= moment);
                }
                for &born in live[..count].iter().filter(|&&born| is_wanted(born)) {
                    visit(self.life(born));
                }
            }
            from = moment;
        }
    }

    #[inline(always)]
    fn life(&self, born: usize) -> Life {
        let (BlockClass { size, site }, owner) = self.blocks.class(born);
        Life { born, freed: self.partners.get(born) as usize, size, owner, site }
    }

    pub fn live_at_end(&self) -> impl Iterator<Item = Block> + '_ {
        self.survivors(0..self.event_count(), self.event_count())
    }

    /// The blocks that are live at the end, by ascending owner and size.
    pub fn live_by_size(&self) -> &OwnedGroups {
        let by_size = |block: &Block| (block.owner, block.size);
        self.live_by_size.get_or_init(|| BlockGroup::by(self.live_at_end(), by_size).into())
    }

    #[inline]
    pub fn block(&self, event: usize) -> Block {
        let (class, owner) = self.blocks.class(event);
        let (born, pointer) = (self.times.get(event), self.blocks.pointer(event).unwrap_or(0));
        Block { event, born, pointer, size: class.size, owner, site: class.site }
    }
}

impl Events for Ledger {
    fn times(&self) -> &Column {
        &self.times
    }

    fn describe(&self, event: usize) -> String {
        let partner = self.partners.get(event) as usize;
        let block = self.block(event.min(partner));
        let life = || Unit::Ns.format((self.times.get(event.max(partner)) - block.born) as f64);
        let (operation, fate) = match partner {
            _ if partner == NEVER_FREED as usize => ("alloc", "not freed".to_owned()),
            _ if partner > event => ("alloc", format!("freed {} later", life())),
            _ if partner < event => ("free", format!("lived {}", life())),
            _ => ("free", "no matching alloc".to_owned()),
        };
        let (size, owner) =
            (Unit::Bytes.format_exact(block.size), &self.accounts[block.owner as usize].name);
        match self.blocks.pointer(event.min(partner)) {
            Some(pointer) => format!("{operation} {pointer:#x}, {size}, {owner}, {fate}"),
            None => format!("{operation} {size}, {owner}, {fate}"),
        }
    }
}
