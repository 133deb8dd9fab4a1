//! The series of each process: its whole size, its allocators and its counters.

use super::advice::Growth;
use super::capture::{Counter, Origin, POLLED, Samples, check_lines};
use super::dump::Member;
use super::dumps::{Allocator, Dumps};
use super::paths::PathId;
use super::process::{Appearance, Process};
use crate::base::{MIB, Result, Unit, descending, limits, shorten, sorted_by};
use crate::model::{Family, Harm, Metric, Sampling, Series};
use crate::store::{Points, PointsBuilder};
use std::collections::BTreeMap;

/// Tracing alone moves a steady process by a few megabytes, and its `malloc` by two.
pub const MIN_PROCESS_BYTES: f64 = 8.0 * MIB;
const MIN_MALLOC_BYTES: f64 = 4.0 * MIB;
const MIN_POLLED_BYTES: f64 = 2.0 * MIB;
const MIN_ALLOCATOR_BYTES: f64 = 2.0 * MIB;
/// A page has thousands of nodes and listeners, but few documents, frames or workers.
const MIN_SMALL_OBJECTS: f64 = 200.0;
const MIN_LARGE_OBJECTS: f64 = 10.0;

/// So many processes have series of their allocators however briefly they lived.
const DETAILED_PROCESSES: usize = 500;
/// A life below this part of the run is well short of what the growth rule judges.
const BRIEF_LIFE_PART: i64 = 16;

const NODE_HINT: &str = "Look for detached elements in a heap snapshot.";
const LISTENER_HINT: &str = "Look for an addEventListener that is never undone.";

type Figure = fn(&Member) -> Option<i64>;
/// Family id, name and figure; the best guide to leaks first.
const PROCESS_FIGURES: [(&str, &str, Figure); 3] = [
    ("footprint", "Private footprint", |member| member.footprint),
    ("resident", "Resident memory", |member| member.resident),
    ("pss", "Proportional set size", Member::pss),
];

/// `processes` come in the order in which they matter. Counters are on the file's clock, where
/// `origin` is time zero.
pub fn all(processes: &[&Process<'_>], dumps: &Dumps, origin: i64) -> Result<Vec<Series>> {
    let (mut wholes, mut parts) = (PROCESS_FIGURES.map(|_| Vec::new()), Vec::new());
    let mut polled = Vec::<Series>::new();
    for (rank, &process) in processes.iter().enumerate() {
        limits::check_memory()?;
        let run = process.best_run(|run| run.len() as i64);
        let mut history =
            History { process, dumps, growth: Growth::over(&run, dumps), run, whole: None };
        for (family, figure) in wholes.iter_mut().zip(PROCESS_FIGURES) {
            family.extend(history.of_whole_process(figure));
        }
        polled.extend(history.of_polling(origin));
        if !is_passer_by(process, rank, dumps) {
            parts.extend(history.of_allocators()?);
        }
        parts.extend(of_counters(process, origin));
        check_lines(parts.len())?;
    }
    let mut all = Vec::new();
    let polled_families =
        POLLED.map(|(id, _)| polled.extract_if(.., |it| it.metric.family.id == id).collect());
    for family in wholes.into_iter().chain(polled_families) {
        let repeats_another = !all.is_empty();
        all.extend(family.into_iter().map(|mut series: Series| {
            series.metric.family = series.metric.family.secondary_if(repeats_another);
            series
        }));
    }
    all.extend(parts);
    Ok(all)
}

/// One of thousands of processes, and too brief to be judged. Its allocators get no series.
pub fn is_passer_by(process: &Process<'_>, rank: usize, dumps: &Dumps) -> bool {
    let time = |it: Option<&Appearance<'_>>| it.map_or(0, |it| it.dump.time);
    let life = time(process.appearances.last()) - time(process.appearances.first());
    let run = dumps.list.last().map_or(0, |dump| dump.time);
    rank >= DETAILED_PROCESSES && !process.appearances.is_empty() && life < run / BRIEF_LIFE_PART
}

fn across_processes(id: &'static str, name: &'static str) -> Family {
    Family { has_long_tail: true, ..Family::primary(id, name) }
}

fn within_process(id: &'static str, name: &'static str) -> Family {
    Family { is_per_subject: true, ..across_processes(id, name) }
}

/// A metric of a part of a process, which the file calls `name`.
fn part(family: Family, name: &str, phrase: &str, unit: Unit) -> Metric {
    Metric::new(family, shorten(phrase, 90).into_owned(), unit, Sampling::Sampled)
        .named(name.to_owned())
        .labelled(shorten(name, 60).into_owned())
}

fn points(samples: &mut dyn Iterator<Item = (i64, i64)>) -> Points {
    let mut builder = PointsBuilder::default();
    samples.for_each(|(time, value)| builder.push(time, value));
    builder.finish(0)
}

fn counter_points(samples: &Samples, origin: i64) -> Points {
    let is_whole =
        samples.iter().all(|&(_, value)| value as i64 as f64 == value && value.abs() < 9e18);
    let mut builder = PointsBuilder::default();
    for &(time, value) in samples {
        if is_whole { builder.push(time, value as i64) } else { builder.push_float(time, value) }
    }
    builder.finish(origin)
}

/// Family after family, each with its largest series first.
fn ranked<const N: usize>(families: [Vec<Series>; N]) -> Vec<Series> {
    let by_peak = |series: &Series| [descending(series.extremes().1.trunc()), 0, 0];
    families.into_iter().flat_map(|family| sorted_by(family, by_peak)).collect()
}

/// Judges a count of Blink's objects, by its name in either dumps or `UpdateCounters`.
fn judge_objects(name: &str, series: Series) -> Series {
    let (least, hint) = match name {
        "Node" | "nodes" => (MIN_SMALL_OBJECTS, Some(NODE_HINT)),
        "JSEventListener" | "jsEventListeners" => (MIN_SMALL_OBJECTS, Some(LISTENER_HINT)),
        "LayoutObject" | "Resource" | "ContextLifecycleStateObserver" => (MIN_SMALL_OBJECTS, None),
        _ => (MIN_LARGE_OBJECTS, None),
    };
    Series { metric: series.metric.harmful_above(least), hint: hint.map(str::to_owned), ..series }
}

/// One process through the dumps.
struct History<'a> {
    process: &'a Process<'a>,
    dumps: &'a Dumps,
    /// The dumps that allocators are judged on.
    run: Vec<Appearance<'a>>,
    growth: Option<Growth<'a>>,
    /// The id of the judged series for the whole process.
    whole: Option<String>,
}

