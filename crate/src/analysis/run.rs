//! A trace's entry in the JSON report, read back. Comparing and checking work on this, so a saved
//! report serves as well as the trace itself.

// Some of it is read only by the native command.
#![cfg_attr(target_arch = "wasm32", allow(dead_code))]
#![cfg_attr(not(target_arch = "wasm32"), warn(dead_code))]

use super::Trend;
use crate::base::{Refusal, Result, Unit, descending, sorted_by};
use crate::model::LIVE_AT_END;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

pub struct Run<'a> {
    pub name: &'a str,
    pub format: &'a str,
    pub duration_ns: Option<f64>,
    pub is_cut: bool,
    pub series: Vec<Measured<'a>>,
    pub findings: Vec<Found<'a>>,
    pub warnings: usize,
}

pub struct Measured<'a> {
    pub id: &'a str,
    pub subject: &'a str,
    match_key: &'a str,
    pub unit: Unit,
    pub max: f64,
    /// The greatest value, or the least of a series that is judged when falling.
    pub peak: f64,
    pub judged: Option<Judged>,
}

#[derive(Clone, Copy)]
pub struct Judged {
    pub trend: Trend,
    pub falls: bool,
    pub least_change: f64,
    pub rate_per_s: f64,
    pub settled: f64,
}

pub struct Found<'a> {
    pub kind: &'a str,
    pub is_warning: bool,
    /// Also where lost events make it no warning.
    pub is_growth: bool,
    pub message: &'a str,
    pub series: Option<&'a str>,
    pub bytes: f64,
}

/// The same series in the earlier and in the later run.
pub type Pair<'a> = (&'a Measured<'a>, &'a Measured<'a>);

impl<'a> Run<'a> {
    pub fn read(entry: &'a Value) -> Result<Self> {
        let read = || {
            Some(Self {
                name: entry["name"].as_str()?,
                format: entry["format"].as_str()?,
                duration_ns: entry["totals"]["duration_ns"].as_f64(),
                is_cut: entry["cut_off"] == true,
                series: entry["series"]
                    .as_object()?
                    .iter()
                    .map(Measured::read)
                    .collect::<Option<_>>()?,
                findings: entry["findings"]
                    .as_array()?
                    .iter()
                    .map(Found::read)
                    .collect::<Option<_>>()?,
                warnings: entry["warnings"].as_array().map_or(0, Vec::len),
            })
        };
        read().ok_or_else(|| {
            Refusal::new(
                "a trace in the report lacks figures. Save it again with `highwater report --json`",
            )
        })
    }

    /// Something is live at its end, but a cut or a loss could explain that.
    pub fn is_incomplete(&self) -> bool {
        self.findings.iter().any(|found| found.kind == LIVE_AT_END)
    }

    /// The bytes of the blocks that findings of one kind name; `None` if there is no such finding.
    pub fn bytes_of(&self, kind: &str) -> Option<f64> {
        self.findings
            .iter()
            .filter(|found| found.kind == kind && !found.is_growth)
            .map(|found| found.bytes)
            .reduce(|sum, bytes| sum + bytes)
    }

    /// Pairs series by their key and unit. Where several share a key, as two processes of one name
    /// do, equal ids go together, and the rest in order of their peaks.
    pub fn pairs(&'a self, later: &'a Self) -> Vec<Pair<'a>> {
        let by_id = |run: &'a Self| -> FxHashMap<_, _> {
            run.series.iter().map(|each| (each.identity(), each)).collect()
        };
        let (earlier_ids, later_ids) = (by_id(self), by_id(later));
        let by_peak = |run: &'a Self| {
            sorted_by(run.series.iter().collect(), |each: &&Measured| [descending(each.peak), 0, 0])
        };
        let mut waiting = FxHashMap::<_, Vec<&Measured>>::default();
        for series in by_peak(later)
            .into_iter()
            .rev()
            .filter(|series| !earlier_ids.contains_key(&series.identity()))
        {
            waiting.entry((series.match_key, series.unit)).or_default().push(series);
        }
        let pair = |series: &'a Measured| {
            let same = later_ids.get(&series.identity()).copied();
            Some((
                series,
                same.or_else(|| waiting.get_mut(&(series.match_key, series.unit))?.pop())?,
            ))
        };
        by_peak(self).into_iter().filter_map(pair).collect()
    }
}

impl<'a> Measured<'a> {
    fn read((id, figures): (&'a String, &'a Value)) -> Option<Self> {
        let judged = match figures.get("verdict") {
            None => None,
            Some(verdict) => Some(Judged {
                trend: Trend::deserialize(verdict).ok()?,
                falls: figures["judged"] == "falling",
                least_change: figures["least_change"].as_f64()?,
                rate_per_s: figures["rate_per_s"].as_f64()?,
                settled: figures["settled"].as_f64()?,
            }),
        };
        Some(Self {
            id,
            subject: figures["subject"].as_str().unwrap_or(id),
            match_key: figures["match_key"].as_str().unwrap_or(id),
            unit: Unit::deserialize(&figures["unit"]).ok()?,
            max: figures["max"].as_f64()?,
            peak: figures[if judged.is_some_and(|judged| judged.falls) { "min" } else { "max" }]
                .as_f64()?,
            judged,
        })
    }

    fn identity(&self) -> (&'a str, &'a str, Unit) {
        (self.id, self.match_key, self.unit)
    }

    /// By its id, or by the key that stays the same when pids change.
    pub fn answers_to(&self, name: &str) -> bool {
        self.id == name || self.match_key == name
    }

    /// Its id up to the first slash, less any pid.
    pub fn family(&self) -> &'a str {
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

    /// `grows by 2 MiB/s`
    pub fn growth(&self) -> String {
        format!("{} by {}", if self.falls() { "falls" } else { "grows" }, self.pace())
    }

    pub fn pace(&self) -> String {
        super::findings::pace(self.unit, self.speed())
    }
}

impl<'a> Found<'a> {
    fn read(finding: &'a Value) -> Option<Self> {
        Some(Self {
            kind: finding["kind"].as_str()?,
            is_warning: finding["severity"].as_str()? == "warning",
            is_growth: finding.get("rate_per_s").is_some(),
            message: finding["message"].as_str()?,
            series: finding["series"].as_str(),
            bytes: finding["bytes"].as_f64().unwrap_or(0.0),
        })
    }
}
