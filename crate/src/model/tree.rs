//! Snapshots that hold a tree of figures, such as memory dumps.

use super::Heading;
use std::collections::BTreeMap;

pub struct Snapshot {
    pub time: i64,
    /// Snapshots whose `detail` differs are not like for like.
    pub detail: &'static str,
    /// A few more words for the list, or nothing.
    pub note: String,
}

/// One way to look into a snapshot: "Allocators", "Memory maps".
pub struct TreeKind {
    pub title: &'static str,
    pub headings: &'static [Heading],
    /// The column by which siblings and differences are ranked.
    pub ranked_by: usize,
}

/// What a tree can be of. An id that is also a group's follows the choice of group.
#[derive(Clone, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scope {
    pub id: String,
    pub label: String,
    /// The snapshots to compare at first: two alike ones that both hold this scope, or the same one
    /// twice.
    pub ends: [usize; 2],
}

pub trait Snapshots {
    /// What one is called: "dump".
    fn noun(&self) -> &'static str;
    /// In time order.
    fn list(&self) -> &[Snapshot];
    fn kinds(&self) -> &'static [TreeKind];
    fn scopes(&self) -> &[Scope];
    /// `None` where the snapshot has nothing of this kind for this scope.
    fn tree(&self, kind: usize, snapshot: usize, scope: &str) -> Option<Tree>;
}

#[derive(Default)]
pub struct Node {
    pub children: BTreeMap<String, usize>,
    /// One for each heading of the [`TreeKind`]; may be shorter.
    pub values: Vec<Option<i64>>,
}

pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: vec![Node::default()] }
    }
}

impl Tree {
    /// The nameless node above the top level.
    pub const ROOT: usize = 0;

    /// Finds or makes a child, which always has a higher index than its parent.
    pub fn child(&mut self, parent: usize, name: &str) -> usize {
        let next = self.nodes.len();
        let child = *self.nodes[parent].children.entry(name.to_owned()).or_insert(next);
        if child == next {
            self.nodes.push(Node::default());
        }
        child
    }

    pub fn value(&self, node: usize, column: usize) -> Option<i64> {
        self.nodes[node].values.get(column).copied().flatten()
    }
}
