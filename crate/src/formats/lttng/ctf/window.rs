//! The part of a stream file that is in memory.

use super::Registers;
use super::plan::Decoder;
use crate::input::Source;
use std::io;

/// The longest event, or packet header and context.
pub const LONGEST_RECORD_BYTES: usize = 64 << 20;
/// Integers are read as two whole words, which may reach past the last byte.
const PADDING: usize = 16;

pub struct Window {
    pub source: Source,
    pub bytes: Vec<u8>,
    /// The file offsets that `bytes` holds.
    start: u64,
    pub end: u64,
    /// How much to read at a time.
    step: usize,
}

impl Window {
    pub fn new(source: Source, step: usize) -> Self {
        Self { source, bytes: Vec::new(), start: 0, end: 0, step }
    }

    /// Keeps the buffer.
    pub fn turn_to(&mut self, source: Source) {
        (self.source, self.start, self.end) = (source, 0, 0);
    }

    /// What is held from `offset` on.
    pub fn held_from(&self, offset: u64) -> &[u8] {
        match (self.start..=self.end).contains(&offset) {
            true => &self.bytes[(offset - self.start) as usize..(self.end - self.start) as usize],
            false => &[],
        }
    }

    /// Holds more from `offset` on than before; false at the end of the file, or past the longest
    /// record.
    pub fn extend_from(&mut self, offset: u64) -> io::Result<bool> {
        let kept = self.held_from(offset).len();
        let left = self.source.len.saturating_sub(offset);
        if kept as u64 == left || kept >= LONGEST_RECORD_BYTES {
            return Ok(false);
        }
        if kept > 0 {
            let first = (offset - self.start) as usize;
            self.bytes.copy_within(first..first + kept, 0);
        }
        let length = left.min(self.step.max(2 * kept).min(LONGEST_RECORD_BYTES) as u64) as usize;
        if self.bytes.len() < length + PADDING {
            self.bytes.resize(length + PADDING, 0);
        }
        self.source.read_at(offset + kept as u64, &mut self.bytes[kept..length])?;
        (self.start, self.end) = (offset, offset + length as u64);
        Ok(true)
    }

    /// For the packet at `packet_start`, from bit `position`, which is held, to bit `limit` or the
    /// window's end.
    #[inline(always)]
    pub fn decoder<'a>(
        &'a self,
        packet_start: u64,
        position: u64,
        limit: u64,
        registers: &'a mut Registers,
    ) -> Decoder<'a> {
        let (bias, held) = (
            packet_start.wrapping_sub(self.start) as usize,
            self.end.saturating_sub(packet_start) * 8,
        );
        Decoder { bytes: &self.bytes, bias, position, limit: limit.min(held), registers }
    }
}
