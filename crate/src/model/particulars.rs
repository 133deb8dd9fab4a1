//! What only one producer has to say.

use super::{Finding, SourceLine, Table};
use crate::base::options::OptionSpec;
use crate::base::{Cell, Unit};
use serde::Serialize;

#[derive(Default)]
pub struct Particulars {
    pub totals: Vec<Total>,
    pub tables: Vec<Table>,
    /// What its records show that is neither a leak nor growth.
    pub anomalies: Vec<Finding>,
    /// What a reader must know to read the figures rightly.
    pub notes: Vec<String>,
    pub guesses: Vec<Guess>,
    pub excerpt: Vec<SourceLine>,
}

#[derive(Clone)]
pub struct Total {
    pub id: &'static str,
    pub label: &'static str,
    pub unit: Unit,
    pub value: Cell,
    /// One of the few that sum the run up.
    pub is_key: bool,
    /// A few words that go with a key figure: "at 2.1 s".
    pub remark: String,
}

impl Total {
    pub fn new(id: &'static str, label: &'static str, unit: Unit, value: impl Into<Cell>) -> Self {
        Self { id, label, unit, value: value.into(), is_key: false, remark: String::new() }
    }

    pub fn key(self, remark: impl Into<String>) -> Self {
        Self { is_key: true, remark: remark.into(), ..self }
    }
}

/// Something that the reader had to choose, and the option that overrides it.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Guess {
    pub label: String,
    /// The key of one of the format's options.
    pub option: &'static str,
    /// The option's value that means what was chosen. A `PREFIX=` in it says which of several guesses is meant.
    pub value: String,
    /// Every value that could be chosen, with its label.
    pub choices: Vec<(String, String)>,
}

impl Guess {
    /// A `value` that is none of the `choices` is added to them.
    pub fn of(option: &OptionSpec, value: &str, choices: &[(&str, &str)]) -> Self {
        let mut choices: Vec<(String, String)> =
            choices.iter().map(|&(value, label)| (value.into(), label.into())).collect();
        if choices.iter().all(|(choice, _)| choice != value) {
            choices.push((value.to_owned(), value.to_owned()));
        }
        Self {
            label: option.label.to_owned(),
            option: option.key,
            value: value.to_owned(),
            choices,
        }
    }
}
