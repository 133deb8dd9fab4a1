//! Takes the numbers out of a line. What is left is its template, which lines of one wording share.

use super::figure::{self, Figure, Reading, Scale};
use super::samples::PID;
use crate::parse::vocabulary::is_listed;
use std::ops::Range;

/// Each of these stands in a template for a number of its kind.
pub const SIZE: char = '\u{1}';
pub const PLAIN: char = '\u{2}';
pub const PERCENT: char = '\u{3}';
pub const DURATION: char = '\u{4}';
pub const MARKERS: [char; 4] = [SIZE, PLAIN, PERCENT, DURATION];
/// Stands for digits that are no figure.
pub const MASK: char = '#';
/// Stands for a number with a sign, which is a change, or for a rate. It ends a label.
const CHANGE: &str = "#;";

/// A number after one of these says whose figure follows, so it stays in the template.
pub const OWNER_WORDS: &str =
    "worker rank gpu cuda device node shard instance replica child process proc container pod";
const LOG_LEVELS: &str = "TRACE DEBUG INFO NOTICE WARN WARNING ERROR FATAL CRITICAL";

pub fn is_log_level(word: &str) -> bool {
    word.len() >= 4 && is_listed(word, LOG_LEVELS)
}

pub struct Number {
    /// A duration is a plain number of nanoseconds.
    pub figure: Figure,
    pub is_duration: bool,
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct Template {
    pub text: String,
    /// One for each marker.
    pub numbers: Vec<Number>,
    /// What the line says of its writer: `name[pid]:`, `name |`, `pid=7` or `{job="api"}`.
    pub writer: String,
    pid: Option<Range<usize>>,
}

impl Template {
    /// Of the part `range` of a line, less its `stamp`.
    pub fn scan(&mut self, line: &str, range: Range<usize>, stamp: Range<usize>) {
        self.text.clear();
        self.numbers.clear();
        self.writer.clear();
        let (line, mut at) = (&line[..range.end], range.start);
        at += self.take_compose_prefix(&line[at..]);
        while let Some(next) = line[at..].chars().next() {
            // No word or number may run into the stamp.
            let line =
                if at < stamp.start { line.get(..stamp.start).unwrap_or(line) } else { line };
            at = match next {
                _ if stamp.contains(&at) => stamp.end.min(line.len()),
                '0'..='9' => self.take_number(line, at),
                '{' if self.text.ends_with(char::is_alphanumeric) => self.take_labels(line, at),
                _ if next.is_alphabetic() => self.take_word(line, at),
                _ if next.is_whitespace() || next.is_control() => {
                    self.text.extend(
                        Some(' ').filter(|_| !self.text.is_empty() && !self.text.ends_with(' ')),
                    );
                    at + next.len_utf8()
                }
                _ => {
                    self.text.push(next);
                    at + next.len_utf8()
                }
            };
        }
        if let Some(pid) = self.pid.take() {
            self.writer.push(PID);
            self.writer += &line[pid];
        }
    }

    /// `api-1  | `, as `docker compose logs` starts each line.
    fn take_compose_prefix(&mut self, line: &str) -> usize {
        let Some((name, _)) = line.split_once(" | ") else { return 0 };
        let service = name.trim();
        let is_service = service.starts_with(char::is_alphabetic)
            && service.ends_with(|last: char| last.is_ascii_digit())
            && service.contains(['-', '_'])
            && service.chars().all(|it| it.is_alphanumeric() || matches!(it, '-' | '_' | '.'));
        self.writer += if is_service { service } else { "" };
        if is_service { name.len() + " | ".len() } else { 0 }
    }

    /// The `{job="api"}` of a Prometheus sample.
    fn take_labels(&mut self, line: &str, at: usize) -> usize {
        let labels = line[at + 1..].rsplit_once('}').map(|(labels, _)| labels);
        match labels
            .filter(|labels| labels.contains("=\"") && labels.trim_end_matches(',').ends_with('"'))
        {
            Some(labels) => {
                self.writer.extend(
                    labels.trim_end_matches(',').chars().filter(|it| *it != '"' && *it != PID),
                );
                at + labels.len() + 2
            }
            None => {
                self.text.push('{');
                at + 1
            }
        }
    }

