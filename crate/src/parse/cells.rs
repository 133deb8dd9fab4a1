//! Splits a line however people saved it: any common separator, quotes, padding, trailing
//! separators.

use crate::base::{limits, shorten};
use std::borrow::Cow;
use std::ops::Range;

/// Why a line does not fit its layout.
#[derive(Debug, PartialEq, Eq)]
pub struct BadRow(pub String);

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
const GROUP_MARKS: [char; 6] = [',', '.', '\'', ' ', '\u{a0}', '\u{202f}'];

/// The cells of one line, unquoted and trimmed, without empty ones at the end.
#[derive(Default)]
pub struct Cells {
    /// What was split last. Every format asks about the same line while a file is being recognised.
    line: Vec<u8>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    cells: Vec<Range<usize>>,
    separator: u8,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// Empty past the last cell.
    pub fn get(&self, index: usize) -> &[u8] {
        let cell =
            self.cells.get(index).map_or(&[][..], |cell| self.bytes[cell.clone()].trim_ascii());
        // After padding, a quote does not open a quoted cell.
        cell.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(cell)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn is(&self, index: usize, word: &str) -> bool {
        self.get(index).eq_ignore_ascii_case(word.as_bytes())
    }

    /// Puts a name together again that held the tracer's own `separator`.
    pub fn join(&self, indexes: Range<usize>, separator: u8) -> Vec<u8> {
        if indexes.len() == 1 {
            return self.get(indexes.start).to_vec();
        }
        let parts: Vec<&[u8]> =
            self.cells[indexes].iter().map(|cell| &self.bytes[cell.clone()]).collect();
        parts.join(&separator).trim_ascii().to_vec()
    }

    pub fn unexpected(&self, index: usize, expected: &str) -> BadRow {
        match crate::base::decode_name(self.get(index)) {
            found if found.is_empty() => BadRow(format!("expected {expected}, found nothing")),
            found => BadRow(format!("expected {expected}, found {:?}", shorten(&found, 60))),
        }
    }

    /// Whether the cell is a number in any spelling, even one that cannot be trusted.
    pub fn is_numeric(&self, index: usize) -> bool {
        let cell = self.get(index);
        cell.last().is_some_and(u8::is_ascii_digit)
            && (self.float(index, "").is_ok_and(f64::is_finite)
                || has_digit_groups(&self.figure(index)))
    }

    /// Some locales write a typographic minus.
    fn figure(&self, index: usize) -> Cow<'_, str> {
        let text = String::from_utf8_lossy(self.get(index));
        text.strip_prefix('\u{2212}').map(|digits| format!("-{digits}").into()).unwrap_or(text)
    }

    /// A whole number that fits `T`. `what` names it in the error: "a size".
    pub fn integer<T: std::str::FromStr>(&self, index: usize, what: &str) -> Result<T, BadRow> {
        let text = self.figure(index);
        // `12.0` and `12,00` are 12, but `12.000` could be twelve thousand.
        let whole = match text.split_once(['.', ',']) {
            Some((whole, zeros))
                if zeros.len() != 3 && zeros.bytes().all(|digit| digit == b'0') =>
            {
                whole
            }
            _ => &text,
        };
        whole.parse().or_else(|_| written_out(&text).unwrap_or_default().parse()).map_err(|_| {
            let BadRow(fault) = self.unexpected(index, what);
            if self.is_numeric(index) && text.contains(['e', 'E']) {
                BadRow(fault + ": a spreadsheet has rounded it, so use the original file")
            } else if text.contains(GROUP_MARKS)
                && text.starts_with(|first: char| first.is_ascii_digit())
            {
                BadRow(fault + ": write whole numbers without decimals or thousands separators")
            } else {
                BadRow(fault)
            }
        })
    }

    /// A count of `factor`s that is not negative, in the base unit: KiB as bytes, or ms as ns.
    pub fn amount(&self, index: usize, factor: i64, what: &str) -> Result<i64, BadRow> {
        scaled(self.integer(index, what)?, factor).ok_or_else(|| self.unexpected(index, what))
    }

    /// As [`Cells::amount`], of either sign.
    pub fn change(&self, index: usize, factor: i64, what: &str) -> Result<i64, BadRow> {
        let count = self.integer::<i64>(index, what)?;
        let size =
            scaled(count.saturating_abs(), factor).ok_or_else(|| self.unexpected(index, what))?;
        Ok(size * count.signum())
    }

    /// With a decimal point or comma. May be infinite or not a number.
    pub fn float(&self, index: usize, what: &str) -> Result<f64, BadRow> {
        self.figure(index).replace(',', ".").parse().map_err(|_| self.unexpected(index, what))
    }

    /// `0x` and hexadecimal digits, in either case.
    pub fn address(&self, index: usize, what: &str) -> Result<u64, BadRow> {
        let text = String::from_utf8_lossy(self.get(index)).to_ascii_lowercase();
        let value = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        value.ok_or_else(|| self.unexpected(index, what))
    }

