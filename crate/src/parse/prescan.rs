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
const ROW_BYTES: usize = 28;
const PIECE_ROWS: usize = 256;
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
fn encode(AloneRow { numbers, flag, name }: AloneRow<u32>, bytes: &mut [u8; ROW_BYTES]) {
    bytes[..8].copy_from_slice(&numbers[0].to_le_bytes());
    bytes[8..16].copy_from_slice(&numbers[1].to_le_bytes());
    bytes[16..24].copy_from_slice(&numbers[2].to_le_bytes());
    bytes[24..].copy_from_slice(&(name.unwrap_or(NO_NAME) << 1 | u32::from(flag)).to_le_bytes());
}

/// `ids` has the reader's id for each of the chunk's names.
#[inline(always)]
fn decode(bytes: &[u8; ROW_BYTES], ids: &[u32]) -> AloneRow<u32> {
    let number = |at: usize| word_at(bytes, at) as i64;
    let code = (word_at(bytes, ROW_BYTES - 8) >> 32) as usize;
    let name = ids.get(code >> 1).copied();
    AloneRow { numbers: [number(0), number(8), number(16)], flag: code & 1 == 1, name }
}

fn put(kind: u8, content: &[u8], output: &mut Vec<u8>) {
    output.push(kind);
    output.extend_from_slice(&(content.len() as u32).to_le_bytes());
    output.extend_from_slice(content);
}

fn take_piece(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let ([kind, length @ ..], rest) = bytes.split_first_chunk::<5>()?;
    let (content, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((*kind, content, rest))
}

fn prescan<F: AloneFormat>(chunk: &[u8], output: &mut Vec<u8>) {
    let mut names = Names::new("names", usize::MAX);
    let (mut at, mut stop, mut rows) = (0, Stop::OtherLine, [[0; ROW_BYTES]; PIECE_ROWS]);
    while at < chunk.len() {
        match stop {
            Stop::Full => {}
            Stop::NewName(name) => put(NAME, name, output),
            Stop::OtherLine => {
                let end = memchr(b'\n', &chunk[at..]).map_or(chunk.len(), |length| at + length + 1);
                put(TEXT, &chunk[std::mem::replace(&mut at, end)..end], output);
            }
        }
        let count;
        (count, at, stop) = scan_rows::<F>(chunk, at, &mut names, &mut rows);
        put(ROWS, rows[..count].as_flattened(), output);
    }
}

/// What lies after some rows.
enum Stop<'a> {
    Full,
    NewName(&'a [u8]),
    OtherLine,
}

/// Gives the number of rows, and where and why they end.
#[inline(never)]
fn scan_rows<'a, F: AloneFormat>(
    chunk: &'a [u8],
    mut at: usize,
    names: &mut Names,
    rows: &mut [[u8; ROW_BYTES]; PIECE_ROWS],
) -> (usize, usize, Stop<'a>) {
    let known = names.all().len() as u32;
    for (count, place) in rows.iter_mut().enumerate() {
        let mut line = Scanner::new(chunk, at);
        let Some(AloneRow { numbers, flag, name }) = F::scan_alone(&mut line) else {
            return (count, at, Stop::OtherLine);
        };
        let name = match name {
            None => None,
            Some(name) => match names.intern(name) {
                Ok(id) if id < known => Some(id),
                _ => return (count, at, Stop::NewName(name)),
            },
        };
        encode(AloneRow { numbers, flag, name }, place);
        at = line.position();
    }
    (PIECE_ROWS, at, Stop::Full)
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
