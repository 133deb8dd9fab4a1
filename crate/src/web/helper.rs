//! Runs in a helper: a worker that inflates a large file, or parses slices of it, for a tab's worker.

use super::blobs::{self, ReadAhead};
use crate::base::options::Options;
use crate::base::{Refusal, Result};
use crate::formats::{self, Input};
use crate::input::Inflation;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Inflater(Inflation);

#[wasm_bindgen]
impl Inflater {
    #[wasm_bindgen(constructor)]
    pub fn new(file: ReadAhead) -> Result<Self> {
        Ok(Self(Inflation::new(blobs::to_source("", &file.blob(), file))?))
    }

    pub fn next_batch(&mut self) -> Result<Vec<u8>> {
        self.0.next_batch()
    }

    pub fn bytes_read(&self) -> f64 {
        self.0.packed_bytes as f64
    }
}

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
