//! Words what a leak checker listed.

use super::{MAX_SITES, at_site, more_sites, still_live};
use crate::analysis::leaks::{Listed, Loss};
use crate::analysis::stacks::StackAnalysis;
use crate::base::{Unit, counted, listed_counts, shorten};
use crate::model::{
    Completeness, Finding, LeakCheck, LeakKind, Measures, Severity, Statement, Weight,
};
use crate::present::stacks::size_words;

/// The kinds of the findings that answer for a list without losses.
const NO_LEAKS: &str = "no_leaks";
const NO_LEAK_CHECK: &str = "no_leak_check";
/// Of the types or functions that one sentence lists.
const MAX_NAMES: usize = 5;

pub fn findings(
    listed: &Listed,
    check: &LeakCheck,
    analysis: &StackAnalysis,
    completeness: &Completeness,
) -> Vec<Finding> {
    let measures = analysis.profile.measures;
    let (named, rest) = listed.losses.split_at(listed.losses.len().min(MAX_SITES));
    let mut findings: Vec<_> = named.iter().map(|loss| of_loss(loss, check, analysis)).collect();
    let weigh = |loss: &Loss| (loss.weight, doubt(Some(loss.kind), check).is_none());
    findings.extend(more_sites(rest.iter().map(weigh)));
    if let Some(first) = findings.first_mut().filter(|_| listed.indirect != Weight::default()) {
        let size = size_words(measures, listed.indirect);
        let sentence = format!("Lost blocks, here and elsewhere, hold on to another {size}.");
        *first = first.clone().adding(&sentence);
    }
    if let Some(weight) = check.unlisted.filter(|weight| *weight != Weight::default()) {
        let finding =
            still_live(&subject(measures, weight, None), weight.count, doubt(None, check));
        findings.push(advised(Finding { bytes: weight.bytes, ..finding }, check));
    }
    if findings.is_empty() {
        let is_whole = !(completeness.is_cut || completeness.lacks_records);
        findings.push(without_losses(listed, check, measures, is_whole));
    }
    findings
}

fn advised(finding: Finding, check: &LeakCheck) -> Finding {
    check.advice.into_iter().fold(finding, Finding::adding)
}

fn doubt(kind: Option<LeakKind>, check: &LeakCheck) -> Option<String> {
    let clause = match kind {
        _ if !check.is_final => "the list was made while the program was still running",
        Some(LeakKind::Possible) => "pointers into the middle of the memory remain",
        _ => return None,
    };
    Some(clause.to_owned())
}

/// `150 blocks, 600 KiB,` or `24 GstBuffer objects and 12 GstCaps objects`.
fn subject(measures: Measures, weight: Weight, loss: Option<&Loss>) -> String {
    let size = Unit::Bytes.format(weight.bytes as f64);
    let Some(noun) = measures.counted.filter(|_| weight.count > 0) else { return size };
    let types = loss.iter().flat_map(|loss| &loss.types);
    let kinds: Vec<_> =
        types.map(|(name, n)| (*n, format!("{} {noun}", shorten(name, 60)))).collect();
    let things = match kinds.len() {
        1..=MAX_NAMES => listed_counts(kinds.iter().map(|(count, noun)| (*count, noun.as_str()))),
        _ => counted(weight.count, noun),
    };
    if measures.has_bytes { format!("{things}, {size},") } else { things }
}

fn of_loss(loss: &Loss, check: &LeakCheck, analysis: &StackAnalysis) -> Finding {
    let site = analysis.site(loss.stack);
    let mut what = subject(analysis.profile.measures, loss.weight, Some(loss));
    what.extend(site.as_ref().map(|site| format!(" from {site}")));
    let mut finding = still_live(&what, loss.weight.count, doubt(Some(loss.kind), check));
    if loss.types.len() > MAX_NAMES {
        let types: Vec<&str> = loss.types.keys().map(|name| &**name).collect();
        finding = finding.adding(&format!("The types: {}.", shorten(&types.join(", "), 600)));
    }
    if loss.kind == LeakKind::Indirect {
        finding = finding.adding("Only other lost blocks point there, as in a cycle.");
    }
    let holders = loss.holders.iter().filter_map(|&stack| analysis.site(stack)).take(MAX_NAMES);
    let holders: Vec<String> = holders.map(|site| site.to_string()).collect();
    if !holders.is_empty() {
        let places = holders.join(", ");
        finding = finding.adding(&format!("More references were taken than dropped in {places}."));
    }
    finding = loss.remark.as_deref().into_iter().fold(finding, Finding::adding);
    finding.bytes = loss.weight.bytes;
    match site {
        Some(site) => at_site(finding, site, analysis),
        None => advised(finding, check),
    }
}

fn without_losses(
    listed: &Listed,
    check: &LeakCheck,
    measures: Measures,
    is_whole: bool,
) -> Finding {
    if !check.is_final || !is_whole {
        let statement = Statement::new("The file has no complete leak check.")
            .adding("It lists no leak, but the list at the program's end is missing or damaged.");
        let finding = Finding::new(NO_LEAK_CHECK, Severity::Info, statement);
        return advised(Finding { is_good_answer: Some(false), ..finding }, check);
    }
    let mut statement = Statement::new("The leak check found no leak.");
    if listed.suppressed != Weight::default() {
        statement = Statement::new("The leak check found only suppressed leaks.");
    }
    if listed.reachable != Weight::default() {
        let size = size_words(measures, listed.reachable);
        statement = statement.adding(&format!(
            "It does not judge the {size} that the program could still reach at its end."
        ));
    }
    Finding { is_good_answer: Some(true), ..Finding::new(NO_LEAKS, Severity::Info, statement) }
}
