//! One value of a table or a total.

use super::Unit;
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
    /// A figure with its own wording, for a column whose rows differ in unit. JSON and sorting use
    /// the figure.
    #[serde(serialize_with = "figure_alone")]
    Worded(Box<Cell>, Rc<str>),
}

fn figure_alone<S: serde::Serializer>(
    figure: &Cell,
    _words: &str,
    serializer: S,
) -> Result<S::Ok, S::Error> {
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
            (Self::Worded(figure, left), Self::Worded(_, right)) if figure.number().is_none() => {
                left.cmp(right)
            }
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
    ($($cell:expr),* $(,)?) => { vec![$($crate::base::Cell::from($cell)),*] };
}
pub(crate) use row;
