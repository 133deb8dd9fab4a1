//! Walks JSON, and objects as Node.js prints them, a line at a time. It is lenient, since a log has
//! them among other text, several in a row, and cut off.

use super::source::{Line, Spot};
use crate::base::{Result, head};
use std::rc::Rc;

const MAX_DEPTH: usize = 32;
const MAX_FIELDS: usize = 4_096;
const MAX_KEY_BYTES: usize = 128;

pub struct Field {
    /// Its keys from the outermost object, joined by dots.
    pub path: String,
    /// Without quotes.
    pub value: Spot,
}

impl Field {
    pub fn key(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

/// An outermost object, or an element of an array.
pub struct Record<'a> {
    /// The fields that came before it in the objects around it.
    pub outer: &'a [Field],
    pub own: &'a [Field],
    /// It is an array, such as Prometheus's `[time, "value"]`.
    pub is_array: bool,
}

struct Open {
    is_array: bool,
    /// Of the path to it.
    path_length: usize,
    first_field: usize,
}

#[derive(Default)]
pub struct Walker {
    open: Vec<Open>,
    path: String,
    /// The key whose value comes next.
    key: Option<String>,
    fields: Vec<Field>,
}

/// Whether an object or an array starts at the end of a line.
#[inline]
pub fn opens_at_end(line: &str) -> bool {
    line.ends_with('{') || line.trim_start() == "[" || line.starts_with("{\"status\"")
}

/// Where an object or an array starts in a line.
pub fn opening(line: &str) -> Option<usize> {
    let quoted =
        line.match_indices('{').find(|(at, _)| line[at + 1..].trim_start().starts_with('"'));
    let start = quoted.map(|(at, _)| at).or(opens_at_end(line).then(|| line.len() - 1))?;
    Some(line[..start].trim_end().strip_suffix('[').map_or(start, str::len))
}

impl Walker {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether `line` goes on with what is open. If not, that is dropped.
    #[inline]
    pub fn goes_on_in(&mut self, line: &str) -> bool {
        let Some(innermost) = self.open.last() else { return false };
        let text = line.trim_start();
        let is_word = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        let goes_on = match text.chars().next() {
            Some('"' | '\'' | '}' | ']' | ',') => true,
            Some('{') => {
                (innermost.is_array || self.key.is_some())
                    && (self.open.len() == 1 || text.len() < line.len() || text.len() == 1)
            }
            Some('[') => {
                innermost.is_array
                    && (text.len() == 1 || text.contains(',') && !text.contains("] "))
            }
            _ if innermost.is_array => !text.trim_end_matches(',').contains([' ', ':']),
            _ => text.split_once(": ").is_some_and(|(key, _)| is_word(key)),
        };
        if !goes_on {
            *self = Self::default();
        }
        goes_on
    }

    /// `root` names what an object that opens here is about, or is empty.
    pub fn walk(
        &mut self,
        line: &Rc<Line>,
        mut at: usize,
        root: &str,
        take: &mut dyn FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        if !self.is_open() {
            root.clone_into(&mut self.path);
        }
        let bytes = line.text.as_bytes();
        while let Some(&next) = bytes.get(at) {
            at = match next {
                b'{' | b'[' if self.open.len() == MAX_DEPTH => {
                    *self = Self::default();
                    return Ok(());
                }
                b'{' | b'[' => {
                    self.path = self.next_path();
                    self.open.push(Open {
                        is_array: next == b'[',
                        path_length: self.path.len(),
                        first_field: self.fields.len(),
                    });
                    at + 1
                }
                b'}' | b']' => {
                    self.close(take)?;
                    at + 1
                }
                _ if !self.is_open() || matches!(next, b' ' | b'\t' | b',' | b':') => at + 1,
                _ => self.scalar(line, at),
            };
        }
        Ok(())
    }

    fn next_path(&mut self) -> String {
        match self.key.take() {
            Some(key) if self.path.is_empty() => key,
            Some(key) => format!("{}.{key}", self.path),
            None => self.path.clone(),
        }
    }

    fn close(&mut self, take: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        let Some(Open { is_array, first_field, .. }) = self.open.pop() else { return Ok(()) };
        if self.open.last().is_none_or(|outer| outer.is_array) {
            let (outer, own) = self.fields.split_at(first_field);
            take(Record { outer, own, is_array })?;
            self.fields.truncate(first_field);
        } else if is_array {
            self.fields.truncate(first_field);
        }
        self.path.truncate(self.open.last().map_or(0, |outer| outer.path_length));
        self.key = None;
        Ok(())
    }

    /// Takes a key or a value, and gives where it ends.
    fn scalar(&mut self, line: &Rc<Line>, start: usize) -> usize {
        let bytes = line.text.as_bytes();
        let is_key =
            self.key.is_none() && self.open.last().is_some_and(|innermost| !innermost.is_array);
        let (range, end) = match bytes[start] {
            quote @ (b'"' | b'\'') => {
                let mut end = start + 1;
                while bytes.get(end).is_some_and(|byte| *byte != quote) {
                    end += 1 + usize::from(bytes[end] == b'\\');
                }
                (start + 1..end.min(bytes.len()), end + 1)
            }
            _ => {
                let is_end =
                    |byte: &u8| matches!(byte, b',' | b'}' | b']') || (is_key && *byte == b':');
                let end =
                    start + bytes[start..].iter().position(is_end).unwrap_or(bytes.len() - start);
                (start..start + line.text[start..end].trim_end().len(), end)
            }
        };
        let value = Spot::new(line, range);
        if is_key {
            self.key = Some(head(value.text(), MAX_KEY_BYTES).to_owned());
        } else {
            let path = self.next_path();
            if self.fields.len() < MAX_FIELDS {
                self.fields.push(Field { path, value });
            }
        }
        end
    }
}
