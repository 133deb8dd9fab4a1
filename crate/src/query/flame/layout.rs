//! The boxes that are in view, in pixels. Their number follows the window, not the stacks.

use super::{FlameView, Graph};
use crate::analysis::flame::{NodeId, ROOT};
use crate::base::{TimeRange, counted};
use crate::model::brief_name;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Siblings that are narrower than this many pixels share one box.
const MIN_BOX: f64 = 3.0;
const MIN_LABELLED_BOX: i32 = 26;
/// A zoom shows at least this share of the graph, which leaves a double enough digits.
const MIN_SPAN: f64 = 1e-12;

/// www/src/ui/flame/boxes.ts reads these from a box's look.
#[derive(Clone, Copy)]
enum Kind {
    OwnCode,
    Library,
    Suspect,
    Slivers,
    Root,
}
const IS_MATCH: i32 = 1 << 3;
const HOLDS_MATCH: i32 = 1 << 4;
const IS_ON_TRAIL: i32 = 1 << 5;
const HIDES_FRAMES: i32 = 1 << 6;
/// Two bits that tell neighbours apart.
const TINT_SHIFT: i32 = 7;
/// The rest, with its sign.
pub(super) const CHANGE_SHIFT: i32 = 9;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameWindow {
    pub view: FlameView,
    /// The token of the box that fills the width.
    zoom: Option<String>,
    /// Shares of the whole graph. It overrules `zoom`.
    span: Option<(f64, f64)>,
    /// The token of the chosen box.
    chosen: Option<String>,
    /// In CSS pixels.
    width: f64,
    rows: usize,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameLayout {
    /// Four numbers for each box, from left to right: its left edge, its width, its look, and the
    /// index of its label or -1.
    rows: Vec<Vec<i32>>,
    /// A name and a figure.
    labels: Vec<(String, String)>,
    span: (f64, f64),
    /// The depth and the span of the chosen box, where the graph has it.
    chosen: Option<(usize, f64, f64)>,
    has_suspects: bool,
    /// What the search found.
    found: Option<String>,
    /// Why there is nothing to draw.
    emptiness: Option<String>,
}

/// From positions in the graph to pixels.
#[derive(Clone, Copy)]
pub struct Scale {
    begin: f64,
    end: f64,
    pixels_per_unit: f64,
}

impl Scale {
    pub fn new(span: (f64, f64), whole_width: f64, pixels: f64) -> Self {
        let (begin, end) = (span.0 * whole_width, span.1 * whole_width);
        Self { begin, end, pixels_per_unit: pixels / (end - begin) }
    }

    fn x(self, position: f64) -> i32 {
        ((position.clamp(self.begin, self.end) - self.begin) * self.pixels_per_unit).round() as i32
    }
}

impl Graph {
    pub(super) fn whole_width(&self) -> f64 {
        self.flame.node(ROOT).width
    }

    pub(super) fn span_of(&self, first: NodeId, last: NodeId) -> (f64, f64) {
        let whole = self.whole_width();
        (self.flame.node(first).start / whole, self.flame.node(last).end() / whole)
    }

    /// The last of some siblings, which are too narrow for a box each.
    pub(super) fn slivers(&self, siblings: &Range<NodeId>, scale: Scale) -> Range<NodeId> {
        self.flame.split(siblings, |it| it.width * scale.pixels_per_unit >= MIN_BOX)..siblings.end
    }

    fn span_in_view(&mut self, window: &FlameWindow) -> (f64, f64) {
        let zoomed = window.zoom.as_ref().and_then(|token| self.resolve(token));
        let node = zoomed.and_then(|target| target.lineage()?.last().copied()).unwrap_or(ROOT);
        let (begin, end) = window.span.unwrap_or_else(|| self.span_of(node, node));
        let length = (end - begin).clamp(MIN_SPAN, 1.0);
        let begin = begin.clamp(0.0, 1.0 - length);
        (begin, begin + length)
    }

    pub fn lay_out(&mut self, window: &FlameWindow) -> FlameLayout {
        if self.whole_width() == 0.0 {
            let is_narrowed = self.ranges.iter().any(|range| *range != TimeRange::ALL);
            let emptiness = match is_narrowed && self.analysis().follows_range() {
                true => "No stack holds anything of this measure in the selected range.",
                false => "No stack holds anything of this measure.",
            };
            return FlameLayout {
                span: (0.0, 1.0),
                emptiness: Some(emptiness.into()),
                ..Default::default()
            };
        }
        let span = self.span_in_view(window);
        let scale = Scale::new(span, self.whole_width(), window.width.max(1.0));
        let target = window.chosen.as_ref().and_then(|token| self.resolve(token));
        let trail = target.as_ref().filter(|it| it.depth.is_some()).map_or(&[][..], |it| &it.trail);
        let chosen = target.as_ref().and_then(|target| {
            let node = target.trail[target.depth?];
            let (begin, end) = self.span_of(node, node);
            Some((target.depth?, begin, end))
        });
        let has_suspects = !self.suspects.is_empty() && !self.is_comparison();
        let mut layout =
            FlameLayout { span, chosen, has_suspects, found: self.found(), ..Default::default() };
        let root_alone = ROOT..ROOT + 1;
        let mut families = vec![root_alone];
        while !families.is_empty() && layout.rows.len() < window.rows {
            let on_trail = trail.get(layout.rows.len()).copied();
            families = self.add_row(&families, scale, on_trail, &mut layout);
        }
        layout
    }

    /// Lays out runs of siblings, and gives those of the next row.
    fn add_row(
        &mut self,
        families: &[Range<NodeId>],
        scale: Scale,
        on_trail: Option<NodeId>,
        layout: &mut FlameLayout,
    ) -> Vec<Range<NodeId>> {
        let (mut row, mut next) = (Vec::new(), Vec::new());
        for siblings in families {
            let slivers = self.slivers(siblings, scale);
            let wide = siblings.start..slivers.start;
            let first = self.flame.split(&wide, |node| node.end() <= scale.begin);
            for node in first..self.flame.split(&wide, |node| node.start < scale.end) {
                let children = self.flame.children(node);
                let Some((x, width)) = self.extent(node, node, scale) else { continue };
                let look = self.look(node) | if on_trail == Some(node) { IS_ON_TRAIL } else { 0 };
                row.extend([x, width, look, layout.label(width, || self.label(node))]);
                next.extend((!children.is_empty()).then_some(children));
            }
            if let Some(last) = slivers.clone().next_back()
                && let Some((x, width)) = self.extent(slivers.start, last, scale)
            {
                let matches = self.matches.as_ref();
                let holds_match =
                    matches.is_some_and(|it| it.lie_within(&self.flame, slivers.clone()));
                let look = Kind::Slivers as i32 | if holds_match { HOLDS_MATCH } else { 0 };
                let label = || (counted(slivers.len(), "small function"), String::new());
                row.extend([x, width, look, layout.label(width, label)]);
            }
        }
        layout.rows.push(row);
        next
    }

    /// The left edge and the width of some siblings, unless no pixel is theirs.
    fn extent(&self, first: NodeId, last: NodeId, scale: Scale) -> Option<(i32, i32)> {
        let left = scale.x(self.flame.node(first).start);
        let width = scale.x(self.flame.node(last).end()) - left;
        (width > 0).then_some((left, width))
    }

    fn label(&self, node: NodeId) -> (String, String) {
        let weights = self.flame.node(node).weights;
        match self.flame.name(node) {
            Some(name) => (brief_name(&name.text).into_owned(), self.figure(weights)),
            None if self.analysis().profile.is_sampled => {
                (format!("{}, estimated", self.title()), self.full_figure(weights))
            }
            None => (self.title().to_owned(), self.full_figure(weights)),
        }
    }

    fn is_suspect(&self, node: NodeId) -> bool {
        let Some(name) = self.flame.name(node).filter(|_| !self.suspects.is_empty()) else {
            return false;
        };
        self.flame.node(node).places.iter().any(|place| {
            let frame = self.flame.runs[place.run].analysis.stacks().frame(place.frame);
            self.suspects.contains(&(name.text.clone(), frame.line))
        })
    }

    fn look(&self, id: NodeId) -> i32 {
        let node = self.flame.node(id);
        let kind = match id {
            ROOT => Kind::Root,
            _ if !self.is_comparison() && self.is_suspect(id) => Kind::Suspect,
            _ if node.is_library => Kind::Library,
            _ => Kind::OwnCode,
        };
        let is_match = self.matches.as_ref().is_some_and(|matches| matches.has(&self.flame, id));
        let tint = self.flame.name(id).map_or(0, |name| (name.key >> 8) as i32 & 3);
        let flags = [(is_match, IS_MATCH), (node.hides_frames, HIDES_FRAMES)];
        let flags: i32 =
            flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
        kind as i32 | flags | (tint << TINT_SHIFT) | (self.change(node.weights) << CHANGE_SHIFT)
    }

    fn found(&self) -> Option<String> {
        let matches = self.matches.as_ref()?;
        Some(match matches.width > 0.0 {
            true => format!("Matches: {}", self.figure_and_share(matches.weights, matches.width)),
            false if self.flame.shape.folds_libraries => {
                "No match outside the folded frames".into()
            }
            false => "No match".into(),
        })
    }
}

impl FlameLayout {
    fn label(&mut self, width: i32, words: impl FnOnce() -> (String, String)) -> i32 {
        if width < MIN_LABELLED_BOX {
            return -1;
        }
        self.labels.push(words());
        self.labels.len() as i32 - 1
    }
}
