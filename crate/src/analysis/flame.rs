//! The tree of a flame graph: the stacks of one run, or of two, merged by their functions' names.
//!
//! A node's children are merged only when they are first asked for, so the cost follows what is
//! looked at and not the number of stacks.

mod calls;
mod search;

pub use calls::{Name, Run, shown_frames};
pub use search::Matches;

use crate::model::{FrameId, Weight};
use calls::{Calls, Part};
use std::ops::Range;

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// The first level is where memory was allocated, and callers hang under it.
    pub is_bottom_up: bool,
    pub folds_libraries: bool,
}

/// One function, reached by one path.
#[derive(Default)]
pub struct Node {
    name: u32,
    pub is_library: bool,
    /// Library frames are folded into it.
    pub hides_frames: bool,
    /// From the graph's left edge, in the unit of `width`.
    pub start: f64,
    /// The sizes of its stacks in all runs, without their signs. So children never outgrow it.
    pub width: f64,
    /// By run.
    pub weights: [Weight; 2],
    /// One for each of its frames, the widest first.
    pub places: Vec<Place>,
    /// Emptied when its children are made.
    parts: Vec<Part>,
    children: Option<Range<NodeId>>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub run: usize,
    pub frame: FrameId,
    pub width: f64,
}

impl Node {
    pub fn end(&self) -> f64 {
        self.start + self.width
    }
}

pub struct Flame {
    pub shape: Shape,
    /// The run, or the earlier and the later one.
    pub runs: Vec<Run>,
    calls: Calls,
    nodes: Vec<Node>,
}

impl Flame {
    pub fn new(runs: Vec<Run>, shape: Shape) -> Self {
        let calls = Calls::of(&runs, shape);
        let parts = if shape.is_bottom_up { calls.ends.clone() } else { calls.roots().collect() };
        let root = merged(&calls, &parts);
        let root = Node { places: Vec::new(), is_library: false, hides_frames: false, ..root };
        Self { shape, runs, calls, nodes: vec![root] }
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }

    /// `None` for the root.
    pub fn name(&self, node: NodeId) -> Option<&Name> {
        (node != ROOT).then(|| &self.calls.names[self.nodes[node].name as usize])
    }

    /// From left to right, which is from the widest to the narrowest.
    pub fn children(&mut self, node: NodeId) -> Range<NodeId> {
        if let Some(known) = &self.nodes[node].children {
            return known.clone();
        }
        let (calls, parts) = (&self.calls, std::mem::take(&mut self.nodes[node].parts));
        let mut next: Vec<Part> = match (self.shape.is_bottom_up, node) {
            (true, ROOT) => parts.into_iter().filter(|part| !calls.is_root(part.call)).collect(),
            (true, _) => parts.iter().filter_map(|part| calls.at_caller(part)).collect(),
            (false, _) => parts.iter().flat_map(|part| calls.callees(part.call)).collect(),
        };
        next.sort_unstable_by_key(|part| {
            let call = calls.get(part.call);
            (call.name, call.run, call.frame)
        });
        let name = |part: &Part| calls.get(part.call).name;
        let groups = next.chunk_by(|left, right| name(left) == name(right));
        let mut children: Vec<Node> = groups.map(|group| merged(calls, group)).collect();
        let text = |node: &Node| &calls.names[node.name as usize].text;
        children.sort_unstable_by(|left, right| {
            right.width.total_cmp(&left.width).then_with(|| text(left).cmp(text(right)))
        });
        let mut start = self.nodes[node].start;
        for child in &mut children {
            (child.start, start) = (start, start + child.width);
        }
        let ids = self.nodes.len()..self.nodes.len() + children.len();
        self.nodes.extend(children);
        self.nodes[node].children = Some(ids.clone());
        ids
    }

    /// Splits siblings at the first of which `is_before` is false.
    pub fn split(&self, siblings: &Range<NodeId>, is_before: impl Fn(&Node) -> bool) -> NodeId {
        siblings.start + self.nodes[siblings.clone()].partition_point(is_before)
    }

    /// The root, and then a node for each of the names' keys as far as they lead.
    pub fn follow(&mut self, keys: &[u32]) -> Vec<NodeId> {
        let mut trail = vec![ROOT];
        for &key in keys {
            let mut children = self.children(trail[trail.len() - 1]);
            let has_key = |child: &NodeId| self.name(*child).is_some_and(|name| name.key == key);
            let Some(child) = children.find(has_key) else { break };
            trail.push(child);
        }
        trail
    }

    /// The root, and the nodes under it that lie over `position`, down to `depth`.
    pub fn descend(&mut self, position: f64, depth: usize) -> Vec<NodeId> {
        let mut trail = vec![ROOT];
        while trail.len() <= depth {
            let children = self.children(trail[trail.len() - 1]);
            let child = self.split(&children, |child| child.end() <= position);
            if child == children.end {
                break;
            }
            trail.push(child);
        }
        trail
    }

    /// By run, what a node has and its children lack.
    pub fn own_weights(&mut self, node: NodeId) -> [Weight; 2] {
        let mut own = self.nodes[node].weights;
        for child in self.children(node) {
            own.iter_mut().zip(self.nodes[child].weights).for_each(|(own, child)| *own += -child);
        }
        own
    }
}

/// `parts` have one name, and those of one frame are together.
fn merged(calls: &Calls, parts: &[Part]) -> Node {
    let mut node = Node { is_library: true, parts: parts.to_vec(), ..Node::default() };
    for part in parts {
        let call = calls.get(part.call);
        let run = usize::from(call.run);
        node.name = call.name;
        node.is_library &= call.is_library;
        node.hides_frames |= call.hides_frames;
        node.width += part.width;
        node.weights[run] += part.weight;
        match (node.places.last_mut(), call.frame) {
            (Some(last), Some(frame)) if (last.run, last.frame) == (run, frame) => {
                last.width += part.width;
            }
            (_, Some(frame)) => node.places.push(Place { run, frame, width: part.width }),
            (_, None) => {}
        }
    }
    node.places.sort_by(|left, right| right.width.total_cmp(&left.width));
    node
}
