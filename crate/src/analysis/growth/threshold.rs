//! How large a rise must be to matter.

use crate::base::Unit;

/// Allocators and page tables move a level by less than this share.
const LEVEL_SHARE: f64 = 0.01;
/// Of a level that is huge beside the metric's least change, a smaller share is still a lot of
/// memory: this many least changes will do, down to that share.
const MANY_CHANGES: f64 = 32.0;
const HUGE_LEVEL_SHARE: f64 = 0.002;
/// A rise by this share of the level is plain to see.
pub const PLAIN_SHARE: f64 = 0.1;
/// Short of that share, an idle runtime can creep by a few times the least rise.
const AMPLE_TIMES: f64 = 2.0;
const PLAIN_TIMES: f64 = 6.0;
/// A few handles come and go in any program.
const MIN_COUNT: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Threshold {
    /// The metric's least change. Zero where its unit is not known.
    min_change: f64,
}

impl Threshold {
    /// A count is judged on its own scale: doubling from `early_level` is enough.
    pub fn new(min_change: f64, unit: Unit, early_level: f64) -> Self {
        let own_scale = early_level.abs().max(MIN_COUNT);
        Self {
            min_change: if unit == Unit::Count { min_change.min(own_scale) } else { min_change },
        }
    }

    /// A rise from this level by no more than this never counts.
    pub fn least(self, level: f64) -> f64 {
        let share = LEVEL_SHARE * level.abs();
        if self.min_change == 0.0 {
            return share;
        }
        let much = (MANY_CHANGES * self.min_change).max(HUGE_LEVEL_SHARE * level.abs());
        share.min(much).max(self.min_change)
    }

    /// Enough to call growth, if the floor keeps close to a line.
    pub fn ample(self, level: f64) -> f64 {
        self.times_least(AMPLE_TIMES, level)
    }

    /// Enough to doubt a ragged floor.
    pub fn notable(self, level: f64) -> f64 {
        (PLAIN_SHARE * level.abs()).min(PLAIN_TIMES * self.min_change).max(self.ample(level))
    }

    /// Enough to call growth even of a ragged floor.
    pub fn plain(self, level: f64) -> f64 {
        self.times_least(PLAIN_TIMES, level)
    }

    fn times_least(self, times: f64, level: f64) -> f64 {
        let least = self.least(level);
        (PLAIN_SHARE * level.abs()).min(times * least).max(least)
    }
}
