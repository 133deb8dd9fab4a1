//! Decompresses a source a batch at a time, for a reader in another worker.

use super::{Decompressor, Source};
use crate::base::{Refusal, Result, limits, refuse};

const READ_BYTES: usize = 1 << 20;
const BATCH_BYTES: usize = 1 << 20;

pub struct Inflation {
    source: Source,
    decompressor: Decompressor,
    is_input_over: bool,
    pub packed_bytes: u64,
    unpacked_bytes: u64,
}

impl Inflation {
    pub fn new(source: Source) -> Result<Self> {
        let decompressor = Decompressor::for_source(&source)?
            .ok_or_else(|| Refusal::internal("the file is not compressed"))?;
        Ok(Self { source, decompressor, is_input_over: false, packed_bytes: 0, unpacked_bytes: 0 })
    }

    /// Empty at the end. Any fault is an error here: the reader then decompresses the source itself,
    /// and so reports it as it would have alone.
    pub fn next_batch(&mut self) -> Result<Vec<u8>> {
        let mut batch = Vec::with_capacity(2 * BATCH_BYTES);
        while batch.len() < BATCH_BYTES {
            if let Some(piece) = self.decompressor.next_piece() {
                self.unpacked_bytes += piece.len() as u64;
                limits::check_expansion(self.packed_bytes, self.unpacked_bytes)?;
                batch.extend_from_slice(piece);
            } else if self.decompressor.is_broken() {
                refuse!("its {} stream breaks off", self.decompressor.name);
            } else if self.is_input_over {
                break;
            } else {
                self.read()?;
            }
        }
        Ok(batch)
    }

    fn read(&mut self) -> Result<()> {
        let mut chunk = vec![0; READ_BYTES];
        let count = self.source.read_at(self.packed_bytes, &mut chunk)?;
        self.packed_bytes += count as u64;
        self.decompressor.push(&chunk[..count]);
        self.is_input_over = count == 0;
        if self.is_input_over {
            self.decompressor.end_input();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
