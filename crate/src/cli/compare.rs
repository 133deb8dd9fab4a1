//! `highwater compare`

use super::flags::Flags;
use super::{entries, print};
use crate::analysis::summary::RunSummary;
use crate::base::options::Settings;
use crate::base::{Result, refuse};
use crate::export::{json, text};
use crate::present::comparison::Comparison;
use crate::present::sheet::Sheet;
use std::path::PathBuf;
use std::process::ExitCode;

/// `--top` counts series, and a series has up to this many rows.
const ROWS_PER_SERIES: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier run: a trace, or its saved JSON report
    before: PathBuf,
    /// The later run
    after: PathBuf,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let only_trace = |path: &PathBuf| match <[RunSummary; 1]>::try_from(entries::load(
        std::slice::from_ref(path),
        &arguments.flags,
    )?) {
        Ok([entry]) => Ok(entry),
        Err(entries) => {
            refuse!("{} holds {} traces. Name one of them", path.display(), entries.len())
        }
    };
    let comparison =
        Comparison::of(&only_trace(&arguments.before)?, &only_trace(&arguments.after)?)?;
    if arguments.json {
        print(&text::json(&json::comparison(&comparison)))?;
    } else {
        let Comparison { headline, sentences, table, .. } = &comparison;
        let most = Settings::parse(&arguments.flags.options)?.top.saturating_mul(ROWS_PER_SERIES);
        let details: String =
            sentences.iter().map(|sentence| format!("  {}\n", text::printable(sentence))).collect();
        let sheet = text::sheet(&Sheet::top(table, &*table.rows(None), most));
        print(&format!("{}\n{details}\n{sheet}", text::printable(headline)))?;
    }
    Ok(ExitCode::SUCCESS)
}
