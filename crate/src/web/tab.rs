//! Runs in a worker: reads one tab's traces, and answers for them.

use super::blobs::{self, ReadAhead};
use super::parse;
use crate::base::options::Options;
use crate::base::{Refusal, Result};
use crate::formats;
use crate::load::{FolderLoader, Job, Loader};
use crate::model::Recording;
use crate::query::Session;
use crate::query::protocol::JobTicket;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen]
#[derive(Default)]
pub struct TabEngine {
    loading: Option<(Job, Loader)>,
    stepping: Option<(Job, FolderLoader)>,
    unreported_bytes: u64,
    loaded: Vec<(Job, Recording)>,
    session: Option<Session>,
}

fn out_of_turn() -> Refusal {
    Refusal::internal("no trace is ready for that")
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
    ) -> Result<bool> {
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
    pub fn step(&mut self) -> Result<Option<f64>> {
        let (job, mut loader) = self.stepping.take().ok_or_else(out_of_turn)?;
        if loader.step(&mut |bytes| self.unreported_bytes += bytes)? {
            self.stepping = Some((job, loader));
            return Ok(Some(std::mem::take(&mut self.unreported_bytes) as f64));
        }
        self.loaded.push((job, loader.finish()?));
        Ok(None)
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<()> {
        self.loading.as_mut().ok_or_else(out_of_turn)?.1.feed(chunk)
    }

    /// Whether a helper may inflate the file that is about to be fed.
    pub fn takes_inflated(&self) -> Result<bool> {
        self.loading.as_ref().ok_or_else(out_of_turn)?.1.is_compressed()
    }

    pub fn feed_inflated(&mut self, content: &[u8]) -> Result<()> {
        self.loading.as_mut().ok_or_else(out_of_turn)?.1.feed_inflated(content)
    }

    /// Whether a helper may prescan any of the rest of the file.
    pub fn takes_prescanned(&self) -> bool {
        self.loading.as_ref().is_some_and(|(_, loader)| loader.prescan().is_some())
    }

    pub fn feed_prescanned(&mut self, prescanned: &[u8]) -> Result<()> {
        self.loading.as_mut().ok_or_else(out_of_turn)?.1.feed_prescanned(prescanned)
    }

    pub fn end_file(&mut self) -> Result<()> {
        self.loading.as_mut().ok_or_else(out_of_turn)?.1.end_source()
    }

    pub fn end_job(&mut self) -> Result<()> {
        let (job, loader) = self.loading.take().ok_or_else(out_of_turn)?;
        self.loaded.push((job, loader.finish()?));
        Ok(())
    }

    /// Must follow each job, also with no files.
    pub fn add_symbols(&mut self, names: Vec<String>, files: Vec<Blob>) -> Result<()> {
        let (job, recording) = self.loaded.last_mut().ok_or_else(out_of_turn)?;
        let source = |(name, blob): (&String, Blob)| blobs::to_source(name, &blob.clone(), blob);
        job.symbols = names.iter().zip(files).map(source).collect();
        crate::symbols::resolve(recording, &mut job.symbols, blobs::spool)
    }

    pub fn analyse(&mut self, mode: &str) -> Result<()> {
        self.session = Some(Session::new(std::mem::take(&mut self.loaded), parse(mode)?)?);
        Ok(())
    }

    pub fn ask(&mut self, context: &str, question: &str) -> Result<String> {
        Ok(self.session()?.ask(&parse(context)?, &parse(question)?)?.to_string())
    }

    pub fn draw(&mut self, context: &str, layer: &str) -> Result<Vec<u8>> {
        postcard::to_allocvec(&self.session()?.draw(&parse(context)?, &parse(layer)?)?)
            .map_err(Refusal::internal)
    }

    /// Gives the file, and whether it holds all that was asked for.
    pub fn export(&mut self, context: &str, export: &str) -> Result<Array> {
        let session = self.session()?;
        let (blob, is_whole) =
            blobs::collect(|output| session.export(&parse(context)?, parse(export)?, output))?;
        Ok(Array::of2(&blob, &is_whole.into()))
    }

    fn session(&mut self) -> Result<&mut Session> {
        self.session.as_mut().ok_or_else(out_of_turn)
    }
}
