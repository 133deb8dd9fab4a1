//! Tells whether a line is the header of a table about memory, and what its columns hold.

use super::cells::{self, Cell};
use super::figure::{Figure, Scale};
use super::quantity::{Origin, Quantity, Slot};
use super::samples::Samples;
use super::template::is_log_level;
use super::tools::{COMMANDS, KEYS, PIDS, PROCESS_TIMES, TOOLS, Tool, UNKNOWN};
use crate::parse::name::Name;
use crate::parse::numbers::is_missing;
use crate::parse::vocabulary::{Meaning, is_listed};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Pid,
    Key,
    Command,
    /// It may hold the time of the sample.
    Time,
    /// It holds some other time.
    Age,
    Other,
}

pub struct Column {
    pub heading: String,
    pub place: Cell,
    pub role: Role,
    pub slot: Slot,
}

pub struct Header {
    pub tool: &'static Tool,
    /// The ways in which it can be split, the likelier first.
    pub layouts: Vec<Vec<Column>>,
    /// It starts with a time, so its rows do too.
    pub is_stamped: bool,
}

/// The words of a line, less a stamp or a `#` before them, if none of them is a figure.
pub fn words(line: &str, stamp: &Range<usize>) -> Option<String> {
    let start = if line[..stamp.start].trim_matches([' ', '[']).is_empty() { stamp.end } else { 0 };
    let rest = line[start..].trim_start_matches([' ', '\t', '#', ']', ':']);
    let is_heading = |word: &str| {
        !word.starts_with(|first: char| first.is_ascii_digit())
            && !word.ends_with(':')
            && !word.contains(['=', ',', ';'])
            && !word
                .as_bytes()
                .windows(2)
                .any(|pair| b":([".contains(&pair[0]) && pair[1].is_ascii_digit())
            && !is_log_level(word)
    };
    let is_header =
        !rest.is_empty() && rest.len() < 1_024 && rest.split_whitespace().all(is_heading);
    // The blanks keep each heading above its cells.
    is_header.then(|| " ".repeat(line.len() - rest.len()) + rest)
}

impl Header {
    /// From what [`words`] gave.
    pub fn parse(text: &str, is_stamped: bool, samples: &mut Samples) -> Option<Self> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_its = |tool: &&&Tool| {
            tool.known_by.iter().any(|list| list.split(' ').all(|word| words.contains(&word)))
        };
        let tool = TOOLS.iter().find(is_its).copied();
        let is_aligned = text.trim_start().contains("  ") || text.contains('\t');
        let is_prose = words.iter().filter(|word| word.chars().all(char::is_lowercase)).count() > 1;
        if tool.is_none() && !is_aligned && is_prose {
            return None;
        }
        let tool = tool.unwrap_or(&UNKNOWN);
        let mut splits = vec![cells::narrow(text, &(0..0)), cells::wide(text, &(0..0))];
        splits.dedup();
        let layouts: Vec<Vec<Column>> =
            splits.into_iter().filter_map(|cells| columns(text, cells, tool, samples)).collect();
        (!layouts.is_empty()).then_some(Self { tool, layouts, is_stamped })
    }

    /// Takes the line below it if that gives its units: `# Idx  MB  MB  %`.
    pub fn take_units(&mut self, words: &str) -> bool {
        let units: Vec<Option<Scale>> = words.split_whitespace().map(Scale::written).collect();
        let columns = self.layouts.iter_mut().find(|columns| columns.len() == units.len());
        let Some(columns) = columns.filter(|_| units.iter().flatten().any(|unit| unit.is_size()))
        else {
            return false;
        };
        for (column, unit) in columns.iter_mut().zip(units) {
            if let (Slot::Value(quantity), Some(scale)) = (&column.slot, unit) {
                column.slot = Slot::Value(Quantity { scale, ..Quantity::clone(quantity) }.into());
            }
        }
        true
    }

    /// Whether a line heads another table of the same tool, such as pidstat's for the processor.
    pub fn is_replaced_by(&self, words: &str) -> bool {
        let is_shared = |word: &&str| self.layouts[0].iter().any(|column| column.heading == *word);
        let words: Vec<&str> = words.split_whitespace().collect();
        words.iter().copied().filter(is_shared).count() >= 2
            || (words.len() > 2
                && words.iter().any(|word| word.starts_with('%') || word.ends_with("/s")))
    }
}

