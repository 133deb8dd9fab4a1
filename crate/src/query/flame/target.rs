//! The tokens by which the page, and links, name a box of the graph.
//!
//! `p` and the keys of the names down to a box holds when the measure or the range changes.
//! `s`, a stack's id and the key of its site holds when the graph is turned over or unfolded, too.

use super::Graph;
use crate::analysis::flame::{Name, NodeId, shown_frames};
use crate::model::{Site, StackId};

pub fn site_token(site: &Site) -> String {
    stack_token(site.stack_id, &site.function)
}

pub fn stack_token(stack: StackId, site_function: &str) -> String {
    format!("s{:x}.{:x}", stack.index(), Name::key_of(site_function))
}

/// What a token names in the graph at hand.
pub struct Target {
    /// From the root on, as far as the graph has them.
    pub trail: Vec<NodeId>,
    /// Of the named box, if the graph has it.
    pub depth: Option<usize>,
    /// The run and the stack, where the token names a whole one.
    pub stack: Option<(usize, StackId)>,
}

impl Target {
    /// The trail down to the named box.
    pub fn lineage(&self) -> Option<&[NodeId]> {
        self.trail.get(..=self.depth?)
    }
}

impl Graph {
    pub(super) fn path_token(&self, trail: &[NodeId]) -> String {
        let names = trail.iter().filter_map(|&node| self.flame.name(node));
        let keys: Vec<String> = names.map(|name| format!("{:x}", name.key)).collect();
        format!("p{}", keys.join("."))
    }

    pub(super) fn resolve(&mut self, token: &str) -> Option<Target> {
        let (kind, numbers) = token.split_at_checked(1)?;
        let numbers = numbers.split_terminator('.').map(|hex| u32::from_str_radix(hex, 16).ok());
        match (kind, numbers.collect::<Option<Vec<u32>>>()?.as_slice()) {
            ("p", keys) => Some(self.target(keys, keys.len(), None)),
            ("s", &[stack, site_key]) => self.resolve_stack(StackId::of_site(stack), site_key),
            _ => None,
        }
    }

    fn target(&mut self, keys: &[u32], depth: usize, stack: Option<(usize, StackId)>) -> Target {
        let trail = self.flame.follow(keys);
        Target { depth: (depth < trail.len()).then_some(depth), trail, stack }
    }

    /// In a comparison, the stack is of the later run if that has it.
    fn resolve_stack(&mut self, stack: StackId, site_key: u32) -> Option<Target> {
        let (run, analysis, site) =
            self.flame.runs.iter().enumerate().rev().find_map(|(run, it)| {
                let analysis = &it.analysis;
                let is_known = stack.index() < analysis.stacks().count();
                let site = is_known.then(|| analysis.index.site_of(stack))??;
                (Name::key_of(analysis.index.frame_name(site)) == site_key)
                    .then_some((run, analysis, site))
            })?;
        let frames = shown_frames(analysis, stack, self.flame.shape);
        let mut places = frames.iter().map(|&frame| frame == site);
        // In a recursion, the site is the innermost of its calls.
        let place = match self.flame.shape.is_bottom_up {
            true => places.position(|is_site| is_site),
            false => places.rposition(|is_site| is_site),
        };
        let key = |&frame| Name::key_of(analysis.index.frame_name(frame));
        let keys: Vec<u32> = frames.iter().map(key).collect();
        Some(self.target(&keys, place? + 1, Some((run, stack))))
    }
}
