//! The result of `highwater check`: for a terminal, as JSON, as JUnit XML, and atop a report.

use super::document::Part;
use super::json::SCHEMA;
use crate::analysis::gate::Status;
use crate::base::{Refusal, Result, printable};
use crate::present::gate::{CheckReport, GateReport};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

fn line(check: &CheckReport) -> String {
    let mark = match check.status {
        Status::Failed => "FAIL",
        Status::Skipped => "skip",
        Status::Passed => "ok",
    };
    format!("{mark:<4}  {}: {}", check.trace, check.result)
}

/// The first `top` details, and how many more there are.
fn details(check: &CheckReport, top: usize) -> impl Iterator<Item = String> {
    let more = check.details.len().saturating_sub(top);
    check.details.iter().take(top).cloned().chain((more > 0).then(|| format!("and {more} more")))
}

pub fn text(report: &GateReport, top: usize) -> String {
    let mut lines = Vec::new();
    for check in &report.checks {
        lines.push(line(check));
        lines.extend(details(check, top).map(|detail| format!("      {detail}")));
    }
    lines.extend(report.notes.iter().map(|note| format!("note  {note}")));
    lines.push(report.headline.clone());
    lines.iter().map(|line| printable(line) + "\n").collect()
}

pub fn parts(report: &GateReport, top: usize) -> Vec<Part> {
    let item = |check| [line(check)].into_iter().chain(details(check, top)).collect::<Vec<_>>();
    let checks = report.checks.iter().map(|check| match &item(check)[..] {
        [line, details @ ..] if !details.is_empty() => format!("{line}. {}", details.join(" ")),
        line => line.concat(),
    });
    let items = checks.chain(report.notes.iter().cloned()).map(|text| (None, text));
    vec![Part::Title(report.headline.clone()), Part::List("Checks", items.collect())]
}

pub fn json(report: &GateReport) -> Value {
    let check = |check: &CheckReport| {
        let CheckReport { trace, answer, name, status, result, details } = check;
        json!({
            "trace": trace,
            "answer": answer,
            "name": name,
            "status": status,
            "result": result,
            "details": details,
        })
    };
    json!({
        "schema": SCHEMA,
        "status": report.status,
        "answer": report.checks.iter().map(|check| check.answer).min(),
        "headline": report.headline,
        "checks": report.checks.iter().map(check).collect::<Value>(),
        "notes": report.notes,
    })
}

/// One suite, with a case for each check of each trace.
pub fn junit(report: &GateReport) -> Result<String> {
    let mut suite = TestSuite::new("highwater");
    suite.add_test_cases(report.checks.iter().map(test_case));
    if !report.notes.is_empty() {
        suite.set_system_out(lines(&report.notes));
    }
    let mut whole = Report::new("highwater check");
    whole.add_test_suite(suite);
    whole.to_string().map_err(Refusal::new)
}

fn lines(texts: &[String]) -> String {
    texts.iter().map(|text| printable(text)).collect::<Vec<_>>().join("\n")
}

fn test_case(check: &CheckReport) -> TestCase {
    let mut status = match check.status {
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Passed => TestCaseStatus::success(),
    };
    status.set_message(printable(&check.result));
    if !check.details.is_empty() {
        status.set_description(lines(&check.details));
    }
    let mut case = TestCase::new(printable(&check.name), status);
    case.set_classname(printable(&check.trace));
    case
}
