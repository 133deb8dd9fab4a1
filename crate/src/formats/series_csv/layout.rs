//! Settles what each column is, from the survey and the user's options, and records each choice.

use super::SPLIT_BY;
use super::fields::Fields;
use super::kind::Kind;
use super::marks::Marks;
use super::measured::Measured;
use super::roles;
use super::survey::Survey;
use crate::base::options::Options;
use crate::base::{Log, Result, shorten};
use crate::model::Guess;
use crate::parse::choices::{
    DECIMAL, JUDGE, Judging, MAX_CONTROLS, ROW, TIME_COLUMN, TIME_UNIT, TIME_UNITS, UNIT,
    time_unit_value, typed_time_unit, unit_guess, unit_ns,
};
use crate::parse::dates::{DAY, Moment, SECOND, has_days};
use crate::parse::name::{Name, PERFMON};
use crate::parse::numbers::{self, Mark};
use crate::parse::sizes::Measure;
use crate::parse::times::{DATE_ORDER, Dates, ORDERS, Times, epoch_unit};
use std::ops::Range;

/// A spreadsheet counts days from 1900. These lie in the years 2009 to 2050.
const SERIAL_DAYS: Range<f64> = 40_000.0..55_000.0;

pub struct Layout {
    pub fields: Fields,
    pub title_lines: usize,
    pub names: Vec<Name>,
    pub has_header: bool,
    pub time: Option<usize>,
    /// Where the date and the time of day have a column each.
    pub date: Option<usize>,
    pub keys: Vec<usize>,
    /// How many GPUs take turns, where no column tells them apart.
    pub unnumbered_gpus: Option<usize>,
    pub times: Times,
    /// What to add to a date without a zone to reach UTC, where the header says.
    pub to_utc_ns: Option<i64>,
    pub measured: Vec<Measured>,
    pub guesses: Vec<Guess>,
    pub notes: Vec<String>,
}

struct Choices<'a> {
    survey: &'a Survey,
    options: &'a Options,
    guesses: Vec<Guess>,
    notes: Vec<String>,
}

impl Layout {
    pub fn new(survey: Survey, options: &Options, log: &mut Log) -> Result<Self> {
        let mut choices =
            Choices { survey: &survey, options, guesses: Vec::new(), notes: Vec::new() };
        let time = choices.time_column()?;
        let is_clock = time.is_some_and(|time| survey.kinds[time] == Kind::Moment(Moment::Time));
        let date =
            survey.kinds.iter().position(|kind| is_clock && *kind == Kind::Moment(Moment::Date));
        let Marks { marks, guess, note } = Marks::of(&survey, options, log)?;
        choices.guesses.extend(guess);
        choices.notes.extend(note);
        let times = choices.times(time, date.is_some(), &marks)?;
        let (keys, unnumbered_gpus) = choices.keys(time)?;
        let measured = choices.measured(time, &keys, &marks)?;
        let Choices { guesses, notes, .. } = choices;
        let Survey { fields, title_lines, names, has_header, .. } = survey;
        let zone = time.and_then(|time| {
            names[time].header.strip_prefix(PERFMON)?.strip_suffix(')')?.rsplit_once('(')
        });
        let to_utc_ns = zone
            .and_then(|(_, minutes)| minutes.parse::<i16>().ok())
            .map(|minutes| i64::from(minutes) * 60 * SECOND);
        Ok(Self {
            fields,
            title_lines,
            names,
            has_header,
            time,
            date,
            keys,
            unnumbered_gpus,
            times,
            to_utc_ns,
            measured,
            guesses,
            notes,
        })
    }
}

