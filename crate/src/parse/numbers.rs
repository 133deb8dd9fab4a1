//! Reads `5120 MiB`, `84,25` and `1,234,567`.

use std::borrow::Cow;

/// Far above any measurement, and far enough below `f64::MAX` that no sum or product overflows.
const GREATEST: f64 = 1e30;
const SPACERS: [char; 4] = [' ', '\'', '\u{a0}', '\u{202f}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// The decimal mark, and the one that groups thousands beside it.
    fn characters(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }

    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// The digits after this decimal mark.
    pub fn decimals(self, cell: &str) -> &str {
        let after = cell.split_once(self.characters().0).map_or("", |(_, after)| after);
        &after[..after.bytes().take_while(u8::is_ascii_digit).count()]
    }

    /// Whether this mark is in `cell`, and could as well group its thousands.
    pub fn may_group(self, cell: &str) -> bool {
        self.decimals(cell).len() == 3 && is_number(cell) && Self::shown_by(cell).is_none()
    }

    /// The only mark with which `cell` is a number.
    pub fn shown_by(cell: &str) -> Option<Self> {
        match [Self::Point, Self::Comma].map(|mark| parse(cell, mark).is_some()) {
            [true, false] => Some(Self::Point),
            [false, true] => Some(Self::Comma),
            _ => None,
        }
    }
}

/// The ways in which samplers say that they have no value.
pub fn is_missing(cell: &str) -> bool {
    let words = [
        "",
        "-",
        "--",
        "?",
        "na",
        "n/a",
        "#n/a",
        "nan",
        "-nan",
        "null",
        "none",
        "nil",
        "undefined",
        "<na>",
    ];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
        || (cell.starts_with('[') && cell.ends_with(']'))
}

/// `#N/A`, `#DIV/0!`, their translations, and the `####` of a column that is too narrow.
pub fn is_sheet_error(cell: &str) -> bool {
    let Some(word) = cell.strip_prefix('#') else { return false };
    ["N/A", "NV", "N/D", "N/B"].contains(&word)
        || (word.ends_with(['!', '?'])
            && !word.contains(|letter: char| letter.is_lowercase() || letter == ' '))
        || (word.len() > 1 && word.bytes().all(|byte| byte == b'#'))
}

pub fn is_number(cell: &str) -> bool {
    [Mark::Point, Mark::Comma].into_iter().any(|mark| parse(cell, mark).is_some())
}

/// The number, and the unit written after it.
#[inline]
pub fn parse(cell: &str, mark: Mark) -> Option<(f64, &str)> {
    let (digits, unit) = plain_digits(cell, mark)?;
    digits.parse().ok().filter(|number: &f64| number.abs() < GREATEST).map(|number| (number, unit))
}

/// As [`parse`], with the number still as text, in Rust's spelling.
#[inline]
pub fn plain_digits(cell: &str, mark: Mark) -> Option<(Cow<'_, str>, &str)> {
    // docker stats writes the size in use and then its limit: `1.5GiB / 7.6GiB`.
    let is_of_limit =
        |(used, limit): &(&str, &str)| used.trim_end().ends_with('B') && limit.ends_with('B');
    let cell = cell.split_once('/').filter(is_of_limit).map_or(cell, |(used, _)| used.trim_end());
    let (number, unit) = cell.split_at(cell.bytes().rposition(|byte| byte.is_ascii_digit())? + 1);
    if !unit.chars().all(|letter| {
        letter.is_alphabetic() || matches!(letter, '%' | '/' | '°') || SPACERS.contains(&letter)
    }) {
        return None;
    }
    let ((decimal, grouping), unit) = (mark.characters(), unit.trim_start());
    if number.bytes().all(|byte| byte.is_ascii_digit() || (byte == b'.' && mark == Mark::Point)) {
        return Some((number.into(), unit));
    }
    let (whole, fraction) =
        number.split_once(decimal).map_or((number, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> =
        whole.split(|character| character == grouping || SPACERS.contains(&character)).collect();
    if let [first, rest @ ..] = groups.as_slice()
        && !rest.is_empty()
    {
        let first = first.trim_start_matches(['-', '+']);
        let is_group =
            |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !(1..=3).contains(&first.len()) || first.starts_with('0') || !rest.iter().all(is_group) {
            return None;
        }
    }
    let fraction = fraction.map_or(String::new(), |digits| format!(".{digits}"));
    Some(((groups.concat() + &fraction).into(), unit))
}

#[cfg(test)]
mod tests;
