//! `highwater check`

use super::destination::Destination;
use super::flags::{Flags, OwnOption};
use super::output::{Content, Requests};
use super::{FAILED, entries, print};
use crate::analysis::gate::{self, Status};
use crate::base::options::Settings;
use crate::base::{Refusal, Result, Unit, refuse};
use crate::export::{self, text};
use crate::present::gate::GateReport;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trace files, folders, archives or saved JSON reports; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on findings of these kinds, such as unfreed,growth [default: warning, unless there is
    /// another test]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    fail_on: Vec<String>,
    /// Fail if this series, or any size that is judged for growth, goes above a level; may be
    /// repeated
    #[arg(long, value_name = "[SERIES=]SIZE")]
    max_peak: Vec<String>,
    /// Fail if peaks, settled levels, growth or unfreed memory are worse than in this report or
    /// trace
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    /// How much worse than the baseline still passes
    #[arg(long, value_name = "PERCENT", default_value = "5%", requires = "baseline", value_parser = share)]
    tolerance: f64,
    /// A flag for the baseline alone, such as warm-up=60; may be repeated
    #[arg(long, value_name = "FLAG=VALUE", requires = "baseline")]
    baseline_option: Vec<OwnOption>,
    /// Also fail unless the answer is clean: on a suspicion, and where nothing could be judged
    #[arg(long)]
    strict: bool,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
    /// Also write the checks as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    requests: Requests,
    #[command(flatten)]
    flags: Flags,
}

fn share(text: &str) -> Result<f64> {
    // A bare 0.05 could mean 5% or a twentieth of 1%.
    let is_clear = |percent: &f64| {
        *percent == 0.0 || *percent >= 1.0 || (*percent > 0.0 && text.contains('%'))
    };
    let percent = Unit::Percent.parse(text).filter(is_clear);
    percent
        .map(|percent| percent / 100.0)
        .ok_or_else(|| Refusal::new("it takes a percentage, such as 5%"))
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { paths, fail_on, max_peak, baseline, tolerance, requests, flags, .. } =
        arguments;
    let inputs: Vec<PathBuf> =
        paths.iter().chain(baseline).chain(&flags.suppression_files).cloned().collect();
    let outputs = requests.outputs(&inputs, flags)?;
    let junit =
        arguments.junit.as_deref().map(|path| Destination::new(path, &inputs, &flags.options));
    let junit = junit.transpose()?;
    let entries::Entries { runs, loaded } = entries::load(paths, flags)?;
    if !outputs.is_empty() && loaded.traces.len() < runs.len() {
        refuse!(Usage: "-o needs the traces themselves, and a JSON report has only their figures");
    }
    let baseline_flags = flags.with_own(&[&arguments.baseline_option]).of_run(0);
    let saved =
        baseline.as_ref().map(|path| entries::load(std::slice::from_ref(path), &baseline_flags));
    let saved = saved.transpose()?.map(|entries| entries.runs);

    let mut kinds: Vec<&str> = fail_on.iter().map(|kind| kind.trim()).collect();
    if kinds.is_empty() && max_peak.is_empty() && baseline.is_none() && !arguments.strict {
        kinds.push(gate::ANY_WARNING);
    }
    let mut checks = gate::findings(&runs, &kinds)?;
    checks.extend(runs.iter().filter(|_| arguments.strict).map(gate::clean));
    for budget in max_peak {
        checks.extend(gate::budget(&runs, budget)?);
    }
    if let Some(saved) = &saved {
        for run in &runs {
            checks.push(gate::baseline(run, saved, *tolerance)?);
        }
    }

    let (report, top) = (GateReport::of(&checks, &runs), Settings::parse(&flags.options)?.top);
    print(&match arguments.json {
        true => text::json(&export::gate::json(&report))?,
        false => export::gate::text(&report, top),
    })?;
    if let Some(target) = junit {
        target.write(export::gate::junit(&report)?.as_bytes())?;
    }
    let preface = export::gate::parts(&report, top);
    requests.write(&outputs, &Content { preface, ..Content::of(&loaded, flags) })?;
    Ok(if report.status == Status::Failed { ExitCode::from(FAILED) } else { ExitCode::SUCCESS })
}
