//! Answers a selection from paired events, snapshots or a list of leaks.

use super::{StackAnalysis, Weighed};
use crate::base::TimeRange;
use crate::base::options::Selection;
use crate::model::{Ledger, PageRun, StackId, StackSnapshot, Weighing, Weight};

/// By stack.
struct Sums(Vec<Weight>);

impl Sums {
    fn add(&mut self, stack: StackId, weight: Weight) {
        self.0[stack.index()] += weight;
    }

    fn add_all(&mut self, weights: &[(StackId, Weight)]) {
        weights.iter().for_each(|&(stack, weight)| self.add(stack, weight));
    }

    fn subtract_all(&mut self, weights: &[(StackId, Weight)]) {
        weights.iter().for_each(|&(stack, weight)| self.add(stack, -weight));
    }
}

impl StackAnalysis {
    pub(super) fn weigh_afresh(&self, selection: Selection, range: TimeRange) -> Weighed {
        let mut sums = Sums(vec![Weight::default(); self.stacks().count()]);
        let warm_up = self.warm_up_ns.filter(|_| selection == Selection::Growth).unwrap_or(0);
        let births = TimeRange { begin: range.begin.max(warm_up), ..range };
        match (&*self.profile.source, &self.ledger) {
            (Weighing::Ledger, Some(ledger)) => blocks(ledger, selection, births, &mut sums),
            (Weighing::Ledger, None) => {}
            (Weighing::Pages(runs), _) => pages(runs, selection, births, &mut sums),
            (Weighing::Snapshots(all), _) => self.snapshots(all, selection, range, &mut sums),
            (Weighing::LeakCheck(check), _) => {
                check.records.iter().for_each(|record| sums.add(record.stack, record.weight));
            }
        }
        self.gathered(selection, sums)
    }

    /// What an owner's stacks hold at the end of a stretch, less what they held before it.
    pub(super) fn net_change(&self, ledger: &Ledger, owner: u32, stretch: TimeRange) -> Weighed {
        let mut sums = Sums(vec![Weight::default(); self.stacks().count()]);
        let events = ledger.events_in(stretch);
        for (moment, count) in [(events.start, -1), (events.end, 1)] {
            for block in ledger.survivors(0..moment, moment).filter(|it| it.owner == owner) {
                sums.add(StackId::of_site(block.site), Weight { bytes: count * block.size, count });
            }
        }
        self.gathered(Selection::Growth, sums)
    }

    fn gathered(&self, selection: Selection, sums: Sums) -> Weighed {
        let all = self.stacks().ids().zip(sums.0);
        let by_stack: Vec<_> = all.filter(|(_, weight)| *weight != Weight::default()).collect();
        Weighed { selection, total: by_stack.iter().map(|(_, weight)| *weight).sum(), by_stack }
    }

    fn snapshots(
        &self,
        all: &[StackSnapshot],
        selection: Selection,
        range: TimeRange,
        sums: &mut Sums,
    ) {
        let (earlier, rest) = all.split_at(all.partition_point(|it| it.time < range.begin));
        let within = &rest[..rest.partition_point(|it| it.time <= range.end)];
        let (Some(first), Some(last)) = (within.first(), within.last()) else { return };
        match selection {
            Selection::Live => sums.add_all(&last.live),
            Selection::Peak => {
                let size = |snapshot: &&StackSnapshot| {
                    self.profile.measures.size(snapshot.live.iter().map(|it| it.1).sum())
                };
                // Of equals, `max_by_key` gives the last.
                sums.add_all(&within.iter().rev().max_by_key(size).unwrap_or(last).live);
            }
            Selection::Growth => {
                sums.add_all(&last.live);
                sums.subtract_all(&first.live);
            }
            Selection::Allocated => {
                let before = earlier.last().and_then(|snapshot| snapshot.allocated.as_deref());
                sums.add_all(last.allocated.as_deref().unwrap_or_default());
                sums.subtract_all(before.unwrap_or_default());
            }
        }
    }
}

fn blocks(ledger: &Ledger, selection: Selection, range: TimeRange, sums: &mut Sums) {
    let mut add = |site, bytes| sums.add(StackId::of_site(site), Weight { bytes, count: 1 });
    let events = ledger.events_in(range);
    let born = match selection {
        Selection::Allocated => {
            return ledger.visit_lives(events, |it| add(it.site, it.size));
        }
        Selection::Live | Selection::Growth => events,
        Selection::Peak => {
            // The level with which the range opens may be its highest.
            let held = events.start.saturating_sub(1)..events.end;
            0..ledger.total.bytes.peak(held).map_or(0, |event| event + 1)
        }
    };
    ledger.survivors(born.clone(), born.end).for_each(|it| add(it.site, it.size));
}

fn pages(runs: &[PageRun], selection: Selection, range: TimeRange, sums: &mut Sums) {
    let births = match selection {
        Selection::Peak => TimeRange { begin: 0, end: peak_time(runs, range) },
        _ => range,
    };
    let is_counted = |run: &&PageRun| {
        let outlives = run.freed.is_none_or(|freed| freed > births.end);
        (births.begin..=births.end).contains(&run.born)
            && (outlives || selection == Selection::Allocated)
    };
    for run in runs.iter().filter(is_counted) {
        sums.add(run.stack, Weight { bytes: 0, count: run.pages.into() });
    }
}

/// The first moment in the range at which the most pages are live.
fn peak_time(runs: &[PageRun], range: TimeRange) -> i64 {
    let births = runs.iter().map(|run| (run.born, i64::from(run.pages)));
    let deaths = runs.iter().filter_map(|run| Some((run.freed?, -i64::from(run.pages))));
    let changes = births.chain(deaths).filter(|(time, _)| *time <= range.end);
    let mut changes: Vec<_> = changes.map(|(time, by)| (time.max(range.begin), by)).collect();
    changes.sort_unstable();
    let (mut level, mut highest, mut peak) = (0, 0, range.begin);
    for (time, change) in changes {
        level += change;
        if level > highest {
            (highest, peak) = (level, time);
        }
    }
    peak
}
