//! Settles which samples of one label make one series. Two writers must stay apart, or the healthy
//! one's floor hides the other's leak. One writer whose wording varies must stay whole.

use super::clock::Kind;
use super::figure::Scale;
use super::quantity::{Origin, Quantity};
use super::samples::{
    Example, MIN_SAMPLES_IN_PASTE, OVERFLOW, PID, Sample, Samples, Store, UNDATED, Voice,
};
use super::template::{MARKERS, MASK};
use crate::base::shorten;
use crate::model::Subject;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Up to so many wordings that come equally often are steps of one loop, or writers in turn.
const MAX_WORDINGS_IN_TURN: usize = 4;
/// Of unnamed writers that share each stamp.
const MAX_TURNS: usize = 16;

/// The samples of one series, as they were written.
pub struct Strand {
    pub quantity: Quantity,
    pub subject: Option<Rc<Subject>>,
    pub kind: Option<Kind>,
    pub samples: Vec<Sample>,
    pub examples: Vec<Rc<Example>>,
}

type Groups = BTreeMap<u16, Vec<Sample>>;

pub fn strands(store: Store, texts: &Samples) -> Vec<Strand> {
    let Store { subject, quantities, kind, samples, examples, .. } = store;
    let examples: Vec<Rc<Example>> = examples.into_iter().map(Rc::new).collect();
    let by_writer = split(samples, |voice| voice.writer, |_, _| true);
    let writers: Vec<&str> = by_writer.keys().map(|id| texts.writers.get(*id)).collect();
    let mut strands = Vec::new();
    for (writer, samples) in writers.iter().zip(by_writer.into_values()) {
        let subject = subject.clone().or_else(|| writer_subject(writer, &writers));
        let by_wording = split(samples, |voice| voice.wording, are_apart);
        let wordings: Vec<&str> = by_wording.keys().map(|id| texts.wordings.get(*id)).collect();
        let name_of = |samples: &[Sample]| &quantities[&samples[0].voice.wording].name;
        let names: Vec<&String> = by_wording.values().map(|samples| name_of(samples)).collect();
        for (wording, samples) in wordings.iter().zip(by_wording.into_values()) {
            let mut quantity = Quantity::clone(&quantities[&samples[0].voice.wording]);
            let is_namesake = names.iter().filter(|name| ***name == quantity.name).count() > 1;
            let subject = if is_namesake {
                within(subject.as_ref(), &own_words(wording, &wordings))
            } else {
                subject.clone()
            };
            if samples.iter().any(|sample| quantities[&sample.voice.wording].name != quantity.name)
            {
                quantity.name = quantity.core.clone();
            }
            let is_own = |Voice { writer, wording }: Voice| {
                samples
                    .iter()
                    .take(2)
                    .any(|it| (it.voice.writer, it.voice.wording) == (writer, wording))
            };
            let examples =
                examples.iter().filter(|example| is_own(example.voice)).cloned().collect();
            strands.extend(in_turns(Strand { quantity, subject, kind, samples, examples }));
        }
    }
    strands
}

/// One group for each id, if most ids recur and `keeps_apart` agrees. Otherwise one group of all.
fn split(
    samples: Vec<Sample>,
    id: fn(Voice) -> u16,
    keeps_apart: fn(&Groups, &[Sample]) -> bool,
) -> Groups {
    let first = id(samples[0].voice);
    if samples.iter().all(|sample| id(sample.voice) == first) {
        return Groups::from([(first, samples)]);
    }
    let mut groups = Groups::new();
    samples.iter().for_each(|sample| groups.entry(id(sample.voice)).or_default().push(*sample));
    let recurs = |(id, group): &(&u16, &Vec<Sample>)| {
        **id != OVERFLOW && group.len() >= MIN_SAMPLES_IN_PASTE
    };
    let recurring: usize = groups.iter().filter(recurs).map(|(_, group)| group.len()).sum();
    if 2 * recurring >= samples.len() && keeps_apart(&groups, &samples) {
        groups.retain(|_, group| group.len() >= MIN_SAMPLES_IN_PASTE);
        return groups;
    }
    Groups::from([(0, samples)])
}

/// The sum of the changes between samples that lie `lag` apart, and how many those are.
fn changes(samples: &[Sample], lag: usize) -> (f64, usize) {
    let size = |sample: &Sample| sample.figure.number * sample.figure.scale.measure(false).factor;
    let pairs = samples.iter().zip(samples.iter().skip(lag));
    (
        pairs.map(|(first, next)| (size(next) - size(first)).abs()).sum(),
        samples.len().saturating_sub(lag),
    )
}

