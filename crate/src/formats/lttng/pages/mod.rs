//! Charges the kernel's page allocations and frees to threads.

mod describe;
mod frames;
mod history;
mod runs;
mod tables;
mod threads;

use super::CPU;
use super::ctf::EventFault;
use super::events::{Fields, Slot};
use crate::base::Result;
use crate::base::options::{Options, Settings};
use crate::model::{StackId, Stacks};
use frames::{Block, Frames};
use history::{Entry, History};
pub use runs::RunId;
use runs::Runs;
use threads::{Threads, numbers};

/// A terabyte or more in one block. Failed allocations may ask for any order.
const LARGEST_ORDER: u64 = 28;

pub struct Pages {
    threads: Threads,
    frames: Frames,
    history: History,
    /// Kept only for a reader that can have stacks.
    runs: Option<Runs>,
    /// What the last event allocated, until someone takes it.
    last_run: Option<RunId>,
    stacks: Option<Stacks>,
    /// `memtop.py`'s system-wide count of events, which never goes below 0.
    memtop_balance: u64,
    has_events: bool,
    /// Empty for all.
    chosen_cpus: Vec<i64>,
    top: usize,
}

impl Pages {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            threads: Threads::new(options)?,
            frames: Frames::default(),
            history: History::default(),
            runs: None,
            last_run: None,
            stacks: None,
            memtop_balance: 0,
            has_events: false,
            chosen_cpus: numbers(options, &CPU)?,
            top: Settings::parse(options)?.top,
        })
    }

    pub fn expect_stacks(&mut self) {
        self.runs.get_or_insert_default();
    }

    pub fn take_last_run(&mut self) -> Option<RunId> {
        self.last_run.take()
    }

    pub fn set_stack(&mut self, run: RunId, stack: StackId) {
        self.runs.iter_mut().for_each(|runs| runs.set_stack(run, stack));
    }

    pub fn set_stacks(&mut self, stacks: Stacks) {
        self.stacks = Some(stacks);
    }

    #[inline(never)]
    pub fn switch(&mut self, fields: Fields<'_>) -> std::result::Result<(), EventFault> {
        let (previous, next) = (fields.require(Slot::PrevTid)?, fields.require(Slot::NextTid)?);
        let previous = self.threads.named(previous as i64, fields.text(Slot::PrevComm))?;
        let next = self.threads.named(next as i64, fields.text(Slot::NextComm))?;
        Ok(self.threads.switch(fields.get(Slot::Cpu).unwrap_or(0), previous, next)?)
    }

    #[inline(never)]
    pub fn add(
        &mut self,
        time: i64,
        is_alloc: bool,
        fields: Fields<'_>,
    ) -> std::result::Result<(), EventFault> {
        let (order, pfn) = (fields.require(Slot::Order)?, fields.get(Slot::Pfn));
        let first = pfn.map_or_else(|| fields.require(Slot::Page), Ok)?;
        let has_failed = fields.get(Slot::Page) == Some(0)
            || pfn.is_some_and(|pfn| pfn == u64::MAX || pfn == u64::from(u32::MAX));
        if order > if has_failed { u8::MAX.into() } else { LARGEST_ORDER } {
            return Err(EventFault::Damaged("no block of pages has that order"));
        }
        let cpu = fields.get(Slot::Cpu).unwrap_or(0);
        let (scheduled, credited) = self.threads.running(cpu)?;
        let thread = match fields.get(Slot::Tid) {
            Some(tid) => self.threads.named(tid as i64, fields.text(Slot::Procname))?,
            None => self.threads.rename(scheduled, fields.text(Slot::Procname))?,
        };
        let credited = credited.filter(|_| is_alloc || self.memtop_balance > 0);
        self.memtop_balance =
            if is_alloc { self.memtop_balance + 1 } else { self.memtop_balance.saturating_sub(1) };
        self.has_events = true;

        let is_chosen = self.chosen_cpus.is_empty() || self.chosen_cpus.contains(&(cpu as i64));
        if !has_failed {
            // Without frame numbers a block can only be matched whole, by its address.
            let (length, pages_each) =
                if pfn.is_some() { (1 << order, 1) } else { (1, 1 << order) };
            let end = first.saturating_add(length);
            self.frames.clear(first..end, |block, pages| {
                self.history
                    .push(time, Entry::Release { thread: block.thread, pages, born: block.born });
                if let Some((runs, run)) = self.runs.as_mut().zip(block.run) {
                    runs.free(run, pages, time);
                }
            });
            if is_alloc && is_chosen {
                let run = self.runs.as_mut().and_then(|it| it.allocate(thread, 1 << order, time));
                self.frames.hold(first, Block { end, pages_each, thread, born: time, run });
                self.last_run = run;
            }
        }
        if is_chosen {
            self.history.push(
                time,
                Entry::Event { thread, credited, is_alloc, order: order as u8, has_failed },
            );
        }
        Ok(())
    }
}
