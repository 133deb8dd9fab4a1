//! Pairs allocations with their frees, and knows what was live at any moment.

mod blocks;
mod classed;
mod groups;
mod holdings;
mod replay;

pub use classed::ClassedLedgerBuilder;
pub use groups::{BlockGroup, OwnedGroups, OwnerKey, RankedGroups};

use super::Events;
use crate::base::{Result, TimeRange, Unit};
use crate::store::{Column, Points, SortedRows};
use blocks::Blocks;
use replay::Replay;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

const NEVER_FREED: u32 = u32::MAX;
const BATCH: usize = 1024;

/// An event's operation, owner and call site in one integer.
#[derive(Clone, Copy)]
struct Tag(i64);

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

/// Takes events in any order, on the file's own clock. Owners and sites are small numbers of the
/// format's choosing.
#[derive(Default)]
pub struct LedgerBuilder {
    rows: SortedRows<4>,
}

impl LedgerBuilder {
    #[inline(always)]
    pub fn record(
        &mut self,
        time: i64,
        is_alloc: bool,
        pointer: u64,
        size: i64,
        owner: u32,
        site: u32,
    ) {
        self.rows.push([time, pointer as i64, size, Tag::new(is_alloc, owner, site).0]);
    }

    pub fn earliest(&self) -> Option<i64> {
        self.rows.earliest()
    }

    /// `owners` names each owner, and `owner_noun` says what they are: "Type".
    pub fn finish(
        self,
        origin: i64,
        pairing: Pairing,
        owner_noun: &'static str,
        owners: &[Rc<str>],
    ) -> Result<Ledger> {
        let columns = self.rows.finish(origin);
        let mut replay = Replay::new(pairing, columns[0].len());
        owners.iter().for_each(|_| replay.add_owner(None));
        let mut batch: [Vec<i64>; 4] = Default::default();
        for start in (0..columns[0].len()).step_by(BATCH) {
            for (column, values) in columns.iter().zip(&mut batch) {
                column.read(start..(start + BATCH).min(column.len()), values);
            }
            replay.apply(batch.each_ref().map(Vec::as_slice))?;
        }
        replay.finish(columns, owner_noun, owners)
    }
}

/// As [`LedgerBuilder`], for events that come in order from time zero. It pairs them as they come,
/// which is quicker.
pub struct OrderedLedgerBuilder {
    batch: Box<[[i64; BATCH]; 4]>,
    waiting: usize,
    columns: [Column; 4],
    replay: Replay,
}

impl OrderedLedgerBuilder {
    pub fn new(pairing: Pairing) -> Self {
        Self {
            batch: Box::new([[0; BATCH]; 4]),
            waiting: 0,
            columns: Default::default(),
            replay: Replay::new(pairing, 0),
        }
    }

    /// Owners count from 0. The new one's lines start with a point at `time`, at level 0.
    pub fn add_owner(&mut self, time: i64) {
        self.replay.add_owner(Some(time));
    }

    /// From now on, pairs as [`Pairing::ByOwnerThenAny`].
    pub fn let_owners_share(&mut self) -> Result<()> {
        self.flush()?;
        self.replay.pairing = Pairing::ByOwnerThenAny;
        Ok(())
    }

    #[inline(always)]
    pub fn record(
        &mut self,
        time: i64,
        is_alloc: bool,
        pointer: u64,
        size: i64,
        owner: u32,
        site: u32,
    ) -> Result<()> {
        let ([times, pointers, sizes, tags], at) = (&mut *self.batch, self.waiting % BATCH);
        (times[at], pointers[at], sizes[at], tags[at]) =
            (time, pointer as i64, size, Tag::new(is_alloc, owner, site).0);
        self.waiting += 1;
        if self.waiting == BATCH { self.flush() } else { Ok(()) }
    }

    #[inline(never)]
    fn flush(&mut self) -> Result<()> {
        let count = std::mem::take(&mut self.waiting);
        let batch = self.batch.each_ref().map(|values| &values[..count]);
        self.columns.iter_mut().zip(batch).for_each(|(column, values)| column.extend(values));
        self.replay.apply(batch)
    }

    pub fn finish(mut self, owner_noun: &'static str, owners: &[Rc<str>]) -> Result<Ledger> {
        self.flush()?;
        self.replay.finish(self.columns, owner_noun, owners)
    }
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
    partners: Vec<u32>,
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
        let born = born.start.min(after)..born.end.min(after);
        let partners = self.partners[born.clone()].iter().zip(born);
        partners
            .filter(move |(partner, _)| **partner as usize >= after)
            .map(|(_, event)| self.block(event))
    }

    /// Visits the blocks that the events in `born` allocated at a wanted site, in order of birth.
    #[inline]
    pub fn visit_lives(
        &self,
        born: Range<usize>,
        is_wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(Life),
    ) {
        self.blocks.visit(born, is_wanted, |born| {
            let freed = self.partners[born] as usize;
            if freed > born {
                let (class, owner) = self.blocks.class(born);
                visit(Life { born, freed, size: class.size, owner, site: class.site });
            }
        });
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
        let partner = self.partners[event] as usize;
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
