//! The facts of one trace.

use super::{
    Allocations, Completeness, Coverage, Leftovers, Particulars, Profile, Restart, Series,
    Snapshots, Subject, Timeline,
};
use crate::base::{Clock, Log, TimeRange};
use crate::store::Column;
use std::rc::Rc;

/// A moment that concerns every series.
#[derive(Clone)]
pub struct Mark {
    pub time: i64,
    pub label: Rc<str>,
    /// The tracer lost events here.
    pub is_loss: bool,
}

/// The single records behind the series.
pub trait Events {
    fn times(&self) -> &Column;
    fn describe(&self, index: usize) -> String;
}

/// Made by a [`RecordingBuilder`](super::RecordingBuilder), and unchanged after that.
#[derive(Default)]
pub struct Recording {
    pub name: String,
    pub format: &'static str,
    pub log: Log,
    pub completeness: Completeness,
    /// From time zero to the last record; `None` where the file has no clock.
    pub duration_ns: Option<i64>,
    pub clock: Clock,
    /// The processes that have series or snapshots of their own parts, the one that matters most first.
    pub processes: Vec<Rc<Subject>>,
    /// None is empty, and no two share an id.
    pub series: Vec<Series>,
    pub allocations: Option<Rc<Allocations>>,
    pub leftovers: Option<Leftovers>,
    /// The call stacks, and what each holds.
    pub profile: Option<Profile>,
    /// For the modules of the stacks that lacked names, or were given symbols.
    pub coverage: Vec<Coverage>,
    pub snapshots: Option<Rc<dyn Snapshots>>,
    pub timeline: Option<Timeline>,
    /// In time order.
    pub marks: Vec<Mark>,
    /// In time order.
    pub restarts: Vec<Restart>,
    pub events: Option<Rc<dyn Events>>,
    pub particulars: Particulars,
}

impl Recording {
    /// Cuts a range to the run. One that lies wholly after it ends before it begins, and holds nothing.
    pub fn within_run(&self, range: TimeRange) -> TimeRange {
        let last_point = || self.series.iter().filter_map(|each| each.points.times().last()).max();
        let end = self.duration_ns.or_else(last_point).unwrap_or(0);
        TimeRange { begin: range.begin.max(0), end: range.end.min(end) }
    }
}
