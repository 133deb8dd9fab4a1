//! Finds places and extremes in a column through its blocks' own extremes. A chart asks this for
//! every pixel column.

use super::{BLOCK, Block, Column, Extremes, NO_EXTREMES};
use std::ops::Range;

const FAN_OUT: usize = 16;
/// Up to this many nodes of one level are quicker to visit than their parents are to find.
const FEW_NODES: usize = 3 * FAN_OUT;
const GUESS_REACH: usize = 8;

#[inline(always)]
fn widen((min, max): Extremes, (other_min, other_max): Extremes) -> Extremes {
    (min.min(other_min), max.max(other_max))
}

impl Column {
    /// For an ascending column: how many values are less than `bound`.
    pub fn count_below(&self, bound: i64) -> usize {
        bound.checked_sub(1).map_or(0, |last| self.count_through(last))
    }

    /// For an ascending column: how many values are at most `bound`.
    pub fn count_through(&self, bound: i64) -> usize {
        self.count_through_from(0, bound)
    }

    /// As [`Column::count_through`], where the answer is known to be `least` or more. It is quicker
    /// the nearer that is.
    pub fn count_through_from(&self, least: usize, bound: i64) -> usize {
        let (mut first, mut stride) = ((least / BLOCK).min(self.blocks.len()), 1);
        while self.blocks.get(first + stride).is_some_and(|block| block.max <= bound) {
            (first, stride) = (first + stride, 2 * stride);
        }
        let nearby = &self.blocks[first..(first + stride).min(self.blocks.len())];
        let index = first + nearby.partition_point(|block| block.max <= bound);
        index * BLOCK
            + match self.blocks.get(index) {
                Some(&block) => self.count_in_block(block, bound),
                None => self.tail.partition_point(|&value| value <= bound),
            }
    }

    /// For a block whose last value is above `bound`.
    #[inline(always)]
    fn count_in_block(&self, block: Block, bound: i64) -> usize {
        if block.min > bound {
            return 0;
        }
        let chunk = &self.chunks[block.chunk as usize][..];
        let is_counted = |index: usize| block.value(chunk, index) <= bound;
        // Times mostly rise evenly, and each step of a search from afar would miss the cache.
        let share = bound.abs_diff(block.min) as f32 / block.max.abs_diff(block.min) as f32;
        let guess = ((share * BLOCK as f32) as usize).clamp(GUESS_REACH, BLOCK - 1 - GUESS_REACH);
        let (mut low, mut high) =
            match (is_counted(guess - GUESS_REACH), is_counted(guess + GUESS_REACH)) {
                (false, _) => (0, guess - GUESS_REACH),
                (true, false) => (guess - GUESS_REACH + 1, guess + GUESS_REACH),
                (true, true) => (guess + GUESS_REACH + 1, BLOCK),
            };
        while low < high {
            let middle = low + (high - low) / 2;
            (low, high) = std::hint::select_unpredictable(
                is_counted(middle),
                (middle + 1, high),
                (low, middle),
            );
        }
        low
    }

    /// The least and the greatest value in `range`.
    pub fn extremes(&self, range: Range<usize>) -> Option<Extremes> {
        if range.is_empty() {
            return None;
        }
        let whole = range.start.div_ceil(BLOCK)..range.end / BLOCK;
        if whole.start > whole.end {
            return Some(self.scan(range, NO_EXTREMES));
        }
        let inner = self.block_extremes(whole.clone());
        let with_start = self.scan(range.start..whole.start * BLOCK, inner);
        Some(self.scan(whole.end * BLOCK..range.end, with_start))
    }

    /// Widens `found` by a range that lies within one block.
    fn scan(&self, range: Range<usize>, found: Extremes) -> Extremes {
        let Some(&block) = self.blocks.get(range.start / BLOCK) else {
            return range
                .map(|index| self.get(index))
                .fold(found, |found, value| widen(found, (value, value)));
        };
        if range.is_empty() || (block.min >= found.0 && block.max <= found.1) {
            return found;
        }
        let chunk = &self.chunks[block.chunk as usize][..];
        let (mut least, mut most) = (u64::MAX, 0);
        for index in range {
            let distance = block.distance(chunk, index % BLOCK);
            (least, most) = (least.min(distance), most.max(distance));
        }
        widen(found, (block.min.wrapping_add(least as i64), block.min.wrapping_add(most as i64)))
    }

    fn block_extremes(&self, mut range: Range<usize>) -> Extremes {
        let (mut found, mut level) = (NO_EXTREMES, 0);
        while range.len() > FEW_NODES {
            let parents = range.start.div_ceil(FAN_OUT)..range.end / FAN_OUT;
            found = self.visit(level, range.start..parents.start * FAN_OUT, found);
            found = self.visit(level, parents.end * FAN_OUT..range.end, found);
            (range, level) = (parents, level + 1);
        }
        self.visit(level, range, found)
    }

    /// Widens `found` by some nodes of a level of the pyramid. Level 0 is the blocks.
    fn visit(&self, level: usize, nodes: Range<usize>, mut found: Extremes) -> Extremes {
        if level == 0 {
            for block in &self.blocks[nodes] {
                found = widen(found, (block.min, block.max));
            }
        } else {
            for &node in &self.pyramid.get_or_init(|| self.build_pyramid())[level - 1][nodes] {
                found = widen(found, node);
            }
        }
        found
    }

    fn build_pyramid(&self) -> Vec<Vec<Extremes>> {
        let lowest = (0..self.blocks.len() / FAN_OUT)
            .map(|node| self.visit(0, node * FAN_OUT..(node + 1) * FAN_OUT, NO_EXTREMES));
        let above = |below: &Vec<Extremes>| {
            let level = below
                .chunks_exact(FAN_OUT)
                .map(|nodes| nodes.iter().copied().fold(NO_EXTREMES, widen));
            (below.len() > FEW_NODES).then(|| level.collect())
        };
        std::iter::successors(Some(lowest.collect()), above).collect()
    }

    /// The first index in `range` whose value is at least `bound`.
    pub fn first_at_least(&self, range: Range<usize>, bound: i64) -> Option<usize> {
        let reaches =
            |range: Range<usize>| self.extremes(range).is_some_and(|(_, max)| max >= bound);
        let Range { mut start, mut end } = Some(range).filter(|range| reaches(range.clone()))?;
        while end - start > 1 {
            let middle = start + (end - start) / 2;
            if reaches(start..middle) { end = middle } else { start = middle }
        }
        Some(start)
    }
}
