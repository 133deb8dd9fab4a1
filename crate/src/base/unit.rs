//! Units, and how people read and type them. Every figure on the page or in a report is worded
//! here.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Bytes,
    Count,
    Pages,
    /// A duration.
    Ns,
    /// A moment, in nanoseconds from time zero.
    Time,
    Percent,
    /// A measurement whose unit is not known.
    Number,
    /// A number that names something, such as a pid.
    Id,
    Text,
}

const KIB: f64 = 1024.0;
pub const MIB: f64 = KIB * KIB;
const SIZE_STEPS: [(f64, &str); 6] = [
    (1.0, "B"),
    (KIB, "KiB"),
    (KIB * KIB, "MiB"),
    (KIB * KIB * KIB, "GiB"),
    (KIB * KIB * KIB * KIB, "TiB"),
    (KIB * KIB * KIB * KIB * KIB, "PiB"),
];
const DURATION_STEPS: [(f64, &str); 7] = [
    (1.0, "ns"),
    (1e3, "µs"),
    (1e6, "ms"),
    (1e9, "s"),
    (6e10, "min"),
    (3.6e12, "h"),
    (8.64e13, "days"),
];

/// `1 page`, `2 pages`.
fn agreeing<'a>(symbol: &'a str, digits: &str) -> &'a str {
    match (symbol, digits.trim_start_matches('-')) {
        ("pages", "1") => "page",
        ("days", "1") => "day",
        _ => symbol,
    }
}

impl Unit {
    /// The multiple in which a value of this magnitude reads best, and its symbol.
    pub fn scale(self, magnitude: f64) -> (f64, &'static str) {
        let steps: &[(f64, &str)] = match self {
            Self::Bytes => &SIZE_STEPS,
            Self::Ns | Self::Time => &DURATION_STEPS,
            Self::Percent => &[(1.0, "%")],
            Self::Pages => &[(1.0, "pages")],
            _ => &[(1.0, "")],
        };
        // 90 s reads better than 1.5 min, and 36 h than 1.5 days.
        let fits = |(size, symbol): &&(f64, &str)| {
            magnitude.abs()
                >= if matches!(*symbol, "min" | "h" | "days") { 2.0 * size } else { *size }
        };
        *steps.iter().rev().find(fits).unwrap_or(&steps[0])
    }

    /// Rounded for reading: `3.8 MiB`, `40.2 ms`, `1,200`.
    pub fn format(self, value: f64) -> String {
        let (size, _) = self.scale(value);
        let scaled = (value / size).abs();
        let decimals = match self {
            Self::Id => return format!("{value:.0}"),
            Self::Time if value == 0.0 => return "0 s".to_owned(),
            Self::Time => 3,
            Self::Bytes | Self::Percent => 1,
            _ if scaled > 0.0 && scaled < 1.0 => (2.0 - scaled.log10().floor()).min(12.0) as usize,
            _ if scaled < 10.0 => 2,
            _ if scaled < 1000.0 => 1,
            _ => 0,
        };
        self.format_scaled(value, self.scale(value), decimals)
    }

    /// In a chosen multiple, with at most `decimals` decimals.
    pub fn format_scaled(self, value: f64, (size, symbol): (f64, &str), decimals: usize) -> String {
        let fixed = format!("{:.decimals$}", value / size);
        let trimmed = if fixed.contains('.') {
            fixed.trim_end_matches('0').trim_end_matches('.')
        } else {
            &fixed
        };
        let gap = if symbol.is_empty() || self == Self::Percent { "" } else { " " };
        let digits = group_digits(if trimmed == "-0" { "0" } else { trimmed });
        format!("{digits}{gap}{}", agreeing(symbol, &digits))
    }

    /// A change, with its sign.
    pub fn format_change(self, value: f64) -> String {
        format!("{}{}", if value > 0.0 { "+" } else { "" }, self.format(value))
    }

    /// A rate, in the shortest period in which it amounts to something: `2.1 MiB/s`, `36 KiB/min`,
    /// `3/h`.
    pub fn format_rate(self, per_second: f64) -> String {
        let noticeable = if self == Self::Bytes { 100.0 * KIB } else { 1.0 };
        let periods = [(1.0, "s"), (60.0, "min"), (3600.0, "h")];
        let (seconds, period) = periods
            .into_iter()
            .find(|(seconds, _)| per_second == 0.0 || (per_second * seconds).abs() >= noticeable)
            .unwrap_or(periods[2]);
        format!("{}/{period}", self.format_change(per_second * seconds))
    }

    /// Every digit, in the base unit: `4,032,245 B`.
    pub fn format_exact(self, value: i64) -> String {
        let digits = group_digits(&value.to_string());
        match self {
            Self::Id => value.to_string(),
            Self::Bytes | Self::Ns | Self::Time | Self::Pages => {
                format!("{digits} {}", agreeing(self.scale(0.0).1, &digits))
            }
            Self::Percent => digits + "%",
            _ => digits,
        }
    }

    /// Reads what a user typed: `512MiB`, `1.5 GB`, `250ms`. A bare duration is in seconds.
    pub fn parse(self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase();
        let number = text.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '%');
        let factor = match (self, &text[number.len()..]) {
            (Self::Ns | Self::Time, symbol) => match symbol {
                "ns" => 1.0,
                "us" | "µs" => 1e3,
                "ms" => 1e6,
                "" | "s" => 1e9,
                "m" | "min" => 6e10,
                "h" => 3.6e12,
                "d" | "days" => 8.64e13,
                _ => return None,
            },
            (_, "") | (Self::Bytes, "b") | (Self::Percent, "%") | (Self::Pages, "pages") => 1.0,
            (Self::Bytes, symbol) => {
                let power = "kmgt".find(symbol.chars().next()?)? as i32 + 1;
                match &symbol[1..] {
                    "" | "i" | "ib" => KIB.powi(power),
                    "b" => 1000_f64.powi(power),
                    _ => return None,
                }
            }
            _ => return None,
        };
        number
            .trim()
            .parse::<f64>()
            .ok()
            .map(|number| number * factor)
            .filter(|value| value.is_finite())
    }
}

fn group_digits(number: &str) -> String {
    let whole_end = number.find('.').unwrap_or(number.len());
    let mut grouped = String::new();
    for (index, character) in number.char_indices() {
        let follows_digit = grouped.ends_with(|last: char| last.is_ascii_digit());
        if index < whole_end && (whole_end - index).is_multiple_of(3) && follows_digit {
            grouped.push(',');
        }
        grouped.push(character);
    }
    grouped
}

#[cfg(test)]
mod tests;
