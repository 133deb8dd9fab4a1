//! One snapshot's tree. A node's children are its callers, so the first level is where the
//! allocator was called.

use crate::base::{Result, limits};
use crate::formats::valgrind::frames;
use crate::model::{LocationId, StackId, StackWeights, StacksBuilder, Weight};

/// `n2: 8960 0x10A2F4: grow (pool.c:41)`.
pub struct Node<'a> {
    children: u32,
    bytes: i64,
    label: &'a str,
}

impl Node<'_> {
    /// `in 3 places, all below massif's threshold (1.00%)`.
    fn is_remainder(&self) -> bool {
        self.label.starts_with("in ") && self.label.contains(" below ")
    }
}

struct OpenNode {
    /// The root has none, and nor has a remainder.
    location: Option<LocationId>,
    children_left: u32,
    /// Its size less that of the children so far.
    own_bytes: i64,
}

#[derive(Default)]
pub struct Tree {
    /// From the root to the node that takes the next child.
    path: Vec<OpenNode>,
    weights: StackWeights,
}

impl Tree {
    pub fn parse_node(line: &str) -> Option<Node<'_>> {
        let (children, rest) = line.strip_prefix('n')?.split_once(": ")?;
        let (bytes, label) = rest.split_once(' ')?;
        let bytes = bytes.parse().ok().filter(|bytes| (0..limits::MAGNITUDE).contains(bytes))?;
        Some(Node { children: children.parse().ok()?, bytes, label })
    }

    pub fn add(&mut self, node: Node<'_>, stacks: &mut StacksBuilder) -> Result<()> {
        let remedy = "Record with a smaller --depth";
        limits::check_count(self.path.len(), limits::STACK_DEPTH, "frames in one stack", remedy)?;
        let mut location = None;
        if let Some(parent) = self.path.last_mut() {
            parent.children_left -= 1;
            parent.own_bytes = (parent.own_bytes - node.bytes).max(0);
            if !node.is_remainder() {
                let frame = frames::parse(node.label, stacks)?;
                location = Some(stacks.location(&[frame])?);
            }
        }
        self.path.push(OpenNode { location, children_left: node.children, own_bytes: node.bytes });
        while self.path.last().is_some_and(|node| node.children_left == 0) {
            self.close_node(stacks)?;
        }
        Ok(())
    }

    fn close_node(&mut self, stacks: &mut StacksBuilder) -> Result<()> {
        let bytes = self.path.last().map_or(0, |node| node.own_bytes);
        if bytes > 0 {
            let mut outermost_first = self.path.iter().rev().filter_map(|node| node.location);
            let stack = outermost_first
                .try_fold(StackId::EMPTY, |caller, location| stacks.call(caller, location))?;
            self.weights.push((stack, Weight { bytes, count: 0 }));
        }
        self.path.pop();
        Ok(())
    }

    /// To be asked after a node has been added.
    pub fn is_whole(&self) -> bool {
        self.path.is_empty()
    }

    /// The bytes of callers that never came stay with the path that leads to them.
    pub fn finish(mut self, stacks: &mut StacksBuilder) -> Result<StackWeights> {
        while !self.path.is_empty() {
            self.close_node(stacks)?;
        }
        Ok(self.weights)
    }
}
