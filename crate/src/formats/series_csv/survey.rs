//! Finds a table of samples in the head of a file. This format is tried last and fits much, so the
//! tests here are what keeps it from taking a tracer's damaged log for samples.

use super::fields::{BLANKS, Fields, SEPARATORS, is_prose, is_rule};
use super::heading::{RowLike, check_stray_header, heading, is_data, may_start_table};
use super::kind::Kind;
use crate::base::limits::HEAD_BYTES;
use crate::base::{Result, Unit};
use crate::parse::dates::Moment;
use crate::parse::lines_of;
use crate::parse::name::Name;
use crate::parse::numbers::{self, Mark};
use crate::parse::sizes::{Measure, count_factor};
use crate::parse::times::epoch_unit;
use crate::parse::vocabulary::{Meaning, TIME_WORDS};
use crate::store::Names;

const TITLE_LINES: usize = 100;
const SAMPLE_ROWS: usize = 500;
const MAX_UNNAMED_COLUMNS: usize = 6;
const SAMPLE_CELLS: usize = 100_000;

pub struct Survey {
    pub fields: Fields,
    /// How many lines that are not blank lie above the table.
    pub title_lines: usize,
    pub has_header: bool,
    /// The header is in quotes, and the rows are not.
    quotes_header: bool,
    pub names: Vec<Name>,
    pub kinds: Vec<Kind>,
    /// The first rows, each as wide as the header.
    pub rows: Vec<Vec<String>>,
    pub time: Option<usize>,
    /// The columns that tell apart the rows of one tick, such as a GPU's index.
    pub keys: Vec<usize>,
}

impl Survey {
    /// `None` if the file is something else, and a refusal if it is a log of samples that cannot be
    /// read.
    pub fn of(head: &[u8]) -> Result<Option<Self>> {
        // Tabs, line ends and colour codes aside, text has no control characters.
        let is_control = |byte: &&u8| matches!(byte, 1..=8 | 14..=26 | 28..=31);
        if head.iter().take(512).filter(is_control).count() > 2 {
            return Ok(None);
        }
        let mut lines: Vec<&[u8]> =
            lines_of(head).filter(|line| !is_rule(line)).take(TITLE_LINES + SAMPLE_ROWS).collect();
        lines.truncate(
            lines.len().saturating_sub(usize::from(head.len() >= HEAD_BYTES && lines.len() > 2)),
        );
        let (mut has_failed, row_like) = (false, RowLike::new(&lines));
        for start in
            (0..lines.len().min(TITLE_LINES)).filter(|&start| may_start_table(lines[start]))
        {
            // A table of one column is read as if commas separated it.
            let is_used = |it: &u8| matches!(*it, b',' | BLANKS) || lines[start].contains(it);
            let separators = || {
                SEPARATORS.into_iter().filter(is_used).filter(|&it| row_like.may_follow(start, it))
            };
            for mut fields in separators().map(Fields::new) {
                let Some(names) = heading(&mut fields, &lines[start..]) else { continue };
                // A title can pass for a header. Below one that gave no table, only a header with a
                // time is tried.
                let is_timed = names.iter().any(|name| Name::new(name).is_time());
                if is_timed || !has_failed {
                    let survey = Self::of_table(fields, names, &lines, start);
                    if is_timed || survey.is_some() {
                        return Ok(survey);
                    }
                }
                has_failed = true;
                break;
            }
            for separator in separators().filter(|_| !has_failed) {
                check_stray_header(&mut Fields::new(separator), &lines[start..], start)?;
            }
        }
        Ok(None)
    }

