//! Runs in a worker: finds the traces in what was dropped.

use super::blobs::{self, ReadAhead};
use super::parse;
use crate::base::Result;
use crate::input::{Bundle, Source};
use crate::load::{Intake, Job, Planned, Rejected, symbols_in};
use crate::query::protocol::{JobTicket, Plan, PlannedTrace};
use js_sys::Array;
use serde_json::json;
use wasm_bindgen::prelude::*;

/// Sorts one bundle into a list of [`Plan`], as JSON. The Blobs of its files are pushed to `job_files`, in
/// the same order. The search ends once it has found more than `max_traces`.
#[wasm_bindgen]
pub fn plan(
    folder: Option<String>,
    names: Vec<String>,
    files: Vec<ReadAhead>,
    options: &str,
    max_traces: usize,
    job_files: &Array,
) -> Result<String> {
    let mut intake = Intake { max_traces: Some(max_traces), ..Intake::default() };
    intake.add(bundle(folder, &names, files), &parse(options)?, blobs::spool);
    let describe = |link, traces: Vec<Planned>, symbols| -> Result<Plan> {
        let traces = traces.into_iter().map(|planned| hand_over(planned, job_files));
        let traces = traces.collect::<Result<_>>()?;
        Ok(Plan { link, traces, symbols: hand_over_files(symbols, job_files)? })
    };
    let mut plans = vec![describe(None, intake.traces, intake.symbols)?];
    for (link, traces) in intake.reports {
        plans.push(describe(Some(link), traces, Vec::new())?);
    }
    Ok(json!(plans).to_string())
}

/// The names of the binaries in a bundle that was given for them alone. Their Blobs are pushed to
/// `found`.
#[wasm_bindgen]
pub fn find_symbols(
    folder: Option<String>,
    names: Vec<String>,
    files: Vec<ReadAhead>,
    found: &Array,
) -> Result<Vec<String>> {
    hand_over_files(symbols_in(bundle(folder, &names, files), blobs::spool)?, found)
}

fn bundle(folder: Option<String>, names: &[String], files: Vec<ReadAhead>) -> Bundle {
    let sources =
        names.iter().zip(files).map(|(name, file)| blobs::to_source(name, &file.blob(), file));
    Bundle { name: folder, sources: sources.collect(), damage: None }
}

/// Pushes their Blobs, and gives their names.
fn hand_over_files(sources: Vec<Source>, pushed: &Array) -> Result<Vec<String>> {
    for source in &sources {
        pushed.push(&blobs::to_blob(source)?.into());
    }
    Ok(sources.into_iter().map(|source| source.name).collect())
}

fn hand_over(planned: Planned, job_files: &Array) -> Result<PlannedTrace> {
    Ok(match planned {
        Ok(Job { name, format, sources, damage, symbols }) => {
            let files = hand_over_files(sources, job_files)?;
            PlannedTrace::Job {
                ticket: JobTicket { name, format: format.id.into(), files, damage },
                symbols: hand_over_files(symbols, job_files)?,
            }
        }
        Err(Rejected { name, refusal }) => {
            PlannedTrace::Rejected { name, refusal: (&refusal).into() }
        }
    })
}
