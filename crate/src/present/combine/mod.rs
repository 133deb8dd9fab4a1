//! Makes one trace of several, so that charts, ranges and exports need not know that there were
//! more.

mod compare;
mod together;

#[cfg(not(target_arch = "wasm32"))]
pub use compare::{compare, of_summaries};
pub use together::clock;

use crate::base::options::Settings;
use crate::base::{Result, refuse};
use crate::model::Recording;
use crate::present::Presentation;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Single,
    /// Two runs, before and after, aligned at their starts.
    Compare,
    /// Files of one run, aligned by their clock.
    Together,
}

pub fn combine(
    parts: &[Presentation],
    mode: Mode,
    settings: &Settings,
) -> Result<Option<Presentation>> {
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
pub fn delays(traces: &[Rc<Recording>], mode: Mode) -> Result<Vec<i64>> {
    match mode {
        Mode::Together => {
            together::delays(&traces.iter().map(|trace| &**trace).collect::<Vec<_>>())
                .map(|(_, delays)| delays)
        }
        _ => Ok(vec![0; traces.len()]),
    }
}

/// Counts and warnings of all parts; nothing to draw yet.
fn blank(parts: &[&Presentation], joint: &str) -> Recording {
    let recordings = || parts.iter().map(|part| &part.recording);
    let names: Vec<&str> = recordings().map(|part| part.name.as_str()).collect();
    let first_format = parts[0].recording.format;
    let format =
        if recordings().all(|part| part.format == first_format) { first_format } else { "" };
    let mut whole = Recording { name: names.join(joint), format, ..Recording::default() };
    for part in recordings() {
        whole.log.records += part.log.records;
        whole.coverage.extend_from_slice(&part.coverage);
        whole.log.skipped += part.log.skipped;
        whole.log.warnings.extend(part.log.warnings.iter().cloned().map(|mut warning| {
            warning.file.get_or_insert_with(|| part.name.clone());
            warning
        }));
    }
    whole
}

/// Has the recording's duration, and nothing else yet.
fn around(recording: Recording, settings: &Settings) -> Presentation {
    Presentation {
        totals: super::totals::duration(&recording).into_iter().collect(),
        recording: Rc::new(recording),
        settings: settings.clone(),
        assessment: Default::default(),
        panels: Vec::new(),
        groups: Vec::new(),
        tables: Vec::new(),
        findings: Vec::new(),
        cards: Vec::new(),
        comparison: None,
    }
}
