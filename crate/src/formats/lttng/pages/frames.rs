//! Which thread allocated each page frame that is in use.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Block {
    pub end: u64,
    /// The pages that one frame stands for.
    pub pages_each: u32,
    pub thread: u32,
    pub born: i64,
}

/// Blocks by first frame. They never overlap; the kernel may free a block in parts, or several at once.
#[derive(Default)]
pub struct Frames(BTreeMap<u64, Block>);

impl Frames {
    /// Its frames must be clear.
    pub fn hold(&mut self, first: u64, block: Block) {
        self.0.insert(first, block);
    }

    /// Tells `released` of each block that loses pages, and how many.
    pub fn clear(&mut self, frames: Range<u64>, mut released: impl FnMut(&Block, u32)) {
        while let Some((&first, held)) = self.0.range_mut(..frames.end).next_back()
            && held.end > frames.start
        {
            let block = *held;
            released(&block, (block.end.min(frames.end) - first.max(frames.start)) as u32 * block.pages_each);
            if first < frames.start {
                held.end = frames.start;
            } else {
                self.0.remove(&first);
            }
            if block.end > frames.end {
                self.0.insert(frames.end, block);
            }
            if first <= frames.start {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_hold_what_a_plain_table_of_frames_would() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut frames, mut plain, mut held) = (Frames::default(), [None; 96], [0; 4]);
        for _ in 0..5_000 {
            let first = random.u64(..64);
            let end = first + (1 << random.u32(..6));
            let holder = random.bool().then(|| random.u32(..4));
            frames.clear(first..end, |block, pages| held[block.thread as usize] -= pages as usize);
            if let Some(thread) = holder {
                frames.hold(first, Block { end, pages_each: 1, thread, born: 0 });
                held[thread as usize] += (end - first) as usize;
            }
            plain[first as usize..end as usize].fill(holder);
            assert_eq!(held, [0, 1, 2, 3].map(|thread| plain.iter().filter(|each| **each == Some(thread)).count()));
        }
    }
}
