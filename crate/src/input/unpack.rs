//! Takes compression and a text encoding off a stream that arrives in chunks.

use super::text::{Declared, Transcoder};
use super::{Decompressor, Source};
use crate::base::{Result, limits, refuse};

/// Enough to tell compression, a byte order mark, and text from binary.
const OPENING_BYTES: usize = 64;

type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Holds a stream's first bytes back until there are enough to tell what it is.
#[derive(Default)]
struct Opening {
    held: Vec<u8>,
    is_past: bool,
}

impl Opening {
    fn gather(&mut self, bytes: &[u8], is_last: bool) -> Option<Vec<u8>> {
        self.held.extend_from_slice(bytes);
        self.is_past = is_last || self.held.len() >= OPENING_BYTES;
        self.is_past.then(|| std::mem::take(&mut self.held))
    }
}

#[derive(Default)]
struct Text {
    opening: Opening,
    declared: Declared,
    transcoder: Option<Transcoder>,
}

impl Text {
    fn feed(&mut self, bytes: &[u8], is_last: bool, sink: Sink<'_>) -> Result<()> {
        if !self.opening.is_past {
            let Some(start) = self.opening.gather(bytes, is_last) else { return Ok(()) };
            let (transcoder, mark) =
                Transcoder::for_stream(&start[..start.len().min(OPENING_BYTES)], self.declared);
            self.transcoder = transcoder;
            return self.feed(&start[mark..], is_last, sink);
        }
        sink(self.transcoder.as_mut().map_or(bytes, |it| it.decode(bytes, is_last)))
    }
}

#[derive(Default)]
pub struct Unpacker {
    opening: Opening,
    decompressor: Option<Decompressor>,
    text: Text,
    packed_bytes: u64,
    unpacked_bytes: u64,
    /// How much of the content a helper has given, and the decompressor has not yet passed.
    given_ahead: u64,
}

impl Unpacker {
    pub fn new(declared: Declared) -> Self {
        Self { text: Text { declared, ..Text::default() }, ..Self::default() }
    }

    pub fn feed(&mut self, bytes: &[u8], sink: Sink<'_>) -> Result<()> {
        if !self.opening.is_past {
            return self.open(bytes, false, sink);
        }
        let Some(decompressor) = &mut self.decompressor else {
            return self.text.feed(bytes, false, sink);
        };
        self.packed_bytes += bytes.len() as u64;
        decompressor.push(bytes);
        self.drain(sink)
    }

    /// Takes the next of the content from a helper. If that fails, feed the stream from its start.
    pub fn feed_inflated(&mut self, content: &[u8], sink: Sink<'_>) -> Result<()> {
        self.given_ahead += content.len() as u64;
        self.text.feed(content, false, sink)
    }

    /// Whether the rest of the stream will reach the sink as it is.
    pub fn changes_nothing(&self) -> bool {
        self.decompressor.is_none() && self.text.opening.is_past && self.text.transcoder.is_none()
    }

    fn open(&mut self, bytes: &[u8], is_last: bool, sink: Sink<'_>) -> Result<()> {
        let Some(start) = self.opening.gather(bytes, is_last) else { return Ok(()) };
        self.decompressor = Decompressor::for_stream(&start);
        self.feed(&start, sink)
    }

    fn drain(&mut self, sink: Sink<'_>) -> Result<()> {
        while let Some(piece) = self.decompressor.as_mut().and_then(Decompressor::next_piece) {
            self.unpacked_bytes += piece.len() as u64;
            limits::check_expansion(self.packed_bytes, self.unpacked_bytes)?;
            let known = self.given_ahead.min(piece.len() as u64);
            self.given_ahead -= known;
            self.text.feed(&piece[known as usize..], false, sink)?;
        }
        Ok(())
    }

    /// Passes on what was held back. Gives the name of the compression if that was cut off or
    /// damaged.
    pub fn finish(mut self, sink: Sink<'_>) -> Result<Option<&'static str>> {
        if !self.opening.is_past {
            self.open(&[], true, sink)?;
        }
        self.decompressor.iter_mut().for_each(Decompressor::end_input);
        self.drain(sink)?;
        self.text.feed(&[], true, sink)?;
        Ok(self.decompressor.filter(Decompressor::is_broken).map(|broken| broken.name))
    }
}

/// The start of a source as a reader would be fed it, up to [`limits::HEAD_BYTES`]. A compressed
/// stream that gives nothing is refused.
pub fn read_head(source: &Source) -> Result<Vec<u8>> {
    read_head_as(source, None)
}

pub fn read_head_as(source: &Source, declared: Declared) -> Result<Vec<u8>> {
    let mut packed = vec![0; source.len.min(limits::HEAD_BYTES as u64) as usize];
    source.read_at(0, &mut packed)?;
    let (mut head, mut unpacker) = (Vec::new(), Unpacker::new(declared));
    let mut keep = |bytes: &[u8]| {
        head.extend_from_slice(&bytes[..bytes.len().min(limits::HEAD_BYTES - head.len())]);
        if head.len() == limits::HEAD_BYTES {
            refuse!(Limit: "the head is full");
        }
        Ok(())
    };
    let outcome = unpacker.feed(&packed, &mut keep).and_then(|()| unpacker.finish(&mut keep));
    match outcome {
        Err(refusal) if head.len() < limits::HEAD_BYTES => Err(refusal),
        Ok(Some(compression)) if head.is_empty() => {
            refuse!("its {compression} stream is damaged, or cut off before any content")
        }
        _ => Ok(head),
    }
}
