//! Reads `38106335,bounded,0x55a59d278970,...`: a time, the name and address of a queue or pad,
//! then numbers.

use super::name_filter::NameFilter;
use super::namesakes;
use super::track::Track;
use crate::base::options::Options;
use crate::base::{Clock, Log, Position, Result, counted, limits, refuse, shorten};
use crate::input::Reader;
use crate::model::RecordingBuilder;
use crate::parse::{Cells, IsRecord, LineFault, LineFormat, LineReader, Scanner, Splitter};
use crate::store::{Names, SortedRows};
use std::marker::PhantomData;
use std::rc::Rc;

/// `u64::MAX`, which is also `GST_CLOCK_TIME_NONE`.
const NO_LIMIT: &[u8; 20] = b"18446744073709551615";
/// No queue reaches a limit this high.
const BEYOND_REACH: u64 = limits::MAGNITUDE as u64;

/// A number after the address, and what an error calls it.
#[derive(Clone, Copy)]
pub enum Field {
    Amount(&'static str),
    Signed(&'static str),
    /// An amount where 0 means none, as the greatest `u64` also does.
    Limit(&'static str),
    /// Checked, but not kept.
    Unused(&'static str),
}

/// `N` counts the time, the fields that are kept, and the address.
pub trait Tracer<const N: usize>: 'static {
    /// What a name stands for, in the plural.
    const NAMED: &'static str;
    const FIELDS: &'static [Field];

    /// `tracks` is not empty, and ascends by name.
    fn describe(tracks: &[Track], options: &Options) -> Result<RecordingBuilder>;

    fn open(options: &Options) -> Result<Box<dyn Reader>>
    where
        Self: Sized,
    {
        Ok(LineReader::boxed(NamedRows::<Self, N> {
            options: options.clone(),
            filter: NameFilter::parse(options)?,
            splitter: Splitter::default(),
            names: Names::new(Self::NAMED, limits::SERIES),
            rows: Vec::new(),
            tracer: PhantomData,
        }))
    }

    fn has_layout(cells: &Cells) -> bool {
        let Some(address @ 2..) = cells.len().checked_sub(Self::FIELDS.len() + 1) else {
            return false;
        };
        matches!(cells.get(address), [b'0', b'x' | b'X', ..])
            && cells.is_numeric(0)
            && (address + 1..cells.len()).all(|index| cells.is_numeric(index))
    }
}

struct NamedRows<T, const N: usize> {
    options: Options,
    filter: NameFilter,
    splitter: Splitter,
    names: Names,
    /// By name.
    rows: Vec<SortedRows<N>>,
    tracer: PhantomData<T>,
}

impl<T, const N: usize> NamedRows<T, N> {
    #[inline(always)]
    fn add(&mut self, name: &[u8], row: [i64; N]) -> Result<()> {
        let id = self.names.intern(name)? as usize;
        if id == self.rows.len() {
            self.rows.push(SortedRows::default());
        }
        self.rows[id].push(row);
        Ok(())
    }
}

impl<T: Tracer<N>, const N: usize> LineFormat for NamedRows<T, N> {
    #[inline(always)]
    fn scan(&mut self, line: &mut Scanner<'_>) -> Option<()> {
        let (mut row, mut kept) = ([line.number()?; N], 0);
        line.expect(b",")?;
        let name = line.bare_name(b',')?;
        line.expect(b",0x")?;
        row[N - 1] = line.hex()? as i64;
        for field in T::FIELDS {
            line.expect(b",")?;
            let value = match field {
                Field::Amount(_) => line.number()?,
                Field::Limit(_) if line.skip(NO_LIMIT) => 0,
                Field::Limit(_) => line.number()?,
                Field::Signed(_) => line.signed_number()?,
                Field::Unused(_) => {
                    line.skip_number()?;
                    continue;
                }
            };
            kept += 1;
            row[kept] = value;
        }
        line.end_line()?;
        self.add(name, row).ok()
    }

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        _: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let cells = self.splitter.split(line, T::has_layout);
        let (mut row, mut kept) = ([cells.amount(0, 1, "a time in nanoseconds")?; N], 0);
        // Names are not escaped, so the other cells are counted from the end.
        let address = cells.len().saturating_sub(T::FIELDS.len() + 1).max(2);
        let what = format!("an address before the last {}", counted(T::FIELDS.len(), "number"));
        row[N - 1] = cells.address(address, &what)? as i64;
        for (field, index) in T::FIELDS.iter().zip(address + 1..) {
            let value = match field {
                Field::Amount(what) => cells.amount(index, 1, what)?,
                Field::Signed(what) => cells.change(index, 1, what)?,
                Field::Limit(what) => match cells.integer::<u64>(index, what)? {
                    ..BEYOND_REACH => cells.amount(index, 1, what)?,
                    _ => 0,
                },
                Field::Unused(what) => {
                    cells.integer::<u64>(index, what)?;
                    continue;
                }
            };
            kept += 1;
            row[kept] = value;
        }
        let name = cells.join(1..address, b',');
        if name.is_empty() {
            return Err(cells.unexpected(1, "a name").into());
        }
        self.add(&name, row)?;
        Ok(true)
    }

    fn finish(self, _: &mut Log) -> Result<RecordingBuilder> {
        let origin = self.rows.iter().filter_map(SortedRows::earliest).min().unwrap_or(0);
        let mut tracks = Vec::new();
        for (rows, name) in self.rows.into_iter().zip(self.names.all()) {
            let mut fields = Vec::from(rows.finish(origin).map(Rc::new));
            let (addresses, times) = (fields.remove(N - 1), fields.remove(0));
            let track = Track { name: name.clone(), times, fields };
            namesakes::split(track, &addresses, &mut tracks, T::NAMED)?;
        }
        let duration_ns = tracks.iter().filter_map(|track| track.times.last()).max();
        let note = choose(&mut tracks, &self.filter, T::NAMED)?;
        let mut recording = T::describe(&tracks, &self.options)?;
        recording.set_time(Clock::Shared(super::CLOCK, origin), duration_ns);
        if let Some(note) = note {
            recording.note(note);
        }
        Ok(recording)
    }
}

/// Sorts and filters the tracks, and says what was left out.
fn choose(tracks: &mut Vec<Track>, filter: &NameFilter, named: &str) -> Result<Option<String>> {
    tracks.sort_unstable_by(|left, right| left.name.cmp(&right.name));
    let all = tracks.len();
    if !tracks.iter().any(|track| filter.keeps(&track.name)) {
        let names: Vec<&str> = tracks.iter().take(100).map(|track| &*track.name).collect();
        let names = names.join(", ");
        refuse!(
            "the filters leave none of its {named}. They match from the start of a name: {}",
            shorten(&names, 200)
        );
    }
    tracks.retain(|track| filter.keeps(&track.name));
    Ok((tracks.len() < all).then(|| format!("The filters keep {} of {all} {named}.", tracks.len())))
}
