//! The options that overrule what a reader of a user's own table or log has guessed.

use super::sizes::Measure;
use crate::base::options::{OptionSpec, Options};
use crate::base::{Result, Unit, shorten};
use crate::model::{Guess, Harm};

/// The value of [`TIME_COLUMN`] that counts rows or samples.
pub const ROW: &str = "row";
/// Past this many series, units and judging are set by the options alone.
pub const MAX_CONTROLS: usize = 40;

pub const TIME_COLUMN: OptionSpec = OptionSpec::value(
    "time-column",
    "NAME",
    "Time column",
    "The column or label that holds the time, or `row` to count rows",
);
pub const TIME_UNIT: OptionSpec = OptionSpec::value(
    "time-unit",
    "UNIT",
    "Time unit",
    "What a time of 1, or one row, stands for: ms, s, min, 5s",
);
pub const DECIMAL: OptionSpec = OptionSpec::value(
    "decimal",
    "point|comma",
    "Decimal mark",
    "Whether 1,234 is over a thousand or under two",
);
pub const UNIT: OptionSpec = OptionSpec::value(
    "unit",
    "COLUMN=UNIT",
    "Unit",
    "The unit of a column or label: B, KiB, MiB, GiB, kB, MB, GB, percent or number",
);
pub const JUDGE: OptionSpec = OptionSpec::value(
    "judge",
    "NAME[=rising|falling|no]",
    "Judge",
    "Judge a column or label for growth, whatever its name, or leave it out of the verdict",
);

pub const MARKS: [(&str, &str); 2] =
    [("point", "point, as in 1,234.5"), ("comma", "comma, as in 1.234,5")];
pub const TIME_UNITS: [(&str, &str); 7] = [
    ("ns", "nanoseconds"),
    ("us", "microseconds"),
    ("ms", "milliseconds"),
    ("s", "seconds"),
    ("min", "minutes"),
    ("h", "hours"),
    ("d", "days"),
];

/// Which way a series is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judging {
    Rising,
    Falling,
    No,
}

impl Judging {
    const ALL: [(Self, &str, &str); 3] = [
        (Self::Rising, "rising", "when it rises"),
        (Self::Falling, "falling", "when it falls"),
        (Self::No, "no", "not judged"),
    ];

    /// The names that [`JUDGE`] was given, each with its way.
    pub fn typed(options: &Options) -> Vec<(String, Self)> {
        let parse = |text: &String| {
            let way_of = |(name, way): (&str, &str)| {
                let (way, ..) = Self::ALL.iter().find(|(_, value, _)| *value == way)?;
                Some((name.to_owned(), *way))
            };
            text.rsplit_once('=').and_then(way_of).unwrap_or((text.clone(), Self::Rising))
        };
        options.all(&JUDGE).iter().map(parse).collect()
    }

    pub fn of(harm: Harm) -> Self {
        match harm {
            Harm::Rising { .. } => Self::Rising,
            Harm::Falling { .. } => Self::Falling,
            Harm::None => Self::No,
        }
    }

    pub fn harm(self, min_change: f64) -> Harm {
        match self {
            Self::Rising => Harm::Rising { min_change },
            Self::Falling => Harm::Falling { min_change },
            Self::No => Harm::None,
        }
    }

    /// The control for the series that the options call `name`.
    pub fn guess(self, name: &str, title: &str) -> Guess {
        let choices = Self::ALL.map(|(_, value, label)| (format!("{name}={value}"), label.into()));
        Guess {
            label: format!("Judge {}", shorten(title, 60)),
            option: JUDGE.key,
            value: choices[self as usize].0.clone(),
            choices: choices.into(),
        }
    }
}

/// The control for the unit of the series that the options call `name`.
pub fn unit_guess(name: &str, title: &str, measure: Measure) -> Guess {
    let choices = Measure::CHOICES.map(|unit| (format!("{name}={unit}"), unit.to_owned()));
    let chosen = choices.iter().find(|(_, unit)| Measure::typed(unit) == Some(measure));
    let value = chosen.map_or_else(|| format!("{name}=TiB"), |(value, _)| value.clone());
    let label = format!("Unit of {}", shorten(title, 60));
    Guess { label, option: UNIT.key, value, choices: choices.into() }
}

/// [`TIME_UNIT`], in nanoseconds.
pub fn typed_time_unit(options: &Options) -> Result<Option<i64>> {
    let parse = |text: &str| {
        let each_ns = unit_ns(text).or(Unit::Ns.parse(text).map(|ns| ns as i64));
        each_ns
            .filter(|ns| *ns > 0)
            .ok_or_else(|| TIME_UNIT.rejects(text, "a unit, such as ms or 5s"))
    };
    options.text(&TIME_UNIT).filter(|text| !text.is_empty()).map(parse).transpose()
}

/// The value of [`TIME_UNIT`] that stands for `each_ns`.
pub fn time_unit_value(options: &Options, each_ns: i64) -> &str {
    let mut symbols = TIME_UNITS.iter().map(|(symbol, _)| *symbol);
    let symbol = symbols.find(|symbol| unit_ns(symbol) == Some(each_ns));
    symbol.or(options.text(&TIME_UNIT)).unwrap_or("s")
}

/// `ms`, `millis` or `milliseconds`, in nanoseconds.
pub fn unit_ns(word: &str) -> Option<i64> {
    let stem = word.trim_end_matches('s');
    let is_short_for = |name: &str| stem.len() >= 3 && name.starts_with(stem);
    let named = TIME_UNITS.iter().find(|(symbol, name)| {
        word == *symbol
            || is_short_for(name)
            || stem.strip_suffix("ec") == Some(symbol)
            || (word, *symbol) == ("µs", "us")
    });
    named.and_then(|(symbol, _)| Unit::Ns.parse(&format!("1{symbol}"))).map(|ns| ns as i64)
}
