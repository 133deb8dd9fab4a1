//! The shape of an outline, as the page receives it.

use crate::analysis::Answer;
use crate::base::options::OptionSpec;
use crate::model::{Guess, Scope, SourceLine, Statement};
use crate::present::{Group, Style};
use crate::query::flame::FlameInfo;
use serde::Serialize;

/// Nanoseconds from time zero, both ends included.
type Span = (i64, i64);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    pub name: String,
    pub description: String,
    pub duration: i64,
    pub selection: Option<Span>,
    pub has_dates: bool,
    /// In nanoseconds since 1970, where the trace has dates.
    pub started_at: Option<i64>,
    pub clock: Option<&'static str>,
    pub answer: Answer,
    /// The answer where no card gives one, and whether it is good.
    pub all_clear: Option<(Statement, bool)>,
    #[cfg_attr(test, ts(type = "[FindingInfo, ...FindingInfo[]][]"))]
    pub cards: Vec<Vec<FindingInfo>>,
    pub figures: Vec<Figure>,
    pub gutter: f64,
    pub axis_height: f64,
    pub warm_up: Option<i64>,
    pub panels: Vec<PanelInfo>,
    pub groups: Vec<Group>,
    pub group: Option<String>,
    pub group_noun: &'static str,
    pub tables: Vec<TableInfo>,
    pub notes: Vec<String>,
    /// When each of the view's notes is, in words.
    pub note_times: Vec<String>,
    pub guesses: Vec<Guess>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub excerpt: Option<Vec<SourceLine>>,
    pub options: Vec<OptionSpec>,
    /// Of the options that say how a file is read.
    pub reading_keys: Vec<&'static str>,
    pub warnings: Vec<String>,
    pub warning_count: u64,
    pub snapshots: Option<SnapshotsInfo>,
    pub flame: Option<FlameInfo>,
    /// `None` where there are no stacks to name.
    pub symbols: Option<SymbolsInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SymbolsInfo {
    /// Which of the user's modules lack them, in a sentence or two.
    pub shortfall: Option<String>,
    /// The files that named something.
    pub files: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Figure {
    pub label: &'static str,
    pub value: String,
    pub exact: String,
    pub remark: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Warning,
    Info,
    Good,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FindingInfo {
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
    pub series: Option<String>,
    pub panel: Option<PanelKey>,
    pub evidence: Option<Span>,
    pub table: Option<&'static str>,
    /// Names its stack in the flame graph.
    pub stack: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PanelKey {
    pub id: String,
    pub metric: String,
    pub group: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PanelInfo {
    pub id: String,
    pub metric: String,
    pub title: String,
    pub is_open: bool,
    pub is_heat_map: bool,
    pub height: f64,
    /// How many lanes or heat map rows it has.
    pub rows: usize,
    pub series: Vec<SeriesInfo>,
    pub alternative: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SeriesInfo {
    pub id: String,
    pub label: String,
    pub colour: String,
    pub style: Style,
    pub is_shown: bool,
    /// Its verdict in words, if that is a cause for concern.
    pub badge: Option<&'static str>,
    pub summary: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableInfo {
    pub id: &'static str,
    pub title: String,
    pub about: String,
    pub follows_range: bool,
    pub columns: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SelectionInfo {
    pub label: String,
    pub tables: Vec<TableInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SnapshotsInfo {
    pub noun: &'static str,
    pub list: Vec<SnapshotInfo>,
    pub kinds: Vec<&'static str>,
    pub scopes: Vec<Scope>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SnapshotInfo {
    pub time: i64,
    pub detail: &'static str,
    pub label: String,
}
