//! A conclusion about a recording, in words.

use super::Site;
use crate::base::TimeRange;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The kinds that several formats give. Reports carry them, so they are fixed.
pub const UNFREED: &str = "unfreed";
pub const LIVE_AT_END: &str = "live_at_end";
pub const GROWTH: &str = "growth";
pub const POSSIBLE_GROWTH: &str = "possible_growth";
pub const LIMIT_REACHED: &str = "limit_reached";
pub const LIMIT_PASSED: &str = "limit_passed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Info,
}

/// Names from a trace can hold full stops, so the headline is never cut from the whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Statement {
    /// One sentence.
    pub headline: String,
    /// Any further sentences.
    pub detail: String,
}

impl Statement {
    pub fn new(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), detail: String::new() }
    }

    pub fn adding(mut self, sentence: &str) -> Self {
        self.detail.extend([if self.detail.is_empty() { "" } else { " " }, sentence]);
        self
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.detail.is_empty() { "" } else { " " };
        write!(formatter, "{}{gap}{}", self.headline, self.detail)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: &'static str,
    pub severity: Severity,
    /// What a person can act on.
    pub statement: Statement,
    pub series: Option<String>,
    pub pid: Option<i64>,
    /// The memory at stake, by which findings are ranked; 0 where it is not known.
    pub bytes: i64,
    /// It words the growth verdict of its series.
    pub is_growth: bool,
    /// It rests on paired events or on the producer's own leak check. `unfreed` always does.
    pub proves_leak: bool,
    /// The stretch of the run that shows it.
    pub evidence: Option<TimeRange>,
    /// Findings of one cause are told together.
    pub cause: Option<String>,
    /// The code that allocated the memory.
    pub site: Option<Site>,
    /// The id of a table with the details.
    pub table: Option<&'static str>,
    /// Where it answers the user's question by itself, without being a warning: whether that is good news.
    pub is_good_answer: Option<bool>,
}

impl Finding {
    pub fn new(kind: &'static str, severity: Severity, statement: Statement) -> Self {
        Self {
            kind,
            severity,
            statement,
            series: None,
            pid: None,
            bytes: 0,
            is_growth: false,
            proves_leak: false,
            evidence: None,
            cause: None,
            site: None,
            table: None,
            is_good_answer: None,
        }
    }

    pub fn adding(self, sentence: &str) -> Self {
        Self { statement: self.statement.adding(sentence), ..self }
    }
}
