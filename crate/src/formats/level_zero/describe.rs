//! States what the calls show.

use super::calls::{Calls, field};
use super::resources::CONTEXTS;
use super::summary::Summary;
use super::{findings, series, tables};
use crate::base::{Clock, Result, Unit, counted};
use crate::model::{RecordingBuilder, Total};
use std::rc::Rc;

pub fn describe(calls: Calls, ends_in_damage: bool) -> Result<RecordingBuilder> {
    let summary = Rc::new(Summary::of(calls)?);
    let calls = &summary.calls;
    let mut builder = RecordingBuilder::default();
    builder.set_time(Clock::default(), Some(calls.last(field::TIME)));
    builder.add_series(series::all(&summary));
    builder.set_leftovers(findings::leftovers(&summary));
    builder.set_events(calls.clone());
    builder.add_totals(totals(&summary));
    builder.add_tables(tables::all(&summary));
    builder.add_anomalies(findings::anomalies(&summary));
    notes(&summary).into_iter().for_each(|note| builder.note(note));

    let (live_contexts, _) = calls.live_and_peak(CONTEXTS);
    let completeness = builder.completeness();
    completeness.ends_in_damage = ends_in_damage;
    completeness.sign_of_life = (live_contexts > 0).then_some("a context is still live");
    Ok(builder)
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
    let stray = Some(summary.calls.stray_bytes()).filter(|bytes| *bytes > 0).map(|bytes| {
        format!(
            "The tracker still counts {} at the end, but every allocation has its free. Threads \
             that race in the tracker cause that, so it is not taken for a leak.",
            Unit::Bytes.format(bytes as f64)
        )
    });
    (stray.into_iter())
        .chain(disagreement(summary))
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
    let is_left = *live_handles > 0 || calls.unfreed_bytes() > 0;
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
