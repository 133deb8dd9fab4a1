//! Reports: JSON for programs, and a document for people in several markups.

#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code)]
pub mod baseline;
pub mod csv;
pub mod document;
pub mod folded;
#[cfg(not(target_arch = "wasm32"))]
pub mod gate;
pub mod html;
pub mod json;
pub mod markdown;
pub mod saved;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code)]
pub mod text;
pub mod wikitext;
