//! The pieces of a call stack, as tools print it to a terminal.

use crate::base::decode_name;
use std::borrow::Cow;
use std::rc::Rc;

/// What a blank becomes in a mail or on a wiki.
const NO_BREAK_SPACE: char = '\u{a0}';

/// A line without its colours, and without the blanks around it.
pub fn plain_line(line: &[u8]) -> Cow<'_, str> {
    let text = decode_name(line.trim_ascii());
    if !text.contains(['\x1b', NO_BREAK_SPACE]) {
        return text;
    }
    let text = text.replace(NO_BREAK_SPACE, " ");
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut rest = piece.trim_start_matches(|code| matches!(code, '0'..='9' | ';')).chars();
        // The letter that ends the sequence.
        rest.next();
        plain.push_str(rest.as_str());
    }
    plain.trim().to_owned().into()
}

/// `0x7f3a`.
pub fn hex_address(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

/// A build id: `29f9db12`.
pub fn hex_bytes(digits: &str) -> Option<Rc<[u8]>> {
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Option<Rc<[u8]>> = (0..digits.len()).step_by(2).map(byte).collect();
    bytes.filter(|bytes| !bytes.is_empty())
}

/// Splits `add(int) (index.cpp:42)` into the name and what its last brackets hold. A bracket with
/// no blank before it is a part of the name.
pub fn name_and_place(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_suffix(')')?;
    let mut depth = 1;
    let opening = inner.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    })?;
    let name = &inner[..opening];
    (name.is_empty() || name.ends_with(' ')).then(|| (name.trim_end(), &inner[opening + 1..]))
}

/// Splits `index.cpp:42`, or Clang's `index.cpp:42:7`.
pub fn file_and_line(place: &str) -> Option<(&str, u32)> {
    fn last_number(text: &str) -> Option<(&str, u32)> {
        let (before, number) = text.rsplit_once(':')?;
        Some((before, number.parse().ok()?))
    }
    let (before, last) = last_number(place)?;
    Some(last_number(before).unwrap_or((before, last)))
}

#[cfg(test)]
mod tests;
