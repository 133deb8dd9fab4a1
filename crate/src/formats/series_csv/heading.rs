//! Tells whether a table starts at a line, what its columns are called, and how many cells its time
//! spills into.

use super::fields::{BLANKS, Fields, SEPARATORS};
use super::kind::Kind;
use crate::base::{Result, Unit, counted, refuse, shorten};
use crate::parse::dates::{Moment, has_year};
use crate::parse::name::Name;
use crate::parse::numbers;
use crate::parse::sizes::Measure;
use std::cell::OnceCell;

/// `Fri Dec 25 11:48:48 AM CET 2026`.
const MAX_TIME_CELLS: usize = 7;
const LONGEST_NAME: usize = 4_096;
/// A longer file with no rows is more likely prose than a log that never started.
const MAX_LINES_WITHOUT_ROWS: usize = 8;
/// So many lines below a header are looked at.
const FIRST_ROWS: usize = 5;

/// Which lines have a number or a time as a cell, by separator. A folder can hold thousands of
/// files of plain text, and this spares their every line a trial as a header.
pub struct RowLike<'a> {
    lines: &'a [&'a [u8]],
    /// By line, and by place in [`SEPARATORS`].
    known: Vec<[OnceCell<bool>; SEPARATORS.len()]>,
}

impl<'a> RowLike<'a> {
    pub fn new(lines: &'a [&'a [u8]]) -> Self {
        Self { lines, known: vec![Default::default(); lines.len()] }
    }

    /// Whether rows may follow the line `start`. A short file may be a header that has none.
    pub fn may_follow(&self, start: usize, separator: u8) -> bool {
        let place = SEPARATORS.iter().position(|it| *it == separator).unwrap_or(0);
        let is_row_like = |index: usize| {
            let line = self.lines[index];
            let has_figure = || !is_header(&Fields::new(separator).texts(line));
            *self.known[index][place]
                .get_or_init(|| line.iter().any(u8::is_ascii_digit) && has_figure())
        };
        self.lines.len() <= MAX_LINES_WITHOUT_ROWS
            || (start + 1..self.lines.len()).take(FIRST_ROWS).any(is_row_like)
    }
}

fn first_rows(fields: &mut Fields, lines: &[&[u8]]) -> Vec<Vec<String>> {
    lines.iter().take(FIRST_ROWS).map(|line| fields.texts(line)).collect()
}

/// A quick test that spares every binary file in an archive the slow ones.
pub fn may_start_table(line: &[u8]) -> bool {
    let start = &line[..line.len().min(LONGEST_NAME)];
    !start.contains(&0)
        && (line.len() < LONGEST_NAME || start.iter().any(|byte| SEPARATORS.contains(byte)))
}

