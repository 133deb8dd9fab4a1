//! What became of what was never freed, site by site or type by type.

use super::{Change, Fate, Gap, Runs, Topic};
use crate::analysis::Answer;
use crate::analysis::summary::{FindingSummary, RunSummary};
use crate::formats;
use crate::model::UNFREED;
use rustc_hash::FxHashMap;

/// A run that lasts through this share of the time in which blocks were lost would show them.
const FULL_COVER: f64 = 0.75;
/// So would a shorter one in which this many were lost before: a few times what makes a leak in a
/// heap, and after a teardown.
const SURE_BLOCKS: f64 = 100.0;
const SURE_BLOCKS_AFTER_TEARDOWN: f64 = 15.0;
/// The share that will do where the number of blocks is not known.
const HALF_COVER: f64 = 0.5;
/// But not one below this share, which may not have reached the code that lost them.
const MIN_COVER: f64 = 0.1;

/// What one site or type leaks in one run.
#[derive(Clone, Copy)]
pub struct Leak<'a> {
    /// The function or the series, where both runs tell their leaks apart by that.
    pub name: Option<&'a str>,
    /// The largest of its findings.
    pub finding: &'a FindingSummary,
    pub bytes: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Function(&'a str),
    /// The id that its series has in the later run.
    Series(&'a str),
    Nameless,
}

/// In the order of the findings, those of the earlier run first.
pub fn changes<'a>(runs: &Runs<'a>) -> Vec<Change<'a>> {
    let both = [runs.before, runs.after];
    let by_function = both.into_iter().all(names_its_leaks);
    // Leaked handles have no size, and their finding points to whichever kind is commonest.
    let by_series = both.iter().flat_map(|run| run.leaks()).all(|found| found.bytes > 0.0);
    let (mut places, mut sites) = (FxHashMap::default(), Vec::<[Option<Leak>; 2]>::new());
    for (side, run) in both.into_iter().enumerate() {
        let subjects: FxHashMap<&str, &str> =
            run.series.iter().map(|series| (&*series.id, &*series.subject)).collect();
        for finding in run.leaks() {
            let (key, name) = match (finding.function.as_deref(), finding.series.as_deref()) {
                (Some(function), _) if by_function => (Key::Function(function), Some(function)),
                (_, Some(id)) if by_series => {
                    let twin = runs.pairing.later(id).filter(|_| side == 0);
                    (Key::Series(twin.map_or(id, |twin| &twin.id)), subjects.get(id).copied())
                }
                _ => (Key::Nameless, None),
            };
            let place = *places.entry(key).or_insert(sites.len());
            sites.resize(sites.len().max(place + 1), [None; 2]);
            let leak = sites[place][side].get_or_insert(Leak { name, finding, bytes: 0.0 });
            leak.bytes += finding.bytes;
        }
    }
    sites.into_iter().map(|[before, after]| change(before, after, runs)).collect()
}

/// An address differs from build to build, and could be any function of the other run.
fn names_its_leaks(run: &RunSummary) -> bool {
    let functions = || run.leaks().filter_map(|found| found.function.as_deref());
    let is_address = |name: &str| name.starts_with("0x") || name.contains("+0x");
    !functions().any(is_address) && (functions().next().is_some() || run.leaks().next().is_none())
}

fn change<'a>(before: Option<Leak<'a>>, after: Option<Leak<'a>>, runs: &Runs<'a>) -> Change<'a> {
    let rate =
        |leak: Option<Leak>, run: &RunSummary| run.per_second(leak.map_or(0.0, |leak| leak.bytes));
    let (old_rate, new_rate) = (rate(before, runs.before), rate(after, runs.after));
    let fate = match (before, after) {
        (Some(old), None) => is_gone(old.finding, runs).map_or_else(Fate::Unknown, |()| Fate::Gone),
        (Some(old), Some(new)) => {
            // A longer run leaks more without being worse.
            let in_all = Fate::of_amounts(old.bytes, new.bytes);
            if in_all == Fate::of_amounts(old_rate, new_rate) { in_all } else { Fate::Unchanged }
        }
        (None, _) if runs.before.is_incomplete() => Fate::Unchanged,
        (None, _) => Fate::New,
    };
    Change { topic: Topic::Leak { before, after }, fate, bytes_per_s: old_rate.max(new_rate) }
}

/// The later run has no finding like this one. Is that evidence?
fn is_gone(old: &FindingSummary, runs: &Runs<'_>) -> Result<(), Gap> {
    let after = runs.after;
    let pairs_events = after.format == runs.before.format
        || formats::by_id(&after.format).is_some_and(|format| format.finds.contains(&UNFREED));
    if !pairs_events || !runs.has_series_of(old) {
        Err(Gap::NotRecorded)
    } else if after.has_lost_events {
        Err(Gap::LostEvents)
    } else if after.is_incomplete() {
        Err(Gap::Unfinished)
    } else if after.answer == Answer::Unknown {
        Err(Gap::NotJudged)
    } else {
        is_long_enough(old, runs)
    }
}

/// Would the later run have shown this finding of the earlier one?
pub fn is_long_enough(old: &FindingSummary, runs: &Runs<'_>) -> Result<(), Gap> {
    let Some((earlier_ns, later_ns)) = runs.before.duration_ns.zip(runs.after.duration_ns) else {
        return if runs.after.is_cut { Err(Gap::CutOff) } else { Ok(()) };
    };
    let from = old.evidence.map_or(0.0, |evidence| evidence.begin as f64);
    let span = (earlier_ns - from).max(0.0);
    let sure = if runs.after.has_teardown { SURE_BLOCKS_AFTER_TEARDOWN } else { SURE_BLOCKS };
    let sure_share = old.blocks.map_or(HALF_COVER, |blocks| (sure / blocks).max(MIN_COVER));
    // A leak that starts late must last as long as the wait for it, to stand out.
    let needed_ns = (from + FULL_COVER * span).min(2.0 * from + sure_share * span);
    match (later_ns >= needed_ns, runs.after.is_cut) {
        (true, _) => Ok(()),
        (false, true) => Err(Gap::CutOff),
        (false, false) => Err(Gap::TooShort { needed_ns: earlier_ns }),
    }
}
