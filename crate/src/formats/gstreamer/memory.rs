//! Reads `128514337,alloc,139926209325152,0x00000000,"SystemMemory",2055`: time, operation, pointer
//! in decimal, parent in hexadecimal, type and size. A row with a parent is a share: a view that
//! owns nothing.

use super::memory_trace;
use super::shares::Shares;
use crate::base::{Log, Position, Result, limits};
use crate::formats::{Format, Input, Signature};
use crate::model::{LIVE_AT_END, LedgerBuilder, Pairing, RecordingBuilder, UNFREED};
use crate::parse::{
    AloneFormat, AloneRow, Cells, IsRecord, LineFault, LineFormat, PrescanReader, Scanner, Splitter,
};
use crate::store::Names;

pub static FORMAT: Format = Format {
    id: "gstreamer-memory",
    name: "GStreamer memory tracer",
    recording: (
        "Needs GStreamer 1.26 and gst-plugins-rs 0.14. A stock install lacks that and records \
         nothing: there, use the core `leaks` tracer. Stop with EOS or Ctrl-C: the file is written \
         at shutdown.",
        "GST_TRACERS='memory-tracer(file=mem.csv)' gst-launch-1.0 …",
    ),
    example: ("leak.csv", "A probe keeps every tenth frame"),
    options: &[],
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Stream {
        signature: Signature::Line(|line, splitter| splitter.fits(line, has_layout)),
        open: |_| Ok(PrescanReader::boxed(Rows::default())),
        parts: None,
    },
};

fn has_layout(cells: &Cells) -> bool {
    cells.len() >= 6
        && cells.is_numeric(0)
        && (cells.is(1, "alloc") || cells.is(1, "free"))
        && cells.is_numeric(2)
}

struct Rows {
    splitter: Splitter,
    types: Names,
    ledger: LedgerBuilder,
    shares: Shares,
}

impl Default for Rows {
    fn default() -> Self {
        let types = Names::new("memory types", limits::SERIES);
        Self {
            splitter: Splitter::default(),
            types,
            ledger: LedgerBuilder::new(Pairing::Shared),
            shares: Shares::default(),
        }
    }
}

/// Its numbers are the time, the pointer, and the size or else a share's parent. The flag is set for
/// an alloc. A share has no name.
#[inline(always)]
fn row(
    time: i64,
    is_alloc: bool,
    [pointer, parent]: [u64; 2],
    size: i64,
    name: &[u8],
) -> AloneRow<&[u8]> {
    let (last, name) = if parent == 0 { (size, Some(name)) } else { (parent as i64, None) };
    AloneRow { numbers: [time, pointer as i64, last], flag: is_alloc, name }
}

impl AloneFormat for Rows {
    #[inline(always)]
    fn scan_alone<'a>(line: &mut Scanner<'a>) -> Option<AloneRow<&'a [u8]>> {
        let time = line.number()?;
        let is_alloc = line.skip(b",alloc,");
        if !is_alloc {
            line.expect(b",free,")?;
        }
        let pointer = line.number()? as u64;
        let mut parent = 0;
        if !line.skip(b",0x00000000,\"") {
            line.expect(b",0x")?;
            parent = line.hex()?;
            line.expect(b",\"")?;
        }
        let type_name = line.until(b'"');
        line.expect(b"\",")?;
        let size = line.number()?;
        line.end_line()?;
        Some(row(time, is_alloc, [pointer, parent], size, type_name.trim_ascii()))
    }

    #[inline(always)]
    fn intern(&mut self, name: &[u8]) -> Result<u32> {
        self.types.intern(name)
    }

    #[inline(always)]
    fn add(&mut self, AloneRow { numbers: [time, pointer, last], flag, name }: AloneRow<u32>) {
        match name {
            Some(owner) => self.ledger.record(time, flag, pointer as u64, last, owner, 0),
            None => self.shares.record(time, flag, pointer as u64, last as u64),
        }
    }
}

impl LineFormat for Rows {
    #[inline(always)]
    fn scan(&mut self, line: &mut Scanner<'_>) -> Option<()> {
        self.add_named(Self::scan_alone(line)?).ok()
    }

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        _: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let cells = self.splitter.split(line, has_layout);
        let time = cells.amount(0, 1, "a time in nanoseconds")?;
        let is_alloc = cells.is(1, "alloc");
        if !is_alloc && !cells.is(1, "free") {
            return Err(cells.unexpected(1, "alloc or free").into());
        }
        let (pointer, parent) =
            (cells.integer(2, "a pointer")?, cells.address(3, "a parent address")?);
        let last = cells.len().max(6) - 1;
        let size = cells.amount(last, 1, "a size")?;
        if last > 5 && cells.is_numeric(5) {
            return Err(cells.unexpected(6, "the end of the row").into());
        }
        let type_name = cells.join(4..last, b',');
        self.add_named(row(time, is_alloc, [pointer, parent], size, &type_name))?;
        Ok(true)
    }

    fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        let first_share = self.shares.span.map(|(first, _)| first);
        let origin = self.ledger.earliest().into_iter().chain(first_share).min().unwrap_or(0);
        let ledger = self.ledger.finish(origin, "Type", self.types.all())?;
        Ok(memory_trace::describe(ledger, &self.shares, origin, log))
    }
}

#[cfg(test)]
mod tests;
