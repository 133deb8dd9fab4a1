//! Deals with a trace buffer that was too small.

use super::capture::{Capture, Overflow, Stored};
use super::dump::Dump;
use crate::base::{Log, Position};

const ADVICE: &str = "Record lighter or fewer dumps, or raise traceBufferSizeInKb";

/// Warns, and leaves out a dump at the edge of the loss that lacks parts: it would look like a fall.
pub fn mend(capture: &mut Capture, log: &mut Log) {
    let Overflow { lost_end, lost_start } = capture.overflow;
    let dumps = &mut capture.dumps;
    if lost_end || lost_start {
        dumps.sort_by_cached_key(|(dump, _)| dump.time);
    }
    let parts = |(dump, stored): &(Dump, Vec<Stored>)| dump.members.len() + stored.len();
    let mut warn = |what: &str, is_torn: bool| {
        let torn = if is_torn { ", and a torn dump was left out" } else { "" };
        log.warn("overflow", Position::Trace, format_args!("{what}{torn}. {ADVICE}"));
    };
    if lost_end {
        let is_torn = matches!(&dumps[..], [.., whole, last] if parts(last) < parts(whole));
        dumps.truncate(dumps.len() - usize::from(is_torn));
        warn("the trace buffer filled up, so the rest of the run is missing", is_torn);
    }
    if lost_start {
        let is_torn = matches!(&dumps[..], [first, whole, ..] if parts(first) < parts(whole));
        dumps.drain(..usize::from(is_torn));
        warn("the trace buffer wrapped, so the start of the run is missing", is_torn);
    }
    log.is_cut |= lost_end;
}
