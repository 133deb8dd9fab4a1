//! Resolved dumps: every node with its final size and effective size, in packed columns.

use super::capture::Capture;
use super::dump::{Dump, Member};
use super::graph::Graph;
use super::paths::{PathId, Paths};
use super::{Request, sizes};
use crate::base::{Log, Position, Result, limits, sorted_by};
use crate::store::Column;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

pub struct Allocator {
    pub path: PathId,
    pub size: i64,
    pub effective: i64,
    pub objects: Option<i64>,
}

pub struct Dumps {
    /// In time order.
    pub list: Vec<Dump>,
    pub paths: Paths,
    pub files: Vec<Rc<str>>,
    columns: [Column; 4],
}

impl Dumps {
    /// Takes the dumps out of a capture. Every process takes part in the shares, but only those
    /// asked for are kept.
    pub fn resolve(
        capture: &mut Capture,
        origin: i64,
        request: Request,
        log: &mut Log,
    ) -> Result<Self> {
        capture.paths.link_deep()?;
        let (paths, files) = (std::mem::take(&mut capture.paths), capture.files.all().to_vec());
        let mut dumps = Self { list: Vec::new(), paths, files, columns: Default::default() };
        let declarations = std::mem::take(&mut capture.declarations);
        let mut graph = Graph::default();
        for (mut dump, parts) in
            sorted_by(std::mem::take(&mut capture.dumps), |(dump, _)| [dump.time, 0, 0])
        {
            limits::check_memory()?;
            dump.time -= origin;
            graph.load(&parts, &declarations, &mut dumps.paths)?;
            let (order, had_cycle) = graph.dependants_first();
            if had_cycle {
                let number = dumps.list.len() + 1;
                let message = format!(
                    "allocators in dump {number} own each other; the edge that closes the cycle was dropped"
                );
                log.warn("cycle", Position::Trace, message);
            }
            let effective = sizes::resolve(&mut graph, order, &mut dumps.paths)?;
            dumps.store(dump, &graph, &effective, request);
        }
        Ok(dumps)
    }

    #[inline(never)]
    fn store(&mut self, mut dump: Dump, graph: &Graph, effective: &[i64], request: Request) {
        let mut by_scope: BTreeMap<_, Vec<Range<usize>>> = BTreeMap::new();
        let mut start = 0;
        for run in graph.nodes.chunk_by(|left, right| left.scope == right.scope) {
            by_scope.entry(run[0].scope).or_default().push(start..start + run.len());
            start += run.len();
        }
        let [paths, sizes, effectives, objects] = &mut self.columns;
        for (scope, runs) in by_scope {
            let rows = match scope {
                Some(pid) if request.covers(pid) => &mut dump.members.entry(pid).or_default().rows,
                None if request.pid.is_none() => &mut dump.shared_rows,
                _ => continue,
            };
            let first_row = paths.len();
            for index in runs.into_iter().flatten().filter(|&index| !graph.nodes[index].is_removed)
            {
                let node = &graph.nodes[index];
                paths.push(node.path.into());
                sizes.push(node.size);
                effectives.push(effective[index]);
                objects.push(node.objects.unwrap_or(-1));
            }
            *rows = first_row..paths.len();
        }
        self.list.push(dump);
    }

    #[inline]
    pub fn path(&self, row: usize) -> PathId {
        self.columns[0].get(row) as PathId
    }

    pub fn allocator(&self, row: usize) -> Allocator {
        let [path, size, effective, objects] =
            self.columns.each_ref().map(|column| column.get(row));
        Allocator {
            path: path as PathId,
            size,
            effective,
            objects: (objects >= 0).then_some(objects),
        }
    }

    pub fn allocators(&self, rows: &Range<usize>) -> impl Iterator<Item = Allocator> {
        rows.clone().map(|row| self.allocator(row))
    }

    /// The first and the last effective size of every path in either of two dumps. Absent is 0. A
    /// type that was renumbered goes by its later path.
    pub fn compare(&self, first: &Member, last: &Member) -> BTreeMap<PathId, [i64; 2]> {
        let lasting = |path| (self.paths.parent(path), self.paths.lasting_name(path));
        let mut sizes: BTreeMap<PathId, [i64; 2]> =
            self.allocators(&last.rows).map(|it| (it.path, [0, it.effective])).collect();
        let is_numbered = |path: &PathId| self.paths.lasting_name(*path) != self.paths.name(*path);
        let numbered = sizes.keys().copied().filter(is_numbered);
        let later: FxHashMap<_, PathId> = numbered.map(|path| (lasting(path), path)).collect();
        for Allocator { path, effective, .. } in self.allocators(&first.rows) {
            let twin = later.get(&lasting(path)).filter(|_| !sizes.contains_key(&path));
            sizes.entry(twin.copied().unwrap_or(path)).or_default()[0] += effective;
        }
        sizes
    }
}
