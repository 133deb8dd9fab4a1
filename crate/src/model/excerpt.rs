//! A few lines of a file, with what a reader took from them marked, so that people can check it.

use serde::Serialize;
use std::ops::Range;

/// Of the text between marks, at most so many characters are kept beside each.
const CONTEXT_CHARACTERS: usize = 80;
const MAX_MARKS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "name", rename_all = "lowercase")]
pub enum Taken {
    Time,
    /// Of the series with this name.
    Value(String),
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piece {
    pub text: String,
    pub taken: Option<Taken>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceLine {
    pub number: u64,
    pub pieces: Vec<Piece>,
}

impl SourceLine {
    /// Of marks that overlap, the first stays.
    pub fn new(number: u64, text: &str, mut marks: Vec<(Range<usize>, Taken)>) -> Self {
        marks.sort_by_key(|(range, _)| range.start);
        let (mut pieces, mut at) = (Vec::new(), 0);
        for (range, taken) in marks {
            let parts = text.get(at..range.start).zip(text.get(range.clone()));
            if let Some((before, marked)) = parts.filter(|_| pieces.len() < 2 * MAX_MARKS) {
                pieces.push(Piece { text: abridged(before), taken: None });
                pieces.push(Piece { text: abridged(marked), taken: Some(taken) });
                at = range.end;
            }
        }
        pieces.push(Piece { text: abridged(&text[at..]), taken: None });
        pieces.retain(|piece| !piece.text.is_empty());
        Self { number, pieces }
    }
}

fn abridged(text: &str) -> String {
    let start = text.char_indices().nth(CONTEXT_CHARACTERS).map(|(at, _)| at);
    let end = text.char_indices().nth_back(CONTEXT_CHARACTERS).map(|(at, _)| at);
    match start.zip(end).filter(|(start, end)| start < end) {
        Some((start, end)) => format!("{}…{}", &text[..start], &text[end..]),
        None => text.to_owned(),
    }
}
