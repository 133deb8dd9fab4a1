//! Reads the paths on the command line into analysed traces.

use super::flags::Flags;
use crate::base::options::{Options, Settings};
use crate::base::{Refusal, Result};
use crate::input::{Bundle, Source, Storage};
use crate::load::{Intake, Job, Planned, Rejected, symbols_in};
use crate::present::Presentation;
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::rc::Rc;

impl Storage for File {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// Opened for each read, since a trace folder can hold more files than a process may keep open.
impl Storage for PathBuf {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        File::open(self)?.read_exact_at(offset, buffer)
    }
}

fn spool(stream: &mut dyn Read) -> io::Result<(Rc<dyn Storage>, u64)> {
    let mut file = tempfile::tempfile()?;
    let len = io::copy(&mut io::BufReader::with_capacity(1 << 20, stream), &mut file)?;
    Ok((Rc::new(file), len))
}

/// The traces that could be read. The causes for the others have gone to stderr.
pub struct Loaded {
    pub traces: Vec<(Job, Presentation)>,
    pub any_refused: bool,
}

pub fn load(paths: &[PathBuf], flags: &Flags) -> Result<Loaded> {
    let settings = Settings::parse(&flags.options)?;
    let mut loaded = Loaded { traces: Vec::new(), any_refused: false };
    let symbols = find_symbols(&flags.symbols)?;
    for mut planned in plan(paths, &flags.options) {
        planned.iter_mut().for_each(|job| job.symbols.extend_from_slice(&symbols));
        let outcome = planned.and_then(|mut job| match analyse(&mut job, flags, &settings) {
            Ok(presentation) => Ok((job, presentation)),
            Err(refusal) => Err(Rejected { name: job.name, refusal }),
        });
        match outcome {
            Ok(trace) => loaded.traces.push(trace),
            Err(Rejected { name, refusal }) => {
                super::complain(&format_args!("{name}: {refusal}"));
                loaded.any_refused = true;
            }
        }
    }
    Ok(loaded)
}

fn find_symbols(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut symbols = Vec::new();
    for path in paths {
        let mut bundle = Bundle { name: None, sources: Vec::new(), damage: None };
        let listed = add_path(&mut bundle, path).map_err(Refusal::from);
        // Whole paths tell two builds of one name apart.
        let whole = path.display().to_string().trim_end_matches('/').to_owned();
        match (&mut bundle.name, &mut bundle.sources[..]) {
            (Some(name), _) | (None, [Source { name, .. }]) => *name = whole,
            _ => {}
        }
        let named = |cause| Refusal::new(format_args!("--symbols {}: {cause}", path.display()));
        symbols.extend(listed.and_then(|()| symbols_in(bundle, spool)).map_err(named)?);
    }
    Ok(symbols)
}

fn analyse(job: &mut Job, flags: &Flags, settings: &Settings) -> Result<Presentation> {
    // indicatif draws only on a terminal.
    let bar =
        if flags.shows_progress { ProgressBar::new(job.bytes()) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template(
        "{wide_bar} {binary_bytes} of {binary_total_bytes}, {binary_bytes_per_sec}",
    );
    bar.set_style(style.map_err(Refusal::internal)?);
    let trace = job.load(&flags.options, &mut |bytes| bar.inc(bytes));
    bar.finish_and_clear();
    let mut trace = trace?;
    crate::symbols::resolve(&mut trace, &mut job.symbols, spool)?;
    Presentation::new(trace, settings.clone())
}

/// Neighbouring files are planned together, since they may be parts of one trace.
pub fn plan(paths: &[PathBuf], options: &Options) -> Vec<Planned> {
    let mut intake = Intake::default();
    for group in paths.chunk_by(|left, right| {
        !left.is_dir() && !right.is_dir() && left.parent() == right.parent()
    }) {
        let mut bundle = Bundle { name: None, sources: Vec::new(), damage: None };
        for path in group {
            if let Err(error) = add_path(&mut bundle, path) {
                intake.traces.push(Err(Rejected {
                    name: path.display().to_string(),
                    refusal: error.into(),
                }));
            }
        }
        intake.add(bundle, options, spool);
    }
    intake.into_traces().collect()
}

/// Whether a file would give a trace, were it found in a folder.
pub fn holds_trace(path: &Path, options: &Options) -> bool {
    let mut bundle = Bundle { name: None, sources: Vec::new(), damage: None };
    add_path(&mut bundle, path).is_ok()
        && crate::load::plan(bundle, options, spool).0.iter().any(Planned::is_ok)
}

fn add_path(bundle: &mut Bundle, path: &Path) -> io::Result<()> {
    let spooled = |name: &str, stream: &mut dyn Read| {
        spool(stream).map(|(file, len)| Source::new(name, file, len))
    };
    if path == Path::new("-") {
        bundle.sources.push(spooled("stdin", &mut io::stdin().lock())?);
        return Ok(());
    }
    let metadata = path.metadata()?;
    let named = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize()? };
    let name = named.file_name().unwrap_or(named.as_os_str()).to_string_lossy().into_owned();
    if metadata.is_file() {
        bundle.sources.push(Source::new(&name, Rc::new(File::open(path)?), metadata.len()));
    } else if metadata.is_dir() {
        bundle.name = Some(name);
        for entry in walkdir::WalkDir::new(path) {
            let entry = entry?;
            // A link may lead nowhere, or to something that is no file.
            let Some(metadata) = entry.path().metadata().ok().filter(std::fs::Metadata::is_file)
            else {
                continue;
            };
            let inside = entry.path().strip_prefix(path).unwrap_or(entry.path());
            let name =
                inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            bundle.sources.push(Source::new(&name, Rc::new(entry.into_path()), metadata.len()));
        }
    } else {
        bundle.sources.push(spooled(&name, &mut File::open(path)?)?);
    }
    Ok(())
}
