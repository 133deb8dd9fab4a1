//! What a column's name says about it: its unit, and whether its growth is a danger.

use super::sizes::{KIB, Measure};
use crate::base::Unit;
use crate::model::Harm;

const MIN_GROWTH_BYTES: f64 = 512.0 * KIB;
const MIN_GROWTH_COUNT: f64 = 10.0;

pub const TIME_WORDS: &str = "time timestamp datetime date elapsed ts uptime when";
/// These name a time only on their own: `t`, but not `pause_ms`.
const LONE_TIME_WORDS: &str =
    "t s sec secs second seconds ms millis min minute minutes hour hours epoch unix unixtime clock";
pub const PERFMON: &str = "(PDH-";
const MEMORY_WORDS: &str =
    "mem memory rss pss uss res resident heap vram ram swap footprint vsz vms pmem";
const RESOURCE_WORDS: &str =
    "handle handles fd fds descriptors thread threads goroutines sockets connections objects";
const LEFT_WORDS: &str = "free avail available";
/// Address space, limits, high-water marks, caches that the system takes back, traffic and rates.
const HARMLESS_WORDS: &str = "virtual virt vsz vsize vms vmsize limit max peak hwm capacity cache cached standby buff \
                              buffers read write written sent received recv rx tx io net network sec rate cumulative \
                              faults utilization util clocks temperature disk";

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
}

impl Name {
    pub fn new(header: &str) -> Self {
        let counter = perfmon_path(header).map(|(_, counter)| counter);
        // Prometheus labels, as in `heap_bytes{job="cache"}`, say whose figure it is and not what
        // it measures.
        let metric =
            header.split_once('{').map(|(metric, _)| metric).filter(|metric| !metric.is_empty());
        let words = words(counter.or(metric).unwrap_or(header).trim_end_matches(" / LIMIT"));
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
            None if self.says("working") && self.says("set") && self.header.starts_with('\\') => {
                size(1.0)
            }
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
        self.says(MEMORY_WORDS) || is_from_free || (self.says("working") && self.says("set"))
    }

    /// Prometheus ends its counters in `_total`, and Go calls one `TotalAlloc`.
    fn is_running_sum(&self) -> bool {
        self.words.windows(2).any(|pair| pair == ["bytes", "total"] || pair == ["total", "alloc"])
    }

    pub fn role(&self, unit: Unit) -> Harm {
        let least = match unit {
            _ if self.says(HARMLESS_WORDS)
                || ["vmsize", "i/o"]
                    .iter()
                    .any(|part| self.header.to_lowercase().contains(part)) =>
            {
                return Harm::None;
            }
            _ if self.is_running_sum() => return Harm::None,
            Unit::Bytes => MIN_GROWTH_BYTES,
            Unit::Percent if self.is_memory() => 1.0,
            // The unit is not known, so only the relative rise can count.
            Unit::Number if self.is_memory() => 0.0,
            Unit::Number if self.says(RESOURCE_WORDS) && !self.says("id total") => MIN_GROWTH_COUNT,
            _ => return Harm::None,
        };
        if self.says(LEFT_WORDS) {
            Harm::Falling { min_change: least }
        } else {
            Harm::Rising { min_change: least }
        }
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

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The object with its instance, and the counter, of `\\HOST\Process(app)\Private Bytes`.
pub fn perfmon_path(header: &str) -> Option<(&str, &str)> {
    header.strip_prefix("\\\\")?.split_once('\\')?.1.rsplit_once('\\')
}

/// `heapUsedMiB` gives heap, used and mib.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.replace("iB", "ib").replace("kB", "Kb").chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
