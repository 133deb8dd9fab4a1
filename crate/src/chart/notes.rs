//! Sentences that the user pinned to a time or a range.

use crate::base::{Clock, TimeRange, Unit};
use crate::present::sheet::range_words;
use serde::Deserialize;

/// Times are in nanoseconds, as JavaScript holds them. They are equal for a moment.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Note {
    begin: f64,
    end: f64,
    text: String,
}

impl Note {
    pub(super) fn range(&self) -> TimeRange {
        TimeRange { begin: self.begin as i64, end: self.end as i64 }
    }

    /// `1.5 s`, or `1.5 s to 2 s`.
    pub fn time_words(&self, clock: Clock) -> String {
        if self.begin < self.end {
            range_words(self.range(), clock)
        } else if clock.is_counter() {
            clock.words(self.begin as i64)
        } else {
            Unit::Time.format(self.begin)
        }
    }

    pub fn caption(&self, clock: Clock) -> String {
        format!("{}: {}", self.time_words(clock), self.text)
    }
}
