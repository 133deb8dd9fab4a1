//! The module's exports: the only code that knows wasm-bindgen, web-sys and js-sys. They serve www/
//! alone.

mod blobs;
mod canvas;
mod helper;
mod plan;
mod tab;

use crate::base::Refusal;
use crate::query::protocol::{Failure, FormatInfo};
use js_sys::{JSON, Reflect};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// A panic reaches JavaScript as a bare trap, as a lack of memory does. Its message is left in
/// `globalThis.highwaterPanic`.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let _ = Reflect::set(
            &js_sys::global(),
            &"highwaterPanic".into(),
            &Refusal::of_panic(panic).into(),
        );
    }));
}

/// It is thrown as a [`Failure`].
impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        JSON::parse(&json!(Failure::from(&refusal)).to_string()).unwrap_or_else(|error| error)
    }
}

/// The registry, as JSON.
#[wasm_bindgen]
pub fn formats() -> String {
    json!(crate::formats::all().map(FormatInfo::from).collect::<Vec<_>>()).to_string()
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
    serde_json::from_slice(json.as_bytes()).map_err(Refusal::internal)
}
