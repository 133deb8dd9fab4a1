//! Finds leaks and growth in memory traces.
//!
//! ```
//! let rows = b"5,alloc,4096,0x00000000,\"SystemMemory\",115207\n";
//! let report = highwater::report([("mem.csv", rows.to_vec())], &[])?;
//! assert_eq!(report["traces"][0]["totals"]["peak_bytes"], 115_207);
//! # Ok::<(), highwater::Refusal>(())
//! ```

// Much of the model is read only by the page. The lint of the wasm build finds what is truly
// unused.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

mod analysis;
mod base;
mod chart;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code)]
mod cli;
mod export;
mod formats;
mod input;
mod load;
mod model;
mod parse;
mod present;
mod query;
mod store;
mod symbols;
#[cfg(test)]
mod testing;
#[cfg(target_arch = "wasm32")]
mod web;

pub use base::Refusal;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main as run_command;

use base::options::{Options, Settings};
use input::{Bundle, Source, Storage};
use std::io::Read;
use std::rc::Rc;

/// The JSON report, as `highwater report --json` prints it, for files given by name and content.
///
/// Name a folder's files by their paths within it. Binaries among the files give symbols.
/// `options` are the command's flags without their
/// dashes, with an empty value for a switch: `[("top", "5"), ("late-only", "")]`.
pub fn report<'a>(
    files: impl IntoIterator<Item = (&'a str, Vec<u8>)>,
    options: &[(&str, &str)],
) -> Result<serde_json::Value, Refusal> {
    let options = Options::from_pairs(options);
    let settings = Settings::parse(&options)?;
    let sources = files.into_iter().map(|(name, bytes)| Source::from_bytes(name, bytes)).collect();
    let mut traces = Vec::new();
    let mut intake = load::Intake::default();
    intake.add(Bundle { name: None, sources, damage: None }, &options, spool_in_memory);
    for planned in intake.into_traces() {
        let mut job = planned.map_err(|rejected| rejected.refusal)?;
        let mut trace = job.load(&options, &mut |_| {})?;
        symbols::resolve(&mut trace, &mut job.symbols, spool_in_memory)?;
        traces.push(export::json::trace(&present::Presentation::new(trace, settings.clone())?));
    }
    Ok(export::json::report(traces))
}

fn spool_in_memory(stream: &mut dyn Read) -> std::io::Result<(Rc<dyn Storage>, u64)> {
    let mut bytes = Vec::new();
    let len = stream.read_to_end(&mut bytes)?;
    Ok((Rc::new(bytes), len as u64))
}