    fn of_table(
        mut fields: Fields,
        names: Vec<String>,
        lines: &[&[u8]],
        start: usize,
    ) -> Option<Self> {
        let (has_header, width) = (!names.is_empty(), fields.texts(lines[start]).len());
        let body = lines[start..].iter().filter(|line| !has_header || **line != lines[start]);
        let separator = fields.separator();
        let body = body.filter(|line| !is_prose(line, separator));
        let body: Vec<Vec<String>> = body.map(|line| fields.texts(line)).collect();
        let names = if has_header { names } else { vec![String::new(); width] };
        let width = names.len();
        let count = body.len().min(SAMPLE_CELLS / width + 3);
        let mut rows: Vec<Vec<String>> =
            body.into_iter().filter(|row| is_data(row, width)).collect();
        // With no header to go by, ragged rows may be of several types. But a loop that outlives
        // its process goes on writing the time alone.
        let is_lone_time = |cell: &str| {
            Moment::of(cell).is_some() || cell.parse().ok().and_then(epoch_unit).is_some()
        };
        let is_even =
            |row: &&Vec<String>| row.len() == width || (row.len() == 1 && is_lone_time(&row[0]));
        if !has_header && 10 * rows.iter().filter(is_even).count() < 9 * count {
            return None;
        }
        rows.truncate(SAMPLE_CELLS / width + 3);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let named = |(name, place): (String, usize)| {
            Name::new(&if name.is_empty() { format!("column {place}") } else { name })
        };
        let names = names.into_iter().zip(1..).map(named).collect();
        let mut survey = Self {
            fields,
            title_lines: start,
            has_header,
            quotes_header: lines[start].starts_with(b"\"")
                && lines.get(start + 1).is_some_and(|row| !row.starts_with(b"\"")),
            names,
            kinds: Vec::new(),
            rows,
            time: None,
            keys: Vec::new(),
        };
        survey.kinds = (0..width).map(|column| survey.commonest_kind(column)).collect();
        survey.keys.extend(survey.first_key());
        survey.time = survey.find_time();
        survey.add_keys();
        survey.time = survey.find_time();
        survey.add_quiet_keys();
        (2 * survey.rows.len() >= count && survey.holds_samples()).then_some(survey)
    }

