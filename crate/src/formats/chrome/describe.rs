//! States what a complete capture holds.

use super::capture::{Capture, Origin, Overflow};
use super::dumps::Dumps;
use super::explorer::Explorer;
use super::overflow;
use super::process::Process;
use super::series::{self, MIN_PROCESS_BYTES};
use super::{Request, start_tracing, tables};
use crate::base::{Clock, Log, Result, Unit, refuse};
use crate::model::{RecordingBuilder, Total};
use std::rc::Rc;

const PIDS_NAMED: usize = 20;

pub fn describe(mut capture: Capture, request: Request, log: &mut Log) -> Result<RecordingBuilder> {
    overflow::mend(&mut capture, log);
    let Overflow { lost_end, lost_start } = capture.overflow;
    let sample_times =
        capture.counters.values().flat_map(|lines| lines.values()).flatten().map(|&(time, _)| time);
    let times = capture.dumps.iter().map(|(dump, _)| dump.time).chain(sample_times);
    let Some((origin, end)) = times.clone().min().zip(times.max()) else {
        let damage = log
            .warnings
            .first()
            .map(|warning| format!(" that can be read ({warning})"))
            .unwrap_or_default();
        refuse!(
            "the trace has no memory dumps or counters{damage}. The memory-infra category alone records none: add a \
             trigger, as in {}, or call Tracing.requestMemoryDump while tracing. In DevTools' Performance panel, \
             tick Memory",
            start_tracing!("json")
        );
    };
    if let Some(pid) = request.pid.filter(|pid| !capture.pids.contains(pid)) {
        let pids: Vec<String> = capture.pids.iter().take(PIDS_NAMED).map(i64::to_string).collect();
        let more = if capture.pids.len() > PIDS_NAMED { " and more" } else { "" };
        refuse!("it has no process {pid}. Its pids are {}{more}", pids.join(", "));
    }
    let dumps = Rc::new(Dumps::resolve(&mut capture, origin, request, log)?);
    let mut processes = Process::all(capture, &dumps);
    processes.retain(|process| request.covers(process.pid));
    let mut ranked: Vec<&Process<'_>> = processes.iter().collect();
    ranked.retain(|process| !process.appearances.is_empty() || !process.counters.is_empty());
    ranked.sort_by_cached_key(|process| std::cmp::Reverse(weight(process)));

    let mut tables = vec![tables::processes(&processes)];
    let mut builder = RecordingBuilder::default();
    if !dumps.list.is_empty() {
        tables.splice(
            ..0,
            [tables::growth(&processes, &dumps)?, tables::allocators(&processes, &dumps)?],
        );
        tables.push(tables::dumps(&dumps));
        tables.extend(request.lists_dumps.then(|| tables::listing(&dumps)));
        builder.set_snapshots(Rc::new(Explorer::new(dumps.clone(), &ranked)));
    }
    builder.set_time(Clock::Shared("Chromium", origin), Some(end - origin));
    builder.set_processes(ranked.iter().map(|process| process.subject.clone()).collect());
    builder.add_series(series::all(&ranked, &dumps, origin)?);
    builder.add_totals(totals(&dumps, processes.len(), request));
    builder.add_tables(tables);
    builder.completeness().starts_mid_run = lost_start;
    builder.completeness().has_overflowed = lost_end;
    for note in notes(&dumps, &ranked) {
        builder.note(note);
    }
    let ranks = ranked.iter().enumerate();
    let passers_by = ranks.filter(|(rank, it)| series::is_passer_by(it, *rank, &dumps)).count();
    if passers_by > 0 {
        builder.note(format!(
            "The allocators of short-lived processes ({passers_by} of them) are in the tables and the \
             explorer, but have no lines. --pid draws those of one."
        ));
    }
    Ok(builder)
}

/// What matters most is a process that grows, then a page that was profiled, then a large one.
fn weight(process: &Process<'_>) -> (bool, i64, usize, i64) {
    let dumped =
        process.appearances.iter().filter_map(|it| it.member.footprint.or(it.member.resident));
    let polled = process.counters.iter().find(|(counter, _)| counter.origin == Origin::Polling);
    let polled =
        polled.filter(|_| process.appearances.is_empty()).into_iter().flat_map(|(_, all)| all);
    let levels = || dumped.clone().chain(polled.clone().map(|&(_, bytes)| bytes as i64));
    let (first, last) = (levels().next().unwrap_or(0), levels().next_back().unwrap_or(0));
    let growth = if (last - first) as f64 >= MIN_PROCESS_BYTES { last - first } else { 0 };
    let page_samples = process
        .counters
        .iter()
        .filter(|(counter, _)| counter.tid().is_some())
        .map(|(_, it)| it.len());
    (!process.subject.is_tracer, growth, page_samples.sum(), last)
}

fn totals(dumps: &Dumps, processes: usize, request: Request) -> Vec<Total> {
    let sums = dumps.list.iter().filter_map(|dump| {
        let members = dump.members.iter().filter(|&(&pid, _)| request.covers(pid));
        Some((
            members.filter_map(|(_, member)| member.footprint).reduce(|sum, bytes| sum + bytes)?,
            dump.time,
        ))
    });
    let sums: Vec<(i64, i64)> = sums.collect();
    let mut totals = Vec::new();
    if let Some(&(peak, time)) = sums.iter().rev().max_by_key(|(bytes, _)| bytes) {
        let whose = if request.pid.is_some() { "this process" } else { "all processes" };
        let growth = sums[sums.len() - 1].0 - sums[0].0;
        totals.extend([
            Total::new("peak_footprint_bytes", "Peak footprint", Unit::Bytes, peak)
                .key(format!("{whose}, at {}", Unit::Time.format(time as f64))),
            Total::new("footprint_growth_bytes", "Footprint growth", Unit::Bytes, growth)
                .key("first to last dump"),
        ]);
    }
    let dump_count = Total::new("dumps", "Dumps", Unit::Count, dumps.list.len());
    totals.push(Total { is_key: !dumps.list.is_empty(), ..dump_count });
    totals.push(Total::new("processes", "Processes", Unit::Count, processes).key(""));
    totals
}

fn notes(dumps: &Dumps, processes: &[&Process<'_>]) -> Vec<&'static str> {
    let has_footprints =
        processes.iter().flat_map(|it| &it.appearances).any(|it| it.member.footprint.is_some());
    let notes = [
        (
            has_footprints,
            "Private footprint is the memory that a process alone is charged for, resident or swapped.",
        ),
        (
            dumps.list.windows(2).any(|pair| pair[0].level != pair[1].level),
            "The dumps differ in level of detail, and levels charge the same bytes to different allocators. \
             An allocator's growth is judged on the level with the most dumps.",
        ),
        (
            processes.iter().any(|process| process.subject.is_tracer),
            "The tracing service holds the trace itself, so it always grows and is never judged.",
        ),
        (
            dumps.list.is_empty(),
            "This trace has counters but no memory dumps. To see allocators, record the category \
             disabled-by-default-memory-infra with a dump trigger.",
        ),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect()
}
