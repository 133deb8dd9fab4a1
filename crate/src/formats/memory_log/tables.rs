//! The second mechanism: rows below a header, which may come back any number of times.

use super::cells;
use super::figure::{Figure, Scale};
use super::header::{self, Column, Header, Role};
use super::quantity::{Quantity, Slot};
use super::row::{Row, fit, starts_with_stamp};
use super::samples::{MAX_TEXTS, Samples, Voice};
use super::source::{Line, Spot};
use super::stamps::{Found, Stamp};
use super::tools::{PS, SHAPES, SIGNS, UNKNOWN};
use crate::base::{Result, limits, shorten};
use crate::model::Subject;
use crate::parse::vocabulary::Meaning;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// After so many lines that are no rows, a table is over.
const MAX_LINES_BETWEEN_ROWS: u64 = 200;
/// A header's first row may lie below a row of units and one of dashes.
const MAX_LINES_ABOVE_ROWS: u64 = 4;
/// If none of a log's first lines is a row with no header, the rest are spared that test.
const LINES_TRIED_FOR_SHAPES: u64 = 2_000;

/// A header, and the number of the last line that belonged to it.
type Current = Option<(Rc<Header>, u64)>;

#[derive(Default)]
pub struct Tables {
    /// A line that reads like a header replaces the table only once it has a row.
    proposed: Current,
    current: Current,
    /// By their text. `None` for a line of words that is no header.
    headers: FxHashMap<String, Option<Rc<Header>>>,
    subjects: FxHashMap<String, Rc<Subject>>,
    /// By a row's name and a column's.
    named: FxHashMap<(String, String), Slot>,
    guessed_scale: Option<Scale>,
    has_shaped_rows: bool,
    /// A row came from a tool that a reader of plain tables would misread.
    pub has_tool: bool,
}

impl Tables {
    /// Whether a line that has no word about memory may still be a header or a row.
    #[inline]
    pub fn may_take(&self, line: &str, number: u64) -> bool {
        let is_near = |(_, last): &(Rc<Header>, u64)| number <= last + MAX_LINES_BETWEEN_ROWS;
        number <= LINES_TRIED_FOR_SHAPES
            || self.has_shaped_rows
            || self.current.iter().chain(&self.proposed).any(is_near)
            || (line.starts_with(['#', ' ']) && SIGNS.iter().any(|sign| line.contains(sign)))
    }

    /// Gives whether the line is a row.
    pub fn read_row(
        &mut self,
        line: &Rc<Line>,
        stamp: Option<&Found>,
        samples: &mut Samples,
    ) -> Result<bool> {
        let stamped = stamp.map_or(0..0, |found| found.range.clone());
        let cells = cells::narrow(&line.text, &stamped);
        self.proposed.take_if(|(_, last)| line.number > *last + MAX_LINES_ABOVE_ROWS);
        for (header, _) in [self.proposed.clone(), self.current.clone()].into_iter().flatten() {
            if let Some(row) = fit(&header, &line.text, &cells, &stamped) {
                self.take(&header, &row, line, stamp, samples)?;
                self.proposed.take_if(|(proposed, _)| Rc::ptr_eq(proposed, &header));
                self.current = Some((header, line.number));
                return Ok(true);
            }
        }
        let unstamped = &cells[usize::from(starts_with_stamp(&cells, &stamped))..];
        let shape =
            SHAPES.iter().find(|(shape, _)| cells::have_shape(&line.text, unstamped, shape));
        let Some(header) = shape.and_then(|(_, words)| self.header(words, false, samples)) else {
            return Ok(false);
        };
        // Only a row that starts with a time is pidstat's.
        let is_unproven = unstamped.len() == cells.len() && header.layouts[0][0].heading == "UID";
        let Some(row) = fit(&header, &line.text, &cells, &stamped).filter(|_| !is_unproven) else {
            return Ok(false);
        };
        (self.has_shaped_rows, self.has_tool) = (true, true);
        self.take(&header, &row, line, stamp, samples).map(|()| true)
    }

