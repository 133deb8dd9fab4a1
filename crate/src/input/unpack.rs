//! Takes gzip and a text encoding off a stream that arrives in chunks.

use super::Source;
use crate::base::{Result, limits};
use flate2::write::MultiGzDecoder;
use std::io::Write;

pub const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Enough for gzip's magic number or a byte order mark.
const SIGNATURE_BYTES: usize = 3;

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
        self.is_past = is_last || self.held.len() >= SIGNATURE_BYTES;
        self.is_past.then(|| std::mem::take(&mut self.held))
    }
}

/// Makes a code unit of two bytes, in one byte order.
type Utf16Order = fn([u8; 2]) -> u16;

/// A decoder for every encoding would take a tenth of the page's size budget, so this knows UTF-16
/// alone.
#[derive(Default)]
struct Text {
    opening: Opening,
    utf16: Option<Utf16Order>,
    /// The start of a UTF-16 character that the last chunk did not finish.
    held: Vec<u8>,
}

impl Text {
    fn feed(&mut self, bytes: &[u8], is_last: bool, sink: Sink<'_>) -> Result<()> {
        if !self.opening.is_past {
            let Some(start) = self.opening.gather(bytes, is_last) else { return Ok(()) };
            let (utf16, text): (Option<Utf16Order>, _) = match start.as_slice() {
                [0xff, 0xfe, text @ ..] => (Some(u16::from_le_bytes), text),
                [0xfe, 0xff, text @ ..] => (Some(u16::from_be_bytes), text),
                [0xef, 0xbb, 0xbf, text @ ..] | text => (None, text),
            };
            self.utf16 = utf16;
            return self.feed(text, is_last, sink);
        }
        let Some(order) = self.utf16 else { return sink(bytes) };
        self.held.extend_from_slice(bytes);
        let mut units: Vec<u16> = self.held.as_chunks().0.iter().copied().map(order).collect();
        units.pop_if(|last| !is_last && (0xd800..0xdc00).contains(last));
        self.held.drain(..2 * units.len());
        sink(String::from_utf16_lossy(&units).as_bytes())
    }
}

#[derive(Default)]
pub struct Unpacker {
    opening: Opening,
    gzip: Option<MultiGzDecoder<Vec<u8>>>,
    text: Text,
    packed_bytes: u64,
    unpacked_bytes: u64,
    is_broken: bool,
}

impl Unpacker {
    pub fn feed(&mut self, bytes: &[u8], sink: Sink<'_>) -> Result<()> {
        if !self.opening.is_past {
            return self.open(bytes, false, sink);
        }
        let Some(gzip) = &mut self.gzip else { return self.text.feed(bytes, false, sink) };
        let mut rest = bytes;
        while !rest.is_empty() && !self.is_broken {
            let taken = gzip.write(rest).unwrap_or(0);
            self.is_broken = taken == 0;
            rest = &rest[taken..];
            self.packed_bytes += taken as u64;
            self.unpacked_bytes += gzip.get_ref().len() as u64;
            limits::check_expansion(self.packed_bytes, self.unpacked_bytes)?;
            self.text.feed(gzip.get_ref(), false, sink)?;
            gzip.get_mut().clear();
        }
        Ok(())
    }

    fn open(&mut self, bytes: &[u8], is_last: bool, sink: Sink<'_>) -> Result<()> {
        let Some(start) = self.opening.gather(bytes, is_last) else { return Ok(()) };
        self.gzip = start.starts_with(&GZIP_MAGIC).then(|| MultiGzDecoder::new(Vec::new()));
        self.feed(&start, sink)
    }

    /// Passes on what was held back. Gives `false` if a gzip stream was cut off or damaged.
    pub fn finish(mut self, sink: Sink<'_>) -> Result<bool> {
        if !self.opening.is_past {
            self.open(&[], true, sink)?;
        }
        let is_whole =
            self.gzip.as_mut().is_none_or(|gzip| gzip.try_finish().is_ok()) && !self.is_broken;
        self.text.feed(self.gzip.as_ref().map_or(&[], |gzip| gzip.get_ref()), true, sink)?;
        Ok(is_whole)
    }
}

/// The start of a source as a reader would be fed it, up to [`limits::HEAD_BYTES`].
pub fn read_head(source: &Source) -> Result<Vec<u8>> {
    let mut packed = vec![0; source.len.min(limits::HEAD_BYTES as u64) as usize];
    source.read_at(0, &mut packed)?;
    let (mut head, mut unpacker) = (Vec::new(), Unpacker::default());
    // Small steps, because one of them can inflate a thousandfold.
    for step in packed.chunks(16 << 10) {
        if head.len() < limits::HEAD_BYTES {
            unpacker.feed(step, &mut |bytes| Ok(head.write_all(bytes)?))?;
        }
    }
    unpacker.finish(&mut |bytes| Ok(head.write_all(bytes)?))?;
    head.truncate(limits::HEAD_BYTES);
    Ok(head)
}
