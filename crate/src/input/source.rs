//! Named bytes that can be read at any offset, wherever the host keeps them.

use std::any::Any;
use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

const BLOCK_BYTES: usize = 512 << 10;

/// A file, a Blob or a vector.
pub trait Storage: Any {
    /// Fills `buffer`, which never reaches past the end.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Storage for Vec<u8> {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.get(offset as usize..).unwrap_or_default().read_exact(buffer)
    }
}

/// Copies a stream to storage outside the module's memory, and gives its length.
pub type Spool = fn(&mut dyn Read) -> io::Result<(Rc<dyn Storage>, u64)>;

#[derive(Clone)]
pub struct Source {
    /// Its path within its [`Bundle`], with `/` between the parts.
    pub name: String,
    pub storage: Rc<dyn Storage>,
    pub start: u64,
    pub len: u64,
}

impl Source {
    pub fn new(name: &str, storage: Rc<dyn Storage>, len: u64) -> Self {
        Self { name: name.to_owned(), storage, start: 0, len }
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(name, Rc::new(bytes), len)
    }

    /// A part of this source, clipped to its end.
    pub fn slice(&self, name: &str, offset: u64, len: u64) -> Self {
        let offset = offset.min(self.len);
        Self {
            start: self.start + offset,
            ..Self::new(name, self.storage.clone(), len.min(self.len - offset))
        }
    }

    /// Fills `buffer` unless the source ends first. In a browser each call is slow: read a megabyte
    /// or more.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        if count > 0 {
            self.storage.read_exact_at(self.start + offset, &mut buffer[..count])?;
        }
        Ok(count)
    }

    /// The same bytes, for many small reads that mostly move forward.
    pub fn buffered(&self) -> Self {
        let buffered = Buffered { source: self.clone(), block: RefCell::default() };
        Self::new(&self.name, Rc::new(buffered), self.len)
    }

    pub fn reader(&self) -> SourceReader<'_> {
        SourceReader { source: self, position: 0 }
    }
}

struct Buffered {
    source: Source,
    /// The block that was last read, and its offset.
    block: RefCell<(u64, Vec<u8>)>,
}

impl Storage for Buffered {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (start, block) = &mut *self.block.borrow_mut();
        if offset < *start || offset + buffer.len() as u64 > *start + block.len() as u64 {
            let mut fresh = vec![0; buffer.len().max(BLOCK_BYTES)];
            let count = self.source.read_at(offset, &mut fresh)?;
            fresh.truncate(count);
            (*start, *block) = (offset, fresh);
        }
        block.read_exact_at(offset - *start, buffer)
    }
}

pub struct SourceReader<'a> {
    source: &'a Source,
    position: u64,
}

impl Read for SourceReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read_at(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SourceReader<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.source.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Files that came together.
pub struct Bundle {
    /// The name of their folder or archive; `None` for files that the user chose one by one.
    pub name: Option<String>,
    pub sources: Vec<Source>,
    /// What was wrong with their archive.
    pub damage: Option<String>,
}
