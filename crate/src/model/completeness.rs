//! What a recording is known to lack. Analysis reads this, and never the words of a warning.

use crate::base::counted;

#[derive(Clone, Copy, Debug, Default)]
pub struct Completeness {
    /// The file ends before the run did.
    pub is_cut: bool,
    /// Its last records are damaged, so the last figures that are known are not the last ones written.
    pub ends_in_damage: bool,
    /// A record in its middle was damaged or dropped.
    pub lacks_records: bool,
    pub starts_mid_run: bool,
    /// The tracer's buffer filled up, so the file holds an unknown share of the run.
    pub has_overflowed: bool,
    /// The producer's own sign that the program was still running, as a clause.
    pub sign_of_life: Option<&'static str>,
    /// The producer ran its own leak check to the end, so that finding nothing is a result.
    pub has_leak_check: bool,
    /// Of the events that allocate and free.
    pub losses: Losses,
}

/// Events that the tracer dropped, or that could not be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub events: u64,
    /// Each held an unknown number of events.
    pub packets: u64,
    pub is_damaged: bool,
}

impl Losses {
    pub fn any(self) -> bool {
        self != Self::default()
    }

    pub fn is_countable(self) -> bool {
        self.packets == 0 && !self.is_damaged
    }

    /// A clause, if anything is missing.
    pub fn words(self) -> Option<String> {
        let damage = || "a part of the trace is damaged or missing".to_owned();
        self.dropped_words().or_else(|| self.is_damaged.then(damage))
    }

    /// As [`Losses::words`], for what the tracer itself dropped.
    pub fn dropped_words(self) -> Option<String> {
        let counts = [(self.events, "event"), (self.packets, "packet")];
        let lost = counts.into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<String> = lost.map(|(count, noun)| counted(count, noun)).collect();
        (!parts.is_empty()).then(|| format!("the tracer lost {}", parts.join(" and ")))
    }
}
