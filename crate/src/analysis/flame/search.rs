//! Which parts of a flame graph a search finds.

use super::{Flame, Name, NodeId, ROOT};
use crate::model::Weight;
use std::ops::Range;

pub struct Matches {
    /// By name.
    names: Vec<bool>,
    /// By call: it matches, or one that the graph draws under it does.
    leads_to_match: Vec<bool>,
    /// By run, of the stacks with a match. Each counts once.
    pub weights: [Weight; 2],
    pub width: f64,
}

impl Matches {
    pub fn find(flame: &Flame, is_wanted: impl Fn(&Name) -> bool) -> Self {
        let calls = &flame.calls;
        let names: Vec<bool> = calls.names.iter().map(is_wanted).collect();
        let is_match: Vec<bool> = calls
            .all
            .iter()
            .map(|call| call.frame.is_some() && names[call.name as usize])
            .collect();
        let (mut on_path, mut in_callees) = (is_match.clone(), is_match);
        for (id, call) in calls.all.iter().enumerate() {
            on_path[id] |= on_path[call.caller as usize];
        }
        for (id, call) in calls.all.iter().enumerate().rev() {
            in_callees[call.caller as usize] |= in_callees[id];
        }
        let (mut weights, mut width) = ([Weight::default(); 2], 0.0);
        for end in calls.ends.iter().filter(|end| on_path[end.call as usize]) {
            weights[usize::from(calls.get(end.call).run)] += end.weight;
            width += end.width;
        }
        let leads_to_match = if flame.shape.is_bottom_up { on_path } else { in_callees };
        Self { names, leads_to_match, weights, width }
    }

    pub fn has(&self, flame: &Flame, node: NodeId) -> bool {
        node != ROOT && self.names[flame.node(node).name as usize]
    }

    /// Whether any of the siblings matches, or anything under them.
    pub fn lie_within(&self, flame: &Flame, siblings: Range<NodeId>) -> bool {
        let mut unseen = vec![siblings];
        while let Some(siblings) = unseen.pop() {
            for id in siblings {
                let node = flame.node(id);
                let leads_on = node.parts.iter().any(|it| self.leads_to_match[it.call as usize]);
                if leads_on || self.has(flame, id) {
                    return true;
                }
                unseen.extend(node.children.clone());
            }
        }
        false
    }
}
