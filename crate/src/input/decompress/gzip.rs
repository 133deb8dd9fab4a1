//! gzip members, one after the other.

use super::{Codec, Step};
use flate2::{Decompress, FlushDecompress, Status};

const WINDOW_BITS: u8 = 15;
const PIECE_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct Gzip {
    member: Option<Decompress>,
}

impl Codec for Gzip {
    fn step(&mut self, input: &mut &[u8], _is_last: bool, output: &mut Vec<u8>) -> Step {
        if self.member.is_none() {
            // bsdtar pads what it writes to a pipe with zeros, up to a whole tape block.
            *input = &input[input.iter().take_while(|byte| **byte == 0).count()..];
            if input.is_empty() {
                return Step::NeedsInput;
            }
        }
        let member = self.member.get_or_insert_with(|| Decompress::new_gzip(WINDOW_BITS));
        let before = member.total_in();
        output.reserve(PIECE_BYTES);
        let status = member.decompress_vec(input, output, FlushDecompress::None);
        let taken = (member.total_in() - before) as usize;
        *input = &input[taken..];
        match status {
            Err(_) => Step::Damaged,
            Ok(Status::StreamEnd) => {
                self.member = None;
                Step::Progress
            }
            Ok(_) if taken == 0 && output.is_empty() => Step::NeedsInput,
            Ok(_) => Step::Progress,
        }
    }

    fn is_between_members(&self) -> bool {
        self.member.is_none()
    }
}
