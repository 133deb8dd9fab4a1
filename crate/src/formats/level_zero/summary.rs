//! Sums the calls up, and puts the trace together.

use super::calls::{Calls, field};
use super::{findings, panels, tables};
use crate::base::{Result, Unit, counted, limits};
use crate::model::{Total, Trace};
use crate::store::Column;
use std::rc::Rc;

/// A releasing call is suspect if RSS rises by more than this inside it.
const DESTROY_GROWTH_BYTES: i64 = 100 << 10;

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub calls: i64,
    pub bytes: i64,
}

impl Sum {
    fn add(&mut self, bytes: i64) {
        self.calls += 1;
        self.bytes += bytes;
    }
}

/// The RSS change inside some rows for each call that they name, as its id: the greatest first,
/// then by name.
pub fn sums_by_api(calls: &Calls, rows: impl Iterator<Item = usize>) -> Vec<(usize, Sum)> {
    let mut sums = vec![Sum::default(); calls.apis.len()];
    rows.for_each(|row| {
        sums[calls.api_ids.get(row) as usize].add(calls.get(field::RSS_DELTA, row))
    });
    let mut sums: Vec<(usize, Sum)> =
        sums.into_iter().enumerate().filter(|(_, sum)| sum.calls > 0).collect();
    sums.sort_unstable_by_key(|&(id, sum)| (-sum.bytes, &calls.apis[id].name));
    sums
}

/// Releasing calls in which RSS rose.
#[derive(Default)]
pub struct DestroyGrowth {
    pub rows: Vec<usize>,
    pub total: Sum,
    /// The total after each row of the file.
    pub cumulative: Rc<Column>,
    /// What `plot_resource_tracker.py` calls leaks: it takes deltas as written, and overlooks
    /// `zeMemFreeExt`.
    legacy: Sum,
    overlooked_calls: i64,
}

impl DestroyGrowth {
    fn of(calls: &Calls) -> Self {
        let (mut growth, mut cumulative) = (Self::default(), Column::default());
        for row in 0..calls.len() {
            growth.consider(calls, row);
            cumulative.push(growth.total.bytes);
        }
        Self { cumulative: cumulative.into(), ..growth }
    }

    #[inline(never)]
    fn consider(&mut self, calls: &Calls, row: usize) {
        let change = calls.get(field::RSS_DELTA, row);
        let written = if calls.has_signs { change } else { change.abs() };
        if written <= DESTROY_GROWTH_BYTES || !calls.api(row).effect.is_release() {
            return;
        }
        if calls.api(row).name.eq_ignore_ascii_case("zeMemFreeExt") {
            self.overlooked_calls += i64::from(change > 0);
        } else {
            self.legacy.add(written);
        }
        if change > 0 {
            self.total.add(change);
            self.rows.push(row);
        }
    }
}

pub struct Summary {
    pub calls: Rc<Calls>,
    pub by_api: Vec<(usize, Sum)>,
    pub growth: DestroyGrowth,
    pub growth_by_api: Vec<(usize, Sum)>,
    pub live_handles: i64,
}

pub fn describe(calls: Calls, is_cut: bool) -> Result<Trace> {
    let growth = DestroyGrowth::of(&calls);
    let live_handles =
        field::HANDLES.map(|counter| calls.last(counter)).try_fold(0, i64::checked_add);
    let summary = Rc::new(Summary {
        by_api: sums_by_api(&calls, 0..calls.len()),
        growth_by_api: sums_by_api(&calls, growth.rows.iter().copied()),
        growth,
        live_handles: limits::checked(live_handles, "counters")?,
        calls: Rc::new(calls),
    });
    Ok(Trace {
        duration_ns: Some(summary.calls.last(field::TIME)),
        totals: totals(&summary),
        panels: panels::all(&summary),
        tables: tables::all(&summary),
        findings: findings::all(&summary, is_cut),
        notes: notes(&summary),
        events: Some(summary.calls.clone()),
        ..Trace::default()
    })
}

fn totals(Summary { calls, growth, live_handles, .. }: &Summary) -> Vec<Total> {
    use Unit::{Bytes, Count, Ns};
    let (live_bytes, legacy) = (calls.last(field::ALLOCATED), growth.legacy);
    vec![
        Total::new("peak_rss_bytes", "Peak RSS", Bytes, calls.peak(field::RSS)).key(format!(
            "{} from first call to last",
            Bytes.format_change(calls.rss_growth() as f64)
        )),
        Total::new("rss_growth_bytes", "RSS, last minus first", Bytes, calls.rss_growth()),
        Total::new("peak_size_bytes", "Peak VmSize", Bytes, calls.peak(field::SIZE)),
        Total::new("peak_allocated_bytes", "Peak allocated", Bytes, calls.peak(field::ALLOCATED))
            .key(format!("{} at the end", Bytes.format(live_bytes as f64))),
        Total::new("live_allocated_bytes", "Allocated at the end", Bytes, live_bytes),
        Total::new("live_handles", "Handles at the end", Count, *live_handles)
            .key(format!("after {}", counted(calls.len(), "call"))),
        Total::new("destroy_growth_bytes", "Growth in releasing calls", Bytes, growth.total.bytes)
            .key(counted(growth.total.calls, "call")),
        Total::new("destroy_growth_events", "Releasing calls that grew", Count, growth.total.calls),
        Total::new("legacy_leak_bytes", "Leak by plot_resource_tracker.py", Bytes, legacy.bytes),
        Total::new(
            "legacy_leak_events",
            "Leak events by plot_resource_tracker.py",
            Count,
            legacy.calls,
        ),
        Total::new("peak_threads", "Most threads", Count, calls.peak(field::THREADS)),
        Total::new(
            "tracker_time_ns",
            "Time since the layer loaded",
            Ns,
            calls.origin + calls.last(field::TIME),
        ),
    ]
}

fn notes(summary: &Summary) -> Vec<String> {
    let signs = match summary.calls.has_signs {
        true => "This file's deltas have signs, which are taken as written.",
        false => {
            "The tracker writes deltas without a sign, so signs are inferred from the rows around them."
        }
    };
    let deltas = "Deltas include other threads' work and leave out what happens between calls, so they do not add up \
                  to the growth of RSS: a large negative total for zeMemFree is normal.";
    let driver = "On real hardware, a driver's memory can be absent from RSS.";
    disagreement(summary)
        .into_iter()
        .chain([format!("{signs} {deltas}"), driver.to_owned()])
        .collect()
}

/// Those who know the old script will compare its verdict with this one.
fn disagreement(Summary { calls, growth, live_handles, .. }: &Summary) -> Option<String> {
    let (ours, legacy, overlooked) = (growth.total, growth.legacy, growth.overlooked_calls);
    let verdict = match legacy.calls {
        0 => "no leaks".to_owned(),
        events => format!(
            "{:.2} MB leaked in {}",
            legacy.bytes as f64 / 1_048_576.0,
            counted(events, "event")
        ),
    };
    let is_left = *live_handles > 0 || calls.last(field::ALLOCATED) > 0;
    let reasons = [
        (legacy.calls + overlooked > ours.calls, "counts memory that a call gave back as leaked"),
        (overlooked > 0, "overlooks zeMemFreeExt"),
        (is_left && legacy.calls == 0, "never looks at what is still live at the end"),
    ];
    let reasons: Vec<&str> =
        reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect();
    let reasons = Some(reasons.join(" and ")).filter(|reasons| !reasons.is_empty())?;
    Some(format!("plot_resource_tracker.py reports {verdict} for this file, because it {reasons}."))
}
