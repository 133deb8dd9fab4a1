//! What comparing and checking need of a run. It is made from a recording, or read from a JSON report.

// Some of it is read only by the native command.
#![cfg_attr(target_arch = "wasm32", allow(dead_code))]
#![cfg_attr(not(target_arch = "wasm32"), warn(dead_code))]

use super::Trend;
use crate::base::{Unit, descending, sorted_by};
use crate::model::LIVE_AT_END;
use rustc_hash::FxHashMap;

pub struct RunSummary {
    pub name: String,
    pub format: String,
    pub duration_ns: Option<f64>,
    pub is_cut: bool,
    pub series: Vec<SeriesSummary>,
    pub findings: Vec<FindingSummary>,
    pub warnings: usize,
}

pub struct SeriesSummary {
    pub id: String,
    pub subject: String,
    pub match_key: String,
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
    pub judged: Option<Judged>,
}

#[derive(Clone, Copy)]
pub struct Judged {
    pub trend: Trend,
    pub falls: bool,
    pub min_change: f64,
    pub rate_per_s: f64,
    pub settled: f64,
}

pub struct FindingSummary {
    pub kind: String,
    pub is_warning: bool,
    /// Also where lost events make it no warning.
    pub is_growth: bool,
    pub headline: String,
    pub message: String,
    pub series: Option<String>,
    pub bytes: f64,
}

/// The same series in the earlier and in the later run.
pub type Pair<'a> = (&'a SeriesSummary, &'a SeriesSummary);

impl RunSummary {
    /// Something is live at its end, but a cut or a loss could explain that.
    pub fn is_incomplete(&self) -> bool {
        self.findings.iter().any(|found| found.kind == LIVE_AT_END)
    }

    /// The bytes of the blocks that findings of one kind name; `None` if there is no such finding.
    pub fn bytes_of(&self, kind: &str) -> Option<f64> {
        let of_kind = self.findings.iter().filter(|found| found.kind == kind && !found.is_growth);
        of_kind.map(|found| found.bytes).reduce(|sum, bytes| sum + bytes)
    }

    /// Pairs series by their key and unit. Where several share a key, as two processes of one name do, equal ids go together, and the rest in order of their peaks.
    pub fn pairs<'a>(&'a self, later: &'a Self) -> Vec<Pair<'a>> {
        let by_id = |run: &'a Self| -> FxHashMap<_, _> {
            run.series.iter().map(|each| (each.identity(), each)).collect()
        };
        let by_peak = |run: &'a Self| {
            sorted_by(run.series.iter().collect(), |each: &&SeriesSummary| {
                [descending(each.peak()), 0, 0]
            })
        };
        let (earlier_ids, later_ids) = (by_id(self), by_id(later));
        let mut waiting = FxHashMap::<_, Vec<&SeriesSummary>>::default();
        for series in by_peak(later).into_iter().rev() {
            if !earlier_ids.contains_key(&series.identity()) {
                waiting.entry((&series.match_key, series.unit)).or_default().push(series);
            }
        }
        let pair = |series: &'a SeriesSummary| {
            let same = later_ids.get(&series.identity()).copied();
            Some((
                series,
                same.or_else(|| waiting.get_mut(&(&series.match_key, series.unit))?.pop())?,
            ))
        };
        by_peak(self).into_iter().filter_map(pair).collect()
    }
}

impl SeriesSummary {
    fn identity(&self) -> (&str, &str, Unit) {
        (&self.id, &self.match_key, self.unit)
    }

    /// The greatest value, or the least of a series that is judged when falling.
    pub fn peak(&self) -> f64 {
        if self.falls() { self.min } else { self.max }
    }

    /// By its id, or by the key that stays the same when pids change.
    pub fn answers_to(&self, name: &str) -> bool {
        self.id == name || self.match_key == name
    }

    /// Its id up to the first slash, less any pid.
    pub fn family(&self) -> &str {
        self.match_key.split('/').next().unwrap_or_default()
    }

    pub fn falls(&self) -> bool {
        self.judged.is_some_and(|judged| judged.falls)
    }

    pub fn is(&self, trend: Trend) -> bool {
        self.judged.is_some_and(|judged| judged.trend == trend)
    }

    /// Something in use, as opposed to a limit or what is left.
    pub fn is_judged_in(&self, unit: Unit) -> bool {
        self.unit == unit && self.judged.is_some_and(|judged| !judged.falls)
    }

    /// How fast it grows, without the sign; 0 unless it does.
    pub fn speed(&self) -> f64 {
        self.judged
            .filter(|judged| judged.trend == Trend::Growing)
            .map_or(0.0, |judged| judged.rate_per_s.abs())
    }
}
