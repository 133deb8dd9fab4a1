//! Options are data: the command's flags, the page's controls and a link's keys all derive from an
//! [`OptionSpec`].

use super::{ErrorKind, Refusal, Result, TimeRange, Unit, limits, refuse};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OptionSpec {
    /// The long flag without its dashes, and the key in a link.
    pub key: &'static str,
    pub short: Option<char>,
    pub label: &'static str,
    pub help: &'static str,
    /// What the value is, as `--help` shows it. A switch has none.
    pub value_name: Option<&'static str>,
}

impl OptionSpec {
    pub const fn switch(key: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { key, short: None, label, help, value_name: None }
    }

    pub const fn value(
        key: &'static str,
        value_name: &'static str,
        label: &'static str,
        help: &'static str,
    ) -> Self {
        Self { key, short: None, label, help, value_name: Some(value_name) }
    }

    pub const fn with_short(mut self, short: char) -> Self {
        self.short = Some(short);
        self
    }
}

/// Option values as the user typed them, by key. A key may repeat; a switch is on when present.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Options(BTreeMap<String, Vec<String>>);

/// What the keys of one run's own options begin with.
pub fn run_prefix(index: usize) -> String {
    format!("run{}.", index + 1)
}

impl Options {
    pub fn from_pairs(pairs: &[(&str, &str)]) -> Self {
        let mut options = Self::default();
        pairs.iter().for_each(|(key, value)| options.add(key, value));
        options
    }

    pub fn add(&mut self, key: &str, value: &str) {
        self.0.entry(key.to_owned()).or_default().push(value.to_owned());
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn pairs(&self) -> Vec<(String, String)> {
        self.0
            .iter()
            .flat_map(|(key, values)| values.iter().map(|value| (key.clone(), value.clone())))
            .collect()
    }

    /// Those of one of several runs, counted from 0: `run2.unit` takes the place of `unit` in the second.
    pub fn of_run(&self, index: usize) -> Self {
        let prefix = run_prefix(index);
        let own =
            self.0.iter().filter_map(|(key, values)| Some((key.strip_prefix(&prefix)?, values)));
        let mut options = self.clone();
        options.0.extend(own.map(|(key, values)| (key.to_owned(), values.clone())));
        options
    }

    pub fn is_on(&self, spec: &OptionSpec) -> bool {
        self.0.contains_key(spec.key)
    }

    pub fn all(&self, spec: &OptionSpec) -> &[String] {
        self.0.get(spec.key).map_or(&[], Vec::as_slice)
    }

    /// Every value, with comma lists split.
    pub fn list(&self, spec: &OptionSpec) -> impl Iterator<Item = &str> {
        self.all(spec)
            .iter()
            .flat_map(|list| list.split(','))
            .map(str::trim)
            .filter(|item| !item.is_empty())
    }

    pub fn text(&self, spec: &OptionSpec) -> Option<&str> {
        self.all(spec).last().map(String::as_str)
    }

    /// The index of the option's value among two `choices`, each a value and its label.
    pub fn choice(&self, spec: &OptionSpec, choices: &[(&str, &str); 2]) -> Result<Option<usize>> {
        let find =
            |text: &str| choices.iter().position(|(value, _)| text.eq_ignore_ascii_case(value));
        let expected = format!("{} or {}", choices[0].0, choices[1].0);
        self.text(spec)
            .map(|text| find(text).ok_or_else(|| spec.rejects(text, &expected)))
            .transpose()
    }

    pub fn number<T: FromStr>(&self, spec: &OptionSpec) -> Result<Option<T>> {
        self.text(spec)
            .map(|text| text.trim().parse().map_err(|_| spec.rejects(text, "a whole number")))
            .transpose()
    }

    /// Seconds, or a number with a unit such as `250ms`, as nanoseconds.
    pub fn duration_ns(&self, spec: &OptionSpec) -> Result<Option<i64>> {
        let parse = |text| Unit::Ns.parse(text).filter(|ns| *ns >= 0.0).map(|ns| ns.round() as i64);
        self.text(spec)
            .map(|text| parse(text).ok_or_else(|| spec.rejects(text, "seconds, such as 1.5")))
            .transpose()
    }
}

impl OptionSpec {
    pub fn rejects(&self, value: &str, expected: &str) -> Refusal {
        Refusal::of(
            ErrorKind::Usage,
            format_args!("--{} takes {expected}, not {value:?}", self.key),
        )
    }
}

pub const BEGIN: OptionSpec = OptionSpec::value(
    "begin",
    "SECONDS",
    "Begin",
    "Start of a range to give figures for, from time zero",
);
pub const END: OptionSpec =
    OptionSpec::value("end", "SECONDS", "End", "End of that range, included");
pub const METRIC: OptionSpec = OptionSpec::value(
    "metric",
    "PANEL",
    "Panels",
    "Draw only this panel; repeat it to choose several and their order",
);
pub const TOP: OptionSpec =
    OptionSpec::value("top", "N", "Top", "Rows in each ranking; 0 for all [default: 10]");
pub const ALL_ROWS: OptionSpec =
    OptionSpec::switch("all-rows", "All rows", "Give every row of each table, not only the first");
pub const WARM_UP: OptionSpec = OptionSpec::value(
    "warm-up",
    "SECONDS",
    "Warm-up",
    "Judge growth only after this time [default: automatic]",
);
pub const LIMIT: OptionSpec = OptionSpec::value(
    "limit",
    "[SERIES=]SIZE",
    "Limit",
    "Say when growing series will reach this level, such as 2GiB, 90% or rss=512MiB",
);
pub const CLOCK: OptionSpec = OptionSpec::switch(
    "clock",
    "Clock time",
    "Label the time axis in UTC, where the trace has dates",
);
pub const STACKS: OptionSpec = OptionSpec::value(
    "stacks",
    "WHICH",
    "Stacks",
    "Weigh call stacks by what is live, peak, allocated or growth [default: live; massif: peak]",
);
pub const SUPPRESS: OptionSpec = OptionSpec::value(
    "suppress",
    "PATTERN",
    "Suppress",
    "Leave out leaks with this in a function, file, module or type; * ^ $ as in LeakSanitizer",
);
pub const ENCODING: OptionSpec = OptionSpec::value(
    "encoding",
    "LABEL",
    "Encoding",
    "Read text in this encoding, such as windows-1252 [default: UTF-8, or the byte order mark]",
);

/// The options that apply to every format.
#[cfg(not(target_arch = "wasm32"))]
pub const GENERAL: [OptionSpec; 11] =
    [BEGIN, END, METRIC, TOP, ALL_ROWS, WARM_UP, LIMIT, CLOCK, STACKS, SUPPRESS, ENCODING];

/// Which memory the call stacks are weighed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    Live,
    Peak,
    Allocated,
    Growth,
}

