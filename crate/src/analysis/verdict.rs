use super::Analysis;
use crate::base::{Cell, Unit, descending, row, sorted_by};
use crate::model::{Heading, Series, Table, Trace};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Growing,
    LevelledOff,
    SteppedUp,
    Flat,
    TooShort,
}

impl Trend {
    pub fn words(self) -> &'static str {
        match self {
            Self::Growing => "growing",
            Self::LevelledOff => "levelled off",
            Self::SteppedUp => "stepped up",
            Self::Flat => "flat",
            Self::TooShort => "too short to tell",
        }
    }

    /// As `words`, but what is judged when falling does not grow.
    pub fn words_for(self, falls: bool) -> &'static str {
        match self {
            Self::Growing if falls => "falling",
            Self::SteppedUp if falls => "stepped down",
            _ => self.words(),
        }
    }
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
    /// From the end of the fit until the floor reaches the user's limit.
    pub until_limit_ns: Option<f64>,
}

/// Every judged series, those that grow first.
pub fn verdict_table(trace: &Trace, analysis: &Analysis) -> Table {
    let judged =
        trace.series().filter_map(|series| Some((series, analysis.verdicts.get(&series.id)?)));
    let judged = sorted_by(judged.collect(), |(series, verdict): &(&Series, &Verdict)| {
        let size =
            if verdict.trend == Trend::Growing { verdict.rate_per_s } else { verdict.settled };
        [verdict.trend as i64, (series.unit != Unit::Bytes).into(), descending(size.abs())]
    });
    let rows = judged.iter().map(|(series, verdict)| {
        let (unit, is_told) = (series.unit, verdict.trend != Trend::TooShort);
        // A flat series may have a slope, but one too small to count.
        let has_moved = is_told && verdict.trend != Trend::Flat;
        row![
            series.subject.as_str(),
            verdict.trend.words_for(series.role.danger().is_some_and(|(sign, _)| sign < 0.0)),
            has_moved
                .then(|| Cell::worded(verdict.rate_per_s, unit.format_rate(verdict.rate_per_s))),
            has_moved.then_some(verdict.from.0),
            is_told.then(|| Cell::worded(verdict.settled, unit.format(verdict.settled))),
            verdict.until_limit_ns,
        ]
    });
    let headings = [
        Heading("series", "Series", Unit::Text),
        Heading("verdict", "Verdict", Unit::Text),
        Heading("rate_per_s", "Rate", Unit::Number),
        Heading("from_ns", "Since", Unit::Time),
        Heading("settled", "Floor at the end", Unit::Number),
        Heading("until_limit_ns", "Limit reached in", Unit::Ns),
    ];
    let has_limit = judged.iter().any(|(_, verdict)| verdict.until_limit_ns.is_some());
    Table::new("verdicts", "Growth verdicts", &headings[..5 + usize::from(has_limit)], rows.collect::<Vec<_>>())
        .about("Growth is judged on the floor: the level that a series comes back down to between its peaks.")
}
