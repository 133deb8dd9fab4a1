//! The limit of each series: the one that the file states, and the one that the user typed.

use super::TypedLevel;
use crate::base::options::{LIMIT, Settings};
use crate::base::{Result, Unit};
use crate::model::{Harm, Recording, Sampling, Series};
use rustc_hash::FxHashMap;

/// A level within this share of a limit has reached it: the last allocation that fits leaves a gap,
/// and the last sample comes a little before the kill.
pub const NEAR_SHARE: f64 = 0.05;
/// A cgroup with no limit reports one near 2^63, and a queue with none reports zero.
const UNLIMITED: f64 = (1_u64 << 60) as f64;

#[derive(Clone, Copy)]
pub struct Limit {
    pub level: f64,
    pub is_typed: bool,
}

impl Limit {
    /// The user's overrules the file's.
    pub fn of(typed: Option<f64>, stated: Option<f64>) -> Option<Self> {
        Some(Self { level: typed.or(stated)?, is_typed: typed.is_some() })
    }
}

/// A limit that the user typed, and that fits no judged series.
#[derive(Clone)]
pub struct UnusedLimit {
    pub text: String,
    /// Bytes, or percent.
    pub unit: Unit,
}

/// By series id.
#[derive(Default)]
pub struct Limits<'a> {
    pub stated: FxHashMap<&'a str, f64>,
    pub typed: FxHashMap<&'a str, f64>,
    pub unused: Vec<UnusedLimit>,
}

impl<'a> Limits<'a> {
    pub fn of(recording: &'a Recording, settings: &Settings) -> Result<Self> {
        let judged: Vec<&Series> =
            recording.series.iter().filter(|series| series.harm() != Harm::None).collect();
        let mut limits = Self { stated: stated(recording, &judged), ..Self::default() };
        for text in &settings.limits {
            let limit = TypedLevel::new(LIMIT.key, text);
            match limit.series {
                Some(_) => limits.add_named(&limit, &judged)?,
                None => limits.add_general(&limit, text, &judged)?,
            }
        }
        Ok(limits)
    }

    /// A percentage of a size is one of the limit that the file states.
    fn level_for(&self, limit: &TypedLevel<'_>, series: &Series) -> Result<f64> {
        match self.stated.get(series.id.as_str()) {
            Some(stated) if limit.is_percentage() && series.metric.unit != Unit::Percent => {
                Ok(limit.amount(Unit::Percent)? / 100.0 * stated)
            }
            _ => limit.amount(series.metric.unit),
        }
    }

    fn add_named(&mut self, limit: &TypedLevel<'_>, judged: &[&'a Series]) -> Result<()> {
        let named = limit.select(judged, |series| (&series.id, &series.metric.phrase));
        let levels =
            named.iter().map(|series| Ok((series.id.as_str(), self.level_for(limit, series)?)));
        // A name can cover several units, as `memory` does. The limit is for those that it fits.
        let (fitting, misfits): (Vec<_>, Vec<_>) = levels.partition(Result::is_ok);
        if fitting.is_empty() {
            let unknown = || limit.matches_nothing(judged.iter().map(|series| series.id.as_str()));
            return Err(misfits.into_iter().find_map(Result::err).unwrap_or_else(unknown));
        }
        self.typed.extend(fitting.into_iter().flatten());
        Ok(())
    }

    /// It goes to the likeliest kind of series that the recording has, and overrules no named one.
    fn add_general(
        &mut self,
        limit: &TypedLevel<'_>,
        text: &str,
        judged: &[&'a Series],
    ) -> Result<()> {
        let unit = if limit.is_percentage() { Unit::Percent } else { Unit::Bytes };
        limit.amount(unit)?;
        let rank = |series: &Series| {
            let is_share = unit == Unit::Percent && self.stated.contains_key(series.id.as_str());
            (series.metric.unit != unit && !is_share, series.harm().is_falling())
        };
        let fitting = judged.iter().filter_map(|series| {
            Some((rank(series), series.id.as_str(), self.level_for(limit, series).ok()?))
        });
        let fitting: Vec<_> = fitting.collect();
        let Some(best) = fitting.iter().map(|(rank, ..)| *rank).min() else {
            self.unused.push(UnusedLimit { text: text.to_owned(), unit });
            return Ok(());
        };
        for (_, id, level) in fitting.into_iter().filter(|(rank, ..)| *rank == best) {
            self.typed.entry(id).or_insert(level);
        }
        Ok(())
    }
}

/// The limit in force at the end, for each series that is judged when it rises.
fn stated<'a>(recording: &'a Recording, judged: &[&'a Series]) -> FxHashMap<&'a str, f64> {
    let scope = |series: &'a Series| {
        (series.subject.as_ref().map(|subject| subject.id.as_str()), series.metric.unit as u8)
    };
    let (mut of_series, mut of_scopes) = (FxHashMap::default(), FxHashMap::default());
    for limit in recording.series.iter().filter(|it| it.metric.sampling == Sampling::Limit) {
        let level = limit.points.value(limit.points.len() - 1);
        if level > 0.0 && level < UNLIMITED {
            let lowest = match &limit.parent {
                Some(parent) => of_series.entry(parent.as_str()).or_insert(level),
                None => of_scopes.entry(scope(limit)).or_insert(level),
            };
            *lowest = lowest.min(level);
        }
    }
    let limited = judged.iter().filter(|series| series.harm().is_rising()).filter_map(|series| {
        let id = series.id.as_str();
        Some((id, *of_series.get(id).or(of_scopes.get(&scope(series)))?))
    });
    limited.collect()
}
