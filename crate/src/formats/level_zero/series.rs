//! What the tracker measured after each call.

use super::calls::{Calls, field};
use super::resources::{HANDLES, MEMORY, RESOURCES, SETUP_HANDLES};
use super::summary::Summary;
use crate::base::{MIB, Unit, shorten};
use crate::model::metrics::{MIN_PAIRED_BYTES, MIN_PAIRED_COUNT, RESIDENT};
use crate::model::{Family, Metric, Sampling, Series};
use crate::store::{Column, Points};

/// Causes, which findings share with the series that show them.
pub const PROCESS_MEMORY: &str = "process memory";
pub const UNRELEASED: &str = "unreleased resources";

const TOP_APIS: usize = 5;

const PROCESS: Family = Family::primary("memory", "Process memory");
const ALLOCATED: Family = Family::primary("allocated", "Live allocated memory");
const SETUP: Family =
    Family::primary("resources.setup", "Live contexts, queues, modules and kernels");
const WORK: Family =
    Family::primary("resources.work", "Live lists, pools, events and other handles");
const DESTROY_GROWTH: Family = Family::primary("destroy_growth", "RSS growth in releasing calls");
const DELTAS: Family = Family::primary("delta", "Change inside each call");
const RUNNING_SUMS: Family = Family::primary("api_rss", "Running RSS change of the top five calls");

pub fn all(summary: &Summary) -> Vec<Series> {
    let calls = &summary.calls;
    let mut all = Vec::from(process_memory(summary));
    all.push(allocated(calls));
    all.extend(handles(calls));
    all.push(destroy_growth(summary));
    all.extend(deltas(calls));
    all.extend(running_sums(summary));
    all
}

/// The id of the series that shows how much of a resource is live.
pub fn id_of(resource: usize) -> String {
    match resource {
        MEMORY => "allocated/total".to_owned(),
        handle => format!("resources/{}", RESOURCES[handle].name),
    }
}

fn caused_by(cause: &str, metric: Metric, points: Points) -> Series {
    Series { cause: Some(cause.to_owned()), ..Series::new(metric, points) }
}

fn process_memory(summary: &Summary) -> [Series; 3] {
    let series = |metric, field| caused_by(PROCESS_MEMORY, metric, summary.calls.points(field));
    let size = |phrase: &'static str| Metric::new(PROCESS, phrase, Unit::Bytes, Sampling::Held);
    let resident = RESIDENT.in_family(PROCESS).labelled("VmRSS").with_sampling(Sampling::Held);
    // Address space is reserved in large steps, and mostly stays untouched.
    let reserved = size("Virtual memory").named("size").labelled("VmSize");
    let data = size("Private data memory").named("data").labelled("VmData");
    [
        series(resident, field::RSS).with_hint(where_rss_grew(summary)),
        series(reserved.harmful_above(128.0 * MIB), field::SIZE),
        series(data.harmful_above(32.0 * MIB), field::DATA),
    ]
}

fn where_rss_grew(Summary { calls, by_api, .. }: &Summary) -> String {
    let inside: i64 = by_api.iter().map(|(_, sum)| sum.bytes.max(0)).sum();
    match by_api.first() {
        Some(&(id, sum)) if inside > calls.rss_growth().max(0) / 2 => format!(
            "Of the tracked calls, {} adds the most: {}.",
            shorten(&calls.apis[id].name, 60),
            Unit::Bytes.format(sum.bytes as f64)
        ),
        _ => format!(
            "It grows outside the tracked calls, which add only {}: look in the application, or \
             in calls that the tracker does not see.",
            Unit::Bytes.format(inside as f64)
        ),
    }
}

fn allocated(calls: &Calls) -> Series {
    let hint = match calls.last(field::ALLOCATED) {
        0 => "Allocations outlive their use: free them sooner.".to_owned(),
        left => format!(
            "{} is left: look for a zeMemAlloc call with no zeMemFree.",
            Unit::Bytes.format(left as f64)
        ),
    };
    let phrase = "Memory allocated through Level Zero";
    let metric = Metric::new(ALLOCATED, phrase, Unit::Bytes, Sampling::Held)
        .named("total")
        .labelled("Device, host and shared")
        .harmful_above(MIN_PAIRED_BYTES);
    caused_by(UNRELEASED, metric, calls.points(field::ALLOCATED)).with_hint(hint)
}

fn handles(calls: &Calls) -> impl Iterator<Item = Series> {
    let counter = |handle: usize| field::HANDLES.start + handle;
    (0..HANDLES).filter(move |&handle| calls.peak(counter(handle)) > 0).map(move |handle| {
        let resource = &RESOURCES[handle];
        let family = if handle < SETUP_HANDLES { SETUP } else { WORK };
        let phrase = format!("The number of live {}s", resource.noun);
        let metric = Metric::new(family, phrase, Unit::Count, Sampling::Held)
            .named(resource.name)
            .harmful_above(MIN_PAIRED_COUNT);
        caused_by(UNRELEASED, metric, calls.points(counter(handle)))
            .with_hint(format!("More {}s are created than destroyed.", resource.noun))
    })
}

fn destroy_growth(Summary { calls, growth, .. }: &Summary) -> Series {
    let family = DESTROY_GROWTH.secondary_if(growth.rows.is_empty());
    let metric = Metric::new(family, "Growth in releasing calls", Unit::Bytes, Sampling::Tally)
        .named("cumulative")
        .labelled("Cumulative");
    Series::new(metric, calls.at_each_row(growth.cumulative.clone()))
}

fn deltas(calls: &Calls) -> [Series; 2] {
    let columns = [("rss", "VmRSS", field::RSS_DELTA), ("size", "VmSize", field::SIZE_DELTA)];
    columns.map(|(id, label, field)| {
        let phrase = format!("The change of {label} in a call");
        let metric = Metric::new(DELTAS, phrase, Unit::Bytes, Sampling::Delta);
        Series::new(metric.named(id).labelled(label), calls.points(field))
    })
}

fn running_sums(Summary { calls, by_api, .. }: &Summary) -> impl Iterator<Item = Series> {
    let top = &by_api[..by_api.len().min(TOP_APIS)];
    let mut running = vec![(Column::default(), Column::default(), 0); top.len()];
    for (row, id) in calls.api_ids.iter().enumerate() {
        if let Some(rank) = top.iter().position(|(top_id, _)| *top_id == id as usize) {
            let (times, sums, sum) = &mut running[rank];
            *sum += calls.get(field::RSS_DELTA, row);
            times.push(calls.get(field::TIME, row));
            sums.push(*sum);
        }
    }
    top.iter().zip(running).map(|(&(id, _), (times, sums, _))| {
        let api = &calls.apis[id].name;
        let phrase = format!("The RSS change inside {}", shorten(api, 60));
        let metric = Metric::new(RUNNING_SUMS, phrase, Unit::Bytes, Sampling::Held);
        Series::new(metric.named(api.to_string()), Points::integers(times, sums))
    })
}
