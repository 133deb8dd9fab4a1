//! Two runs side by side: did the fix work?

mod changes;
mod problems;
#[cfg(test)]
mod tests;

use crate::analysis::Trend;
use crate::analysis::summary::{Pair, RunSummary};
use crate::base::{Result, Unit, refuse};
use crate::model::Table;
use problems::{Fate, Problem};
use serde::Serialize;

/// Peaks differ by this much between runs of one program.
const PEAK_TOLERANCE: f64 = 0.05;
/// Runs whose lengths differ by less than this factor count as equally long.
const LENGTH_TOLERANCE: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Better,
    /// Also where the later run cannot tell.
    Same,
    Worse,
}

pub struct Comparison {
    /// Whether the fix worked, in one sentence.
    pub headline: String,
    pub outcome: Outcome,
    /// What else changed, and what weakens the comparison.
    pub sentences: Vec<String>,
    /// The most telling rows first.
    pub table: Table,
    /// The ids of the same series before and after.
    pub pairs: Vec<(String, String)>,
}

impl Comparison {
    pub fn of(before: &RunSummary, after: &RunSummary) -> Result<Self> {
        let pairs = before.pairs(after);
        if pairs.is_empty() {
            let kinds = if before.format == after.format {
                String::new()
            } else {
                format!(" ({} and {})", before.format, after.format)
            };
            refuse!(
                "{} and {} have no series in common{kinds}, so they cannot be compared",
                before.name,
                after.name
            );
        }
        let mut problems = problems::between(before, after, &pairs);
        let mut peak = peak_change(&pairs);
        let (outcome, headline) = match leading(&problems) {
            Some((outcome, opening, index)) => {
                (outcome, format!("{opening}: {}.", problems.remove(index).words))
            }
            None => match peak.take_if(|(outcome, _)| *outcome != Outcome::Same) {
                Some((Outcome::Worse, words)) => (Outcome::Worse, format!("Worse: {words}.")),
                Some((outcome, words)) => (outcome, format!("Better: {words}.")),
                None => (Outcome::Same, no_change(after).to_owned()),
            },
        };
        let mut sentences = retold(&problems);
        sentences.extend(peak.map(|(_, words)| format!("{words}.")));
        sentences.extend(unequal_lengths(before, after));
        Ok(Self {
            headline,
            outcome,
            sentences,
            table: changes::table(before, after, &pairs),
            pairs: pairs
                .iter()
                .map(|(before, after)| (before.id.to_owned(), after.id.to_owned()))
                .collect(),
        })
    }
}

/// The outcome, the headline's first words, and the problem that it names.
fn leading(problems: &[Problem]) -> Option<(Outcome, &'static str, usize)> {
    let first = |fates: &[Fate]| problems.iter().position(|problem| fates.contains(&problem.fate));
    let weight = |fates: &[Fate]| {
        let weights = problems
            .iter()
            .filter(|problem| fates.contains(&problem.fate))
            .map(|problem| problem.bytes_per_s);
        weights.fold(0.0, f64::max)
    };
    let (worse, better) = ([Fate::New, Fate::Greater], [Fate::Gone, Fate::Smaller]);
    if let Some(index) = first(&worse) {
        let is_outweighed = weight(&better) > 2.0 * weight(&worse) && weight(&worse) > 0.0;
        return Some(if is_outweighed {
            (Outcome::Better, "Better, but not clean", index)
        } else {
            (Outcome::Worse, "Worse", index)
        });
    }
    let helped = first(&better).is_some() && weight(&better) >= weight(&[Fate::Unchanged]) / 4.0;
    match (first(&[Fate::Unchanged, Fate::Smaller]), first(&[Fate::Unknown])) {
        (Some(index), _) if helped => Some((Outcome::Better, "Better, but not fixed", index)),
        (Some(index), _) => Some((Outcome::Same, "Not fixed", index)),
        (None, Some(index)) => Some((Outcome::Same, "Cannot tell", index)),
        (None, None) => {
            first(&[Fate::Gone]).map(|index| (Outcome::Better, "The fix worked", index))
        }
    }
}

/// One cause shows in several series, so only the first series of each fate is named.
fn retold(problems: &[Problem]) -> Vec<String> {
    let mut sentences = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let is_alike =
            |other: &&Problem| other.is_growth && problem.is_growth && other.fate == problem.fate;
        if !problems[..index].iter().any(|other| is_alike(&other)) {
            sentences.push(match problems[index + 1..].iter().filter(is_alike).count() {
                0 => format!("{}.", problem.words),
                more => format!("{}. The same goes for {more} more series.", problem.words),
            });
        }
    }
    sentences
}

/// The greatest change in the peak of a size, or the greatest peak if none changed much.
fn peak_change(pairs: &[Pair]) -> Option<(Outcome, String)> {
    let is_judged = |unit: &Unit| pairs.iter().any(|(before, _)| before.is_judged_in(*unit));
    let unit = [Unit::Bytes, Unit::Pages].into_iter().find(is_judged)?;
    let sizes = || pairs.iter().filter(|(before, _)| before.is_judged_in(unit));
    let change = |(before, after): &&Pair| (after.peak() - before.peak()).abs();
    let largest = sizes().next()?;
    let matters = |pair: &&Pair| {
        change(pair)
            > (PEAK_TOLERANCE * largest.0.peak())
                .max(pair.0.judged.map_or(0.0, |judged| judged.min_change))
    };
    let changed = sizes()
        .filter(matters)
        .reduce(|most, pair| if change(&pair) > change(&most) { pair } else { most });
    let (before, after) = changed.unwrap_or(largest);
    let (outcome, relation) = match changed {
        None => (Outcome::Same, "against"),
        Some(_) if after.peak() > before.peak() => (Outcome::Worse, "up from"),
        Some(_) => (Outcome::Better, "down from"),
    };
    let [old, new] = [before, after].map(|series| unit.format(series.peak()));
    Some((outcome, format!("{} peaks at {new}, {relation} {old} before", after.subject)))
}

fn no_change(after: &RunSummary) -> &'static str {
    match after.series.iter().any(|series| series.judged.is_some() && !series.is(Trend::TooShort)) {
        true => "No real change: neither run grows, and memory peaks no higher.",
        false => "No change found, but the later run has nothing that can be judged for growth.",
    }
}

fn unequal_lengths(before: &RunSummary, after: &RunSummary) -> Option<String> {
    let (old, new) = before
        .duration_ns
        .zip(after.duration_ns)
        .filter(|(old, new)| old.max(*new) > LENGTH_TOLERANCE * old.min(*new))?;
    let caution = if new < old {
        "Slow growth may not show in the shorter one"
    } else {
        "Trust rates more than peaks"
    };
    Some(format!(
        "The runs differ in length: {} before, {} after. {caution}.",
        Unit::Ns.format(old),
        Unit::Ns.format(new)
    ))
}
