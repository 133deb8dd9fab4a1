//! Words what was never freed.

use super::heap;
use crate::analysis::leaks::{Doubt, Leak, Leaks};
use crate::base::{Unit, counted, listed_counts, shorten};
use crate::model::{
    Allocations, Finding, LIVE_AT_END, Leftovers, Losses, Recording, Severity, Statement, Teardown,
    UNFREED,
};

pub fn findings(recording: &Recording, leaks: &Leaks) -> Vec<Finding> {
    let of_blocks = recording.allocations.iter().flat_map(|allocations| {
        leaks
            .of_blocks
            .iter()
            .map(|leak| of_blocks(leak, allocations, recording.completeness.losses))
    });
    let leftovers = recording.leftovers.as_ref().zip(leaks.of_leftovers);
    of_blocks.chain(leftovers.map(|(left, doubt)| of_leftovers(left, doubt))).collect()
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
        Doubt::StillRunning(sign) => format!("{sign}, so the run may be unfinished"),
    }
}

fn of_blocks(leak: &Leak, allocations: &Allocations, losses: Losses) -> Finding {
    let owner = &allocations.owners[leak.owner as usize];
    let title = &allocations.ledger.accounts[leak.owner as usize].name;
    let name = shorten(title, 60);
    let finding = match &allocations.teardown {
        Some(teardown) => after_teardown(leak, &name, teardown),
        None => in_heap(leak, &name, allocations, losses),
    };
    Finding {
        series: Some(owner.series.clone()),
        pid: owner.pid,
        bytes: leak.bytes(),
        evidence: Some(leak.evidence),
        cause: Some(title.to_string()),
        ..finding
    }
}

/// `blocks` words their number: "35 fd blocks".
fn by_size(leak: &Leak, blocks: &str, cut_off: &str) -> Finding {
    let (count, (size, largest)) = (leak.count(), leak.largest_part());
    let [size, total, part] =
        [size, leak.bytes(), largest.bytes].map(|bytes| Unit::Bytes.format(bytes as f64));
    let doubt = leak.doubt.map(|doubt| doubt_words(doubt, cut_off));
    match (leak.sizes.len(), count) {
        (1, 1) => still_live(&format!("{blocks} of {size}"), count, doubt),
        (1, _) => still_live(&format!("{blocks} of {size}, {total},"), count, doubt),
        _ => {
            let largest = counted(largest.count, "block");
            still_live(&format!("{blocks}, {total},"), count, doubt)
                .adding(&format!("The largest part, {part}, is {largest} of {size}."))
        }
    }
}

fn after_teardown(leak: &Leak, type_name: &str, teardown: &Teardown) -> Finding {
    let blocks = counted(leak.count(), &format!("{type_name} block"));
    let cut_off = format!("the file is cut off before {} shut down", teardown.whole);
    let mut finding = by_size(leak, &blocks, &cut_off);
    if let Some(remark) = &teardown.remark {
        finding = finding.adding(remark);
    }
    if leak.doubt.is_none() {
        finding = finding.adding(&format!("That is a leak, unless {}.", teardown.caveat));
    }
    Finding { table: Some(teardown.table), ..finding }
}

fn in_heap(leak: &Leak, process: &str, allocations: &Allocations, losses: Losses) -> Finding {
    let blocks = format!("In {process}, {}", counted(leak.count(), "block"));
    let mut finding = by_size(leak, &blocks, "the trace is cut off");
    if let Some((site, group)) = leak.main_site
        && let Some(caller) = heap::caller(allocations, site)
    {
        let is_all = group.count == leak.count();
        let share = if is_all { "All".to_owned() } else { Unit::Count.format_exact(group.count) };
        finding = finding.adding(&format!("{share} of them were allocated from {caller}."));
    }
    if leak.doubt.is_none() {
        finding = finding.adding("They piled up through the run, as a leak does.");
        if let Some(words) = losses.words() {
            finding =
                finding.adding(&format!("Although {words}, that is too few to explain them."));
        }
    }
    Finding { table: Some(heap::UNFREED_TABLE), ..finding }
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
