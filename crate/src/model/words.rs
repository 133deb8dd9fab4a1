//! Small helpers for text that people read.

use super::Unit;
use std::borrow::Cow;

/// `1 block`, `1,200 blocks`.
pub fn counted(count: impl TryInto<i64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(i64::MAX);
    format!("{} {noun}{}", Unit::Count.format_exact(count), if count == 1 { "" } else { "s" })
}

/// At most `characters` characters, with an ellipsis if any were cut.
pub fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    match text.chars().nth(characters) {
        Some(_) => text.chars().take(characters.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// Text from a trace must not move the cursor, colour the terminal or reverse the line.
pub fn printable(text: &str) -> String {
    let acts = |character: char| {
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|character| if acts(character) { char::REPLACEMENT_CHARACTER } else { character }).collect()
}
