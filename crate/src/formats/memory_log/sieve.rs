//! Tells quickly that a line has no word about memory, as most lines of an application's log have
//! none. It may let any line through, but must hold back none that has such a word.

use crate::parse::vocabulary::telling_words;
use std::sync::LazyLock;

/// These also count inside a longer word: `kbmemfree`, `maxrss`.
const RUN_TOGETHER: [&str; 4] = ["mem", "rss", "heap", "swap"];
/// These make a size a level of memory, though they name none.
const DEVICES: [&str; 2] = ["gpu", "cuda"];
const TRIPLES: usize = 1 << 15;

struct Stems {
    /// For any three bytes, by the low five bits of each: one more than the index of the first stem
    /// that starts so, or 0.
    starts: Vec<u8>,
    /// Sorted by their first three bytes.
    all: Vec<(usize, &'static [u8])>,
    /// Those that are not ASCII.
    foreign: Vec<&'static str>,
}

#[inline(always)]
fn roll(triple: usize, byte: u8) -> usize {
    (triple << 5 | usize::from(byte & 31)) % TRIPLES
}

static STEMS: LazyLock<Stems> = LazyLock::new(|| {
    let words = telling_words().chain(DEVICES).filter(|word| word.len() >= 3 && word.is_ascii());
    let triple = |word: &str| word.bytes().take(3).fold(0, roll);
    let mut all: Vec<_> = words.map(|word| (triple(word), word.as_bytes())).collect();
    all.sort_unstable();
    all.dedup();
    let mut starts = vec![0; TRIPLES];
    all.iter().enumerate().rev().for_each(|(index, (triple, _))| starts[*triple] = index as u8 + 1);
    Stems { starts, all, foreign: telling_words().filter(|word| !word.is_ascii()).collect() }
});

pub fn may_tell_of_memory(line: &str) -> bool {
    #[cfg(test)]
    if crate::testing::PLAIN_PATHS_ONLY.get() {
        return true;
    }
    let (stems, bytes) = (&*STEMS, line.as_bytes());
    let Some(starts) = stems.starts.first_chunk::<TRIPLES>() else { return true };
    let (mut triple, mut all_bits) = (0, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        triple = roll(triple, byte);
        all_bits |= byte;
        if starts[triple] != 0 && at >= 2 && stems.has_one_at(triple, bytes, at - 2) {
            return true;
        }
    }
    // Collectors write no word, but `28M->15M`.
    let has_arrow = || memchr::memchr_iter(b'>', bytes).any(|at| bytes[..at].ends_with(b"-"));
    let has_foreign_word = || {
        let line = line.to_lowercase();
        stems.foreign.iter().any(|word| line.contains(word))
    };
    has_arrow() || (!all_bits.is_ascii() && has_foreign_word())
}

impl Stems {
    #[inline(never)]
    fn has_one_at(&self, triple: usize, bytes: &[u8], start: usize) -> bool {
        let is_boundary = |at: usize| match (bytes[..at].last(), bytes.get(at)) {
            (Some(before), Some(after))
                if before.is_ascii_alphabetic() && after.is_ascii_alphabetic() =>
            {
                before.is_ascii_lowercase() && after.is_ascii_uppercase()
            }
            _ => true,
        };
        let candidates = &self.all[usize::from(self.starts[triple]) - 1..];
        let mut stems = candidates.iter().take_while(|(own, _)| *own == triple);
        stems.any(|(_, stem)| {
            let end = start + stem.len();
            bytes.get(start..end).is_some_and(|found| found.eq_ignore_ascii_case(stem))
                && ((is_boundary(start) && is_boundary(end))
                    || RUN_TOGETHER.iter().any(|it| it.as_bytes() == *stem))
        })
    }
}
