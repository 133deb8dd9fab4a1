//! A number as a log writes it, with its unit.

use crate::base::Unit;
use crate::parse::choices::unit_ns;
use crate::parse::numbers::{self, Mark};
use crate::parse::sizes::{KIB, Measure};

const GROUPING: [char; 3] = ['\'', '\u{a0}', '\u{202f}'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    #[default]
    Plain,
    Percent,
    /// A power of 1,024 bytes or, if it is loose as `MB` is, perhaps of 1,000.
    Size {
        power: u8,
        is_loose: bool,
    },
}

impl Scale {
    pub const BYTES: Self = Self::power(0);
    pub const KIB: Self = Self::power(1);
    pub const MIB: Self = Self::power(2);
    pub const GIB: Self = Self::power(3);

    const fn power(power: u8) -> Self {
        Self::Size { power, is_loose: false }
    }

    pub fn written(word: &str) -> Option<Self> {
        let Measure { unit, factor } = Measure::written(word)?;
        let (power, is_loose) = (factor.log(KIB).round() as u8, Measure::is_loose(word));
        Some(if unit == Unit::Percent { Self::Percent } else { Self::Size { power, is_loose } })
    }

    pub fn is_size(self) -> bool {
        matches!(self, Self::Size { .. })
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::Plain { other } else { self }
    }

    pub fn measure(self, is_decimal: bool) -> Measure {
        match self {
            Self::Plain => Measure::NUMBER,
            Self::Percent => Measure::PERCENT,
            Self::Size { power, is_loose } => {
                let base: f64 = if is_loose && is_decimal { 1000.0 } else { KIB };
                Measure { unit: Unit::Bytes, factor: base.powi(power.into()) }
            }
        }
    }
}

/// What a number shows of its writer's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Whole,
    Shows(Mark),
    /// `1,234` or `1.234`: the mark in it may also group thousands.
    Open(Mark),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// Where the spelling is open, as if the decimal mark were a point.
    pub number: f64,
    pub spelling: Spelling,
    /// As written after it.
    pub scale: Scale,
}

/// What starts with a digit.
pub enum Reading {
    Figure(Figure),
    /// In nanoseconds.
    Duration(f64),
    /// A rate, an address, a version or a word.
    Other,
}

impl Figure {
    pub fn plain(number: f64) -> Self {
        Self { number, spelling: Spelling::Whole, scale: Scale::Plain }
    }

    /// A cell or a string that is one figure and nothing else.
    pub fn of(text: &str) -> Option<Self> {
        // macOS's top ends a size in the sign of its change.
        let text = text.trim().trim_end_matches(['+', '-']);
        match text.starts_with(|first: char| first.is_ascii_digit()).then(|| read(text, true))? {
            (Reading::Figure(figure), length) if length == text.len() => Some(figure),
            _ => None,
        }
    }

    pub fn number_with(self, mark: Mark) -> f64 {
        match (self.spelling, mark) {
            (Spelling::Open(Mark::Comma), Mark::Comma) => self.number / 1000.0,
            (Spelling::Open(Mark::Point), Mark::Comma) => (self.number * 1000.0).round(),
            _ => self.number,
        }
    }

    fn spelled(digits: &str) -> Option<Self> {
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return digits.parse().ok().filter(|number| *number < 1e20).map(Self::plain);
        }
        let read = |mark| numbers::parse(digits, mark).map(|(number, _)| number);
        let (number, spelling) = match (read(Mark::Point), read(Mark::Comma)) {
            (Some(number), Some(other)) if number == other => (number, Spelling::Whole),
            (Some(number), Some(_)) if digits.contains(',') => {
                (number, Spelling::Open(Mark::Comma))
            }
            (Some(number), Some(_)) => (number, Spelling::Open(Mark::Point)),
            (Some(number), None) => (number, Spelling::Shows(Mark::Point)),
            (None, number) => (number?, Spelling::Shows(Mark::Comma)),
        };
        Some(Self { number, spelling, scale: Scale::Plain })
    }
}

/// What `text` starts with, and its length. Blanks group digits only where nothing else can follow.
pub fn read(text: &str, may_group_by_blanks: bool) -> (Reading, usize) {
    let length = number_length(text, may_group_by_blanks);
    let rest = &text[length..];
    let spaced = rest.strip_prefix([' ', '\u{a0}', '\u{202f}']).unwrap_or(rest);
    let letters = match spaced.starts_with('%') {
        true => 1,
        false => spaced.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(spaced.len()),
    };
    let (word, after) = spaced.split_at(letters);
    let (is_glued, end) = (spaced.len() == rest.len(), text.len() - after.len());
    let Some(figure) = Figure::spelled(&text[..length]) else { return (Reading::Other, length) };
    // In `iter 5 MB=12`, the word is the next number's label.
    if word.is_empty() || (!is_glued && after.starts_with('=')) {
        return (Reading::Figure(figure), length);
    }
    let scale = Scale::written(word).filter(|_| word != "ms" && word != "ks");
    let is_rate = after.starts_with('/') && after[1..].starts_with(char::is_alphabetic);
    match scale {
        Some(_) if is_rate => (Reading::Other, end),
        Some(scale) => (Reading::Figure(Figure { scale, ..figure }), end),
        // top's terabytes.
        None if word == "t" && is_glued => {
            (Reading::Figure(Figure { scale: Scale::power(4), ..figure }), end)
        }
        None => match unit_ns(word).filter(|_| is_glued || !after.starts_with(':') || word == "ms")
        {
            Some(each_ns) => (Reading::Duration(figure.number * each_ns as f64), end),
            None if is_glued => (Reading::Other, end),
            None => (Reading::Figure(figure), length),
        },
    }
}

fn number_length(text: &str, may_group_by_blanks: bool) -> usize {
    let digits = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    let may_group = end <= 3;
    while let Some(mark) = text[end..].chars().next() {
        let after = end + mark.len_utf8();
        let count = digits(after);
        let groups = GROUPING.contains(&mark) || (mark == ' ' && may_group_by_blanks);
        match mark {
            '.' | ',' if count > 0 => end = after + count,
            _ if groups && may_group && count == 3 => end = after + count,
            'e' | 'E' if text[after..].starts_with(['+', '-']) && digits(after + 1) > 0 => {
                return after + 1 + digits(after + 1);
            }
            _ => break,
        }
    }
    end
}
