//! Kernel page and libc heap events, from CTF folders or from the text that tracing tools print.

mod ctf;
mod events;
mod heap;
mod losses;
mod pages;
mod session;
#[cfg(test)]
mod tests;
mod text;

use super::{FolderReader, Format, Input, Progress, Signature};
use crate::base::options::{OptionSpec, Options, TOP};
use crate::base::{Log, Result};
use crate::input::Source;
use crate::model::{LIVE_AT_END, RecordingBuilder, UNFREED};
use crate::parse::LineReader;
use session::Session;

pub static FORMATS: &[&Format] = &[&CTF, &TEXT];

const REFRESH: OptionSpec = OptionSpec::value(
    "refresh",
    "SECONDS",
    "Window",
    "Also rank threads by pages in each window of this length",
)
.with_short('r');
const TID: OptionSpec = OptionSpec::value(
    "tid",
    "TID,...",
    "Thread ids",
    "Count only the kernel pages of these threads",
);
const PROCNAME: OptionSpec = OptionSpec::value(
    "procname",
    "NAME,...",
    "Thread names",
    "Count only the kernel pages of threads with these names",
);
const CPU: OptionSpec =
    OptionSpec::value("cpu", "CPU,...", "CPUs", "Count only the page events on these CPUs");
const PAGE_OPTIONS: &[OptionSpec] = &[REFRESH, TID, PROCNAME, CPU];
/// `TOP` chooses the threads that get a line, so a change of it reads the trace again.
const OPTIONS: &[OptionSpec] = &[REFRESH, TID, PROCNAME, CPU, TOP];

static CTF: Format = Format {
    id: "ctf",
    name: "LTTng and other CTF traces",
    recording: (
        "Record the heap through LTTng's libc wrapper, then open the session's whole folder. \
         Add the program's binary for functions and lines.",
        "lttng create -o heap\n\
         lttng enable-event -u 'lttng_ust_libc:*,lttng_ust_statedump:*,lttng_ust_lib:*,lttng_ust_dl:*'\n\
         lttng add-context -u -t vpid -t vtid -t procname -t ip && lttng start\n\
         LD_PRELOAD=liblttng-ust-libc-wrapper.so:liblttng-ust-fork.so:liblttng-ust-dl.so ./program\n\
         lttng destroy",
    ),
    example: ("heap-leak", "One of two processes leaks small blocks"),
    options: OPTIONS,
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Folder { claim: ctf::claim, open: open_folder },
};

static TEXT: Format = Format {
    id: "trace-text",
    name: "ftrace, trace-cmd, perf script and Babeltrace text",
    recording: (
        "Record the kernel's page events with their call chains, and save the text. The output of \
         `trace-cmd report` and ftrace's own `trace` file do as well.",
        "perf record -a -g -e kmem:mm_page_alloc -e kmem:mm_page_free ./program\n\
         perf script --show-lost-events > pages.txt",
    ),
    example: ("kernel-pages.txt.gz", "One thread keeps the kernel pages that it takes"),
    options: OPTIONS,
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Stream {
        signature: Signature::Line(|line, _| text::is_event(line)),
        open: |options| Ok(LineReader::boxed(text::Lines::new(Session::new(options)?))),
        parts: None,
    },
};

struct Folder {
    events: ctf::Merge,
    session: Session,
}

fn open_folder(
    sources: &[Source],
    options: &Options,
    log: &mut Log,
    progress: Progress<'_>,
) -> Result<Box<dyn FolderReader>> {
    let mut session = Session::new(options)?;
    Ok(Box::new(Folder { events: ctf::open(sources, &mut session, log, progress)?, session }))
}

impl FolderReader for Folder {
    fn step(&mut self, log: &mut Log, progress: Progress<'_>) -> Result<bool> {
        self.events.step(&mut self.session, log, progress)
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        self.session.finish(log)
    }
}
