//! What comparing and checking need of a run. It is made from a recording, or read from a JSON
//! report.

// Some of it is read only by the native command.
#![cfg_attr(target_arch = "wasm32", allow(dead_code))]
#![cfg_attr(not(target_arch = "wasm32"), warn(dead_code))]

use super::{Answer, Trend};
use crate::base::{TimeRange, Unit};
use crate::model::{LIVE_AT_END, POSSIBLE_GROWTH, UNFREED};
use crate::store::Points;

pub struct RunSummary {
    pub name: String,
    pub format: String,
    pub answer: Answer,
    /// `None` where the file has no clock.
    pub duration_ns: Option<f64>,
    /// What its axis counts, where that is not time.
    pub counter: Option<&'static str>,
    pub is_cut: bool,
    /// Allocations may be among them.
    pub has_lost_events: bool,
    /// Its producer frees everything before it exits. A JSON report does not say.
    pub has_teardown: bool,
    pub series: Vec<SeriesSummary>,
    pub findings: Vec<FindingSummary>,
    pub warnings: usize,
    /// For a single snapshot of stacks, the live bytes of each site's function. Otherwise empty.
    pub snapshot_sites: Vec<(String, i64)>,
}

pub struct SeriesSummary {
    pub id: String,
    /// For people.
    pub subject: String,
    pub match_key: String,
    /// The id of the series that this one is a part of. A JSON report does not say.
    pub parent: Option<String>,
    /// For a series of a process: what it measures, whichever process it is of. A JSON report does
    /// not say.
    pub process_metric: Option<String>,
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
    pub judged: Option<Judged>,
    /// A JSON report has none.
    pub samples: Option<Samples>,
}

#[derive(Clone, Copy)]
pub struct Judged {
    pub trend: Trend,
    pub falls: bool,
    pub min_change: f64,
    pub rate_per_s: f64,
    pub settled: f64,
    pub warm_up_ns: i64,
    pub restarts: usize,
    pub has_reached_limit: bool,
}

pub struct Samples {
    pub points: Points,
    /// A level holds until the next point.
    pub holds: bool,
    /// From the first sample to the last that was judged, before any shutdown.
    pub life: TimeRange,
}

pub struct FindingSummary {
    pub kind: String,
    pub is_warning: bool,
    /// It words the growth verdict of its series, be that firm or not.
    pub is_growth: bool,
    /// These two are shown, and never read.
    pub headline: String,
    pub message: String,
    pub series: Option<String>,
    /// The function that allocated what it is about.
    pub function: Option<String>,
    pub bytes: f64,
    pub blocks: Option<f64>,
    /// The stretch of the run that shows it.
    pub evidence: Option<TimeRange>,
}

impl RunSummary {
    /// Something is live at its end, but a cut or a loss could explain that.
    pub fn is_incomplete(&self) -> bool {
        self.findings.iter().any(|found| found.kind == LIVE_AT_END)
    }

    /// The findings that keep it from being clean.
    pub fn concerns(&self) -> impl Iterator<Item = &FindingSummary> {
        let is_doubt = |kind: &str| [LIVE_AT_END, POSSIBLE_GROWTH].contains(&kind);
        self.findings.iter().filter(move |found| found.is_warning || is_doubt(&found.kind))
    }

    /// The findings about what was never freed.
    pub fn leaks(&self) -> impl Iterator<Item = &FindingSummary> {
        self.findings.iter().filter(|found| found.kind == UNFREED)
    }

    /// The bytes of the blocks that findings of one kind name; `None` if there is no such finding.
    pub fn bytes_of(&self, kind: &str) -> Option<f64> {
        let of_kind = self.findings.iter().filter(|found| found.kind == kind && !found.is_growth);
        of_kind.map(|found| found.bytes).reduce(|sum, bytes| sum + bytes)
    }

    /// For a run without a clock, the amount itself.
    pub fn per_second(&self, amount: f64) -> f64 {
        amount * 1e9 / self.duration_ns.unwrap_or(1e9).max(1.0)
    }
}

impl SeriesSummary {
    /// The greatest value, or the least of a series that is judged when falling.
    pub fn peak(&self) -> f64 {
        if self.falls() { self.min } else { self.max }
    }

    /// For one of the parts of a process, such as `objects.Renderer/Node`: its key up to the slash.
    pub fn family_of_parts(&self) -> Option<&str> {
        self.match_key.split_once('/').map(|(family, _)| family).filter(|it| it.contains('.'))
    }

    pub fn falls(&self) -> bool {
        self.judged.is_some_and(|judged| judged.falls)
    }

    pub fn is(&self, trend: Trend) -> bool {
        self.judged.is_some_and(|judged| judged.trend == trend)
    }

    /// Firmly, or possibly.
    pub fn rises(&self) -> bool {
        self.is(Trend::Growing) || self.is(Trend::PossiblyGrowing)
    }

    /// The growth rule had enough of it to say something.
    pub fn has_verdict(&self) -> bool {
        self.judged.is_some_and(|judged| judged.trend != Trend::TooShort)
    }

    /// Something in use, as opposed to a limit or what is left.
    pub fn is_judged_in(&self, unit: Unit) -> bool {
        self.unit == unit && self.judged.is_some_and(|judged| !judged.falls)
    }

    /// How fast it rises, without the sign; 0 unless it does.
    pub fn speed(&self) -> f64 {
        self.judged.filter(|_| self.rises()).map_or(0.0, |judged| judged.rate_per_s.abs())
    }
}
