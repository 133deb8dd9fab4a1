//! The pointer, size and tag of each event that says something new. A free that found its block
//! mostly does not, so this holds about half the events.

use super::holdings::Holding;
use super::{BATCH, Tag};
use crate::store::Column;

const WORD: usize = u64::BITS as usize;

#[derive(Default)]
pub struct Addressed {
    pub pointers: Column,
    pub sizes: Column,
    pub tags: Column,
    /// A bit for each event: whether it has a row.
    has_row: Vec<u64>,
    /// For each word of those, the rows before it.
    rows_before: Vec<u32>,
}

impl Addressed {
    /// `ended` is the block that each event ended. With `is_lossless`, a free that disagrees with
    /// its block gets a row too.
    #[inline(never)]
    pub fn extend(
        &mut self,
        first: usize,
        [_, pointers, sizes, tags]: [&[i64]; 4],
        ended: &[Holding],
        is_lossless: bool,
    ) {
        self.has_row.resize((first + ended.len()).div_ceil(WORD), 0);
        let (mut kept, mut count) = ([[0; BATCH]; 3], 0);
        for (index, old) in ended.iter().enumerate() {
            let (size, tag, event) = (sizes[index], Tag(tags[index]), first + index);
            let disagrees = (old.size != size) | (old.owner != tag.owner());
            // Whether an event allocates is as good as random, so nothing branches on it.
            let has_row = tag.is_alloc() | !old.is_live() | (is_lossless & disagrees);
            let at = count % BATCH;
            (kept[0][at], kept[1][at], kept[2][at]) = (pointers[index], size, tag.0);
            self.has_row[event / WORD] |= u64::from(has_row) << (event % WORD);
            count += usize::from(has_row);
        }
        let columns = [&mut self.pointers, &mut self.sizes, &mut self.tags];
        columns.into_iter().zip(&kept).for_each(|(column, values)| column.extend(&values[..count]));
    }

    /// Must come before rows are looked up.
    pub fn close(&mut self) {
        let before = |rows: &mut u32, word: &u64| {
            let before = *rows;
            *rows += word.count_ones();
            Some(before)
        };
        self.rows_before = self.has_row.iter().scan(0, before).collect();
    }

    #[inline(always)]
    pub fn has_row(&self, event: usize) -> bool {
        self.has_row[event / WORD] >> (event % WORD) & 1 == 1
    }

    /// The event's own, or else the next one.
    #[inline(always)]
    pub fn row(&self, event: usize) -> usize {
        let Some(word) = self.has_row.get(event / WORD) else { return self.tags.len() };
        let earlier = word & !(u64::MAX << (event % WORD));
        (self.rows_before[event / WORD] + earlier.count_ones()) as usize
    }
}
