//! Reads the lines: a letter, then numbers in hexadecimal. `+ 1a` allocates a block of class 26.

use super::recording::Run;
use crate::base::{Log, Position, Refusal, decode_name, limits};
use crate::model::RecordingBuilder;
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat, Scanner, lines_of};

const FILE_VERSIONS: std::ops::RangeInclusive<u64> = 1..=3;
/// From this version on, a string follows its length.
const SIZED_STRINGS: u64 = 3;
const NS_PER_MS: i64 = 1_000_000;
const RAW: &str = "it was recorded with `heaptrack --raw`, so it has addresses and no names. \
    Interpret it first, on the machine that recorded it: \
    zstd -dc FILE | /usr/lib/heaptrack/libexec/heaptrack_interpret | zstd > interpreted.zst";

type Outcome<T> = Result<T, LineFault>;

pub fn starts_with_version(head: &[u8]) -> bool {
    let mut numbers = Vec::new();
    let fields = lines_of(head).next().and_then(|line| line.strip_prefix(b"v "));
    // The tool's version has two digits for each of its later parts: 10400 is 1.4.0.
    fields.is_some_and(|fields| parse_numbers(fields, &mut numbers).is_some())
        && matches!(numbers[..], [0x1_0000..=0xff_ffff, _])
}

fn parse_numbers(fields: &[u8], numbers: &mut Vec<u64>) -> Option<()> {
    numbers.clear();
    for field in fields.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()) {
        let mut scanner = Scanner::new(field, 0);
        numbers.push(scanner.hex().filter(|_| scanner.position() == field.len())?);
    }
    Some(())
}

fn refused(cause: impl std::fmt::Display) -> LineFault {
    Refusal::new(cause).into()
}

#[derive(Default)]
pub struct Lines {
    run: Run,
    version: Option<u64>,
    /// The command is written as it is, so an argument can go on over several lines.
    is_in_command: bool,
    numbers: Vec<u64>,
}

impl Lines {
    fn read(&mut self, line: &[u8]) -> Outcome<IsRecord> {
        let (letter, rest) = match line {
            [b'#', comment @ ..] => (b'#', comment),
            [letter] => (*letter, &[][..]),
            [letter, b' ', rest @ ..] => (*letter, rest),
            _ => (0, line),
        };
        if self.is_in_command && !b"IsAS".contains(&letter) && !self.has_numbers(letter, rest) {
            return Ok(false);
        }
        self.is_in_command = letter == b'X';
        match letter {
            b's' => self.run.tables.add_string(self.string(rest))?,
            b'X' => self.run.command = decode_name(rest).into_owned(),
            b'A' => self.run.is_attached = true,
            b'S' => self.run.has_suppressions = true,
            b'#' => self.run.is_closed |= Self::is_closing(line),
            b'x' | b'm' if self.run.ledger.class_count() == 0 => return Err(refused(RAW)),
            _ => return self.read_numbers(letter, rest),
        }
        Ok(false)
    }

    fn has_numbers(&mut self, letter: u8, fields: &[u8]) -> bool {
        letter != 0 && parse_numbers(fields, &mut self.numbers).is_some() && !fields.is_empty()
    }

    fn string<'a>(&self, rest: &'a [u8]) -> &'a [u8] {
        match self.version {
            Some(SIZED_STRINGS..) => rest.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or(&[]),
            _ => rest,
        }
    }

    fn read_numbers(&mut self, letter: u8, fields: &[u8]) -> Outcome<IsRecord> {
        let is_numbers = self.has_numbers(letter, fields);
        let run = &mut self.run;
        match (letter, if is_numbers { &self.numbers[..] } else { &[] }) {
            (b'+' | b'-', &[class]) => run.record(letter == b'+', class)?,
            (b'c', &[ms]) => run.set_time(magnitude(ms, NS_PER_MS)?)?,
            (b'R', &[pages]) => run.resident.push(run.time, magnitude(pages, run.page_bytes)?),
            (b'I', &[page_bytes, _]) => run.page_bytes = magnitude(page_bytes, 1)?,
            (b'v', &[_, version]) => self.set_version(version)?,
            (b'i', [address, module, names @ ..]) => {
                run.tables.add_address(*address, *module, names)?;
            }
            (b't', &[address, caller]) => run.tables.add_node(address, caller)?,
            (b'a', &[size, node]) if size < limits::MAGNITUDE as u64 => {
                run.ledger.add_class(size as i64, run.tables.stack(node)?.site())?;
            }
            (b'+', [_, _, _]) if run.ledger.class_count() == 0 => return Err(refused(RAW)),
            _ => return Err(self.keep_numbering(letter)),
        }
        Ok(b"+-cR".contains(&letter))
    }

    fn set_version(&mut self, version: u64) -> Outcome<()> {
        if self.version.replace(version).is_some() {
            return Err(refused("a second recording starts here. Open each file by itself"));
        }
        if !FILE_VERSIONS.contains(&version) {
            let (first, last) = FILE_VERSIONS.into_inner();
            return Err(refused(format_args!(
                "its file version is {version}, and only versions {first} to {last} are known"
            )));
        }
        Ok(())
    }

    /// Later lines count on each entry of a table, so a damaged one leaves an empty entry.
    fn keep_numbering(&mut self, letter: u8) -> LineFault {
        let (kept, expected) = match letter {
            b'i' => (self.run.tables.add_address(0, 0, &[]), "an address and a module"),
            b't' => (self.run.tables.add_node(0, 0), "an address and a caller"),
            b'a' => (self.run.ledger.add_class(0, 0), "a size and a stack"),
            b'+' | b'-' | b'c' | b'R' => (Ok(()), "one hexadecimal number"),
            _ => (Ok(()), "one of heaptrack's letters, and its fields"),
        };
        self.run.is_damaged |= !b"cR".contains(&letter);
        kept.map_or_else(LineFault::from, |()| BadRow(format!("expected {expected}")).into())
    }
}

fn magnitude(number: u64, unit: i64) -> Result<i64, BadRow> {
    let product = i64::try_from(number).ok().and_then(|number| number.checked_mul(unit));
    let fitting = product.filter(|&product| product < limits::MAGNITUDE);
    fitting.ok_or_else(|| BadRow("the number is too large".into()))
}

impl LineFormat for Lines {
    fn is_closing(line: &[u8]) -> bool {
        line.starts_with(b"# ips:")
    }

    #[inline(always)]
    fn scan(&mut self, line: &mut Scanner<'_>) -> Option<()> {
        let [sign, blank] = line.take();
        let class = line.short_hex()?;
        line.end_line()?;
        let ledger = &mut self.run.ledger;
        // The two signs differ by 2, so one comparison serves both and no branch tells them apart.
        let is_event = sign.wrapping_sub(b'+') & !2 == 0 && blank == b' ';
        (is_event && (class as usize) < ledger.class_count() && !ledger.is_full())
            .then(|| ledger.record(sign == b'+', class))
    }

    fn line(&mut self, line: &[u8], _: Position, _: &mut Log) -> Outcome<IsRecord> {
        self.read(line.trim_ascii_end())
    }

    fn finish(self, log: &mut Log) -> crate::base::Result<RecordingBuilder> {
        self.run.describe(log)
    }
}
