//! Splits a line of a table that is aligned by blanks.

use super::figure::{Figure, Scale};
use std::ops::Range;

/// A wider line is no row of a tool's table.
pub const MAX_CELLS: usize = 128;

pub type Cell = Range<usize>;

/// Split at every blank, but a stamp, `12 MB`, `A / B` and `RSS (MB)` are each one cell.
pub fn narrow(line: &str, stamp: &Range<usize>) -> Vec<Cell> {
    split(line, |last, next| {
        let (before, word) = (&line[last.clone()], &line[next.clone()]);
        let is_unit = || {
            before.ends_with(|it: char| it.is_ascii_digit())
                && next.start == last.end + 1
                && Scale::written(word).is_some()
        };
        (stamp.start < next.start && next.start < stamp.end)
            || (word == "/" && before.ends_with(['B', '-']))
            || before.ends_with(" /")
            || (word.len() <= 5 && is_unit())
            || (word.starts_with(['(', '['])
                && word.len() > 2
                && Scale::written(word.trim_matches(['(', ')', '[', ']'])).is_some())
    })
}

/// Split at a tab, or at two blanks or more.
pub fn wide(line: &str, stamp: &Range<usize>) -> Vec<Cell> {
    split(line, |last, next| {
        let is_in_stamp = stamp.start < next.start && next.start < stamp.end;
        let follows_stamp = !stamp.is_empty() && last.contains(&(stamp.end - 1));
        is_in_stamp || (&line[last.end..next.start] == " " && !follows_stamp)
    })
}

fn split(line: &str, joins: impl Fn(&Cell, &Cell) -> bool) -> Vec<Cell> {
    let (mut cells, mut at) = (Vec::<Cell>::new(), 0);
    let is_gap = |byte: &u8| matches!(byte, b' ' | b'\t' | b'|');
    for word in line.as_bytes().split(is_gap) {
        let next = at..at + word.len();
        at = next.end + 1;
        let is_full = cells.len() == MAX_CELLS;
        match cells.last_mut() {
            _ if word.is_empty() => {}
            Some(last) if joins(last, &next) => last.end = next.end,
            _ if is_full => break,
            _ => cells.push(next),
        }
    }
    cells
}

/// A figure, and the limit that may follow it after a slash, with where that starts.
pub fn figures(cell: &str) -> Option<(Figure, Option<(Figure, usize)>)> {
    match cell.split_once('/') {
        None => Some((Figure::of(cell)?, None)),
        Some((level, limit)) => Some((
            Figure::of(level)?,
            Some((Figure::of(limit)?, cell.len() - limit.trim_start().len())),
        )),
    }
}

/// Whether `cells` are as a shape in [`SHAPES`](super::tools::SHAPES) says.
pub fn have_shape(line: &str, cells: &[Cell], shape: &str) -> bool {
    let mut texts = cells.iter().map(|cell| &line[cell.clone()]);
    let is_whole = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    for class in shape.split_ascii_whitespace() {
        let Some(text) = texts.next() else { return class == "…" && shape.ends_with("l …") };
        let scale = || Figure::of(text).map(|figure| figure.scale);
        let fits = match class {
            "…" => return true,
            "w" => true,
            "i" => is_whole(text),
            "f" => scale().is_some(),
            "s" => scale().is_some_and(Scale::is_size),
            "%" => scale() == Some(Scale::Percent),
            "l" => {
                figures(text).is_some_and(|(level, limit)| level.scale.is_size() && limit.is_some())
            }
            ":" => text.split_once(':').is_some_and(|(minutes, _)| is_whole(minutes)),
            "m" => text.strip_suffix('m').is_some_and(is_whole),
            literal => text == literal,
        };
        if !fits {
            return false;
        }
    }
    texts.next().is_none()
}
