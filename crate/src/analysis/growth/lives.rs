//! Cuts a run at its restarts, and makes one verdict of those on its lives.

use super::life::Life;
use super::samples::Samples;
use super::stats::median;
use super::teeth::teeth;
use crate::analysis::limits::NEAR_SHARE;
use crate::analysis::{Doubt, Trend};
use crate::base::TimeRange;

/// A killed process loses at least this share of its limit, within this many slices.
const MIN_KILL_SHARE: f64 = 0.25;
const MAX_KILL_SLICES: usize = 2;
/// Lives that climb are growth if they fill the first share of the judged time, and a doubt if they
/// fill the second. Less is what chance gives among many lives.
const GROWING_SHARE: f64 = 0.5;
const DOUBTFUL_SHARE: f64 = 0.25;
/// A life was cut short if it lasted less than this share of one that settled.
const CUT_SHORT_SHARE: f64 = 0.75;

/// The first moment of a new life.
#[derive(Clone, Copy)]
pub struct Birth {
    pub time: i64,
    pub follows_kill: bool,
}

/// The sudden falls from the limit: each is a process that was killed there.
pub fn kills_at(limit: f64, samples: Samples<'_>, whole: TimeRange) -> Vec<Birth> {
    let slices = samples.slices(whole);
    let falls = teeth(&slices, MIN_KILL_SHARE * limit).into_iter().filter_map(|tooth| {
        let halfway = slices.levels[tooth.peak] - tooth.fall(&slices) / 2.0;
        let low = (tooth.peak..=tooth.trough).find(|&index| slices.levels[index] < halfway)?;
        let end = slices.times.get(low + 1).map_or(whole.end, |next| next - 1);
        let mut around = samples.points.indexes(TimeRange { begin: slices.times[low - 1], end });
        let time = samples.points.time(around.find(|&index| samples.level(index) < halfway)?);
        let begin = slices.times[low.saturating_sub(MAX_KILL_SLICES)];
        let last_high = samples.highest(TimeRange { begin, end: time })?;
        (last_high >= (1.0 - NEAR_SHARE) * limit).then_some(Birth { time, follows_kill: true })
    });
    falls.collect()
}

pub struct Lives {
    /// Those long enough to judge, in order, and whether each was killed.
    judged: Vec<(Life, bool)>,
}

impl Lives {
    /// `None` if the lives are so brief that less than half of the run can be judged in them.
    /// `births` lie in `whole`, in order.
    pub fn of(
        samples: Samples<'_>,
        whole: TimeRange,
        births: &[Birth],
        judge: impl Fn(TimeRange) -> Life,
    ) -> Option<Self> {
        let begins = [whole.begin].into_iter().chain(births.iter().map(|birth| birth.time));
        let ends = births.iter().map(|birth| (birth.time - 1, birth.follows_kill));
        let lives =
            begins.zip(ends.chain([(whole.end, false)])).map(|(begin, (end, was_killed))| {
                let mut life = judge(TimeRange { begin, end });
                // The kill settles whether it would have stopped by itself.
                if was_killed && life.climbs() {
                    (life.trend, life.doubt) = (Trend::Growing, None);
                }
                (life, was_killed)
            });
        let mut judged: Vec<_> = lives.filter(|(life, _)| life.trend != Trend::TooShort).collect();
        let covered: i64 = judged.iter().map(|(life, _)| life.duration()).sum();
        if judged.is_empty() || covered < (whole.end - whole.begin) / 2 {
            return None;
        }

        let calm = judged.iter().map(|(life, _)| *life).filter(|life| !life.climbs());
        if let Some(model) = calm.max_by_key(Life::duration) {
            let peak = |life: &Life| samples.highest(life.range).unwrap_or(life.settled);
            let ceiling = peak(&model) + NEAR_SHARE * peak(&model).abs();
            let was_warming_up = |life: &Life| {
                let is_short = (life.duration() as f64) < CUT_SHORT_SHARE * model.duration() as f64;
                life.climbs() && is_short && peak(life) <= ceiling
            };
            judged.retain(|(life, was_killed)| *was_killed || !was_warming_up(life));
        }
        Some(Self { judged })
    }

    pub fn all(&self) -> impl Iterator<Item = &Life> + Clone {
        self.judged.iter().map(|(life, _)| life)
    }

    /// The life that speaks for the run, and the number that climb.
    pub fn verdict(&self) -> Option<(Life, usize)> {
        let time_of = |is_counted: &dyn Fn(&Life) -> bool| {
            self.all()
                .filter(|life| is_counted(life))
                .map(|life| life.duration() as f64)
                .sum::<f64>()
        };
        let grows = |life: &Life| life.trend == Trend::Growing;
        let (last, whole) = (self.all().last()?, time_of(&|_| true));
        let is_growing = grows(last) || time_of(&grows) >= GROWING_SHARE * whole;
        let is_doubtful = last.climbs() || time_of(&Life::climbs) >= DOUBTFUL_SHARE * whole;
        let speakers = self.all().filter(|life| match (is_growing, is_doubtful) {
            (true, _) => grows(life),
            (false, true) => life.climbs(),
            (false, false) => !life.climbs(),
        });
        let mut life = *speakers.clone().max_by_key(|life| life.duration())?;
        if life.climbs() {
            life.line.per_ns = median(speakers.map(|life| life.line.per_ns));
            life.released = false;
        }
        if life.climbs() && !is_growing {
            (life.trend, life.doubt) =
                (Trend::PossiblyGrowing, life.doubt.or(Some(Doubt::SomeLives)));
        }
        // Later lives warm up too, but nothing before them was left out.
        life.warm_up_ns = self.all().next()?.warm_up_ns;
        Some((life, self.all().filter(|life| life.climbs()).count()))
    }
}
