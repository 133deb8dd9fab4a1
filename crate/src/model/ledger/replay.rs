//! Goes through events in time order, pairing them and keeping each owner's levels.

use super::addressed::Addressed;
use super::blocks::Blocks;
use super::holdings::{Holding, Holdings, NOTHING};
use super::partners::Partners;
use super::{Account, BATCH, Ledger, NEVER_FREED, Pairing, Tag};
use crate::base::{Result, limits};
use crate::store::{Column, Points};
use std::hint::select_unpredictable as select;
use std::rc::Rc;

#[derive(Default)]
struct Tally {
    account: Account,
    times: Column,
    bytes: Column,
    blocks: Column,
}

impl Tally {
    #[inline(always)]
    fn note_point(&mut self, time: i64) {
        self.times.push(time);
        self.bytes.push(self.account.live_bytes);
        self.blocks.push(self.account.live_blocks);
    }
}

pub fn check_event_count(count: usize) -> Result<()> {
    limits::check_count(count, NEVER_FREED as usize - 1, "allocations and frees", "Split the file")
}

pub fn close(
    account: Account,
    name: Rc<str>,
    times: Rc<Column>,
    bytes: Column,
    blocks: Column,
) -> Account {
    let peak = |levels: &Column| levels.extremes(0..levels.len()).map_or(0, |(_, max)| max);
    Account {
        name,
        peak_bytes: peak(&bytes),
        peak_blocks: peak(&blocks),
        bytes: Points::integers(times.clone(), bytes),
        blocks: Points::integers(times, blocks),
        ..account
    }
}

impl Account {
    /// Levels never pass the sum of all allocations, which is checked.
    #[inline(always)]
    fn change(&mut self, bytes: i64, blocks: i64) {
        self.live_bytes = self.live_bytes.wrapping_add(bytes);
        self.live_blocks += blocks;
    }

    fn add_counts(&mut self, part: &Self) -> Result<()> {
        self.allocs += part.allocs;
        self.frees += part.frees;
        self.unmatched_frees += part.unmatched_frees;
        self.replaced += part.replaced;
        self.allocated_bytes =
            limits::checked(self.allocated_bytes.checked_add(part.allocated_bytes), "sizes")?;
        self.unmatched_bytes =
            limits::checked(self.unmatched_bytes.checked_add(part.unmatched_bytes), "sizes")?;
        Ok(())
    }
}

pub struct Replay {
    pub pairing: Pairing,
    holdings: Holdings,
    tallies: Vec<Tally>,
    total: Account,
    /// The total's bytes and blocks after each event; and the same for the batch in hand.
    levels: [Column; 2],
    batch_levels: [Vec<i64>; 2],
    partners: Partners,
    times: Column,
    rows: Addressed,
    /// It can give its events back.
    is_lossless: bool,
}

impl Replay {
    pub fn new(pairing: Pairing) -> Self {
        Self {
            pairing,
            holdings: Holdings::new(pairing == Pairing::Shared),
            tallies: Vec::new(),
            total: Account::default(),
            levels: Default::default(),
            batch_levels: Default::default(),
            partners: Partners::default(),
            times: Column::default(),
            rows: Addressed::default(),
            is_lossless: false,
        }
    }

    pub fn lossless(pairing: Pairing) -> Self {
        Self { is_lossless: true, ..Self::new(pairing) }
    }

    /// Adds owners up to this one, with no first point.
    #[inline(always)]
    pub fn know_owner(&mut self, owner: u32) {
        if owner as usize >= self.tallies.len() {
            self.tallies.resize_with(owner as usize + 1, Tally::default);
        }
    }

    pub fn add_owner(&mut self, zero_at: i64) {
        let mut tally = Tally::default();
        tally.note_point(zero_at);
        self.tallies.push(tally);
    }

    /// Times, pointers, sizes and tags, of up to `BATCH` events.
    pub fn apply(&mut self, batch: [&[i64]; 4]) -> Result<()> {
        limits::check_memory()?;
        let (first, count) = (self.partners.len(), batch[0].len());
        check_event_count(first + count)?;
        self.partners.grow(count);
        self.times.extend(batch[0]);
        self.batch_levels.iter_mut().for_each(|levels| levels.resize(count, 0));
        let ended = &mut [NOTHING; BATCH][..count];
        self.holdings.make_room(count, self.total.live_blocks as usize);
        self.exchange(first, batch, ended);
        self.rows.extend(first, batch, ended, self.is_lossless);
        limits::checked(self.tally(first, batch, ended), "sizes")?;
        self.levels
            .iter_mut()
            .zip(&self.batch_levels)
            .for_each(|(column, levels)| column.extend(levels));
        Ok(())
    }

