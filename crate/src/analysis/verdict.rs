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

/// Why a rise is only possibly growth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It began too late to tell from a burst or a step.
    Late,
    /// It has stopped, but too briefly to trust.
    JustStopped,
    /// It slows, as a cache does that nears its size.
    Slowing,
    /// The samples are too few, or too scattered.
    Scattered,
    /// It is steady, and barely large enough to matter.
    Small,
    /// It climbs between one or two falls, which may be the first teeth of a sawtooth.
    FewTeeth,
    /// It climbs in some lives of the process, and not in most.
    SomeLives,
    /// It stopped at the user's limit.
    Ceiling,
}

impl Doubt {
    /// As a share of the run so far. `None` where time would not help.
    fn more_needed(self) -> Option<f64> {
        match self {
            // A rise or a rest is then over a quarter of the run, which the rule takes as lasting.
            Self::Late | Self::JustStopped => Some(1.0 / 3.0),
            // Twice the run gives twice the rise, or a pace that has clearly dropped.
            Self::Slowing | Self::Scattered | Self::Small | Self::SomeLives => Some(1.0),
            // Enough for four troughs.
            Self::FewTeeth => Some(3.0),
            Self::Ceiling => None,
        }
    }
}

/// What the growth rule says of one series. Levels and rates are in its unit, with their true sign.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub trend: Trend,
    /// For a series that is possibly growing.
    pub doubt: Option<Doubt>,
    /// The slope of the fitted floor.
    pub rate_per_s: f64,
    /// The fitted floor is a line between these two times and levels.
    pub from: (i64, f64),
    pub to: (i64, f64),
    /// The length of the run, or of the life, that this rests on.
    pub judged_ns: i64,
    /// What lies before this time was left out as warm-up.
    pub warm_up_ns: i64,
    /// The floor at the end of the run, before any shutdown.
    pub settled: f64,
    /// It was given back at shutdown, as a backlog is.
    pub released: bool,
    /// The user's limit, or else the file's.
    pub limit: Option<f64>,
    pub is_limit_typed: bool,
    /// The floor climbed to that limit, so a flat end is a ceiling and no sign of health.
    pub has_reached_limit: bool,
    /// How often its process was started again.
    pub restarts: usize,
    /// Of the lives between those restarts.
    pub climbing_lives: usize,
}

impl Verdict {
    pub fn climbs(&self) -> bool {
        matches!(self.trend, Trend::Growing | Trend::PossiblyGrowing)
    }

    /// From the end of the fit until the floor reaches the limit, for a series that climbs to it in
    /// one life.
    pub fn until_limit_ns(&self) -> Option<f64> {
        let has_ended =
            matches!(self.doubt, Some(Doubt::Ceiling | Doubt::JustStopped | Doubt::FewTeeth));
        let goes_on = self.climbs() && !has_ended && self.rate_per_s != 0.0;
        let limit = self.limit.filter(|_| goes_on && self.climbing_lives == 0)?;
        Some(((limit - self.settled) / self.rate_per_s * 1e9).max(0.0))
    }

    /// How much longer a run must be to settle the doubt.
    pub fn more_needed_ns(&self) -> Option<i64> {
        Some((self.doubt?.more_needed()? * self.judged_ns as f64) as i64)
    }
}
