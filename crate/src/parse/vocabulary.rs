//! What the words of a column's header or a number's label mean. A new tool costs a few words here.
//!
//! Lists have blanks between their phrases. In a phrase, `+` joins words that follow each other,
//! and a last `$` stands for the end of the label, less its unit.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// Traffic, disks, loads and rates.
    NotMemory,
    Cumulative,
    /// A difference between two levels.
    Change,
    Limit,
    Peak,
    /// Address space, or room that is set aside. It grows in health.
    Reserved,
    /// What the system takes back when it needs to.
    Cache,
    Available,
    /// A system's free memory falls in health, as the page cache fills.
    Free,
    /// A count of things that can leak.
    Resource,
    /// Any other count or measurement.
    Tally,
    /// A capacity if it never moves, and otherwise a coarse level.
    Total,
    Level,
    /// A level, if something else shows that it is about memory.
    Used,
    /// A share of a process's memory, which alone does not show that a log is about memory.
    Part,
    Unknown,
}

/// The first row that fits wins, unless it [gives way](gives_way).
const MEANINGS: [(Meaning, &str); 18] = [
    (Meaning::NotMemory, "sec per+s rate$ utilization+memory utilization+gpu clocks temperature"),
    (Meaning::NotMemory, FOREIGN),
    (
        Meaning::Cumulative,
        "cumulative lifetime total+alloc total+allocated total+allocations alloc+total \
         allocated+total freed frees mallocs released reclaimed collected bucket$",
    ),
    (
        Meaning::Change,
        "delta diff difference change growth increase increased increment grew allocate \
 allocating freeing releasing",
    ),
    (Meaning::Limit, "limit quota"),
    (Meaning::Peak, "max maximum peak hwm highest min minimum lowest high+water пик"),
    (
        Meaning::Reserved,
        "virtual virt vsz vsize vms vm+size total+vm capacity reserved goal threshold target idle \
         next+gc requested init виртуальной virtuels virtuelle",
    ),
    (Meaning::Cache, "cache cached standby buff buffers inactive inact active+anon active+file"),
    (Meaning::Available, "avail available remaining left verfügbare disponibles доступно"),
    (Meaning::Free, "free unused"),
    (
        Meaning::Resource,
        "handle handles fd fds descriptors thread threads goroutines sockets connections objects \
         open+files",
    ),
    (Meaning::Tally, "count errors events ratio pressure seconds ms time id pid num calls"),
    (Meaning::Total, "committed commit"),
    (Meaning::Level, SPECIFIC_NOUNS),
    (Meaning::Used, "used usage use inuse using current consumed consumption alloc allocated live"),
    (Meaning::Total, "total"),
    (Meaning::Level, GENERAL_NOUNS),
    (Meaning::Part, PARTS),
];

const FOREIGN: &str = "disk filesystem storage i+o io net network read write written sent received \
                       recv rx tx uploaded downloaded body payload dump snapshot faults util";
/// These name a kind of memory in use, so `TOTAL PSS` and `heapTotal` are levels.
const SPECIFIC_NOUNS: &str = "rss rsz pss uss res resident heap footprint working+set anon \
                              private+bytes private+dirty private+working arbeitsseiten privés \
                              plage+de+travail исключительного рабочий+набор";
const GENERAL_NOUNS: &str =
    "mem memory ram vram swap swpd pmem svmem speicher mémoire memoria 内存";
/// These name memory too, but no level of it.
const OTHER_NOUNS: &str = "vsz vms vm+size vm+peak vm+hwm";
const PARTS: &str = "external array+buffers sys anonymous metaspace sunreclaim vm+data tenured \
                     old+gen old+space private";
/// `page cache` is the system's, but `session cache` is a program's own, and can leak.
const SYSTEM_WORDS: &str = "cache cached standby buff buffers inactive inact active anon file page \
                            pages mem memory swap system sys os kernel host node container total \
                            used usage size cgroup gpu cuda peak normal priority core reserve bytes";
/// Some tools run these together: `kbmemused`, `maxrss`.
const COMPOUNDED: [&str; 26] = [
    "kb",
    "mb",
    "mem",
    "memory",
    "rss",
    "heap",
    "swap",
    "anon",
    "vm",
    "max",
    "peak",
    "limit",
    "used",
    "usage",
    "inuse",
    "alloc",
    "free",
    "avail",
    "available",
    "total",
    "size",
    "cached",
    "buffers",
    "commit",
    "inact",
    "hwm",
];

pub const TIME_WORDS: &str = "time timestamp datetime date elapsed ts uptime when asctime";
/// These name a time only on their own: `t`, but not `pause_ms`.
pub const LONE_TIME_WORDS: &str =
    "t s sec secs second seconds ms millis min minute minutes hour hours epoch unix unixtime clock";
/// A running process always has some of these, so a 0 is a failed sample or a process that has
/// ended.
pub const NEVER_ZERO_WORDS: &str =
    "mem memory rss pss uss res resident real private working footprint";

