use super::TimeRange;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Info,
}

/// Something that the analysis concludes.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: &'static str,
    pub severity: Severity,
    /// One or more sentences that a person can act on. The first is shown as a headline.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<i64>,
    /// The memory at stake, by which findings are ranked; 0 where it is not known.
    pub bytes: i64,
    /// Further keys of its JSON object.
    #[serde(flatten)]
    pub figures: serde_json::Map<String, serde_json::Value>,
    /// What a click on it zooms to.
    #[serde(skip)]
    pub evidence: Option<TimeRange>,
    /// Findings of one cause share a card.
    #[serde(skip)]
    pub cause: Option<String>,
    /// The id of a table with the details.
    #[serde(skip)]
    pub table: Option<&'static str>,
}

impl Finding {
    pub fn new(kind: &'static str, severity: Severity, message: String) -> Self {
        let figures = serde_json::Map::new();
        Self {
            kind,
            severity,
            message,
            series: None,
            pid: None,
            bytes: 0,
            figures,
            evidence: None,
            cause: None,
            table: None,
        }
    }

    /// Paired allocations that outlive the trace. `what` is the sentence's subject, and `count` its number.
    /// Any `doubt`, such as "the file is cut off", means that live is not leaked.
    pub fn still_live(what: &str, count: i64, doubt: Option<&str>) -> Self {
        let verb = if count == 1 { "was" } else { "were" };
        match doubt {
            None => Self::new("unfreed", Severity::Warning, format!("{what} {verb} never freed.")),
            Some(doubt) => {
                let message = format!("{what} {verb} still live at the end. That need not be a leak: {doubt}.");
                Self::new("live_at_end", Severity::Info, message)
            }
        }
    }

    pub fn adding(mut self, sentence: &str) -> Self {
        self.message = format!("{} {sentence}", self.message);
        self
    }
}
