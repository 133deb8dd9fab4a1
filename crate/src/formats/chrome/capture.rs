//! What the two encodings have in common, gathered in file order. Events are not in time order, so
//! a dump is complete only at the end of the file; until then its nodes wait in packed columns.

use super::dump::{Dump, Level, MAP_FIGURES, Mapping};
use super::paths::{PathId, Paths};
use crate::base::{Log, Position, Result, limits};
use crate::store::{Column, Names};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const MAX_DUMPS: usize = 1_000_000;
const MAX_FILES: usize = 1_000_000;
const MAX_LINES: usize = 100_000;
/// 256 TiB. Anything larger is a counter that wrapped below zero, and all processes together stay
/// within an `i64`.
const LARGEST_FIGURE: u64 = 1 << 48;

pub const HEAP_COUNTER: &str = "jsHeapSizeUsed";
/// The keys of an `UpdateCounters` event.
pub const PAGE_COUNTERS: [&str; 4] = [HEAP_COUNTER, "nodes", "jsEventListeners", "documents"];

/// The figures that Perfetto polls: each one's id, and its name in a sentence.
pub const POLLED: [(&str, &str); 3] =
    [("rss", "Resident memory"), ("rss_anon", "Anonymous resident memory"), ("swap", "Swap")];

/// A node as the file gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Declared {
    pub path: PathId,
    pub guid: Option<u64>,
    pub is_weak: bool,
    pub size: u64,
    pub objects: Option<u64>,
}

/// The source owns the target: both describe the same bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub source: u64,
    pub target: u64,
    pub importance: i64,
}

pub struct Region {
    pub file: u32,
    pub figures: [u64; MAP_FIGURES],
}

/// What one event or packet says of one process in one dump.
#[derive(Default)]
pub struct Part {
    pub level: Option<Level>,
    /// 0 where the process was not running.
    pub footprint: u64,
    pub resident: u64,
    pub nodes: Vec<Declared>,
    pub edges: Vec<Edge>,
    pub regions: Vec<Region>,
}

impl Part {
    /// Keeps the room that the long lists have.
    pub fn clear(&mut self) {
        (self.level, self.footprint, self.resident) = (None, 0, 0);
        self.nodes.clear();
        self.edges.clear();
        self.regions.clear();
    }
}

/// Where a part's nodes and edges lie in [`Declarations`].
pub struct Stored {
    pub pid: i64,
    pub nodes: Range<usize>,
    pub edges: Range<usize>,
}

#[derive(Default)]
pub struct Declarations {
    nodes: [Column; 4],
    edges: [Column; 3],
}

impl Declarations {
    #[inline(never)]
    fn push(
        &mut self,
        pid: i64,
        part: &Part,
        figure: &mut impl FnMut(u64) -> Option<i64>,
    ) -> Stored {
        let [heads, guids, sizes, objects] = &mut self.nodes;
        let [sources, targets, importances] = &mut self.edges;
        let (first_node, first_edge) = (heads.len(), sources.len());
        for node in &part.nodes {
            heads.push(
                i64::from(node.path) << 2
                    | i64::from(node.guid.is_some()) << 1
                    | i64::from(node.is_weak),
            );
            guids.push(node.guid.unwrap_or(0) as i64);
            sizes.push(figure(node.size).unwrap_or(0));
            objects.push(node.objects.and_then(&mut *figure).unwrap_or(-1));
        }
        for edge in &part.edges {
            sources.push(edge.source as i64);
            targets.push(edge.target as i64);
            importances.push(edge.importance);
        }
        Stored { pid, nodes: first_node..heads.len(), edges: first_edge..sources.len() }
    }

    #[inline]
    pub fn node(&self, index: usize) -> Declared {
        let [heads, guids, sizes, objects] = &self.nodes;
        let head = heads.get(index);
        Declared {
            path: (head >> 2) as PathId,
            guid: (head & 2 != 0).then(|| guids.get(index) as u64),
            is_weak: head & 1 != 0,
            size: sizes.get(index) as u64,
            objects: objects.get(index).try_into().ok(),
        }
    }

    #[inline]
    pub fn edge(&self, index: usize) -> Edge {
        let [source, target, importance] = self.edges.each_ref().map(|column| column.get(index));
        Edge { source: source as u64, target: target as u64, importance }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The program's own counter.
    Track,
    /// The `UpdateCounters` events of this thread.
    Page(i64),
    /// Perfetto's polling of `/proc`.
    Polling,
}

/// Names one line of samples.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Counter {
    pub origin: Origin,
    pub name: String,
    pub is_bytes: bool,
}

impl Counter {
    pub fn of_page(tid: i64, name: &str) -> Self {
        Self { origin: Origin::Page(tid), name: name.to_owned(), is_bytes: name == HEAP_COUNTER }
    }

    /// The thread, for the counters of a page.
    pub fn tid(&self) -> Option<i64> {
        if let Origin::Page(tid) = self.origin { Some(tid) } else { None }
    }
}

pub type Samples = Vec<(i64, f64)>;

/// What the tracing service says that it lost.
#[derive(Clone, Copy, Default)]
pub struct Overflow {
    /// A full buffer turned later data away.
    pub lost_end: bool,
    /// A ring buffer wrote over its oldest data.
    pub lost_start: bool,
}

