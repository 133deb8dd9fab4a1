//! Tells quickly that a line has no word about memory, as most lines of an application's log have
//! none. It may let any line through, but must hold back none that has such a word.

use crate::parse::vocabulary::telling_words;
use std::sync::LazyLock;

/// These also count inside a longer word: `kbmemfree`, `maxrss`.
const RUN_TOGETHER: [&str; 4] = ["mem", "rss", "heap", "swap"];
/// The JVM's, Go's and V8's collectors write no word, but `28M->15M`.
const OTHER_SIGNS: [&str; 4] = ["gpu", "cuda", "uptime", "paused"];
const TRIPLES: usize = 1 << 15;

struct Stems {
    /// Whether a stem starts with three bytes, by the low five bits of each.
    starts: Vec<bool>,
    all: Vec<(usize, &'static [u8])>,
}

#[inline(always)]
fn roll(triple: usize, byte: u8) -> usize {
    (triple << 5 | usize::from(byte & 31)) % TRIPLES
}

static STEMS: LazyLock<Stems> = LazyLock::new(|| {
    let words =
        telling_words().chain(OTHER_SIGNS).filter(|word| word.len() >= 3 && word.is_ascii());
    let triple = |word: &str| word.bytes().take(3).fold(0, roll);
    let all: Vec<_> = words.map(|word| (triple(word), word.as_bytes())).collect();
    let mut starts = vec![false; TRIPLES];
    all.iter().for_each(|(triple, _)| starts[*triple] = true);
    Stems { starts, all }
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
        if starts[triple] && at >= 2 && stems.has_one_at(triple, bytes, at - 2) {
            return true;
        }
    }
    let has_arrow = || memchr::memchr_iter(b'>', bytes).any(|at| bytes[..at].ends_with(b"-"));
    let has_foreign_word =
        || telling_words().any(|word| !word.is_ascii() && line.to_lowercase().contains(word));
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
        let mut stems = self.all.iter().filter(|(own, _)| *own == triple);
        stems.any(|(_, stem)| {
            let end = start + stem.len();
            bytes.get(start..end).is_some_and(|found| found.eq_ignore_ascii_case(stem))
                && ((is_boundary(start) && is_boundary(end))
                    || RUN_TOGETHER.iter().any(|it| it.as_bytes() == *stem))
        })
    }
}
