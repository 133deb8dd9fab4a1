//! Ranges of time, and the clocks that files count on.

use super::Unit;
use serde::{Deserialize, Serialize};

/// Nanoseconds from time zero, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeRange {
    pub begin: i64,
    pub end: i64,
}

impl TimeRange {
    pub const ALL: Self = Self { begin: 0, end: i64::MAX };

    #[cfg(test)]
    pub fn contains(self, time: i64) -> bool {
        (self.begin..=self.end).contains(&time)
    }
}

/// Where time zero lies on the file's own clock, in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    #[default]
    Unknown,
    /// Since 1970, UTC.
    Epoch(i64),
    /// A named clock that other files of the same run also use.
    Shared(&'static str, i64),
    /// No clock: the axis counts something else, such as "instructions", one to a nanosecond. There
    /// is an order, but no duration, no rate a second and no forecast.
    Counter(&'static str),
}

impl Clock {
    /// A place or a length on the axis, for a sentence: `1.5 s`, or `3,518,986 instructions`.
    pub fn words(self, time: i64) -> String {
        match self {
            Self::Counter(noun) => format!("{} {noun}", Unit::Count.format(time as f64)),
            _ if time == 0 => "0 s".to_owned(),
            _ => Unit::Ns.format(time as f64),
        }
    }

    /// The key of a rate in the JSON report. A billion counts take the place of a second.
    pub fn rate_key(self) -> &'static str {
        if self.is_counter() { "rate_per_billion" } else { "rate_per_s" }
    }

    pub fn is_counter(self) -> bool {
        matches!(self, Self::Counter(_))
    }

    /// The first and the last moment of a run in UTC, where it has dates.
    pub fn dates(self, duration_ns: Option<i64>) -> Option<[String; 2]> {
        let Self::Epoch(epoch) = self else { return None };
        Some([0, duration_ns?].map(|time| super::utc(epoch, time, "%Y-%m-%dT%H:%M:%S%.9fZ")))
    }

    /// A time before September 2001 is one since boot, or from a board with no clock.
    pub fn dated(origin: i64) -> Option<Self> {
        (origin >= 1_000_000_000_000_000_000).then_some(Self::Epoch(origin))
    }
}
