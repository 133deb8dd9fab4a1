//! `[07:47:35.217365915] (+0.000002834) demo:leaky:(21934) lttng_ust_libc:free: { cpu_id = 0 }, {
//! ptr = 0x0 }`
//!
//! The time since the last event and the host may be absent. The last group is the payload; the
//! others are contexts.

use super::super::ctf::Loss;
use super::super::events::Slot;
use super::line::{Values, digits, integer, number_after, seconds};
use super::{Head, Stamp};
use crate::base::limits;

/// `--clock-cycles` pads its counts to this.
const CYCLES_DIGITS: usize = 20;

/// A pid and a name, which a trace with a buffer for each process puts after the host.
pub type Process<'a> = (i64, &'a str);

pub fn head(line: &str) -> Option<(Head<'_>, Option<Process<'_>>)> {
    let (stamp, mut rest) = line.trim_ascii().strip_prefix('[')?.split_once(']')?;
    let (time, stamp) = time(stamp)?;
    rest = rest.trim_ascii_start();
    let has_delta = rest.starts_with("(+") || rest.starts_with("(-");
    if has_delta {
        rest = rest.split_once(')')?.1;
    }
    let name_end = rest
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|&at| rest[at + 1..].trim_ascii_start().starts_with('{'));
    let (names, rest) = match name_end {
        Some(at) => (&rest[..at], &rest[at + 1..]),
        None => (rest.strip_suffix(':').filter(|_| has_delta)?, ""),
    };
    // A kernel log also starts with seconds in brackets.
    let first_key =
        rest.trim_ascii_start().get(1..).unwrap_or("}").split_ascii_whitespace().take(2);
    if !has_delta && !first_key.into_iter().any(|word| word == "=" || word.starts_with('}')) {
        return None;
    }
    let (origin, name) = names.trim_ascii().rsplit_once(' ').unwrap_or(("", names.trim_ascii()));
    // `--fields` can put a log level after the pid.
    let process =
        origin.trim_ascii().rsplit_once(":(").or(origin.trim_ascii().rsplit_once(':')).and_then(
            |(host_and_name, pid)| {
                Some((
                    digits(pid.split(')').next()?)?,
                    host_and_name.split_once(':').map_or(host_and_name, |(_, name)| name),
                ))
            },
        );
    Some((Head { time, stamp, name, rest }, process))
}

/// A time of day, with or without a date, seconds or cycles. The first two are local, so they give
/// no moment in UTC.
fn time(stamp: &str) -> Option<(i64, Stamp)> {
    if stamp.len() == CYCLES_DIGITS
        && let Some(cycles) = digits(stamp)
    {
        return (cycles < limits::MAGNITUDE).then_some((cycles, Stamp::Cycles));
    }
    let (date, clock) = stamp.split_once(' ').unwrap_or(("", stamp));
    let Some((hours, rest)) = clock.split_once(':') else {
        return Some((seconds(stamp)?, Stamp::Running));
    };
    let (minutes, rest) = rest.split_once(':')?;
    let (hours, minutes, rest) = (digits(hours)?, digits(minutes)?, seconds(rest)?);
    if hours >= 24 || minutes >= 60 || rest >= 61_000_000_000 {
        return None;
    }
    let time_of_day = (hours * 60 + minutes) * 60_000_000_000 + rest;
    if date.is_empty() {
        return Some((time_of_day, Stamp::TimeOfDay));
    }
    // Counted back from a far date, so that nobody takes it for nanoseconds since 1970.
    let since =
        date.parse::<jiff::civil::Date>().ok()?.duration_since(jiff::civil::date(2100, 1, 1));
    let time = i64::try_from(since.as_nanos() + i128::from(time_of_day)).ok()?;
    (1 - limits::MAGNITUDE..limits::MAGNITUDE).contains(&time).then_some((time, Stamp::Running))
}

/// The length of the text in quotes that `text` starts with.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *text.get(at)? != b'"' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The length of the value that `text` starts with: up to a comma or a closing bracket that is not
/// its own.
fn value_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match *text.get(at)? {
            b',' | b'}' if depth == 0 => return Some(at),
            b'"' => at += quoted_length(&text[at..])? - 1,
            b'{' | b'[' | b'(' => depth += 1,
            b'}' | b']' | b')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

fn unescape(text: &str) -> String {
    let mut characters = text.chars();
    let next = || match characters.next()? {
        '\\' => characters.next().map(|escaped| {
            "abefnrtv".find(escaped).map_or(escaped, |at| b"\x07\x08\x1b\x0c\n\r\t\x0b"[at].into())
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

/// `[ [0] = 0x8, [1] = 0x14 ]`
fn bytes(array: &str) -> Option<Vec<u8>> {
    let elements = array.strip_suffix(']')?.split(',').filter_map(|it| it.split_once('='));
    elements.map(|(_, value)| Some(integer(value.trim_ascii())? as u8)).collect()
}

/// `None` if the groups are not whole.
pub fn fields(process: Option<Process<'_>>, text: &str, values: &mut Values) -> Option<()> {
    let mut rest = text.trim_ascii();
    while !rest.is_empty() {
        let (group, after) = rest.split_at(value_length(rest.as_bytes()).unwrap_or(rest.len()));
        let group =
            group.trim_ascii_end().strip_prefix('{').filter(|group| group.ends_with('}'))?;
        rest = if after.is_empty() { after } else { after.strip_prefix(',')?.trim_ascii_start() };
        read_group(group, rest.is_empty(), values)?;
    }
    if let Some((pid, name)) = process {
        if !values.has(Slot::Vpid) {
            values.set(Slot::Vpid, pid as u64);
        }
        if !values.has(Slot::Procname) {
            values.set_text(Slot::Procname, name);
        }
    }
    Some(())
}

/// `text` runs from after the opening brace through the closing one.
fn read_group(mut text: &str, is_payload: bool, values: &mut Values) -> Option<()> {
    while let Some((name, rest)) = text.split_once('=') {
        let (value, rest) = rest.split_at(value_length(rest.as_bytes())?);
        let value = value.trim_ascii();
        text = &rest[1..];
        let quoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
        let is_array = value.starts_with('[');
        let is_text = quoted.is_some() || is_array;
        let Some(slot) = Slot::of(name.trim_ascii().as_bytes(), is_payload, is_text) else {
            continue;
        };
        match quoted {
            None if is_array => values.set_text(slot, bytes(value)?),
            Some(quoted) if quoted.contains('\\') => values.set_text(slot, unescape(quoted)),
            Some(quoted) => values.set_text(slot, quoted),
            // An enumeration is `( "LABEL" : container = 1 )`.
            None => {
                values.set(slot, integer(value.trim_end_matches([')', ' ']).rsplit(' ').next()?)?)
            }
        }
    }
    Some(())
}

/// A warning from stderr, and the start of any line that it broke into.
pub fn loss(line: &str) -> Option<(&str, Loss)> {
    let at =
        memchr::memchr_iter(b'T', line.as_bytes()).find(|&at| line[at..].starts_with("Tracer "))?;
    let before = ["WARNING: ", "[warning] "]
        .into_iter()
        .find_map(|prefix| line[..at].strip_suffix(prefix))?;
    let warning = &line[at..];
    let loss = match number_after(warning, "Tracer discarded")
        .or_else(|| number_after(warning, "Tracer lost"))
    {
        Some((count, noun)) if noun.starts_with(" event") => Loss::Events(count),
        Some((count, _)) => Loss::Packets(count),
        None if warning.starts_with("Tracer may have discarded") => Loss::Damage,
        None => return None,
    };
    Some((before.trim_ascii_start(), loss))
}
