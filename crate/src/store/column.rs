//! A long list of integers, packed in blocks, that answers "least and greatest in this range"
//! without a scan.

mod search;

use crate::base::word_at;
use std::cell::OnceCell;
use std::ops::Range;

const BLOCK: usize = 128;
/// Packed bytes lie in chunks of this size, so that growing never copies or doubles a long column.
const CHUNK_BYTES: usize = 1 << 16;
/// Values are read as whole words, so a chunk ends in this much padding.
const WORD: usize = 8;

type Extremes = (i64, i64);
const NO_EXTREMES: Extremes = (i64::MAX, i64::MIN);

#[inline(always)]
fn put_word(place: &mut [u8], value: i64) {
    if let Some(word) = place.first_chunk_mut() {
        *word = value.to_le_bytes();
    }
}

/// `BLOCK` values, each stored as its distance from `min` in `width` bytes.
#[derive(Clone, Copy)]
struct Block {
    min: i64,
    max: i64,
    chunk: u32,
    offset: u16,
    width: u8,
}

impl Block {
    #[inline(always)]
    fn mask(self) -> u64 {
        u64::MAX.checked_shr(64 - 8 * u32::from(self.width)).unwrap_or(0)
    }

    #[inline(always)]
    fn value(self, chunk: &[u8], index: usize) -> i64 {
        self.min.wrapping_add(
            (word_at(chunk, self.offset as usize + index * self.width as usize) & self.mask())
                as i64,
        )
    }

    #[inline(never)]
    fn unpack(self, chunk: &[u8], first: usize, places: &mut [i64]) {
        let (mask, width) = (self.mask(), self.width as usize);
        let mut at = self.offset as usize + first * width;
        for place in places {
            *place = self.min.wrapping_add((word_at(chunk, at) & mask) as i64);
            at += width;
        }
    }
}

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

    /// Unrolled by hand, since the wasm build optimises for size. Every value of a trace passes
    /// here several times.
    #[inline(never)]
    fn pack(&mut self, values: &[i64; BLOCK]) {
        let (fours, _) = values.as_chunks();
        let (mut min, mut max) = NO_EXTREMES;
        for &[a, b, c, d] in fours {
            (min, max) = (min.min(a.min(b).min(c.min(d))), max.max(a.max(b).max(c.max(d))));
        }
        let width =
            (64 - (max.wrapping_sub(min) as u64).leading_zeros() as usize).div_ceil(8).min(WORD);
        let mut packed = [0; (BLOCK + 4) * WORD];
        let mut at = 0;
        for &[a, b, c, d] in if width > 0 { fours } else { &[] } {
            let place = &mut packed[at % (BLOCK * WORD)..][..4 * WORD];
            put_word(place, a.wrapping_sub(min));
            put_word(&mut place[width..], b.wrapping_sub(min));
            put_word(&mut place[2 * width..], c.wrapping_sub(min));
            put_word(&mut place[3 * width..], d.wrapping_sub(min));
            at += 4 * width;
        }
        let packed = &packed[..BLOCK * width + WORD];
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
        self.blocks.push(Block {
            min,
            max,
            chunk: chunk_index as u32,
            offset: offset as u16,
            width: width as u8,
        });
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

    pub fn iter(&self) -> impl Iterator<Item = i64> + '_ {
        (0..self.len()).map(|index| self.get(index))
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
