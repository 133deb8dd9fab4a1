//! Massif's snapshots of the heap's size, some of which have a tree of callers.

#[cfg(test)]
mod tests;
mod tree;

use crate::base::options::Selection;
use crate::base::{Clock, Log, Position, Refusal, Result, Unit, limits};
use crate::formats::{Format, Input, Signature};
use crate::model::metrics::{HEAP_IN_USE, OTHER_SIZES};
use crate::model::{
    Measures, Metric, Profile, RecordingBuilder, Sampling, Series, StackSnapshot, StackWeights,
    StacksBuilder, Weighing,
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
        signature: Signature::Line(|line, _| {
            let starts = ["time_unit: ", "mem_heap_B="];
            starts.iter().any(|start| line.trim_ascii_start().starts_with(start.as_bytes()))
        }),
        open: |_| Ok(LineReader::boxed(Massif::default())),
        parts: None,
    },
};

#[derive(Default)]
struct Massif {
    /// heaptrack's export gives it last, so times stay in the file's unit until the end.
    axis: Option<Axis>,
    /// Of the snapshot that is being read.
    figures: Figures,
    /// The tree that is being read, and its time.
    tree: Option<(f64, Tree)>,
    /// The time, the heap and the threads' stacks.
    sizes: Vec<(f64, i64, i64)>,
    stacks: StacksBuilder,
    trees: Vec<(f64, StackWeights)>,
}

#[derive(Clone, Copy)]
struct Axis {
    clock: Clock,
    ns_per_unit: f64,
}

impl Axis {
    /// Fine enough for fractions of a second, should that be the unit.
    const UNKNOWN: Self = Self { clock: Clock::Counter("thousandths of a unit"), ns_per_unit: 1e3 };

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

    fn place(self, time: f64) -> i64 {
        ((time * self.ns_per_unit).round() as i64).min(limits::MAGNITUDE - 1)
    }
}

#[derive(Default)]
struct Figures {
    is_begun: bool,
    time: Option<f64>,
    heap_bytes: Option<i64>,
    stack_bytes: i64,
}

impl Massif {
    fn field(&mut self, key: &str, value: &str) -> std::result::Result<(), BadRow> {
        let number = value.trim().parse().ok();
        let number = number.filter(|it| (0.0..limits::MAGNITUDE as f64).contains(it));
        let number = || number.ok_or_else(|| BadRow(format!("expected a number after {key}=")));
        match key {
            "snapshot" => self.figures = Figures { is_begun: true, ..Figures::default() },
            "time" => self.figures.time = Some(number()?),
            "mem_heap_B" => self.figures.heap_bytes = Some(number()? as i64),
            "mem_stacks_B" => self.figures.stack_bytes = number()? as i64,
            "mem_heap_extra_B" => {}
            _ => return Err(BadRow("expected a snapshot's field, or a node of its tree".into())),
        }
        Ok(())
    }

    fn unit(&mut self, unit: &str) -> std::result::Result<(), LineFault> {
        let axis = Axis::of(unit).ok_or(BadRow("expected a time unit of i, ms, s or B".into()))?;
        if self.axis.replace(axis).is_some() {
            let refusal = Refusal::new("it holds more than one run of massif");
            return Err(refusal.with_remedy("Open each run's file by itself").into());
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
        self.sizes.push((time, heap_bytes, stack_bytes));
        self.tree = matches!(kind, "detailed" | "peak").then(|| (time, Tree::default()));
        Ok(())
    }

    fn node(&mut self, node: tree::Node<'_>) -> std::result::Result<(), LineFault> {
        let Some((_, tree)) = &mut self.tree else {
            return Err(BadRow("the node belongs to no snapshot's tree".into()).into());
        };
        tree.add(node, &mut self.stacks)?;
        if let Some((time, tree)) = self.tree.take_if(|(_, tree)| tree.is_whole()) {
            self.trees.push((time, tree.finish(&mut self.stacks)?));
        }
        Ok(())
    }

    /// Beside whole trees, half of one would pass for memory that moved. Alone, it is all there is.
    fn read_cut_end(&mut self, log: &mut Log) -> Result<()> {
        if self.figures.is_begun || self.tree.is_some() {
            log.cut(Position::Trace, "the file ends in the middle of a snapshot");
        }
        if let Some((time, tree)) = self.tree.take().filter(|_| self.trees.is_empty()) {
            self.trees.push((time, tree.finish(&mut self.stacks)?));
        }
        if self.axis.is_none() {
            log.warn("unit", Position::Trace, "it has no time_unit line, so it gives no rates");
        }
        Ok(())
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
        if let Some(unit) = line.strip_prefix("time_unit: ") {
            return self.unit(unit.trim()).map(|()| false);
        }
        if let Some(node) = Tree::parse_node(&line) {
            return self.node(node).map(|()| false);
        }
        let (key, value) = line.split_once('=').unwrap_or_default();
        // The command can have several lines.
        let is_heading = self.sizes.is_empty() && !self.figures.is_begun && key != "snapshot";
        if is_heading || ["#", "desc:", "cmd:"].iter().any(|start| line.starts_with(start)) {
            return Ok(false);
        }
        if key == "snapshot" && self.tree.take().is_some() {
            log.skip("tree", place, "the tree above lacks some of its nodes, and is left out");
        }
        match key {
            "heap_tree" => self.end_figures(value.trim())?,
            _ => self.field(key, value)?,
        }
        Ok(key == "heap_tree")
    }

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        self.read_cut_end(log)?;
        let axis = self.axis.unwrap_or(Axis::UNKNOWN);
        let times = || self.sizes.iter().map(|(time, ..)| axis.place(*time));
        let (origin, end) = times().min().zip(times().max()).unwrap_or_default();
        let (mut heap, mut threads) = (PointsBuilder::default(), PointsBuilder::default());
        for (time, (_, heap_bytes, stack_bytes)) in times().zip(&self.sizes) {
            heap.push(time, *heap_bytes);
            threads.push(time, *stack_bytes);
        }
        let mut builder = RecordingBuilder::default();
        builder.set_time(axis.clock, Some(end - origin));
        let in_use = HEAP_IN_USE.with_sampling(Sampling::Sampled).named("in use");
        let heap = Series::new(in_use, heap.finish(origin));
        let snapshot =
            |(time, live)| StackSnapshot { time: axis.place(time) - origin, live, allocated: None };
        let mut snapshots: Vec<StackSnapshot> = self.trees.into_iter().map(snapshot).collect();
        snapshots.sort_by_key(|snapshot| snapshot.time);
        if !snapshots.is_empty() {
            builder.set_profile(Profile {
                default_selection: Selection::Peak,
                series: Some(heap.id.clone()),
                ..Profile::new(
                    self.stacks.finish(),
                    Weighing::Snapshots(snapshots),
                    Measures::BYTES,
                )?
            });
            builder.note(
                "Massif does not name the callers that hold less than its threshold, 1% of the \
                 heap by default, so the figures of sites and functions are lower bounds.",
            );
        }
        builder.add_series([heap]);
        if self.sizes.iter().any(|(.., stack_bytes)| *stack_bytes > 0) {
            let metric = Metric::new(OTHER_SIZES, "Thread stacks", Unit::Bytes, Sampling::Sampled);
            builder
                .add_series([Series::new(metric.named("thread stacks"), threads.finish(origin))]);
        }
        Ok(builder)
    }
}
