//! Walks a snapshot's tree, or the tree of differences between two snapshots.

use super::page::{Branch, Page, Row, worded};
use crate::base::{Cell, Unit};
use crate::model::Recording;
use crate::model::{Snapshots, Tree, TreeKind};
use serde::Deserialize;
use std::cmp::Reverse;

#[derive(Clone, PartialEq, Deserialize)]
pub struct Choice {
    kind: usize,
    scope: String,
    snapshot: usize,
    /// The snapshot to subtract.
    baseline: Option<usize>,
}

#[derive(Deserialize)]
pub struct Request {
    tree: Choice,
    search: String,
    /// Nodes that the user opened or closed.
    toggled: Vec<usize>,
    first: usize,
    count: usize,
}

struct Built {
    tree: Tree,
    /// Label, unit, and whether the column is a change.
    columns: Vec<(String, Unit, bool)>,
    ranked_by: usize,
    notice: Option<String>,
}

#[derive(Default)]
pub struct Cache(Option<(Choice, Option<Built>)>);

impl Cache {
    pub fn page(&mut self, recording: &Recording, request: &Request) -> Page {
        let Some(snapshots) = &recording.snapshots else { return Page::default() };
        self.0.take_if(|(choice, _)| *choice != request.tree);
        let (_, built) = self
            .0
            .get_or_insert_with(|| (request.tree.clone(), build(&**snapshots, &request.tree)));
        let Some(built) = built else {
            let notice =
                format!("This choice of {} has no such data. Try another.", snapshots.noun());
            return Page { notice: Some(notice), ..Page::default() };
        };
        let needle = request.search.trim().to_lowercase();
        let lines = if needle.is_empty() {
            built.unfold(&request.toggled, request.tree.baseline.is_some())
        } else {
            built.search(&needle)
        };
        let figure = |node| built.tree.value(node, built.ranked_by).unwrap_or(0) as f64;
        let longest = lines.iter().map(|(_, branch)| figure(branch.node).abs()).fold(1.0, f64::max);
        let (count, first) =
            (lines.len(), request.first.min(lines.len().saturating_sub(request.count)));
        let row = |(name, branch): (String, Branch)| {
            let figures =
                built.columns.iter().enumerate().map(|(column, &(_, unit, is_change))| match built
                    .tree
                    .value(branch.node, column)
                {
                    Some(change) if is_change => {
                        (unit.format_change(change as f64), unit.format_exact(change))
                    }
                    value => worded(&Cell::from(value), unit),
                });
            let cells = [worded(&name.into(), Unit::Text)].into_iter().chain(figures).collect();
            Row { cells, bar: figure(branch.node) / longest, range: None, branch: Some(branch) }
        };
        Page {
            headings: [("Path".to_owned(), false)]
                .into_iter()
                .chain(built.columns.iter().map(|(label, ..)| (label.clone(), true)))
                .collect(),
            count,
            first,
            rows: lines.into_iter().skip(first).take(request.count).map(row).collect(),
            bars: Some(built.ranked_by + 1),
            notice: built.notice.clone(),
        }
    }
}

fn build(snapshots: &dyn Snapshots, choice: &Choice) -> Option<Built> {
    let kind = snapshots.kinds().get(choice.kind)?;
    let detail = snapshots.list().get(choice.snapshot)?.detail;
    let tree = snapshots.tree(choice.kind, choice.snapshot, &choice.scope)?;
    let Some(baseline) = choice.baseline else {
        let columns =
            kind.headings.iter().map(|heading| (heading.1.to_owned(), heading.2, false)).collect();
        return Some(Built { tree, columns, ranked_by: kind.ranked_by, notice: None });
    };
    let earlier_detail = snapshots.list().get(baseline)?.detail;
    let notice = (earlier_detail != detail).then(|| {
        format!("The levels of detail differ ({earlier_detail} and {detail}), so memory can seem to move between paths. Compare like with like.")
    });
    Some(Built {
        notice,
        ..difference(&snapshots.tree(choice.kind, baseline, &choice.scope)?, &tree, kind)
    })
}

