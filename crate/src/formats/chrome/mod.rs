//! Memory-infra dumps and page counters from Chrome, Electron and CEF.
//!
//! Both readers fill a [`capture::Capture`]. Once it is complete, [`graph`] and [`sizes`]
//! resolve each dump into [`dumps::Dumps`], which [`describe`] states as a recording.

mod advice;
mod capture;
mod describe;
mod dump;
mod dumps;
mod explorer;
mod graph;
mod json;
mod overflow;
mod paths;
mod process;
mod proto;
mod series;
mod sizes;
mod tables;
#[cfg(test)]
mod tests;

use super::Format;
use crate::base::Result;
use crate::base::options::{OptionSpec, Options};

pub static FORMATS: &[&Format] = &[&json::FORMAT, &proto::FORMAT];

const PID: OptionSpec =
    OptionSpec::value("pid", "PID", "Only this process", "Report on this process alone");
const DUMPS: OptionSpec = OptionSpec::switch(
    "dumps",
    "List every dump",
    "List every allocator path of every dump and process",
);
const OPTIONS: &[OptionSpec] = &[PID, DUMPS];

/// The longest JSON event or protobuf packet. Real ones reach a few megabytes.
const RECORD_BYTES: usize = 256 << 20;

/// A CDP call that records dumps, as a string literal.
macro_rules! start_tracing {
    ($stream_format:literal) => {
        concat!(
            r#"Tracing.start {"transferMode": "ReturnAsStream", "streamFormat": ""#,
            $stream_format,
            r#"", "traceConfig": {"includedCategories": ["disabled-by-default-memory-infra"], "#,
            r#""excludedCategories": ["*"], "#,
            r#""memoryDumpConfig": {"triggers": [{"mode": "light", "periodic_interval_ms": 1000}]}}}"#
        )
    };
}
use start_tracing;

/// What the user asked for with this format's options.
#[derive(Clone, Copy)]
struct Request {
    pid: Option<i64>,
    lists_dumps: bool,
}

impl Request {
    fn parse(options: &Options) -> Result<Self> {
        Ok(Self { pid: options.number(&PID)?, lists_dumps: options.is_on(&DUMPS) })
    }

    fn covers(self, pid: i64) -> bool {
        self.pid.is_none_or(|only| only == pid)
    }
}
