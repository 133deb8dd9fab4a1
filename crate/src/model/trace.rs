use super::{Finding, Ledger, Panel, Series, Snapshots, Table};
use crate::base::{Cell, Clock, Log, Unit, utc};
use crate::store::Column;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone)]
pub struct Total {
    pub id: &'static str,
    pub label: &'static str,
    pub unit: Unit,
    pub value: Cell,
    /// Shown on the first screen.
    pub is_key: bool,
    /// A few words under a key figure: "at 2.1 s".
    pub remark: String,
}

impl Total {
    pub fn new(id: &'static str, label: &'static str, unit: Unit, value: impl Into<Cell>) -> Self {
        Self { id, label, unit, value: value.into(), is_key: false, remark: String::new() }
    }

    pub fn key(self, remark: impl Into<String>) -> Self {
        Self { is_key: true, remark: remark.into(), ..self }
    }
}

/// A moment marked across all panels.
#[derive(Clone)]
pub struct Mark {
    pub time: i64,
    pub label: Rc<str>,
    /// The tracer lost events here.
    pub is_loss: bool,
}

/// A set of panels of which one is shown at a time, such as a process.
#[derive(Clone, Serialize)]
pub struct Group {
    pub id: String,
    pub label: String,
}

/// Something that the reader had to choose, and the option that overrides it.
#[derive(Clone, Serialize)]
pub struct Guess {
    pub label: String,
    /// The key of one of the format's options.
    pub option: &'static str,
    /// The option's value that means what was chosen. A `PREFIX=` in it says which of several
    /// guesses is meant.
    pub value: String,
    /// Every value that could be chosen, with its label.
    pub choices: Vec<(String, String)>,
}

/// The single records behind the series, for the crosshair to describe.
pub trait Events {
    fn times(&self) -> &Column;
    fn describe(&self, index: usize) -> String;
}

#[derive(Default)]
pub struct Trace {
    /// The loader fills in the name, the format and the log.
    pub name: String,
    pub format: &'static str,
    pub log: Log,
    /// From time zero to the last record; `None` where the file has no clock.
    pub duration_ns: Option<i64>,
    pub clock: Clock,
    /// All but `duration_ns`, which reports add.
    pub totals: Vec<Total>,
    pub panels: Vec<Panel>,
    /// The one that matters most first. A finding's series overrules that.
    pub groups: Vec<Group>,
    /// What a group is: "Process".
    pub group_noun: &'static str,
    /// In time order.
    pub marks: Vec<Mark>,
    pub tables: Vec<Table>,
    /// The format's own. Growth is judged later, for all formats alike.
    pub findings: Vec<Finding>,
    /// What a reader must know to read the figures rightly.
    pub notes: Vec<String>,
    pub guesses: Vec<Guess>,
    pub ledger: Option<Rc<Ledger>>,
    pub events: Option<Rc<dyn Events>>,
    pub snapshots: Option<Rc<dyn Snapshots>>,
}

impl Trace {
    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    pub fn find_series(&self, id: &str) -> Option<&Series> {
        self.series().find(|series| series.id == id)
    }

    /// The format's totals and, unless they have one of their own, the duration.
    pub fn all_totals(&self) -> impl Iterator<Item = Total> {
        let duration =
            self.duration_ns.map(|ns| Total::new("duration_ns", "Duration", Unit::Ns, ns).key(""));
        self.totals
            .iter()
            .cloned()
            .chain(duration.filter(|duration| self.totals.iter().all(|own| own.id != duration.id)))
    }

    /// The first and the last moment in UTC, where the trace has dates.
    pub fn dates(&self) -> Option<[String; 2]> {
        let Clock::Epoch(epoch) = self.clock else { return None };
        Some([0, self.duration_ns?].map(|time| {
            let fraction = (epoch % 1_000_000_000 + time).rem_euclid(1_000_000_000);
            format!("{}.{fraction:09}Z", utc(epoch, time, "%Y-%m-%dT%H:%M:%S"))
        }))
    }

    /// Drops what has no points, and numbers a repeated id: names come from the file, so one may be
    /// "total".
    pub fn tidy(&mut self) {
        let mut ids = FxHashSet::default();
        for panel in &mut self.panels {
            panel.series.retain(|series| !series.points.is_empty());
            for series in &mut panel.series {
                let (id, mut copy) = (series.id.clone(), 1);
                while !ids.insert(series.id.clone()) {
                    copy += 1;
                    series.id = format!("{id} ({copy})");
                }
            }
        }
        self.panels.retain(|panel| !panel.series.is_empty() || !panel.lanes.is_empty());
    }
}
