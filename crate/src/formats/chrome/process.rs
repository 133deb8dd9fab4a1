//! A process across all dumps.

use super::capture::{Capture, Counter, Samples};
use super::dump::{Dump, Level, Member};
use super::dumps::Dumps;
use crate::base::shorten;
use crate::model::Subject;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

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
    /// Its key is its name, and its place by pid among its namesakes.
    pub subject: Rc<Subject>,
    /// In time order.
    pub appearances: Vec<Appearance<'a>>,
    pub counters: BTreeMap<Counter, Samples>,
}

impl<'a> Process<'a> {
    /// Every process, by pid.
    pub fn all(mut capture: Capture, dumps: &'a Dumps) -> Vec<Self> {
        let mut appearances: FxHashMap<i64, Vec<Appearance<'a>>> = FxHashMap::default();
        for (dump, number) in dumps.list.iter().zip(1..) {
            for (&pid, member) in &dump.members {
                appearances.entry(pid).or_default().push(Appearance { number, dump, member });
            }
        }
        let mut namesakes: FxHashMap<String, usize> = FxHashMap::default();
        let process = |pid: i64| {
            let name = capture.names.remove(&pid).unwrap_or_default();
            let labels = capture.labels.remove(&pid).unwrap_or_default();
            let short_name =
                shorten(if name.is_empty() { "Process" } else { &name }, 44).into_owned();
            let pages = if labels.is_empty() {
                String::new()
            } else {
                format!(": {}", shorten(&labels, 32))
            };
            let place = namesakes.entry(short_name.clone()).or_default();
            *place += 1;
            let subject = Subject {
                id: pid.to_string(),
                name: format!("{short_name}{pages} ({pid})"),
                key: Some(if *place == 1 { short_name } else { format!("{short_name} {place}") }),
                pid: Some(pid),
                // The tracing service holds the trace, so it grows in every recording.
                is_tracer: name.contains("TracingService"),
            };
            Self {
                subject: Rc::new(subject),
                appearances: appearances.remove(&pid).unwrap_or_default(),
                counters: capture.counters.remove(&pid).unwrap_or_default(),
                pid,
                name,
                labels,
            }
        };
        capture.pids.into_iter().map(process).collect()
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
