//! What was wrong with the file itself.

use super::Refusal;
use serde::Serialize;
use std::fmt::{self, Display};

const EXAMPLES_PER_KIND: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The trace as a whole.
    Trace,
    Line(u64),
    Byte(u64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
}

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let offset = self.offset.map(|offset| format!("byte {offset}"));
        let place: Vec<String> = [self.file.clone(), line, offset].into_iter().flatten().collect();
        write!(
            formatter,
            "{}{}{}",
            place.join(", "),
            if place.is_empty() { "" } else { ": " },
            self.message
        )
    }
}

#[derive(Default)]
pub struct Log {
    /// The file being read, where a trace has several.
    pub file: Option<String>,
    /// Records read and understood.
    pub records: u64,
    pub skipped: u64,
    /// The file ends before the run did.
    pub is_cut: bool,
    /// A record was damaged or dropped, so an allocation's free may be missing.
    pub has_losses: bool,
    pub warnings: Vec<Warning>,
    counts: Vec<(&'static str, u64)>,
}

impl Log {
    /// `kind` only groups warnings: the first 100 of each are kept.
    pub fn warn(&mut self, kind: &'static str, place: Position, message: impl Display) {
        let index = self.counts.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            self.counts.push((kind, 0));
            self.counts.len() - 1
        });
        self.counts[index].1 += 1;
        if self.counts[index].1 <= EXAMPLES_PER_KIND {
            self.warnings.push(Warning {
                message: message.to_string(),
                file: self.file.clone().filter(|_| place != Position::Trace),
                line: if let Position::Line(line) = place { Some(line) } else { None },
                offset: if let Position::Byte(offset) = place { Some(offset) } else { None },
            });
        }
    }

    /// Counts a record that was not understood.
    pub fn skip(&mut self, kind: &'static str, place: Position, message: impl Display) {
        self.skipped += 1;
        self.warn(kind, place, message);
    }

    /// Counts the record in which the file ends.
    pub fn cut(&mut self, place: Position, message: impl Display) {
        self.is_cut = true;
        self.skip("cut", place, message);
    }

    /// All warnings, those past the kept examples too.
    pub fn warning_count(&self) -> u64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }

    /// The refusal for a file of which nothing could be read.
    pub fn no_records(&self) -> Refusal {
        // A title above the rows fails too, but the last warning is about the rows themselves.
        match self.warnings.iter().rev().nth(usize::from(self.is_cut && self.warnings.len() > 1)) {
            Some(warning) => {
                Refusal::new(format_args!("it has no data rows that can be read ({warning})"))
            }
            None => Refusal::new("it has no data rows"),
        }
    }
}
