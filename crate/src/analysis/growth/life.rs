//! Judges one life of a process: a run, or a part of it between two restarts.

use super::calm::Calm;
use super::climb::{Climb, Trial, WARM_UP_PART, warm_up_of};
use super::falls::{across_falls, before_shutdown};
use super::floor::{Floor, Line, OUTLIER};
use super::hints::{late_rise, rising_swings};
use super::samples::Samples;
use super::stats::{greatest, least};
use super::teeth::Troughs;
use super::threshold::Threshold;
use crate::analysis::{Doubt, Trend};
use crate::base::{TimeRange, Unit};

/// Fewer samples cannot show that nothing grows.
const MIN_SAMPLES: usize = 6;
/// A straight climb can show in fewer: surely in the first number, and possibly in the second.
const MIN_FOR_GROWTH: usize = 5;
const MIN_FOR_DOUBT: usize = 3;
/// With fewer samples to a tooth, they were taken before and after each collection.
const MIN_SAMPLES_A_TOOTH: f64 = 4.0;
/// Growth was released if less than this share of it is left at the end.
const RELEASED_SHARE: f64 = 0.1;

/// Levels are mirrored as in [`Samples`].
#[derive(Clone, Copy)]
pub struct Life {
    /// Without its shutdown.
    pub range: TimeRange,
    pub trend: Trend,
    pub doubt: Option<Doubt>,
    pub line: Line,
    pub warm_up_ns: Option<i64>,
    /// The floor at its start and at its end.
    pub first: f64,
    pub settled: f64,
    pub released: bool,
}

impl Life {
    pub fn too_short(samples: Samples<'_>, range: TimeRange) -> Self {
        let level = samples.level_at(range.end);
        Self {
            range,
            trend: Trend::TooShort,
            doubt: None,
            line: Line { origin: range.begin, level, per_ns: 0.0 },
            warm_up_ns: None,
            first: level,
            settled: level,
            released: false,
        }
    }

    /// `is_warm`: the range starts after the user's warm-up.
    pub fn judge(
        samples: Samples<'_>,
        whole: TimeRange,
        (min_change, unit): (f64, Unit),
        is_warm: bool,
    ) -> Self {
        let (mut slices, mut range) = (samples.slices(whole), whole);
        let count = slices.len();
        if count < MIN_FOR_DOUBT || slices.duration() == 0.0 {
            return Self::too_short(samples, whole);
        }
        let threshold = Threshold::new(min_change, unit, slices.levels[count / WARM_UP_PART]);
        let alive = (count >= MIN_SAMPLES).then(|| before_shutdown(&slices, threshold)).flatten();
        if let Some(alive) = alive.filter(|alive| *alive >= MIN_FOR_GROWTH) {
            range.end = (slices.times[alive] - 1).max(slices.times[alive - 1]);
            slices = slices.part(0..alive);
        }

        let views = Views::new(samples, range, slices, threshold, is_warm);
        let few = (count < MIN_FOR_GROWTH).then_some(Doubt::Scattered);
        let climb = views.climb().or_else(|| views.hint().filter(|_| count >= MIN_SAMPLES));
        let calm = Calm::new(views.calm_floor());
        let (first, settled) = (views.windows.levels[0], calm.settled());
        let life = Self { range, first, settled, ..Self::too_short(samples, whole) };
        match climb.map(|climb| climb.doubting(few)) {
            Some(climb) => life.climbing(climb, samples, whole.end),
            None if count < MIN_SAMPLES => Self::too_short(samples, whole),
            None => {
                let (trend, line, warm_up_ns) = calm.describe(threshold);
                Self { trend, line, warm_up_ns, ..life }
            }
        }
    }

    fn climbing(self, Climb { line, doubt }: Climb, samples: Samples<'_>, last_time: i64) -> Self {
        let TimeRange { begin, end } = self.range;
        // A straight line overshoots where growth slows, and the floor was never above the series.
        let lately = samples.highest(TimeRange { begin: end - (end - begin) / 16, end });
        let gain = line.at(end) - line.level;
        Self {
            trend: if doubt.is_some() { Trend::PossiblyGrowing } else { Trend::Growing },
            doubt,
            line,
            warm_up_ns: Some(line.origin),
            settled: self.settled.max(line.at(end)).min(lately.unwrap_or(samples.level_at(end))),
            released: samples.level_at(last_time) <= line.level + RELEASED_SHARE * gain
                && end < last_time,
            ..self
        }
    }

