//! Takes a column's header or a number's label apart: its unit, and whether its growth is a danger.

use super::choices::{Judging, unit_ns};
use super::sizes::{KIB, Measure};
use super::vocabulary::{LONE_TIME_WORDS, Meaning, Sense, TIME_WORDS, is_listed, words};
use crate::base::Unit;
use crate::model::Harm;
use std::cell::OnceCell;

const MIN_GROWTH_BYTES: f64 = 512.0 * KIB;
const MIN_GROWTH_PERCENT: f64 = 1.0;
const MIN_GROWTH_COUNT: f64 = 4.0;

pub const PERFMON: &str = "(PDH-";

/// The smallest change of a logged quantity that can count as growth.
pub fn min_change(unit: Unit, meaning: Meaning) -> f64 {
    match unit {
        Unit::Bytes => MIN_GROWTH_BYTES,
        Unit::Percent => MIN_GROWTH_PERCENT,
        _ if meaning == Meaning::Resource => MIN_GROWTH_COUNT,
        // The unit is not known, so only the relative rise can count.
        _ => 0.0,
    }
}

/// A column's header, taken apart.
#[derive(Clone)]
pub struct Name {
    pub header: String,
    /// Without its unit: the last part of the series id.
    pub bare: String,
    /// As written, or empty.
    pub unit: String,
    /// In lower case. For a perfmon path, those of the counter alone.
    words: Vec<String>,
    /// Most names are only tried as a header, and never asked for this.
    sense: OnceCell<Sense>,
}

impl Name {
    pub fn new(header: &str) -> Self {
        let counter = perfmon_path(header).map(|(_, counter)| counter);
        // Prometheus labels, as in `heap_bytes{job="cache"}`, say whose figure it is and not what
        // it measures.
        let metric =
            header.split_once('{').map(|(metric, _)| metric).filter(|metric| !metric.is_empty());
        let words = words(counter.or(metric).unwrap_or(header).trim_end_matches(" / LIMIT"));
        // .NET puts tags after the unit: `dotnet.gc.last_collection.heap.size (By)[generation=gen2]`.
        if let Some((bare, tags)) = header.split_once(" (By)").filter(|_| header.len() < 256) {
            return Self { header: header.to_owned(), ..Self::new(&format!("{bare}{tags} (B)")) };
        }
        let bracketed =
            header.strip_suffix([')', ']']).and_then(|open| open.rsplit_once(['(', '[']));
        let bracketed = bracketed.filter(|(bare, _)| counter.is_none() && !bare.trim().is_empty());
        // "Private Bytes" is a name, but "RSS MB" and "rss_bytes" end in a unit.
        let is_symbol = |word: &str| word.len() > 1 && Measure::written(word).is_some();
        let suffixed = header.rsplit_once(['_', ' ', '.', '-']).filter(|(bare, unit)| {
            let is_noun = header[bare.len()..].starts_with(' ') && unit.len() > 3;
            counter.is_none() && !bare.is_empty() && !is_noun && (is_symbol(unit) || *unit == "%")
        });
        let (bare, unit) = match bracketed.or(suffixed) {
            Some((bare, unit))
                if header.ends_with(']') || Measure::written(unit.trim()).is_some() =>
            {
                (bare, unit)
            }
            _ if counter.unwrap_or(header).contains('%') => (header, "%"),
            _ => (
                header,
                words.iter().map(String::as_str).rfind(|word| is_symbol(word)).unwrap_or(""),
            ),
        };
        Self {
            sense: OnceCell::new(),
            header: header.to_owned(),
            bare: bare.trim_end_matches([' ', '_']).to_owned(),
            unit: unit.trim().to_owned(),
            words,
        }
    }