    fn take_word(&mut self, line: &str, at: usize) -> usize {
        let word = word_at(&line[at..]);
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        let is_hexadecimal =
            word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        if digits > 0 && is_hexadecimal {
            self.text.push(MASK);
        } else if digits > 2 && !word.contains('-') {
            self.text.extend(word.chars().filter(|it| !it.is_ascii_digit()));
        } else if !is_log_level(word) {
            self.text += word;
        }
        at + word.len()
    }

    fn take_number(&mut self, line: &str, at: usize) -> usize {
        let follows_label = self.text.trim_end().ends_with([':', '=']);
        let (reading, length) = match figure::read(&line[at..], follows_label) {
            sized @ (Reading::Figure(Figure { scale: Scale::Size { .. }, .. }), _) => sized,
            _ => figure::read(&line[at..], false),
        };
        let range = at..at + length;
        let (marker, figure) = match reading {
            Reading::Duration(ns) => (DURATION, Figure::plain(ns)),
            Reading::Figure(figure) if figure.scale.is_size() => (SIZE, figure),
            Reading::Figure(figure) if figure.scale == Scale::Percent => (PERCENT, figure),
            Reading::Figure(figure) => (PLAIN, figure),
            Reading::Other if line[range.end..].starts_with('/') => {
                return self.take_change(range.end + word_at(&line[range.end + 1..]).len() + 1);
            }
            Reading::Other => {
                self.text.push(MASK);
                return range.end.max(at + word_at(&line[at..]).len());
            }
        };
        if marker == PLAIN && self.take_id(line, range.clone()) {
            return range.end;
        }
        let mut before = self.text.chars().rev();
        match (before.next(), before.next().is_some_and(char::is_alphanumeric)) {
            // In a path or a name: `/items/12`, `test_alloc[4MB]`.
            (Some('/' | '['), true) => self.text.push(MASK),
            (Some('+' | '-'), false) if marker != DURATION => {
                self.text.pop();
                self.take_change(range.end);
            }
            _ => {
                self.text.push(marker);
                self.numbers.push(Number {
                    figure,
                    is_duration: marker == DURATION,
                    range: range.clone(),
                });
            }
        }
        range.end
    }

    fn take_change(&mut self, end: usize) -> usize {
        self.text += CHANGE;
        end
    }

    /// Gives whether the number names a writer.
    fn take_id(&mut self, line: &str, range: Range<usize>) -> bool {
        let digits = &line[range.clone()];
        let label = self.text.trim_end_matches([' ', ':', '=', '#', '[', '"', '\'']);
        let word = label
            .rsplit(|it: char| !it.is_alphanumeric() && !matches!(it, '-' | '_' | '.'))
            .next()
            .unwrap_or_default();
        let is_bracketed = self.text.ends_with('[') && line[range.end..].starts_with(']');
        let follows_name = is_bracketed && !word.is_empty() && label.len() + 1 == self.text.len();
        let is_syslog = follows_name && line[range.end..].starts_with("]:") && digits.len() > 1;
        if digits.len() > 9 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return false;
        }
        if self.pid.is_none() && (is_syslog || word.eq_ignore_ascii_case("pid")) {
            self.writer += if is_syslog && self.writer.is_empty() { word } else { "" };
            self.pid = Some(range);
            self.text.push(MASK);
        } else if is_bracketed
            || (word.len() <= 9 && is_listed(&word.to_ascii_lowercase(), OWNER_WORDS))
        {
            self.text += digits;
        } else {
            return false;
        }
        true
    }
}

/// Letters and digits, and the marks that join them into one name.
fn word_at(text: &str) -> &str {
    let mut characters = text.char_indices().peekable();
    while let Some((at, next)) = characters.next() {
        let joins = matches!(next, '-' | '.')
            && characters.peek().is_some_and(|(_, after)| after.is_alphanumeric());
        if !(next.is_alphanumeric() || next == '_' || joins) {
            return &text[..at];
        }
    }
    text
}
