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
        (!numbers::is_missing(cell)).then(|| match cell {
            _ if is_plainly_text(cell) => Self::Text,
            _ if numbers::is_number(cell) => Self::Number,
            _ => moment(),
        })
    }
}

/// A quick test that spares most words the slow ones. No number starts with a letter, and a date has
/// several numbers, or one of eight digits.
fn is_plainly_text(cell: &str) -> bool {
    let bytes = cell.as_bytes();
    let first = bytes.iter().position(u8::is_ascii_digit).unwrap_or(bytes.len());
    let digits = bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let has_one_short_number =
        digits < 8 && !bytes[first + digits..].iter().any(u8::is_ascii_digit);
    first == bytes.len() || (bytes[0].is_ascii_alphabetic() && has_one_short_number)
}
