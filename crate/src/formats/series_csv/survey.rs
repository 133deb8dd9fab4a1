//! Finds a table of samples in the head of a file. This format is tried last and fits much, so the tests here are
//! what keeps it from taking a tracer's damaged log for samples.

use super::columns::{Measure, Name};
use super::dates::Moment;
use super::fields::{BLANKS, Fields, SEPARATORS};
use super::numbers::{self, Mark};
use crate::input::lines_of;
use crate::limits::HEAD_BYTES;
use crate::model::Unit;
use rustc_hash::{FxHashMap, FxHashSet};

const TITLE_LINES: usize = 100;
const SAMPLE_ROWS: usize = 500;
const MOST_UNNAMED_COLUMNS: usize = 6;
const SAMPLE_CELLS: usize = 100_000;

const TIME_WORDS: &str = "time timestamp datetime date elapsed ts uptime when";
/// These name a time only on their own: `t`, but not `pause_ms`.
const LONE_TIME_WORDS: &str =
    "t s sec secs second seconds ms millis min minute minutes hour hours epoch unix unixtime clock";
/// Columns that say which thing a row is about, the most telling first.
const KEYS: [&str; 24] = [
    "index",
    "gpu",
    "gpu_id",
    "gpu_index",
    "uuid",
    "gpu_uuid",
    "pci.bus_id",
    "gpu_bus_id",
    "pid",
    "device",
    "container",
    "container_name",
    "pod",
    "pod_name",
    "process",
    "process_name",
    "comm",
    "command",
    "service",
    "instance",
    "metric",
    "name",
    "host",
    "hostname",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Also a column that is empty so far.
    Number,
    Moment(Moment),
    Text,
}

impl Kind {
    /// `None` for a missing value.
    fn of(cell: &str) -> Option<Self> {
        if super::dates::spelled_out(cell).is_some() {
            return Some(Self::Moment(Moment::DateAndTime));
        }
        let moment = || Moment::of(cell).map_or(Self::Text, Self::Moment);
        (!numbers::is_missing(cell)).then(|| if numbers::is_number(cell) { Self::Number } else { moment() })
    }
}

pub struct Survey {
    pub fields: Fields,
    /// How many lines that are not blank lie above the table.
    pub title_lines: usize,
    pub has_header: bool,
    pub names: Vec<Name>,
    pub kinds: Vec<Kind>,
    /// The first rows, each as wide as the header.
    rows: Vec<Vec<String>>,
    pub time: Option<usize>,
    /// The column that tells apart the rows of one tick, such as a GPU's index.
    pub key: Option<usize>,
}

impl Survey {
    pub fn of(head: &[u8]) -> Option<Self> {
        let mut lines: Vec<&[u8]> = lines_of(head).take(TITLE_LINES + SAMPLE_ROWS).collect();
        lines.truncate(lines.len().saturating_sub(usize::from(head.len() >= HEAD_BYTES && lines.len() > 2)));
        let mut candidates = SEPARATORS.map(Fields::new);
        let (start, separator, names) = (0..lines.len().min(TITLE_LINES)).find_map(|start| {
            candidates
                .iter_mut()
                .find_map(|fields| Some((start, fields.separator(), heading(fields, &lines[start..])?)))
        })?;
        let mut fields = Fields::new(separator);
        let (has_header, width) = (!names.is_empty(), fields.texts(lines[start]).len());
        let body = lines[start..].iter().filter(|line| !has_header || **line != lines[start]);
        let body: Vec<Vec<String>> = body.map(|line| fields.texts(line)).collect();
        let names = if has_header { names } else { vec![String::new(); width] };
        let width = names.len();
        let count = body.len().min(SAMPLE_CELLS / width + 3);
        let mut rows: Vec<Vec<String>> = body.into_iter().filter(|row| is_data(row, width)).collect();
        // With no header to go by, ragged rows may be of several types.
        if !has_header && 10 * rows.iter().filter(|row| row.len() == width).count() < 9 * count {
            return None;
        }
        rows.truncate(SAMPLE_CELLS / width + 3);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let named =
            |(name, place): (String, usize)| Name::new(&if name.is_empty() { format!("column {place}") } else { name });
        let names = names.into_iter().zip(1..).map(named).collect();
        let mut survey =
            Self { fields, title_lines: start, has_header, names, kinds: Vec::new(), rows, time: None, key: None };
        survey.kinds = (0..width).map(|column| survey.commonest_kind(column)).collect();
        survey.key = survey.find_key();
        survey.time = survey.find_time();
        survey.key = survey.key.or_else(|| survey.key_by_turns());
        (2 * survey.rows.len() >= count && survey.holds_samples()).then_some(survey)
    }

