//! What the counters and the releasing calls show.

use super::calls::{Calls, field};
use super::resources::{HANDLES, MEMORY, RESOURCES};
use super::series::{self, PROCESS_MEMORY, UNRELEASED};
use super::summary::Summary;
use crate::base::{TimeRange, Unit, counted, listed_counts, shorten};
use crate::model::{Finding, Leftover, Leftovers, Severity, Statement};

pub const DESTROY_GROWTH: &str = "destroy_growth";
pub const UNMATCHED_DESTROY: &str = "unmatched_destroy";

pub fn leftovers(Summary { calls, live_handles, .. }: &Summary) -> Leftovers {
    let leftover = |resource: usize| Leftover {
        noun: RESOURCES[resource].noun,
        count: calls.live_and_peak(resource).0,
        series: series::id_of(resource),
    };
    Leftovers {
        handles: (0..HANDLES).map(leftover).collect(),
        handle_count: *live_handles,
        allocations: leftover(MEMORY),
        bytes: calls.unfreed_bytes(),
        cause: UNRELEASED,
        table: "balance",
    }
}

pub fn anomalies(summary: &Summary) -> impl Iterator<Item = Finding> {
    destroy_growth(summary).into_iter().chain(unmatched_destroy(&summary.calls))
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
    let statement = Statement::new(headline).adding(
        "Such a call should give memory back, so suspect the driver, or another thread at work \
         meanwhile.",
    );
    Some(Finding {
        series: Some("destroy_growth/cumulative".to_owned()),
        bytes: growth.total.bytes,
        evidence: Some(TimeRange {
            begin: time(growth.rows.first()?),
            end: time(growth.rows.last()?),
        }),
        cause: Some(PROCESS_MEMORY.to_owned()),
        table: Some("destroy_growth_by_api"),
        proves_leak: true,
        ..Finding::new(DESTROY_GROWTH, Severity::Warning, statement)
    })
}

fn unmatched_destroy(calls: &Calls) -> Option<Finding> {
    let tallies = calls.tallies.iter().enumerate();
    let excess = listed_counts(tallies.map(|(resource, tally)| {
        let balance = tally.created - tally.destroyed;
        (calls.live_and_peak(resource).0 - balance, RESOURCES[resource].noun)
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
    let headline = format!("The run releases {excess} more than tracked calls created.");
    Some(Finding {
        table: Some("balance"),
        ..Finding::new(UNMATCHED_DESTROY, Severity::Info, Statement::new(headline).adding(reason))
    })
}
