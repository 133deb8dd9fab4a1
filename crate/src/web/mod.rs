//! The module's exports: the only code that knows wasm-bindgen, web-sys and js-sys. They serve www/
//! alone.

mod blobs;
mod canvas;
mod tab;

use crate::base::Refusal;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// The registry, as JSON.
#[wasm_bindgen]
pub fn formats() -> String {
    let describe = |format: &crate::formats::Format| {
        let (recording, example) = (format.recording, format.example);
        json!({ "id": format.id, "name": format.name, "recording": recording, "example": example, "options": format.options })
    };
    crate::formats::all().map(describe).collect::<Value>().to_string()
}

/// A size as the rest of the product words it.
#[wasm_bindgen]
pub fn format_bytes(bytes: f64) -> String {
    crate::base::Unit::Bytes.format(bytes)
}

#[wasm_bindgen]
pub fn memory_bytes() -> f64 {
    crate::base::memory::size() as f64
}

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, Refusal> {
    serde_json::from_slice(json.as_bytes()).map_err(Refusal::new)
}
