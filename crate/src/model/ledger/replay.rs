//! Goes through events in time order, pairing them and keeping each owner's levels.

use super::holdings::{Holding, Holdings, NOTHING};
use super::{Account, BATCH, Ledger, NEVER_FREED, Pairing, Tag};
use crate::limits;
use crate::model::{Column, Points};
use crate::refusal::{Result, refuse};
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

fn close(account: Account, name: Rc<str>, times: Rc<Column>, bytes: Column, blocks: Column) -> Account {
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
        self.allocated_bytes = limits::checked(self.allocated_bytes.checked_add(part.allocated_bytes), "sizes")?;
        self.unmatched_bytes = limits::checked(self.unmatched_bytes.checked_add(part.unmatched_bytes), "sizes")?;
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
    partners: Vec<u32>,
}

impl Replay {
    pub fn new(pairing: Pairing, expected_events: usize) -> Self {
        Self {
            pairing,
            holdings: Holdings::new(pairing == Pairing::Shared),
            tallies: Vec::new(),
            total: Account::default(),
            levels: Default::default(),
            batch_levels: Default::default(),
            partners: Vec::with_capacity(expected_events),
        }
    }

    pub fn add_owner(&mut self, zero_at: Option<i64>) {
        let mut tally = Tally::default();
        zero_at.into_iter().for_each(|time| tally.note_point(time));
        self.tallies.push(tally);
    }

    /// Times, pointers, sizes and tags, of up to `BATCH` events.
    pub fn apply(&mut self, batch: [&[i64]; 4]) -> Result<()> {
        limits::check_memory()?;
        let (first, count) = (self.partners.len(), batch[0].len());
        if first + count >= NEVER_FREED as usize {
            refuse!("it has more than 4 billion allocations and frees, which is the limit. Split the file");
        }
        self.partners.resize(first + count, NEVER_FREED);
        self.batch_levels.iter_mut().for_each(|levels| levels.resize(count, 0));
        let ended = &mut [NOTHING; BATCH][..count];
        self.holdings.make_room(count, self.total.live_blocks as usize);
        self.exchange(first, batch, ended);
        limits::checked(self.tally(first, batch, ended), "sizes")?;
        self.levels.iter_mut().zip(&self.batch_levels).for_each(|(column, levels)| column.extend(levels));
        Ok(())
    }

    /// Finds the block that each event ends. In a loop this short, the processor overlaps the cache misses.
    #[inline(never)]
    fn exchange(&mut self, first: usize, [_, pointers, sizes, tags]: [&[i64]; 4], ended: &mut [Holding]) {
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
    fn tally(&mut self, first: usize, [times, _, sizes, tags]: [&[i64]; 4], ended: &[Holding]) -> Option<()> {
        for (index, &old) in ended.iter().enumerate() {
            let (time, size, tag) = (times[index], sizes[index], tags[index]);
            let (event, is_alloc, owner) = ((first + index) as u32, Tag(tag).is_alloc(), Tag(tag).owner());
            // All but a few events allocate a free pointer, or free a block of their own owner.
            let is_usual = select(old.is_live(), (old.owner ^ owner) | u32::from(is_alloc), u32::from(!is_alloc)) == 0;
            if is_usual {
                let (bytes, blocks) = (select(is_alloc, size, -old.size), 2 * i64::from(is_alloc) - 1);
                self.partners[select(is_alloc, event, old.birth) as usize] = event;
                self.partners[event as usize] = old.birth;
                self.total.change(bytes, blocks);
                let tally = &mut self.tallies[owner as usize];
                let account = &mut tally.account;
                account.allocs += i64::from(is_alloc);
                account.frees += i64::from(!is_alloc);
                account.allocated_bytes = account.allocated_bytes.checked_add(select(is_alloc, size, 0))?;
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
            self.partners[old.birth as usize] = event;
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
            self.partners[event as usize] = ended.map_or(event, |old| old.birth);
        }
        tally.note_point(time);
        Some(())
    }

    pub fn finish(self, columns: [Column; 4], owner_noun: &'static str, owners: &[Rc<str>]) -> Result<Ledger> {
        let ([times, pointers, sizes, tags], [bytes, blocks]) = (columns, self.levels);
        let times = Rc::new(times);
        let accounts: Vec<Account> = (self.tallies.into_iter().zip(owners))
            .map(|(tally, name)| close(tally.account, name.clone(), Rc::new(tally.times), tally.bytes, tally.blocks))
            .collect();
        let mut total = close(self.total, "total".into(), times.clone(), bytes, blocks);
        accounts.iter().try_for_each(|account| total.add_counts(account))?;
        Ok(Ledger { owner_noun, accounts, total, times, pointers, sizes, tags, partners: self.partners })
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{LedgerBuilder, OrderedLedgerBuilder, Pairing};
    use std::collections::BTreeMap;

    #[test]
    fn both_builders_keep_what_a_plain_map_would() {
        let mut random = fastrand::Rng::with_seed(8);
        let owners = ["a".into(), "b".into(), "c".into()];
        for pairing in [Pairing::Shared, Pairing::ByOwner, Pairing::ByOwnerThenAny] {
            let (mut any_order, mut ordered) = (LedgerBuilder::default(), OrderedLedgerBuilder::new(pairing));
            owners.iter().for_each(|_| ordered.add_owner(0));
            let (mut plain, mut levels, mut unmatched) = (BTreeMap::new(), Vec::new(), 0);
            for time in 0..6_000 {
                let (is_alloc, owner, size) = (random.u32(..3) == 0, random.u32(..3), random.i64(0..99));
                let pointer = random.u64(..40) + time as u64 / 8;
                any_order.record(time, is_alloc, pointer, size, owner, 0);
                ordered.record(time, is_alloc, pointer, size, owner, 0).unwrap();
                let space = if pairing == Pairing::Shared { 0 } else { owner };
                let others = (0..3).filter(|_| pairing == Pairing::ByOwnerThenAny);
                if is_alloc {
                    plain.insert((space, pointer), (time, size, owner));
                } else if [space].into_iter().chain(others).all(|space| plain.remove(&(space, pointer)).is_none()) {
                    unmatched += 1;
                }
                levels.push(plain.values().map(|(_, size, _)| *size as f64).sum::<f64>());
            }
            let mut live: Vec<_> = plain.into_values().collect();
            live.sort_unstable();
            for ledger in [any_order.finish(0, pairing, "", &owners).unwrap(), ordered.finish("", &owners).unwrap()] {
                assert!(ledger.live_at_end().map(|block| (block.born, block.size, block.owner)).eq(live.clone()));
                assert!((0..levels.len()).map(|event| ledger.total.bytes.value(event)).eq(levels.clone()));
                assert_eq!(ledger.total.unmatched_frees, unmatched);
                for (owner, account) in (0..).zip(&ledger.accounts) {
                    let bytes: i64 = live.iter().filter(|block| block.2 == owner).map(|block| block.1).sum();
                    assert_eq!(account.bytes.value(account.bytes.len() - 1), bytes as f64);
                }
            }
        }
    }
}