fn mean((sum, count): (f64, usize)) -> f64 {
    sum / count.max(1) as f64
}

/// Samples of one level change no more from one wording to the next than within a wording.
fn are_apart(groups: &Groups, all: &[Sample]) -> bool {
    const CHANCE: f64 = 1.25;
    let lengths = || groups.values().map(Vec::len);
    let take_turns = groups.len() <= MAX_WORDINGS_IN_TURN
        && lengths().max() <= lengths().min().map(|shortest| shortest + 1);
    let within = groups
        .values()
        .map(|group| changes(group, 1))
        .fold((0.0, 0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
    take_turns || mean(changes(all, 1)) > CHANCE * mean(within)
}

/// Splits the samples of writers that nothing names, such as two processes under each date. They
/// show by a zigzag.
fn in_turns(strand: Strand) -> Vec<Strand> {
    let Strand { samples, subject, quantity, .. } = &strand;
    let stamps = samples.chunk_by(|one, next| one.stamp == next.stamp).count();
    // Only ps can list several processes under one name.
    let is_pidless_row = quantity.origin == Origin::Row
        && quantity.scale == Scale::KIB
        && subject.as_ref().is_none_or(|it| it.pid.is_none());
    let may_be = |turns: &usize| match samples[samples.len() - 1].stamp {
        UNDATED => is_pidless_row,
        _ => (samples.len() + stamps / 2) / stamps == *turns,
    };
    let zigzags = |turns: &usize| {
        samples.len() >= MIN_SAMPLES_IN_PASTE * turns
            && 4.0 * mean(changes(samples, *turns)) < mean(changes(samples, 1))
    };
    let Some(turns) = (2..=MAX_TURNS).filter(may_be).find(zigzags) else { return vec![strand] };
    let turn = |turn: usize| Strand {
        quantity: quantity.clone(),
        subject: within(subject.as_ref(), &format!("row {}", turn + 1)),
        kind: strand.kind,
        samples: samples.iter().skip(turn).step_by(turns).copied().collect(),
        examples: strand.examples.get(turn).cloned().into_iter().collect(),
    };
    (0..turns).map(turn).collect()
}

fn within(subject: Option<&Rc<Subject>>, name: &str) -> Option<Rc<Subject>> {
    match subject {
        _ if name.is_empty() => subject.cloned(),
        Some(subject) => Some(Subject::named(&format!("{}, {name}", subject.name)).into()),
        None => Some(Subject::named(name).into()),
    }
}

/// A writer needs a name only among others, and only by what sets it apart.
fn writer_subject(writer: &str, all: &[&str]) -> Option<Rc<Subject>> {
    const COMPARED: usize = 50;
    let (name, pid) =
        writer.split_once(PID).map_or((writer, None), |(name, pid)| (name, pid.parse().ok()));
    let is_shared = |part: &&str| {
        all.iter().take(COMPARED).all(|other| other.split([',', PID]).any(|it| it == *part))
    };
    let own: Vec<&str> = name.split(',').filter(|part| !is_shared(part)).collect();
    match pid {
        _ if all.len() < 2 => None,
        Some(pid) => Some(Subject::process(if name.is_empty() { "pid" } else { name }, pid).into()),
        None => within(None, &shorten(&own.join(", "), 100)),
    }
}

/// The words of a wording that not all others have. A number brings the word before it.
fn own_words(wording: &str, all: &[&str]) -> String {
    const COMPARED: usize = 50;
    fn words(text: &str) -> Vec<&str> {
        let is_gap = |it: char| {
            it == ' ' || it == MASK || MARKERS.contains(&it) || ",;:|[](){}\"".contains(it)
        };
        text.split(is_gap).filter(|word| !word.is_empty()).collect()
    }
    let (own, others) =
        (words(wording), all.iter().take(COMPARED).map(|other| words(other)).collect::<Vec<_>>());
    let differs = |at: usize| {
        own.get(at).is_some_and(|word| others.iter().any(|other| !other.contains(word)))
    };
    let is_kept =
        |at: &usize| differs(*at) || (differs(at + 1) && own[at + 1].parse::<u32>().is_ok());
    let kept: Vec<&str> = (0..own.len()).filter(is_kept).map(|at| own[at]).collect();
    shorten(&kept.join(" "), 60).into_owned()
}