    fn split(&mut self, line: &[u8], candidate: &mut Candidate) {
        if self.separator == candidate.0 && self.line == line {
            return;
        }
        line.clone_into(&mut self.line);
        self.split_once(line, candidate);
        // A spreadsheet that expects another separator keeps each row in one cell, and may save
        // that in quotes.
        let holds_row = |cell: &[u8]| {
            memchr::memchr_iter(candidate.0, cell).count() >= 2
                && cell.iter().any(u8::is_ascii_alphabetic)
        };
        if self.len() == 1 && holds_row(self.get(0)) {
            let row = self.bytes[self.cells[0].clone()].to_vec();
            self.split_once(&row, candidate);
        }
    }

    fn split_once(&mut self, line: &[u8], (separator, reader): &mut Candidate) {
        self.separator = *separator;
        self.bytes.resize(line.len() + 1, 0);
        self.ends.resize(memchr::memchr_iter(*separator, line).count() + 2, 0);
        let reader = reader.get_or_insert_with(|| {
            csv_core::ReaderBuilder::new().delimiter(*separator).build().into()
        });
        reader.reset();
        let (_, _, written, ended) = reader.read_record(line, &mut self.bytes, &mut self.ends);
        let (_, _, _, last) =
            reader.read_record(&[], &mut self.bytes[written..], &mut self.ends[ended..]);
        self.cells.clear();
        let mut start = 0;
        self.cells.extend(
            self.ends[..ended + last].iter().map(|&end| std::mem::replace(&mut start, end)..end),
        );
        while self.len().checked_sub(1).is_some_and(|last| self.get(last).is_empty()) {
            self.cells.pop();
        }
    }
}

/// `count` times `factor`, if that is a possible time or size.
#[inline(always)]
pub fn scaled(count: i64, factor: i64) -> Option<i64> {
    (0..=(limits::MAGNITUDE - 1) / factor).contains(&count).then(|| count * factor)
}

/// `1.250e+02` as `125`, but nothing for `1.2e+02`, which may have lost a digit.
fn written_out(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let (first, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    // It went through a float, which is exact to 15 digits.
    let exponent = exponent.parse().ok().filter(|exponent| *exponent < 15)?;
    let (rest, fraction) = decimals.split_at_checked(exponent)?;
    fraction.bytes().all(|digit| digit == b'0').then(|| format!("{first}{rest}"))
}

/// As in `1,234,567`.
fn has_digit_groups(text: &str) -> bool {
    let mut groups = text.strip_prefix('-').unwrap_or(text).split(GROUP_MARKS).enumerate();
    groups.all(|(index, group)| {
        (if index == 0 { 1 } else { 3 }..=3).contains(&group.len())
            && group.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// A separator, and a reader that splits at it. That is slow to build, and most files never need
/// it.
type Candidate = (u8, Option<Box<csv_core::Reader>>);

/// Finds a file's separator from its first line that fits the layout, then keeps to it.
pub struct Splitter {
    candidates: Vec<Candidate>,
    cells: Cells,
}

impl Default for Splitter {
    fn default() -> Self {
        Self {
            candidates: SEPARATORS.map(|separator| (separator, None)).into(),
            cells: Cells::default(),
        }
    }
}

impl Splitter {
    /// Whether some separator makes `line` fit. The answer is not remembered.
    pub fn fits(&mut self, line: &[u8], fits: impl Fn(&Cells) -> bool) -> bool {
        self.find(line, fits).is_some()
    }

    fn find(&mut self, line: &[u8], fits: impl Fn(&Cells) -> bool) -> Option<usize> {
        self.candidates.iter_mut().position(|candidate| {
            line.contains(&candidate.0) && {
                self.cells.split(line, candidate);
                fits(&self.cells)
            }
        })
    }

    /// `fits` is asked only until the separator is known.
    pub fn split(&mut self, line: &[u8], fits: impl Fn(&Cells) -> bool) -> &Cells {
        if self.candidates.len() > 1
            && let Some(found) = self.find(line, fits)
        {
            self.candidates = vec![self.candidates.swap_remove(found)];
        }
        let commonest = self
            .candidates
            .iter_mut()
            .rev()
            .max_by_key(|(byte, _)| memchr::memchr_iter(*byte, line).count());
        if let Some(candidate) = commonest {
            self.cells.split(line, candidate);
        }
        &self.cells
    }
}

/// A spreadsheet saves an empty row as its separators, and `sep=;` tells it which one a file has.
pub fn is_blank(line: &[u8]) -> bool {
    matches!(line, [b's', b'e', b'p', b'=', _])
        || line
            .iter()
            .all(|byte| byte.is_ascii_whitespace() || SEPARATORS.contains(byte) || *byte == b'"')
}

#[cfg(test)]
mod tests;
