//! Lets other threads parse chunks of a file, for a format whose rows need nothing from those above.
//!
//! A prescanned chunk is a list of pieces: rows as numbers, the names that they refer to, and text.
//! Text is what the chunk cuts, and any unusual line. It goes the ordinary way, in its place, so no
//! result depends on where a file was cut or on who parsed it.

use super::{LineFormat, LineReader, Scanner};
use crate::base::{Log, Position, Refusal, Result, word_at};
use crate::input::{Prescan, Reader};
use crate::model::RecordingBuilder;
use crate::store::Names;
use memchr::memchr;

const TEXT: u8 = 0;
const NAME: u8 = 1;
const ROWS: u8 = 2;
/// A piece's kind, and the length of the rest.
const HEADER_BYTES: usize = 5;
const ROW_BYTES: usize = 28;
const NO_NAME: u32 = u32::MAX >> 1;

/// A row, in terms of the format's choosing.
#[derive(Clone, Copy)]
pub struct AloneRow<Name> {
    pub numbers: [i64; 3],
    pub flag: bool,
    pub name: Option<Name>,
}

pub trait AloneFormat: LineFormat {
    /// Takes one row through its line end.
    fn scan_alone<'a>(line: &mut Scanner<'a>) -> Option<AloneRow<&'a [u8]>>;
    fn intern(&mut self, name: &[u8]) -> Result<u32>;
    fn add(&mut self, row: AloneRow<u32>);

    #[inline(always)]
    fn add_named(&mut self, AloneRow { numbers, flag, name }: AloneRow<&[u8]>) -> Result<()> {
        let name = match name {
            Some(name) => Some(self.intern(name)?),
            None => None,
        };
        self.add(AloneRow { numbers, flag, name });
        Ok(())
    }
}

#[inline(always)]
fn encode(AloneRow { numbers, flag, name }: AloneRow<u32>, output: &mut Vec<u8>) {
    let mut bytes = [0; ROW_BYTES];
    bytes[..8].copy_from_slice(&numbers[0].to_le_bytes());
    bytes[8..16].copy_from_slice(&numbers[1].to_le_bytes());
    bytes[16..24].copy_from_slice(&numbers[2].to_le_bytes());
    bytes[24..].copy_from_slice(&(name.unwrap_or(NO_NAME) << 1 | u32::from(flag)).to_le_bytes());
    output.extend_from_slice(&bytes);
}

/// `ids` has the reader's id for each of the chunk's names.
#[inline(always)]
fn decode(bytes: &[u8; ROW_BYTES], ids: &[u32]) -> AloneRow<u32> {
    let number = |at: usize| word_at(bytes, at) as i64;
    let code = (word_at(bytes, ROW_BYTES - 8) >> 32) as usize;
    let name = ids.get(code >> 1).copied();
    AloneRow { numbers: [number(0), number(8), number(16)], flag: code & 1 == 1, name }
}

/// Adds a piece whose content `write` appends.
#[inline(always)]
fn put<T>(kind: u8, output: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    output.extend([kind; HEADER_BYTES]);
    let start = output.len();
    let outcome = write(output);
    let length = (output.len() - start) as u32;
    output[start + 1 - HEADER_BYTES..start].copy_from_slice(&length.to_le_bytes());
    outcome
}

fn take_piece(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let ([kind, length @ ..], rest) = bytes.split_first_chunk::<HEADER_BYTES>()?;
    let (content, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((*kind, content, rest))
}

fn prescan<F: AloneFormat>(chunk: &[u8], output: &mut Vec<u8>) {
    let mut names = Names::new("names", NO_NAME as usize);
    let (mut at, mut new_name) = (0, None);
    while at < chunk.len() {
        if let Some(name) = new_name {
            put(NAME, output, |output| output.extend_from_slice(name));
        } else {
            let end = memchr(b'\n', &chunk[at..]).map_or(chunk.len(), |length| at + length + 1);
            put(TEXT, output, |output| output.extend_from_slice(&chunk[at..end]));
            at = end;
        }
        new_name = put(ROWS, output, |output| put_rows::<F>(chunk, &mut at, &mut names, output));
    }
}

/// Stops before a line that is no usual row, or that has a new name, which it gives.
#[inline(never)]
fn put_rows<'a, F: AloneFormat>(
    chunk: &'a [u8],
    at: &mut usize,
    names: &mut Names,
    output: &mut Vec<u8>,
) -> Option<&'a [u8]> {
    let (known, mut line) = (names.all().len() as u32, Scanner::new(chunk, *at));
    loop {
        let AloneRow { numbers, flag, name } = F::scan_alone(&mut line)?;
        let id = match name {
            Some(name) => Some(names.intern(name).ok()?),
            None => None,
        };
        if id == Some(known) {
            return name;
        }
        encode(AloneRow { numbers, flag, name: id }, output);
        *at = line.position();
    }
}

/// A [`LineReader`] that also takes prescanned chunks.
pub struct PrescanReader<F>(Box<LineReader<F>>);

impl<F: AloneFormat + 'static> PrescanReader<F> {
    pub fn boxed(format: F) -> Box<dyn Reader> {
        Box::new(Self(Box::new(LineReader::new(format))))
    }

    #[inline(never)]
    fn add_rows(&mut self, rows: &[[u8; ROW_BYTES]], ids: &[u32], log: &mut Log) {
        for row in rows {
            self.0.format.add(decode(row, ids));
        }
        self.0.lines_read += rows.len() as u64;
        log.records += rows.len() as u64;
    }
}

impl<F: AloneFormat + 'static> Reader for PrescanReader<F> {
    fn feed(&mut self, bytes: &[u8], log: &mut Log) -> Result<()> {
        self.0.feed(bytes, log)
    }

    fn prescan(&self) -> Option<Prescan> {
        Some(prescan::<F>)
    }

    fn feed_prescanned(&mut self, mut prescanned: &[u8], log: &mut Log) -> Result<()> {
        let mut ids = Vec::new();
        while let Some((kind, content, rest)) = take_piece(prescanned) {
            let next_line = Position::Line(self.0.lines_read + 1);
            let placed = |refusal: Refusal| refusal.at(next_line);
            match kind {
                TEXT => self.0.feed(content, log)?,
                NAME => ids.push(self.0.format.intern(content).map_err(placed)?),
                _ => self.add_rows(content.as_chunks().0, &ids, log),
            }
            prescanned = rest;
        }
        Ok(())
    }

    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        self.0.end_source(log)
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        self.0.finish(log)
    }
}
