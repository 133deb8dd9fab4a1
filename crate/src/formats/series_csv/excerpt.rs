//! The first lines of a table, with what was taken from them.

use super::layout::Layout;
use crate::base::{Position, decode_name};
use crate::model::{SourceLine, Taken};

pub const LINES: usize = 4;

fn number(place: Position) -> u64 {
    if let Position::Line(number) = place { number } else { 0 }
}

pub fn unmarked(line: &[u8], place: Position) -> SourceLine {
    SourceLine::new(number(place), &decode_name(line), Vec::new())
}

pub fn marked(line: &[u8], place: Position, layout: &mut Layout) -> SourceLine {
    let (text, mut at, mut marks) = (decode_name(line), 0, Vec::new());
    let mut measured = layout.measured.iter().peekable();
    for (column, cell) in layout.fields.texts(line).iter().enumerate() {
        // Unquoting may have changed it.
        let Some(start) = text[at..].find(cell.as_str()).map(|start| at + start) else { break };
        at = start + cell.len();
        if measured.next_if(|each| each.column == column).is_some() {
            marks.push((start..at, Taken::Value(layout.names[column].header.clone())));
        } else if [layout.time, layout.date].contains(&Some(column)) {
            marks.push((start..at, Taken::Time));
        }
    }
    SourceLine::new(number(place), &text, marks)
}
