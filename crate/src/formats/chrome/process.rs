//! A process across all dumps.

use super::dumps::{Dump, Dumps, Level, Member};
use super::recording::{Counter, Recording, Samples};
use crate::base::shorten;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A process in one dump.
#[derive(Clone, Copy)]
pub struct Appearance<'a> {
    /// The dump's number, from 1.
    pub number: usize,
    pub dump: &'a Dump,
    pub member: &'a Member,
}

pub struct Process<'a> {
    pub pid: i64,
    pub name: String,
    pub labels: String,
    /// For legends and sentences: `Renderer: Inbox (8818)`.
    pub title: String,
    /// Stands for it in another run: its name, and its place by pid among its namesakes.
    pub match_key: String,
    /// In time order.
    pub appearances: Vec<Appearance<'a>>,
    pub counters: BTreeMap<Counter, Samples>,
}

impl<'a> Process<'a> {
    /// Every process, by pid.
    pub fn all(mut recording: Recording, dumps: &'a Dumps) -> Vec<Self> {
        let mut appearances: FxHashMap<i64, Vec<Appearance<'a>>> = FxHashMap::default();
        for (dump, number) in dumps.list.iter().zip(1..) {
            for (&pid, member) in &dump.members {
                appearances.entry(pid).or_default().push(Appearance { number, dump, member });
            }
        }
        let mut namesakes: FxHashMap<String, usize> = FxHashMap::default();
        let process = |pid| {
            let name = recording.names.remove(&pid).unwrap_or_default();
            let labels = recording.labels.remove(&pid).unwrap_or_default();
            let short_name =
                shorten(if name.is_empty() { "Process" } else { &name }, 44).into_owned();
            let pages = if labels.is_empty() {
                String::new()
            } else {
                format!(": {}", shorten(&labels, 32))
            };
            let place = namesakes.entry(short_name.clone()).or_default();
            *place += 1;
            Self {
                title: format!("{short_name}{pages} ({pid})"),
                match_key: if *place == 1 { short_name } else { format!("{short_name} {place}") },
                appearances: appearances.remove(&pid).unwrap_or_default(),
                counters: recording.counters.remove(&pid).unwrap_or_default(),
                pid,
                name,
                labels,
            }
        };
        recording.pids.into_iter().map(process).collect()
    }

    /// The tracing service holds the trace, so it grows in every recording.
    pub fn is_tracer(&self) -> bool {
        self.name.contains("TracingService")
    }

    pub fn with_allocators(&self) -> impl DoubleEndedIterator<Item = Appearance<'a>> {
        self.appearances.iter().copied().filter(|appearance| !appearance.member.rows.is_empty())
    }

    /// Its dumps with allocators at the one level of detail that scores best; of equals, the more
    /// detailed. Levels charge the same bytes to different allocators, so only such a run can be
    /// compared.
    pub fn best_run(&self, score: fn(&[Appearance<'a>]) -> i64) -> Vec<Appearance<'a>> {
        let run =
            |level| self.with_allocators().filter(|it| it.dump.level == level).collect::<Vec<_>>();
        Level::BY_DETAIL.into_iter().map(run).max_by_key(|run| score(run)).unwrap_or_default()
    }

    /// Its two dumps of one level that lie furthest apart.
    pub fn widest_pair(&self) -> Option<[Appearance<'a>; 2]> {
        let run = self.best_run(|run| {
            if let [first, .., last] = run { last.dump.time - first.dump.time } else { -1 }
        });
        if let [first, .., last] = run[..] { Some([first, last]) } else { None }
    }
}
