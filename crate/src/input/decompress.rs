//! Takes gzip or zstd off a stream that arrives in chunks, and keeps all that precedes a cut.

mod gzip;
mod zstd;

use super::Source;
use gzip::Gzip;
use std::io::{self, Read};
use zstd::Zstd;

const PULL_BYTES: usize = 1 << 20;

/// What one step of a codec came to.
enum Step {
    Progress,
    NeedsInput,
    Damaged,
}

trait Codec {
    /// Takes bytes off the front of `input`, and adds a bounded amount to `output`.
    fn step(&mut self, input: &mut &[u8], is_last: bool, output: &mut Vec<u8>) -> Step;
    /// Whether the stream could end here.
    fn is_between_members(&self) -> bool;
    /// Gives up what it still holds, after a cut or damage.
    fn salvage(&mut self, _output: &mut Vec<u8>) {}
}

pub struct Decompressor {
    /// `gzip` or `zstd`.
    pub name: &'static str,
    codec: Box<dyn Codec>,
    input: Vec<u8>,
    taken: usize,
    output: Vec<u8>,
    is_input_over: bool,
    is_broken: bool,
}

impl Decompressor {
    /// `None` unless `start`, four bytes or more, opens a compressed stream.
    pub fn for_stream(start: &[u8]) -> Option<Self> {
        let (name, codec): (_, Box<dyn Codec>) = match start {
            [0x1f, 0x8b, ..] => ("gzip", Box::<Gzip>::default()),
            // pzstd opens with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                ("zstd", Box::<Zstd>::default())
            }
            _ => return None,
        };
        let (input, output) = Default::default();
        Some(Self { name, codec, input, taken: 0, output, is_input_over: false, is_broken: false })
    }

    pub fn for_source(source: &Source) -> io::Result<Option<Self>> {
        let mut start = [0; 4];
        source.read_at(0, &mut start)?;
        Ok(Self::for_stream(&start))
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if !self.is_broken {
            self.input.drain(..std::mem::take(&mut self.taken));
            self.input.extend_from_slice(bytes);
        }
    }

    pub fn end_input(&mut self) {
        self.is_input_over = true;
    }

    /// The next piece of the content, or `None` if that needs more input.
    pub fn next_piece(&mut self) -> Option<&[u8]> {
        self.output.clear();
        while self.output.is_empty() && !self.is_broken {
            let mut rest = &self.input[self.taken..];
            let step = self.codec.step(&mut rest, self.is_input_over, &mut self.output);
            self.taken = self.input.len() - rest.len();
            match step {
                Step::Progress => {}
                Step::NeedsInput if !self.is_input_over || self.codec.is_between_members() => break,
                Step::NeedsInput | Step::Damaged => {
                    self.is_broken = true;
                    self.codec.salvage(&mut self.output);
                }
            }
        }
        (!self.output.is_empty()).then_some(&self.output)
    }

    /// Whether the stream was cut off or damaged, as far as it has been read.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// The next piece, with as much of `packed` as that needs. It is empty at the end, and fails
    /// only after all that can be read.
    pub fn pull(&mut self, packed: &mut impl Read) -> io::Result<&[u8]> {
        while self.next_piece().is_none() {
            if self.is_broken {
                return Err(io::Error::other(format!("its {} stream breaks off", self.name)));
            }
            if self.is_input_over {
                break;
            }
            let mut chunk = vec![0; PULL_BYTES];
            match packed.read(&mut chunk)? {
                0 => self.end_input(),
                count => self.push(&chunk[..count]),
            }
        }
        Ok(&self.output)
    }

    /// The content of `packed` as a reader.
    pub fn reader(self, packed: impl Read) -> impl Read {
        Pulling { decompressor: self, packed, served: 0 }
    }
}

struct Pulling<R> {
    decompressor: Decompressor,
    packed: R,
    /// Of the decompressor's current piece.
    served: usize,
}

impl<R: Read> Read for Pulling<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let decompressor = &mut self.decompressor;
        if self.served == decompressor.output.len() {
            self.served = 0;
            decompressor.pull(&mut self.packed)?;
        }
        let count = (&decompressor.output[self.served..]).read(buffer)?;
        self.served += count;
        Ok(count)
    }
}
