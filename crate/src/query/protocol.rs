//! What the page and the crate say to each other, besides a tab's questions.
//! www/src/engine/wire.ts is generated from these types and from those of the questions.

use crate::base::options::OptionSpec;
use crate::base::{ErrorKind, Refusal};
use crate::formats::Format;
use crate::load::saved::LinkPairs;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FormatInfo {
    id: &'static str,
    name: &'static str,
    /// How to record it, and the command.
    recording: (&'static str, &'static str),
    /// The example's name, and what it shows.
    example: (&'static str, &'static str),
    options: &'static [OptionSpec],
}

impl From<&Format> for FormatInfo {
    fn from(&Format { id, name, recording, example, options, .. }: &Format) -> Self {
        Self { id, name, recording, example, options }
    }
}

/// A refusal, in parts.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    kind: ErrorKind,
    cause: String,
    remedy: Option<String>,
}

impl From<&Refusal> for Failure {
    fn from(refusal: &Refusal) -> Self {
        let remedy = refusal.remedy().map(str::to_owned);
        Self { kind: refusal.kind(), cause: refusal.cause(), remedy }
    }
}

/// A job as it travels between workers, beside the Blobs of its files.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct JobTicket {
    pub name: String,
    pub format: String,
    pub files: Vec<String>,
    pub damage: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum PlannedTrace {
    Job { ticket: JobTicket, symbols: Vec<String> },
    Rejected { name: String, refusal: Failure },
}

/// The plain traces of a bundle, or those of a saved report with its view.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plan {
    pub link: Option<LinkPairs>,
    pub traces: Vec<PlannedTrace>,
    /// The names of the binaries that lie beside no trace.
    pub symbols: Vec<String>,
}

#[cfg(test)]
mod tests;
