//! Keeps the time as a log goes by. A log may have stamps of several kinds, and each series keeps
//! to the kind that it met first.

use super::source::Spot;
use super::stamps::Stamp;
use crate::base::Result;
use crate::base::limits::MAGNITUDE;
use crate::parse::dates::DAY;
use crate::parse::times::{Dates, on_nearest_day};

/// A [`Kind::Plain`] time is kept in millionths.
pub const PLAIN_STEP: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A day's id and a clock, until the calendar is known.
    Dated,
    Epoch,
    Clock,
    Elapsed,
    Plain,
}

/// A time since the program started. It starts again when the program does.
#[derive(Default)]
struct Uptime {
    latest: i64,
    earlier_runs: i64,
    steps: u64,
    steps_back: u64,
    /// Where each later run starts.
    restarts: Vec<i64>,
}

impl Uptime {
    fn advance(&mut self, time: i64) -> i64 {
        const MAX_RESTARTS: usize = 1_000;
        self.steps += 1;
        self.steps_back += u64::from(time < self.latest);
        if time < self.latest / 2 && self.restarts.len() < MAX_RESTARTS {
            self.earlier_runs = self.earlier_runs.saturating_add(self.latest);
            self.restarts.push(self.earlier_runs.saturating_add(time));
        }
        self.latest = time;
        self.earlier_runs.saturating_add(time)
    }
}

pub struct Clock {
    pub dates: Dates,
    /// By kind.
    now: [Option<i64>; 5],
    /// Of [`Kind::Elapsed`] and [`Kind::Plain`].
    uptimes: [Uptime; 2],
    pub latest: Option<Kind>,
    /// Where the latest stamp was written, if that line was kept.
    pub spot: Option<Spot>,
    /// How many stamps were not merely a number with a label such as `time`.
    pub written_stamps: u64,
}

impl Clock {
    pub fn new(date_order: Option<usize>) -> Self {
        let (dates, uptimes) = (Dates::new(date_order, None), Default::default());
        Self { dates, now: [None; 5], uptimes, latest: None, spot: None, written_stamps: 0 }
    }

    pub fn now(&self, kind: Kind) -> Option<i64> {
        self.now[kind as usize]
    }

    pub fn set(&mut self, stamp: Stamp<'_>, spot: Option<Spot>) -> Result<()> {
        let (kind, time) = match stamp {
            Stamp::Dated { clock: DAY.., .. } => return Ok(()),
            Stamp::Dated { before, clock, after } => {
                match self.dates.stamp_of(before, clock, after)? {
                    Some(stamp) => (Kind::Dated, stamp),
                    None => return Ok(()),
                }
            }
            Stamp::Epoch(time) => (Kind::Epoch, time),
            Stamp::Clock(time) => {
                (Kind::Clock, self.now(Kind::Clock).map_or(time, |now| on_nearest_day(time, now)))
            }
            Stamp::Elapsed(time) => (Kind::Elapsed, self.uptimes[0].advance(time)),
            Stamp::Plain(number) => {
                (Kind::Plain, self.uptimes[1].advance((number * PLAIN_STEP).round() as i64))
            }
        };
        if (-MAGNITUDE / 8..MAGNITUDE).contains(&time) {
            (self.now[kind as usize], self.latest, self.spot) = (Some(time), Some(kind), spot);
        }
        Ok(())
    }

    fn uptime(&self, kind: Kind) -> Option<&Uptime> {
        self.uptimes.get((kind as usize).checked_sub(Kind::Elapsed as usize)?)
    }

    /// A `time=0.53s` that often goes back is the length of each step, and no clock.
    pub fn runs_forward(&self, kind: Kind) -> bool {
        self.uptime(kind).is_none_or(|uptime| 10 * uptime.steps_back <= uptime.steps)
    }

    pub fn restarts(&self, kind: Kind) -> &[i64] {
        self.uptime(kind).map_or(&[], |uptime| &uptime.restarts)
    }
}
