//! What the heaviest sites held over time.

use super::{SiteId, StackAnalysis};
use crate::base::TimeRange;
use crate::base::options::Selection;
use crate::model::{Ledger, PageRun, StackId, StackSnapshot, Weighing};
use crate::store::{Column, Points};
use std::rc::Rc;

/// Sites are taken from those that are live at the end, and then from those at the peak.
const SITES_AT_END: usize = 5;
const SITES_AT_PEAK: usize = 2;
/// Paired events are sampled at this many moments, which is more than a chart has pixels.
const SAMPLES: i64 = 2048;

pub struct SiteHistory {
    /// The heaviest of the site's stacks.
    pub stack: StackId,
    /// In bytes, or where the profile has none, in what it counts.
    pub points: Points,
}

/// The level of each site at each moment, kept as its change from the moment before.
struct Changes {
    times: Vec<i64>,
    by_site: Vec<Vec<i64>>,
}

impl Changes {
    fn new(times: Vec<i64>, sites: usize) -> Self {
        Self { by_site: vec![vec![0; times.len() + 1]; sites], times }
    }

    fn hold(&mut self, site: usize, moments: std::ops::Range<usize>, size: i64) {
        let changes = &mut self.by_site[site];
        changes[moments.start] = changes[moments.start].wrapping_add(size);
        changes[moments.end] = changes[moments.end].wrapping_sub(size);
    }
}

impl StackAnalysis {
    /// Empty where the profile has no time.
    pub fn histories(&self, duration_ns: i64) -> Vec<SiteHistory> {
        if !self.follows_range() || duration_ns <= 0 {
            return Vec::new();
        }
        let top = self.top_sites();
        let place = |stack: StackId| {
            let site = self.index.site_id(stack);
            top.iter().position(|(known, _)| Some(*known) == site)
        };
        let changes = match (&*self.profile.source, &self.ledger) {
            (Weighing::Ledger, Some(ledger)) => of_blocks(ledger, duration_ns, top.len(), place),
            (Weighing::Pages(runs), _) => of_pages(runs, duration_ns, top.len(), place),
            (Weighing::Snapshots(all), _) => self.of_snapshots(all, top.len(), place),
            _ => return Vec::new(),
        };
        let times = Rc::new(changes.times.into_iter().collect::<Column>());
        let history = |(&(_, stack), changes): (&(SiteId, StackId), Vec<i64>)| {
            let levels = changes[..times.len()].iter().scan(0_i64, |level, change| {
                *level = level.wrapping_add(*change);
                Some(*level)
            });
            let points = Points::integers(times.clone(), levels.collect::<Column>());
            SiteHistory { stack, points }
        };
        top.iter().zip(changes.by_site).map(history).collect()
    }

    fn top_sites(&self) -> Vec<(SiteId, StackId)> {
        let mut top = Vec::<(SiteId, StackId)>::new();
        for (selection, most) in [(Selection::Live, SITES_AT_END), (Selection::Peak, SITES_AT_PEAK)]
        {
            let sites = self.sites(&self.weigh(selection, TimeRange::ALL));
            let known = sites.iter().filter_map(|sum| Some((sum.site?, sum.heaviest_stack)));
            for (site, stack) in known.take(most) {
                if top.iter().all(|(taken, _)| *taken != site) {
                    top.push((site, stack));
                }
            }
        }
        top
    }

    fn of_snapshots(
        &self,
        all: &[StackSnapshot],
        sites: usize,
        place: impl Fn(StackId) -> Option<usize>,
    ) -> Changes {
        let mut changes = Changes::new(all.iter().map(|snapshot| snapshot.time).collect(), sites);
        for (moment, snapshot) in all.iter().enumerate() {
            for &(stack, weight) in &snapshot.live {
                if let Some(site) = place(stack) {
                    changes.hold(site, moment..moment + 1, self.profile.measures.size(weight));
                }
            }
        }
        changes
    }
}

fn even_times(duration_ns: i64) -> Vec<i64> {
    let time = |sample: i64| i128::from(duration_ns) * i128::from(sample) / i128::from(SAMPLES);
    let mut times: Vec<i64> = (0..=SAMPLES).map(|sample| time(sample) as i64).collect();
    times.dedup();
    times
}

fn of_blocks(
    ledger: &Ledger,
    duration_ns: i64,
    sites: usize,
    place: impl Fn(StackId) -> Option<usize>,
) -> Changes {
    let levels = &ledger.total.bytes;
    let events_through = |time: i64| (levels.times().count_through(time), time);
    let mut moments: Vec<_> = even_times(duration_ns).into_iter().map(events_through).collect();
    // A spike can be shorter than the time between two samples.
    moments.extend(levels.peak(0..levels.len()).map(|event| (event + 1, levels.time(event))));
    moments.sort_unstable();
    let (events, times): (Vec<usize>, Vec<i64>) = moments.into_iter().unzip();

    let mut changes = Changes::new(times, sites);
    let mut born = 0;
    let is_top = |site| place(StackId::of_site(site)).is_some();
    ledger.visit_lives_at(&events, is_top, |life| {
        while events.get(born).is_some_and(|&seen| seen <= life.born) {
            born += 1;
        }
        if let Some(site) = place(StackId::of_site(life.site)) {
            changes.hold(site, born..events.partition_point(|&seen| seen <= life.freed), life.size);
        }
    });
    changes
}

fn of_pages(
    runs: &[PageRun],
    duration_ns: i64,
    sites: usize,
    place: impl Fn(StackId) -> Option<usize>,
) -> Changes {
    let mut changes = Changes::new(even_times(duration_ns), sites);
    for run in runs {
        if let Some(site) = place(run.stack) {
            let [born, freed] = [run.born, run.freed.unwrap_or(i64::MAX)]
                .map(|time| changes.times.partition_point(|&sample| sample < time));
            changes.hold(site, born..freed, run.pages.into());
        }
    }
    changes
}
