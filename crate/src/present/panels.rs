//! Gives each family of metrics a panel, and each series a line in it.

use super::Lane;
use crate::base::{Unit, shorten, sorted_by};
use crate::model::metrics::{GENERAL_FAMILIES, SUBJECT};
use crate::model::{Family, Harm, Recording, Relevance, Sampling, Series};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ops::Deref;

/// Of the panels of a user's own log, those past this many start folded.
const OPEN_PANELS: usize = 5;
/// In a family with a long tail, further lines start switched off.
const SHOWN_LINES: usize = 10;
/// A subject's name is cut to this many characters in a sentence.
const MAX_NAME_CHARACTERS: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Steps,
    Line,
    Dots,
    /// Dashed steps in the colour of the parent series, which they bound.
    Limit,
    /// A stem from zero at each point.
    Stems,
    /// Steps with a cross wherever the level changes.
    Crosses,
}

impl From<Sampling> for Style {
    fn from(sampling: Sampling) -> Self {
        match sampling {
            Sampling::Held => Self::Steps,
            Sampling::Sampled => Self::Line,
            Sampling::PerEvent => Self::Dots,
            Sampling::Delta => Self::Stems,
            Sampling::Tally => Self::Crosses,
            Sampling::Limit => Self::Limit,
        }
    }
}

/// A series as it is shown.
#[derive(Clone)]
pub struct Line {
    pub series: Series,
    /// Its name in the panel's legend.
    pub label: String,
    /// Its name in a sentence or away from its panel: "Resident memory of Renderer (8818)".
    pub phrase: String,
    pub style: Style,
    /// Off in the legend until the user turns it on.
    pub is_hidden: bool,
    /// Drawn pale in its parent's colour, as the earlier run of a comparison is.
    pub is_pale: bool,
}

impl Deref for Line {
    type Target = Series;

    fn deref(&self) -> &Series {
        &self.series
    }
}

impl Line {
    fn new(series: &Series, is_hidden: bool) -> Self {
        let (label, phrase, style) = (label(series), phrase(series), series.metric.sampling.into());
        Self { series: series.clone(), label, phrase, style, is_hidden, is_pale: false }
    }

    pub fn unit(&self) -> Unit {
        self.metric.unit
    }
}

fn label(Series { metric, subject, .. }: &Series) -> String {
    match subject.as_ref().filter(|_| !metric.family.is_per_subject) {
        None => metric.label.to_string(),
        Some(subject) if metric.label.is_empty() => subject.name.clone(),
        Some(subject) if metric.label.contains(SUBJECT) => {
            metric.label.replace(SUBJECT, &subject.name)
        }
        Some(subject) => format!("{}, {}", metric.label, subject.name),
    }
}

pub fn phrase(Series { metric, subject, .. }: &Series) -> String {
    let Some(subject) = subject else { return metric.phrase.to_string() };
    let name = shorten(&subject.name, MAX_NAME_CHARACTERS);
    if metric.phrase.contains(SUBJECT) {
        return metric.phrase.replace(SUBJECT, &name);
    }
    format!("{} {} {name}", metric.phrase, if metric.family.is_per_subject { "in" } else { "of" })
}

#[derive(Clone)]
pub struct Panel {
    /// Unique in its trace. `--metric` takes it, or its part before the first dot.
    pub id: String,
    pub title: String,
    /// The unit of every line in it.
    pub unit: Unit,
    pub lines: Vec<Line>,
    pub lanes: Vec<Lane>,
    /// Shown only while this [`Group`] is the chosen one.
    pub group: Option<String>,
    /// Folded away until the user opens it.
    pub is_hidden: bool,
}

impl Panel {
    pub fn new(id: String, title: String, unit: Unit) -> Self {
        Self {
            id,
            title,
            unit,
            lines: Vec::new(),
            lanes: Vec::new(),
            group: None,
            is_hidden: false,
        }
    }

    /// The panel that `series` belongs in, still empty.
    fn around(series: &Series) -> Self {
        let (family, unit) = (&series.metric.family, series.metric.unit);
        let panel = match series.subject.as_ref().filter(|_| family.is_per_subject) {
            None => Self::new(family.id.to_string(), family.name.to_string(), unit),
            Some(subject) => {
                let (start, rest) = family.id_parts();
                let id = format!("{start}.{}{rest}", subject.id);
                let title = format!("{}, {}", family.name, subject.name);
                Self { group: Some(subject.id.clone()), ..Self::new(id, title, unit) }
            }
        };
        Self { is_hidden: family.relevance == Relevance::Secondary, ..panel }
    }

    /// What a view calls it: the same panel of another group then opens in its place.
    pub fn view_key(&self) -> String {
        match &self.group {
            Some(group) => self.id.replacen(&format!(".{group}"), "", 1),
            None => self.id.clone(),
        }
    }

    /// Its id up to the first dot.
    pub fn metric(&self) -> &str {
        self.id.split('.').next().unwrap_or(&self.id)
    }

    pub fn is_judged(&self) -> bool {
        self.lines.iter().any(|line| line.harm() != Harm::None)
    }

    fn family(&self) -> &Family {
        &self.lines[0].metric.family
    }
}

/// A set of panels of which one is shown at a time: those of one process.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Group {
    pub id: String,
    pub label: String,
}

pub fn groups(recording: &Recording) -> Vec<Group> {
    let processes = recording.processes.iter();
    processes.map(|process| Group { id: process.id.clone(), label: process.name.clone() }).collect()
}

/// In the order in which the recording first has them, unless it leaves the ranking to its data.
pub fn of(recording: &Recording, derived: &[Series]) -> Vec<Panel> {
    let (mut panels, mut places) = (Vec::<Panel>::new(), FxHashMap::default());
    for series in recording.series.iter().chain(derived) {
        let family = &series.metric.family;
        let owner = series.subject.as_ref().filter(|_| family.is_per_subject);
        let place =
            *places.entry((&family.id, owner.map(|owner| &owner.id))).or_insert(panels.len());
        if place == panels.len() {
            panels.push(Panel::around(series));
        }
        let lines = &mut panels[place].lines;
        lines.push(Line::new(series, family.has_long_tail && lines.len() >= SHOWN_LINES));
    }
    // Most panels of a trace with thousands of processes have a line or two.
    panels.iter_mut().for_each(|panel| panel.lines.shrink_to_fit());
    let is_unranked = |panel: &Panel| panel.family().relevance == Relevance::Unranked;
    let (unranked, mut panels): (Vec<Panel>, Vec<Panel>) =
        panels.into_iter().partition(is_unranked);
    for mut panel in ranked_by_data(unranked) {
        let is_still = !panel.lines.iter().any(|line| line.moves());
        panel.is_hidden = !panels.is_empty() && (panels.len() >= OPEN_PANELS || is_still);
        panels.push(panel);
    }
    panels
}

fn ranked_by_data(panels: Vec<Panel>) -> Vec<Panel> {
    sorted_by(panels, |panel| {
        let general = GENERAL_FAMILIES.iter().position(|family| family.id == panel.family().id);
        [(!panel.is_judged()).into(), general.unwrap_or(GENERAL_FAMILIES.len()) as i64, 0]
    })
}
