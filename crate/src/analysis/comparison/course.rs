//! How the floor of a judged series moved: measured on its samples, or else read off its verdict.

use crate::analysis::Trend;
use crate::analysis::summary::{Judged, RunSummary, Samples, SeriesSummary};
use crate::base::TimeRange;

/// Enough to resolve a restart, and few enough for each to hold a collector's trough.
const WINDOWS: usize = 24;

/// Times are ages, in nanoseconds from the series' first sample. Levels are mirrored where falling
/// does the harm, so that up is always worse.
pub struct Course<'a> {
    pub series: &'a SeriesSummary,
    pub judged: Judged,
    /// Its age at the end of the run, before any shutdown.
    pub end: f64,
    /// From and to which age it grew. For a series that does not, its whole life.
    pub growth: (f64, f64),
}

impl<'a> Course<'a> {
    /// `evidence` is the stretch that its growth finding names.
    pub fn of(
        series: &'a SeriesSummary,
        run: &RunSummary,
        evidence: Option<TimeRange>,
    ) -> Option<Self> {
        let whole_run = TimeRange { begin: 0, end: run.duration_ns.unwrap_or(0.0) as i64 };
        let life = series.samples.as_ref().map_or(whole_run, |samples| samples.life);
        let age = |time: i64| time.saturating_sub(life.begin).max(0) as f64;
        let TimeRange { begin, end } = evidence.unwrap_or(life);
        let growth = (age(begin), age(end));
        Some(Self { series, judged: series.judged?, end: age(life.end), growth })
    }

    pub fn is_measured(&self) -> bool {
        self.series.samples.is_some()
    }

    fn sign(&self) -> f64 {
        if self.judged.falls { -1.0 } else { 1.0 }
    }

    pub fn settled(&self) -> f64 {
        self.sign() * self.judged.settled
    }

    /// The floor of its last third, which wanders less than that of its end.
    pub fn usual_floor(&self) -> f64 {
        let mut floors = self.floors::<7>(self.end * 2.0 / 3.0, self.end);
        *floors.select_nth_unstable_by(3, f64::total_cmp).1
    }

    /// Up to `end`.
    pub fn highest(&self) -> f64 {
        self.windows::<1>(0.0, self.end)[0].1
    }

    pub fn peak(&self) -> f64 {
        self.sign() * self.series.peak()
    }

    /// What its fitted growth adds in this time.
    pub fn gain_in(&self, ns: f64) -> f64 {
        self.series.speed() * ns / 1e9
    }

    /// What its fitted growth added in all.
    pub fn gain(&self) -> f64 {
        self.gain_in(self.growth.1 - self.growth.0)
    }

    /// The least and the greatest level between two ages.
    fn extremes(&self, samples: &Samples, from: f64, to: f64) -> (f64, f64) {
        let [begin, end] = [from, to].map(|age| samples.life.begin.saturating_add(age as i64));
        let mut inside = samples.points.indexes(TimeRange { begin, end });
        if samples.holds || inside.is_empty() {
            inside.start = inside.start.saturating_sub(1);
            inside.end = inside.end.max(inside.start + 1);
        }
        let (min, max) = samples.points.extremes(inside).unwrap_or_default();
        if self.judged.falls { (-max, -min) } else { (min, max) }
    }

    /// The floor at an age, as far as the verdict tells.
    fn fitted(&self, age: f64) -> f64 {
        let warm_up = self.judged.warm_up_ns as f64;
        if self.series.rises() {
            let (from, to) = self.growth;
            self.settled() - self.gain_in(to - age.max(from).min(to))
        } else if self.judged.trend == Trend::Flat || age >= warm_up {
            self.settled()
        } else {
            let start = if self.judged.falls { -self.series.max } else { self.series.min };
            start + (self.settled() - start) * age / warm_up
        }
    }

    /// The least and the greatest level in each of some equal parts of a stretch.
    fn windows<const PARTS: usize>(&self, from: f64, to: f64) -> [(f64, f64); PARTS] {
        let edge = |part: usize| from + (to - from) * part as f64 / PARTS as f64;
        std::array::from_fn(|part| match &self.series.samples {
            Some(samples) => self.extremes(samples, edge(part), edge(part + 1)),
            None => (self.fitted(edge(part)), self.fitted(edge(part + 1))),
        })
    }

    /// The floor in each of some equal parts of a stretch.
    pub fn floors<const PARTS: usize>(&self, from: f64, to: f64) -> [f64; PARTS] {
        self.windows(from, to).map(|(floor, _)| floor)
    }

    /// What the floor gains over a stretch, from its first quarter to its last.
    pub fn rise(&self, from: f64, to: f64) -> f64 {
        let [first, _, _, last] = self.floors(from, to);
        (last - first) * 4.0 / 3.0
    }

    /// The most that the floor gains within a stretch, even if it is given back.
    pub fn greatest_climb(&self, from: f64, to: f64) -> f64 {
        let (mut lowest, mut climb) = (f64::INFINITY, 0.0_f64);
        for floor in self.floors::<WINDOWS>(from, to) {
            lowest = lowest.min(floor);
            climb = climb.max(floor - lowest);
        }
        climb
    }

    /// How far it goes above a level that it later comes back to. Two windows may go further, as a
    /// start-up or a lone spike does.
    pub fn swing(&self) -> f64 {
        if !self.is_measured() {
            return (self.peak() - self.settled()).max(0.0);
        }
        let windows = self.windows::<WINDOWS>(0.0, self.end);
        let (mut later_floor, mut swings) = (windows[WINDOWS - 1].0, Vec::new());
        for &(floor, top) in windows[..WINDOWS - 1].iter().rev() {
            swings.push(top - later_floor);
            later_floor = later_floor.min(floor);
        }
        swings.select_nth_unstable_by(2, |left, right| right.total_cmp(left)).1.max(0.0)
    }
}