    /// A column's first cells, without the missing ones.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .map(move |row| row[column].as_str())
            .filter(|cell| !numbers::is_missing(cell))
    }

    /// The unit of a column's values, or failing that, of its name.
    pub fn measure(&self, column: usize) -> Option<Measure> {
        let name = &self.names[column];
        let written = || {
            self.units(column)
                .find_map(Measure::written)
                .filter(|it| it.unit != Unit::Bytes || !name.is_cpu())
        };
        name.measure().or_else(written)
    }

    /// Grafana heads its exports so.
    fn is_dashboard(&self) -> bool {
        self.names[0].header == "Time" && self.kinds[0] == Kind::Moment(Moment::DateAndTime)
    }

    /// Whether `K` in a column is a thousand of something, and no size.
    pub fn has_short_counts(&self, column: usize) -> bool {
        let name = &self.names[column];
        let may_be_size = name.is_memory() && name.meaning() != Meaning::Resource;
        let is_count = |unit: &str| match unit {
            "K" => !may_be_size && name.measure().is_none(),
            _ => !unit.is_empty(),
        };
        let is_spaced = |cell: &str| !cell.ends_with('K') || cell.ends_with(" K");
        self.units(column).all(|unit| count_factor(unit).is_some())
            && self.units(column).any(is_count)
            && self.cells(column).all(is_spaced)
    }

    /// Grafana and podman write `MiB` when they mean it, so their `MB` is 10^6.
    pub fn has_decimal_sizes(&self, column: usize) -> bool {
        let is_of_limit = self.cells(column).any(|cell| cell.contains(" / "));
        (self.is_dashboard() && self.quotes_header)
            || (is_of_limit
                && self.names[column].words().starts_with(&["mem".into(), "usage".into()]))
    }

    /// What is written after each of a column's first numbers.
    pub fn units(&self, column: usize) -> impl Iterator<Item = &str> {
        self.cells(column).filter_map(|cell| {
            Some(numbers::parse(cell, Mark::Point).or_else(|| numbers::parse(cell, Mark::Comma))?.1)
        })
    }

    fn commonest_kind(&self, column: usize) -> Kind {
        let kinds: Vec<Kind> = self.cells(column).take(50).filter_map(Kind::of).collect();
        let count =
            |kind: &Kind| (kinds.iter().filter(|each| *each == kind).count(), *kind != Kind::Text);
        kinds.iter().copied().max_by_key(count).unwrap_or(Kind::Number)
    }

    pub fn distinct(&self, column: usize) -> usize {
        let mut seen = Names::new("cells", usize::MAX);
        self.cells(column).for_each(|cell| _ = seen.intern(cell.as_bytes()));
        seen.all().len()
    }

    fn is_epoch(&self, column: usize) -> bool {
        self.cells(column).find_map(|cell| cell.parse().ok()).and_then(epoch_unit).is_some()
    }

    fn find_time(&self) -> Option<usize> {
        let columns = || 0..self.names.len();
        let moment = |moment| columns().find(|&column| self.kinds[column] == Kind::Moment(moment));
        let numeric = |says: &dyn Fn(&Name) -> bool| {
            let is_plain =
                |column| self.kinds[column] == Kind::Number && self.measure(column).is_none();
            let fitting: Vec<usize> = columns()
                .filter(|&column| {
                    says(&self.names[column]) && is_plain(column) && self.ascends(column)
                })
                .collect();
            // `start_time` and `response_time` are named like a clock, but do not advance like one.
            let advances = |&column: &usize| {
                let (forward, back) = self.steps(column);
                forward > 4 * back
            };
            fitting.iter().copied().find(advances).or(fitting.first().copied())
        };
        let named =
            || numeric(&|name| name.says(TIME_WORDS) && !name.says("cpu user system gc processor"));
        let lone = || numeric(&Name::is_time);
        let first = || {
            let is_time = !self.has_header
                && self.kinds[0] == Kind::Number
                && (self.ascends(0) || self.is_epoch(0));
            is_time.then_some(0)
        };
        // A spreadsheet may have cut dates to the minute, so elapsed time is better where there are
        // both.
        let fine = |column: &usize| {
            2 * self.distinct(*column) * self.combinations(&self.keys) > self.rows.len()
        };
        // Beside an epoch time, what looks like a time of day may be the CPU time of `ps`.
        let epoch = || named().or_else(lone).filter(|&column| self.is_epoch(column));
        let dated = moment(Moment::DateAndTime)
            .or_else(|| moment(Moment::Time).map(|clock| epoch().unwrap_or(clock)));
        dated
            .filter(fine)
            .or_else(named)
            .or_else(lone)
            .or(dated)
            .or(moment(Moment::Date))
            .or_else(first)
    }

    /// How often a column's number rises from one row to the next, and how often it falls.
    fn steps(&self, column: usize) -> (usize, usize) {
        let mark = self.cells(column).find_map(Mark::shown_by).unwrap_or(Mark::Point);
        let times: Vec<f64> =
            self.cells(column).filter_map(|cell| Some(numbers::parse(cell, mark)?.0)).collect();
        let steps = |holds: fn(&f64, &f64) -> bool| {
            times.windows(2).filter(|pair| holds(&pair[0], &pair[1])).count()
        };
        (steps(f64::lt), steps(f64::gt))
    }

    /// Nearly always, as a time does in a file of merged or appended logs.
    fn ascends(&self, column: usize) -> bool {
        let (forward, back) = self.steps(column);
        let is_named_so = self.has_header && column == 0;
        self.cells(column).any(numbers::is_number)
            && (is_named_so || 4 * forward.min(back) <= forward.max(back))
            && (self.has_header || forward > 4 * back)
    }

    fn is_memory(&self, column: usize) -> bool {
        self.measure(column).is_some_and(|measure| measure.unit == Unit::Bytes)
            || self.names[column].is_memory()
    }

    pub fn has_memory(&self) -> bool {
        (0..self.names.len())
            .any(|column| self.kinds[column] == Kind::Number && self.is_memory(column))
    }

    fn holds_samples(&self) -> bool {
        let columns = || {
            (0..self.names.len())
                .filter(|&column| Some(column) != self.time && !self.keys.contains(&column))
        };
        let values = || columns().filter(|&column| self.kinds[column] == Kind::Number);
        let mut texts = columns().filter(|&column| self.kinds[column] == Kind::Text);
        let is_memory = |column| self.is_memory(column);
        let has_clock_or_memory = self.time.is_some() || values().any(is_memory);
        let is_bare = !self.has_header || self.fields.separator() == BLANKS;
        let is_separated = self.fields.separator() != BLANKS;
        let is_dated = is_separated && self.kinds[0] == Kind::Moment(Moment::DateAndTime);
        // A tracer's rows have no header either, but they have neither dates nor units.
        let may_have_text = !is_bare || is_dated || (is_separated && values().any(is_memory));
        let has_unnamed_text =
            !self.has_header && self.keys.iter().any(|&key| self.kinds[key] == Kind::Text);
        let enough_rows = if self.has_header { 1 } else { 3 };
        values().next().is_some()
            && (self.has_header || is_dated || self.names.len() <= MAX_UNNAMED_COLUMNS)
            && self.rows.len() >= enough_rows
            && has_clock_or_memory
            && (may_have_text || !has_unnamed_text)
            && texts.all(|column| may_have_text && !self.names_events(column))
    }

    /// Text that changes from row to row names events, where a note or a phase would stay the same
    /// for a while.
    fn names_events(&self, column: usize) -> bool {
        // Things that are asked in turn are sampled, however often their state changes.
        if self.has_header && self.take_turns(&self.keys) {
            return false;
        }
        let is_one_row_a_tick = self.combinations(&self.keys) > 1
            || self.time.is_some_and(|time| self.distinct(time) == self.rows.len());
        self.changes(column)
            > if is_one_row_a_tick { (self.rows.len() / 2).max(8) } else { self.rows.len() / 10 }
    }
}