impl Overflow {
    /// From the statistics of one buffer.
    pub fn note(&mut self, chunks_discarded: u64, chunks_overwritten: u64) {
        self.lost_end |= chunks_discarded > 0;
        self.lost_start |= chunks_overwritten > 0;
    }
}

pub struct Capture {
    pub paths: Paths,
    pub files: Names,
    pub declarations: Declarations,
    pub dumps: Vec<(Dump, Vec<Stored>)>,
    dump_indexes: FxHashMap<Vec<u8>, usize>,
    /// Every pid that has a name, a sample or a dump.
    pub pids: BTreeSet<i64>,
    pub names: FxHashMap<i64, String>,
    pub labels: FxHashMap<i64, String>,
    pub counters: BTreeMap<i64, BTreeMap<Counter, Samples>>,
    pub overflow: Overflow,
    lines: usize,
}

impl Default for Capture {
    fn default() -> Self {
        Self {
            paths: Paths::default(),
            files: Names::new("mapped files", MAX_FILES),
            declarations: Declarations::default(),
            dumps: Vec::new(),
            dump_indexes: FxHashMap::default(),
            pids: BTreeSet::new(),
            names: FxHashMap::default(),
            labels: FxHashMap::default(),
            counters: BTreeMap::new(),
            overflow: Overflow::default(),
            lines: 0,
        }
    }
}

fn check_count(count: usize, limit: usize, what: &str) -> Result<()> {
    limits::check_count(count, limit, what, "Record a shorter trace, or fewer categories")
}

pub fn check_lines(count: usize) -> Result<()> {
    check_count(count, MAX_LINES, "counters and top-level allocators")
}

/// A time whose distance from any other fits an `i64`.
pub fn valid_time(ns: i128) -> Option<i64> {
    i64::try_from(ns).ok().filter(|ns| ns.unsigned_abs() < limits::MAGNITUDE as u64)
}

impl Capture {
    fn add_pid(&mut self, pid: i64) -> Result<()> {
        self.pids.insert(pid);
        check_count(self.pids.len(), limits::SERIES, "processes")
    }

    pub fn name_process(&mut self, pid: i64, name: String) -> Result<()> {
        self.names.insert(pid, name);
        self.add_pid(pid)
    }

    pub fn add_sample(&mut self, pid: i64, counter: Counter, time: i64, finite: f64) -> Result<()> {
        let samples = self.counters.entry(pid).or_default().entry(counter).or_default();
        self.lines += usize::from(samples.is_empty());
        samples.push((time, finite));
        check_lines(self.lines)?;
        self.add_pid(pid)
    }

    /// Parts with one `key` make one dump, whose time is their earliest.
    pub fn add_part(
        &mut self,
        key: &[u8],
        time: i64,
        pid: i64,
        part: &Part,
        log: &mut Log,
    ) -> Result<()> {
        let index = *self.dump_indexes.entry(key.to_vec()).or_insert(self.dumps.len());
        if index == self.dumps.len() {
            check_count(index + 1, MAX_DUMPS, "dumps")?;
            self.dumps.push((Dump { time, ..Dump::default() }, Vec::new()));
        }
        let (dump, stored) = &mut self.dumps[index];
        dump.time = dump.time.min(time);
        dump.level = part.level.unwrap_or(dump.level);

        let mut has_absurd_figure = false;
        let mut figure = |value: u64| {
            has_absurd_figure |= value > LARGEST_FIGURE;
            (value <= LARGEST_FIGURE).then_some(value as i64)
        };
        if !part.nodes.is_empty() || !part.edges.is_empty() {
            stored.push(self.declarations.push(pid, part, &mut figure));
        }
        let [footprint, resident] =
            [part.footprint, part.resident].map(|bytes| figure(bytes).filter(|&it| it > 0));
        let maps = group_by_file(&part.regions, &mut figure)?;
        if has_absurd_figure {
            log.warn(
                "figure",
                Position::Trace,
                format_args!("process {pid} has a figure above 2^48, which was left out"),
            );
        }
        if footprint.or(resident).is_none() && part.nodes.is_empty() && maps.is_empty() {
            return Ok(());
        }
        let member = dump.members.entry(pid).or_default();
        member.footprint = footprint.or(member.footprint);
        member.resident = resident.or(member.resident);
        if !maps.is_empty() {
            member.maps = maps;
        }
        self.add_pid(pid)
    }
}

fn group_by_file(
    regions: &[Region],
    figure: &mut impl FnMut(u64) -> Option<i64>,
) -> Result<Vec<Mapping>> {
    let mut maps: FxHashMap<u32, Mapping> = FxHashMap::default();
    // Every later sum of these figures is at most this one.
    let mut total: i64 = 0;
    for region in regions {
        let map =
            maps.entry(region.file).or_insert(Mapping { file: region.file, ..Mapping::default() });
        map.regions += 1;
        for (sum, &value) in map.figures.iter_mut().zip(&region.figures) {
            let value = figure(value).unwrap_or(0);
            total = limits::checked(total.checked_add(value), "mapped regions")?;
            *sum += value;
        }
    }
    Ok(maps.into_values().collect())
}