    /// Gives whether the line is a header, or a part of one.
    pub fn read_header(
        &mut self,
        line: &Line,
        stamp: Option<&Found>,
        samples: &mut Samples,
    ) -> bool {
        let stamped = stamp.map_or(0..0, |found| found.range.clone());
        let Some(words) = header::words(&line.text, &stamped) else { return false };
        if let Some(header) = self.header(&words, !stamped.is_empty(), samples) {
            self.proposed = Some((header, line.number));
            return true;
        }
        if let Some((header, last)) = self.proposed.take() {
            // The header is changed, so it must be worked out again when it comes back.
            self.headers.retain(|_, known| {
                known.as_ref().is_none_or(|known| !Rc::ptr_eq(known, &header))
                    || line.number > last + 1
            });
            let mut header = header;
            let has_units =
                Rc::get_mut(&mut header).is_some_and(|header| header.take_units(&words));
            self.proposed = Some((header, last));
            if has_units {
                return true;
            }
        }
        self.current.take_if(|(header, _)| header.is_replaced_by(&words));
        false
    }

    fn header(
        &mut self,
        words: &str,
        is_stamped: bool,
        samples: &mut Samples,
    ) -> Option<Rc<Header>> {
        if let Some(known) = self.headers.get(words) {
            return known.clone();
        }
        if self.headers.len() == MAX_TEXTS / 10 {
            self.headers.clear();
        }
        let header = Header::parse(words, is_stamped, samples).map(Rc::new);
        self.headers.entry(words.to_owned()).or_insert(header).clone()
    }

    fn take(
        &mut self,
        header: &Header,
        row: &Row,
        line: &Rc<Line>,
        stamp: Option<&Found>,
        samples: &mut Samples,
    ) -> Result<()> {
        let is_timed = header.is_stamped || row.columns[0].role == Role::Time;
        // `Average:` in any language, and the rows of `free` that repeat others.
        if row.name.is_some_and(|name| {
            is_timed || matches!(name, "Total" | "Low" | "High" | "Comm") || name.starts_with('-')
        }) {
            return Ok(());
        }
        let is_plain = std::ptr::eq(header.tool, &UNKNOWN)
            || (std::ptr::eq(header.tool, &PS) && has_own_time(row.columns));
        self.has_tool |= !is_plain || row.name.is_some();
        set_time(row, line, stamp, samples)?;
        let implied = header
            .tool
            .scale
            .map_or_else(|| self.guess_scale(row, &line.text, samples), |_| Scale::Plain);
        let subject = self.subject(row, &line.text);
        for (column, cell) in row.columns.iter().zip(&row.cells) {
            let (Slot::Value(quantity), Some((figure, limit))) = (
                self.slot(column, row.name, implied, samples),
                cells::figures(&line.text[cell.clone()]),
            ) else {
                continue;
            };
            let end = limit.map_or(cell.end, |(_, at)| {
                cell.start
                    + line.text[cell.start..cell.start + at].trim_end_matches([' ', '/']).len()
            });
            samples.push(
                subject.as_ref(),
                &quantity,
                Voice::default(),
                figure,
                Spot::new(line, cell.start..end),
            )?;
            if let Some((limit, at)) = limit {
                samples.push(
                    subject.as_ref(),
                    &Rc::new(quantity.limit()),
                    Voice::default(),
                    limit,
                    Spot::new(line, cell.start + at..cell.end),
                )?;
            }
        }
        Ok(())
    }

    /// A column's slot in a row that has a name, or whose unit was guessed.
    fn slot(
        &mut self,
        column: &Column,
        row_name: Option<&str>,
        implied: Scale,
        samples: &Samples,
    ) -> Slot {
        let Slot::Value(quantity) = &column.slot else { return Slot::Skipped };
        if row_name.is_none() && implied == Scale::Plain {
            return column.slot.clone();
        }
        if self.named.len() == MAX_TEXTS {
            self.named.clear();
        }
        let row_name = row_name.unwrap_or_default();
        let work_out = || {
            let name = format!("{} {}", shorten(row_name, 60), quantity.name).trim().to_owned();
            let scale = quantity.scale.or(implied);
            samples.overrules.slot(Quantity {
                core: name.clone(),
                name,
                scale,
                ..Quantity::clone(quantity)
            })
        };
        self.named
            .entry((row_name.to_owned(), column.heading.clone()))
            .or_insert_with(work_out)
            .clone()
    }

