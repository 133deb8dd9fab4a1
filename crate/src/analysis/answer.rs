//! The one word that sums a run up.

use crate::model::{Finding, GROWTH, LIVE_AT_END, POSSIBLE_GROWTH, Severity, UNFREED};
use serde::{Deserialize, Serialize};

/// The gravest first, so the answer for several runs is their minimum. Only `Clean` is good news.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Paired events, or the producer's own leak check, show memory that was never freed.
    Leak,
    /// The floor of a series keeps rising.
    Growth,
    /// Something points to a leak, and the data cannot settle it.
    Suspect,
    /// Nothing could be judged.
    Unknown,
    Clean,
}

impl Answer {
    /// `is_judged`: a leak would have shown, had there been one.
    pub fn of(findings: &[Finding], is_judged: bool) -> Self {
        let otherwise = if is_judged { Self::Clean } else { Self::Unknown };
        findings.iter().filter_map(Self::implied_by).min().unwrap_or(otherwise)
    }

    /// `None` for a finding that only informs.
    pub fn implied_by(finding: &Finding) -> Option<Self> {
        let is_warning = finding.severity == Severity::Warning;
        match finding.kind {
            UNFREED => Some(Self::Leak),
            GROWTH => Some(Self::Growth),
            POSSIBLE_GROWTH | LIVE_AT_END => Some(Self::Suspect),
            _ if is_warning && finding.proves_leak => Some(Self::Leak),
            _ => is_warning.then_some(Self::Suspect),
        }
    }

    /// As in the JSON report.
    pub fn id(self) -> &'static str {
        match self {
            Self::Leak => "leak",
            Self::Growth => "growth",
            Self::Suspect => "suspect",
            Self::Unknown => "unknown",
            Self::Clean => "clean",
        }
    }
}
