//! Massif's snapshots of the heap's size, some of which have a tree of callers.

#[cfg(test)]
mod tests;
mod tree;

use crate::base::options::Selection;
use crate::base::{Clock, Log, Position, Refusal, Result, Unit, limits};
use crate::formats::{Format, Input, Signature};
use crate::model::metrics::{HEAP_IN_USE, OTHER_SIZES};
use crate::model::{
    Measures, Metric, Profile, RecordingBuilder, Sampling, Series, StackSnapshot, StacksBuilder,
    Weighing,
};
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat, LineReader, plain_line};
use crate::store::PointsBuilder;
use tree::Tree;

pub static FORMAT: Format = Format {
    id: "massif",
    name: "Valgrind massif",
    recording: (
        "Build with -g, run the program under massif, and open the massif.out file.",
        "valgrind --tool=massif --time-unit=ms ./program",
    ),
    example: ("relay.out.gz", "A C server keeps the headers of its requests"),
    options: &[],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Line(|line, _| line.trim_ascii_start().starts_with(b"time_unit: ")),
        open: |_| Ok(LineReader::boxed(Massif::default())),
        parts: None,
    },
};

#[derive(Default)]
struct Massif {
    /// `None` above the `time_unit` line.
    axis: Option<Axis>,
    /// Of the snapshot that is being read.
    figures: Figures,
    /// The tree that is being read, and its time.
    tree: Option<(i64, Tree)>,
    heap: PointsBuilder,
    thread_stacks: PointsBuilder,
    has_thread_stacks: bool,
    /// The earliest and the latest snapshot.
    extent: Option<(i64, i64)>,
    stacks: StacksBuilder,
    snapshots: Vec<StackSnapshot>,
}

#[derive(Clone, Copy)]
struct Axis {
    clock: Clock,
    ns_per_unit: f64,
}

impl Axis {
    fn of(unit: &str) -> Option<Self> {
        let (clock, ns_per_unit) = match unit {
            "ms" => (Clock::Unknown, 1e6),
            // heaptrack's export.
            "s" => (Clock::Unknown, 1e9),
            "i" => (Clock::Counter("instructions"), 1.0),
            "B" => (Clock::Counter("bytes allocated and freed"), 1.0),
            _ => return None,
        };
        Some(Self { clock, ns_per_unit })
    }
}

#[derive(Default)]
struct Figures {
    is_begun: bool,
    time: Option<i64>,
    heap_bytes: Option<i64>,
    stack_bytes: i64,
}

fn number(key: &str, text: &str, factor: f64) -> std::result::Result<i64, BadRow> {
    let scaled = text.trim().parse::<f64>().map(|number| (number * factor).round());
    match scaled {
        Ok(number) if (0.0..limits::MAGNITUDE as f64).contains(&number) => Ok(number as i64),
        _ => Err(BadRow(format!("expected a number after {key}="))),
    }
}

impl Massif {
    fn field(&mut self, key: &str, value: &str, axis: Axis) -> std::result::Result<(), BadRow> {
        match key {
            "snapshot" => self.figures = Figures { is_begun: true, ..Figures::default() },
            "time" => self.figures.time = Some(number(key, value, axis.ns_per_unit)?),
            "mem_heap_B" => self.figures.heap_bytes = Some(number(key, value, 1.0)?),
            "mem_stacks_B" => self.figures.stack_bytes = number(key, value, 1.0)?,
            "mem_heap_extra_B" => {}
            _ => return Err(BadRow("expected a snapshot's field, or a node of its tree".into())),
        }
        Ok(())
    }

    /// `heap_tree` is the last of a snapshot's fields.
    fn end_figures(&mut self, kind: &str) -> std::result::Result<(), BadRow> {
        let Figures { time: Some(time), heap_bytes: Some(heap_bytes), stack_bytes, .. } =
            std::mem::take(&mut self.figures)
        else {
            return Err(BadRow("the snapshot lacks its time or its size".into()));
        };
        self.heap.push(time, heap_bytes);
        self.thread_stacks.push(time, stack_bytes);
        self.has_thread_stacks |= stack_bytes > 0;
        let (first, last) = self.extent.unwrap_or((time, time));
        self.extent = Some((first.min(time), last.max(time)));
        self.tree = matches!(kind, "detailed" | "peak").then(|| (time, Tree::default()));
        Ok(())
    }

