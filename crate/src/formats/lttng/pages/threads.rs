//! The threads of a kernel trace, their names, and which one runs on each CPU.

use super::super::{PROCNAME, TID};
use crate::base::options::{OptionSpec, Options};
use crate::base::{Result, limits};
use crate::store::Names;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A thread's number must fit its bits in a history entry.
pub const MAX_THREADS: usize = 2_000_000;
const IDLE_TID: i64 = 0;
const UNKNOWN_TID: i64 = -1;

pub fn numbers(options: &Options, option: &OptionSpec) -> Result<Vec<i64>> {
    options
        .list(option)
        .map(|item| item.parse().map_err(|_| option.rejects(item, "numbers with commas between")))
        .collect()
}

struct Seen {
    tid: i64,
    name: Option<u32>,
    /// Itself, but for the stand-in for whatever ran on a CPU before its first switch.
    same_as: u32,
}

#[derive(Clone)]
pub struct Thread {
    pub name: Rc<str>,
    pub tid: i64,
}

impl Thread {
    pub fn is_unknown(&self) -> bool {
        self.tid == UNKNOWN_TID
    }
}

pub struct Threads {
    seen: Vec<Seen>,
    by_tid: FxHashMap<i64, u32>,
    names: Names,
    /// By CPU: its thread, and whether it has switched yet.
    running: FxHashMap<u64, (u32, bool)>,
    /// Each is empty for all.
    chosen_tids: Vec<i64>,
    chosen_names: Vec<String>,
}

impl Threads {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            seen: vec![Seen { tid: UNKNOWN_TID, name: None, same_as: 0 }],
            by_tid: [(UNKNOWN_TID, 0)].into_iter().collect(),
            names: Names::new("threads", MAX_THREADS),
            running: FxHashMap::default(),
            chosen_tids: numbers(options, &TID)?,
            chosen_names: options.list(&PROCNAME).map(str::to_owned).collect(),
        })
    }

    fn add(&mut self, tid: i64) -> Result<u32> {
        limits::check_count(
            self.seen.len() + 1,
            MAX_THREADS,
            "threads and CPUs",
            "Record for a shorter time",
        )?;
        let thread = self.seen.len() as u32;
        self.seen.push(Seen {
            tid,
            name: None,
            same_as: if tid == UNKNOWN_TID { 0 } else { thread },
        });
        Ok(thread)
    }

    pub fn named(&mut self, tid: i64, name: Option<&[u8]>) -> Result<u32> {
        let thread = match self.by_tid.get(&tid) {
            Some(&thread) => thread,
            None => self.add(tid).inspect(|&thread| _ = self.by_tid.insert(tid, thread))?,
        };
        self.rename(thread, name)
    }

    pub fn rename(&mut self, thread: u32, name: Option<&[u8]>) -> Result<u32> {
        if let Some(name) = name {
            self.seen[thread as usize].name = Some(self.names.intern(name)?);
        }
        Ok(thread)
    }

    pub fn switch(&mut self, cpu: u64, previous: u32, next: u32) -> Result<()> {
        match self.running.insert(cpu, (next, true)) {
            Some((stand_in, false)) => self.seen[stand_in as usize].same_as = previous,
            // A stand-in that nothing uses makes the CPU count toward the limit.
            None => _ = self.add(UNKNOWN_TID)?,
            _ => {}
        }
        Ok(())
    }

    /// The thread on `cpu`, and the one that `memtop.py` credits: none that is idle, and none
    /// before a switch.
    pub fn running(&mut self, cpu: u64) -> Result<(u32, Option<u32>)> {
        let (thread, has_switched) = match self.running.get(&cpu) {
            Some(&known) => known,
            None => (
                self.add(UNKNOWN_TID)
                    .inspect(|&stand_in| _ = self.running.insert(cpu, (stand_in, false)))?,
                false,
            ),
        };
        Ok((thread, (has_switched && self.seen[thread as usize].tid != IDLE_TID).then_some(thread)))
    }

    pub fn is_filtered(&self) -> bool {
        !self.chosen_tids.is_empty() || !self.chosen_names.is_empty()
    }

    /// Every thread under its last name; and for each number given out, its index there, unless a
    /// filter drops it.
    pub fn finish(&self) -> (Vec<Thread>, Vec<Option<u32>>) {
        let thread = |seen: &Seen| {
            let name = match (seen.tid, seen.name) {
                (IDLE_TID, _) => "swapper".into(),
                (UNKNOWN_TID, _) | (_, None) => "unknown".into(),
                (_, Some(name)) => self.names.all()[name as usize].clone(),
            };
            Thread { name, tid: seen.tid }
        };
        let threads: Vec<Thread> = self.seen.iter().map(thread).collect();
        let is_chosen = |Thread { name, tid }: &Thread| {
            (self.chosen_tids.is_empty() || self.chosen_tids.contains(tid))
                && (self.chosen_names.is_empty()
                    || self.chosen_names.iter().any(|chosen| **chosen == **name))
        };
        let indexes = self
            .seen
            .iter()
            .map(|seen| is_chosen(&threads[seen.same_as as usize]).then_some(seen.same_as));
        let indexes = indexes.collect();
        (threads, indexes)
    }
}
