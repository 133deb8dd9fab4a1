//! The CSV file of the system resource tracker in Level Zero's validation layer: a row after each
//! tracked call.

mod calls;
mod describe;
mod findings;
mod reader;
mod resources;
mod series;
mod summary;
mod tables;
#[cfg(test)]
mod tests;

use super::{Format, Input, Signature};
use crate::model::{LIVE_AT_END, UNFREED};
use crate::parse::LineReader;

pub static FORMATS: &[&Format] = &[&Format {
    id: "level-zero",
    name: "Level Zero resource tracker",
    recording: (
        "Needs the Level Zero loader 1.26.2, or 1.31 on Windows. Each process writes its own run_pidN.csv.",
        "ZE_ENABLE_VALIDATION_LAYER=1 ZEL_ENABLE_SYSTEM_RESOURCE_TRACKER_CHECKER=1 \
         ZEL_SYSTEM_RESOURCE_TRACKER_CSV=run.csv ./app",
    ),
    example: ("never-destroyed.csv", "Events, kernels and allocations are never released"),
    options: &[],
    finds: &[UNFREED, LIVE_AT_END, findings::DESTROY_GROWTH, findings::UNMATCHED_DESTROY],
    input: Input::Stream {
        // Rows alone are claimed too, so that a lost header is named and the file is not read as
        // plain series.
        signature: Signature::Line(|line, splitter| splitter.fits(line, reader::has_layout)),
        open: |_| Ok(LineReader::boxed(reader::Rows::default())),
        parts: None,
    },
}];
