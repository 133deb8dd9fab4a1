//! The tracer's entries in the debug log:
//!
//! ```text
//! 0:00:01.937250689 23750 0x564932fcab20 TRACE GST_TRACER :0:: object-alive, type-name=(string)GstPad,
//!     address=(gpointer)0x5649332c6320, description=(string)<'':sink>, ref-count=(uint)1, trace=(string)…
//! ```

use crate::parse::{BadRow, hex_address};

pub const ALIVE: &str = "object-alive, type-name=(string)";
const REFERENCE: &str = "object-refings, ts=";
pub const FINAL_WARNING: &str = "Leaks detected";

/// A line that starts an entry.
pub struct Entry<'a> {
    pub time: f64,
    pub pid: Option<u32>,
    pub text: &'a str,
}

impl<'a> Entry<'a> {
    /// A test runner may have put a few words before the time, and a program's own log handler may
    /// write the message alone.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        match words.by_ref().take(4).find_map(seconds) {
            Some(time) => {
                Some(Self { time, pid: words.next().and_then(|pid| pid.parse().ok()), text: line })
            }
            None => line.contains(ALIVE).then_some(Self { time: 0.0, pid: None, text: line }),
        }
    }
}

/// `H:MM:SS.nnnnnnnnn`.
fn seconds(word: &str) -> Option<f64> {
    let (hours, rest) = word.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').filter(|(_, seconds)| seconds.len() == 12)?;
    let minutes =
        f64::from(hours.parse::<u32>().ok()?) * 60.0 + f64::from(minutes.parse::<u8>().ok()?);
    Some(minutes * 60.0 + seconds.parse::<f64>().ok()?)
}

pub enum Message<'a> {
    /// The tracer announces its records as it starts.
    Declaration,
    Alive(Fields<'a>),
    /// The object above was reffed or unreffed.
    Reference(Fields<'a>),
    Mark(Mark),
    Other,
}

/// What `GST_DEBUG=leaks:7` adds.
#[derive(Clone, Copy)]
pub enum Mark {
    ListStart,
    ListEnd { objects: u32 },
    Teardown,
}

pub struct Fields<'a> {
    pub type_name: &'a str,
    pub address: u64,
    pub description: &'a str,
    pub ref_count: u32,
    /// The first line of its stack, with the `;` if that is the last too.
    pub trace: &'a str,
}

impl<'a> Message<'a> {
    pub fn parse(text: &'a str) -> Result<Self, BadRow> {
        let damaged = || BadRow("expected an object's type, address and reference count".into());
        let fields = || Fields::parse(text).ok_or_else(damaged);
        let is_declaration = text.contains(".class, ") || text.contains("new format string:");
        Ok(match text {
            _ if is_declaration && text.contains("object-alive") => Self::Declaration,
            _ if is_declaration => Self::Other,
            _ if text.contains(ALIVE) => Self::Alive(fields()?),
            _ if text.contains(REFERENCE) => Self::Reference(fields()?),
            _ => Mark::parse(text).map_or(Self::Other, Self::Mark),
        })
    }
}

impl Mark {
    fn parse(text: &str) -> Option<Self> {
        if text.ends_with("start listing currently alive objects") {
            return Some(Self::ListStart);
        }
        if text.contains("destroying tracer") && text.contains("leaks") {
            return Some(Self::Teardown);
        }
        let (_, count) = text.strip_suffix(" alive objects")?.rsplit_once("listed ")?;
        Some(Self::ListEnd { objects: count.parse().ok()? })
    }
}

impl<'a> Fields<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (_, rest) = text.split_once("type-name=(string)")?;
        let (type_name, rest) = rest.split_once(", address=(gpointer)")?;
        let (address, rest) = rest.split_once(", description=(string)")?;
        // The description is not escaped.
        let (description, rest) = rest.rsplit_once(", ref-count=(uint)")?;
        let (ref_count, trace) = (rest.split_once(", trace=(string)"))
            .or_else(|| Some((rest.strip_suffix(';')?, ";")))?;
        // Windows prints a pointer without `0x`.
        let address = hex_address(address).or_else(|| u64::from_str_radix(address, 16).ok())?;
        Some(Self { type_name, address, description, ref_count: ref_count.parse().ok()?, trace })
    }
}
