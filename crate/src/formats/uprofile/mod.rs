//! The log of the cppuprofile library: tasks, markers, and samples of load and memory.

mod reader;
mod records;
mod rotation;
mod samples;
#[cfg(test)]
mod tests;

use super::{Format, Input, Parts, Signature};
use crate::parse::LineReader;

const NS_PER_MS: i64 = 1_000_000;

pub static FORMATS: &[&Format] = &[&Format {
    id: "uprofile",
    name: "cppuprofile",
    recording: (
        "Start the profiler and any of its monitors, and wrap work in timeBegin and timeEnd. Open a rotated pair together.",
        "uprofile::start(\"uprofile.log\"); uprofile::startProcessMemoryMonitoring(200);",
    ),
    example: ("frame-leak.log", "A program leaks 900 KiB a frame"),
    options: &[],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Line(|line, splitter| splitter.fits(line, reader::has_layout)),
        open: |_| Ok(LineReader::boxed(reader::Rows::default())),
        parts: Some(Parts {
            trace_name: |path, _| rotation::trace_name(path),
            order: reader::first_time,
        }),
    },
}];
