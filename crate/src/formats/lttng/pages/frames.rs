//! Which thread allocated each page frame that is in use.

use super::runs::RunId;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Block {
    pub end: u64,
    /// The pages that one frame stands for.
    pub pages_each: u32,
    pub thread: u32,
    pub born: i64,
    /// Where the trace can have stacks.
    pub run: Option<RunId>,
}

/// Blocks by first frame. They never overlap; the kernel may free a block in parts, or several at
/// once.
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
            released(
                &block,
                (block.end.min(frames.end) - first.max(frames.start)) as u32 * block.pages_each,
            );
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
mod tests;
