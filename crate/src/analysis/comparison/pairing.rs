//! Finds each series of one run in another, where pids and generated names differ.

use crate::analysis::summary::{RunSummary, SeriesSummary};
use crate::base::{Unit, descending, sorted_by};
use rustc_hash::{FxHashMap, FxHashSet};

/// The same series in the earlier and in the later run.
pub type Pair<'a> = (&'a SeriesSummary, &'a SeriesSummary);

/// Kubernetes makes its suffixes without vowels, or digits that look like them.
const POD_ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";
/// What people add to a name to tell two builds apart.
const BUILD_WORDS: [&str; 10] =
    ["old", "new", "before", "after", "leak", "leaky", "leaking", "fix", "fixed", "patched"];

pub struct Pairing<'a> {
    /// In the order of their earlier peaks.
    pub pairs: Vec<Pair<'a>>,
    later: FxHashMap<&'a str, &'a SeriesSummary>,
    earlier: FxHashMap<&'a str, &'a SeriesSummary>,
}

impl<'a> Pairing<'a> {
    /// By id, then by the key that leaves out pids, then by what is left of a name without its
    /// generated parts. Unlike names pair only where each run is of one process: otherwise one pod
    /// would stand in for another.
    pub fn of(before: &'a RunSummary, after: &'a RunSummary) -> Self {
        let mut unpaired = [before, after].map(|run| by_peak(run.series.iter().collect()));
        let mut pairs =
            pair_by(&mut unpaired, |series| format!("{}\n{}", series.id, series.match_key));
        pairs.extend(pair_by(&mut unpaired, |series| series.match_key.clone()));
        pairs.extend(pair_by(&mut unpaired, |series| stem(&series.match_key)));
        if is_of_one_process(before) && is_of_one_process(after) {
            unpaired.iter_mut().for_each(|run| run.retain(|it| it.process_metric.is_some()));
            pairs
                .extend(pair_by(&mut unpaired, |it| it.process_metric.clone().unwrap_or_default()));
        }
        let pairs = sorted_by(pairs, |(old, _): &Pair| [descending(old.peak()), 0, 0]);
        Self {
            later: pairs.iter().map(|(old, new)| (old.id.as_str(), *new)).collect(),
            earlier: pairs.iter().map(|(old, new)| (new.id.as_str(), *old)).collect(),
            pairs,
        }
    }

    pub fn later(&self, earlier_id: &str) -> Option<&'a SeriesSummary> {
        self.later.get(earlier_id).copied()
    }

    pub fn earlier(&self, later_id: &str) -> Option<&'a SeriesSummary> {
        self.earlier.get(later_id).copied()
    }
}

fn is_of_one_process(run: &RunSummary) -> bool {
    let mut seen = FxHashSet::default();
    run.series.iter().filter_map(|series| series.process_metric.as_ref()).all(|it| seen.insert(it))
}

fn by_peak(series: Vec<&SeriesSummary>) -> Vec<&SeriesSummary> {
    sorted_by(series, |each| [descending(each.peak()), 0, 0])
}

/// Takes the series of one key and unit out of both lists, and pairs them in order of their peaks.
fn pair_by<'a>(
    unpaired: &mut [Vec<&'a SeriesSummary>; 2],
    key: impl Fn(&SeriesSummary) -> String,
) -> Vec<Pair<'a>> {
    let mut places = FxHashMap::<(String, Unit), usize>::default();
    let mut groups: Vec<[Vec<&SeriesSummary>; 2]> = Vec::new();
    for (side, run) in unpaired.iter_mut().enumerate() {
        for series in run.drain(..) {
            let place = *places.entry((key(series), series.unit)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Default::default);
            groups[place][side].push(series);
        }
    }
    let mut pairs = Vec::new();
    for [mut old, mut new] in groups {
        let count = old.len().min(new.len());
        // Where some are gone, the one that grew may be among them.
        old = sorted_by(old, |series| [series.rises().into(), 0, 0]);
        unpaired[0].extend(old.split_off(count));
        unpaired[1].extend(new.split_off(count));
        pairs.extend(by_peak(old).into_iter().zip(new));
    }
    *unpaired = std::mem::take(unpaired).map(by_peak);
    pairs
}

/// `memory/VmRSS/api-7d9f8b6c5d-x2k4p` gives `memory/rss/api`.
pub fn stem(key: &str) -> String {
    let lower = key.to_lowercase();
    let segments = lower.split('/').map(|segment| {
        let words = segment.split(|letter: char| !letter.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty()).enumerate();
        let lasting = words.filter(|&(place, word)| !is_generated(word, place == 0));
        lasting.map(|(_, word)| common_name(word)).collect::<Vec<_>>().join(" ")
    });
    segments.collect::<Vec<_>>().join("/")
}

/// A number, a version, a hash or a pod's suffix. The last two never start a name: `httpd`.
fn is_generated(word: &str, is_first: bool) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_hash = word.len() >= 6
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.bytes().any(|byte| byte.is_ascii_digit());
    let is_pod_suffix = matches!(word.len(), 5 | 8..=10)
        && word.chars().all(|letter| POD_ALPHABET.contains(letter));
    let is_suffix = is_pod_suffix
        || word.strip_prefix('v').is_some_and(is_number)
        || BUILD_WORDS.contains(&word);
    is_number(word) || is_hash || (is_suffix && !is_first)
}

fn common_name(word: &str) -> &str {
    match word {
        "vmrss" | "res" | "resident" => "rss",
        "mem" => "memory",
        "usage" => "used",
        _ => word,
    }
}
