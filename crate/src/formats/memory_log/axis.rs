//! Settles the time axis: the log's stamps, a number that the user chose, or the count of samples.

use super::clock::{self, Kind, PLAIN_STEP};
use super::quantity::STAMPS;
use super::samples::{Samples, UNDATED};
use super::values::{Assumptions, Measured};
use super::writers::Strand;
use crate::base::limits::MAGNITUDE;
use crate::base::options::Options;
use crate::base::{Clock, Log, Position, Result, counted, shorten};
use crate::model::Guess;
use crate::parse::choices::{ROW, TIME_COLUMN, TIME_UNIT, TIME_UNITS, time_unit_value};
use crate::parse::dates::SECOND;
use crate::parse::name::Name;
use crate::parse::times::Calendar;

/// With more samples to a stamp than this, the stamps are a title, or too rare to go by.
const MAX_SAMPLES_A_STAMP: usize = 30;

pub struct Axis {
    /// `None` where samples are counted.
    kind: Option<Kind>,
    calendar: Option<Calendar>,
    /// For a plain number or a count. `None` where the axis is no time.
    each_ns: Option<i64>,
    /// By kind: the earliest time.
    origins: [i64; 5],
}

impl Axis {
    /// `main` is the series whose stamps decide.
    pub fn of(
        all: &[Measured],
        main: &Strand,
        samples: &Samples,
        options: &Options,
        assumed: &mut Assumptions,
        log: &mut Log,
    ) -> Result<Self> {
        let Samples { clock, overrules, .. } = samples;
        let label = overrules.time_label.as_deref();
        let kind = main.kind.filter(|kind| is_usable(main, *kind, clock));
        if let Some(label) = label.filter(|label| *label != ROW && kind.is_none()) {
            return Err(TIME_COLUMN
                .rejects(label, &format!("{ROW}, or the label of a number that keeps rising")));
        }
        let mut calendar = all
            .iter()
            .any(|each| each.strand.kind == Some(Kind::Dated))
            .then(|| clock.dates.calendar(log));
        let is_named_time = label.is_none_or(|label| Name::new(label).is_time());
        let assumes_seconds =
            kind == Some(Kind::Plain) && is_named_time && overrules.time_unit_ns.is_none();
        let each_ns = overrules.time_unit_ns.or(assumes_seconds.then_some(SECOND));

        let mut choices = vec![(STAMPS, "the log's timestamps"), (ROW, "none: count the samples")];
        choices.drain(..usize::from(kind.is_none() && label.is_none()));
        choices.extend(samples.other_labels.iter().map(|label| (&**label, &**label)));
        let value = label.unwrap_or(if kind.is_some() { STAMPS } else { ROW });
        assumed
            .guesses
            .push(Guess { label: "Time".to_owned(), ..Guess::of(&TIME_COLUMN, value, &choices) });
        if matches!(kind, None | Some(Kind::Plain)) {
            let units = [&[("", "not a time")], &TIME_UNITS[..]].concat();
            let value = each_ns.map_or("", |each_ns| time_unit_value(options, each_ns));
            assumed.guesses.push(Guess::of(
                &TIME_UNIT,
                value,
                &units[usize::from(kind.is_some() && is_named_time)..],
            ));
        }
        if let Some(calendar) = calendar.as_mut().filter(|_| kind == Some(Kind::Dated)) {
            assumed.guesses.extend(calendar.guess.take());
            assumed.notes.extend(calendar.note.take());
        }
        if kind.is_none() && each_ns.is_none() {
            assumed.notes.push("No time was found beside the figures, so samples are counted; --time-unit says how far apart they lie.".into());
        }
        if assumes_seconds {
            assumed.notes.push(
                "The time has no unit, and was read as seconds; --time-unit changes that.".into(),
            );
        }

        let mut axis = Self { kind, calendar, each_ns, origins: [i64::MAX; 5] };
        for Measured { strand, .. } in all {
            let Some(kind) = strand.kind else { continue };
            let earliest =
                strand.samples.iter().filter_map(|sample| axis.absolute(kind, sample.stamp)).min();
            axis.origins[kind as usize] =
                axis.origins[kind as usize].min(earliest.unwrap_or(i64::MAX));
        }
        if all
            .iter()
            .any(|each| kind.is_some() && each.strand.kind.is_some_and(|own| Some(own) != kind))
        {
            assumed.notes.push(
                "The log has stamps of several kinds. Each counts from its own first sample."
                    .into(),
            );
        }
        Ok(axis)
    }

