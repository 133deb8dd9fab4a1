//! Words the checks of `highwater check`: each line says what was found.

use super::answer_words;
use crate::analysis::Answer;
use crate::analysis::comparison::{Level, Measure};
use crate::analysis::gate::{self, ANY_WARNING, Breach, Check, Rule, Status};
use crate::analysis::summary::RunSummary;
use crate::base::{Unit, counted, shorten};
use crate::model::{GROWTH, UNFREED};

pub struct GateReport {
    /// That of its gravest check.
    pub status: Status,
    pub checks: Vec<CheckReport>,
    /// Why a pass may mean less than it seems to.
    pub notes: Vec<String>,
    /// The last line.
    pub headline: String,
}

pub struct CheckReport {
    pub trace: String,
    pub answer: Answer,
    /// The flag that asks for it. It is the same from run to run, so that CI can follow it.
    pub name: String,
    pub status: Status,
    /// What was found, in a few words.
    pub result: String,
    /// A sentence for each breach.
    pub details: Vec<String>,
}

impl GateReport {
    pub fn of(checks: &[Check<'_>], runs: &[RunSummary]) -> Self {
        let count = |status| checks.iter().filter(|check| check.status() == status).count();
        let status = checks.iter().map(Check::status).min().unwrap_or(Status::Skipped);
        let all = counted(checks.len(), "check");
        let headline = match status {
            Status::Failed => format!("Failed {} of {all}.", count(Status::Failed)),
            Status::Skipped => format!(
                "No check failed, but nothing judged in {} of {all}. --strict makes that a failure.",
                count(Status::Skipped)
            ),
            Status::Passed => format!("Passed {all}."),
        };
        let notes = checks.iter().filter_map(check_note).chain(runs.iter().flat_map(run_notes));
        Self {
            status,
            checks: checks.iter().map(check_report).collect(),
            notes: notes.collect(),
            headline,
        }
    }
}

fn check_report(check: &Check<'_>) -> CheckReport {
    let name = match check.rule {
        Rule::NoFinding(kind) => format!("--fail-on {kind}"),
        Rule::Clean => "--strict".to_owned(),
        Rule::Budget { typed, .. } => format!("--max-peak {typed}"),
        Rule::Baseline { .. } => "--baseline".to_owned(),
    };
    CheckReport {
        trace: check.run.name.clone(),
        answer: check.run.answer,
        name,
        status: check.status(),
        result: result(check),
        details: check.breaches.iter().map(|each| breach(each, check.run)).collect(),
    }
}

fn result(check: &Check<'_>) -> String {
    let (status, count) = (check.status(), check.breaches.len());
    let found = match (&check.rule, status) {
        (Rule::NoFinding(_), Status::Skipped) => return "nothing judged".to_owned(),
        (Rule::NoFinding(ANY_WARNING), Status::Passed) => "no leak, growth or other warning".into(),
        (Rule::NoFinding(UNFREED), Status::Passed) => "nothing unfreed".into(),
        (Rule::NoFinding(kind), Status::Passed) => format!("no {} found", kind.replace('_', " ")),
        (Rule::NoFinding(ANY_WARNING), _) => counted(count, "warning"),
        (Rule::NoFinding(UNFREED), _) => counted(count, "leak"),
        (Rule::NoFinding(GROWTH), _) => format!("growth in {count} series"),
        (Rule::NoFinding(kind), _) => {
            format!("{} of {}", counted(count, "finding"), kind.replace('_', " "))
        }
        (Rule::Clean, _) => format!("the answer is {}", answer_words(check.run.answer)),
        (Rule::Budget { most, highest, .. }, _) => {
            let side = if status == Status::Failed { "over" } else { "within" };
            let [peak, most] = [highest.max, *most].map(|level| highest.unit.format(level));
            format!("{} reaches {peak}, {side} the budget of {most}", highest.subject)
        }
        (Rule::Baseline { .. }, Status::Failed) => {
            format!("worse than the baseline in {}", counted(count, "way"))
        }
        (Rule::Baseline { series: 0, .. }, _) => "leaks no more than the baseline".into(),
        (Rule::Baseline { tolerance, series, .. }, _) => {
            let tolerance = Unit::Percent.format(100.0 * tolerance);
            format!("within {tolerance} of the baseline in {series} series")
        }
    };
    if status == Status::Skipped { format!("nothing judged for growth; {found}") } else { found }
}

fn breach(breach: &Breach<'_>, run: &RunSummary) -> String {
    match *breach {
        Breach::Finding(found) => found.message.clone(),
        Breach::NothingJudged => "The run is too short, or has no memory to judge.".to_owned(),
        Breach::OverBudget { series, most } => {
            let (peak, over) =
                (series.unit.format(series.max), excess(series.unit, most, series.max));
            format!("{} peaks at {peak}, {over} over.", series.subject)
        }
        Breach::NewLeak(leak) => format!("New since the baseline: {}", leak.finding.message),
        Breach::LargerLeak { leak, before } => format!(
            "{} is left unfreed{}, {} more than in the baseline.",
            Unit::Bytes.format(leak.bytes),
            leak.place(),
            excess(Unit::Bytes, before, leak.bytes)
        ),
        Breach::NewGrowth(series) => {
            let verb = if series.falls() { "falls" } else { "grows" };
            format!(
                "{} {verb} by {}; it did not in the baseline.",
                series.subject,
                series.pace(run)
            )
        }
        Breach::WorseLevel(level) => worse_level(level),
    }
}

fn worse_level(Level { pair: (_, series), measure, before, after }: Level<'_>) -> String {
    let (verb, side) = match (measure, series.falls()) {
        (Measure::Peak, false) => ("peaks at", "above"),
        (Measure::Peak, true) => ("sinks to", "below"),
        (Measure::Settled, false) => ("settles at", "above"),
        (Measure::Settled, true) => ("settles at", "below"),
    };
    let [old, new] = [before, after].map(|level| series.unit.format(level));
    let by = excess(series.unit, before, after);
    format!("{} {verb} {new}, {by} {side} the baseline's {old}.", series.subject)
}

/// `1.5 MiB (12%)`
fn excess(unit: Unit, reference: f64, value: f64) -> String {
    let by = (value - reference).abs();
    if reference == 0.0 {
        return unit.format(by);
    }
    format!("{} ({})", unit.format(by), Unit::Percent.format(100.0 * by / reference.abs()))
}

fn check_note(check: &Check<'_>) -> Option<String> {
    let note = match &check.rule {
        Rule::NoFinding(kind) if gate::is_foreign(kind, check.run) => {
            format!("its format never gives a finding of kind {kind}")
        }
        Rule::NoFinding(_) if check.status() == Status::Passed && !check.run.is_incomplete() => {
            let doubt = check.run.concerns().find(|found| !found.is_warning)?;
            format!("{} --strict fails on that", doubt.message)
        }
        Rule::Baseline { unrecorded, .. } if !unrecorded.is_empty() => {
            let names: Vec<&str> = unrecorded.iter().map(|series| &*series.subject).collect();
            format!("only the baseline has {}", shorten(&names.join("; "), 200))
        }
        _ => return None,
    };
    Some(format!("{}: {note}", check.run.name))
}

fn run_notes(run: &RunSummary) -> impl Iterator<Item = String> {
    let incomplete = "the run is incomplete, so what is still live does not count as unfreed";
    let faults = counted(run.warnings, "warning");
    let notes = [
        run.is_incomplete().then(|| incomplete.to_owned()),
        (run.warnings > 0)
            .then(|| format!("{faults} about the file; `highwater report` lists them")),
    ];
    notes.into_iter().flatten().map(|note| format!("{}: {note}", run.name))
}
