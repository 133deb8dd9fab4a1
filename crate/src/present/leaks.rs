//! Words what was never freed.

mod blocks;
mod listed;

use super::{Presentation, stacks};
use crate::analysis::Assessment;
use crate::analysis::leaks::Doubt;
use crate::analysis::stacks::StackAnalysis;
use crate::base::options::Selection;
use crate::base::{TimeRange, Unit, counted, listed_counts};
use crate::model::{
    Finding, LIVE_AT_END, Leftovers, Recording, Severity, Site, Statement, UNFREED, Weighing,
    Weight,
};
use blocks::OwnersLeaks;

/// Further sites of one owner share a finding.
const MAX_SITES: usize = 50;

pub fn findings(recording: &Recording, assessment: &Assessment) -> Vec<Finding> {
    let (leaks, stacks) = (&assessment.leaks, assessment.stacks.as_deref());
    let mut findings = Vec::new();
    if let Some(allocations) = &recording.allocations {
        let losses = recording.completeness.losses;
        for leaks in leaks.of_blocks.chunk_by(|one, next| one.owner == next.owner) {
            findings.extend(OwnersLeaks { leaks, allocations, stacks, losses }.findings());
        }
    }
    if let Some((listed, stacks)) = leaks.listed.as_ref().zip(stacks)
        && let Weighing::LeakCheck(check) = &*stacks.profile.source
    {
        findings.extend(listed::findings(listed, check, stacks, &recording.completeness));
    }
    let leftovers = recording.leftovers.as_ref().zip(leaks.of_leftovers);
    findings.extend(leftovers.map(|(left, doubt)| of_leftovers(left, doubt)));
    findings
}

/// Adds to an all-clear what it leaves out: a heap's other live blocks, and what is suppressed.
pub fn qualified(mut all_clear: Statement, presentation: &Presentation) -> Statement {
    let Presentation { recording, assessment, .. } = presentation;
    let size = |bytes: i64| Unit::Bytes.format(bytes as f64);
    if let Some(hidden) = assessment.leaks.suppressed().filter(|it| *it != Weight::default()) {
        let amount =
            if hidden.bytes > 0 { size(hidden.bytes) } else { counted(hidden.count, "item") };
        return all_clear.adding(&format!("That is without the {amount} that you suppressed."));
    }
    let heap = recording.allocations.as_ref().filter(|all| all.teardown.is_none());
    if let Some(total) = heap.map(|heap| &heap.ledger.total).filter(|total| total.live_bytes > 0) {
        let top = assessment.stacks.as_ref().filter(|it| it.is_of_ledger()).and_then(|stacks| {
            let top = *stacks.sites(&stacks.weigh(Selection::Live, TimeRange::ALL)).first()?;
            Some(format!(
                ", {} of it from {}",
                size(top.weight.bytes),
                stacks.site(top.heaviest_stack)?
            ))
        });
        let (live, top) = (size(total.live_bytes), top.unwrap_or_default());
        all_clear = all_clear.adding(&format!(
            "Still live at the end: {live}{top}. It did not pile up as a leak does; only a leak \
             checker can tell whether a block was lost just once."
        ));
    }
    all_clear
}

/// The lines of one function share a card.
fn at_site(finding: Finding, site: Site, analysis: &StackAnalysis) -> Finding {
    let cause = Some(site.function.to_string());
    stacks::located(Finding { cause, ..finding }, site, analysis)
}

/// One finding for the sites past [`MAX_SITES`], each given as its weight and whether it is sure.
fn more_sites(sites: impl Iterator<Item = (Weight, bool)> + Clone) -> Option<Finding> {
    let count = Some(sites.clone().count()).filter(|&count| count > 0)?;
    let weight: Weight = sites.clone().map(|(weight, _)| weight).sum();
    let size =
        (weight.bytes > 0).then(|| format!(", {},", Unit::Bytes.format(weight.bytes as f64)));
    let what = format!("Memory from {}{}", counted(count, "more site"), size.unwrap_or_default());
    let is_sure = sites.into_iter().any(|(_, is_sure)| is_sure);
    let doubt = (!is_sure).then(|| "the trace cannot settle it".to_owned());
    let table = Some(stacks::SITES_TABLE);
    Some(Finding { bytes: weight.bytes, table, ..still_live(&what, 1, doubt) })
}

/// `what` is the sentence's subject, and `count` its number. `doubt` is a clause.
fn still_live(what: &str, count: i64, doubt: Option<String>) -> Finding {
    let verb = if count == 1 { "was" } else { "were" };
    let Some(doubt) = doubt else {
        let statement = Statement::new(format!("{what} {verb} never freed."));
        return Finding::new(UNFREED, Severity::Warning, statement);
    };
    let statement = Statement::new(format!("{what} {verb} still live at the end."));
    Finding::new(LIVE_AT_END, Severity::Info, statement)
        .adding(&format!("That need not be a leak: {doubt}."))
}

/// `cut_off` says what a cut means for this kind of producer.
fn doubt_words(doubt: Doubt, cut_off: &str) -> String {
    match doubt {
        Doubt::CutOff => cut_off.to_owned(),
        Doubt::StartsMidRun => {
            "the file starts mid-run, so it probably ends mid-run too".to_owned()
        }
        Doubt::DamagedRecords => {
            "rows are damaged or missing, and frees may be among them".to_owned()
        }
        Doubt::LostEvents(losses) => {
            format!(
                "{}, and their frees may be among what is missing",
                losses.words().unwrap_or_default()
            )
        }
        Doubt::MissedFrees => "other frees are known to be missing from the trace".to_owned(),
        Doubt::Exec => "the process then ran `exec`, which gives the whole heap back".to_owned(),
        Doubt::Recent => "they began to pile up only shortly before the end".to_owned(),
        Doubt::Stopped => "they ceased to pile up, as in a cache that has filled".to_owned(),
        Doubt::StillRunning(sign) => format!("{sign}, so the run may be unfinished"),
    }
}

fn of_leftovers(left: &Leftovers, doubt: Option<Doubt>) -> Finding {
    let Leftovers { handles, handle_count, allocations, bytes, .. } = left;
    let size = Unit::Bytes.format(*bytes as f64);
    let memory = match allocations.count {
        0 => format!("{size} of allocated memory"),
        count => format!("{} ({size})", counted(count, allocations.noun)),
    };
    let (what, count) = match (*handle_count, bytes) {
        (0, _) => (memory, allocations.count.max(1)),
        (count, 0) => (counted(count, "handle"), count),
        (count, _) => (format!("{} and {memory}", counted(count, "handle")), 2),
    };
    let doubt =
        doubt.map(|doubt| doubt_words(doubt, "the file is cut off, so the run is unfinished"));
    let mut finding = still_live(&what, count, doubt);
    if *handle_count > 0 {
        let kinds = listed_counts(handles.iter().map(|kind| (kind.count, kind.noun)));
        finding = finding.adding(&format!("The handles: {kinds}."));
    }
    let commonest = handles.iter().max_by_key(|kind| kind.count).filter(|_| *bytes == 0);
    Finding {
        series: Some(commonest.unwrap_or(allocations).series.clone()),
        bytes: *bytes,
        cause: Some(left.cause.to_owned()),
        table: Some(left.table),
        ..finding
    }
}
