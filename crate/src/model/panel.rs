//! What is drawn: panels of series, or of lanes of spans.

use crate::base::Unit;
use crate::store::{Column, Points};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// A level that holds until the next point.
    Steps,
    /// Samples of something that also changes between them.
    Line,
    /// Separate measurements.
    Dots,
    /// Dashed steps in the colour of the parent series, which they bound.
    Limit,
    /// A stem from zero at each point.
    Stems,
    /// Steps with a cross wherever the level changes.
    Crosses,
}

/// Whether the growth rule applies. A change below `least`, in the series' unit, is never growth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Limits, loads, the tracer's own overhead, unknown counters.
    Unjudged,
    Rising {
        least: f64,
    },
    /// Available memory.
    Falling {
        least: f64,
    },
}

#[derive(Clone)]
pub struct Series {
    /// `panel/name`, the key in the JSON report.
    pub id: String,
    /// Its name in the panel's legend.
    pub label: String,
    /// Its name in a sentence or away from its panel: "Resident memory of Renderer (8818)".
    pub subject: String,
    pub unit: Unit,
    pub points: Points,
    pub style: Style,
    pub role: Role,
    /// The id of the series that this one is a part or a limit of.
    pub parent: Option<String>,
    /// Findings of one cause share a card. By default a series is its own cause.
    pub cause: Option<String>,
    pub pid: Option<i64>,
    /// Pairs it with the same series of another run, where the id holds a pid. By default the id.
    pub match_key: Option<String>,
    /// The samples that growth is judged on, where not all can be compared with each other.
    pub comparable: Option<Points>,
    /// The id of a count that the crosshair shows beside the value, and what it counts.
    pub companion: Option<(String, &'static str)>,
    /// A sentence that a growth finding on this series ends with.
    pub advice: Option<String>,
    /// Lost events could fake its growth. Unless it is known to leak, growth is then only
    /// `live_at_end`.
    pub is_doubtful: bool,
    /// Ascending indexes of the points that follow missing samples; no line leads to them.
    pub gaps: Vec<usize>,
    /// The sum of its panel's other series, drawn in neutral colour.
    pub is_total: bool,
    /// Off in the legend until the user turns it on.
    pub is_hidden: bool,
    /// Drawn pale in its parent's colour, as the earlier run of a comparison is.
    pub is_pale: bool,
    /// Where its last level stops holding, if before the end of the trace.
    pub ends_at: Option<i64>,
}

impl Series {
    /// Steps, never judged. The id is `prefix/name`.
    pub fn new(prefix: &str, name: &str, unit: Unit, points: Points) -> Self {
        let id = format!("{prefix}/{name}");
        Self {
            subject: id.clone(),
            id,
            label: name.to_owned(),
            unit,
            points,
            style: Style::Steps,
            role: Role::Unjudged,
            parent: None,
            cause: None,
            pid: None,
            match_key: None,
            comparable: None,
            companion: None,
            advice: None,
            is_doubtful: false,
            gaps: Vec::new(),
            is_total: false,
            is_hidden: false,
            is_pale: false,
            ends_at: None,
        }
    }
}

type NameList = Rc<[Rc<str>]>;

/// One row of a timeline. Spans ascend by start and may overlap.
#[derive(Clone)]
pub struct Lane {
    pub name: Rc<str>,
    pub starts: Rc<Column>,
    pub ends: Rc<Column>,
    /// Where a lane gathers several tasks: each span's index into the list of their names.
    pub span_names: Option<(Rc<Column>, NameList)>,
}

#[derive(Clone)]
pub struct Panel {
    /// Unique in its trace. `--metric` takes it, or its part before the first dot.
    pub id: String,
    pub title: String,
    /// The unit of every series in it.
    pub unit: Unit,
    pub series: Vec<Series>,
    pub lanes: Vec<Lane>,
    /// Shown only while this [`Group`](super::Group) is the chosen one.
    pub group: Option<String>,
    /// Folded away until the user opens it.
    pub is_hidden: bool,
}

impl Panel {
    pub fn new(id: &str, title: &str, unit: Unit, series: Vec<Series>) -> Self {
        Self {
            id: id.to_owned(),
            title: title.to_owned(),
            unit,
            series,
            lanes: Vec::new(),
            group: None,
            is_hidden: false,
        }
    }

    /// What a view calls it: the same panel of another group then opens in its place.
    pub fn view_key(&self) -> String {
        self.group
            .as_ref()
            .map_or_else(|| self.id.clone(), |group| self.id.replacen(&format!(".{group}"), "", 1))
    }

    /// Its id up to the first dot.
    pub fn metric(&self) -> &str {
        self.id.split('.').next().unwrap_or(&self.id)
    }

    pub fn timeline(id: &str, title: &str, lanes: Vec<Lane>) -> Self {
        Self { lanes, ..Self::new(id, title, Unit::Ns, Vec::new()) }
    }
}