impl History<'_> {
    /// Only the first figure that the process has is judged, since the others would say the same.
    fn of_whole_process(
        &mut self,
        (id, name, figure): (&'static str, &'static str, Figure),
    ) -> Option<Series> {
        let Process { subject, appearances, .. } = self.process;
        let points = points(
            &mut appearances.iter().filter_map(|it| Some((it.dump.time, figure(it.member)?))),
        );
        if points.is_empty() {
            return None;
        }
        let metric = Metric::new(across_processes(id, name), name, Unit::Bytes, Sampling::Sampled);
        if self.whole.is_some() {
            return Some(Series::of(subject, metric, points));
        }
        let series = Series::of(subject, metric.harmful_above(MIN_PROCESS_BYTES), points);
        self.whole = Some(series.id.clone());
        Some(Series { hint: self.growth.as_ref().map(Growth::of_process), ..series })
    }

    /// Perfetto writes a polled figure only when it changes. The first is judged, unless dumps are.
    fn of_polling(&mut self, origin: i64) -> Vec<Series> {
        let Process { subject, counters, appearances, .. } = self.process;
        let min_change = if appearances.is_empty() { MIN_POLLED_BYTES } else { MIN_PROCESS_BYTES };
        let series = POLLED.into_iter().filter_map(|(id, name)| {
            let counter = Counter { origin: Origin::Polling, name: id.to_owned(), is_bytes: true };
            let points = counter_points(counters.get(&counter)?, origin);
            let metric = Metric::new(across_processes(id, name), name, Unit::Bytes, Sampling::Held);
            let harm = if self.whole.is_none() { Harm::Rising { min_change } } else { Harm::None };
            let series = Series::of(subject, metric.harmful(harm), points);
            self.whole.get_or_insert_with(|| series.id.clone());
            Some(series)
        });
        series.collect()
    }

    /// Each top-level allocator and each child of `blink_objects`, in every dump that has it.
    #[inline(never)]
    fn by_path(&self) -> Result<BTreeMap<PathId, Vec<(Appearance<'_>, Allocator)>>> {
        let paths = &self.dumps.paths;
        let mut histories: BTreeMap<PathId, Vec<_>> = BTreeMap::new();
        for appearance in self.process.with_allocators() {
            for row in appearance.member.rows.clone() {
                let path = self.dumps.path(row);
                if paths.parent(path).is_none_or(|parent| &**paths.text(parent) == "blink_objects")
                {
                    histories
                        .entry(path)
                        .or_default()
                        .push((appearance, self.dumps.allocator(row)));
                }
            }
            check_lines(histories.len())?;
        }
        Ok(histories)
    }

    fn of_allocators(&self) -> Result<Vec<Series>> {
        let (mut effective, mut sizes, mut objects) = (Vec::new(), Vec::new(), Vec::new());
        let judged_level = self.run.first().map(|appearance| appearance.dump.level);
        for (path, history) in self.by_path()? {
            let name = self.dumps.paths.name(path);
            let series = |metric: Metric, figure: fn(&Allocator) -> Option<i64>| {
                let mut samples =
                    history.iter().filter_map(|(it, node)| Some((it.dump.time, figure(node)?)));
                let is_ever_used = samples.clone().any(|(_, value)| value != 0);
                is_ever_used
                    .then(|| Series::of(&self.process.subject, metric, points(&mut samples)))
            };
            if self.dumps.paths.parent(path).is_some() {
                let family = within_process("objects", "Blink objects");
                let count =
                    part(family, name, &format!("The number of {name} objects"), Unit::Count);
                objects.extend(series(count, |it| it.objects).map(|it| judge_objects(name, it)));
                continue;
            }
            let family = within_process("size", "Allocators by size, with overlaps");
            let phrase = format!("The size of {name}");
            let size = part(family.secondary_if(true), name, &phrase, Unit::Bytes);
            sizes.extend(series(size, |it| Some(it.size)));

            let alike = history.iter().filter(|(it, _)| Some(it.dump.level) == judged_level);
            let comparable = points(&mut alike.map(|(it, node)| (it.dump.time, node.effective)));
            let harm = if comparable.is_empty() { Harm::None } else { allocator_harm(name) };
            let family = within_process("effective", "Allocators by effective size");
            let metric =
                part(family, name, &format!("Allocator {name}"), Unit::Bytes).harmful(harm);
            effective.extend(series(metric, |it| Some(it.effective)).map(|series| Series {
                comparable: (1..history.len()).contains(&comparable.len()).then_some(comparable),
                parent: self.whole.clone(),
                hint: self.growth.as_ref().and_then(|growth| growth.of_allocator(path)),
                ..series
            }));
        }
        Ok(ranked([effective, objects, sizes]))
    }
}

