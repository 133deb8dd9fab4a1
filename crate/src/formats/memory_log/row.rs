//! Tells whether a line is a row of a table, and which of its cells lies under which column.

use super::cells::{self, Cell};
use super::figure::Figure;
use super::header::{self, Column, Header, Role};
use super::quantity::Origin;
use super::tools::UNKNOWN;
use std::ops::Range;

/// The cells of a row under their columns.
pub struct Row<'a> {
    pub columns: &'a [Column],
    pub cells: Vec<Cell>,
    /// A first cell that has no heading, less its colon: `Mem`.
    pub name: Option<&'a str>,
}

pub fn starts_with_stamp(cells: &[Cell], stamp: &Range<usize>) -> bool {
    !stamp.is_empty() && cells.first().is_some_and(|first| first.contains(&stamp.start))
}

/// Lays a line under a header: by its blanks, by its wide gaps, or by where its cells stand.
pub fn fit<'a>(
    header: &'a Header,
    line: &'a str,
    narrow: &[Cell],
    stamp: &Range<usize>,
) -> Option<Row<'a>> {
    let is_row = |row: &Row| {
        let texts = || row.cells.iter().map(|cell| &line[cell.clone()]);
        let is_figure = |text: &&str| text.starts_with(|first: char| first.is_ascii_digit());
        let has_figures = !std::ptr::eq(header.tool, &UNKNOWN)
            || 2 * texts().filter(is_figure).count() >= row.cells.len();
        let has_pid = row
            .columns
            .iter()
            .zip(texts())
            .all(|(column, text)| column.role != Role::Pid || is_figure(&text) || text == "-");
        has_figures && has_pid && header::are_figures(row.columns.iter().zip(texts()))
    };
    let counted = |cells: &[Cell]| {
        header
            .layouts
            .iter()
            .filter_map(|columns| by_count(columns, line, cells, stamp))
            .find(is_row)
    };
    let placed =
        || header.layouts.iter().filter_map(|columns| by_place(columns, narrow)).find(is_row);
    counted(narrow)
        .or_else(|| counted(&cells::wide(line, stamp)))
        .or_else(|| placed().filter(|_| header.tool.origin == Origin::Row))
}

fn by_count<'a>(
    columns: &'a [Column],
    line: &'a str,
    mut cells: &[Cell],
    stamp: &Range<usize>,
) -> Option<Row<'a>> {
    let is_headed = matches!(columns[0].role, Role::Time | Role::Age)
        || (columns[0].slot.is_memory() && cells.len() == columns.len());
    if starts_with_stamp(cells, stamp) && !is_headed {
        cells = &cells[1..];
    }
    let colon = cells.iter().take(3).position(|cell| {
        line[cell.clone()].ends_with(':')
            && !cell.contains(&stamp.start.wrapping_sub(usize::from(stamp.is_empty())))
    });
    let colon = colon.filter(|&last| {
        cells[..=last]
            .iter()
            .all(|cell| !line[cell.clone()].starts_with(|it: char| it.is_ascii_digit()))
    });
    if colon.is_some()
        && columns.iter().any(|column| column.role == Role::Pid)
        && columns[0].heading != "UID"
        && columns[0].role != Role::Time
    {
        return None;
    }
    let name = colon.map(|last| &line[cells[0].start..cells[last].end - 1]);
    let mut cells = cells[colon.map_or(0, |last| last + 1)..].to_vec();
    let takes_rest = columns.last()?.role == Role::Command && cells.len() > columns.len();
    if takes_rest {
        cells[columns.len() - 1].end = line.len();
    }
    let ends_in_stamp = cells.len() == columns.len() + 1
        && !stamp.is_empty()
        && cells.last()?.contains(&stamp.start);
    if takes_rest || ends_in_stamp {
        cells.truncate(columns.len());
    }
    let lacks_rest = columns.last()?.heading == "REST" && cells.len() + 1 == columns.len();
    let is_all_figures = || cells.iter().all(|cell| Figure::of(&line[cell.clone()]).is_some());
    let is_short = name.is_some()
        && cells.len() < columns.len()
        && (cells.len() >= 3 || columns.len() == 2)
        && is_all_figures();
    (cells.len() == columns.len() || lacks_rest || is_short).then_some(Row { columns, cells, name })
}

/// For a row with an empty cell, or with a blank inside one.
fn by_place<'a>(columns: &'a [Column], words: &[Cell]) -> Option<Row<'a>> {
    let mut cells = vec![0..0; columns.len()];
    let mut latest = None;
    for word in words {
        let overlaps =
            |column: &Column| word.start < column.place.end && column.place.start < word.end;
        let index = columns.iter().position(overlaps).or(latest)?;
        cells[index] =
            if latest == Some(index) { cells[index].start } else { word.start }..word.end;
        latest = Some(index);
    }
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    (columns.len() > 2 && 4 * filled >= 3 * columns.len()).then_some(Row {
        columns,
        cells,
        name: None,
    })
}
