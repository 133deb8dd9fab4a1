//! The page's questions about the flame graph, and the lists beside it.

mod details;
mod layout;
mod ranking;
mod target;
#[cfg(test)]
mod tests;
mod words;

pub use details::{FlameChoice, FlameMove, FlameSpot};
pub use layout::FlameWindow;
pub use ranking::FlameRanks;
pub use target::site_token;
#[cfg(test)]
pub use {
    details::{FlameBox, FlameStack},
    layout::FlameLayout,
    ranking::FlameRanking,
};

use crate::analysis::flame::{Flame, Matches, Name, Run, Shape};
use crate::base::options::Selection;
use crate::base::{Refusal, Result, TimeRange};
use crate::model::Severity;
use crate::present::combine::Mode;
use crate::present::{Presentation, stacks};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// What the toolbar offers.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameInfo {
    /// Each value of the `stacks` option that the traces can answer, with its label.
    measures: Vec<(&'static str, &'static str)>,
    measure: &'static str,
    is_comparison: bool,
    follows_range: bool,
}

/// A part of every question. The measure and the range are among the options.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameView {
    is_bottom_up: bool,
    shows_libraries: bool,
    /// A part of a function's or a file's name, or in quotes a function's whole name.
    search: String,
}

/// The traces whose stacks are shown: both of a comparison, or else the first that has any.
fn sources(parts: &[Presentation], mode: Mode) -> Vec<&Presentation> {
    let with_stacks = parts.iter().filter(|part| part.assessment.stacks.is_some());
    let mut sources: Vec<_> = with_stacks.take(if mode == Mode::Compare { 2 } else { 1 }).collect();
    let has_bytes =
        |part: &Presentation| Some(part.assessment.stacks.as_ref()?.profile.measures.has_bytes);
    if let [before, after] = sources[..]
        && has_bytes(before) != has_bytes(after)
    {
        // Bytes and counts cannot share an axis.
        sources.remove(0);
    }
    sources
}

/// The measures that every source knows, and the one to show.
fn measures(sources: &[&Presentation]) -> Option<(Vec<Selection>, Selection)> {
    let analyses = || sources.iter().filter_map(|part| part.assessment.stacks.as_ref());
    let last = analyses().next_back()?;
    let mut known = last.selections();
    known.retain(|measure| analyses().all(|it| it.selections().contains(measure)));
    let shown = if known.contains(&last.selection) { last.selection } else { Selection::Live };
    Some((known, shown))
}

pub fn info(parts: &[Presentation], mode: Mode) -> Option<FlameInfo> {
    let sources = sources(parts, mode);
    let (known, shown) = measures(&sources)?;
    let analysis = sources.last()?.assessment.stacks.as_ref()?;
    let mut measures: Vec<_> =
        known.into_iter().map(|it| (it.key(), stacks::title(analysis, it))).collect();
    // A single snapshot is its own peak.
    measures.dedup_by_key(|(_, label)| *label);
    let measure =
        if measures.iter().any(|it| it.0 == shown.key()) { shown } else { Selection::Live };
    let (is_comparison, follows_range) = (sources.len() == 2, analysis.follows_range());
    Some(FlameInfo { measures, measure: measure.key(), is_comparison, follows_range })
}

/// The graph of the last question, which the next is likely to be about too.
#[derive(Default)]
pub struct Cache(Option<Graph>);

pub struct Graph {
    flame: Flame,
    /// By run.
    ranges: Vec<TimeRange>,
    /// The function and the line of each site that a warning names.
    suspects: FxHashSet<(Rc<str>, Option<u32>)>,
    search: String,
    matches: Option<Matches>,
}

impl Cache {
    pub fn graph(
        &mut self,
        parts: &[Presentation],
        mode: Mode,
        view: &FlameView,
    ) -> Result<&mut Graph> {
        let sources = sources(parts, mode);
        let (_, measure) =
            measures(&sources).ok_or_else(|| Refusal::new("it has no call stacks"))?;
        let shape =
            Shape { is_bottom_up: view.is_bottom_up, folds_libraries: !view.shows_libraries };
        let ranges: Vec<_> =
            sources.iter().map(|it| it.selection().unwrap_or(TimeRange::ALL)).collect();
        let analyses = || sources.iter().filter_map(|part| part.assessment.stacks.as_ref());
        self.0.take_if(|Graph { flame, ranges: known, .. }| {
            let is_same = |(run, analysis): (&Run, _)| {
                Rc::ptr_eq(&run.analysis, analysis) && run.weighed.selection == measure
            };
            flame.shape != shape
                || *known != ranges
                || !flame.runs.iter().zip(analyses()).all(is_same)
        });
        let graph = self.0.get_or_insert_with(|| {
            let runs = analyses().zip(&ranges).map(|(analysis, range)| Run {
                analysis: analysis.clone(),
                weighed: analysis.weigh(measure, *range),
            });
            let flame = Flame::new(runs.collect(), shape);
            let findings = sources.last().into_iter().flat_map(|part| &part.findings);
            let sites =
                findings.filter(|it| it.severity == Severity::Warning).flat_map(|it| &it.site);
            let suspects = sites.map(|site| (site.function.clone(), site.line)).collect();
            Graph { flame, ranges, suspects, search: String::new(), matches: None }
        });
        graph.search_for(view.search.trim());
        Ok(graph)
    }
}

impl Graph {
    fn search_for(&mut self, text: &str) {
        if self.search != text {
            text.clone_into(&mut self.search);
            let search = Search::of(text);
            let is_wanted = |name: &Name| search.finds(&name.text, name.file.as_deref());
            self.matches = (!text.is_empty()).then(|| Matches::find(&self.flame, is_wanted));
        }
    }

    fn is_comparison(&self) -> bool {
        self.flame.runs.len() == 2
    }
}

enum Search<'a> {
    Whole(&'a str),
    /// In lower case.
    Part(String),
}

impl<'a> Search<'a> {
    fn of(text: &'a str) -> Self {
        let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        quoted.map_or_else(|| Self::Part(text.to_lowercase()), Self::Whole)
    }

    fn finds(&self, function: &str, file: Option<&str>) -> bool {
        match self {
            Self::Whole(name) => function == *name,
            Self::Part(part) => {
                // Without its folders, which every file of a project shares.
                let file = file.and_then(|path| path.rsplit(['/', '\\']).next());
                [Some(function), file].iter().flatten().any(|it| it.to_lowercase().contains(part))
            }
        }
    }
}
