//! The recording's file: time-series CSV, with a row for each process at each tick.

use super::tree::{Figures, Tick};
use crate::base::{Refusal, Result, printable};
use jiff::Timestamp;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const HEADER: &str =
    "time,process,pid,rss_bytes,pss_bytes,threads,open_files,cpu_percent,limit_bytes\n";
/// In the process column, for the sums over the tree.
const WHOLE_TREE: &str = "all processes";

pub struct SampleLog {
    path: PathBuf,
    file: File,
    is_new: bool,
    is_empty: bool,
    started_at: Timestamp,
}

impl SampleLog {
    /// Shows that the file can be written, and leaves its content until [`Self::begin`].
    pub fn open(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| Refusal::from(error).about(path.display()))?;
        Ok(Self { path: path.into(), file, is_new, is_empty: true, started_at: Timestamp::now() })
    }

    /// For a recording that never began.
    pub fn abandon(&self) {
        if self.is_new {
            // At worst an empty file stays.
            let _ = std::fs::remove_file(&self.path);
        }
    }

    pub fn begin(&mut self) -> Result<()> {
        self.started_at = Timestamp::now();
        let emptied = if self.path.is_file() { self.file.set_len(0) } else { Ok(()) };
        emptied.and_then(|()| self.file.write_all(HEADER.as_bytes())).map_err(|it| self.failed(it))
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// One write for each tick, with no buffer behind it, so that a kill loses nothing. Times count
    /// from the start, so a step of the system's clock does not bend them.
    pub fn write(&mut self, elapsed: Duration, tick: &Tick) -> Result<()> {
        let time = (self.started_at + elapsed).strftime("%Y-%m-%dT%H:%M:%S%.3fZ").to_string();
        let own = tick.rows.iter().map(|row| (&*row.name, row.pid.to_string(), &row.figures));
        let whole = tick.total.iter().map(|total| (WHOLE_TREE, String::new(), total));
        let mut rows = csv::Writer::from_writer(Vec::new());
        for (name, pid, figures) in own.chain(whole) {
            let keys = [time.clone(), printable(name), pid];
            rows.write_record(keys.into_iter().chain(cells(figures))).map_err(Refusal::internal)?;
        }
        let rows = rows.into_inner().map_err(Refusal::internal)?;
        self.file.write_all(&rows).map_err(|error| self.failed(error))?;
        self.is_empty = false;
        Ok(())
    }

    fn failed(&self, error: io::Error) -> Refusal {
        Refusal::from(error).about(format_args!("recording to {} stopped", self.path.display()))
    }
}

/// Empty where the system does not tell.
fn cells(figures: &Figures) -> [String; 6] {
    let Figures { rss, pss, threads, open_files, cpu_percent, limit } = *figures;
    let [rss, pss, threads, open_files, limit] = [rss, pss, threads, open_files, limit]
        .map(|figure| figure.map(|it| it.to_string()).unwrap_or_default());
    [rss, pss, threads, open_files, format!("{cpu_percent:.1}"), limit]
}