impl Selection {
    pub const ALL: [Self; 4] = [Self::Live, Self::Peak, Self::Allocated, Self::Growth];

    pub fn key(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Peak => "peak",
            Self::Allocated => "allocated",
            Self::Growth => "growth",
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|it| it.key().eq_ignore_ascii_case(text.trim()));
        known.ok_or_else(|| STACKS.rejects(text, "live, peak, allocated or growth"))
    }
}

/// Each value is a pattern or several lines of them, and `#` starts a line of comment.
fn suppressions(options: &Options) -> Result<Vec<String>> {
    let lines = options.all(&SUPPRESS).iter().flat_map(|text| text.lines()).map(str::trim);
    let pattern = |line: &str| match line.strip_prefix("leak:").unwrap_or(line).trim() {
        "" => Err(SUPPRESS.rejects(line, "a part of a name, such as leak:libfontconfig")),
        pattern => Ok(pattern.to_owned()),
    };
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    if lines.clone().count() > limits::SUPPRESSIONS {
        refuse!(Limit: "there are more than {} suppressions", limits::SUPPRESSIONS; "Join some with *");
    }
    lines.map(pattern).collect()
}

/// The general options, parsed: what the user asks of a trace that has been read.
#[derive(Clone, Debug)]
pub struct Settings {
    pub range: Option<TimeRange>,
    pub metrics: Vec<String>,
    /// `usize::MAX` for all.
    pub top: usize,
    pub all_rows: bool,
    pub warm_up_ns: Option<i64>,
    /// As typed: `[SERIES=]SIZE`.
    pub limits: Vec<String>,
    pub clock: bool,
    /// `None` for the format's default.
    pub stacks: Option<Selection>,
    /// Patterns, without their `leak:`.
    pub suppressions: Vec<String>,
}

impl Settings {
    pub fn parse(options: &Options) -> Result<Self> {
        let range = match (options.duration_ns(&BEGIN)?, options.duration_ns(&END)?) {
            (None, None) => None,
            (Some(begin), Some(end)) if end < begin => refuse!(Usage: "--end lies before --begin"),
            (begin, end) => Some(TimeRange {
                begin: begin.unwrap_or(0),
                end: end.unwrap_or(TimeRange::ALL.end),
            }),
        };
        Ok(Self {
            range,
            metrics: options.list(&METRIC).map(str::to_owned).collect(),
            top: options.number(&TOP)?.map_or(10, |top| if top == 0 { usize::MAX } else { top }),
            all_rows: options.is_on(&ALL_ROWS),
            warm_up_ns: options.duration_ns(&WARM_UP)?,
            limits: options.all(&LIMIT).to_vec(),
            clock: options.is_on(&CLOCK),
            stacks: options.text(&STACKS).map(Selection::parse).transpose()?,
            suppressions: suppressions(options)?,
        })
    }

    /// Of each table in a report for people.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn max_rows(&self) -> usize {
        if self.all_rows { usize::MAX } else { self.top }
    }

    /// Whether an assessment made with these also holds for `other`.
    pub fn judges_like(&self, other: &Self) -> bool {
        (self.warm_up_ns, &self.limits, self.stacks, &self.suppressions)
            == (other.warm_up_ns, &other.limits, other.stacks, &other.suppressions)
    }

    /// The same moments for a trace whose time zero lies `delay` nanoseconds later.
    pub fn for_later_start(&self, delay: i64) -> Self {
        let range = self.range.map(|TimeRange { begin, end }| TimeRange {
            begin: (begin - delay).max(0),
            end: end - delay,
        });
        Self { range, warm_up_ns: self.warm_up_ns.map(|ns| (ns - delay).max(0)), ..self.clone() }
    }
}
