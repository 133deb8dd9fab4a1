//! Settles what each column is, from the survey and the user's options, and records each choice.

use super::fields::Fields;
use super::kind::Kind;
use super::marks::Marks;
use super::measured::Measured;
use super::survey::Survey;
use super::{DECIMAL, SPLIT_BY, TIME_COLUMN, TIME_UNIT, UNIT};
use crate::base::options::Options;
use crate::base::{Log, Result, Unit, shorten};
use crate::model::Guess;
use crate::parse::dates::{Moment, SECOND, has_days};
use crate::parse::numbers::{self, Mark};
use crate::parse::sizes::Measure;
use crate::parse::times::{DATE_ORDER, Dates, ORDERS, Times, epoch_unit};
use crate::parse::vocabulary::{Name, PERFMON};

const ROW: &str = "row";
/// Past this many columns, units are set by the option alone.
const MAX_CONTROLS: usize = 40;
const TIME_UNITS: [(&str, &str); 7] = [
    ("ns", "nanoseconds"),
    ("us", "microseconds"),
    ("ms", "milliseconds"),
    ("s", "seconds"),
    ("min", "minutes"),
    ("h", "hours"),
    ("d", "days"),
];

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
                let known = named_time_unit(name).or(first.and_then(|(time, _)| epoch_unit(time)));
                let known = known.or(first.and_then(|(_, unit)| unit_ns(unit)));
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

    fn time_unit(&mut self, known: Option<i64>, doubt: &str) -> Result<i64> {
        let typed = self.options.text(&TIME_UNIT);
        let parse = |text: &str| {
            unit_ns(text).or(Unit::Ns.parse(text).map(|ns| ns as i64)).filter(|ns| *ns > 0)
        };
        let typed_ns = typed.map(|text| {
            parse(text).ok_or_else(|| TIME_UNIT.rejects(text, "a unit, such as ms or 5s"))
        });
        let each_ns = typed_ns.transpose()?.or(known).unwrap_or_else(|| {
            self.notes.push(format!("{doubt}; --time-unit changes that."));
            SECOND
        });
        let symbol = TIME_UNITS
            .iter()
            .map(|(symbol, _)| *symbol)
            .find(|symbol| unit_ns(symbol) == Some(each_ns));
        self.guesses.push(Guess::of(&TIME_UNIT, symbol.or(typed).unwrap_or("s"), &TIME_UNITS));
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
        let measured: Vec<Measured> =
            (0..survey.names.len()).filter(gives_series).map(describe).collect();
        self.guesses.extend(
            measured
                .iter()
                .take(MAX_CONTROLS)
                .map(|each| unit_guess(&survey.names[each.column], each.measure)),
        );
        let guessed = || {
            measured
                .iter()
                .filter(|each| !each.is_typed)
                .map(|each| (&survey.names[each.column], each.measure))
        };
        let is_loose =
            |unit: &str| ["kb", "mb", "gb"].iter().any(|loose| unit.eq_ignore_ascii_case(loose));
        let has_loose_unit = |each: &Measured| {
            let name = &survey.names[each.column];
            !each.is_typed
                && (is_loose(&name.unit) || is_loose(&each.first_unit))
                && name.psrecord_subject().is_none()
        };
        if measured.iter().any(has_loose_unit) {
            self.notes.push(
                "kB, MB and GB were read as powers of 1,024, as memory tools mean them; --unit changes that.".into(),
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

fn unit_guess(name: &Name, measure: Measure) -> Guess {
    let choices = Measure::CHOICES.map(|unit| (format!("{}={unit}", name.header), unit.to_owned()));
    let chosen = choices.iter().find(|(_, unit)| Measure::typed(unit) == Some(measure));
    let value = chosen.map_or_else(|| format!("{}=TiB", name.header), |(value, _)| value.clone());
    Guess {
        label: format!("Unit of {}", shorten(&name.bare, 60)),
        option: UNIT.key,
        value,
        choices: choices.into(),
    }
}

/// `ms`, `millis` or `milliseconds`, in nanoseconds.
fn unit_ns(word: &str) -> Option<i64> {
    let stem = word.trim_end_matches('s');
    let is_short_for = |name: &str| stem.len() >= 3 && name.starts_with(stem);
    let named = TIME_UNITS.iter().find(|(symbol, name)| {
        word == *symbol
            || is_short_for(name)
            || stem.strip_suffix("ec") == Some(symbol)
            || (word, *symbol) == ("µs", "us")
    });
    named.and_then(|(symbol, _)| Unit::Ns.parse(&format!("1{symbol}"))).map(|ns| ns as i64)
}

fn named_time_unit(name: &Name) -> Option<i64> {
    let is_psrecord = name.words() == ["elapsed", "time"];
    name.words().iter().rev().find_map(|word| unit_ns(word)).or(is_psrecord.then_some(SECOND))
}
