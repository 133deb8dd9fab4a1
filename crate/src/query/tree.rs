//! Walks a snapshot's tree, or the tree of differences between two snapshots.

use super::page::{Branch, Page, Row, worded};
use crate::base::{Cell, Result, Unit, counted, refuse};
use crate::export::csv;
use crate::model::{Heading, Recording, Snapshots, Tree, TreeKind};
use crate::present::sheet::Sheet;
use serde::Deserialize;
use std::cmp::Reverse;
use std::io::{self, Write};

#[derive(Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TreeChoice"))]
pub struct Choice {
    kind: usize,
    scope: String,
    snapshot: usize,
    /// The snapshot to subtract.
    baseline: Option<usize>,
}

/// Which rows the explorer shows.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    tree: Choice,
    search: String,
    /// Nodes that the user opened or closed.
    toggled: Vec<usize>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TreeRequest"))]
pub struct Request {
    listing: Listing,
    first: usize,
    count: usize,
}

struct Column {
    id: String,
    label: String,
    unit: Unit,
    is_change: bool,
}

pub struct Built {
    tree: Tree,
    /// What it is of, and of which snapshots.
    title: String,
    columns: Vec<Column>,
    ranked_by: usize,
    notice: Option<String>,
}

#[derive(Default)]
pub struct Cache(Option<(Choice, Option<Built>)>);

impl Cache {
    pub fn built(&mut self, recording: &Recording, listing: &Listing) -> Result<&Built> {
        let Some(snapshots) = &recording.snapshots else { refuse!("this trace has no snapshots") };
        self.0.take_if(|(choice, _)| *choice != listing.tree);
        let (_, built) = self
            .0
            .get_or_insert_with(|| (listing.tree.clone(), build(&**snapshots, &listing.tree)));
        let Some(built) = built else {
            refuse!("This choice of {} has no such data. Try another.", snapshots.noun())
        };
        Ok(built)
    }

    pub fn page(&mut self, recording: &Recording, request: &Request) -> Page {
        match self.built(recording, &request.listing) {
            Ok(built) => built.page(request),
            Err(reason) => Page { notice: Some(reason.to_string()), ..Page::default() },
        }
    }
}

fn build(snapshots: &dyn Snapshots, choice: &Choice) -> Option<Built> {
    let kind = snapshots.kinds().get(choice.kind)?;
    let detail = snapshots.list().get(choice.snapshot)?.detail;
    let tree = snapshots.tree(choice.kind, choice.snapshot, &choice.scope)?;
    let scope = snapshots.scopes().iter().find(|scope| scope.id == choice.scope)?;
    let noun = snapshots.noun();
    let title = format!("{} of {}, {noun} {}", kind.title, scope.label, choice.snapshot + 1);
    let Some(baseline) = choice.baseline else {
        let columns = kind.headings.iter().map(|heading| Column::new(heading, None)).collect();
        return Some(Built { tree, title, columns, ranked_by: kind.ranked_by, notice: None });
    };
    let earlier_detail = snapshots.list().get(baseline)?.detail;
    let notice = (earlier_detail != detail).then(|| {
        format!("The levels of detail differ ({earlier_detail} and {detail}), so memory can seem to move between paths. Compare like with like.")
    });
    Some(Built {
        notice,
        title: format!("{title} since {noun} {}", baseline + 1),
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
    let ranked = &kind.headings[kind.ranked_by];
    let sides = ["before", "after"].map(|side| Column::new(ranked, Some(side)));
    let change = |heading| Column { is_change: true, ..Column::new(heading, Some("change")) };
    Built {
        tree,
        title: String::new(),
        columns: sides.into_iter().chain(kind.headings.iter().map(change)).collect(),
        ranked_by: 2 + kind.ranked_by,
        notice: None,
    }
}

impl Column {
    fn new(&Heading(id, label, unit): &Heading, suffix: Option<&str>) -> Self {
        let (id, label) = match suffix {
            Some(suffix) => (format!("{id}_{suffix}"), format!("{label} {suffix}")),
            None => (id.to_owned(), label.to_owned()),
        };
        Self { id, label, unit, is_change: false }
    }
}

impl Built {
    fn lines(&self, listing: &Listing) -> Vec<(String, Branch)> {
        match listing.search.trim().to_lowercase() {
            needle if needle.is_empty() => {
                self.unfold(&listing.toggled, listing.tree.baseline.is_some())
            }
            needle => self.search(&needle),
        }
    }

    /// The whole path and the node of each line, for use away from the tree.
    fn paths(&self, listing: &Listing) -> Vec<(String, usize)> {
        let mut trail = Vec::new();
        let with_path = |(name, Branch { node, depth, .. })| {
            trail.truncate(depth);
            trail.push(name);
            (trail.join("/"), node)
        };
        self.lines(listing).into_iter().map(with_path).collect()
    }

    fn headings(&self) -> Vec<(String, bool)> {
        let figures = self.columns.iter().map(|column| (column.label.clone(), true));
        [("Path".to_owned(), false)].into_iter().chain(figures).collect()
    }

    /// Each rounded, and with every digit.
    fn cells(&self, name: String, node: usize) -> Vec<(String, String)> {
        let figure = |(index, &Column { unit, is_change, .. })| match self.tree.value(node, index) {
            Some(change) if is_change => {
                (unit.format_change(change as f64), unit.format_exact(change))
            }
            value => worded(&Cell::from(value), unit),
        };
        let figures = self.columns.iter().enumerate().map(figure);
        [worded(&name.into(), Unit::Text)].into_iter().chain(figures).collect()
    }

    fn page(&self, request: &Request) -> Page {
        let lines = self.lines(&request.listing);
        let figure = |node| self.tree.value(node, self.ranked_by).unwrap_or(0) as f64;
        let longest = lines.iter().map(|(_, branch)| figure(branch.node).abs()).fold(1.0, f64::max);
        let (count, first) =
            (lines.len(), request.first.min(lines.len().saturating_sub(request.count)));
        let row = |(name, branch): (String, Branch)| Row {
            cells: self.cells(name, branch.node),
            bar: figure(branch.node) / longest,
            range: None,
            branch: Some(branch),
        };
        Page {
            headings: self.headings(),
            count,
            first,
            rows: lines.into_iter().skip(first).take(request.count).map(row).collect(),
            bars: Some(self.ranked_by + 1),
            notice: self.notice.clone(),
        }
    }

    pub fn sheet(&self, listing: &Listing, most: usize) -> Sheet {
        let paths = self.paths(listing);
        let footer = (paths.len() > most)
            .then(|| format!("The first {most} of {}.", counted(paths.len(), "row")));
        let row = |(path, node)| self.cells(path, node).into_iter().map(|(text, _)| text).collect();
        Sheet {
            title: self.title.clone(),
            about: self.notice.clone().unwrap_or_default(),
            headings: self.headings(),
            rows: paths.into_iter().take(most).map(row).collect(),
            bars: Vec::new(),
            footer,
        }
    }

    pub fn write_csv(&self, listing: &Listing, output: &mut dyn Write) -> io::Result<()> {
        let ids = self.columns.iter().map(|column| column.id.clone());
        let row = |(path, node): (String, usize)| {
            let figures = (0..self.columns.len()).map(|index| self.tree.value(node, index).into());
            [Cell::from(path)].into_iter().chain(figures).collect()
        };
        let rows = self.paths(listing).into_iter().map(row);
        csv::records(["path".to_owned()].into_iter().chain(ids), rows, output)
    }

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
