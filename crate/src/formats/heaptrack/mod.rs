//! What heaptrack writes after it has interpreted a run: every allocation, with its call stack.

mod reader;
mod recording;
mod tables;
#[cfg(test)]
mod tests;

use super::{Format, Input, Signature};
use crate::model::{LIVE_AT_END, UNFREED};
use crate::parse::LineReader;

pub static FORMATS: &[&Format] = &[&Format {
    id: "heaptrack",
    name: "heaptrack",
    recording: (
        "Build with -g, run the program under heaptrack, and open the .zst or .gz file that it writes.",
        "heaptrack ./program",
    ),
    example: ("relay.gz", "A C server leaks at four lines of code"),
    options: &[],
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Stream {
        signature: Signature::Start(reader::starts_with_version),
        open: |_| Ok(LineReader::boxed(reader::Lines::default())),
        parts: None,
    },
}];
