//! What the growth rule concludes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Growing,
    /// The data suggests growth, and cannot settle it.
    PossiblyGrowing,
    /// Its floor shows no growth, yet it holds blocks or handles that have leaked.
    Leaking,
    LevelledOff,
    SteppedUp,
    Flat,
    TooShort,
}

/// What the growth rule says of one series. Levels and rates are in its unit, with their true sign.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub trend: Trend,
    /// The slope of the fitted floor.
    pub rate_per_s: f64,
    /// The fitted floor is a line between these two times and levels.
    pub from: (i64, f64),
    pub to: (i64, f64),
    /// What lies before this time was left out as warm-up.
    pub warm_up_ns: i64,
    /// The floor at the end of the run, before any shutdown.
    pub settled: f64,
    /// It was given back at shutdown, as a backlog is.
    pub released: bool,
    /// The user's limit, or else the file's.
    pub limit: Option<f64>,
    /// The floor climbed to that limit, so a flat end is a ceiling and no sign of health.
    pub has_reached_limit: bool,
    /// How often its process was started again.
    pub restarts: usize,
}

impl Verdict {
    /// From the end of the fit until the floor reaches the limit.
    pub fn until_limit_ns(&self) -> Option<f64> {
        Some(((self.limit? - self.settled) / self.rate_per_s * 1e9).max(0.0))
    }
}
