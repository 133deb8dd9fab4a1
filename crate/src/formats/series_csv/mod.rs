//! Sampled values in a table: one time column, and a series for each numeric column. Plain CSV has
//! no standard, so the layout is worked out from the file's head, and each choice is shown with the
//! option that overrides it.

mod excerpt;
mod fields;
mod heading;
mod keys;
mod kind;
mod layout;
mod marks;
mod measured;
mod order;
mod quick;
mod roles;
mod rows;
mod sums;
mod survey;
#[cfg(test)]
mod tests;
mod trace;
mod track;

use super::{Format, Input, Signature};
use crate::base::limits::HEAD_BYTES;
use crate::base::options::{OptionSpec, Options};
use crate::base::{Log, Refusal, Result};
use crate::input::Reader;
use crate::model::RecordingBuilder;
use crate::parse::LineReader;
use crate::parse::choices::{DECIMAL, JUDGE, TIME_COLUMN, TIME_UNIT, UNIT};
use crate::parse::times::DATE_ORDER;
use layout::Layout;
use rows::Rows;
use survey::Survey;

pub static FORMATS: &[&Format] = &[&FORMAT];

const SPLIT_BY: OptionSpec = OptionSpec::value(
    "split-by",
    "NAME,...",
    "Split by",
    "The columns that say which thing a row is about, or `none`",
);

static FORMAT: Format = Format {
    id: "series-csv",
    name: "Time-series CSV (psrecord, nvidia-smi, perfmon)",
    recording: (
        "Log a time column and any others, with units in the header, such as rss_kb. psrecord does it for a process.",
        "psrecord PID --interval 1 --log memory.txt",
    ),
    example: ("node-leak.csv", "A Node.js program warms up, and later starts to leak"),
    options: &[TIME_COLUMN, TIME_UNIT, DATE_ORDER, DECIMAL, SPLIT_BY, UNIT, JUDGE],
    finds: &[],
    input: Input::Stream {
        signature: Signature::LastResort(|head| !matches!(Survey::of(head), Ok(None))),
        open: |options| {
            Ok(Box::new(HeadFirst { options: options.clone(), head: Vec::new(), lines: None }))
        },
        parts: None,
    },
};

/// How well a file suits this format, for others that could read it too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    None,
    /// It can be read, but may be something else.
    Loose,
    /// It has a header and a column of memory, and its cells are aligned by blanks.
    Aligned,
    /// It has a header, a separator and a column of memory.
    Separated,
}

pub fn fit(head: &[u8]) -> Fit {
    match Survey::of(head) {
        Ok(None) => Fit::None,
        Ok(Some(survey)) if survey.has_header && survey.has_memory() => {
            let has_text = survey.kinds.contains(&kind::Kind::Text);
            match survey.fields.separator() {
                // `Name: nginx` is a line of /proc, and no header.
                _ if survey.names[0].header.ends_with(':') => Fit::Loose,
                fields::BLANKS if survey.time.is_none() && has_text => Fit::Loose,
                fields::BLANKS => Fit::Aligned,
                _ => Fit::Separated,
            }
        }
        _ => Fit::Loose,
    }
}

/// Holds the head of the file back until the layout can be worked out from it.
struct HeadFirst {
    options: Options,
    head: Vec<u8>,
    lines: Option<Box<dyn Reader>>,
}

impl HeadFirst {
    fn lines(&mut self, log: &mut Log) -> Result<&mut Box<dyn Reader>> {
        let lines = match self.lines.take() {
            Some(lines) => lines,
            None => {
                let head = std::mem::take(&mut self.head);
                let survey =
                    Survey::of(&head[..head.len().min(HEAD_BYTES)])?.ok_or_else(no_table)?;
                let mut lines =
                    LineReader::boxed(Rows::new(Layout::new(survey, &self.options, log)?));
                lines.feed(&head, log)?;
                lines
            }
        };
        Ok(self.lines.insert(lines))
    }
}

fn no_table() -> Refusal {
    Refusal::new("it has no table of samples")
}

impl Reader for HeadFirst {
    fn feed(&mut self, bytes: &[u8], log: &mut Log) -> Result<()> {
        if self.lines.is_none() && self.head.len() < HEAD_BYTES {
            self.head.extend_from_slice(bytes);
            return Ok(());
        }
        self.lines(log)?.feed(bytes, log)
    }

    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        self.lines(log)?.end_source(log)
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        self.lines.ok_or_else(no_table)?.finish(log)
    }
}
