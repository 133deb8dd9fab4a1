//! Finds the first timestamp in a line of text. Every line of a log passes here, so nothing is
//! allocated.

use crate::parse::dates::{MONTHS, SECOND, split_at_clock};
use std::ops::Range;

const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// Seconds from 1970 to the years 2008 and 2039. A size in bytes can lie between them too.
const EPOCHS: Range<i64> = 1_200_000_000..2_200_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp<'a> {
    /// A clock in nanoseconds, and the text of the date around it.
    Dated {
        before: &'a str,
        clock: i64,
        after: &'a str,
    },
    Epoch(i64),
    /// A time of day.
    Clock(i64),
    Elapsed(i64),
    /// A number whose unit is not written.
    Plain(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found<'a> {
    pub stamp: Stamp<'a>,
    pub range: Range<usize>,
}

impl Found<'_> {
    /// Whether it also dates the lines below. A clock after other figures may be a duration.
    pub fn is_heading(&self, line: &str) -> bool {
        matches!(self.stamp, Stamp::Dated { .. })
            || !line.as_bytes()[..self.range.start].iter().any(u8::is_ascii_digit)
    }
}

pub fn find(line: &str) -> Option<Found<'_>> {
    let start = line.bytes().position(|byte| !is_decoration(byte))?;
    let clocked =
        || memchr::memchr_iter(b':', line.as_bytes()).find_map(|at| clocked(line, at, start));
    counted(line, start).or_else(clocked).or_else(|| date_alone(line, start))
}

fn is_decoration(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'[' | b'(' | b'-' | b'=' | b'#' | b'*' | b'+' | b'|')
}

fn digits(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..).map_or(0, |rest| rest.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// Nanoseconds since 1970, from seconds or milliseconds that are written out.
pub fn epoch(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let each_ns = match whole.len() {
        10 => SECOND,
        13 => 1_000_000,
        16 => 1_000,
        19 => 1,
        _ => return None,
    };
    let time = whole.parse::<i64>().ok()?.checked_mul(each_ns)?;
    let part = if fraction.is_empty() { 0.0 } else { text[whole.len()..].parse::<f64>().ok()? };
    (EPOCHS.contains(&(time / SECOND)) && part < 1.0).then(|| time + (part * each_ns as f64) as i64)
}

/// A line's first word as `1772618400`, `[7.591s]`, `[  12.345]` or `12.345:`.
fn counted(line: &str, start: usize) -> Option<Found<'_>> {
    let bytes = line.as_bytes();
    let mut end = start + Some(digits(bytes, start)).filter(|count| *count > 0)?;
    let has_fraction = bytes.get(end) == Some(&b'.') && digits(bytes, end + 1) > 0;
    if has_fraction {
        end += 1 + digits(bytes, end + 1);
    }
    let (number, rest) = (&line[start..end], &bytes[end..]);
    let is_bracketed = bytes[..start].contains(&b'[');
    let (each_ns, unit_length) = match rest {
        [b'm', b's', b']' | b' ' | b':', ..] => (1e6, 2),
        [b's'] | [b's', b']' | b' ' | b':' | b'\t' | b',', ..] => (1e9, 1),
        [] | [b']' | b' ' | b':' | b'\t' | b',' | b';' | b'|', ..] => {
            let is_size = rest.starts_with(b" B") || rest.starts_with(b" byte");
            if let Some(time) = epoch(number).filter(|_| !is_size) {
                return Some(Found { stamp: Stamp::Epoch(time), range: start..end });
            }
            let is_closed = rest.starts_with(b": ") || (is_bracketed && rest.starts_with(b"]"));
            (has_fraction && is_closed).then_some((1e9, 0))?
        }
        _ => return None,
    };
    let time = (number.parse::<f64>().ok()? * each_ns).round();
    let stamp = Stamp::Elapsed(Some(time).filter(|time| *time < 1e18)? as i64);
    Some(Found { stamp, range: start..end + unit_length })
}

/// `2026-03-04` or `20260304_101500` as a line's first word.
fn date_alone(line: &str, start: usize) -> Option<Found<'_>> {
    let bytes = line.as_bytes();
    let is_date = digits(bytes, start) == 4
        && [4, 7]
            .iter()
            .all(|at| bytes.get(start + at) == Some(&b'-') && digits(bytes, start + at + 1) == 2);
    if is_date {
        let stamp = Stamp::Dated { before: &line[start..start + 10], clock: 0, after: "" };
        return Some(Found { stamp, range: start..start + 10 });
    }
    let is_compact = digits(bytes, start) == 8
        && matches!(bytes.get(start + 8), Some(b'_' | b'-' | b'T'))
        && digits(bytes, start + 9) == 6;
    let clock: i64 = is_compact.then(|| line[start + 9..start + 15].parse().ok())??;
    let clock = (clock / 10_000 * 3_600 + clock / 100 % 100 * 60 + clock % 100) * SECOND;
    let stamp = Stamp::Dated { before: &line[start..start + 8], clock, after: "" };
    Some(Found { stamp, range: start..start + 15 })
}

