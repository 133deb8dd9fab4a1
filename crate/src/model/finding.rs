use super::BlockGroup;
use crate::base::{TimeRange, Unit, counted};
use serde::Serialize;

/// The kinds that several formats give. Reports carry them, so they are fixed.
pub const UNFREED: &str = "unfreed";
pub const LIVE_AT_END: &str = "live_at_end";
pub const GROWTH: &str = "growth";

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
    /// Where it answers the user's question by itself, without being a warning: whether that is
    /// good news.
    #[serde(skip)]
    pub is_good_answer: Option<bool>,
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
            is_good_answer: None,
        }
    }

    /// Paired allocations that outlive the trace. `what` is the sentence's subject, and `count` its
    /// number. Any `doubt`, such as "the file is cut off", means that live is not leaked.
    pub fn still_live(what: &str, count: i64, doubt: Option<&str>) -> Self {
        let verb = if count == 1 { "was" } else { "were" };
        match doubt {
            None => Self::new(UNFREED, Severity::Warning, format!("{what} {verb} never freed.")),
            Some(doubt) => {
                let message = format!(
                    "{what} {verb} still live at the end. That need not be a leak: {doubt}."
                );
                Self::new(LIVE_AT_END, Severity::Info, message)
            }
        }
    }

    /// As [`Finding::still_live`], for one owner's blocks by size. `blocks` words their number: "35
    /// fd blocks".
    pub fn of_blocks(
        sizes: &[((u32, i64), BlockGroup)],
        blocks: &dyn Fn(i64) -> String,
        doubt: Option<&str>,
    ) -> Option<Self> {
        let &((_, size), largest) = sizes.iter().rev().max_by_key(|(_, group)| group.bytes)?;
        let (count, bytes) = sizes
            .iter()
            .fold((0, 0), |sums, (_, group)| (sums.0 + group.count, sums.1 + group.bytes));
        let [size, total, part] =
            [size, bytes, largest.bytes].map(|bytes| Unit::Bytes.format(bytes as f64));
        let finding = match (sizes.len(), count) {
            (1, 1) => Self::still_live(&format!("{} of {size}", blocks(count)), count, doubt),
            (1, _) => {
                Self::still_live(&format!("{} of {size}, {total},", blocks(count)), count, doubt)
            }
            _ => Self::still_live(&format!("{}, {total},", blocks(count)), count, doubt).adding(
                &format!(
                    "The largest part, {part}, is {} of {size}.",
                    counted(largest.count, "block")
                ),
            ),
        };
        Some(Self { bytes, ..finding })
    }

    pub fn adding(mut self, sentence: &str) -> Self {
        self.message = format!("{} {sentence}", self.message);
        self
    }
}
