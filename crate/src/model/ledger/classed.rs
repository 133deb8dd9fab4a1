//! Pairs the events of a producer that names a block only by its size and site.

use super::blocks::{BlockClass, Blocks};
use super::replay::{check_event_count, close};
use super::{Account, BATCH, Ledger, NEVER_FREED};
use crate::base::{Result, limits};
use crate::store::Column;
use std::hint::select_unpredictable as select;
use std::rc::Rc;

/// The live blocks of one class.
#[derive(Clone, Copy)]
struct Pile {
    size: i64,
    /// Until a block is freed, its partner is the next older one of its pile.
    youngest: u32,
}

/// Takes the events of one owner in order. A free ends the youngest live block of its class, since
/// old leaks would otherwise look new. It needs no table of pointers, and half the usual memory.
pub struct ClassedLedgerBuilder {
    classes: Vec<BlockClass>,
    piles: Vec<Pile>,
    /// Twice the class, plus 1 for an allocation. All have the present time.
    waiting: Vec<u32>,
    time: i64,
    account: Account,
    partners: Vec<u32>,
    /// Times, classes, live bytes and live blocks; and the same for the batch in hand.
    columns: [Column; 4],
    batch: Box<[[i64; BATCH]; 4]>,
}

impl Default for ClassedLedgerBuilder {
    fn default() -> Self {
        Self {
            classes: Vec::new(),
            piles: Vec::new(),
            waiting: Vec::with_capacity(BATCH),
            time: 0,
            account: Account::default(),
            partners: Vec::new(),
            columns: Default::default(),
            batch: Box::new([[0; BATCH]; 4]),
        }
    }
}

impl ClassedLedgerBuilder {
    /// Classes count from 0.
    pub fn add_class(&mut self, size: i64, site: u32) -> Result<()> {
        let (what, remedy) = ("pairs of a size and a stack", "Record a shorter run");
        limits::check_count(self.classes.len() + 1, limits::BLOCK_CLASSES, what, remedy)?;
        limits::check_memory()?;
        self.classes.push(BlockClass { size, site });
        self.piles.push(Pile { size, youngest: NEVER_FREED });
        Ok(())
    }

    #[inline(always)]
    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// For the events that follow. It must not lie before the last.
    pub fn set_time(&mut self, time: i64) -> Result<()> {
        self.flush()?;
        self.time = time;
        Ok(())
    }

    /// Then [`ClassedLedgerBuilder::flush`] must come before the next event.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.waiting.len() == BATCH
    }

    #[inline(always)]
    pub fn record(&mut self, is_alloc: bool, class: u32) {
        self.waiting.push(class << 1 | u32::from(is_alloc));
    }

    pub fn flush(&mut self) -> Result<()> {
        limits::check_memory()?;
        let (first, count) = (self.partners.len(), self.waiting.len());
        check_event_count(first + count)?;
        // Doubling would waste up to a quarter of all the memory that a large file needs.
        if self.partners.capacity() < first + count {
            self.partners.reserve_exact(count + first / 4);
        }
        self.partners.resize(first + count, NEVER_FREED);
        self.prefetch(first);
        limits::checked(self.pair(first), "sizes")?;
        self.batch[0][..count].fill(self.time);
        for (column, values) in self.columns.iter_mut().zip(&*self.batch) {
            column.extend(&values[..count]);
        }
        self.waiting.clear();
        Ok(())
    }

    /// Pairing stores through what it loads, so its cache misses come one after the other. Here
    /// they overlap.
    #[inline(never)]
    fn prefetch(&self, first: usize) {
        let (piles, partners, mut sum) = (&self.piles[..], &self.partners[..], 0);
        for &code in &self.waiting {
            let youngest = (piles[(code >> 1) as usize].youngest as usize).min(first);
            sum ^= partners[select(code & 1 == 1, first, youngest)];
        }
        std::hint::black_box(sum);
    }

    /// `None` if a sum overflows. Whether an event allocates is as good as random, so nothing
    /// branches on it.
    #[inline(never)]
    fn pair(&mut self, first: usize) -> Option<()> {
        let (account, partners) = (&mut self.account, &mut self.partners[..]);
        let [_, classes, bytes, blocks] = &mut *self.batch;
        for (index, &code) in self.waiting.iter().enumerate() {
            let (event, is_alloc) = ((first + index) as u32, code & 1 == 1);
            let pile = &mut self.piles[(code >> 1) as usize];
            let Pile { size, youngest } = *pile;
            if select(is_alloc, 0, youngest) == NEVER_FREED {
                partners[event as usize] = event;
                account.unmatched_frees += 1;
                account.unmatched_bytes = account.unmatched_bytes.checked_add(size)?;
            } else {
                partners[event as usize] = event;
                let block = select(is_alloc, event, youngest) as usize;
                pile.youngest = std::mem::replace(&mut partners[block], event);
                partners[event as usize] = youngest;
                account.allocs += i64::from(is_alloc);
                account.allocated_bytes =
                    account.allocated_bytes.checked_add(select(is_alloc, size, 0))?;
                account.live_bytes += select(is_alloc, size, -size);
                account.live_blocks += 2 * i64::from(is_alloc) - 1;
            }
            (classes[index], bytes[index], blocks[index]) =
                ((code >> 1).into(), account.live_bytes, account.live_blocks);
        }
        Some(())
    }

    /// `tick_ns` is how long after its time an event may have happened.
    pub fn finish(mut self, owner: Rc<str>, tick_ns: i64) -> Result<Ledger> {
        self.flush()?;
        for pile in &self.piles {
            let mut block = pile.youngest;
            while block != NEVER_FREED {
                block = std::mem::replace(&mut self.partners[block as usize], NEVER_FREED);
            }
        }
        self.account.frees = self.account.allocs - self.account.live_blocks;
        let [times, class_ids, bytes, blocks] = self.columns;
        let times = Rc::new(times);
        let total = close(self.account, "total".into(), times.clone(), bytes, blocks);
        Ok(Ledger {
            owner_noun: "Process",
            accounts: vec![Account { name: owner, ..total.clone() }],
            total,
            tick_ns,
            times,
            blocks: Blocks::Classed { classes: self.classes, class_ids },
            partners: self.partners.into(),
            live_by_size: Default::default(),
        })
    }
}

#[cfg(test)]
mod tests;