/// The names of the table that starts with `lines`; none if it starts with a row. Sets `fields` up
/// for its rows.
pub fn heading(fields: &mut Fields, lines: &[&[u8]]) -> Option<Vec<String>> {
    fields.separators_in_time = 0;
    let mut names = fields.names(lines[0]);
    // A line with quotes is split at whichever separator it has.
    if names.len() > 1 && fields.separator() != BLANKS && !lines[0].contains(&fields.separator()) {
        return None;
    }
    let mut following = first_rows(fields, &lines[1..]);
    let starts_like_a_row = Kind::of(names.first()?) != Some(Kind::Text);
    // Exports head their columns with GPU numbers or pids, too.
    let is_timed = Name::new(&names[0]).is_time()
        && names.iter().all(|name| !matches!(Kind::of(name), Some(Kind::Moment(_))))
        && following
            .first()
            .and_then(|row| Kind::of(row.first()?))
            .is_some_and(|kind| kind != Kind::Text);
    let mut has_header = is_timed || is_header(&names);
    fields.separators_in_time = match following.iter().rev().max_by_key(|row| row.len()) {
        _ if !matches!(fields.separator(), b',' | BLANKS) => 0,
        Some(row) if has_header && row.len() > names.len() => {
            separators_in_named_time(fields, &names, row, lines).unwrap_or(0)
        }
        _ if has_header || lines[0].contains(&b'"') => 0,
        _ => separators_in_unnamed_time(fields, &names, lines),
    };
    if fields.separators_in_time > 0 {
        following = first_rows(fields, &lines[1..]);
        if !has_header {
            names = fields.texts(lines[0]);
        }
    }
    // A logger stamps the header as it does the rows.
    if matches!(Kind::of(names.first()?), Some(Kind::Moment(_)))
        && names_the_rest(&names, following.first(), 1)
    {
        (names[0], has_header) = ("time".into(), true);
    }
    if has_header && following.first().is_some_and(|row| row.len() <= names.len() && is_units(row))
    {
        for (name, unit) in
            names.iter_mut().zip(following.remove(0)).filter(|(_, unit)| !numbers::is_missing(unit))
        {
            *name += &format!(" [{unit}]");
        }
    }
    let width = names.len();
    // nvidia-smi and ps can be asked for one column alone.
    let is_one_size = || {
        let is_alone = fields.separator() == b',' && !names[0].contains([';', '\t', '|']);
        is_alone
            && (names[0].ends_with("iB]")
                || (!names[0].contains(' ') && Name::new(&names[0]).is_memory()))
    };
    let fitting = following.iter().filter(|row| is_data(row, width)).count();
    let is_title = following
        .first()
        .is_some_and(|next| next.len() >= width && is_header(next) && *next != names);
    if (width == 1 && !is_one_size()) || is_title || 2 * fitting < following.len().max(1) {
        return None;
    }
    let is_full_row = following.iter().any(|row| row.len() == width) && !lines[0].starts_with(b"#");
    match has_header {
        true => Some(names),
        false => {
            (is_full_row && (starts_like_a_row || fields.separators_in_time > 0)).then(Vec::new)
        }
    }
}

/// Whether, from the column `start` on, `cells` is all text and the row below it has none.
fn names_the_rest(cells: &[String], below: Option<&Vec<String>>, start: usize) -> bool {
    let is_plain =
        |row: &Vec<String>| row.iter().skip(start).all(|cell| Kind::of(cell) != Some(Kind::Text));
    cells.get(start..).is_some_and(is_header)
        && below.is_some_and(|row| row.len() == cells.len() && is_plain(row))
}

/// What neighbouring cells are as one, if that has a time of day.
fn joined_moment(fields: &Fields, cells: &[String]) -> Option<Moment> {
    let last = cells.last().filter(|_| cells.len() <= MAX_TIME_CELLS)?;
    // After a clock, two digits are a value and no fraction of a second or year.
    if last.len() < 3 && last.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let joined = cells.join(if fields.separator() == BLANKS { " " } else { "," });
    Moment::of(joined.trim_end_matches(':')).filter(|moment| *moment != Moment::Date)
}

/// The cells that `row` has beyond those of the header, if they complete the time that starts it.
fn separators_in_named_time(
    fields: &mut Fields,
    names: &[String],
    row: &[String],
    lines: &[&[u8]],
) -> Option<usize> {
    let spare = row.len() - names.len();
    joined_moment(fields, &row[..=spare])
        .filter(|_| !names[1..].iter().any(|name| Name::new(name).is_time()))?;
    // Six digits are more often a size than microseconds, unless some start with a 0.
    let may_be_size = row[spare].len() > 4 && row[spare].bytes().all(|byte| byte.is_ascii_digit());
    let is_padded = |line: &&[u8]| {
        fields.texts(line).get(spare).is_some_and(|cell| cell.len() > 1 && cell.starts_with('0'))
    };
    (!may_be_size || lines.iter().any(is_padded)).then_some(spare)
}