    fn node(&mut self, node: tree::Node<'_>) -> std::result::Result<(), LineFault> {
        let Some((_, tree)) = &mut self.tree else {
            return Err(BadRow("the node belongs to no snapshot's tree".into()).into());
        };
        tree.add(node, &mut self.stacks)?;
        if let Some((time, tree)) = self.tree.take_if(|(_, tree)| tree.is_whole()) {
            self.keep(time, tree)?;
        }
        Ok(())
    }

    fn keep(&mut self, time: i64, tree: Tree) -> Result<()> {
        let live = tree.finish(&mut self.stacks)?;
        self.snapshots.push(StackSnapshot { time, live, allocated: None });
        Ok(())
    }

    /// Beside whole trees, half of one would pass for memory that moved. Alone, it is all there is.
    fn read_cut_end(&mut self, log: &mut Log) -> Result<()> {
        if self.figures.is_begun || self.tree.is_some() {
            log.cut(Position::Trace, "the file ends in the middle of a snapshot");
        }
        match self.tree.take() {
            Some((time, tree)) if self.snapshots.is_empty() => self.keep(time, tree),
            _ => Ok(()),
        }
    }
}

impl LineFormat for Massif {
    // A tree counts its nodes, so a cut shows without the line end.
    const KEEPS_UNENDED_LINE: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let line = plain_line(line);
        let Some(axis) = self.axis else {
            if let Some(unit) = line.strip_prefix("time_unit: ") {
                let unknown = || BadRow("expected a time unit of i, ms, s or B".into());
                self.axis = Some(Axis::of(unit.trim()).ok_or_else(unknown)?);
            }
            return Ok(false);
        };
        if line.starts_with('#') {
            return Ok(false);
        }
        if line.starts_with("time_unit: ") {
            let refusal = Refusal::new("it holds more than one run of massif");
            return Err(refusal.with_remedy("Open each run's file by itself").into());
        }
        if let Some(node) = Tree::parse_node(&line) {
            self.node(node)?;
            return Ok(false);
        }
        let (key, value) = line.split_once('=').unwrap_or_default();
        if key == "snapshot" && self.tree.take().is_some() {
            log.skip("tree", place, "the tree above lacks some of its nodes, and is left out");
        }
        match key {
            "heap_tree" => self.end_figures(value.trim())?,
            _ => self.field(key, value, axis)?,
        }
        Ok(key == "heap_tree")
    }

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        self.read_cut_end(log)?;
        let (origin, end) = self.extent.unwrap_or_default();
        let mut builder = RecordingBuilder::default();
        builder.set_time(self.axis.map(|axis| axis.clock).unwrap_or_default(), Some(end - origin));
        let in_use = HEAP_IN_USE.with_sampling(Sampling::Sampled).named("in use");
        let heap = Series::new(in_use, self.heap.finish(origin));
        if !self.snapshots.is_empty() {
            self.snapshots.iter_mut().for_each(|snapshot| snapshot.time -= origin);
            self.snapshots.sort_by_key(|snapshot| snapshot.time);
            let weighing = Weighing::Snapshots(self.snapshots);
            builder.set_profile(Profile {
                default_selection: Selection::Peak,
                series: Some(heap.id.clone()),
                ..Profile::new(self.stacks.finish(), weighing, Measures::BYTES)?
            });
            builder.note(
                "Massif does not name the callers that hold less than its threshold, 1% of the \
                 heap by default, so the figures of sites and functions are lower bounds.",
            );
        }
        builder.add_series([heap]);
        if self.has_thread_stacks {
            let metric = Metric::new(OTHER_SIZES, "Thread stacks", Unit::Bytes, Sampling::Sampled);
            let points = self.thread_stacks.finish(origin);
            builder.add_series([Series::new(metric.named("thread stacks"), points)]);
        }
        Ok(builder)
    }
}
