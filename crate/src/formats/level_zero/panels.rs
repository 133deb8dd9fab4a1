//! The panels over time. Those that rank calls are tables with bars.

use super::calls::{Calls, field};
use super::findings::{PROCESS_MEMORY, UNRELEASED};
use super::resources::RESOURCES;
use super::summary::Summary;
use crate::base::{MIB, Unit, shorten};
use crate::model::{Panel, Role, Series, Style};
use crate::store::{Column, Points};

const MIN_GROWTH_HANDLES: f64 = 16.0;
const TOP_APIS: usize = 5;

pub fn all(summary: &Summary) -> Vec<Panel> {
    let calls = &summary.calls;
    vec![
        process_memory(summary),
        allocated(calls),
        handles(
            calls,
            "resources.setup",
            "Live contexts, queues, modules and kernels",
            &[0, 1, 2, 3],
        ),
        handles(
            calls,
            "resources.work",
            "Live lists, pools, events and other handles",
            &[4, 5, 6, 7, 8, 9],
        ),
        destroy_growth(summary),
        deltas(calls),
        running_sums(summary),
    ]
}

fn process_memory(summary: &Summary) -> Panel {
    let series = |name, label: &str, subject: &str, field, least| Series {
        label: label.to_owned(),
        subject: subject.to_owned(),
        role: Role::Rising { least },
        cause: Some(PROCESS_MEMORY.to_owned()),
        ..Series::new("memory", name, Unit::Bytes, summary.calls.points(field))
    };
    let rss = series("rss", "VmRSS", "Resident memory", field::RSS, MIB);
    // Address space is reserved in large steps, and mostly stays untouched.
    let size = series("size", "VmSize", "Virtual memory", field::SIZE, 128.0 * MIB);
    let data = series("data", "VmData", "Private data memory", field::DATA, 32.0 * MIB);
    let rss = Series { advice: Some(where_rss_grew(summary)), ..rss };
    Panel::new("memory", "Process memory", Unit::Bytes, vec![rss, size, data])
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
            "It grows outside the tracked calls, which add only {}: look in the application, or in calls that the \
             tracker does not see.",
            Unit::Bytes.format(inside as f64)
        ),
    }
}

fn allocated(calls: &Calls) -> Panel {
    let advice = match calls.last(field::ALLOCATED) {
        0 => "Allocations outlive their use: free them sooner.".to_owned(),
        left => format!(
            "{} is left: look for a zeMemAlloc call with no zeMemFree.",
            Unit::Bytes.format(left as f64)
        ),
    };
    let total = Series {
        label: "Device, host and shared".to_owned(),
        subject: "Memory allocated through Level Zero".to_owned(),
        role: Role::Rising { least: MIB / 16.0 },
        cause: Some(UNRELEASED.to_owned()),
        advice: Some(advice),
        ..Series::new("allocated", "total", Unit::Bytes, calls.points(field::ALLOCATED))
    };
    Panel::new("allocated", "Live allocated memory", Unit::Bytes, vec![total])
}

fn handles(calls: &Calls, id: &str, title: &str, resources: &[usize]) -> Panel {
    let counters = resources.iter().map(|&index| (&RESOURCES[index], field::HANDLES.start + index));
    let series =
        counters.filter(|&(_, counter)| calls.peak(counter) > 0).map(|(resource, counter)| {
            Series {
                subject: format!("The number of live {}s", resource.noun),
                role: Role::Rising { least: MIN_GROWTH_HANDLES },
                cause: Some(UNRELEASED.to_owned()),
                advice: Some(format!("More {}s are created than destroyed.", resource.noun)),
                ..Series::new("resources", resource.name, Unit::Count, calls.points(counter))
            }
        });
    Panel::new(id, title, Unit::Count, series.collect())
}

fn destroy_growth(Summary { calls, growth, .. }: &Summary) -> Panel {
    let cumulative = Series {
        label: "Cumulative".to_owned(),
        subject: "Growth in releasing calls".to_owned(),
        style: Style::Crosses,
        ..Series::new(
            "destroy_growth",
            "cumulative",
            Unit::Bytes,
            calls.at_each_row(growth.cumulative.clone()),
        )
    };
    let panel = Panel::new(
        "destroy_growth",
        "RSS growth in releasing calls",
        Unit::Bytes,
        vec![cumulative],
    );
    Panel { is_hidden: growth.rows.is_empty(), ..panel }
}

fn deltas(calls: &Calls) -> Panel {
    let series = [("rss", "VmRSS", field::RSS_DELTA), ("size", "VmSize", field::SIZE_DELTA)];
    let series = series.map(|(name, label, field)| Series {
        label: label.to_owned(),
        subject: format!("The change of {label} in a call"),
        style: Style::Stems,
        ..Series::new("delta", name, Unit::Bytes, calls.points(field))
    });
    Panel::new("delta", "Change inside each call", Unit::Bytes, series.into())
}

fn running_sums(Summary { calls, by_api, .. }: &Summary) -> Panel {
    let top = &by_api[..by_api.len().min(TOP_APIS)];
    let mut lines = vec![(Column::default(), Column::default(), 0); top.len()];
    for (row, id) in calls.api_ids.iter().enumerate() {
        if let Some(rank) = top.iter().position(|(top_id, _)| *top_id == id as usize) {
            let (times, sums, sum) = &mut lines[rank];
            *sum += calls.get(field::RSS_DELTA, row);
            times.push(calls.get(field::TIME, row));
            sums.push(*sum);
        }
    }
    let series = top.iter().zip(lines).map(|(&(id, _), (times, sums, _))| Series {
        subject: format!("The RSS change inside {}", shorten(&calls.apis[id].name, 60)),
        ..Series::new("api_rss", &calls.apis[id].name, Unit::Bytes, Points::integers(times, sums))
    });
    Panel::new("api_rss", "Running RSS change of the top five calls", Unit::Bytes, series.collect())
}
