//! What a cell holds.

use crate::parse::dates::{Moment, spelled_out};
use crate::parse::numbers;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Also a column that is empty so far.
    Number,
    Moment(Moment),
    Text,
}

impl Kind {
    /// `None` for a missing value.
    pub fn of(cell: &str) -> Option<Self> {
        if spelled_out(cell).is_some() {
            return Some(Self::Moment(Moment::DateAndTime));
        }
        let moment = || Moment::of(cell).map_or(Self::Text, Self::Moment);
        (!numbers::is_missing(cell))
            .then(|| if numbers::is_number(cell) { Self::Number } else { moment() })
    }
}
