//! Summaries for `check` and `compare`, from traces or from saved JSON reports.

use super::files::{self, Loaded};
use super::flags::Flags;
use crate::analysis::summary::RunSummary;
use crate::base::options::Settings;
use crate::base::{Result, refuse};
use crate::export::baseline;
use crate::input::{Source, Unpacker, read_head};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Entries {
    /// One for each trace, be it read now or from a report.
    pub runs: Vec<RunSummary>,
    pub loaded: Loaded,
}

/// Any input that cannot be read is a refusal: a gate must not pass on a part.
pub fn load(paths: &[PathBuf], flags: &Flags) -> Result<Entries> {
    if Settings::parse(&flags.options)?.range.is_some() {
        refuse!(
            Usage: "whole runs are checked and compared, so --begin and --end do not apply. --warm-up leaves out a run's start"
        );
    }
    let (mut entries, mut traces) = (Vec::new(), Vec::new());
    for path in paths {
        match saved_report(path).map_err(|cause| cause.about(path.display()))? {
            Some(saved) => entries.extend(saved),
            None => traces.push(path.clone()),
        }
    }
    let loaded = files::load(&traces, flags)?;
    if loaded.any_refused {
        refuse!("stopped, since not every input could be read");
    }
    entries.extend(loaded.traces.iter().map(|(_, presentation)| presentation.summary()));
    Ok(Entries { runs: entries, loaded })
}

/// `None` for anything but a file that starts like our report.
fn saved_report(path: &Path) -> Result<Option<Vec<RunSummary>>> {
    let Some(metadata) = path.metadata().ok().filter(std::fs::Metadata::is_file) else {
        return Ok(None);
    };
    let head = read_head(&Source::new("", Rc::new(path.to_owned()), metadata.len()))?;
    let opening: Vec<u8> =
        head.into_iter().filter(|byte| !byte.is_ascii_whitespace()).take(16).collect();
    if !opening.starts_with(br#"{"schema":"#) && !opening.starts_with(br#"{"traces":"#) {
        return Ok(None);
    }
    // A redirect in PowerShell saves UTF-16, and CI artefacts are often gzipped.
    let (mut text, mut unpacker) = (Vec::new(), Unpacker::default());
    let mut keep = |bytes: &[u8]| {
        text.extend_from_slice(bytes);
        Ok(())
    };
    unpacker.feed(&std::fs::read(path)?, &mut keep)?;
    unpacker.finish(&mut keep)?;
    baseline::read(&text).map(Some)
}
