//! The figures and places of a flame graph, worded.

use super::Graph;
use crate::analysis::stacks::StackAnalysis;
use crate::base::options::Selection;
use crate::base::{Unit, counted};
use crate::model::{FrameId, Measures, Weight};
use crate::present::stacks;

/// A change has this many shades in either direction.
const CHANGE_SHADES: f64 = 4.0;

/// `relay.c:41`, or failing that the module. `is_whole` keeps the folders.
pub fn place(analysis: &StackAnalysis, frame: FrameId, is_whole: bool) -> String {
    let frame = analysis.stacks().frame(frame);
    let file = if is_whole { frame.file.as_deref() } else { frame.file_name() };
    match (file, frame.line, analysis.stacks().module_of(frame)) {
        (Some(file), Some(line), _) => format!("{file}:{line}"),
        (Some(file), None, _) => file.to_owned(),
        (None, _, Some(module)) if is_whole => module.path.to_string(),
        (None, _, Some(module)) => module.name().to_owned(),
        (None, _, None) => String::new(),
    }
}

impl Graph {
    /// Of the later run, in a comparison.
    pub(super) fn analysis(&self) -> &StackAnalysis {
        &self.flame.runs[self.flame.runs.len() - 1].analysis
    }

    fn measures(&self) -> Measures {
        self.analysis().profile.measures
    }

    pub(super) fn title(&self) -> &'static str {
        stacks::title(self.analysis(), self.flame.runs[0].weighed.selection)
    }

    pub(super) fn size(&self, weight: Weight) -> f64 {
        self.measures().size(weight) as f64
    }

    fn amount(&self, weight: Weight) -> String {
        stacks::size_words(self.measures(), weight)
    }

    fn signed(&self, weight: Weight) -> String {
        format!("{}{}", if self.size(weight) > 0.0 { "+" } else { "" }, self.amount(weight))
    }

    /// In few letters: the size, or in a comparison the change.
    pub(super) fn figure(&self, [first, mut second]: [Weight; 2]) -> String {
        if self.is_comparison() {
            second += -first;
            return if self.size(second) == 0.0 { "no change".into() } else { self.signed(second) };
        }
        match self.flame.runs[0].weighed.selection {
            Selection::Growth => self.signed(first),
            _ => self.amount(first),
        }
    }

    /// `600 KiB in 150 blocks`, or `600 KiB → 2 KiB (-598 KiB)`.
    pub(super) fn full_figure(&self, weights: [Weight; 2]) -> String {
        let figure = self.figure(weights);
        match self.measures() {
            _ if self.is_comparison() => {
                format!("{} → {} ({figure})", self.amount(weights[0]), self.amount(weights[1]))
            }
            Measures { has_bytes: true, counted: Some(noun) } if weights[0].count > 0 => {
                format!("{figure} in {}", counted(weights[0].count, noun))
            }
            _ => figure,
        }
    }

    /// With its share of the graph, which means nothing in a comparison.
    pub(super) fn figure_and_share(&self, weights: [Weight; 2], width: f64) -> String {
        let (figure, whole) = (self.full_figure(weights), self.whole_width());
        if self.is_comparison() { figure } else { format!("{figure}, {}", percent(width / whole)) }
    }

    /// From -4, all gone, to 4, all new. Outside a comparison, only what shrank has a shade.
    pub(super) fn change(&self, weights: [Weight; 2]) -> i32 {
        let [first, second] = weights.map(|weight| self.size(weight));
        if !self.is_comparison() {
            return if first < 0.0 { -2 } else { 0 };
        }
        let share = (second - first) / first.abs().max(second.abs()).max(1.0);
        // Below one part in fifty, two runs of one program differ by chance.
        let shade = ((share.abs().min(1.0) - 0.02).max(0.0) * CHANGE_SHADES).ceil();
        shade.copysign(share) as i32
    }
}

pub fn percent(share: f64) -> String {
    match share * 100.0 {
        tiny if tiny > 0.0 && tiny < 0.05 => "under 0.1%".to_owned(),
        percent => Unit::Percent.format(percent),
    }
}
