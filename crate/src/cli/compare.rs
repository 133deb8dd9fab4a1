//! `highwater compare`

use super::entries::{self, Entries};
use super::flags::{Flags, OwnOption};
use super::output::{Content, Requests};
use super::{FAILED, print};
use crate::analysis::comparison::Comparison;
use crate::base::options::Settings;
use crate::base::{Result, refuse};
use crate::export::{json, text};
use crate::present::combine;
use crate::present::comparison::ComparisonReport;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier run: a trace, or its saved JSON report
    before: PathBuf,
    /// The later run
    after: PathBuf,
    /// A flag for the earlier run alone, such as warm-up=60; may be repeated
    #[arg(long, value_name = "FLAG=VALUE")]
    before_option: Vec<OwnOption>,
    /// A flag for the later run alone
    #[arg(long, value_name = "FLAG=VALUE")]
    after_option: Vec<OwnOption>,
    /// Give status 1 unless it is fixed, improved, or unchanged with no problem
    #[arg(long)]
    strict: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    requests: Requests,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let paths = [arguments.before.clone(), arguments.after.clone()];
    let outputs = arguments.requests.outputs(&paths, &arguments.flags)?;
    let flags = arguments.flags.with_own(&[&arguments.before_option, &arguments.after_option]);
    let settings = Settings::parse(&flags.options)?;
    let (before, after) =
        (one_run(&paths[0], &flags.of_run(0))?, one_run(&paths[1], &flags.of_run(1))?);
    let compared = Comparison::of(&before.runs[0], &after.runs[0])?;
    let report = ComparisonReport::of(&compared);
    print(&match arguments.json {
        true => text::json(&json::comparison(&report))?,
        false => text::comparison(&report, settings.top),
    })?;

    if !outputs.is_empty() {
        let traces = before.loaded.traces.first().zip(after.loaded.traces.first());
        let both = match traces {
            Some(((_, earlier), (_, later))) => combine::compare(earlier, later)?,
            None => combine::of_summaries(&compared, &settings),
        };
        let mut link = flags.options.pairs();
        link.push(("mode".to_owned(), "compare".to_owned()));
        let traces = traces.into_iter().flat_map(<[_; 2]>::from).collect();
        let content = Content { shown: vec![&both], traces, link, preface: Vec::new() };
        arguments.requests.write(&outputs, &content)?;
    }
    let has_failed = arguments.strict && !compared.is_acceptable();
    Ok(if has_failed { ExitCode::from(FAILED) } else { ExitCode::SUCCESS })
}

fn one_run(path: &PathBuf, flags: &Flags) -> Result<Entries> {
    let entries = entries::load(std::slice::from_ref(path), flags)?;
    if entries.runs.len() != 1 {
        refuse!("{} holds {} traces. Name one of them", path.display(), entries.runs.len());
    }
    Ok(entries)
}