/// With no header to give the width, the time is the fewest cells that make one, and what can only
/// be its tail.
fn separators_in_unnamed_time(fields: &mut Fields, first: &[String], lines: &[&[u8]]) -> usize {
    let makes = |moment, needs_year: bool| {
        (0..first.len().min(MAX_TIME_CELLS)).find(|&last| {
            joined_moment(fields, &first[..=last]) == Some(moment)
                && (!needs_year || has_year(first[..=last].join(" ").trim_end_matches(':')))
        })
    };
    let dated = makes(Moment::DateAndTime, true).or_else(|| makes(Moment::DateAndTime, false));
    let Some(last) = dated.or_else(|| makes(Moment::Time, false)) else { return 0 };
    if fields.separator() == BLANKS {
        let is_zone = |word: &str| {
            (word.len() <= 4
                && word.ends_with('T')
                && word.bytes().all(|byte| byte.is_ascii_uppercase()))
                || (word.len() >= 5 && word.starts_with('+'))
        };
        let is_tail =
            |word: &&String| ["AM", "PM", "UTC"].contains(&word.as_str()) || is_zone(word);
        return last + first[last + 1..].iter().take_while(is_tail).count();
    }
    // Python's logging writes `03:04:05,067`. Three digits may also be a value, but not with a 0
    // before them, or with more after them that is no unit.
    let mut is_proven =
        names_the_rest(first, lines.get(1).map(|line| fields.texts(line)).as_ref(), last + 2);
    for line in lines.iter().filter(|line| line.first() == lines[0].first()) {
        let row = fields.texts(line);
        let Some(cell) = row.get(last + 1) else { continue };
        let (digits, tail) = cell.split_at(cell.bytes().take_while(u8::is_ascii_digit).count());
        if ![3, 6, 9].contains(&digits.len()) || tail.starts_with('.') || !row[last].contains(':') {
            return last;
        }
        let unit = tail.split('/').next().unwrap_or_default().trim();
        is_proven |=
            digits.starts_with('0') || (!unit.is_empty() && Measure::written(unit).is_none());
    }
    last + usize::from(is_proven)
}

/// Refuses what is plainly the header of a log of samples, where [`heading`] finds no table below
/// it.
pub fn check_stray_header(fields: &mut Fields, lines: &[&[u8]], lines_above: usize) -> Result<()> {
    fields.separators_in_time = 0;
    let cells = fields.names(lines[0]);
    if cells.len() < 2 || !is_header(&cells) {
        return Ok(());
    }
    let names = || cells.iter().map(|cell| Name::new(cell));
    let has_size =
        || names().any(|name| name.measure().is_some_and(|measure| measure.unit == Unit::Bytes));
    if !names().any(|name| name.is_time()) || (fields.separator() == BLANKS && !has_size()) {
        return Ok(());
    }
    let following = first_rows(fields, &lines[1..]);
    if lines_above + lines.len() <= MAX_LINES_WITHOUT_ROWS
        && lines.iter().all(|line| may_start_table(line) && str::from_utf8(line).is_ok())
        && following.iter().all(|row| is_header(row))
    {
        refuse!("it has a header but no data rows");
    }
    let is_wider = |row: &Vec<String>| row.len() > cells.len() && !is_header(row);
    if let Some(row) = following.first().filter(|_| following.iter().all(is_wider)) {
        refuse!(
            "its header names {}, but the row {:?} has {}. Name each column, and quote cells that hold the separator",
            counted(cells.len(), "column"),
            shorten(&String::from_utf8_lossy(lines[1]), 80),
            counted(row.len(), "cell"),
        );
    }
    Ok(())
}

pub fn is_header(cells: &[String]) -> bool {
    let mut kinds = cells
        .iter()
        .filter(|cell| !numbers::is_sheet_error(cell))
        .filter_map(|cell| Kind::of(cell))
        .peekable();
    kinds.peek().is_some() && kinds.all(|kind| kind == Kind::Text)
}

/// Whether a row gives the units of the header above it: `s,MiB,-`.
pub fn is_units(cells: &[String]) -> bool {
    let is_unit = |cell: &String| {
        Measure::written(cell).is_some() || ["s", "ms", "min"].contains(&cell.as_str())
    };
    cells.iter().any(is_unit) && cells.iter().all(|cell| is_unit(cell) || numbers::is_missing(cell))
}

pub fn is_data(cells: &[String], width: usize) -> bool {
    (1..=width).contains(&cells.len()) && !is_header(cells)
}
