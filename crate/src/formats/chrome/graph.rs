//! One dump's allocators, for all processes together: trees of paths, joined by ownership edges.

use super::capture::{Declarations, Stored};
use super::paths::{PathId, Paths};
use crate::base::Result;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

/// Finding a cycle takes a pass over the graph, so after this many, every edge that is still in
/// doubt goes.
const CYCLES_BROKEN_SINGLY: usize = 32;

/// The pid that a node belongs to; `None` for the shared ones.
pub type Scope = Option<i64>;
pub type NodeId = u32;

#[derive(Default)]
pub struct Node {
    pub scope: Scope,
    pub path: PathId,
    /// 1 at the top level.
    pub depth: u8,
    pub parent: Option<NodeId>,
    pub owns: Option<NodeId>,
    pub importance: i64,
    pub size: i64,
    pub objects: Option<i64>,
    pub is_removed: bool,
    /// Whether every declaration is weak; `None` for a parent that the file leaves out.
    is_weak: Option<bool>,
    /// The place of its edge in the file.
    edge_index: usize,
    first_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    first_owner: Option<NodeId>,
    next_owner: Option<NodeId>,
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        self.first_child.is_none()
    }

    pub fn is_owned(&self) -> bool {
        self.first_owner.is_some()
    }
}

/// A parent always comes before its children. One graph serves every dump in turn, to keep its
/// room.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    by_path: FxHashMap<(Scope, PathId), NodeId>,
    by_guid: FxHashMap<u64, NodeId>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl IndexMut<NodeId> for Graph {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}

impl Graph {
    #[inline(never)]
    pub fn load(
        &mut self,
        parts: &[Stored],
        declarations: &Declarations,
        paths: &mut Paths,
    ) -> Result<()> {
        self.nodes.clear();
        self.by_path.clear();
        self.by_guid.clear();
        for part in parts {
            for declared in part.nodes.clone().map(|index| declarations.node(index)) {
                let id = self.find_or_add(
                    (!paths.is_shared(declared.path)).then_some(part.pid),
                    declared.path,
                    paths,
                );
                let node = &mut self[id];
                node.is_weak = Some(declared.is_weak && node.is_weak != Some(false));
                node.size = node.size.max(declared.size as i64);
                node.objects = declared.objects.map(|count| count as i64);
                if let Some(guid) = declared.guid {
                    self.by_guid.entry(guid).or_insert(id);
                }
            }
        }
        for edge_index in parts.iter().flat_map(|part| part.edges.clone()) {
            let edge = declarations.edge(edge_index);
            if let (Some(&source), Some(&target)) =
                (self.by_guid.get(&edge.source), self.by_guid.get(&edge.target))
                && self[source].owns.is_none()
            {
                self.own(source, target);
                (self[source].importance, self[source].edge_index) = (edge.importance, edge_index);
            }
        }
        if self.nodes.iter().any(|node| node.is_weak == Some(true)) {
            self.remove_weak();
        }
        self.charge_tracing_overhead(paths)
    }

    /// Recurses once for each missing ancestor, and [`Paths`] limits their number.
    pub fn find_or_add(&mut self, scope: Scope, path: PathId, paths: &Paths) -> NodeId {
        if let Some(&id) = self.by_path.get(&(scope, path)) {
            return id;
        }
        let parent = paths.parent(path).map(|parent| self.find_or_add(scope, parent, paths));
        let id = self.nodes.len() as NodeId;
        let depth = parent.map_or(1, |parent| self[parent].depth + 1);
        let next_sibling = parent.and_then(|parent| self[parent].first_child.replace(id));
        self.nodes.push(Node { scope, path, depth, parent, next_sibling, ..Node::default() });
        self.by_path.insert((scope, path), id);
        id
    }

    fn own(&mut self, source: NodeId, target: NodeId) {
        self[source].owns = Some(target);
        self[source].next_owner = self[target].first_owner.replace(source);
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        0..self.nodes.len() as NodeId
    }

