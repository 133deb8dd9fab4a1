//! How a column's values lie in bytes.

use crate::base::word_at;

pub const BLOCK: usize = 128;
/// Values are read as whole words, so a chunk ends in this much padding.
pub const WORD: usize = 8;
/// Room for the widest block, and for the words that are written past a narrower one's end.
pub const MAX_BYTES: usize = (BLOCK + 4) * WORD;
/// Up to this width in bits, four values fit two words and end on a byte, if the width is even.
const NARROW: u32 = 30;

#[inline(always)]
fn put_word(place: &mut [u8], value: u64) {
    if let Some(word) = place.first_chunk_mut() {
        *word = value.to_le_bytes();
    }
}

/// `BLOCK` values, each stored as its distance from `min` in `width` bits.
#[derive(Clone, Copy)]
pub struct Block {
    pub min: i64,
    pub max: i64,
    pub chunk: u32,
    pub offset: u16,
    pub width: u8,
    /// The low bits that are 0 in every distance, and are left out. Pointers are aligned, sizes come
    /// in pages, and a whole number as a float ends in dozens of zeros.
    pub shift: u8,
}

impl Block {
    /// Unrolled by hand, since the wasm build optimises for size. Every value of a trace passes
    /// here several times.
    #[inline(always)]
    pub fn pack(values: &[i64; BLOCK], packed: &mut [u8; MAX_BYTES]) -> Self {
        let (fours, _) = values.as_chunks();
        let (mut min, mut max) = (i64::MAX, i64::MIN);
        let (first, mut varying) = (values[0], 0);
        for &[a, b, c, d] in fours {
            (min, max) = (min.min(a.min(b).min(c.min(d))), max.max(a.max(b).max(c.max(d))));
            varying |= (a ^ first) | (b ^ first) | (c ^ first) | (d ^ first);
        }
        let shift = varying.trailing_zeros() % u64::BITS;
        let bits = u64::BITS - (max.abs_diff(min) >> shift).leading_zeros();
        let width = bits.next_multiple_of(if bits <= NARROW { 2 } else { 8 }) as usize;
        let distance = |value: i64| value.wrapping_sub(min) as u64 >> shift;
        let mut at = 0;
        if bits > NARROW {
            let bytes = (width / 8).min(WORD);
            for &[a, b, c, d] in fours {
                let place = &mut packed[at % (BLOCK * WORD)..][..4 * WORD];
                put_word(place, distance(a));
                put_word(&mut place[bytes..], distance(b));
                put_word(&mut place[2 * bytes..], distance(c));
                put_word(&mut place[3 * bytes..], distance(d));
                at += 4 * bytes;
            }
        } else if bits > 0 {
            for &[a, b, c, d] in fours {
                let place = &mut packed[at % (BLOCK * WORD)..][..2 * WORD];
                let low = distance(a) | distance(b) << width;
                let high = distance(c) | distance(d) << width;
                put_word(place, low | high << (2 * width));
                put_word(&mut place[WORD..], high >> (64 - 2 * width));
                at += width / 2;
            }
        }
        Self { min, max, chunk: 0, offset: 0, width: width as u8, shift: shift as u8 }
    }

    pub fn bytes(self) -> usize {
        BLOCK / 8 * usize::from(self.width)
    }

    #[inline(always)]
    pub fn distance(self, chunk: &[u8], index: usize) -> u64 {
        let mask = u64::MAX.checked_shr(64 - u32::from(self.width)).unwrap_or(0);
        let bit = index * usize::from(self.width);
        (word_at(chunk, usize::from(self.offset) + bit / 8) >> (bit % 8) & mask) << self.shift
    }

    #[inline(always)]
    pub fn value(self, chunk: &[u8], index: usize) -> i64 {
        self.min.wrapping_add(self.distance(chunk, index) as i64)
    }

    #[inline(never)]
    pub fn unpack(self, chunk: &[u8], first: usize, places: &mut [i64]) {
        for (index, place) in places.iter_mut().enumerate() {
            *place = self.value(chunk, first + index);
        }
    }
}
