//! From files to traces: [`plan`] sorts bundles into jobs, and a [`Loader`] or [`Job::load`] reads
//! one.

#[cfg(not(target_arch = "wasm32"))]
mod ahead;
mod binaries;
#[cfg(not(target_arch = "wasm32"))]
mod helpers;
mod intake;
mod plan;
pub mod saved;
mod unknown;

pub use binaries::symbols_in;
pub use intake::Intake;
pub use plan::{Planned, Rejected, plan};

use crate::base::options::Options;
use crate::base::{Log, Position, Result, limits, refuse, shorten};
use crate::formats::{FolderReader, Format, Input, Progress};
use crate::input::{Declared, Decompressor, Prescan, Reader, Source, Unpacker, declared_encoding};
use crate::model::Recording;
use crate::model::RecordingBuilder;

/// Small enough to stay in the processor's cache between the read and the parse. A fuzzer's short
/// inputs must have several too.
const CHUNK_BYTES: usize = if cfg!(fuzzing) { 1_500 } else { 256 << 10 };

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
            #[cfg(not(target_arch = "wasm32"))]
            if ahead::suits(source)? {
                loader.read_ahead(source, progress)?;
                continue;
            }
            for offset in (0..source.len).step_by(CHUNK_BYTES) {
                #[cfg(not(target_arch = "wasm32"))]
                if let (Some(prescan), count @ 1..) = (loader.prescan(), helpers::count()) {
                    loader.read_with_helpers(source, offset, prescan, count, progress)?;
                    break;
                }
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
        let mut recording = facts.finish(self.name.clone(), self.format.id, log)?;
        warn_of_undecodable_names(&mut recording);
        Ok(recording)
    }
}

fn warn_of_undecodable_names(recording: &mut Recording) {
    let series = recording.series.iter().map(|series| series.id.as_str());
    let processes = recording.processes.iter().map(|process| process.name.as_str());
    let marks = recording.marks.iter().map(|mark| &*mark.label);
    let mut names = series.chain(processes).chain(marks);
    if let Some(name) = names.find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        let message = format!(
            "the name \"{}\" is not UTF-8. Give the file's encoding with --encoding, such as \
             windows-1252",
            shorten(name, 80)
        );
        recording.log.warn("encoding", Position::Trace, message);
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
    encoding: Declared,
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
        let encoding = declared_encoding(options)?;
        let mut loader = Self {
            job,
            reader,
            encoding,
            unpacker: Unpacker::new(encoding),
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

    /// As [`Unpacker::feed_inflated`].
    pub fn feed_inflated(&mut self, content: &[u8]) -> Result<()> {
        limits::check_memory()?;
        self.unpacker.feed_inflated(content, &mut |bytes| self.reader.feed(bytes, &mut self.log))
    }

    /// Whether the source in hand is compressed.
    pub fn is_compressed(&self) -> Result<bool> {
        let source = self.job.sources.get(self.sources_ended);
        Ok(source.map(Decompressor::for_source).transpose()?.flatten().is_some())
    }

    /// How others may parse the rest of the source in hand, if they may.
    pub fn prescan(&self) -> Option<Prescan> {
        self.reader.prescan().filter(|_| self.unpacker.changes_nothing())
    }

    /// As [`Loader::feed`], for the chunk that was prescanned.
    pub fn feed_prescanned(&mut self, prescanned: &[u8]) -> Result<()> {
        limits::check_memory()?;
        self.reader.feed_prescanned(prescanned, &mut self.log)
    }

    pub fn end_source(&mut self) -> Result<()> {
        let broken = std::mem::replace(&mut self.unpacker, Unpacker::new(self.encoding))
            .finish(&mut |bytes| self.reader.feed(bytes, &mut self.log))?;
        self.close_source(broken)
    }

    /// `broken` names the source's compression, if that was cut off or damaged.
    fn close_source(&mut self, broken: Option<&str>) -> Result<()> {
        let place = Position::Byte(std::mem::take(&mut self.source_bytes));
        if let Some(compression) = broken {
            self.log.is_cut = true;
            self.log.warn(
                "compression",
                place,
                format_args!("the {compression} stream is cut off or damaged; all that could be inflated was read"),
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
