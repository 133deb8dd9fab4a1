//! Every page event in time order, and each thread's sums over any range of them.

use super::threads::MAX_THREADS;
use crate::base::TimeRange;
use crate::store::Column;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Entries are summed ahead in chapters of this many, so a range costs two chapters and a sum for
/// each between.
const CHAPTER: usize = if cfg!(test) { 256 } else { 16_384 };
const THREAD_BITS: u32 = 21;
const _: () = assert!(MAX_THREADS < 1 << THREAD_BITS);

#[derive(Clone, Copy)]
pub enum Entry {
    /// `credited` is the thread that `memtop.py` counts it for.
    Event { thread: u32, credited: Option<u32>, is_alloc: bool, order: u8, has_failed: bool },
    /// Pages that `thread` allocated at `born` were freed, by anyone.
    Release { thread: u32, pages: u32, born: i64 },
}

impl Entry {
    /// What it adds to the pages that its thread holds, and to the net count.
    pub fn changes(self) -> (i64, i64) {
        match self {
            Self::Event { has_failed: true, .. } => (0, 0),
            Self::Event { is_alloc: true, order, .. } => (1 << order, 1 << order),
            Self::Event { order, .. } => (0, -(1 << order)),
            Self::Release { pages, .. } => (-i64::from(pages), 0),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub pages: i64,
    pub events: i64,
    pub memtop_events: i64,
}

#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub allocated: Flow,
    pub freed: Flow,
    /// Pages allocated in the range and not freed in it.
    pub held: i64,
    pub failed: i64,
}

impl Sums {
    pub fn add(&mut self, other: &Self) {
        for (flow, other) in
            [(&mut self.allocated, other.allocated), (&mut self.freed, other.freed)]
        {
            flow.pages += other.pages;
            flow.events += other.events;
            flow.memtop_events += other.memtop_events;
        }
        self.held += other.held;
        self.failed += other.failed;
    }

    fn flow(&mut self, is_alloc: bool) -> &mut Flow {
        if is_alloc { &mut self.allocated } else { &mut self.freed }
    }
}

pub type SumsByThread = FxHashMap<u32, Sums>;

#[derive(Default)]
struct Chapter {
    sums: Vec<(u32, Sums)>,
    /// The releases of pages that are older than the chapter, which count only in a range that has
    /// their birth.
    older: Vec<(i64, u32, u32)>,
}

#[derive(Default)]
pub struct History {
    times: Column,
    /// From the lowest bit: whether it is a release, the thread, and the rest of the entry.
    tags: Column,
    /// For a release, how long the pages lived.
    ages: Column,
    /// See [`super::threads::Threads::finish`].
    threads: Vec<Option<u32>>,
    chapters: Vec<Chapter>,
}

impl History {
    pub fn push(&mut self, time: i64, entry: Entry) {
        let (is_release, thread, rest, age) = match entry {
            Entry::Release { thread, pages, born } => (1, thread, pages.into(), time - born),
            Entry::Event { thread, credited, is_alloc, order, has_failed } => {
                let credited = credited.map_or(0, |credited| i64::from(credited) + 1);
                (
                    0,
                    thread,
                    i64::from(is_alloc)
                        | i64::from(has_failed) << 1
                        | i64::from(order) << 2
                        | credited << 10,
                    0,
                )
            }
        };
        self.times.push(time);
        self.tags.push(is_release | i64::from(thread) << 1 | rest << (THREAD_BITS + 1));
        self.ages.push(age);
    }

    fn entry(&self, index: usize, time: i64, tag: i64) -> Entry {
        let (thread, rest) =
            ((tag >> 1) as u32 & ((1 << THREAD_BITS) - 1), tag >> (THREAD_BITS + 1));
        if tag & 1 == 1 {
            return Entry::Release {
                thread,
                pages: rest as u32,
                born: time - self.ages.get(index),
            };
        }
        let credited = ((rest >> 10) as u32).checked_sub(1);
        Entry::Event {
            thread,
            credited,
            is_alloc: rest & 1 != 0,
            has_failed: rest & 2 != 0,
            order: (rest >> 2) as u8,
        }
    }

    /// Gives each entry's time and its true thread, if the filters keep that.
    #[inline(never)]
    fn scan(&self, entries: Range<usize>, visit: &mut dyn FnMut(i64, Option<u32>, Entry)) {
        let (mut times, mut tags) = (Vec::new(), Vec::new());
        self.times.read(entries.clone(), &mut times);
        self.tags.read(entries.clone(), &mut tags);
        for (index, (time, tag)) in entries.zip(times.into_iter().zip(tags)) {
            let entry = self.entry(index, time, tag);
            let (Entry::Event { thread, .. } | Entry::Release { thread, .. }) = entry;
            visit(time, self.threads[thread as usize], entry);
        }
    }

    /// Visits the entries that the filters keep.
    pub fn replay(&self, mut visit: impl FnMut(i64, u32, Entry)) {
        for start in (0..self.times.len()).step_by(CHAPTER) {
            self.scan(start..self.times.len().min(start + CHAPTER), &mut |time, thread, entry| {
                thread.into_iter().for_each(|thread| visit(time, thread, entry));
            });
        }
    }

    /// Adds to `sums`, and gives the releases of pages born before `begin`, which it leaves out.
    fn sum_entries(
        &self,
        entries: Range<usize>,
        begin: i64,
        sums: &mut SumsByThread,
    ) -> Vec<(i64, u32, u32)> {
        let mut older = Vec::new();
        self.scan(entries, &mut |_, thread, entry| {
            if let Entry::Event { credited: Some(credited), is_alloc, .. } = entry
                && let Some(credited) = self.threads[credited as usize]
            {
                sums.entry(credited).or_default().flow(is_alloc).memtop_events += 1;
            }
            let Some(thread) = thread else { return };
            let (sums, (held, net)) = (sums.entry(thread).or_default(), entry.changes());
            match entry {
                Entry::Release { pages, born, .. } if born < begin => {
                    return older.push((born, thread, pages));
                }
                Entry::Release { .. } => {}
                Entry::Event { is_alloc, has_failed, .. } => {
                    sums.flow(is_alloc).events += 1;
                    sums.flow(is_alloc).pages += net.abs();
                    sums.failed += i64::from(has_failed);
                }
            }
            sums.held += held;
        });
        older
    }

    /// Call once, after the last entry.
    pub fn close(&mut self, threads: Vec<Option<u32>>) {
        self.threads = threads;
        for start in (0..self.times.len() / CHAPTER).map(|chapter| chapter * CHAPTER) {
            let mut sums = SumsByThread::default();
            let older = self.sum_entries(start..start + CHAPTER, self.times.get(start), &mut sums);
            self.chapters.push(Chapter { sums: sums.into_iter().collect(), older });
        }
    }

    pub fn sums(&self, range: TimeRange) -> SumsByThread {
        let mut sums = SumsByThread::default();
        let (mut at, end) =
            (self.times.count_below(range.begin), self.times.count_through(range.end));
        while at < end {
            let next = end.min((at / CHAPTER + 1) * CHAPTER);
            if next - at == CHAPTER {
                let chapter = &self.chapters[at / CHAPTER];
                chapter
                    .sums
                    .iter()
                    .for_each(|(thread, part)| sums.entry(*thread).or_default().add(part));
                for (_, thread, pages) in
                    chapter.older.iter().filter(|(born, ..)| *born >= range.begin)
                {
                    sums.entry(*thread).or_default().held -= i64::from(*pages);
                }
            } else {
                self.sum_entries(at..next, range.begin, &mut sums);
            }
            at = next;
        }
        sums
    }
}
