//! Sentences that the user pinned to a time or a range.

use super::scene::Scene;
use serde::Deserialize;

/// Times are in nanoseconds, as JavaScript holds them. They are equal for a moment.
#[derive(Clone, Debug, Deserialize)]
pub struct Note {
    pub begin: f64,
    pub end: f64,
    pub text: String,
}

impl Scene<'_> {
    /// `at 1.5 s`, or `1.5 s to 2 s`.
    pub fn note_time(&self, note: &Note) -> String {
        let [begin, end] = [note.begin, note.end].map(|time| self.time_label(time as i64));
        if note.begin == note.end { format!("at {begin}") } else { format!("{begin} to {end}") }
    }
}
