//! The heaviest sites or functions, as the list beside the graph shows them.

use super::target::stack_token;
use super::words::place;
use super::{FlameView, Graph, Search};
use crate::analysis::flame::Run;
use crate::base::shorten;
use crate::model::{FrameId, StackId, Weight, brief_name};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const MAX_ROWS: usize = 50;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameRanks {
    pub view: FlameView,
    pub list: FlameList,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FlameList {
    Sites,
    Functions,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameRanking {
    rows: Vec<FlameRank>,
    /// With those that are left out.
    count: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlameRank {
    name: String,
    whole_name: String,
    place: String,
    figure: String,
    full_figure: String,
    /// The signed share of the longest bar.
    bar: f64,
    is_suspect: bool,
    /// Of a site's heaviest stack.
    token: Option<String>,
    /// What finds a function's boxes.
    search: String,
}

/// A site or a function, in one run or in both.
struct Entry {
    run: usize,
    frame: FrameId,
    stack: Option<StackId>,
    weights: [Weight; 2],
}

fn entries(list: FlameList, run: usize, Run { analysis, weighed }: &Run) -> Vec<Entry> {
    let entry = |frame, stack, weight| {
        let mut weights = [Weight::default(); 2];
        weights[run] = weight;
        Entry { run, frame, stack, weights }
    };
    match list {
        FlameList::Sites => (analysis.sites(weighed).into_iter())
            .filter_map(|site| {
                let frame = analysis.index.site_of(site.heaviest_stack)?;
                Some(entry(frame, Some(site.heaviest_stack), site.weight))
            })
            .collect(),
        FlameList::Functions => {
            analysis.functions(weighed).iter().map(|it| entry(it.frame, None, it.total)).collect()
        }
    }
}

impl Graph {
    /// Lines move between builds, so a comparison pairs by function. The greatest change is first.
    fn paired(&self, all: Vec<Entry>) -> Vec<Entry> {
        let (mut paired, mut places) = (Vec::<Entry>::new(), FxHashMap::default());
        for entry in all {
            let name = self.flame.runs[entry.run].analysis.index.frame_name(entry.frame);
            let place = *places.entry(name).or_insert(paired.len());
            match paired.get_mut(place) {
                Some(known) => known.weights[entry.run] += entry.weights[entry.run],
                None => paired.push(entry),
            }
        }
        paired.sort_by(|left, right| self.bar(right).abs().total_cmp(&self.bar(left).abs()));
        paired
    }

    fn bar(&self, entry: &Entry) -> f64 {
        let [first, second] = entry.weights.map(|weight| self.size(weight));
        if self.is_comparison() { second - first } else { first }
    }

    pub fn ranking(&self, list: FlameList, view: &FlameView) -> FlameRanking {
        // The later run first, so that a pair takes its line.
        let runs = self.flame.runs.iter().enumerate().rev();
        let mut all: Vec<Entry> = runs.flat_map(|(index, run)| entries(list, index, run)).collect();
        let search = Search::of(view.search.trim());
        all.retain(|entry| {
            let analysis = &self.flame.runs[entry.run].analysis;
            let (name, frame) =
                (analysis.index.frame_name(entry.frame), analysis.stacks().frame(entry.frame));
            let is_folded = matches!(list, FlameList::Functions)
                && !view.shows_libraries
                && analysis.index.is_library(entry.frame);
            // A click on a row searches for its whole name, and must leave the list as it is.
            let is_found =
                matches!(search, Search::Whole(_)) || search.finds(name, frame.file.as_deref());
            is_found && !is_folded
        });
        let all = if self.is_comparison() { self.paired(all) } else { all };
        let longest = all.iter().map(|entry| self.bar(entry).abs()).fold(1.0, f64::max);
        let rows = all.iter().take(MAX_ROWS).map(|entry| self.rank(entry, longest));
        FlameRanking { rows: rows.collect(), count: all.len() }
    }

    fn rank(&self, entry: &Entry, longest: f64) -> FlameRank {
        let analysis = &self.flame.runs[entry.run].analysis;
        let (name, frame) =
            (analysis.index.frame_name(entry.frame), analysis.stacks().frame(entry.frame));
        let is_site = entry.stack.is_some();
        FlameRank {
            name: brief_name(name).into_owned(),
            whole_name: shorten(name, 600).into_owned(),
            place: match frame.file_name() {
                Some(file) if !is_site => file.to_owned(),
                _ => place(analysis, entry.frame, false),
            },
            figure: self.figure(entry.weights),
            full_figure: self.full_figure(entry.weights),
            bar: self.bar(entry) / longest,
            is_suspect: is_site && self.suspects.contains(&(name.clone(), frame.line)),
            token: entry.stack.map(|stack| stack_token(stack, name)),
            search: format!("\"{name}\""),
        }
    }
}