    #[inline]
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].first_child, |&child| self[child].next_sibling)
    }

    #[inline]
    pub fn owners(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].first_owner, |&owner| self[owner].next_owner)
    }

    /// Removes weak nodes, made-up parents of nothing else, and whatever lies under or owns a
    /// removed node.
    fn remove_weak(&mut self) {
        for id in self.ids().rev() {
            let is_hollow = || self.children(id).all(|child| self[child].is_removed);
            self[id].is_removed = self[id].is_weak.unwrap_or_else(is_hollow);
        }
        let mut pending: Vec<NodeId> = self.ids().filter(|&id| self[id].is_removed).collect();
        while let Some(id) = pending.pop() {
            self[id].is_removed = true;
            if self.by_path.remove(&(self[id].scope, self[id].path)).is_some() {
                pending.extend(self.children(id).chain(self.owners(id)));
            }
        }
        self.relink();
    }

    /// Makes the lists of children and owners again, after nodes or edges were removed.
    fn relink(&mut self) {
        for node in &mut self.nodes {
            (node.first_child, node.first_owner) = (None, None);
            if node.is_removed {
                (node.parent, node.owns) = (None, None);
            }
        }
        for id in self.ids() {
            self[id].next_sibling =
                self[id].parent.and_then(|parent| self[parent].first_child.replace(id));
            if let Some(target) = self[id].owns {
                self.own(id, target);
            }
        }
    }

    /// Old versions count the tracer's own memory both under `tracing` and in the heap, with no
    /// edge to say so.
    fn charge_tracing_overhead(&mut self, paths: &mut Paths) -> Result<()> {
        let top_level = |name: &str| -> FxHashMap<Scope, NodeId> {
            let is_it = |node: &Node| {
                node.depth == 1 && !node.is_removed && **paths.text(node.path) == *name
            };
            self.ids().filter(|&id| is_it(&self[id])).map(|id| (self[id].scope, id)).collect()
        };
        let tracers = top_level("tracing");
        if tracers.is_empty() {
            return Ok(());
        }
        let mut heaps = top_level("malloc");
        heaps.extend(top_level("winheap"));
        for (scope, tracing) in tracers {
            if let (Some(&heap), None) = (heaps.get(&scope), self[tracing].owns) {
                let path = paths.below(self[heap].path, "allocated_objects/tracing_overhead")?;
                let overhead = self.find_or_add(scope, path, paths);
                self.own(tracing, overhead);
            }
        }
        Ok(())
    }

    /// Every node, after its children and its owners; and whether edges had to be dropped to allow
    /// that.
    #[inline(never)]
    pub fn dependants_first(&mut self) -> (Vec<NodeId>, bool) {
        let mut cycles = 0;
        loop {
            let (order, waiting) = self.try_order();
            let is_stuck = |id: &NodeId| waiting[*id as usize] > 0;
            let Some(stuck) = self.ids().find(is_stuck) else { return (order, cycles > 0) };
            cycles += 1;
            let sources: Vec<NodeId> = match cycles > CYCLES_BROKEN_SINGLY {
                true => self.ids().filter(is_stuck).collect(),
                false => self.closing_owner(stuck, &is_stuck).into_iter().collect(),
            };
            sources.into_iter().for_each(|source| self[source].owns = None);
            self.relink();
        }
    }

    /// Also gives how many children and owners each node is still waiting for.
    fn try_order(&self) -> (Vec<NodeId>, Vec<u32>) {
        let above = |id: NodeId| [self[id].parent, self[id].owns].into_iter().flatten();
        let mut waiting = vec![0_u32; self.nodes.len()];
        self.ids().flat_map(above).for_each(|id| waiting[id as usize] += 1);
        let mut order = Vec::with_capacity(waiting.len());
        order.extend(self.ids().filter(|&id| waiting[id as usize] == 0));
        let mut done = 0;
        while let Some(&id) = order.get(done) {
            done += 1;
            for next in above(id) {
                waiting[next as usize] -= 1;
                if waiting[next as usize] == 0 {
                    order.push(next);
                }
            }
        }
        (order, waiting)
    }

    /// A stuck node waits for another, so following them leads into a cycle. Gives the source of
    /// its latest edge.
    fn closing_owner(&self, stuck: NodeId, is_stuck: &dyn Fn(&NodeId) -> bool) -> Option<NodeId> {
        let (mut trail, mut places, mut id) = (Vec::new(), FxHashMap::default(), stuck);
        while !places.contains_key(&id) {
            places.insert(id, trail.len());
            let next = self.children(id).chain(self.owners(id)).find(is_stuck)?;
            trail.push((next, id));
            id = next;
        }
        let edges = trail[places[&id]..]
            .iter()
            .filter(|&&(source, target)| self[source].owns == Some(target));
        edges.map(|&(source, _)| source).max_by_key(|&source| self[source].edge_index)
    }
}
