//! Files, folders and archives become named byte streams. Nothing here knows a format.

mod archive;
mod decompress;
mod inflation;
mod source;
mod streamed_zip;
mod text;
mod unpack;

pub use archive::{ExpansionBudget, is_archive, unpack_archive};
pub use decompress::Decompressor;
#[cfg(target_arch = "wasm32")]
pub use inflation::Inflation;
pub use source::{Bundle, Source, Spool, Storage};
pub use text::{Declared, declared_encoding, is_binary};
pub use unpack::{Unpacker, read_head, read_head_as};

use crate::base::{Log, Refusal, Result};
use crate::model::RecordingBuilder;

/// Does a reader's parsing for a chunk cut anywhere in a file, on any thread, and appends the result.
pub type Prescan = fn(chunk: &[u8], prescanned: &mut Vec<u8>);

/// Reads a format that is one stream of bytes, or several in turn.
pub trait Reader {
    /// Chunks may be cut anywhere. They are decompressed, text in a known encoding has become
    /// UTF-8, and a byte order mark is gone.
    fn feed(&mut self, bytes: &[u8], log: &mut Log) -> Result<()>;
    /// For a format whose rows can be parsed with no knowledge of those above them.
    fn prescan(&self) -> Option<Prescan> {
        None
    }
    /// Has the effect of [`Reader::feed`] for the chunk that was prescanned.
    fn feed_prescanned(&mut self, _prescanned: &[u8], _log: &mut Log) -> Result<()> {
        Err(Refusal::internal("this format has no prescan"))
    }
    /// Called after each file's last chunk.
    fn end_source(&mut self, log: &mut Log) -> Result<()>;
    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder>;
}
