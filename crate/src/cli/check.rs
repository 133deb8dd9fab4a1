//! `highwater check`

use super::flags::Flags;
use super::{entries, print};
use crate::present::gate::{self, Test};

use crate::base::options::Settings;
use crate::base::{Refusal, Result, Unit, counted};
use crate::export::text::printable;
use std::path::PathBuf;
use std::process::ExitCode;

const FAILED: u8 = 1;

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
    let Arguments { paths, fail_on, max_peak, baseline, tolerance, flags } = arguments;
    let runs = entries::load(paths, flags)?;
    let has_no_test = fail_on.is_empty() && max_peak.is_empty() && baseline.is_none();
    let kinds = if has_no_test {
        vec![gate::ANY_WARNING]
    } else {
        fail_on.iter().map(|kind| kind.trim()).collect()
    };

    let mut tests = gate::findings(&runs, &kinds)?;
    for budget in max_peak {
        tests.extend(gate::budget(&runs, budget)?);
    }
    if let Some(path) = baseline {
        let saved = entries::load(std::slice::from_ref(path), flags)?;

        tests.extend(gate::baseline(&runs, &saved, *tolerance)?);
    }
    let failed = tests.iter().filter(|test| !test.failures.is_empty()).count();
    let top = Settings::parse(&flags.options)?.top;
    let mut lines: Vec<String> = tests.iter().flat_map(|test| lines_of(test, top)).collect();
    lines.extend(
        runs.iter()
            .flat_map(|run| gate::cautions(run, &kinds))
            .map(|caution| format!("note  {caution}")),
    );
    lines.push(match failed {
        0 => format!("Passed {}.", counted(tests.len(), "check")),
        _ => format!("Failed {failed} of {}.", counted(tests.len(), "check")),
    });
    print(&lines.iter().map(|line| printable(line) + "\n").collect::<String>())?;
    Ok(if failed > 0 { ExitCode::from(FAILED) } else { ExitCode::SUCCESS })
}

fn lines_of(test: &Test, top: usize) -> Vec<String> {
    let Test { trace, claim, failures } = test;
    let mut lines =
        vec![format!("{}  {trace}: {claim}", if failures.is_empty() { "ok  " } else { "FAIL" })];
    lines.extend(failures.iter().take(top).map(|failure| format!("      {failure}")));
    lines
        .extend((failures.len() > top).then(|| format!("      and {} more", failures.len() - top)));
    lines
}
