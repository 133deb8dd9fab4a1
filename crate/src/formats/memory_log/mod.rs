//! The logs that people already have: their own print lines, a collector's log, or a system tool
//! run in a loop. Two mechanisms read them all: [`labelled`] numbers, and [`tables`] whose header
//! comes back.

mod axis;
mod cells;
mod clock;
mod collectors;
mod describe;
mod documents;
mod excerpt;
mod figure;
mod header;
mod judging;
mod labelled;
mod labels;
mod objects;
mod pattern;
mod phrase;
mod quantity;
mod reader;
mod records;
mod row;
mod samples;
mod sieve;
mod source;
mod stamps;
mod tables;
mod template;
#[cfg(test)]
mod tests;
mod tools;
mod values;
mod writers;

use super::series_csv::{self, Fit};
use super::{Format, Input, Signature};
use crate::base::options::Options;
use crate::parse::choices::{DECIMAL, JUDGE, TIME_COLUMN, TIME_UNIT, UNIT};
use crate::parse::times::DATE_ORDER;
use crate::parse::{LineReader, lines_of};
use documents::Breaker;
use pattern::PATTERN;
use quantity::Origin;
use reader::Lines;

pub static FORMATS: &[&Format] = &[&FORMAT];

pub static FORMAT: Format = Format {
    id: "memory-log",
    name: "Memory log (print lines, top, ps, free, docker stats, GC logs)",
    recording: (
        "Paste your program's own lines that print its memory, a collector's log, or the output of a tool in a loop.",
        "while sleep 5; do date; ps -o pid,rss,comm -p PID; done > memory.log",
    ),
    example: ("python-logging.log", "A Python importer prints its memory among other lines"),
    options: &[TIME_COLUMN, TIME_UNIT, DATE_ORDER, DECIMAL, UNIT, JUDGE, PATTERN],
    finds: &[],
    input: Input::Stream {
        signature: Signature::LastResort(is_log),
        open: |options| Ok(Breaker::around(LineReader::boxed(Lines::new(options)?))),
        parts: None,
    },
};

/// A tracer's file that its own format no longer recognises has labelled sizes too, and would be
/// misread. So would a manifest that sets limits.
const FOREIGN_SIGNS: [&str; 15] = [
    "traceEvents",
    "\"ph\":",
    "\"callFrame\"",
    "\"node_fields\"",
    "lttng_",
    "# tracer: ",
    "mm_page_",
    "kmalloc: ",
    "rss_stat: ",
    "mem_heap_B=",
    "== HEAP SUMMARY",
    " in loss record ",
    "byte(s) in ",
    "GST_TRACER",
    "apiVersion: ",
];
/// Enough to tell a log by. It spares the rest of the head.
const ENOUGH_SAMPLES: u64 = 2_000;

/// Whether the user has said how to read a file that nothing recognises.
pub fn is_asked_for(options: &Options, recognised: Option<&Format>) -> bool {
    let has_pattern = options.text(&PATTERN).is_some_and(|text| !text.is_empty());
    match recognised {
        None => has_pattern || options.is_on(&JUDGE),
        Some(format) => {
            has_pattern
                && matches!(format.input, Input::Stream { signature: Signature::LastResort(_), .. })
        }
    }
}

/// It is tried before plain tables, which it leaves alone unless their reader would misread them.
fn is_log(head: &[u8]) -> bool {
    let Ok(mut lines) = Lines::new(&Options::default()) else { return false };
    // A crash can leave a stray zero in a log, but a binary file starts with many.
    if head.iter().take(512).filter(|byte| **byte == 0).count() > 2 {
        return false;
    }
    for (line, number) in lines_of(head).zip(1..) {
        if lines.samples.count > ENOUGH_SAMPLES || lines.read(line, number).is_err() {
            break;
        }
    }
    let has_rows = lines.has_series_from(&[Origin::Row, Origin::Machine]);
    let has_text = lines.has_series_from(&[Origin::Text]);
    if !has_rows && !has_text && !lines.is_list() {
        return false;
    }
    let is_log = match series_csv::fit(head) {
        Fit::None => true,
        Fit::Separated => false,
        Fit::Aligned => has_rows && (lines.tables.has_tool || lines.lone_stamps > 2),
        Fit::Loose => has_rows || has_text,
    };
    is_log && FOREIGN_SIGNS.iter().all(|sign| memchr::memmem::find(head, sign.as_bytes()).is_none())
}