/// The stamp whose hours end at `colon`. The line's first word is at `first_word`.
fn clocked(line: &str, colon: usize, first_word: usize) -> Option<Found<'_>> {
    let bytes = line.as_bytes();
    let hours =
        bytes[..colon].iter().rev().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    if !(1..=2).contains(&hours) || digits(bytes, colon + 1) != 2 {
        return None;
    }
    let (start, mut end) = (colon - hours, colon + 3);
    let has_seconds = bytes.get(end) == Some(&b':') && digits(bytes, end + 1) == 2;
    if has_seconds {
        end += 3;
        let fraction = digits(bytes, end + 1);
        match bytes.get(end) {
            Some(b'.') if fraction > 0 => end += 1 + fraction,
            Some(b',') if fraction == 3 => end += 4,
            _ => {}
        }
    }
    let half = end + usize::from(bytes.get(end) == Some(&b' '));
    if matches!(word_at(bytes, half), b"AM" | b"PM" | b"am" | b"pm") {
        end = half + 2;
    }
    let (_, clock, _) = split_at_clock(&line[start..end])?;
    if let Some((date_start, has_year)) = date_before(bytes, start) {
        let tail = tail_end(bytes, end, has_year);
        let stamp = Stamp::Dated {
            before: &line[date_start..start],
            clock,
            after: line[end..tail].trim_start(),
        };
        return Some(Found { stamp, range: date_start..tail });
    }
    let is_apart =
        start == 0 || !(bytes[start - 1].is_ascii_alphanumeric() || bytes[start - 1] == b':');
    let is_closed = !matches!(bytes.get(end), Some(b'.' | b'<'));
    (is_apart && (has_seconds || (start == first_word && is_closed)))
        .then_some(Found { stamp: Stamp::Clock(clock), range: start..end })
}

fn word_at(bytes: &[u8], at: usize) -> &[u8] {
    let rest = bytes.get(at..).unwrap_or_default();
    &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()]
}

/// A number or a word of a date.
#[derive(Clone, Copy)]
enum Part {
    Number { length: usize },
    Month,
    Weekday,
    Other,
}

/// The part that ends just before `end`, where it starts, and the byte that follows it.
fn part_before(bytes: &[u8], end: usize) -> (Part, usize, u8) {
    let is_gap = |byte: &&u8| matches!(byte, b' ' | b'-' | b'/' | b'.' | b',' | b':' | b'_');
    let gap = match bytes[..end] {
        [.., b'0'..=b'9', b'T'] => 1,
        _ => bytes[..end].iter().rev().take(3).take_while(is_gap).count(),
    };
    let before = &bytes[..end - gap];
    let start =
        before.len() - before.iter().rev().take_while(|it| it.is_ascii_alphanumeric()).count();
    let word = &before[start..];
    let starts_as = |name: &&str| {
        word.len() < 10 && word.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes()))
    };
    let part = match word.len() {
        _ if gap == 0 => Part::Other,
        length @ 1.. if digits(word, 0) == length => Part::Number { length },
        _ if MONTHS.iter().any(starts_as) => Part::Month,
        3 if WEEKDAYS.iter().any(starts_as) => Part::Weekday,
        _ => Part::Other,
    };
    (part, start, bytes.get(before.len()).copied().unwrap_or(0))
}

/// Where the date before a clock starts, and whether it has a year.
fn date_before(bytes: &[u8], clock: usize) -> Option<(usize, bool)> {
    use Part::{Month, Number};
    let (last, last_start, _) = part_before(bytes, clock);
    let (middle, middle_start, second_gap) = part_before(bytes, last_start);
    let (first, first_start, first_gap) = part_before(bytes, middle_start);
    let is_joined = first_gap == second_gap && matches!(first_gap, b'-' | b'/' | b'.');
    let (start, has_year) = match (first, middle, last) {
        (.., Number { length: 8 }) if bytes[last_start..].starts_with(b"20") => (last_start, true),
        (Number { length: ..=4 }, Number { length: ..=2 } | Month, Number { length: ..=4 })
            if is_joined =>
        {
            (first_start, true)
        }
        (Number { length: ..=2 }, Month, Number { length: 4 })
        | (Month, Number { length: ..=2 }, Number { length: 4 }) => (first_start, true),
        (_, Month, Number { length: ..=2 }) | (_, Number { length: ..=2 }, Month) => {
            (middle_start, false)
        }
        (_, Number { length: 2 }, Number { length: 2 }) if matches!(second_gap, b'-' | b'/') => {
            (middle_start, false)
        }
        _ => return None,
    };
    Some(match part_before(bytes, start) {
        (Part::Weekday, weekday, _) => (weekday, has_year),
        _ => (start, has_year),
    })
}

/// Steps over the zone after a clock, and the year where `date` puts it.
fn tail_end(bytes: &[u8], mut end: usize, has_year: bool) -> usize {
    let next = |end: usize| end + usize::from(bytes.get(end) == Some(&b' '));
    let is_year = |word: &[u8]| {
        !has_year && word.len() == 4 && word.starts_with(b"20") && digits(word, 0) == 4
    };
    let word = word_at(bytes, next(end));
    let is_upper = (2..=5).contains(&word.len()) && word.iter().all(u8::is_ascii_uppercase);
    let is_named_zone =
        is_upper && (word.ends_with(b"T") || is_year(word_at(bytes, next(next(end) + word.len()))));
    if matches!(word, b"Z" | b"UTC")
        || (is_named_zone && !matches!(word, b"GET" | b"PUT" | b"POST" | b"HOST"))
    {
        end = next(end) + word.len();
    }
    let sign = next(end);
    if matches!(bytes.get(sign), Some(b'+' | b'-')) {
        end = match digits(bytes, sign + 1) {
            2 if bytes.get(sign + 3) == Some(&b':') && digits(bytes, sign + 4) == 2 => sign + 6,
            length @ (2 | 4) => sign + 1 + length,
            _ => end,
        };
    }
    if is_year(word_at(bytes, next(end))) { next(end) + 4 } else { end }
}