/// In running text, these stand between a label and its number, and say nothing.
pub const FILLERS: &str =
    "is was now at of size set value level amount approx about around the main process";
/// After one of these, a label says when or where, and no longer what.
pub const PREPOSITIONS: &str =
    "after before at during for in of on when while with post pre per from";
/// Ends of labels, in lower case and run together, whose writers give no unit.
pub const IN_BYTES: &str = "heapused heaptotal arraybuffers vms heapalloc heapinuse usedmemory usedjsheapsize \
 svmemused svmemavailable privatememorysize";
pub const IN_KIB: &str = "vmrss vmsize vmhwm vmpeak vmdata totalpss rssanon";

/// The words of which a line must have one to be worth reading as a line about memory.
pub fn telling_words() -> impl Iterator<Item = &'static str> {
    let lists = [SPECIFIC_NOUNS, GENERAL_NOUNS, OTHER_NOUNS, PARTS];
    let firsts =
        lists.into_iter().flat_map(str::split_whitespace).flat_map(|it| it.split('+').next());
    let qualifiers =
        "used free avail available alloc allocated peak cached buffers current committed";
    firsts.chain(qualifiers.split(' ')).chain(LEAKING_RESOURCES.split(' '))
}

/// In running text, `connections` and `objects` are as often sums as levels. These are not.
pub const LEAKING_RESOURCES: &str = "threads fds handles goroutines descriptors";

struct Phrase {
    words: Vec<&'static str>,
    is_last: bool,
    /// In [`MEANINGS`], or past its end for [`OTHER_NOUNS`].
    row: usize,
    is_noun: bool,
}

/// By their first word.
static PHRASES: LazyLock<FxHashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let mut phrases = FxHashMap::<_, Vec<_>>::default();
    let lists = MEANINGS.iter().map(|(_, list)| *list).chain([OTHER_NOUNS]);
    for (row, list) in lists.enumerate() {
        let is_noun = [SPECIFIC_NOUNS, GENERAL_NOUNS, OTHER_NOUNS].contains(&list);
        for text in list.split_whitespace() {
            let words: Vec<&str> = text.trim_end_matches('$').split('+').collect();
            let (first, is_last) = (words[0], text.ends_with('$'));
            phrases.entry(first).or_default().push(Phrase { words, is_last, row, is_noun });
        }
    }
    phrases
});

/// What a label says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sense {
    pub meaning: Meaning,
    /// It has a noun such as `memory` or `rss`.
    pub names_memory: bool,
}

impl Sense {
    /// `words` are in lower case, and hold no unit.
    pub fn of(words: &[&str]) -> Self {
        let mut found: Vec<(usize, &Phrase)> = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let fits = |phrase: &&Phrase| match phrase.is_last {
                true => words[at..] == phrase.words,
                false => words[at..].starts_with(&phrase.words),
            };
            found.extend(PHRASES.get(word).into_iter().flatten().filter(fits).map(|it| (at, it)));
        }
        let last_noun = found.iter().rfind(|(_, phrase)| phrase.is_noun).map(|(at, _)| *at);
        let rows = found.iter().filter(|(at, phrase)| {
            phrase.row < MEANINGS.len() && !gives_way(phrase.row, last_noun > Some(*at), words)
        });
        let row = rows.map(|(_, phrase)| phrase.row).min();
        Self {
            meaning: row.map_or(Meaning::Unknown, |row| MEANINGS[row].0),
            names_memory: last_noun.is_some(),
        }
    }
}

/// A label ends in what it measures: `network_service_rss` is memory, but `memory_written` is not.
fn gives_way(row: usize, is_before_noun: bool, words: &[&str]) -> bool {
    match MEANINGS[row] {
        (_, FOREIGN) | (Meaning::Resource | Meaning::Tally, _) => is_before_noun,
        (Meaning::Cache, _) => !words.iter().all(|word| is_listed(word, SYSTEM_WORDS)),
        _ => false,
    }
}

pub fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// In lower case. `heapUsedMiB` gives heap, used and mib.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.replace("iB", "ib").replace("kB", "Kb").chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    let mut words = Vec::new();
    for word in spaced.split(|character: char| !character.is_alphabetic()) {
        let word = word.to_lowercase();
        match compound(&word) {
            Some(parts) => words.extend(parts.into_iter().rev().map(str::to_owned)),
            None => words.push(word),
        }
    }
    words
}

/// The parts, last first, of a word that is made of [`COMPOUNDED`] ones alone.
fn compound(word: &str) -> Option<Vec<&'static str>> {
    const LONGEST: usize = 24;
    if word.is_empty() {
        return Some(Vec::new());
    }
    COMPOUNDED.iter().filter(|_| word.len() <= LONGEST).find_map(|part| {
        let mut parts = compound(word.strip_prefix(part)?)?;
        parts.push(part);
        Some(parts)
    })
}

#[cfg(test)]
mod tests;
