//! How a column's values lie in bytes.

use super::BLOCK;
use super::spread::Spread;
use crate::base::word_at;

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

#[inline(always)]
fn put_narrow(
    values: &[i64; BLOCK],
    width: usize,
    stored: impl Fn(i64) -> u64,
    packed: &mut [u8; MAX_BYTES],
) {
    let mut at = 0;
    for &[a, b, c, d] in values.as_chunks().0 {
        let place = &mut packed[at % (BLOCK * WORD)..][..2 * WORD];
        let (low, high) = (stored(a) | stored(b) << width, stored(c) | stored(d) << width);
        put_word(place, low | high << (2 * width));
        put_word(&mut place[WORD..], high >> (64 - 2 * width));
        at += width / 2;
    }
}

#[inline(always)]
fn put_wide(
    values: &[i64; BLOCK],
    width: usize,
    stored: impl Fn(i64) -> u64,
    packed: &mut [u8; MAX_BYTES],
) {
    let (mut at, bytes) = (0, (width / 8).min(WORD));
    for &[a, b, c, d] in values.as_chunks().0 {
        let place = &mut packed[at % (BLOCK * WORD)..][..4 * WORD];
        put_word(place, stored(a));
        put_word(&mut place[bytes..], stored(b));
        put_word(&mut place[2 * bytes..], stored(c));
        put_word(&mut place[3 * bytes..], stored(d));
        at += 4 * bytes;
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
    /// Every value of a trace passes here several times. So its loops are unrolled by hand, since
    /// the wasm build optimises for size.
    #[inline(always)]
    pub fn pack(values: &[i64; BLOCK], packed: &mut [u8; MAX_BYTES]) -> Self {
        let Spread { min, max, varying } = Spread::of(values);
        let shift = varying.trailing_zeros() % u64::BITS;
        let bits = u64::BITS - (max.abs_diff(min) >> shift).leading_zeros();
        let width = bits.next_multiple_of(if bits <= NARROW { 2 } else { 8 }) as usize;
        let distance = |value: i64| value.wrapping_sub(min) as u64;
        match (bits, shift) {
            (0, _) => {}
            (..=NARROW, 0) => put_narrow(values, width, distance, packed),
            (..=NARROW, _) => put_narrow(values, width, |value| distance(value) >> shift, packed),
            _ => put_wide(values, width, |value| distance(value) >> shift, packed),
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
