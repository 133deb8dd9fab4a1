//! The quick way through a row that is written as most are: no quotes, no padding but blanks before
//! a cell, and a value in every column. `Rows::row` is its plain twin.

use super::fields::BLANKS;
use super::layout::Layout;
use super::track::KEY_END;
use crate::base::limits::MAGNITUDE;
use crate::parse::Scanner;
use crate::parse::dates::SECOND;
use crate::parse::numbers::Mark;
use crate::parse::times::Times;
use crate::store::Points;

/// What a column's cells are.
enum Step {
    Time,
    Key,
    Text,
    /// `mark` is 0 while a first fraction must go the plain way, which may warn of it.
    Value {
        mark: u8,
        suffix: Vec<u8>,
        factor: f64,
    },
}

pub struct QuickRow {
    steps: Vec<Step>,
    separator: u8,
    /// What the last row that was scanned holds.
    pub stamp: i64,
    pub key: Vec<u8>,
    pub values: Vec<i64>,
}

impl QuickRow {
    /// `None` for a layout that only the plain path reads.
    pub fn of(layout: &Layout) -> Option<Self> {
        let Layout { fields, names, time, date, keys, unnumbered_gpus, times, measured, .. } =
            layout;
        let separator = fields.separator();
        let is_simple = fields.separators_in_time == 0
            && separator != b'|'
            && date.is_none()
            && unnumbered_gpus.is_none();
        if !is_simple
            || !keys.is_sorted_by(|one, next| one < next)
            || !matches!(times, Times::Numbers { .. } | Times::Dates(_))
        {
            return None;
        }
        let mut steps: Vec<Step> = names.iter().map(|_| Step::Text).collect();
        steps[(*time)?] = Step::Time;
        keys.iter().for_each(|&column| steps[column] = Step::Key);
        for each in measured {
            let (suffix, factor) = each.usual_suffix()?;
            let mark = each.settled_mark().map_or(0, mark_byte);
            steps[each.column] = Step::Value {
                mark: if mark == separator { 0 } else { mark },
                suffix: suffix.into(),
                factor,
            };
        }
        Some(Self { steps, separator, stamp: 0, key: Vec::new(), values: vec![0; measured.len()] })
    }

    #[inline(always)]
    pub fn scan(&mut self, line: &mut Scanner<'_>, times: &Times) -> Option<()> {
        let (separator, mut values) = (self.separator, self.values.iter_mut());
        self.key.clear();
        for (column, step) in self.steps.iter().enumerate() {
            if column > 0 {
                line.expect(&[separator])?;
            }
            while line.skip(b" ") {}
            match step {
                Step::Value { mark, suffix, factor } => {
                    let (digits, scale) = line.short_decimal(*mark)?;
                    if !suffix.is_empty() {
                        line.expect_all(suffix)?;
                    }
                    // Both operands are exact, so the quotient is what the standard parser gives.
                    let number =
                        if scale == 1 { digits as f64 } else { digits as f64 / scale as f64 };
                    *values.next()? = Points::encode_float(number * factor);
                }
                Step::Time => self.stamp = stamp(line, times, separator)?,
                Step::Key | Step::Text => {
                    let name = line
                        .bare_name(separator)
                        .filter(|name| name.iter().all(|byte| *byte >= b' ' && *byte != b'"'))?;
                    if matches!(step, Step::Key) {
                        self.key.extend_from_slice(name);
                        self.key.push(KEY_END as u8);
                    }
                }
            }
        }
        while separator == BLANKS && line.skip(b" ") {}
        line.end_line()
    }
}

fn mark_byte(mark: Mark) -> u8 {
    if mark == Mark::Point { b'.' } else { b',' }
}

#[inline(always)]
fn stamp(line: &mut Scanner<'_>, times: &Times, separator: u8) -> Option<i64> {
    let stamp = match times {
        Times::Numbers { each_ns, mark } => {
            // In wasm, a checked product is a call.
            let whole = line.number().filter(|&it| it as f64 * (*each_ns as f64) < 9e18)? * each_ns;
            let (digits, scale) = line
                .fraction(Some(mark_byte(*mark)).filter(|mark| *mark != separator).unwrap_or(0))?;
            whole.checked_add(if digits == 0 {
                0
            } else {
                (digits as f64 / scale as f64 * *each_ns as f64).round() as i64
            })?
        }
        // The day is that of the row before, nearly always.
        Times::Dates(dates) => {
            let (before, after, midnight) = dates.latest_day()?;
            line.expect_all(before.as_bytes())?;
            let seconds = line.clock_seconds()?;
            let nanoseconds = line.nanoseconds()?;
            line.expect_all(after.as_bytes())?;
            midnight + seconds * SECOND + nanoseconds
        }
        _ => return None,
    };
    (stamp < MAGNITUDE).then_some(stamp)
}
