//! Runs in a worker: finds the traces in what was dropped.

use super::blobs::{self, ReadAhead};
use super::parse;
use crate::base::Result;
use crate::input::Bundle;
use crate::load::{Intake, Job, Planned, Rejected};
use crate::query::protocol::{JobTicket, Plan, PlannedTrace};
use js_sys::Array;
use serde_json::json;
use wasm_bindgen::prelude::*;

/// Sorts one bundle into a list of [`Plan`], as JSON. The jobs' Blobs are pushed to `job_files`, in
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
    let sources =
        names.iter().zip(files).map(|(name, file)| blobs::to_source(name, &file.blob(), file));
    let bundle = Bundle { name: folder, sources: sources.collect(), damage: None };
    intake.add(bundle, &parse(options)?, blobs::spool);
    let describe = |link, traces: Vec<Planned>| -> Result<Plan> {
        let traces = traces.into_iter().map(|planned| hand_over(planned, job_files));
        Ok(Plan { link, traces: traces.collect::<Result<_>>()? })
    };
    let mut plans = vec![describe(None, intake.traces)?];
    for (link, traces) in intake.reports {
        plans.push(describe(Some(link), traces)?);
    }
    Ok(json!(plans).to_string())
}

fn hand_over(planned: Planned, job_files: &Array) -> Result<PlannedTrace> {
    Ok(match planned {
        Ok(Job { name, format, sources, damage, .. }) => {
            for source in &sources {
                job_files.push(&blobs::to_blob(source)?.into());
            }
            let files = sources.into_iter().map(|source| source.name).collect();
            PlannedTrace::Job {
                ticket: JobTicket { name, format: format.id.into(), files, damage },
            }
        }
        Err(Rejected { name, refusal }) => {
            PlannedTrace::Rejected { name, refusal: (&refusal).into() }
        }
    })
}
