//! Take a producer's events, and pair them by pointer as they come.

use super::replay::Replay;
use super::{BATCH, Ledger, Pairing, Tag};
use crate::base::{Refusal, Result};
use crate::store::Reorder;
use std::rc::Rc;

/// Takes events in any order, on the file's own clock. Owners and sites are small numbers of the
/// format's choosing.
pub struct LedgerBuilder {
    rows: Reorder<4>,
    replay: Replay,
    fault: Option<Refusal>,
}

impl LedgerBuilder {
    pub fn new(pairing: Pairing) -> Self {
        Self { rows: Reorder::default(), replay: Replay::lossless(pairing), fault: None }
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
    ) {
        self.replay.know_owner(owner);
        if self.rows.push([time, pointer as i64, size, Tag::new(is_alloc, owner, site).0]) {
            self.pair_oldest();
        }
    }

    #[inline(never)]
    fn pair_oldest(&mut self) {
        self.rows.release(|batch| {
            if self.fault.is_none() {
                self.fault = self.replay.apply(batch).err();
            }
        });
    }

    pub fn earliest(&self) -> Option<i64> {
        self.rows.earliest()
    }

    /// `owners` names each owner, and `owner_noun` says what they are: "Type".
    pub fn finish(
        mut self,
        origin: i64,
        owner_noun: &'static str,
        owners: &[Rc<str>],
    ) -> Result<Ledger> {
        while self.rows.is_waiting() {
            self.pair_oldest();
        }
        self.fault.map_or(Ok(()), Err)?;
        let overdue = self.rows.into_overdue();
        let mut replay = self.replay;
        if !overdue.is_empty() {
            replay = again_with(replay, overdue, owners.len())?;
        }
        (0..owners.len() as u32).for_each(|owner| replay.know_owner(owner));
        replay.finish(origin, owner_noun, owners)
    }
}

/// Pairs all events once more, with those that came after their place had passed.
fn again_with(earlier: Replay, overdue: Vec<[i64; 4]>, owners: usize) -> Result<Replay> {
    let mut again = OrderedLedgerBuilder::new(earlier.pairing);
    (0..owners as u32).for_each(|owner| again.replay.know_owner(owner));
    let mut overdue = overdue.into_iter().peekable();
    for event in earlier.into_events() {
        while let Some(late) = overdue.next_if(|late| late[0] < event[0]) {
            again.push(late)?;
        }
        again.push(event)?;
    }
    again.flush()?;
    Ok(again.replay)
}

/// As [`LedgerBuilder`], for events that come in order from time zero.
pub struct OrderedLedgerBuilder {
    batch: Box<[[i64; BATCH]; 4]>,
    waiting: usize,
    replay: Replay,
}

impl OrderedLedgerBuilder {
    pub fn new(pairing: Pairing) -> Self {
        Self { batch: Box::new([[0; BATCH]; 4]), waiting: 0, replay: Replay::new(pairing) }
    }

    /// Owners count from 0. The new one's lines start with a point at `time`, at level 0.
    pub fn add_owner(&mut self, time: i64) {
        self.replay.add_owner(time);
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
        self.push([time, pointer as i64, size, Tag::new(is_alloc, owner, site).0])
    }

    #[inline(always)]
    fn push(&mut self, [time, pointer, size, tag]: [i64; 4]) -> Result<()> {
        let ([times, pointers, sizes, tags], at) = (&mut *self.batch, self.waiting % BATCH);
        (times[at], pointers[at], sizes[at], tags[at]) = (time, pointer, size, tag);
        self.waiting += 1;
        if self.waiting == BATCH { self.flush() } else { Ok(()) }
    }

    #[inline(never)]
    fn flush(&mut self) -> Result<()> {
        let count = std::mem::take(&mut self.waiting);
        self.replay.apply(self.batch.each_ref().map(|values| &values[..count]))
    }

    pub fn finish(mut self, owner_noun: &'static str, owners: &[Rc<str>]) -> Result<Ledger> {
        self.flush()?;
        self.replay.finish(0, owner_noun, owners)
    }
}
