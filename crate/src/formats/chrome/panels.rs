//! A few panels that compare all processes, and a group of panels for each process.

use super::advice::Growth;
use super::dumps::{Allocator, Dumps, Member};
use super::paths::PathId;
use super::process::{Appearance, Process};
use super::recording::{Counter, Samples, check_lines};
use crate::base::{MIB, Result, Unit, limits, shorten, sorted_by};
use crate::model::{Panel, Role, Series, Style};
use crate::store::{Points, PointsBuilder};
use std::collections::BTreeMap;

/// Tracing alone moves a steady process by a few megabytes, and its `malloc` by two.
pub const MIN_PROCESS_BYTES: f64 = 8.0 * MIB;
const MIN_MALLOC_BYTES: f64 = 4.0 * MIB;
const MIN_ALLOCATOR_BYTES: f64 = 2.0 * MIB;
/// A page has thousands of nodes and listeners, but few documents, frames or workers.
const MIN_SMALL_OBJECTS: f64 = 200.0;
const MIN_LARGE_OBJECTS: f64 = 10.0;
/// Further lines of a panel start switched off.
const SHOWN_LINES: usize = 10;

const NODE_ADVICE: &str = "Look for detached elements in a heap snapshot.";
const LISTENER_ADVICE: &str = "Look for an addEventListener that is never undone.";

type Figure = fn(&Member) -> Option<i64>;
/// Panel id, title and figure; the best guide to leaks first.
const PROCESS_FIGURES: [(&str, &str, Figure); 3] = [
    ("footprint", "Private footprint", |member| member.footprint),
    ("resident", "Resident memory", |member| member.resident),
    ("pss", "Proportional set size", Member::pss),
];