fn allocator_harm(name: &str) -> Harm {
    match name {
        "tracing" => Harm::None,
        "malloc" | "winheap" | "shared_memory" => Harm::Rising { min_change: MIN_MALLOC_BYTES },
        _ => Harm::Rising { min_change: MIN_ALLOCATOR_BYTES },
    }
}

fn of_counters(process: &Process<'_>, origin: i64) -> Vec<Series> {
    let Process { pid, subject, counters, appearances, .. } = process;
    let of_pages = || counters.keys().filter(|counter| counter.tid().is_some());
    // A worker reports its heap alone.
    let main_tid = of_pages().find(|counter| !counter.is_bytes).and_then(Counter::tid);
    let has_better = !appearances.is_empty()
        || counters.keys().any(|counter| counter.is_bytes && counter.origin != Origin::Track);
    let [mut heaps, mut page_counts, mut sizes, mut counts] = [const { Vec::new() }; 4];
    let mut workers = 0;
    for (counter, samples) in counters.iter().filter(|(it, _)| it.origin != Origin::Polling) {
        let Counter { name, is_bytes, .. } = counter;
        let unit = if *is_bytes { Unit::Bytes } else { Unit::Count };
        let series = |metric: Metric| {
            Series::of(
                subject,
                metric.with_sampling(Sampling::Held),
                counter_points(samples, origin),
            )
        };
        let Some(tid) = counter.tid() else {
            let (family, list) = match is_bytes {
                true => (within_process("counters.bytes", "Counters in bytes"), &mut sizes),
                false => (within_process("counters.counts", "Counters"), &mut counts),
            };
            list.push(series(part(family.secondary_if(has_better), name, name, unit)));
            continue;
        };
        let is_worker = *is_bytes && tid != main_tid.unwrap_or(*pid);
        workers += usize::from(is_worker);
        // A worker's tid differs from run to run, but its place among the workers need not.
        let key = if is_worker { format!("{name} of worker {workers}") } else { name.clone() };
        let (label, phrase) = page_counter_names(name, is_worker.then_some(tid));
        let of_page = |family, harm| Series {
            id: format!("devtools.{pid}.{tid}/{name}"),
            ..series(part(family, &key, &phrase, unit).labelled(label).harmful(harm))
        };
        if *is_bytes {
            let harm = Harm::Rising { min_change: MIN_ALLOCATOR_BYTES };
            heaps.push(of_page(within_process("devtools.heap", "JavaScript heap"), harm));
        } else {
            let family = within_process("devtools.counts", "Nodes, listeners and documents");
            page_counts.push(judge_objects(name, of_page(family, Harm::None)));
        }
    }
    ranked([heaps, page_counts, sizes, counts])
}

/// The label and the phrase of a key of `UpdateCounters`.
fn page_counter_names(name: &str, worker: Option<i64>) -> (String, String) {
    let (label, phrase) = match (name, worker) {
        ("nodes", _) => ("DOM nodes", "The number of DOM nodes"),
        ("jsEventListeners", _) => ("Event listeners", "The number of event listeners"),
        ("documents", _) => ("Documents", "The number of documents"),
        (_, Some(tid)) => {
            return (format!("Worker {tid}"), format!("The JavaScript heap of worker {tid}"));
        }
        (_, None) => ("Main thread", "The JavaScript heap"),
    };
    (label.to_owned(), phrase.to_owned())
}