    /// Finds the block that each event ends. In a loop this short, the processor overlaps the cache
    /// misses.
    #[inline(never)]
    fn exchange(
        &mut self,
        first: usize,
        [_, pointers, sizes, tags]: [&[i64]; 4],
        ended: &mut [Holding],
    ) {
        let is_lenient = self.pairing == Pairing::ByOwnerThenAny;
        for (index, old) in ended.iter_mut().enumerate() {
            let (pointer, tag) = (pointers[index], Tag(tags[index]));
            let birth = select(tag.is_alloc(), (first + index) as u32, NOTHING.birth);
            let new = Holding { birth, owner: tag.owner(), size: sizes[index] };
            *old = self.holdings.exchange(pointer, new);
            if is_lenient && !old.is_live() && !new.is_live() {
                *old = self.holdings.take_from_any(pointer, self.tallies.len() as u32);
            }
        }
    }

    /// `None` if a sum overflows.
    #[inline(never)]
    fn tally(
        &mut self,
        first: usize,
        [times, _, sizes, tags]: [&[i64]; 4],
        ended: &[Holding],
    ) -> Option<()> {
        for (index, &old) in ended.iter().enumerate() {
            let (time, size, tag) = (times[index], sizes[index], tags[index]);
            let (event, is_alloc, owner) =
                ((first + index) as u32, Tag(tag).is_alloc(), Tag(tag).owner());
            // All but a few events allocate a free pointer, or free a block of their own owner.
            let is_usual = select(
                old.is_live(),
                (old.owner ^ owner) | u32::from(is_alloc),
                u32::from(!is_alloc),
            ) == 0;
            if is_usual {
                let (bytes, blocks) =
                    (select(is_alloc, size, -old.size), 2 * i64::from(is_alloc) - 1);
                self.partners.set(select(is_alloc, event, old.birth), event);
                self.partners.set(event, old.birth);
                self.total.change(bytes, blocks);
                let tally = &mut self.tallies[owner as usize];
                let account = &mut tally.account;
                account.allocs += i64::from(is_alloc);
                account.frees += i64::from(!is_alloc);
                account.allocated_bytes =
                    account.allocated_bytes.checked_add(select(is_alloc, size, 0))?;
                account.change(bytes, blocks);
                tally.note_point(time);
            } else {
                self.tally_any(event, [time, size, tag], old)?;
            }
            self.batch_levels[0][index] = self.total.live_bytes;
            self.batch_levels[1][index] = self.total.live_blocks;
        }
        Some(())
    }

    /// The plain path, for any event.
    #[inline(never)]
    fn tally_any(&mut self, event: u32, [time, size, tag]: [i64; 3], old: Holding) -> Option<()> {
        let (is_alloc, owner) = (Tag(tag).is_alloc(), Tag(tag).owner());
        let ended = Some(old).filter(Holding::is_live);
        if let Some(old) = ended {
            self.partners.set(old.birth, event);
            self.total.change(-old.size, -1);
            let tally = &mut self.tallies[old.owner as usize];
            tally.account.change(-old.size, -1);
            tally.account.frees += i64::from(!is_alloc);
            if old.owner != owner {
                tally.note_point(time);
            }
        }
        let tally = &mut self.tallies[owner as usize];
        let account = &mut tally.account;
        if is_alloc {
            account.allocs += 1;
            account.replaced += i64::from(ended.is_some());
            account.allocated_bytes = account.allocated_bytes.checked_add(size)?;
            account.change(size, 1);
            self.total.change(size, 1);
        } else {
            if ended.is_none() {
                account.unmatched_frees += 1;
                account.unmatched_bytes = account.unmatched_bytes.checked_add(size)?;
            }
            self.partners.set(event, ended.map_or(event, |old| old.birth));
        }
        tally.note_point(time);
        Some(())
    }

    /// Each event as it came: its time, pointer, size and tag. The replay must be lossless.
    pub fn into_events(self) -> impl Iterator<Item = [i64; 4]> {
        let Self { times, mut rows, partners, .. } = self;
        rows.close();
        (0..times.len()).map(move |event| {
            let is_own = rows.has_row(event);
            let row = rows.row(if is_own { event } else { partners.get(event) as usize });
            let tag = Tag(rows.tags.get(row));
            let tag = if is_own { tag } else { Tag::new(false, tag.owner(), 0) };
            [times.get(event), rows.pointers.get(row), rows.sizes.get(row), tag.0]
        })
    }

    /// Times then count from `origin`.
    pub fn finish(
        mut self,
        origin: i64,
        owner_noun: &'static str,
        owners: &[Rc<str>],
    ) -> Result<Ledger> {
        self.rows.close();
        self.times.rebase(origin);
        self.tallies.iter_mut().for_each(|tally| tally.times.rebase(origin));
        let (times, [bytes, blocks]) = (Rc::new(self.times), self.levels);
        let accounts: Vec<Account> = (self.tallies.into_iter().zip(owners))
            .map(|(tally, name)| {
                close(tally.account, name.clone(), Rc::new(tally.times), tally.bytes, tally.blocks)
            })
            .collect();
        let mut total = close(self.total, "total".into(), times.clone(), bytes, blocks);
        accounts.iter().try_for_each(|account| total.add_counts(account))?;
        Ok(Ledger {
            owner_noun,
            accounts,
            total,
            tick_ns: 0,
            times,
            blocks: Blocks::Addressed(Box::new(self.rows)),
            partners: self.partners,
            live_by_size: Default::default(),
        })
    }
}

#[cfg(test)]
mod tests;
