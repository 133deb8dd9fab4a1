//! The registry. A format is one module and one line here; docs/architecture.md says how to add
//! one.

mod chrome;
mod folded;
mod gstreamer;
mod gstreamer_leaks;
mod heaptrack;
mod leak_sanitizer;
mod level_zero;
mod lttng;
mod memory_log;
mod mprof;
mod pprof;
mod series_csv;
mod uprofile;
mod v8_heap_profile;
mod valgrind;

use crate::base::options::{OptionSpec, Options};
use crate::base::{Log, Result};
use crate::input::{Reader, Source};
use crate::model::RecordingBuilder;
use crate::parse::{Splitter, lines_of};

/// Every format, in the order in which people see them.
pub fn all() -> impl Iterator<Item = &'static Format> {
    [
        gstreamer::FORMATS,
        gstreamer_leaks::FORMATS,
        level_zero::FORMATS,
        uprofile::FORMATS,
        // Neither protobuf has a magic number, and a profile can pass for Chrome's packets.
        pprof::FORMATS,
        v8_heap_profile::FORMATS,
        chrome::FORMATS,
        lttng::FORMATS,
        heaptrack::FORMATS,
        valgrind::FORMATS,
        leak_sanitizer::FORMATS,
        mprof::FORMATS,
        memory_log::FORMATS,
        series_csv::FORMATS,
        folded::FORMATS,
    ]
    .into_iter()
    .flatten()
    .copied()
}

pub struct Format {
    /// Fixed once released: reports carry it.
    pub id: &'static str,
    pub name: &'static str,
    /// One sentence on how to record a trace, and the command or code for it.
    pub recording: (&'static str, &'static str),
    /// A file or folder under `tests/fixtures/ID/` that the empty page offers, and a few words on
    /// what it shows.
    pub example: (&'static str, &'static str),
    pub options: &'static [OptionSpec],
    /// The kinds of finding that it can give, besides growth.
    pub finds: &'static [&'static str],
    pub input: Input,
}

pub enum Input {
    Stream {
        signature: Signature,
        open: fn(&Options) -> Result<Box<dyn Reader>>,
        parts: Option<Parts>,
    },
    Folder {
        /// The indexes of the sources of one bundle that make a trace, if any do.
        claim: fn(&[Source]) -> Vec<usize>,
        open: OpenFolder,
    },
}

type OpenFolder = fn(&[Source], &Options, &mut Log, Progress<'_>) -> Result<Box<dyn FolderReader>>;

/// Reads in short steps, between which a browser can read ahead.
pub trait FolderReader {
    /// Gives whether there is more to read.
    fn step(&mut self, log: &mut Log, progress: Progress<'_>) -> Result<bool>;
    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder>;
}

/// Is told how many more bytes of the sources have been read.
pub type Progress<'a> = &'a mut dyn FnMut(u64);

/// How a stream is recognised from its head. They are tried in this order.
pub enum Signature {
    /// By how it starts.
    Start(fn(head: &[u8]) -> bool),
    /// By a line of its layout. The format with the earliest such line wins.
    Line(fn(line: &[u8], &mut Splitter) -> bool),
    /// Only if nothing else fits.
    LastResort(fn(head: &[u8]) -> bool),
}

/// For a producer that spreads one trace over several files.
pub struct Parts {
    /// Files of one bundle with the same trace name are one trace.
    pub trace_name: fn(path: &str, bundle_name: Option<&str>) -> Option<String>,
    /// They are read in ascending order of this.
    pub order: fn(head: &[u8]) -> i64,
}

pub fn by_id(id: &str) -> Option<&'static Format> {
    all().find(|format| format.id == id)
}

/// As [`recognise`], but `--pattern` and `--judge` also say that a file is a log.
pub fn choose(head: &[u8], options: &Options) -> Option<&'static Format> {
    let recognised = recognise(head);
    if memory_log::is_asked_for(options, recognised) {
        Some(&memory_log::FORMAT)
    } else {
        recognised
    }
}

pub fn recognise(head: &[u8]) -> Option<&'static Format> {
    let first_where = |fits: &mut dyn FnMut(&Signature) -> bool| {
        all().find(
            |format| matches!(&format.input, Input::Stream { signature, .. } if fits(signature)),
        )
    };
    let mut splitter = Splitter::default();
    first_where(&mut |signature| matches!(signature, Signature::Start(fits) if fits(head)))
        .or_else(|| {
            lines_of(head)
                .find_map(|line| first_where(&mut |signature| matches!(signature, Signature::Line(fits) if fits(line, &mut splitter))))
        })
        .or_else(|| first_where(&mut |signature| matches!(signature, Signature::LastResort(fits) if fits(head))))
}
