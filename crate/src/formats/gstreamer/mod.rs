//! The CSV files of the `rstracers` plugin in gst-plugins-rs.

mod lateness;
mod memory;
mod memory_trace;
mod name_filter;
mod named_rows;
mod namesakes;
mod pad_push;
mod queue_levels;
mod shares;
mod track;

pub static FORMATS: &[&super::Format] =
    &[&memory::FORMAT, &queue_levels::FORMAT, &lateness::FORMAT, &pad_push::FORMAT];

/// All its tracers count from the start of GStreamer, so files of one run can share an axis.
const CLOCK: &str = "GStreamer";