/// `None` unless one of them is about memory.
fn columns(
    text: &str,
    mut cells: Vec<Cell>,
    tool: &Tool,
    samples: &mut Samples,
) -> Option<Vec<Column>> {
    // A date and its clock are one cell of a row.
    cells.dedup_by(|next, last| {
        let is_pair = text[last.clone()].eq_ignore_ascii_case("date")
            && text[next.clone()].eq_ignore_ascii_case("time");
        last.end = if is_pair { next.end } else { last.end };
        is_pair
    });
    let names: Vec<Name> = cells
        .iter()
        .map(|cell| Name::new(text[cell.clone()].trim_end_matches(" / LIMIT")))
        .collect();
    let is_repeated = |name: &Name| {
        name.is_memory() && names.iter().filter(|other| other.header == name.header).count() > 1
    };
    let roles: Vec<Role> = names.iter().map(|name| role(name, &names)).collect();
    let place = |(name, role): (&Name, &Role)| match role {
        Role::Other => Ok(quantity(name, tool)),
        // It is as often a round of training. A real epoch is found as a stamp.
        Role::Time if name.says("epoch") => Ok(quantity(name, tool)),
        Role::Time => Err(Slot::time(name)),
        _ => Err(Slot::Skipped),
    };
    let places: Vec<_> = names.iter().zip(&roles).map(place).collect();
    if !places.iter().flatten().any(|it| it.is_memory && it.is_drawn())
        || names.iter().any(is_repeated)
    {
        return None;
    }
    let parts = names.into_iter().zip(cells).zip(roles).zip(samples.slots(places));
    Some(
        parts
            .map(|(((name, place), role), slot)| Column { heading: name.header, place, role, slot })
            .collect(),
    )
}

fn role(name: &Name, all: &[Name]) -> Role {
    let (heading, has) = (name.header.to_lowercase(), |word: &str| {
        all.iter().any(|name| name.header.eq_ignore_ascii_case(word))
    });
    let is_of_processes = all.iter().any(|name| is_listed(&name.header, "PID RSS RES RSZ"));
    match &*heading {
        _ if is_of_processes && is_listed(&name.header, PROCESS_TIMES) => Role::Age,
        _ if name.is_time() && name.header != "S" && name.header != "T" => Role::Time,
        "id" if !has("processname") => Role::Other,
        "container id" | "id" if !has("name") && !has("processname") => Role::Key,
        _ if is_listed(&heading, PIDS) => Role::Pid,
        _ if is_listed(&heading, COMMANDS) => Role::Command,
        _ if is_listed(heading.trim_end_matches(" name"), KEYS) => Role::Key,
        _ => Role::Other,
    }
}

fn quantity(name: &Name, tool: &Tool) -> Quantity {
    let mut quantity =
        Quantity { is_decimal: tool.is_decimal, ..Quantity::named(name, tool.origin) };
    let listed = tool.headings.iter().find(|(_, headings)| is_listed(&name.bare, headings));
    if let Some(&(meaning, _)) = listed {
        (quantity.meaning, quantity.is_memory) = (meaning, meaning != Meaning::Unknown);
    }
    // A machine's `used` and `free` need no noun.
    quantity.is_memory |= tool.origin == Origin::Machine && quantity.is_drawn();
    match quantity.meaning {
        Meaning::Resource if name.says("threads fd fds handles") => quantity,
        Meaning::Reserved if name.header == "VIRT" => Quantity { scale: Scale::KIB, ..quantity },
        Meaning::Tally | Meaning::Resource => quantity.unknown(),
        _ if !quantity.is_memory => quantity.unknown(),
        _ => Quantity { scale: quantity.scale.or(tool.scale.unwrap_or_default()), ..quantity },
    }
}

/// Whether each cell under a heading about memory is a figure or says that there is none, and one
/// is a figure.
pub fn are_figures<'a>(row: impl Iterator<Item = (&'a Column, &'a str)>) -> bool {
    let mut has_figure = false;
    for (_, text) in row.filter(|(column, _)| column.slot.is_memory()) {
        let is_figure = cells::figures(text).is_some();
        if !is_figure
            && !is_missing(text.split(" /").next().unwrap_or_default())
            && text != "<unknown>"
        {
            return false;
        }
        has_figure |= is_figure;
    }
    has_figure
}

/// The unit of a table that prints none, from the machine's total memory.
pub fn guess_scale(total: Figure) -> Scale {
    match total.number {
        ..256.0 => Scale::GIB,
        ..262_144.0 => Scale::MIB,
        ..4_294_967_296.0 => Scale::KIB,
        _ => Scale::BYTES,
    }
}
