//! zstd frames, one after the other, a block at a time.

use super::{Codec, Step};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::io::Read;

/// A block with its header and the frame's checksum. The decoder cannot resume inside one.
const LONGEST_STEP: usize = 3 + (128 << 10) + 4;
/// An empty last block, and room for a checksum.
const FRAME_END: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];
const PIECE_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Zstd {
    decoder: FrameDecoder,
    is_in_frame: bool,
    /// What is left of a skippable frame.
    to_skip: usize,
}

impl Zstd {
    fn open_frame(&mut self, input: &mut &[u8]) -> Step {
        match self.decoder.reset(input) {
            Ok(()) => self.is_in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => self.to_skip = length as usize,
            Err(_) => return Step::Damaged,
        }
        Step::Progress
    }

    fn close_frame(&mut self) -> Step {
        self.is_in_frame = false;
        match self.decoder.get_checksum_from_data() {
            stated @ Some(_) if stated != self.decoder.get_calculated_checksum() => Step::Damaged,
            _ => Step::Progress,
        }
    }

    fn collect(&mut self, limit: usize, output: &mut Vec<u8>) -> Step {
        output.resize(self.decoder.can_collect().min(limit), 0);
        self.decoder.read_exact(output).map_or(Step::Damaged, |()| Step::Progress)
    }
}

impl Codec for Zstd {
    fn step(&mut self, input: &mut &[u8], is_last: bool, output: &mut Vec<u8>) -> Step {
        if self.decoder.can_collect() > 0 {
            return self.collect(PIECE_BYTES, output);
        }
        if self.is_in_frame && self.decoder.is_finished() {
            return self.close_frame();
        }
        if input.is_empty() || (input.len() < LONGEST_STEP && !is_last) {
            return Step::NeedsInput;
        }
        if self.to_skip > 0 {
            let count = self.to_skip.min(input.len());
            (self.to_skip, *input) = (self.to_skip - count, &input[count..]);
            return Step::Progress;
        }
        if !self.is_in_frame {
            return self.open_frame(input);
        }
        let block = self.decoder.decode_blocks(input, BlockDecodingStrategy::UptoBlocks(1));
        block.map_or(Step::Damaged, |_| Step::Progress)
    }

    fn is_between_members(&self) -> bool {
        !self.is_in_frame && self.to_skip == 0
    }

    /// The decoder holds a window of megabytes back until its frame ends, so end it.
    fn salvage(&mut self, output: &mut Vec<u8>) {
        if self.is_in_frame
            && self.decoder.decode_blocks(&FRAME_END[..], BlockDecodingStrategy::All).is_ok()
        {
            self.collect(usize::MAX, output);
        }
    }
}