/// `processes` come in the order in which they matter. Counters are on the file's clock, where
/// `origin` is time zero.
pub fn panels(processes: &[&Process<'_>], dumps: &Dumps, origin: i64) -> Result<Vec<Panel>> {
    let mut overviews =
        PROCESS_FIGURES.map(|(id, title, _)| Panel::new(id, title, Unit::Bytes, Vec::new()));
    let (mut own_panels, mut line_count) = (Vec::new(), 0);
    for &process in processes {
        limits::check_memory()?;
        let run = process.best_run(|run| run.len() as i64);
        let mut lines =
            Lines { process, dumps, growth: Growth::over(&run, dumps), run, whole: None };
        for (panel, (_, _, figure)) in overviews.iter_mut().zip(PROCESS_FIGURES) {
            let series = lines.of_whole_process(panel, figure);
            panel.series.extend(series);
        }
        let mut panels = lines.of_allocators()?;
        panels.extend(lines.of_counters(origin));
        line_count += panels.iter().map(|panel| panel.series.len()).sum::<usize>();
        check_lines(line_count)?;
        own_panels.extend(panels);
    }
    let mut panels: Vec<Panel> =
        overviews.into_iter().filter(|panel| !panel.series.is_empty()).collect();
    panels.iter_mut().skip(1).for_each(|panel| panel.is_hidden = true);
    panels.extend(own_panels);
    for panel in &mut panels {
        panel.series.iter_mut().skip(SHOWN_LINES).for_each(|series| series.is_hidden = true);
    }
    Ok(panels)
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

/// Makes the series of one process.
struct Lines<'a> {
    process: &'a Process<'a>,
    dumps: &'a Dumps,
    /// The dumps that allocators are judged on.
    run: Vec<Appearance<'a>>,
    growth: Option<Growth<'a>>,
    /// The id of the judged series for the whole process.
    whole: Option<String>,
}

impl Lines<'_> {
    /// The id is `kind.PID/name`, and the subject `what` in this process.
    fn series(&self, kind: &str, name: &str, what: &str, unit: Unit, points: Points) -> Series {
        let Process { pid, title, match_key, .. } = self.process;
        Series {
            label: shorten(name, 60).into_owned(),
            subject: format!("{} in {title}", shorten(what, 90)),
            style: Style::Line,
            cause: Some(title.clone()),
            pid: Some(*pid),
            match_key: Some(format!("{kind}.{match_key}/{name}")),
            ..Series::new(&format!("{kind}.{pid}"), name, unit, points)
        }
    }

    fn rising(&self, least: f64) -> Role {
        if self.process.is_tracer() { Role::Unjudged } else { Role::Rising { least } }
    }

    /// Judges a count of Blink's objects, by its name in either dumps or `UpdateCounters`.
    fn judge_objects(&self, name: &str, series: Series) -> Series {
        let (least, advice) = match name {
            "Node" | "nodes" => (MIN_SMALL_OBJECTS, Some(NODE_ADVICE)),
            "JSEventListener" | "jsEventListeners" => (MIN_SMALL_OBJECTS, Some(LISTENER_ADVICE)),
            "LayoutObject" | "Resource" | "ContextLifecycleStateObserver" => {
                (MIN_SMALL_OBJECTS, None)
            }
            _ => (MIN_LARGE_OBJECTS, None),
        };
        Series { role: self.rising(least), advice: advice.map(str::to_owned), ..series }
    }

    /// Largest series first. `None` if there are none.
    fn panel(&self, id: &str, title: &str, is_hidden: bool, series: Vec<Series>) -> Option<Panel> {
        let peak = |series: &Series| {
            series.points.extremes(0..series.points.len()).map_or(0, |(_, max)| max as i64)
        };
        let ranked = sorted_by(series, |series| [!peak(series), 0, 0]);
        let Process { pid, title: process, .. } = self.process;
        let (kind, part) = id.split_at(id.find('.').unwrap_or(id.len()));
        let panel = Panel::new(
            &format!("{kind}.{pid}{part}"),
            &format!("{title}, {process}"),
            ranked.first()?.unit,
            ranked,
        );
        Some(Panel { group: Some(pid.to_string()), is_hidden, ..panel })
    }

    /// Only the first figure that the process has is judged, since the others would say the same.
    fn of_whole_process(&mut self, panel: &Panel, figure: Figure) -> Option<Series> {
        let Process { pid, title, match_key, appearances, .. } = self.process;
        let points = points(
            &mut appearances.iter().filter_map(|it| Some((it.dump.time, figure(it.member)?))),
        );
        if points.is_empty() {
            return None;
        }
        let mut series = Series {
            id: format!("{}/{pid}", panel.id),
            label: title.clone(),
            subject: format!("{} of {title}", panel.title),
            match_key: Some(format!("{}/{match_key}", panel.id)),
            ..self.series("", "", "", Unit::Bytes, points)
        };
        if self.whole.is_none() {
            series.role = self.rising(MIN_PROCESS_BYTES);
            series.advice = self.growth.as_ref().map(Growth::of_process);
            self.whole = Some(series.id.clone());
        }
        Some(series)
    }

    /// The history of each top-level allocator and each child of `blink_objects`.
    #[inline(never)]
    fn histories(&self) -> Result<BTreeMap<PathId, Vec<(Appearance<'_>, Allocator)>>> {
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

    fn of_allocators(&self) -> Result<Vec<Panel>> {
        let (mut effective, mut sizes, mut objects) = (Vec::new(), Vec::new(), Vec::new());
        let judged_level = self.run.first().map(|appearance| appearance.dump.level);
        for (path, history) in self.histories()? {
            let name = self.dumps.paths.name(path);
            let line = |kind, what: String, unit, figure: fn(&Allocator) -> Option<i64>| {
                let mut samples =
                    history.iter().filter_map(|(it, node)| Some((it.dump.time, figure(node)?)));
                let is_ever_used = samples.clone().any(|(_, value)| value != 0);
                is_ever_used.then(|| self.series(kind, name, &what, unit, points(&mut samples)))
            };
            if self.dumps.paths.parent(path).is_some() {
                let count =
                    line("objects", format!("The number of {name} objects"), Unit::Count, |it| {
                        it.objects
                    });
                objects.extend(count.map(|series| self.judge_objects(name, series)));
                continue;
            }
            sizes.extend(line("size", format!("The size of {name}"), Unit::Bytes, |it| {
                Some(it.size)
            }));
            let Some(series) = line("effective", format!("Allocator {name}"), Unit::Bytes, |it| {
                Some(it.effective)
            }) else {
                continue;
            };
            let alike = history.iter().filter(|(it, _)| Some(it.dump.level) == judged_level);
            let comparable = points(&mut alike.map(|(it, node)| (it.dump.time, node.effective)));
            effective.push(Series {
                role: match name {
                    _ if comparable.is_empty() => Role::Unjudged,
                    "tracing" => Role::Unjudged,
                    "malloc" | "winheap" | "shared_memory" => self.rising(MIN_MALLOC_BYTES),
                    _ => self.rising(MIN_ALLOCATOR_BYTES),
                },
                comparable: (1..history.len()).contains(&comparable.len()).then_some(comparable),
                parent: self.whole.clone(),
                advice: self.growth.as_ref().and_then(|growth| growth.of_allocator(path)),
                ..series
            });
        }
        let panels = [
            self.panel("effective", "Allocators by effective size", false, effective),
            self.panel("objects", "Blink objects", false, objects),
            self.panel("size", "Allocators by size, with overlaps", true, sizes),
        ];
        Ok(panels.into_iter().flatten().collect())
    }

    fn of_counters(&self, origin: i64) -> Vec<Panel> {
        let counters = &self.process.counters;
        // A worker reports its heap alone.
        let main_tid = counters
            .keys()
            .find(|counter| !counter.is_bytes && counter.tid.is_some())
            .and_then(|it| it.tid);
        let [mut heaps, mut page_counts, mut sizes, mut counts] = [const { Vec::new() }; 4];
        let mut workers = 0;
        for (Counter { tid, name, is_bytes }, samples) in counters {
            let (unit, points) = (
                if *is_bytes { Unit::Bytes } else { Unit::Count },
                counter_points(samples, origin),
            );
            let Some(tid) = *tid else {
                let series = Series {
                    style: Style::Steps,
                    ..self.series("counters", name, name, unit, points)
                };
                if *is_bytes { &mut sizes } else { &mut counts }.push(series);
                continue;
            };
            let is_worker = *is_bytes && tid != main_tid.unwrap_or(self.process.pid);
            let (label, what) = match name.as_str() {
                "nodes" => ("DOM nodes".to_owned(), "The number of DOM nodes".to_owned()),
                "jsEventListeners" => {
                    ("Event listeners".to_owned(), "The number of event listeners".to_owned())
                }
                "documents" => ("Documents".to_owned(), "The number of documents".to_owned()),
                _ if is_worker => {
                    (format!("Worker {tid}"), format!("The JavaScript heap of worker {tid}"))
                }
                _ => ("Main thread".to_owned(), "The JavaScript heap".to_owned()),
            };
            workers += usize::from(is_worker);
            let key_name =
                if is_worker { format!("{name} of worker {workers}") } else { name.clone() };
            let id = format!("devtools.{}.{tid}/{name}", self.process.pid);
            let series = Series {
                id,
                label,
                style: Style::Steps,
                ..self.series("devtools", &key_name, &what, unit, points)
            };
            match is_bytes {
                true => heaps.push(Series { role: self.rising(MIN_ALLOCATOR_BYTES), ..series }),
                false => page_counts.push(self.judge_objects(name, series)),
            }
        }
        let has_better = !self.process.appearances.is_empty() || !heaps.is_empty();
        let panels = [
            self.panel("devtools.heap", "JavaScript heap", false, heaps),
            self.panel("devtools.counts", "Nodes, listeners and documents", false, page_counts),
            self.panel("counters.bytes", "Counters in bytes", has_better, sizes),
            self.panel("counters.counts", "Counters", has_better, counts),
        ];
        panels.into_iter().flatten().collect()
    }
}