impl Choices<'_> {
    fn column_named(&self, text: &str) -> Option<usize> {
        let names = || self.survey.names.iter();
        let loosely = |name: &Name| {
            [&name.header, &name.bare].iter().any(|name| name.eq_ignore_ascii_case(text.trim()))
        };
        names().position(|name| name.header == text).or_else(|| names().position(loosely))
    }

    fn time_column(&mut self) -> Result<Option<usize>> {
        let Survey { names, kinds, .. } = self.survey;
        let possible =
            names.iter().zip(kinds).filter(|(_, kind)| **kind != Kind::Text).take(MAX_CONTROLS);
        let mut possible: Vec<(&str, &str)> =
            possible.map(|(name, _)| (&*name.header, &*name.header)).collect();
        possible.push((ROW, "none: count the rows"));
        let time = match self.options.text(&TIME_COLUMN) {
            None => self.survey.time,
            Some(text) => match self
                .column_named(text)
                .filter(|&column| kinds[column] != Kind::Text)
            {
                None if text != ROW => {
                    let values: Vec<&str> = possible.iter().map(|(value, _)| *value).collect();
                    return Err(TIME_COLUMN
                        .rejects(text, &format!("one of {}", shorten(&values.join(", "), 400))));
                }
                column => column,
            },
        };
        self.guesses.push(Guess::of(
            &TIME_COLUMN,
            time.map_or(ROW, |time| &names[time].header),
            &possible,
        ));
        Ok(time)
    }

    fn keys(&mut self, time: Option<usize>) -> Result<(Vec<usize>, Option<usize>)> {
        let (mut keys, mut gpus) = (self.survey.keys.clone(), None);
        if self.options.list(&SPLIT_BY).next().is_some() {
            keys.clear();
        } else {
            gpus = self.survey.unnumbered_gpus();
        }
        for text in self.options.list(&SPLIT_BY).filter(|text| *text != "none") {
            keys.push(
                self.column_named(text)
                    .ok_or_else(|| SPLIT_BY.rejects(text, "columns of the file, or none"))?,
            );
        }
        keys.retain(|key| Some(*key) != time);
        self.notes.extend(gpus.map(|gpus| {
            format!(
                "Rows come {gpus} at a time, so they were taken for {gpus} GPUs in turn; --split-by none changes that."
            )
        }));
        Ok((keys, gpus))
    }

    fn times(&mut self, time: Option<usize>, has_date: bool, marks: &[Mark]) -> Result<Times> {
        let order = self.options.choice(&DATE_ORDER, &ORDERS)?;
        let is_perfmon =
            time.is_some_and(|time| self.survey.names[time].header.starts_with(PERFMON));
        Ok(match time.map(|time| (time, self.survey.kinds[time])) {
            None => Times::Rows {
                each_ns: self
                    .time_unit(None, "There is no time column, so each row counts as 1 second")?,
            },
            Some((time, Kind::Number)) => {
                let (name, mark) = (&self.survey.names[time], marks[time]);
                let first = self.survey.cells(time).find_map(|cell| numbers::parse(cell, mark));
                let is_psrecord = name.words() == ["elapsed", "time"];
                let known = name.time_unit_ns().or(is_psrecord.then_some(SECOND));
                let known = known.or(first.and_then(|(time, _)| epoch_unit(time)));
                let known = known.or(first.and_then(|(_, unit)| unit_ns(unit)));
                let is_serial =
                    |(day, _): &(f64, &str)| SERIAL_DAYS.contains(day) && day.fract() != 0.0;
                let known = known.or_else(|| {
                    first.filter(is_serial).filter(|_| self.steps_within_a_day(time, mark))?;
                    self.notes.push(format!(
                        "{} was read as a spreadsheet's day numbers; --time-unit changes that.",
                        shorten(&name.header, 60)
                    ));
                    Some(DAY)
                });
                let doubt =
                    format!("{} has no unit, and was read as seconds", shorten(&name.header, 60));
                Times::Numbers { each_ns: self.time_unit(known, &doubt)?, mark }
            }
            Some((time, Kind::Moment(Moment::Time))) if !has_date => {
                let header = self.survey.names[time].header.to_lowercase();
                if header == "etime"
                    || header.contains("elapsed")
                    || self.survey.cells(time).any(has_days)
                {
                    return Ok(Times::Ages);
                }
                if let Some(cell) =
                    self.survey.cells(time).next().filter(|cell| cell.len() <= "00:00".len())
                {
                    self.notes.push(format!(
                        "{cell} was read as hours and minutes. Name the column elapsed for minutes and seconds."
                    ));
                }
                Times::Clock { latest: None }
            }
            Some((time, _)) => {
                let has_comma_fraction = |cell: &&str| {
                    self.survey.fields.separator() == b',' && cell.rfind(',') > cell.rfind(':')
                };
                if let Some(cell) = self
                    .survey
                    .cells(time)
                    .next()
                    .filter(has_comma_fraction)
                    .filter(|_| self.survey.fields.separators_in_time > 0)
                {
                    self.notes.push(format!(
                        "{} was read as one time, with a fraction of a second.",
                        shorten(cell, 60)
                    ));
                }
                Times::Dates(Dates::new(order, is_perfmon.then_some(0)))
            }
        })
    }

    /// Seconds since boot can be as large as a day number, but have fewer decimals or move faster.
    fn steps_within_a_day(&self, time: usize, mark: Mark) -> bool {
        let cells = || self.survey.cells(time);
        let days: Vec<f64> =
            cells().filter_map(|cell| Some(numbers::parse(cell, mark)?.0)).collect();
        let is_whole_second = |day: &f64| (day * 86_400.0 - (day * 86_400.0).round()).abs() < 0.05;
        let is_named_so = self.survey.names[time].says("date datetime timestamp");
        cells().any(|cell| mark.decimals(cell).len() >= 4)
            && days.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.5)
            && (is_named_so || days.iter().all(is_whole_second))
    }

    fn time_unit(&mut self, known: Option<i64>, doubt: &str) -> Result<i64> {
        let each_ns = typed_time_unit(self.options)?.or(known).unwrap_or_else(|| {
            self.notes.push(format!("{doubt}; --time-unit changes that."));
            SECOND
        });
        let value = time_unit_value(self.options, each_ns);
        self.guesses.push(Guess::of(&TIME_UNIT, value, &TIME_UNITS));
        Ok(each_ns)
    }

    fn measured(
        &mut self,
        time: Option<usize>,
        keys: &[usize],
        marks: &[Mark],
    ) -> Result<Vec<Measured>> {
        let survey = self.survey;
        let mut typed = vec![None; survey.names.len()];
        for text in self.options.all(&UNIT) {
            let parsed = text
                .rsplit_once('=')
                .and_then(|(name, unit)| self.column_named(name).zip(Measure::typed(unit)));
            let (column, measure) = parsed.ok_or_else(|| {
                UNIT.rejects(text, "a column of the file and a unit, such as rss=KiB")
            })?;
            typed[column] = Some(measure);
        }
        let gives_series = |&column: &usize| {
            survey.kinds[column] == Kind::Number
                && time != Some(column)
                && !keys.contains(&column)
                && !survey.is_label(column)
        };
        let is_mark_typed = self.options.is_on(&DECIMAL);
        let describe = |column: usize| {
            Measured::new(survey, column, typed[column], marks[column], is_mark_typed)
        };
        let mut measured: Vec<Measured> =
            (0..survey.names.len()).filter(gives_series).map(describe).collect();
        self.notes.extend(roles::weigh_together(survey, &mut measured));
        for (name, way) in Judging::typed(self.options) {
            let column = self.column_named(&name);
            let each = measured.iter_mut().find(|each| Some(each.column) == column);
            each.ok_or_else(|| JUDGE.rejects(&name, "a column of numbers"))?.judge(survey, way);
        }
        for each in measured.iter().take(MAX_CONTROLS) {
            let Name { header, bare, .. } = &survey.names[each.column];
            self.guesses.push(unit_guess(header, bare, each.measure));
            self.guesses.push(Judging::of(each.harm).guess(header, bare));
        }
        let guessed = || {
            measured
                .iter()
                .filter(|each| !each.is_typed)
                .map(|each| (&survey.names[each.column], each.measure))
        };
        let has_loose_unit = |each: &Measured| {
            let name = &survey.names[each.column];
            !each.is_typed
                && !each.measure.is_decimal()
                && (Measure::is_loose(&name.unit) || Measure::is_loose(&each.first_unit))
                && name.psrecord_subject().is_none()
        };
        if measured.iter().any(has_loose_unit) {
            self.notes.push(
                "kB, MB and GB were read as powers of 1,024, as memory tools mean them; --unit changes that.".into(),
            );
        }
        if guessed().any(|(_, measure)| measure.is_decimal()) {
            self.notes.push(
                "kB, MB and GB were read as powers of 1,000, as this table's writer means them; --unit changes that.".into(),
            );
        }
        let lacks_unit =
            |name: &Name| name.unit.is_empty() && (name.is_memory() || !survey.has_header);
        if let Some((name, _)) =
            guessed().find(|(name, measure)| *measure == Measure::NUMBER && lacks_unit(name))
        {
            let name = shorten(&name.header, 60);
            self.notes.push(format!(
                "{name} has no unit, so it is shown as a plain number; --unit '{name}=KiB' makes it a size."
            ));
        }
        let may_be_millis =
            |each: &Measured| each.column == 1 && survey.cells(1).all(|cell| cell.len() == 3);
        let is_clocked = !survey.has_header
            && survey.fields.separator() == b','
            && survey.kinds[0] != Kind::Number;
        if is_clocked && measured.len() > 1 && may_be_millis(&measured[0]) {
            self.notes.push(
                "column 2 may be the time's milliseconds; a header line would settle that.".into(),
            );
        }
        let texts = (0..survey.names.len())
            .filter(|&column| survey.kinds[column] == Kind::Text && !keys.contains(&column));
        let texts =
            texts.map(|column| &*survey.names[column].header).collect::<Vec<_>>().join(", ");
        if !texts.is_empty() {
            self.notes.push(format!("Columns of text are left out: {}.", shorten(&texts, 200)));
        }
        Ok(measured)
    }
}
