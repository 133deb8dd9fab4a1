//! Goes through a range of a column, unpacking a block at a time.

use super::{BLOCK, Column};
use std::ops::Range;

pub struct Values<'a> {
    column: &'a Column,
    unread: Range<usize>,
    unpacked: Vec<i64>,
    taken: usize,
}

impl<'a> Values<'a> {
    pub(super) fn new(column: &'a Column, unread: Range<usize>) -> Self {
        Self { column, unread, unpacked: Vec::new(), taken: 0 }
    }

    #[inline(never)]
    fn first_of_next_block(&mut self) -> Option<i64> {
        let Range { start, end } = self.unread;
        self.unread.start = (start + 1).next_multiple_of(BLOCK).min(end).max(start);
        self.column.read(start..self.unread.start, &mut self.unpacked);
        self.taken = 1;
        self.unpacked.first().copied()
    }
}

impl Iterator for Values<'_> {
    type Item = i64;

    #[inline(always)]
    fn next(&mut self) -> Option<i64> {
        let Some(&value) = self.unpacked.get(self.taken) else { return self.first_of_next_block() };
        self.taken += 1;
        Some(value)
    }
}
