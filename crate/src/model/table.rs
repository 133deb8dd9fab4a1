//! Tables. Rows are produced on demand, so a million of them cost nothing until someone looks.

use super::{TimeRange, Unit};
use serde::Serialize;
use std::cmp::Ordering;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// Left out of a JSON row.
    Missing,
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(Rc<str>),
    /// A figure with its own wording, for a column whose rows differ in unit. JSON and sorting use the figure.
    #[serde(serialize_with = "figure_alone")]
    Worded(Box<Cell>, Rc<str>),
}

fn figure_alone<S: serde::Serializer>(figure: &Cell, _words: &str, serializer: S) -> Result<S::Ok, S::Error> {
    figure.serialize(serializer)
}

impl Cell {
    pub fn worded(figure: impl Into<Self>, words: impl Into<Rc<str>>) -> Self {
        Self::Worded(Box::new(figure.into()), words.into())
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(*value as f64),
            Self::Float(value) => Some(*value),
            Self::Worded(figure, _) => figure.number(),
            _ => None,
        }
    }

    /// Rounded for reading.
    pub fn format(&self, unit: Unit) -> String {
        match self {
            Self::Missing => String::new(),
            Self::Int(value) if matches!(unit, Unit::Id | Unit::Count) => unit.format_exact(*value),
            Self::Int(value) => unit.format(*value as f64),
            Self::Float(value) => unit.format(*value),
            Self::Bool(value) => if *value { "yes" } else { "no" }.to_owned(),
            Self::Text(text) | Self::Worded(_, text) => text.to_string(),
        }
    }

    /// With every digit.
    pub fn format_exact(&self, unit: Unit) -> String {
        match self {
            Self::Int(value) => unit.format_exact(*value),
            Self::Float(value) => unit.format_scaled(*value, unit.scale(0.0), 6),
            Self::Worded(figure, _) if figure.number().is_some() => figure.format_exact(unit),
            _ => self.format(unit),
        }
    }

    /// Numbers by value, text in byte order, and missing cells before both.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Worded(figure, left), Self::Worded(_, right)) if figure.number().is_none() => left.cmp(right),
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            _ => {
                let rank = |cell: &Self| match cell {
                    Self::Missing => f64::NEG_INFINITY,
                    _ => cell.number().unwrap_or(f64::INFINITY),
                };
                rank(self).total_cmp(&rank(other))
            }
        }
    }
}

macro_rules! cell_from {
    ($($source:ty => |$value:ident| $cell:expr),* $(,)?) => {
        $(impl From<$source> for Cell {
            fn from($value: $source) -> Self {
                $cell
            }
        })*
    };
}

cell_from! {
    i64 => |value| Self::Int(value),
    u32 => |value| Self::Int(value.into()),
    u64 => |value| i64::try_from(value).map_or(Self::Float(value as f64), Self::Int),
    usize => |value| (value as u64).into(),
    f64 => |value| Self::Float(value),
    bool => |value| Self::Bool(value),
    &str => |value| Self::Text(value.into()),
    String => |value| Self::Text(value.into()),
    Rc<str> => |value| Self::Text(value),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// `row!["fd", 3_i64]` is a `Vec<Cell>`.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::model::Cell::from($cell)),*] };
}
pub(crate) use row;

/// A column's id in JSON, its label for people, and its unit.
#[derive(Clone, Copy, Debug)]
pub struct Heading(pub &'static str, pub &'static str, pub Unit);

/// Rows in their default order.
pub trait Rows {
    fn count(&self) -> usize;
    fn cell(&self, row: usize, column: usize) -> Cell;
}

impl Rows for Vec<Vec<Cell>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        self[row][column].clone()
    }
}

#[derive(Clone)]
pub struct Table {
    pub id: &'static str,
    pub title: String,
    /// A sentence on how to read it, or nothing.
    pub about: String,
    pub headings: Vec<Heading>,
    /// The column that is also drawn as ranked bars.
    pub bars: Option<usize>,
    /// How many leading columns name a bar; `comm` and `tid` give `comm (tid)`.
    pub name_columns: usize,
    /// A ranking is cut to `--top` rows in JSON too.
    pub is_ranking: bool,
    /// The user asked for this listing, so reports never cut it.
    pub is_listing: bool,
    pub follows_range: bool,
    rows: Rc<dyn Fn(TimeRange) -> Rc<dyn Rows>>,
}

impl Table {
    pub fn new(id: &'static str, title: &str, headings: &[Heading], rows: impl Rows + 'static) -> Self {
        let rows: Rc<dyn Rows> = Rc::new(rows);
        Self { follows_range: false, ..Self::by_range(id, title, headings, move |_| rows.clone()) }
    }

    /// A table that is worked out again for each selected range, or for [`TimeRange::ALL`].
    pub fn by_range(
        id: &'static str,
        title: &str,
        headings: &[Heading],
        rows: impl Fn(TimeRange) -> Rc<dyn Rows> + 'static,
    ) -> Self {
        Self {
            id,
            title: title.to_owned(),
            about: String::new(),
            headings: headings.to_vec(),
            bars: None,
            name_columns: 1,
            is_ranking: false,
            is_listing: false,
            follows_range: true,
            rows: Rc::new(rows),
        }
    }

    pub fn about(self, sentence: impl Into<String>) -> Self {
        Self { about: sentence.into(), ..self }
    }

    pub fn bars(self, column_id: &str) -> Self {
        Self { bars: self.headings.iter().position(|heading| heading.0 == column_id), ..self }
    }

    pub fn rows(&self, range: Option<TimeRange>) -> Rc<dyn Rows> {
        (self.rows)(range.unwrap_or(TimeRange::ALL))
    }

    /// Sorts by one column descending, then by the `ties` columns ascending.
    pub fn rank(mut rows: Vec<Vec<Cell>>, column: usize, ties: &[usize]) -> Vec<Vec<Cell>> {
        rows.sort_by(|left, right| {
            let by_figure = right[column].compare(&left[column]);
            ties.iter().fold(by_figure, |order, &tie| order.then_with(|| left[tie].compare(&right[tie])))
        });
        rows
    }
}
