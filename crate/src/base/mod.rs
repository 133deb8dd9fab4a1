//! What every layer needs: units, time, errors, limits and options.

mod bytes;
mod cell;
mod error;
pub mod limits;
mod log;
#[cfg(target_arch = "wasm32")]
pub mod memory;
pub mod options;
mod order;
mod time;
mod unit;
mod words;

pub use bytes::{same_bytes, word_at};
pub use cell::Cell;
pub(crate) use cell::row;
pub use error::Refusal;
pub(crate) use error::{ErrorKind, Result, refuse};
pub use log::{Log, Position};
pub use order::{descending, flip_negative, sorted_by};
pub use time::{Clock, TimeRange};
pub use unit::{MIB, Unit};
#[cfg(not(target_arch = "wasm32"))]
pub use words::acts_on_terminal;
pub use words::{
    code_spans, counted, decode_name, head, hex, listed_counts, printable, shorten, tail, utc,
};
