//! Runs in a worker: plans what was dropped, reads one tab's traces, and answers for them.

use super::blobs::{self, ReadAhead};
use super::parse;
use crate::base::options::Options;
use crate::formats;
use crate::input::Bundle;
use crate::load::{FolderLoader, Intake, Job, Loader, Planned};
use crate::model::Recording;
use crate::query::Session;
use js_sys::Array;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// A job as it travels between workers, beside the Blobs of its files.
#[derive(Serialize, Deserialize)]
struct JobTicket {
    name: String,
    format: String,
    files: Vec<String>,
    damage: Option<String>,
}

/// Sorts one bundle into jobs and refusals, as JSON. The jobs' Blobs are pushed to `job_files`, in
/// the same order.
#[wasm_bindgen]
pub fn plan(
    folder: Option<String>,
    names: Vec<String>,
    files: Vec<Blob>,
    job_files: &Array,
) -> Result<String, JsError> {
    let mut intake = Intake::default();
    let sources = names
        .iter()
        .zip(files)
        .map(|(name, blob)| blobs::to_source(name, &blob.clone(), blob))
        .collect();
    intake.add(Bundle { name: folder, sources, damage: None }, &Default::default(), blobs::spool);
    let describe = |planned: Vec<Planned>| -> Result<Value, JsError> {
        let describe_one = |planned: Planned| match planned {
            Ok(Job { name, format, sources, damage, .. }) => {
                for source in &sources {
                    job_files.push(&blobs::to_blob(source)?.into());
                }
                let files = sources.into_iter().map(|source| source.name).collect();
                Ok(
                    json!({ "ticket": JobTicket { name, format: format.id.to_owned(), files, damage } }),
                )
            }
            Err(rejected) => {
                Ok(json!({ "name": rejected.name, "refusal": rejected.refusal.to_string() }))
            }
        };
        planned.into_iter().map(describe_one).collect()
    };
    let mut groups = vec![json!({ "link": null, "traces": describe(intake.traces)? })];
    for (link, traces) in intake.reports {
        groups.push(json!({ "link": link, "traces": describe(traces)? }));
    }
    Ok(Value::from(groups).to_string())
}

#[wasm_bindgen]
#[derive(Default)]
pub struct TabEngine {
    loading: Option<(Job, Loader)>,
    stepping: Option<(Job, FolderLoader)>,
    unreported_bytes: u64,
    loaded: Vec<(Job, Recording)>,
    session: Option<Session>,
}

fn out_of_turn() -> JsError {
    JsError::new("no trace is ready for that")
}

#[wasm_bindgen]
impl TabEngine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// For a stream it gives `true`: feed and end each file, then end the job. For a folder, step
    /// until it is read.
    pub fn begin_job(
        &mut self,
        ticket: &str,
        files: Vec<ReadAhead>,
        options: &str,
    ) -> Result<bool, JsError> {
        let JobTicket { name, format, files: names, damage } = parse(ticket)?;
        let options = parse::<Options>(options)?.of_run(self.loaded.len());
        let sources = names
            .iter()
            .zip(files)
            .map(|(name, file)| blobs::to_source(name, &file.blob(), file))
            .collect();
        let job = Job {
            name,
            format: formats::by_id(&format).ok_or_else(out_of_turn)?,
            sources,
            damage,
            symbols: Vec::new(),
        };
        match FolderLoader::new(job.clone(), &options, &mut |bytes| self.unreported_bytes += bytes)?
        {
            Some(loader) => self.stepping = Some((job, loader)),
            None => self.loading = Some((job.clone(), Loader::new(job, &options)?)),
        }
        Ok(self.loading.is_some())
    }

    /// Gives how many more bytes have been read, or nothing once the folder is.
    pub fn step(&mut self) -> Result<Option<f64>, JsError> {
        let (job, mut loader) = self.stepping.take().ok_or_else(out_of_turn)?;
        if loader.step(&mut |bytes| self.unreported_bytes += bytes)? {
            self.stepping = Some((job, loader));
            return Ok(Some(std::mem::take(&mut self.unreported_bytes) as f64));
        }
        self.loaded.push((job, loader.finish()?));
        Ok(None)
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), JsError> {
        Ok(self.loading.as_mut().ok_or_else(out_of_turn)?.1.feed(chunk)?)
    }

    pub fn end_file(&mut self) -> Result<(), JsError> {
        Ok(self.loading.as_mut().ok_or_else(out_of_turn)?.1.end_source()?)
    }

    pub fn end_job(&mut self) -> Result<(), JsError> {
        let (job, loader) = self.loading.take().ok_or_else(out_of_turn)?;
        self.loaded.push((job, loader.finish()?));
        Ok(())
    }

    pub fn analyse(&mut self, mode: &str) -> Result<(), JsError> {
        self.session = Some(Session::new(std::mem::take(&mut self.loaded), parse(mode)?)?);
        Ok(())
    }

    pub fn ask(&mut self, context: &str, question: &str) -> Result<String, JsError> {
        Ok(self.session()?.ask(&parse(context)?, &parse(question)?)?.to_string())
    }

    pub fn draw(&mut self, context: &str, layer: &str) -> Result<Vec<u8>, JsError> {
        Ok(postcard::to_allocvec(&self.session()?.draw(&parse(context)?, &parse(layer)?)?)?)
    }

    /// Gives the file, and whether it holds all that was asked for.
    pub fn export(&mut self, context: &str, export: &str) -> Result<Array, JsError> {
        let session = self.session()?;
        let (blob, is_whole) =
            blobs::collect(|output| session.export(&parse(context)?, parse(export)?, output))?;
        Ok(Array::of2(&blob, &is_whole.into()))
    }

    fn session(&mut self) -> Result<&mut Session, JsError> {
        self.session.as_mut().ok_or_else(out_of_turn)
    }
}
