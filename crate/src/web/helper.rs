//! Runs in a helper: a worker that parses slices of a large file for a tab's worker.

use crate::base::options::Options;
use crate::base::{Refusal, Result};
use crate::formats::{self, Input};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn prescan(format: &str, chunk: &[u8]) -> Result<Vec<u8>> {
    let prescan = match formats::by_id(format).map(|format| &format.input) {
        Some(Input::Stream { open, .. }) => open(&Options::default())?.prescan(),
        _ => None,
    };
    let mut prescanned = Vec::with_capacity(chunk.len());
    prescan.ok_or_else(|| Refusal::internal("this format has no prescan"))?(chunk, &mut prescanned);
    Ok(prescanned)
}
