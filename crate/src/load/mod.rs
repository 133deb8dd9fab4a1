//! From files to traces: [`plan`] sorts bundles into jobs, and a [`Loader`] or [`Job::load`] reads
//! one.

mod binaries;
mod intake;
mod plan;
pub mod saved;

pub use binaries::symbols_in;
pub use intake::Intake;
pub use plan::{Planned, Rejected, plan};

use crate::base::options::Options;
use crate::base::{Log, Position, Result, limits, refuse};
use crate::formats::{FolderReader, Format, Input, Progress};
use crate::input::{Reader, Source, Unpacker};
use crate::model::Recording;
use crate::model::RecordingBuilder;

/// Small enough to stay in the processor's cache between the read and the parse.
const CHUNK_BYTES: usize = 256 << 10;

/// One trace to read.
#[derive(Clone)]
pub struct Job {
    pub name: String,
    pub format: &'static Format,
    pub sources: Vec<Source>,
    /// What was wrong with the archive that it came from.
    pub damage: Option<String>,
    /// Binaries, debug files, or the names that a saved report kept of them. Of two with one path,
    /// the later was given last.
    pub symbols: Vec<Source>,
}

impl Job {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn bytes(&self) -> u64 {
        self.sources.iter().map(|source| source.len).sum()
    }

    /// Reads the job by pulling from its sources.
    pub fn load(&self, options: &Options, progress: Progress<'_>) -> Result<Recording> {
        if let Some(mut loader) = FolderLoader::new(self.clone(), options, progress)? {
            while loader.step(progress)? {}
            return loader.finish();
        }
        let mut loader = Loader::new(self.clone(), options)?;
        let mut chunk = vec![0; CHUNK_BYTES];
        for source in &self.sources {
            for offset in (0..source.len).step_by(CHUNK_BYTES) {
                let count = source.read_at(offset, &mut chunk)?;
                loader.feed(&chunk[..count])?;
                progress(count as u64);
            }
            loader.end_source()?;
        }
        loader.finish()
    }

    fn new_log(&self) -> Log {
        let mut log = Log::default();
        if let Some(damage) = &self.damage {
            log.is_cut = true;
            log.warn("archive", Position::Trace, damage);
        }
        log
    }

    fn complete(&self, facts: RecordingBuilder, log: Log) -> Result<Recording> {
        facts.finish(self.name.clone(), self.format.id, log)
    }
}

/// Reads a job that pulls from its sources, a step at a time.
pub struct FolderLoader {
    job: Job,
    reader: Box<dyn FolderReader>,
    log: Log,
}

impl FolderLoader {
    /// `None` for a job that is a stream.
    pub fn new(job: Job, options: &Options, progress: Progress<'_>) -> Result<Option<Self>> {
        let Input::Folder { open, .. } = job.format.input else { return Ok(None) };
        let mut log = job.new_log();
        Ok(Some(Self { reader: open(&job.sources, options, &mut log, progress)?, job, log }))
    }

    /// Gives whether there is more to read.
    pub fn step(&mut self, progress: Progress<'_>) -> Result<bool> {
        self.reader.step(&mut self.log, progress)
    }

    pub fn finish(mut self) -> Result<Recording> {
        let facts = self.reader.finish(&mut self.log)?;
        self.job.complete(facts, self.log)
    }
}

/// Reads a job whose sources are pushed to it, one after the other, in chunks cut anywhere.
pub struct Loader {
    job: Job,
    reader: Box<dyn Reader>,
    unpacker: Unpacker,
    log: Log,
    sources_ended: usize,
    source_bytes: u64,
}

impl Loader {
    pub fn new(job: Job, options: &Options) -> Result<Self> {
        let Input::Stream { open, .. } = job.format.input else {
            refuse!("a folder cannot be read as a stream")
        };
        let (reader, log) = (open(options)?, job.new_log());
        let mut loader = Self {
            job,
            reader,
            unpacker: Unpacker::default(),
            log,
            sources_ended: 0,
            source_bytes: 0,
        };
        loader.name_source();
        Ok(loader)
    }

    fn name_source(&mut self) {
        let source =
            self.job.sources.get(self.sources_ended).filter(|_| self.job.sources.len() > 1);
        self.log.file = source.map(|source| source.name.clone());
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.source_bytes += bytes.len() as u64;
        self.unpacker.feed(bytes, &mut |bytes| {
            limits::check_memory()?;
            self.reader.feed(bytes, &mut self.log)
        })
    }

    pub fn end_source(&mut self) -> Result<()> {
        let is_whole = std::mem::take(&mut self.unpacker)
            .finish(&mut |bytes| self.reader.feed(bytes, &mut self.log))?;
        let place = Position::Byte(std::mem::take(&mut self.source_bytes));
        if !is_whole {
            self.log.is_cut = true;
            self.log.warn(
                "gzip",
                place,
                "the gzip stream is cut off or damaged; all that could be inflated was read",
            );
        }
        self.reader.end_source(&mut self.log)?;
        self.sources_ended += 1;
        self.name_source();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Recording> {
        let facts = self.reader.finish(&mut self.log)?;
        self.job.complete(facts, self.log)
    }
}
