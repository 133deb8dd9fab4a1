//! The words that stand beside a number in running text.

use super::figure::Scale;
use super::template::MASK;
use crate::parse::name::Name;
use crate::parse::vocabulary::{FILLERS, Meaning, PREPOSITIONS, is_listed};

/// A label is seldom longer. What lies before that belongs to the sentence.
const MAX_TOKENS: usize = 6;

/// The clauses of the text between two numbers. Brackets that are closed stay in their clause.
pub fn clauses(text: &str) -> Vec<&str> {
    let (mut clauses, mut start, mut closing) = (Vec::new(), 0, 0);
    for (at, next) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + next.len_utf8()..]);
        let is_unit = |(unit, _): (&str, &str)| Scale::written(unit).is_some();
        let ends_clause = match next {
            _ if at < closing => false,
            '(' | '[' if next == '(' || after.split_once(']').is_some_and(is_unit) => {
                let end = after.find([')', ']']).filter(|_| !before[start..].trim().is_empty());
                closing = end.map_or(0, |end| at + end + 2);
                end.is_none()
            }
            // Heroku's `sample#memory_rss`.
            '#' => before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic),
            '-' | '.' | '/' => after.starts_with(' ') && (next == '.' || before.ends_with(' ')),
            _ => ",;|:=[]{})\"'<>".contains(next),
        };
        if ends_clause {
            clauses.push(text[start..at].trim());
            start = at + next.len_utf8();
        }
    }
    clauses.push(text[start..].trim());
    clauses
}

/// Whether the vocabulary knows a token, or a word in it.
pub fn is_known(token: &str) -> bool {
    let name = Name::new(token);
    name.meaning() != Meaning::Unknown || name.says("gpu cuda working high virtual vm")
}

fn is_filler(token: &str) -> bool {
    let token = token.trim_matches(['(', ')', '[', ']']);
    is_listed(&token.to_lowercase(), FILLERS)
        || Scale::written(token).is_some()
        || token.starts_with(MASK)
}

#[derive(Clone)]
pub struct Phrase<'a> {
    tokens: Vec<&'a str>,
    /// How many tokens say what is measured. The others say when: `Memory after the disk flush`.
    head: usize,
    pub name: Name,
}

impl<'a> Phrase<'a> {
    pub fn new(clause: &'a str) -> Self {
        let is_path =
            |token: &str| token.starts_with('/') || (token.contains('/') && token.contains('.'));
        let token = |token: &'a str| match token.starts_with("/sys/") {
            true => token.rsplit('/').next(),
            false => Some(token).filter(|token| {
                !is_path(token) && token.contains(|it: char| it.is_alphanumeric() || it == '%')
            }),
        };
        let mut tokens: Vec<&str> = clause
            .split(' ')
            .filter_map(token)
            .map(|it| it.trim_matches(['*', '`', '_']))
            .collect();
        let has_noun = |tokens: &[&str]| Name::new(&tokens.join(" ")).sense().names_memory;
        let is_preposition = |at: &usize| is_listed(&tokens[*at].to_lowercase(), PREPOSITIONS);
        let noun = tokens.iter().rposition(|token| has_noun(&[token]));
        let end = noun.and_then(|noun| (noun + 1..tokens.len()).find(is_preposition));
        // `in use` and `after gc` alike follow the noun, but only the first says what is measured.
        let mut head = end.filter(|at| tokens.get(at + 1) != Some(&"use")).unwrap_or(tokens.len());
        let excess = head.saturating_sub(MAX_TOKENS);
        tokens.drain(..excess);
        head -= excess;
        tokens.truncate(head + MAX_TOKENS);
        let units =
            tokens[head..].iter().filter(|token| token.starts_with(['(', '[']) && is_filler(token));
        let name =
            Name::new(&tokens[..head].iter().chain(units).copied().collect::<Vec<_>>().join(" "));
        Self { tokens, head, name }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.iter().all(|token| is_filler(token) && !is_known(token))
    }

    pub fn has_noun(&self) -> bool {
        self.name.sense().names_memory
    }

    pub fn tells_when(&self) -> bool {
        self.head < self.tokens.len()
    }

    /// Whether it leads up to its number, as `resident set size` does and `memory test` does not.
    pub fn ends_in_label(&self) -> bool {
        let last = self.tokens.iter().rfind(|token| !is_filler(token) || is_known(token));
        last.is_some_and(|token| {
            let words = Name::new(token);
            let last_word = words.words().iter().rfind(|word| !is_filler(word) || is_known(word));
            is_known(token)
                && last_word.is_some_and(|word| is_known(word) || is_listed(word, "set dirty data"))
        })
    }

    /// Every token is of the vocabulary, as in a heading such as `Peak memory`.
    pub fn is_all_known(&self) -> bool {
        self.tokens.iter().all(|token| is_known(token) || is_filler(token))
    }

    pub fn last_token(&self) -> &str {
        self.tokens.last().copied().unwrap_or_default()
    }

    pub fn scale(&self) -> Scale {
        Scale::written(&self.name.unit).unwrap_or_default()
    }

    fn joined(&self, keeps: impl Fn(&str) -> bool) -> String {
        let tokens = self.tokens[..self.head].iter().copied().filter(|token| keeps(token));
        Name::new(&tokens.collect::<Vec<_>>().join(" ")).bare
    }

    /// Its tokens that are in the vocabulary.
    pub fn core(&self) -> String {
        self.joined(is_known)
    }

    /// Its tokens that name memory, less those that say more: `rss` but not `peak_rss`.
    pub fn nouns(&self) -> String {
        let nouns = self.joined(|token| {
            let name = Name::new(token);
            (name.meaning() == Meaning::Level && name.words().len() == 1) || name.says("gpu cuda")
        });
        if nouns.is_empty() { "memory".to_owned() } else { nouns }
    }

    /// For people: from its first known token, with a proper name before that, as in `Java Heap`.
    pub fn title(&self) -> String {
        let first = self.tokens.iter().position(|token| is_known(token));
        let is_name = |at: &usize| {
            self.tokens[*at].starts_with(char::is_uppercase) && !is_filler(self.tokens[*at])
        };
        let start = match first {
            Some(first) => first.checked_sub(1).filter(is_name).unwrap_or(first),
            None => self.tokens.len().saturating_sub(2),
        };
        let is_spare = |token: &&&str| is_listed(&token.to_lowercase(), "is was now at of");
        let spare = self.tokens[start..].iter().rev().take_while(is_spare).count();
        Name::new(&self.tokens[start..self.tokens.len() - spare].join(" ")).bare
    }
}
