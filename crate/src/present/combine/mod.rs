//! Makes one trace of several, so that charts, ranges and exports need not know that there were
//! more.

mod compare;
mod together;

pub use together::clock;

use crate::analysis::Analysed;
use crate::base::options::Settings;
use crate::base::{Result, refuse};
use crate::model::Trace;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Single,
    /// Two runs, before and after, aligned at their starts.
    Compare,
    /// Files of one run, aligned by their clock.
    Together,
}

pub fn combine(parts: &[Analysed], mode: Mode, settings: &Settings) -> Result<Option<Analysed>> {
    match (mode, parts) {
        (Mode::Single, [_]) => Ok(None),
        (Mode::Compare, [before, after]) => compare::compare(before, after).map(Some),
        (Mode::Together, [_, _, ..]) => together::together(parts, settings).map(Some),
        _ => refuse!(
            "a comparison needs exactly two traces, and one time axis two or more; there are {}",
            parts.len()
        ),
    }
}

/// Where each trace's time zero lies on the combined axis.
pub fn delays(traces: &[Rc<Trace>], mode: Mode) -> Result<Vec<i64>> {
    match mode {
        Mode::Together => {
            together::delays(&traces.iter().map(|trace| &**trace).collect::<Vec<_>>())
                .map(|(_, delays)| delays)
        }
        _ => Ok(vec![0; traces.len()]),
    }
}

/// Counts and warnings of all parts; nothing to draw yet.
fn blank(parts: &[&Analysed], joint: &str) -> Trace {
    let names: Vec<&str> = parts.iter().map(|part| part.trace.name.as_str()).collect();
    let format = Some(parts[0].trace.format)
        .filter(|first| parts.iter().all(|part| part.trace.format == *first));
    let mut trace =
        Trace { name: names.join(joint), format: format.unwrap_or(""), ..Trace::default() };
    for Analysed { trace: part, .. } in parts {
        trace.log.records += part.log.records;
        trace.log.skipped += part.log.skipped;
        trace.log.warnings.extend(part.log.warnings.iter().cloned().map(|mut warning| {
            warning.file.get_or_insert_with(|| part.name.clone());
            warning
        }));
    }
    trace
}
