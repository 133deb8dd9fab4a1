//! What the counters and the releasing calls show.

use super::calls::{Calls, field};
use super::resources::{CONTEXTS, HANDLES, MEMORY, RESOURCES};
use super::summary::Summary;
use crate::base::{TimeRange, Unit, counted, shorten};
use crate::model::{Finding, Severity};

pub const DESTROY_GROWTH: &str = "destroy_growth";
pub const UNMATCHED_DESTROY: &str = "unmatched_destroy";

/// Causes, which findings share with the series that show them.
pub const PROCESS_MEMORY: &str = "process memory";
pub const UNRELEASED: &str = "unreleased resources";

pub fn all(summary: &Summary, is_cut: bool) -> Vec<Finding> {
    [still_live(summary, is_cut), destroy_growth(summary), unmatched_destroy(&summary.calls)]
        .into_iter()
        .flatten()
        .collect()
}

/// `20 events, 10 kernels and 1 module`, from counts by resource.
fn listed(counts: impl Iterator<Item = i64>) -> String {
    let mut counts: Vec<(i64, usize)> = counts.zip(0..).filter(|(count, _)| *count > 0).collect();
    counts.sort_unstable_by_key(|&(count, resource)| (-count, resource));
    let mut items: Vec<String> =
        counts.iter().map(|&(count, index)| counted(count, RESOURCES[index].noun)).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

fn still_live(&Summary { ref calls, live_handles, .. }: &Summary, is_cut: bool) -> Option<Finding> {
    let live = |resource| calls.live_and_peak(resource).0;
    let bytes = calls.last(field::ALLOCATED);
    let size = Unit::Bytes.format(bytes as f64);
    let memory = match live(MEMORY) {
        0 => format!("{size} of allocated memory"),
        count => format!("{} ({size})", counted(count, "allocation")),
    };
    let handles = counted(live_handles, "handle");
    let (what, count) = match (live_handles, bytes) {
        (0, 0) => return None,
        (0, _) => (memory, live(MEMORY).max(1)),
        (_, 0) => (handles, live_handles),
        _ => (format!("{handles} and {memory}"), 2),
    };
    let doubt = match is_cut {
        true => Some("the file is cut off, so the run is unfinished"),
        false => {
            (live(CONTEXTS) > 0).then_some("a context is still live, so the run may be unfinished")
        }
    };
    let mut finding = Finding::still_live(&what, count, doubt);
    if live_handles > 0 {
        finding = finding.adding(&format!("The handles: {}.", listed((0..HANDLES).map(live))));
    }
    let series = match (0..HANDLES).max_by_key(|&resource| live(resource)) {
        Some(commonest) if bytes == 0 => format!("resources/{}", RESOURCES[commonest].name),
        _ => "allocated/total".to_owned(),
    };
    Some(Finding {
        series: Some(series),
        bytes,
        cause: Some(UNRELEASED.to_owned()),
        table: Some("balance"),
        ..finding
    })
}

fn destroy_growth(Summary { calls, growth, growth_by_api, .. }: &Summary) -> Option<Finding> {
    let &(id, most) = growth_by_api.first()?;
    let api = shorten(&calls.apis[id].name, 60);
    let [total, part] = [growth.total, most].map(|sum| Unit::Bytes.format(sum.bytes as f64));
    let headline = match growth_by_api.len() {
        1 => format!("RSS rose by {total} inside {} to {api}.", counted(most.calls, "call")),
        _ => format!(
            "RSS rose by {total} inside {}, {part} of it in {api}.",
            counted(growth.total.calls, "releasing call")
        ),
    };
    let time = |row: &usize| calls.get(field::TIME, *row);
    let finding = Finding::new(DESTROY_GROWTH, Severity::Warning, headline)
        .adding("Such a call should give memory back, so suspect the driver, or another thread at work meanwhile.");
    Some(Finding {
        series: Some("destroy_growth/cumulative".to_owned()),
        bytes: growth.total.bytes,
        evidence: Some(TimeRange {
            begin: time(growth.rows.first()?),
            end: time(growth.rows.last()?),
        }),
        cause: Some(PROCESS_MEMORY.to_owned()),
        table: Some("destroy_growth_by_api"),
        ..finding
    })
}

fn unmatched_destroy(calls: &Calls) -> Option<Finding> {
    let tallies = calls.tallies.iter().enumerate();
    let excess =
        listed(tallies.map(|(index, tally)| {
            calls.live_and_peak(index).0 - (tally.created - tally.destroyed)
        }));
    if excess.is_empty() {
        return None;
    }
    let reason = match calls.lacks_rows {
        true => "Rows are missing from the file, and the creating calls may be among them.",
        false => {
            "The tracker misses some creating calls, such as zeEventCounterBasedCreate and zeContextCreateEx, so its \
             counters can hide a real leak."
        }
    };
    let message = format!("The run releases {excess} more than tracked calls created. {reason}");
    Some(Finding {
        table: Some("balance"),
        ..Finding::new(UNMATCHED_DESTROY, Severity::Info, message)
    })
}
