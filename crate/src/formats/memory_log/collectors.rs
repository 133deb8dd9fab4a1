//! The logs of garbage collectors. Each pause has a wording of its own, but all tell of one heap:
//! in `28M->15M(98M)`, what is left after the collection is the level.

use super::figure::{self, Figure, Reading, Scale};
use super::quantity::{Origin, Quantity};
use super::samples::{PID, Samples, Voice};
use super::source::{Line, Spot};
use super::stamps::{Found, Stamp};
use crate::base::Result;
use crate::parse::vocabulary::Meaning;
use std::ops::Range;
use std::rc::Rc;

struct Collector {
    /// What comes before the level.
    lead: &'static str,
    /// A line has one of these.
    signs: &'static [&'static str],
    /// The text before the time since the start, where the line does not begin with that.
    before_time: Option<&'static str>,
    /// A line has one of these if the whole heap was collected. Empty if it always is.
    signs_of_old: &'static [&'static str],
}

const ARROW: &str = "->";
/// As in `33% free, 25MB/38MB`.
const SHARE_FREE: &str = "% free";

const COLLECTORS: [Collector; 4] = [
    // The JVM.
    Collector {
        lead: ARROW,
        signs: &["] GC(", "[GC", "[Full GC", "[Eden: ", "GC("],
        before_time: None,
        signs_of_old: &[
            "Full",
            "Mixed",
            "mixed",
            "Remark",
            "Garbage Collection",
            "Major",
            "Concurrent",
        ],
    },
    // Go.
    Collector { lead: ARROW, signs: &[" ms clock, "], before_time: Some(" @"), signs_of_old: &[] },
    // V8.
    Collector {
        lead: ARROW,
        signs: &[" ms: Scavenge", " ms: Mark-", " ms: Minor Mark-"],
        before_time: Some("] "),
        signs_of_old: &[" ms: Mark-"],
    },
    // Android's ART and Dalvik.
    Collector {
        lead: SHARE_FREE,
        signs: &[" GC freed ", "GC_"],
        before_time: None,
        signs_of_old: &["Background concurrent", "Alloc concurrent", "Explicit", "partial", "GC_"],
    },
];

pub struct Collectors {
    heap: Rc<Quantity>,
    /// `None` until there is a pause.
    has_collected_old: Option<bool>,
}

impl Default for Collectors {
    fn default() -> Self {
        let heap = Rc::new(Quantity::new("Heap after collection", Meaning::Level, Origin::Text));
        Self { heap, has_collected_old: None }
    }
}

impl Collectors {
    /// Gives whether the line is a collector's.
    pub fn read(
        &mut self,
        line: &Rc<Line>,
        stamp: Option<&Found>,
        samples: &mut Samples,
    ) -> Result<bool> {
        let text = &line.text;
        let has_any = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let mut collectors = COLLECTORS.iter().filter(|collector| text.contains(collector.lead));
        let Some(collector) = collectors.find(|collector| has_any(collector.signs)) else {
            // The JVM's other lines about its heap give settings, or the sizes of parts.
            return Ok(text.contains("][gc"));
        };
        let (level, writer) = match collector.lead {
            ARROW => (whole_heap(text), isolate(text)),
            _ => (android_heap(text), logcat_process(text, stamp)),
        };
        let Some((figure, range)) = level else { return Ok(collector.lead == ARROW) };
        if let Some((time, range)) = collector
            .before_time
            .filter(|_| stamp.is_none())
            .and_then(|before| uptime(text, before))
        {
            samples.set_time(Stamp::Elapsed(time), Some(Spot::new(line, range)))?;
        }
        let is_old = collector.signs_of_old.is_empty() || has_any(collector.signs_of_old);
        self.has_collected_old = Some(is_old || self.has_collected_old == Some(true));
        let writer = writer.map_or(0, |writer| samples.writers.id(&writer));
        samples.push(
            None,
            &self.heap,
            Voice { writer, wording: 0 },
            figure,
            Spot::new(line, range),
        )?;
        Ok(true)
    }

    pub fn note(&self) -> Option<&'static str> {
        (self.has_collected_old == Some(false)).then_some(
            "The log shows no collection of the old generation, so garbage that was promoted there can look like growth.",
        )
    }
}

/// V8 starts a line with `[58:0x2dd44fd0]`.
fn isolate(text: &str) -> Option<String> {
    let (before, after) = text.split_once(":0x")?;
    let (pid, isolate) = (before.rsplit_once('[')?.1, after.split([']', ':']).next()?);
    Some(format!("isolate {isolate}{PID}{pid}"))
}

/// All of a device's processes write to one log. In each of its layouts, the pid is the first number
/// after the time.
fn logcat_process(text: &str, stamp: Option<&Found>) -> Option<String> {
    let prefix = text[stamp.map_or(0, |found| found.range.end)..].split_once(" freed ")?.0;
    let mut words = prefix.split(|it: char| !it.is_ascii_alphanumeric());
    Some(format!("{PID}{}", words.find_map(|word| word.parse::<u32>().ok())?))
}

fn android_heap(text: &str) -> Option<(Figure, Range<usize>)> {
    let rest = text.split_once(SHARE_FREE)?.1.trim_start_matches([',', ' ']);
    let (start, used) = (text.len() - rest.len(), rest.split_once('/')?.0);
    let is_number = used.starts_with(|first: char| first.is_ascii_digit());
    match is_number.then(|| figure::read(used, false))? {
        (Reading::Figure(figure), length) if figure.scale.is_size() => {
            Some((figure, start..start + length))
        }
        _ => None,
    }
}

fn uptime(text: &str, before: &str) -> Option<(i64, Range<usize>)> {
    let rest = text.split_once(before)?.1.trim_start();
    match rest
        .starts_with(|first: char| first.is_ascii_digit())
        .then(|| figure::read(rest, false))?
    {
        (Reading::Duration(ns), length) => {
            Some((ns.round() as i64, text.len() - rest.len()..text.len() - rest.len() + length))
        }
        _ => None,
    }
}

/// The last figure of the first chain of arrows that is not about one generation or space.
fn whole_heap(text: &str) -> Option<(Figure, Range<usize>)> {
    text.match_indices(ARROW).find_map(|(arrow, _)| {
        let start = text.len() - text[arrow + 2..].trim_start().len();
        let is_digit = |first: char| first.is_ascii_digit();
        let (Reading::Figure(figure), length) =
            text[start..].starts_with(is_digit).then(|| figure::read(&text[start..], false))?
        else {
            return None;
        };
        // V8 writes the unit once, after the capacity: `8.0 (12.4) MB`.
        let shared = text[start + length..]
            .strip_prefix(" (")
            .and_then(|rest| rest.split_once(") ")?.1.get(..2));
        let scale = figure.scale.or(shared.and_then(Scale::written).unwrap_or_default());
        let label = text[..arrow].rsplit_once(' ').map_or("", |(label, _)| label.trim_end());
        let names_part = label.ends_with(':') && !label.ends_with("Heap:");
        (scale.is_size() && !names_part && !label.ends_with("Generation"))
            .then_some((Figure { scale, ..figure }, start..start + length))
    })
}
