//! A long list of integers, packed in blocks, that answers "least and greatest in this range"
//! without a scan.

mod block;
mod search;
mod spread;
mod values;

use block::{Block, WORD};
use std::cell::OnceCell;
use std::ops::Range;
use values::Values;

/// The values in a block.
const BLOCK: usize = 128;
/// Packed bytes lie in chunks of this size, so that growing never copies or doubles a long column.
const CHUNK_BYTES: usize = 1 << 16;
/// Past this many blocks, their list grows by a sixteenth. Doubling would waste 3% of a huge trace.
const MANY_BLOCKS: usize = 1 << 16;

type Extremes = (i64, i64);
const NO_EXTREMES: Extremes = (i64::MAX, i64::MIN);

#[derive(Clone, Default)]
pub struct Column {
    blocks: Vec<Block>,
    chunks: Vec<Vec<u8>>,
    tail: Vec<i64>,
    /// Extremes of a few blocks, then of a few of those, and so on.
    pyramid: OnceCell<Vec<Vec<Extremes>>>,
}

impl Column {
    pub fn len(&self) -> usize {
        self.blocks.len() * BLOCK + self.tail.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn push(&mut self, value: i64) {
        self.tail.push(value);
        if self.tail.len() == BLOCK {
            self.pack_tail();
        }
    }

    /// Quicker than `push` for each.
    pub fn extend(&mut self, values: &[i64]) {
        let (head, rest) = values.split_at(((BLOCK - self.tail.len()) % BLOCK).min(values.len()));
        self.tail.extend_from_slice(head);
        self.pack_tail();
        let (blocks, rest) = rest.as_chunks();
        blocks.iter().for_each(|block| self.pack(block));
        self.tail.extend_from_slice(rest);
    }

    #[inline(never)]
    fn pack_tail(&mut self) {
        let mut tail = std::mem::take(&mut self.tail);
        if let Some(block) = tail.first_chunk() {
            self.pack(block);
            tail.clear();
        }
        self.tail = tail;
    }

    #[inline(never)]
    fn pack(&mut self, values: &[i64; BLOCK]) {
        let mut packed = [0; block::MAX_BYTES];
        let block = Block::pack(values, &mut packed);
        let packed = &packed[..block.bytes() + WORD];
        if self.chunks.last().is_none_or(|chunk| chunk.len() + packed.len() > CHUNK_BYTES) {
            self.chunks.push(Vec::with_capacity(if self.chunks.is_empty() {
                0
            } else {
                CHUNK_BYTES
            }));
        }
        let chunk_index = self.chunks.len() - 1;
        let chunk = &mut self.chunks[chunk_index];
        let offset = chunk.len().saturating_sub(WORD);
        chunk.truncate(offset);
        chunk.extend_from_slice(packed);
        if self.blocks.len() == self.blocks.capacity() && self.blocks.len() >= MANY_BLOCKS {
            self.blocks.reserve_exact(self.blocks.len() / 16);
        }
        self.blocks.push(Block { chunk: chunk_index as u32, offset: offset as u16, ..block });
        self.pyramid.take();
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> i64 {
        match self.blocks.get(index / BLOCK) {
            Some(block) => block.value(&self.chunks[block.chunk as usize], index % BLOCK),
            None => self.tail[index - self.blocks.len() * BLOCK],
        }
    }

    pub fn first(&self) -> Option<i64> {
        (!self.is_empty()).then(|| self.get(0))
    }

    pub fn last(&self) -> Option<i64> {
        self.len().checked_sub(1).map(|index| self.get(index))
    }

    pub fn iter(&self) -> Values<'_> {
        self.values(0..self.len())
    }

    pub fn values(&self, range: Range<usize>) -> Values<'_> {
        Values::new(self, range)
    }

    /// Replaces the contents of `values` with a range of the column: quicker than `get` for each.
    #[inline(never)]
    pub fn read(&self, range: Range<usize>, values: &mut Vec<i64>) {
        values.resize(range.len(), 0);
        let mut at = range.start;
        while at < range.end {
            let inside = at % BLOCK..(at % BLOCK + range.end - at).min(BLOCK);
            let block = self.blocks.get(at / BLOCK);
            let places = &mut values[at - range.start..][..inside.len()];
            at += inside.len();
            match block {
                Some(block) => {
                    block.unpack(&self.chunks[block.chunk as usize], inside.start, places)
                }
                None => places.copy_from_slice(&self.tail[inside]),
            }
        }
    }

    /// Subtracts `origin` from every value, without unpacking any.
    pub fn rebase(&mut self, origin: i64) {
        let bounds = self.blocks.iter_mut().flat_map(|block| [&mut block.min, &mut block.max]);
        bounds.chain(&mut self.tail).for_each(|value| *value = value.wrapping_sub(origin));
        self.pyramid.take();
    }
}

impl FromIterator<i64> for Column {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        let mut column = Self::default();
        values.into_iter().for_each(|value| column.push(value));
        column
    }
}

#[cfg(test)]
mod tests;
