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

/// The pieces of a sentence, each with whether it stood between backticks.
pub fn code_spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let paired = text.matches('`').count() / 2 * 2;
    text.splitn(paired + 1, '`').zip([false, true].into_iter().cycle())
}

/// It could move the cursor, colour the terminal or reverse the line.
pub fn acts_on_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Without what acts on a terminal, or is not allowed in SVG.
pub fn printable(text: &str) -> String {
    let is_unfit =
        |character| acts_on_terminal(character) || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|character| if is_unfit(character) { char::REPLACEMENT_CHARACTER } else { character })
        .collect()
}

/// A name from a file as text. Each byte that is not UTF-8 becomes U+FFFD and its value in hex, so
/// that names which differ only in such bytes stay apart.
pub fn decode_name(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        name.push_str(chunk.valid());
        name.extend(chunk.invalid().iter().map(|byte| format!("\u{fffd}{byte:02X}")));
    }
    name.into()
}

/// The moment `time` nanoseconds after `epoch`, by a `strftime` pattern.
pub fn utc(epoch: i64, time: i64, pattern: &str) -> String {
    let moment = jiff::Timestamp::from_nanosecond(i128::from(epoch) + i128::from(time));
    moment.unwrap_or_default().strftime(pattern).to_string()
}

/// `20 events, 10 kernels and 1 module`: the greatest count first, and no zeros.
pub fn listed_counts<'a>(counts: impl Iterator<Item = (i64, &'a str)>) -> String {
    let counts = counts.filter(|(count, _)| *count > 0).collect();
    let ranked = super::sorted_by(counts, |(count, _)| [-count, 0, 0]);
    let mut items: Vec<String> = ranked.iter().map(|&(count, noun)| counted(count, noun)).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Lower case, two digits a byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// As much of the start as fits in `bytes`.
pub fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// As much of the end as fits in `bytes`.
pub fn tail(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..text.len()).find_map(|start| text.get(start..)).unwrap_or("")
}
