//! Units of size, as files write them and as users type them.

use crate::base::Unit;

pub const KIB: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    pub unit: Unit,
    /// To the base unit.
    pub factor: f64,
}

impl Measure {
    pub const NUMBER: Self = Self { unit: Unit::Number, factor: 1.0 };
    pub const PERCENT: Self = Self { unit: Unit::Percent, factor: 1.0 };
    /// The values that `--unit` is shown with.
    pub const CHOICES: [&str; 9] =
        ["B", "KiB", "MiB", "GiB", "kB", "MB", "GB", "percent", "number"];

    /// As a file writes it. Memory tools mean 1,024 by kB, whatever the standard says.
    pub fn written(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        let power = match word.trim_end_matches('s') {
            "%" | "pct" | "percent" | "perc" => return Some(Self::PERCENT),
            "b" | "byte" | "octet" | "байт" => 0,
            "k" | "ki" | "kb" | "kib" | "kbyte" | "kilobyte" => 1,
            "mi" | "mb" | "mib" | "mbyte" | "megabyte" | "mégaoctet" | "мб" => 2,
            "g" | "gi" | "gb" | "gib" | "gbyte" | "gigabyte" => 3,
            "ti" | "tb" | "tib" => 4,
            _ if word == "m" => 2,
            _ => return None,
        };
        Some(Self { unit: Unit::Bytes, factor: KIB.powi(power) })
    }

    /// `kB`, `MB` and `GB`, by which some writers mean powers of 1,000.
    pub fn is_loose(word: &str) -> bool {
        ["kb", "mb", "gb", "tb"].iter().any(|loose| word.eq_ignore_ascii_case(loose))
    }

    /// The same power of 1,000, for one of 1,024.
    pub fn decimal(self) -> Self {
        Self { factor: 1000_f64.powi(self.factor.log(KIB).round() as i32), ..self }
    }

    pub fn is_decimal(self) -> bool {
        self.factor > 1.0 && self == self.decimal()
    }

    /// As the user types it, where kB is 1,000 as in every other option.
    pub fn typed(word: &str) -> Option<Self> {
        match word.trim() {
            "percent" | "%" => Some(Self::PERCENT),
            "number" => Some(Self::NUMBER),
            size if size.starts_with(char::is_alphabetic) => Unit::Bytes
                .parse(&format!("1{size}"))
                .map(|factor| Self { unit: Unit::Bytes, factor }),
            _ => None,
        }
    }
}

/// Grafana's short form of a count: `1.1 K`, `800 Mil`.
pub fn count_factor(word: &str) -> Option<f64> {
    let power = ["", "K", "Mil", "Bil", "Tri"].iter().position(|short| *short == word)?;
    Some(1000_f64.powi(power as i32))
}
