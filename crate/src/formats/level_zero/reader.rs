//! Reads `18,71,zeMemFree,14768,9060,2552,17844,1,3076,3076,3076,1,1,1,1,1,2,1,1,2,1,2097152` by
//! its header's names.

use super::calls::{CallsBuilder, Row, field};
use super::describe::describe;
use super::resources::RESOURCES;
use crate::base::{Log, Position, Refusal, Result, limits, refuse};
use crate::model::RecordingBuilder;
use crate::parse::{BadRow, Cells, IsRecord, LineFault, LineFormat, Scanner, Splitter};

const API_COLUMN: &str = "APICall";
const KIB: i64 = 1024;

/// A column of numbers.
#[derive(Clone, Copy)]
struct Numbers {
    name: &'static str,
    /// Its place in a [`Row`].
    field: usize,
    /// To nanoseconds or bytes.
    factor: i64,
}

impl Numbers {
    fn all() -> impl Iterator<Item = Self> {
        let fixed = [
            ("CallNumber", field::CALL, 1),
            ("TimeMs", field::TIME, 1_000_000),
            ("VmSize_KB", field::SIZE, KIB),
            ("VmRSS_KB", field::RSS, KIB),
            ("VmData_KB", field::DATA, KIB),
            ("VmPeak_KB", field::PEAK_SIZE, KIB),
            ("Threads", field::THREADS, 1),
            ("Delta_VmSize_KB", field::SIZE_DELTA, KIB),
            ("Delta_VmRSS_KB", field::RSS_DELTA, KIB),
            ("Delta_VmData_KB", field::DATA_DELTA, KIB),
            ("TotalMemory_Bytes", field::ALLOCATED, 1),
        ];
        let counters =
            RESOURCES.iter().zip(field::HANDLES).map(|(resource, field)| (resource.name, field, 1));
        fixed.into_iter().chain(counters).map(|(name, field, factor)| Self { name, field, factor })
    }

    fn is_signed(self) -> bool {
        field::DELTAS.contains(&self.field)
    }

    /// The least and the greatest number that a cell may hold.
    fn bounds(self) -> [i64; 2] {
        let greatest = (limits::MAGNITUDE - 1) / self.factor;
        [if self.is_signed() { -greatest } else { 0 }, greatest]
    }

    /// Nothing is drawn from these.
    fn is_optional(self) -> bool {
        matches!(self.field, field::PEAK_SIZE | field::DATA_DELTA)
    }
}

#[derive(Clone, Copy)]
enum Slot {
    Api,
    /// With its [`Numbers::bounds`].
    Number(Numbers, [i64; 2]),
    Foreign,
}

fn is_header(cells: &Cells) -> bool {
    let has = |name: &str| (0..cells.len()).any(|index| cells.is(index, name));
    let telling =
        ["CallNumber", API_COLUMN, "Delta_VmRSS_KB", "CommandQueues", "TotalMemory_Bytes"];
    telling.into_iter().filter(|name| has(name)).count() >= 3
}

fn is_row(cells: &Cells) -> bool {
    cells.len() >= 20
        && matches!(cells.get(2), [b'z', b'e', b'A'..=b'Z', ..])
        && [0, 1, 3].into_iter().all(|index| cells.is_numeric(index))
}

pub fn has_layout(cells: &Cells) -> bool {
    is_header(cells) || is_row(cells)
}

fn slots(header: &Cells) -> Result<Vec<Slot>> {
    let mut slots = vec![Slot::Foreign; header.len()];
    let mut missing = Vec::new();
    let numbers =
        Numbers::all().map(|numbers| (numbers.name, Slot::Number(numbers, numbers.bounds())));
    for (name, slot) in numbers.chain([(API_COLUMN, Slot::Api)]) {
        let mut places = (0..header.len()).filter(|&index| header.is(index, name));
        match (places.next(), places.next(), slot) {
            (Some(index), None, _) => slots[index] = slot,
            (Some(_), Some(_), _) => {
                refuse!("its Level Zero header has the column {name} twice. Remove one")
            }
            (None, _, Slot::Number(numbers, _)) if numbers.is_optional() => {}
            (None, ..) => missing.push(name),
        }
    }
    if !missing.is_empty() {
        refuse!(
            "its Level Zero header lacks {}. Use the file as the tracker wrote it",
            missing.join(", ")
        );
    }
    Ok(slots)
}

#[derive(Default)]
pub struct Rows {
    splitter: Splitter,
    /// What each column holds. Empty until the header.
    slots: Vec<Slot>,
    is_comma_separated: bool,
    calls: CallsBuilder,
    /// The counters that are known are not the last ones written.
    ends_in_damage: bool,
}

fn parse_row(cells: &Cells, slots: &[Slot]) -> std::result::Result<(Row, Vec<u8>), BadRow> {
    let (mut row, mut api) = (Row::default(), Vec::new());
    for (index, slot) in slots.iter().enumerate() {
        match *slot {
            Slot::Api if cells.get(index).is_empty() => {
                return Err(cells.unexpected(index, API_COLUMN));
            }
            Slot::Api => api = cells.get(index).to_vec(),
            Slot::Number(numbers, _) => {
                let read = if numbers.is_signed() { Cells::change } else { Cells::amount };
                row[numbers.field] = read(cells, index, numbers.factor, numbers.name)?;
            }
            Slot::Foreign => {}
        }
    }
    if cells.len() > slots.len() {
        return Err(BadRow(format!(
            "expected {} cells as in the header, found {}",
            slots.len(),
            cells.len()
        )));
    }
    Ok((row, api))
}

impl LineFormat for Rows {
    #[inline(always)]
    fn scan(&mut self, line: &mut Scanner<'_>) -> Option<()> {
        if !self.is_comma_separated {
            return None;
        }
        let (mut row, mut api) = (Row::default(), &[][..]);
        for (index, slot) in self.slots.iter().enumerate() {
            if index > 0 {
                line.expect(b",")?;
            }
            match *slot {
                Slot::Number(numbers, [least, greatest]) => {
                    let count =
                        line.small_number().filter(|count| (least..=greatest).contains(count))?;
                    row[numbers.field] = count * numbers.factor;
                }
                Slot::Api => api = line.bare_name(b',')?,
                Slot::Foreign => _ = line.bare_name(b',')?,
            }
        }
        line.end_line()?;
        self.calls.add(&row, api).ok()?;
        self.ends_in_damage = false;
        Some(())
    }

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        _: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let cells = self.splitter.split(line, has_layout);
        if self.slots.is_empty() {
            if is_header(cells) {
                (self.slots, self.is_comma_separated) = (slots(cells)?, cells.separator() == b',');
                return Ok(false);
            }
            if is_row(cells) {
                let cause = "it has Level Zero rows, but the header above them is missing or damaged. \
                             Put back the first line, which starts with CallNumber,TimeMs,APICall";
                return Err(Refusal::new(cause).into());
            }
            return Err(BadRow("the line stands above the header".to_owned()).into());
        }
        match parse_row(cells, &self.slots) {
            Ok((row, api)) => {
                self.calls.add(&row, &api)?;
                self.ends_in_damage = false;
                Ok(true)
            }
            Err(_) if is_header(cells) => Err(BadRow(
                "a second header: each process has its own file, so open them one by one"
                    .to_owned(),
            )
            .into()),
            Err(fault) => {
                self.ends_in_damage |= cells.is_numeric(0);
                Err(fault.into())
            }
        }
    }

    fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        let calls = self.calls.finish(log)?;
        describe(calls, self.ends_in_damage)
    }
}