    fn absolute(&self, kind: Kind, stamp: i64) -> Option<i64> {
        match kind {
            _ if stamp == UNDATED => None,
            Kind::Dated => self.calendar.as_ref()?.time(stamp),
            Kind::Plain => {
                Some(within_range(stamp as f64 / PLAIN_STEP * self.each_ns.unwrap_or(1) as f64))
            }
            _ => Some(stamp),
        }
    }

    /// From time zero, one for each sample. `None` for a series that has no stamps in a log that
    /// goes by them.
    pub fn times(&self, strand: &Strand) -> Option<Vec<i64>> {
        let samples = strand.samples.iter();
        if self.kind.is_none() {
            return Some(
                samples
                    .map(|it| {
                        i64::from(it.tick).saturating_mul(self.each_ns.unwrap_or(1)).min(MAGNITUDE)
                    })
                    .collect(),
            );
        }
        let kind = strand.kind?;
        let mut latest = samples.clone().find_map(|sample| self.absolute(kind, sample.stamp))?;
        let times = samples.map(|sample| {
            latest = self.absolute(kind, sample.stamp).unwrap_or(latest);
            latest - self.origins[kind as usize]
        });
        Some(times.collect())
    }

    pub fn clock(&self) -> Clock {
        let origin = self.kind.map_or(0, |kind| self.origins[kind as usize]);
        match self.kind {
            None if self.each_ns.is_none() => Clock::Counter("samples"),
            Some(Kind::Plain) if self.each_ns.is_none() => Clock::Counter("steps"),
            Some(Kind::Dated) if self.calendar.as_ref().is_some_and(|it| it.has_year) => {
                Clock::Epoch(origin)
            }
            Some(Kind::Epoch) => Clock::Epoch(origin),
            _ => Clock::Unknown,
        }
    }

    pub fn is_stamped(&self) -> bool {
        self.kind.is_some()
    }

    /// Where the time since the start begins again.
    pub fn restarts(&self, clock: &clock::Clock) -> Vec<i64> {
        let Some(kind) = self.kind else { return Vec::new() };
        let times = clock.restarts(kind).iter().filter_map(|stamp| self.absolute(kind, *stamp));
        times
            .map(|time| time.saturating_sub(self.origins[kind as usize]))
            .filter(|time| *time > 0)
            .collect()
    }
}

fn within_range(time: f64) -> i64 {
    (time.round() as i64).min(MAGNITUDE)
}

fn is_usable(Strand { samples, .. }: &Strand, kind: Kind, clock: &clock::Clock) -> bool {
    let stamps = samples
        .chunk_by(|one, next| one.stamp == next.stamp)
        .filter(|run| run[0].stamp != UNDATED)
        .count();
    let undated = samples.iter().filter(|sample| sample.stamp == UNDATED).count();
    stamps >= 2
        && stamps * MAX_SAMPLES_A_STAMP >= samples.len()
        && 2 * undated < samples.len()
        && clock.runs_forward(kind)
}

/// Threads that share a log are a little out of order. More than that is another run.
pub fn warn_of_disorder(times: &[i64], name: &str, log: &mut Log) {
    let steps_back = times.windows(2).filter(|pair| pair[0] - pair[1] > SECOND).count();
    let is_newest_first = times.windows(2).all(|pair| pair[0] >= pair[1]);
    if steps_back > 0 && !is_newest_first {
        let (name, places) = (shorten(name, 60), counted(steps_back, "place"));
        let message = format!(
            "the time of {name} goes back in {places}, so its samples were sorted. If the file holds several runs, split it"
        );
        log.warn("order", Position::Trace, message);
    }
}