/// The ranked figure before and after, then the change in every figure. An absent node counts as 0.
fn difference(before: &Tree, after: &Tree, kind: &TreeKind) -> Built {
    let mut tree = Tree::default();
    for (side, source) in [before, after].into_iter().enumerate() {
        let mut pending = vec![(Tree::ROOT, Tree::ROOT)];
        while let Some((from, to)) = pending.pop() {
            pending.extend(
                source.nodes[from]
                    .children
                    .iter()
                    .map(|(name, &child)| (child, tree.child(to, name))),
            );
            let values = &mut tree.nodes[to].values;
            values.resize(2 + kind.headings.len(), None);
            values[side] = source.value(from, kind.ranked_by);
            for (column, change) in values[2..].iter_mut().enumerate() {
                if let Some(value) = source.value(from, column) {
                    *change = Some(change.unwrap_or(0).saturating_add(if side == 0 {
                        value.saturating_neg()
                    } else {
                        value
                    }));
                }
            }
        }
    }
    let ranked = kind.headings[kind.ranked_by];
    let sides = ["before", "after"].map(|side| (format!("{} {side}", ranked.1), ranked.2, false));
    let changes =
        kind.headings.iter().map(|heading| (format!("{} change", heading.1), heading.2, true));
    Built {
        tree,
        columns: sides.into_iter().chain(changes).collect(),
        ranked_by: 2 + kind.ranked_by,
        notice: None,
    }
}

impl Built {
    fn rank(&self, node: usize) -> Reverse<i64> {
        Reverse(self.tree.value(node, self.ranked_by).unwrap_or(0))
    }

    fn children(&self, node: usize) -> Vec<(&String, usize)> {
        let mut children: Vec<(&String, usize)> =
            self.tree.nodes[node].children.iter().map(|(name, &child)| (name, child)).collect();
        children.sort_by_key(|&(_, child)| self.rank(child));
        children
    }

    /// In a difference, the way down to the largest growth starts open, as far as one child
    /// explains most of it.
    fn unfold(&self, toggled: &[usize], follows_growth: bool) -> Vec<(String, Branch)> {
        let largest_child = |node: &usize| self.children(*node).first().map(|&(_, child)| child);
        let is_explained = |node: &usize| {
            largest_child(node)
                .is_some_and(|child| self.rank(child).0 > self.rank(*node).0.max(0) / 2)
        };
        let trail = std::iter::successors(largest_child(&Tree::ROOT), largest_child);
        let opened: Vec<usize> =
            trail.take_while(|node| follows_growth && is_explained(node)).collect();
        let mut lines = Vec::new();
        let mut pending: Vec<_> =
            self.children(Tree::ROOT).into_iter().rev().map(|child| (child, 0)).collect();
        while let Some(((name, node), depth)) = pending.pop() {
            let is_open = (!self.tree.nodes[node].children.is_empty())
                .then(|| opened.contains(&node) != toggled.contains(&node));
            if is_open == Some(true) {
                pending
                    .extend(self.children(node).into_iter().rev().map(|child| (child, depth + 1)));
            }
            lines.push((name.clone(), Branch { node, depth, is_open }));
        }
        lines
    }

    /// Every path that contains `needle`, as a flat list.
    fn search(&self, needle: &str) -> Vec<(String, Branch)> {
        let (mut lines, mut pending) = (Vec::new(), vec![(String::new(), Tree::ROOT)]);
        while let Some((path, node)) = pending.pop() {
            let joint = if node == Tree::ROOT { "" } else { "/" };
            pending.extend(
                self.tree.nodes[node]
                    .children
                    .iter()
                    .map(|(name, &child)| (format!("{path}{joint}{name}"), child)),
            );
            if path.to_lowercase().contains(needle) {
                lines.push((path, Branch { node, depth: 0, is_open: None }));
            }
        }
        lines.sort_unstable_by_key(|(_, branch)| (self.rank(branch.node), branch.node));
        lines
    }
}
