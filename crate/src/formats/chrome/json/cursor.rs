//! Walks JSON text without building values, several times as fast as serde_json can skip it.

use crate::base::same_bytes;
use std::borrow::Cow;

const ONES: u64 = 0x0101_0101_0101_0101;
/// One bit of a `u128` for each open bracket.
const DEEPEST: u32 = 128;

/// Each method gives `None` at a fault. If the text merely ended too soon, [`Cursor::has_run_out`]
/// is then true.
pub struct Cursor<'a> {
    text: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    pub fn has_run_out(&self) -> bool {
        self.at >= self.text.len()
    }

    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.at]
    }

    /// Goes to the next `byte`, or to the end.
    pub fn seek(&mut self, byte: u8) {
        self.at = memchr::memchr(byte, &self.text[self.at..])
            .map_or(self.text.len(), |ahead| self.at + ahead);
    }

    /// Steps over white space and gives the next byte.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.get(self.at)?;
            if byte > b' ' || !byte.is_ascii_whitespace() {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline(always)]
    pub fn take(&mut self, byte: u8) -> Option<()> {
        (self.peek()? == byte).then(|| self.at += 1)
    }

    /// Steps over `literal` if exactly that comes next.
    #[inline(always)]
    pub fn take_exactly<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        self.text[self.at..]
            .first_chunk::<N>()
            .filter(|next| if N > 8 { same_bytes(*next, literal) } else { *next == literal })
            .map(|_| self.at += N)
            .is_some()
    }

    /// What lies between the quotes, with its escapes.
    #[inline(always)]
    pub fn string(&mut self) -> Option<&'a [u8]> {
        self.take(b'"')?;
        let start = self.at;
        loop {
            while let Some(bytes) = self.text[self.at..].first_chunk() {
                let word = u64::from_le_bytes(*bytes);
                let [quotes, backslashes] = [word ^ (0x22 * ONES), word ^ (0x5c * ONES)];
                let zeros = (quotes.wrapping_sub(ONES) & !quotes)
                    | (backslashes.wrapping_sub(ONES) & !backslashes);
                if zeros & (0x80 * ONES) != 0 {
                    self.at += (zeros & (0x80 * ONES)).trailing_zeros() as usize / 8;
                    break;
                }
                self.at += 8;
            }
            let byte = *self.text.get(self.at)?;
            self.at += 1;
            match byte {
                b'"' => return Some(&self.text[start..self.at - 1]),
                b'\\' => self.at = self.text.len().min(self.at + 1),
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub fn key(&mut self) -> Option<&'a [u8]> {
        let key = self.string()?;
        self.take(b':').map(|()| key)
    }

    /// A number, `true`, `false` or `null`, which is not checked further.
    #[inline(always)]
    fn word(&mut self) -> Option<()> {
        let rest = &self.text[self.at..];
        let length =
            rest.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte));
        self.at += length.unwrap_or(rest.len());
        length.filter(|&length| length > 0).map(drop)
    }

    /// Steps over any value and gives its text.
    pub fn value(&mut self) -> Option<&'a [u8]> {
        self.peek()?;
        let (start, mut depth, mut objects) = (self.at, 0, 0_u128);
        loop {
            match self.peek()? {
                b'"' => drop(self.string()?),
                opening @ (b'{' | b'[') if depth < DEEPEST => {
                    self.at += 1;
                    let is_object = opening == b'{';
                    if self.take(if is_object { b'}' } else { b']' }).is_none() {
                        (depth, objects) = (depth + 1, objects << 1 | u128::from(is_object));
                        if is_object {
                            self.key()?;
                        }
                        continue;
                    }
                }
                _ => self.word()?,
            }
            while depth > 0 && self.take(b',').is_none() {
                self.take(if objects & 1 == 1 { b'}' } else { b']' })?;
                (depth, objects) = (depth - 1, objects >> 1);
            }
            if depth == 0 {
                return Some(self.since(start));
            }
            if objects & 1 == 1 {
                self.key()?;
            }
        }
    }

    #[inline(always)]
    pub fn skip(&mut self) -> Option<()> {
        self.value().map(drop)
    }

    /// Calls `read` at each item between two brackets. `null` has none.
    #[inline(always)]
    fn items(
        &mut self,
        [opening, closing]: [u8; 2],
        mut read: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if self.take(opening).is_none() {
            return (self.value()? == b"null").then_some(());
        }
        if self.peek()? != closing {
            loop {
                read(self)?;
                if self.take(b',').is_none() {
                    break;
                }
            }
        }
        self.take(closing)
    }

    /// Calls `read` with each key of an object, to step over its value.
    #[inline(always)]
    pub fn members(
        &mut self,
        mut read: impl FnMut(&mut Self, &'a [u8]) -> Option<()>,
    ) -> Option<()> {
        self.items(*b"{}", |cursor| cursor.key().and_then(|key| read(cursor, key)))
    }

    #[inline(always)]
    pub fn elements(&mut self, read: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.items(*b"[]", read)
    }
}

/// Resolves the escapes in what [`Cursor::string`] gave. A string with a broken one stays as it is.
#[inline]
pub fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    let resolve =
        |_| serde_json::from_str::<String>(&format!("\"{}\"", crate::base::decode_name(raw))).ok();
    memchr::memchr(b'\\', raw).and_then(resolve).map_or(raw.into(), |text| text.into_bytes().into())
}

/// A value's text without its quotes, for fields that may be a string or a number.
pub fn unquoted(value: &[u8]) -> &[u8] {
    value.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(value)
}

/// Also reads `"7"`, and `7.0` as a whole number, which a tool that rewrote the file may have left.
pub fn number<T: std::str::FromStr>(value: &[u8]) -> Option<T> {
    let text = str::from_utf8(unquoted(value)).ok()?.trim();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