    /// A column's first cells, without the missing ones.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row[column].as_str()).filter(|cell| !numbers::is_missing(cell))
    }

    /// The unit of a column's values, or failing that, of its name.
    pub fn measure(&self, column: usize) -> Option<Measure> {
        let written = || self.cells(column).find_map(|cell| Measure::written(numbers::parse(cell, Mark::Point)?.1));
        self.names[column].measure().or_else(written)
    }

    fn commonest_kind(&self, column: usize) -> Kind {
        let kinds: Vec<Kind> = self.cells(column).take(50).filter_map(Kind::of).collect();
        let count = |kind: &Kind| (kinds.iter().filter(|each| *each == kind).count(), *kind != Kind::Text);
        kinds.iter().copied().max_by_key(count).unwrap_or(Kind::Number)
    }

    fn distinct(&self, column: usize) -> usize {
        self.cells(column).collect::<FxHashSet<_>>().len()
    }

    /// Whether a column names things or counts rows, and so is no measurement.
    pub fn is_label(&self, column: usize) -> bool {
        let name = &self.names[column];
        let is_whole = || self.cells(column).all(|cell| cell.bytes().all(|byte| byte.is_ascii_digit()));
        KEYS.iter().any(|key| name.header.eq_ignore_ascii_case(key))
            && is_whole()
            && (!name.says("gpu") || self.key == Some(column))
    }

    fn find_key(&self) -> Option<usize> {
        let named = |key: &&str| self.names.iter().position(|name| name.header.eq_ignore_ascii_case(key));
        // nvidia-smi without its header has the index after the timestamp.
        let unnamed = (!self.has_header && self.kinds.len() > 2 && self.kinds[0] != Kind::Number).then_some(1);
        KEYS.iter().filter_map(named).chain(unnamed).find(|&column| {
            let (keys, count): (Vec<&str>, _) = (self.cells(column).collect(), self.distinct(column));
            let takes_turns = count > 1 && keys.iter().zip(0..).all(|(key, row)| key.parse() == Ok(row % count));
            let is_nvidia = self.names.iter().any(|name| name.bare.starts_with("memory."));
            let may_be_load =
                !self.has_header || (self.names[column].says("gpu") && self.kinds[column] == Kind::Number);
            (count < keys.len() || is_nvidia) && count > 1 && (takes_turns || !may_be_load)
        })
    }

    /// Where rows share their times, a column of any name whose values come round in a fixed order.
    fn key_by_turns(&self) -> Option<usize> {
        let time = self.time.filter(|&time| self.has_header && 3 * self.distinct(time) <= 2 * self.rows.len())?;
        (0..self.names.len()).find(|&column| {
            let (keys, count): (Vec<&str>, _) = (self.cells(column).collect(), self.distinct(column));
            let is_measured = self.measure(column).is_some() || self.names[column].is_memory();
            let takes_turns = keys.iter().zip(&keys[count..]).all(|(key, next)| key == next);
            column != time && !is_measured && count > 1 && keys.len() >= 3 * count && takes_turns
        })
    }

    fn find_time(&self) -> Option<usize> {
        let columns = || 0..self.names.len();
        let moment = |moment| columns().find(|&column| self.kinds[column] == Kind::Moment(moment));
        let numeric = |says: &dyn Fn(&Name) -> bool| {
            let is_plain = |column| self.kinds[column] == Kind::Number && self.measure(column).is_none();
            let fitting: Vec<usize> = columns()
                .filter(|&column| says(&self.names[column]) && is_plain(column) && self.ascends(column))
                .collect();
            // `start_time` and `response_time` are named like a clock, but do not advance like one.
            let advances = |&column: &usize| {
                let (forward, back) = self.steps(column);
                forward > 4 * back
            };
            fitting.iter().copied().find(advances).or(fitting.first().copied())
        };
        let named = || numeric(&|name| name.says(TIME_WORDS) && !name.says("cpu user system gc processor"));
        let lone = || {
            numeric(&|name| {
                !name.words().is_empty()
                    && name.words().iter().all(|word| LONE_TIME_WORDS.split(' ').any(|lone| lone == word))
            })
        };
        let first = || (!self.has_header && self.kinds[0] == Kind::Number && self.ascends(0)).then_some(0);
        // A spreadsheet may have cut dates to the minute, so elapsed time is better where there are both.
        let fine = |column: &usize| {
            2 * self.distinct(*column) * self.key.map_or(1, |key| self.distinct(key)) > self.rows.len()
        };
        let dated = moment(Moment::DateAndTime).or(moment(Moment::Time));
        dated.filter(fine).or_else(named).or_else(lone).or(dated).or(moment(Moment::Date)).or_else(first)
    }

    /// How often a column's number rises from one row to the next, and how often it falls.
    fn steps(&self, column: usize) -> (usize, usize) {
        let mark = self.cells(column).find_map(Mark::shown_by).unwrap_or(Mark::Point);
        let times: Vec<f64> = self.cells(column).filter_map(|cell| Some(numbers::parse(cell, mark)?.0)).collect();
        let steps = |holds: fn(&f64, &f64) -> bool| times.windows(2).filter(|pair| holds(&pair[0], &pair[1])).count();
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

    fn holds_samples(&self) -> bool {
        let columns = || (0..self.names.len()).filter(|&column| Some(column) != self.time && Some(column) != self.key);
        let values = || columns().filter(|&column| self.kinds[column] == Kind::Number);
        let mut texts = columns().filter(|&column| self.kinds[column] == Kind::Text);
        let is_memory = |column| {
            self.measure(column).is_some_and(|measure| measure.unit == Unit::Bytes) || self.names[column].is_memory()
        };
        let has_clock_or_memory = self.time.is_some() || values().any(is_memory);
        let is_bare = !self.has_header || self.fields.separator() == BLANKS;
        let is_dated = self.kinds[0] == Kind::Moment(Moment::DateAndTime) && self.fields.separator() != BLANKS;
        let enough_rows = if self.has_header { 1 } else { 3 };
        values().next().is_some()
            && (self.has_header || is_dated || self.names.len() <= MOST_UNNAMED_COLUMNS)
            && self.rows.len() >= enough_rows
            && has_clock_or_memory
            && texts.all(|column| (!is_bare || is_dated) && !self.names_events(column))
    }

    /// Text that changes from row to row names events, where a note or a phase would stay the same for a while.
    fn names_events(&self, column: usize) -> bool {
        let mut latest = FxHashMap::default();
        let differs = |row: &&Vec<String>| {
            let key = self.key.map(|key| row[key].clone());
            latest.insert(key, row[column].clone()).is_some_and(|before| before != row[column])
        };
        let changes = self.rows.iter().filter(differs).count();
        let is_one_row_a_tick =
            self.key.is_some() || self.time.is_some_and(|time| self.distinct(time) == self.rows.len());
        changes > if is_one_row_a_tick { (self.rows.len() / 2).max(8) } else { self.rows.len() / 10 }
    }
}

