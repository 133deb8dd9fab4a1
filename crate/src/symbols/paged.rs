//! A section of a binary that is read a page at a time, so that a debug file of any size fits.

use crate::input::Source;
use gimli::{Error, ReaderOffsetId, RunTimeEndian};
use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// Small in tests, so that values and strings straddle pages.
const PAGE_BYTES: usize = if cfg!(test) { 61 } else { 64 << 10 };
const MAX_PAGES_HELD: usize = if cfg!(test) { 8 } else { 256 };
const NO_PAGE: usize = usize::MAX;
/// No name or path is longer. Without a bound, a damaged string could be a whole section.
const MAX_TEXT_BYTES: usize = 1 << 20;

struct Pages {
    source: Source,
    /// A page's number and bytes, at that number modulo the length. gimli reads byte by byte, so a
    /// hash table would take most of the time.
    held: RefCell<Vec<(usize, Vec<u8>)>>,
}

impl Pages {
    /// Shows `visit` the bytes from `at` to `end` or to the end of their page.
    fn view<T>(&self, at: usize, end: usize, visit: impl FnOnce(&[u8]) -> T) -> gimli::Result<T> {
        let (number, mut held) = (at / PAGE_BYTES, self.held.borrow_mut());
        let (page_start, (held_number, page)) =
            (number * PAGE_BYTES, &mut held[number % MAX_PAGES_HELD]);
        if *held_number != number {
            *held_number = NO_PAGE;
            page.resize(PAGE_BYTES, 0);
            self.source.read_at(page_start as u64, page).map_err(|_| Error::Io)?;
            *held_number = number;
        }
        Ok(visit(&page[at - page_start..PAGE_BYTES.min(end - page_start)]))
    }
}

/// What is still to be read of a section.
#[derive(Clone)]
pub struct PagedReader {
    pages: Rc<Pages>,
    endian: RunTimeEndian,
    start: usize,
    end: usize,
}

impl PagedReader {
    /// WebAssembly reaches only the first 4 GiB of a section.
    pub fn new(source: Source, endian: RunTimeEndian) -> Self {
        let end = usize::try_from(source.len).unwrap_or(usize::MAX);
        let held = RefCell::new(vec![(NO_PAGE, Vec::new()); MAX_PAGES_HELD]);
        Self { pages: Rc::new(Pages { source, held }), endian, start: 0, end }
    }

    /// The string that starts at `offset` and ends at a NUL.
    pub fn string_at(&self, offset: usize) -> gimli::Result<String> {
        use gimli::Reader;
        let mut rest = self.clone();
        rest.skip(offset)?;
        Ok(rest.read_null_terminated_slice()?.to_string_lossy()?.into_owned())
    }

    fn require(&self, length: usize) -> gimli::Result<()> {
        if length > self.end - self.start { Err(self.past_end()) } else { Ok(()) }
    }

    fn past_end(&self) -> Error {
        Error::UnexpectedEof(ReaderOffsetId(self.start as u64))
    }
}

impl fmt::Debug for PagedReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.start..self.end).fmt(formatter)
    }
}

impl gimli::Reader for PagedReader {
    type Endian = RunTimeEndian;
    type Offset = usize;

    fn endian(&self) -> RunTimeEndian {
        self.endian
    }

    fn len(&self) -> usize {
        self.end - self.start
    }

    fn empty(&mut self) {
        self.start = self.end;
    }

    fn truncate(&mut self, length: usize) -> gimli::Result<()> {
        self.require(length).map(|()| self.end = self.start + length)
    }

    fn offset_from(&self, base: &Self) -> usize {
        self.start.saturating_sub(base.start)
    }

    fn offset_id(&self) -> ReaderOffsetId {
        ReaderOffsetId(self.start as u64)
    }

    /// Only gimli's wording of errors asks this, and ids do not tell sections apart.
    fn lookup_offset_id(&self, _: ReaderOffsetId) -> Option<usize> {
        None
    }

    fn find(&self, byte: u8) -> gimli::Result<usize> {
        let (mut at, end) = (self.start, self.end.min(self.start.saturating_add(MAX_TEXT_BYTES)));
        while at < end {
            match self.pages.view(at, end, |part| memchr::memchr(byte, part).ok_or(part.len()))? {
                Ok(index) => return Ok(at + index - self.start),
                Err(searched) => at += searched,
            }
        }
        Err(self.past_end())
    }

    fn skip(&mut self, length: usize) -> gimli::Result<()> {
        self.require(length).map(|()| self.start += length)
    }

    fn split(&mut self, length: usize) -> gimli::Result<Self> {
        let start = self.start;
        self.skip(length)?;
        Ok(Self { start, end: self.start, ..self.clone() })
    }

    fn to_slice(&self) -> gimli::Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; self.len().min(MAX_TEXT_BYTES)];
        self.clone().read_slice(&mut bytes)?;
        Ok(bytes.into())
    }

    fn to_string(&self) -> gimli::Result<Cow<'_, str>> {
        String::from_utf8(self.to_slice()?.into_owned()).map(Cow::from).map_err(|_| Error::BadUtf8)
    }

    fn to_string_lossy(&self) -> gimli::Result<Cow<'_, str>> {
        Ok(String::from_utf8_lossy(&self.to_slice()?).into_owned().into())
    }

    fn read_slice(&mut self, mut buffer: &mut [u8]) -> gimli::Result<()> {
        self.require(buffer.len())?;
        while !buffer.is_empty() {
            let copied = self.pages.view(self.start, self.start + buffer.len(), |part| {
                buffer[..part.len()].copy_from_slice(part);
                part.len()
            })?;
            self.start += copied;
            buffer = &mut buffer[copied..];
        }
        Ok(())
    }
}