    pub fn duration(&self) -> i64 {
        self.range.end - self.range.begin
    }

    pub fn climbs(&self) -> bool {
        matches!(self.trend, Trend::Growing | Trend::PossiblyGrowing)
    }
}

/// The ways to see the floor of one life.
struct Views<'a> {
    samples: Samples<'a>,
    range: TimeRange,
    slices: Floor,
    windows: Floor,
    troughs: Option<Troughs>,
    threshold: Threshold,
    is_warm: bool,
}

impl<'a> Views<'a> {
    fn new(
        samples: Samples<'a>,
        range: TimeRange,
        slices: Floor,
        threshold: Threshold,
        is_warm: bool,
    ) -> Self {
        let (windows, troughs) = (slices.windows(), Troughs::of(&slices));
        Self { samples, range, slices, windows, troughs, threshold, is_warm }
    }

    /// The troughs of a sawtooth that is larger than any trend. Windows would beat against its
    /// teeth, and show trends that are not there.
    fn sawtooth(&self) -> Option<&Troughs> {
        self.troughs.as_ref().filter(|troughs| troughs.is_sawtooth && troughs.is_dwarfed())
    }

    fn calm_floor(&self) -> Floor {
        self.sawtooth().map_or_else(|| self.windows.without_dips(), |it| it.floor.clone())
    }

    fn climb(&self) -> Option<Climb> {
        if self.sawtooth().is_some() {
            return self.climb_of_troughs();
        }
        let views: [&dyn Fn() -> Option<Climb>; 4] = [
            &|| self.climb_of(&self.windows),
            &|| self.climb_of_troughs(),
            &|| across_falls(&self.windows, self.threshold),
            &|| self.climb_of(&self.samples.above_dips(self.range)?),
        ];
        let is_sawtooth = self.troughs.as_ref().is_some_and(|troughs| troughs.is_sawtooth);
        let order = if is_sawtooth { [1, 0, 2, 3] } else { [0, 1, 2, 3] };
        Climb::best(order.into_iter().filter_map(|view| views[view]()))
    }

    fn trial(&self, floor: &Floor) -> Trial {
        Trial::new(floor, self.threshold, self.slices.duration())
    }

    fn climb_of(&self, floor: &Floor) -> Option<Climb> {
        self.trial(floor).climb(if self.is_warm { 0 } else { warm_up_of(floor) })
    }

    fn climb_of_troughs(&self) -> Option<Climb> {
        let Troughs { floor, height, period, .. } = self.troughs.as_ref()?;
        let run = self.slices.duration();
        let warm_at = self.slices.times[0] + run as i64 / WARM_UP_PART as i64;
        let warm = floor.times.partition_point(|time| !self.is_warm && *time < warm_at);
        let warm = warm.min(floor.len().saturating_sub(MIN_FOR_GROWTH - 1));
        // Teeth that are small beside the trend are noise, and the windows see more.
        let later = &floor.levels[warm..];
        if greatest(later) - least(later) > OUTLIER * height {
            return None;
        }
        let climb = self.trial(floor).climb(warm)?;

        // A sample misses the bottom of a tooth by up to what it climbs between two samples.
        let samples_a_tooth = self.samples.points.indexes(self.range).len() as f64 * period / run;
        let is_sampled = !self.samples.holds && samples_a_tooth >= MIN_SAMPLES_A_TOOTH;
        let rise = climb.line.at(floor.last().0) - climb.line.level;
        Some(
            climb.doubting((is_sampled && rise < height / samples_a_tooth).then_some(Doubt::Small)),
        )
    }

    fn hint(&self) -> Option<Climb> {
        // A lone sample at the end may be a spike, if the run is long enough to tell.
        let has_slices = self.slices.len() > self.windows.len();
        late_rise(&self.windows, 1, self.threshold)
            .or_else(|| late_rise(&self.slices, 1 + usize::from(has_slices), self.threshold))
            .or_else(|| rising_swings(&self.windows, self.threshold))
    }
}