/// The names of the table that starts with `lines`; none if it starts with a row.
fn heading(fields: &mut Fields, lines: &[&[u8]]) -> Option<Vec<String>> {
    let names = fields.names(lines[0]);
    let width = names.len();
    // nvidia-smi can be asked for one column alone.
    let is_one_size =
        || !names[0].contains([';', '\t', '|']) && fields.separator() == b',' && names[0].ends_with("iB]");
    if width == 0 || (width == 1 && !is_one_size()) {
        return None;
    }
    let following: Vec<Vec<String>> = lines[1..].iter().take(5).map(|line| fields.texts(line)).collect();
    let fitting = following.iter().filter(|row| is_data(row, width)).count();
    let is_title = following.first().is_some_and(|next| next.len() >= width && is_header(next) && *next != names);
    let is_full_row =
        || is_data(&names, width) && following.iter().any(|row| row.len() == width) && !lines[0].starts_with(b"#");
    let starts_table = 2 * fitting >= following.len().max(1) && !is_title;
    match is_header(&names) {
        true if starts_table => Some(names),
        false if starts_table && is_full_row() && Kind::of(&names[0]) != Some(Kind::Text) => Some(Vec::new()),
        _ => None,
    }
}

pub fn is_header(cells: &[String]) -> bool {
    let mut kinds = cells.iter().filter_map(|cell| Kind::of(cell)).peekable();
    kinds.peek().is_some() && kinds.all(|kind| kind == Kind::Text)
}

fn is_data(cells: &[String], width: usize) -> bool {
    (1..=width).contains(&cells.len()) && !is_header(cells)
}
