//! One box of the graph: what a pointer over it shows, its stack, and its neighbours.

use super::layout::Scale;
use super::words::{percent, place};
use super::{FlameView, Graph};
use crate::analysis::flame::NodeId;
use crate::base::{counted, shorten};
use crate::model::{FrameId, Weight, brief_name};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const NAME_CHARACTERS: usize = 600;
const MAX_PLACES: usize = 4;

/// Where the pointer is.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameSpot {
    pub view: FlameView,
    /// As in the layout that is on show.
    span: (f64, f64),
    width: f64,
    depth: usize,
    /// In CSS pixels.
    x: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameBox {
    /// `None` for the box that small functions share.
    token: Option<String>,
    name: String,
    span: (f64, f64),
    /// Each with its share of the box, where there are several.
    places: Vec<(String, String)>,
    /// Labels and figures.
    facts: Vec<(&'static str, String)>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameChoice {
    pub view: FlameView,
    pub token: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameStack {
    /// `None` where the stack holds nothing of what the graph shows.
    chosen: Option<FlameBox>,
    /// Innermost first.
    frames: Vec<FlameFrame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameFrame {
    name: String,
    whole_name: String,
    place: String,
    whole_place: String,
    is_library: bool,
    is_chosen: bool,
}

/// An arrow key.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameMove {
    pub view: FlameView,
    /// The token of the chosen box.
    pub from: Option<String>,
    pub step: FlameStep,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FlameStep {
    Up,
    Down,
    Left,
    Right,
}

impl Graph {
    pub fn box_at(&mut self, spot: &FlameSpot) -> Option<FlameBox> {
        let (begin, end) = spot.span;
        let position = (begin + (end - begin) * spot.x / spot.width) * self.whole_width();
        let trail = self.flame.descend(position, spot.depth);
        let node = *trail.get(spot.depth).filter(|_| self.whole_width() > 0.0)?;
        if let [.., parent, _] = trail[..] {
            let siblings = self.flame.children(parent);
            let slivers =
                self.slivers(&siblings, Scale::new(spot.span, self.whole_width(), spot.width));
            if slivers.contains(&node) && slivers.len() > 1 {
                return Some(self.describe_slivers(slivers));
            }
        }
        Some(self.describe(&trail))
    }

    fn describe_slivers(&self, slivers: Range<NodeId>) -> FlameBox {
        let nodes = || slivers.clone().map(|node| self.flame.node(node));
        let weights = [0, 1].map(|run| nodes().map(|node| node.weights[run]).sum());
        let figure = self.figure_and_share(weights, nodes().map(|node| node.width).sum());
        FlameBox {
            token: None,
            name: counted(slivers.len(), "small function"),
            span: self.span_of(slivers.start, slivers.end - 1),
            places: Vec::new(),
            facts: vec![("Together", figure)],
        }
    }

    /// The last box of a trail.
    fn describe(&mut self, trail: &[NodeId]) -> FlameBox {
        let id = trail[trail.len() - 1];
        let own = self.flame.own_weights(id);
        let (node, name) = (self.flame.node(id), self.flame.name(id));
        let mut facts = vec![("In all", self.figure_and_share(node.weights, node.width))];
        if own != [Weight::default(); 2] && (own != node.weights || name.is_none()) {
            match name {
                None => facts.push(("With no stack", self.full_figure(own))),
                Some(_) if self.flame.shape.is_bottom_up => {}
                Some(_) => facts.push(("Itself", self.full_figure(own))),
            }
        }
        if node.hides_frames {
            facts.push(("Folded", "the library frames that it calls".to_owned()));
        }
        FlameBox {
            token: Some(self.path_token(trail)),
            name: shorten(name.map_or(self.title(), |name| &name.text), NAME_CHARACTERS).into(),
            span: self.span_of(id, id),
            places: self.places(id),
            facts,
        }
    }

    /// Lines move between builds, so a comparison gives those of the later run that has the box.
    fn frames_of(&self, node: NodeId) -> impl Iterator<Item = (usize, FrameId, f64)> {
        let places = &self.flame.node(node).places;
        let run = places.iter().map(|place| place.run).max();
        let of_run = places.iter().filter(move |place| Some(place.run) == run);
        of_run.map(|place| (place.run, place.frame, place.width))
    }

    fn places(&self, node: NodeId) -> Vec<(String, String)> {
        let whole: f64 = self.frames_of(node).map(|(.., width)| width).sum();
        let mut places: Vec<(String, f64)> = Vec::new();
        // The widest come first, and several addresses can lie in one line.
        for (run, frame, width) in self.frames_of(node).take(16 * MAX_PLACES) {
            let text = place(&self.flame.runs[run].analysis, frame, true);
            match places.iter_mut().find(|(known, _)| *known == text) {
                Some((_, sum)) => *sum += width,
                None => places.extend((!text.is_empty()).then_some((text, width))),
            }
        }
        places.sort_by(|left, right| right.1.total_cmp(&left.1));
        let has_several = places.len() > 1;
        let share = |width: f64| if has_several { percent(width / whole) } else { String::new() };
        places.into_iter().take(MAX_PLACES).map(|(text, width)| (text, share(width))).collect()
    }

    /// A whole stack has all its frames. The path to a box has the heaviest line of each function.
    pub fn stack(&mut self, token: &str) -> Option<FlameStack> {
        let target = self.resolve(token)?;
        let chosen = target.lineage().map(|lineage| self.describe(lineage));
        let (frames, chosen_place): (Vec<(usize, FrameId)>, _) = match target.stack {
            Some((run, stack)) => {
                let analysis = &self.flame.runs[run].analysis;
                let frames = || analysis.stacks().walk(stack);
                let site = frames().position(|frame| Some(frame) == analysis.index.site_of(stack));
                (frames().map(|frame| (run, frame)).collect(), site)
            }
            None => {
                let heaviest = target.lineage()?.iter().filter_map(|&it| self.frames_of(it).next());
                let mut frames: Vec<_> = heaviest.map(|(run, frame, _)| (run, frame)).collect();
                if self.flame.shape.is_bottom_up {
                    let last = frames.len().checked_sub(1);
                    (frames, last)
                } else {
                    frames.reverse();
                    (frames, Some(0))
                }
            }
        };
        let word = |(index, (run, frame)): (usize, (usize, FrameId))| {
            let analysis = &self.flame.runs[run].analysis;
            let name = analysis.index.frame_name(frame);
            FlameFrame {
                name: brief_name(name).into_owned(),
                whole_name: shorten(name, NAME_CHARACTERS).into_owned(),
                place: place(analysis, frame, false),
                whole_place: place(analysis, frame, true),
                is_library: analysis.index.is_library(frame),
                is_chosen: Some(index) == chosen_place,
            }
        };
        Some(FlameStack { chosen, frames: frames.into_iter().enumerate().map(word).collect() })
    }

    /// The token of the box that an arrow key leads to. With nothing chosen, any key starts at the
    /// widest box under the root.
    pub fn step(&mut self, from: Option<&str>, step: FlameStep) -> String {
        let target = from.and_then(|token| self.resolve(token));
        let lineage = target.as_ref().and_then(|target| target.lineage());
        let (mut trail, step) = match lineage {
            Some(lineage) => (lineage.to_vec(), step),
            None => (self.flame.follow(&[]), FlameStep::Down),
        };
        match step {
            FlameStep::Up => trail.truncate(trail.len().max(2) - 1),
            FlameStep::Down => trail.extend(self.flame.children(trail[trail.len() - 1]).next()),
            FlameStep::Left => self.step_aside(&mut trail, -1),
            FlameStep::Right => self.step_aside(&mut trail, 1),
        }
        self.path_token(&trail)
    }

    /// To the nearest box on one side, as deep as the present one where the graph allows.
    fn step_aside(&mut self, trail: &mut Vec<NodeId>, side: isize) {
        let length = trail.len();
        let turn = (1..length).rev().find_map(|depth| {
            let neighbour = trail[depth].checked_add_signed(side)?;
            self.flame.children(trail[depth - 1]).contains(&neighbour).then_some((depth, neighbour))
        });
        let Some((depth, neighbour)) = turn else { return };
        trail.truncate(depth);
        let mut next = Some(neighbour);
        while let Some(node) = next.filter(|_| trail.len() < length) {
            trail.push(node);
            let mut children = self.flame.children(node);
            next = if side > 0 { children.next() } else { children.next_back() };
        }
    }
}
