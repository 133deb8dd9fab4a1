//! Decompresses a source a batch at a time, for a reader in another worker.

use super::{Decompressor, Source};
use crate::base::{Refusal, Result, limits};
use std::io::{Seek, SeekFrom};

const BATCH_BYTES: usize = 1 << 20;

pub struct Inflation {
    source: Source,
    decompressor: Decompressor,
    pub packed_bytes: u64,
    unpacked_bytes: u64,
}

impl Inflation {
    pub fn new(source: Source) -> Result<Self> {
        let decompressor = Decompressor::for_source(&source)?
            .ok_or_else(|| Refusal::internal("the file is not compressed"))?;
        Ok(Self { source, decompressor, packed_bytes: 0, unpacked_bytes: 0 })
    }

    /// Empty at the end. Any fault is an error here: the reader then decompresses the source itself,
    /// and so reports it as it would have alone.
    pub fn next_batch(&mut self) -> Result<Vec<u8>> {
        let mut batch = Vec::with_capacity(2 * BATCH_BYTES);
        let mut packed = self.source.reader();
        packed.seek(SeekFrom::Start(self.packed_bytes))?;
        while batch.len() < BATCH_BYTES {
            let piece = self.decompressor.pull(&mut packed)?;
            self.packed_bytes = packed.stream_position()?;
            if piece.is_empty() {
                break;
            }
            self.unpacked_bytes += piece.len() as u64;
            limits::check_expansion(self.packed_bytes, self.unpacked_bytes)?;
            batch.extend_from_slice(piece);
        }
        Ok(batch)
    }
}

#[cfg(test)]
mod tests;
