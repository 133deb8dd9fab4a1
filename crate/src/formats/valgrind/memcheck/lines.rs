//! The lines of a memcheck log that concern leaks.

use crate::base::limits;
use crate::model::{LeakKind, Weight};
use crate::parse::BadRow;
use memchr::memmem;

const BANNER: &str = "Memcheck, a memory error detector";
const IN_RECORD: &str = " in loss record ";
const KINDS: [(&str, LeakKind); 4] = [
    ("definitely lost", LeakKind::Definite),
    ("indirectly lost", LeakKind::Indirect),
    ("possibly lost", LeakKind::Possible),
    ("still reachable", LeakKind::Reachable),
];

pub enum Line<'a> {
    Banner,
    /// `HEAP SUMMARY:`, which comes as the program exits and before its leak check.
    Exit,
    Loss(Loss),
    /// What follows `at` or `by`.
    Frame(&'a str),
    /// `LEAK SUMMARY:`.
    Summary,
    /// A line of the summary.
    Summed(LeakKind, Weight),
    /// It takes the place of the summary.
    AllFreed,
    Other,
}

/// `292,799 (2,400 direct, 290,399 indirect) bytes in 100 blocks are definitely lost in loss record
/// 6 of 11`.
pub struct Loss {
    pub kind: LeakKind,
    pub direct: Weight,
    /// Of the blocks that only these blocks point to.
    pub indirect_bytes: i64,
    /// They ascend within one leak check.
    pub number: Option<i64>,
    /// Its figures come with changes such as `(+16)`, so the running program asked for the check.
    pub has_changes: bool,
}

/// With `--quiet` there is no banner, and an excerpt may hold only the summary.
pub fn is_memcheck(line: &[u8]) -> bool {
    let holds = |words: &str| memmem::find(line, words.as_bytes()).is_some();
    let is_markup = matches!(line.trim_ascii_start(), [b'<' | b'"' | b'{', ..]);
    line.len() < 300
        && !is_markup
        && (holds(BANNER)
            || holds(IN_RECORD)
            || holds("== HEAP SUMMARY:")
            || holds("LEAK SUMMARY:"))
}

/// Takes off `==PID==` or `==00:00:00:00.782 PID==`, and whatever a test runner put before it.
pub fn without_prefix(line: &str) -> (Option<u32>, &str) {
    let prefixed = line.match_indices("==").find_map(|(at, _)| {
        let (inside, message) = line[at + 2..].split_once("==")?;
        let pid = inside.rsplit(' ').next()?.parse().ok()?;
        Some((Some(pid), message.trim_start()))
    });
    prefixed.unwrap_or((None, line))
}

pub fn parse(message: &str) -> Result<Line<'_>, BadRow> {
    let frame = message.strip_prefix("at ").or_else(|| message.strip_prefix("by "));
    if let Some(frame) = frame.filter(|frame| frame.starts_with("0x")) {
        return Ok(Line::Frame(frame));
    }
    if let Some((figures, position)) = message.split_once(IN_RECORD) {
        let damaged = || BadRow("expected a loss record's bytes, blocks and kind".into());
        return loss(figures, position).map(Line::Loss).ok_or_else(damaged);
    }
    Ok(match message {
        "LEAK SUMMARY:" => Line::Summary,
        _ if message == "HEAP SUMMARY:" || message.contains("in use at exit:") => Line::Exit,
        _ if message.starts_with(BANNER) => Line::Banner,
        _ if message.starts_with("All heap blocks were freed") => Line::AllFreed,
        _ => summed(message).unwrap_or(Line::Other),
    })
}

fn kind_of(words: &str) -> Option<LeakKind> {
    KINDS.iter().find(|(known, _)| *known == words).map(|(_, kind)| *kind)
}

/// The figures in a text, without the changes that follow them: `1,200 (+16)` is 1200.
fn figures(text: &str) -> Option<Vec<i64>> {
    let words = text.split(' ').map(|word| word.trim_start_matches('('));
    let numbers = words.filter(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    let number = |word: &str| word.replace(',', "").parse().ok();
    numbers.map(|word| number(word).filter(|number| *number < limits::MAGNITUDE)).collect()
}

fn loss(text: &str, position: &str) -> Option<Loss> {
    let (sizes, kind) = text.rsplit_once(" blocks are ")?;
    let (bytes, indirect_bytes, count) = match figures(sizes)?[..] {
        [bytes, count] => (bytes, 0, count),
        [_, direct, indirect, count] => (direct, indirect, count),
        _ => return None,
    };
    Some(Loss {
        kind: kind_of(kind)?,
        direct: Weight { bytes, count },
        indirect_bytes,
        number: figures(position).and_then(|numbers| numbers.first().copied()),
        has_changes: sizes.contains("(+") || sizes.contains("(-"),
    })
}

/// `definitely lost: 894,200 bytes in 860 blocks`.
fn summed(message: &str) -> Option<Line<'_>> {
    let (kind, sizes) = message.split_once(": ")?;
    let kind = kind_of(kind)?;
    let [bytes, count] = figures(sizes)?[..] else { return None };
    Some(Line::Summed(kind, Weight { bytes, count }))
}