    /// `free -m` and `vmstat -S M` print no unit.
    fn guess_scale(&mut self, row: &Row, line: &str, samples: &mut Samples) -> Scale {
        if let Some(scale) = self.guessed_scale {
            return scale;
        }
        let figures = |meanings: &'static [Meaning]| {
            let has_meaning = move |column: &Column| matches!(&column.slot, Slot::Value(it) if meanings.contains(&it.meaning));
            row.columns
                .iter()
                .zip(&row.cells)
                .filter(move |(column, _)| has_meaning(column))
                .filter_map(|(_, cell)| Figure::of(&line[cell.clone()]))
        };
        let sum =
            || Figure::plain(figures(&[Meaning::Free, Meaning::Cache]).map(|it| it.number).sum());
        let total = figures(&[Meaning::Total]).next().unwrap_or_else(sum);
        if total.scale != Scale::Plain {
            return Scale::BYTES;
        }
        let scale = *self.guessed_scale.insert(header::guess_scale(total));
        let unit = crate::base::Unit::Bytes.scale(scale.measure(false).factor).1;
        samples.note(&format!(
            "The table names no unit. Its total suggests {unit}; --unit changes that."
        ));
        scale
    }

    fn subject(&mut self, row: &Row, line: &str) -> Option<Rc<Subject>> {
        let (mut pid, mut names) = (None, Vec::new());
        for (column, cell) in row.columns.iter().zip(&row.cells) {
            let text = &line[cell.clone()];
            match column.role {
                Role::Pid => pid = pid.or(text.parse::<i64>().ok()),
                Role::Command if column.heading != "REST" => names.push(program(text)),
                Role::Key if text.parse::<u16>().is_ok() => {
                    let is_gpu = column.heading.eq_ignore_ascii_case("gpu");
                    names.push(format!("{} {text}", if is_gpu { "GPU" } else { &column.heading }));
                }
                Role::Key => names.push(text.to_owned()),
                _ => {}
            }
        }
        let name = shorten(&names.join("/"), 100).into_owned();
        if self.subjects.len() == limits::SERIES {
            self.subjects.clear();
        }
        let subject = match pid {
            Some(pid) if name.is_empty() => Subject::process("pid", pid),
            Some(pid) => Subject::process(&name, pid),
            None if name.is_empty() => return None,
            None => Subject::named(&name),
        };
        Some(self.subjects.entry(subject.id.clone()).or_insert_with(|| subject.into()).clone())
    }
}

/// `python job.py`, from `/usr/bin/python ./job.py --fast`.
fn program(command: &str) -> String {
    let mut words = command.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    let file = |word: &'_ str| {
        if word.starts_with(['/', '.']) { word.rsplit('/').next().unwrap_or(word) } else { word }
            .to_owned()
    };
    let program = words.next().map(file).unwrap_or_default();
    match words.next().filter(|word| word.contains('.') && !word.starts_with('-')) {
        Some(script) => format!("{program} {}", file(script)),
        None => program,
    }
}

fn has_own_time(columns: &[Column]) -> bool {
    columns.iter().any(|column| column.role == Role::Time || column.heading == "ELAPSED")
        || (columns[0].heading == "TIME" && columns.iter().all(|column| column.role != Role::Pid))
}

fn set_time(
    row: &Row,
    line: &Rc<Line>,
    stamp: Option<&Found>,
    samples: &mut Samples,
) -> Result<()> {
    let cells = || row.columns.iter().zip(&row.cells);
    let is_chosen = |column: &Column| matches!(column.slot, Slot::Time { is_chosen: true, .. });
    if let Some(found) = stamp.filter(|_| !row.columns.iter().any(is_chosen)) {
        let is_sample_time = match cells().find(|(_, cell)| cell.contains(&found.range.start)) {
            None => true,
            Some((column, _)) if column.role == Role::Other && !column.slot.is_memory() => {
                matches!(found.stamp, Stamp::Dated { .. })
            }
            Some((column, _)) => column.role == Role::Time,
        };
        if is_sample_time {
            return samples.set_time(found.stamp, Some(Spot::new(line, found.range.clone())));
        }
    }
    let times = cells().filter_map(|(column, cell)| match column.slot {
        Slot::Time { each_ns, is_chosen } => {
            Some((Figure::of(&line.text[cell.clone()])?, each_ns, is_chosen, cell))
        }
        _ => None,
    });
    match times.min_by_key(|(_, _, is_chosen, _)| !is_chosen) {
        Some((figure, each_ns, is_chosen, cell)) => samples.set_labelled_time(
            figure.number,
            each_ns,
            is_chosen,
            Spot::new(line, cell.clone()),
        ),
        None => Ok(()),
    }
}
