//! Divides a process's working time into equal steps.
//!
//! A server may idle for most of a recording, and a tracer may stall it for seconds. Neither says
//! anything about how long a block should live, so a long pause counts as a short one.

use crate::base::TimeRange;
use crate::model::Ledger;
use crate::store::Column;

pub const STEPS: usize = 240;
/// A pause counts for at most one of this many parts of the process's life.
const PAUSE_PARTS: i64 = 256;
/// Start-up is over after the first of this many parts of the life, pauses and all.
const START_UP_PARTS: f64 = 10.0;

pub struct Progress {
    /// The first event of each step but the first.
    edges: Vec<usize>,
    first_event_after_start_up: usize,
}

impl Progress {
    pub fn of(ledger: &Ledger, owner: u32, life: TimeRange) -> Self {
        let length = life.end - life.begin;
        let (tick, pause) = (ledger.tick_ns.max(1), length / PAUSE_PARTS);
        let stretches = busy_stretches(ledger.accounts[owner as usize].bytes.times(), tick, pause);
        let counted = |stretch: &TimeRange| (stretch.end - stretch.begin + pause) as f64;
        let step = (stretches.iter().map(counted).sum::<f64>() - pause as f64) / STEPS as f64;

        let (mut edges, mut worked) = (Vec::with_capacity(STEPS), 0.0);
        for stretch in &stretches {
            while let offset = (edges.len() + 1) as f64 * step - worked
                && offset < counted(stretch)
                && edges.len() + 1 < STEPS
            {
                edges.push(events_before(ledger, stretch.begin, offset));
            }
            worked += counted(stretch);
        }
        let start_up = events_before(ledger, life.begin, length as f64 / START_UP_PARTS);
        Self { edges, first_event_after_start_up: start_up }
    }

    pub fn step_of(&self, event: usize) -> usize {
        self.edges.partition_point(|&edge| edge <= event)
    }

    pub fn edges(&self) -> &[usize] {
        &self.edges
    }

    pub fn is_in_start_up(&self, event: usize) -> bool {
        event < self.first_event_after_start_up
    }
}

/// The runs of events that have no gap longer than a tick and a pause.
fn busy_stretches(times: &Column, tick: i64, pause: i64) -> Vec<TimeRange> {
    let (mut stretches, mut next) = (Vec::new(), 0);
    while next < times.len() {
        let begin = times.get(next);
        let mut last = begin;
        while let reached = times.count_through(last.saturating_add(tick + pause))
            && reached > next
        {
            (next, last) = (reached, times.get(reached - 1));
        }
        stretches.push(TimeRange { begin, end: last + tick });
    }
    stretches
}

/// How many events came before a moment. Those that share a time are spread evenly over its tick.
fn events_before(ledger: &Ledger, origin: i64, offset: f64) -> usize {
    let times = ledger.total.bytes.times();
    let through = times.count_through(origin.saturating_add(offset as i64));
    let Some(stamp) = through.checked_sub(1).map(|last| times.get(last)) else { return 0 };
    let until_next = if through < times.len() { times.get(through) - stamp } else { i64::MAX };
    let tick = ledger.tick_ns.max(1).min(until_next);
    let share = (((origin - stamp) as f64 + offset) / tick as f64).min(1.0);
    let first = times.count_below(stamp);
    first + ((through - first) as f64 * share) as usize
}