    /// Whether one of its words is in a list with blanks between the words.
    pub fn says(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_listed(word, list))
    }

    /// As [`Name::says`], of its last word.
    pub fn ends_in(&self, list: &str) -> bool {
        self.words.last().is_some_and(|last| is_listed(last, list))
    }

    /// Whether it says "time" and nothing else.
    pub fn is_time(&self) -> bool {
        let is_timely =
            |word: &String| is_listed(word, TIME_WORDS) || is_listed(word, LONE_TIME_WORDS);
        (!self.words.is_empty() && self.words.iter().all(is_timely))
            || self.header.starts_with(PERFMON)
    }

    /// Kubernetes writes `250m` for a quarter of a core.
    pub fn is_cpu(&self) -> bool {
        self.says("cpu cores") && !self.is_memory()
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn measure(&self) -> Option<Measure> {
        let is_rate = self.says("sec") || self.header.ends_with("/s");
        let size = |factor| Some(Measure { unit: Unit::Bytes, factor });
        match Measure::written(&self.unit) {
            Some(measure) if is_rate && measure.unit == Unit::Bytes => Some(Measure::NUMBER),
            None if self.meaning() == Meaning::Level && self.header.starts_with('\\') => size(1.0),
            // psrecord's CSV form has no units.
            None if ["mem_real", "mem_virtual"]
                .iter()
                .any(|name| self.header.eq_ignore_ascii_case(name)) =>
            {
                size(KIB * KIB)
            }
            // top writes KiB until the number gets too wide, and then `1.2g`.
            None if ["RES", "VIRT", "SHR"].contains(&self.header.as_str()) => size(KIB),
            None if self.header.eq_ignore_ascii_case("cpu") => Some(Measure::PERCENT),
            measure => measure,
        }
    }

    pub fn is_memory(&self) -> bool {
        // `free` heads its columns with these words alone.
        let is_from_free =
            ["used", "available"].iter().any(|name| self.header.eq_ignore_ascii_case(name));
        self.sense().names_memory || is_from_free
    }

    pub fn sense(&self) -> Sense {
        *self.sense.get_or_init(|| sense(&self.header, &self.words, &self.unit))
    }

    pub fn meaning(&self) -> Meaning {
        self.sense().meaning
    }

    /// Whether it names a pod, an instance or a host, as a dashboard's legend does.
    pub fn is_owner(&self) -> bool {
        let is_address =
            self.header.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let starts_as_one =
            self.words.first().is_some_and(|first| is_listed(first, "pod instance host container"));
        is_replica(&self.header)
            || is_address
            || (starts_as_one && self.meaning() == Meaning::Unknown)
    }

    /// How a table's column of this name is judged. Someone chose to log it, so any size counts.
    pub fn role(&self, unit: Unit) -> Harm {
        use Meaning::*;
        let is_judged = match (self.meaning(), unit) {
            (NotMemory | Cumulative | Change | Limit | Peak | Reserved | Cache, _) => false,
            (_, Unit::Bytes) => true,
            (Resource, Unit::Number) => !self.says("id total"),
            (Tally, _) => false,
            _ => self.is_memory(),
        };
        let way = match self.meaning() {
            _ if !is_judged => Judging::No,
            Available | Free => Judging::Falling,
            _ => Judging::Rising,
        };
        way.harm(min_change(unit, self.meaning()))
    }

    /// What a time of 1 is, if the name says so.
    pub fn time_unit_ns(&self) -> Option<i64> {
        self.words.iter().rev().find_map(|word| unit_ns(word))
    }

    /// What psrecord's two forms both measure.
    pub fn psrecord_subject(&self) -> Option<(&'static str, &'static str)> {
        match self.header.to_lowercase().as_str() {
            "mem_real" | "real (mb)" => Some(("mem_real", "Resident memory")),
            "mem_virtual" | "virtual (mb)" => Some(("mem_virtual", "Virtual memory")),
            "cpu" | "cpu (%)" => Some(("cpu", "CPU load")),
            _ => None,
        }
    }
}

fn sense(header: &str, words: &[String], unit: &str) -> Sense {
    let is_unit = |word: &&str| Measure::written(word).is_some() && *word != "bytes";
    let mut plain: Vec<&str> = words.iter().map(String::as_str).filter(|it| !is_unit(it)).collect();
    let is_counter = plain.ends_with(&["bytes", "total"]);
    let is_rate =
        ["rate(", "irate("].iter().any(|call| header.contains(call)) || header.ends_with("/s");
    if plain.ends_with(&["rate", "bytes"]) {
        plain.pop();
    }
    let sense = Sense::of(&plain);
    let meaning = match sense.meaning {
        _ if is_rate => Meaning::NotMemory,
        // Prometheus ends its counters so.
        _ if is_counter => Meaning::Cumulative,
        // In `cache-0`, the word says whose figure it is.
        _ if unit.is_empty() && is_replica(header) && !sense.names_memory => Meaning::Unknown,
        meaning => meaning,
    };
    Sense { meaning, ..sense }
}

/// `web-0` or `api-6d5f7c9b84-k2x7q`.
fn is_replica(header: &str) -> bool {
    let is_fit = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let is_numbered = |part: &str| {
        part.parse::<u32>().is_ok()
            || (part.len() >= 5 && part.contains(|it: char| it.is_ascii_digit()))
    };
    header.starts_with(char::is_alphabetic)
        && header.bytes().all(is_fit)
        && header.split('-').skip(1).any(is_numbered)
}

/// The object with its instance, and the counter, of `\\HOST\Process(app)\Private Bytes`.
pub fn perfmon_path(header: &str) -> Option<(&str, &str)> {
    header.strip_prefix("\\\\")?.split_once('\\')?.1.rsplit_once('\\')
}
