//! Words a comparison of two runs.

mod changes;
mod sentences;
mod snapshots;

use crate::analysis::Answer;
use crate::analysis::comparison::{Change, Comparison, Conclusion, Fate, Runs, Topic};
use crate::base::counted;
use crate::model::Table;
use std::mem::discriminant;

/// Sentences about single sites or types; the table has them all.
const MAX_LEAK_SENTENCES: usize = 5;

pub struct ComparisonReport {
    pub conclusion: Conclusion,
    /// Of the earlier and of the later run.
    pub answers: [Answer; 2],
    /// Whether the fix worked, in one sentence.
    pub headline: String,
    /// What would settle it, what else changed, and what weakens the comparison.
    pub sentences: Vec<String>,
    /// The most telling rows first.
    pub table: Table,
    /// The ids of the same series before and after.
    pub pairs: Vec<(String, String)>,
}

impl ComparisonReport {
    pub fn of(comparison: &Comparison<'_>) -> Self {
        let Comparison { runs, conclusion, changes, reason } = comparison;
        let reason = reason.map(|index| &changes[index]);
        let is_reason = |change: &&Change| reason.is_some_and(|it| std::ptr::eq(it, *change));
        let mut others: Vec<&Change> = changes.iter().filter(|it| !is_reason(it)).collect();
        let is_leak = |change: &Change| matches!(change.topic, Topic::Leak { .. });
        let are_leaks_gone =
            changes.iter().filter(|it| is_leak(it)).all(|it| it.fate == Fate::Gone);
        let (of_snapshots, of_sites) = snapshots::words(runs).unzip();
        let why = match reason {
            Some(change) if is_leak(change) && are_leaks_gone => {
                others.retain(|other| !is_leak(other));
                sentences::all_leaks_gone(runs)
            }
            Some(change) => sentences::of(change, runs),
            None => of_snapshots.unwrap_or_else(|| no_reason(*conclusion, runs).to_owned()),
        };
        let advice = reason.and_then(|change| sentences::advice(change.fate, runs));
        let ids = runs.pairing.pairs.iter().map(|(old, new)| (old.id.clone(), new.id.clone()));
        Self {
            conclusion: *conclusion,
            answers: [runs.before.answer, runs.after.answer],
            headline: format!("{}: {why}.", opening(*conclusion, reason)),
            sentences: (advice.into_iter())
                .chain(of_sites.into_iter().flatten())
                .chain(retold(&others, runs))
                .chain(sentences::unequal_lengths(runs))
                .collect(),
            table: changes::table(comparison),
            pairs: ids.collect(),
        }
    }

    /// A smaller leak is still a leak.
    pub fn is_good_news(&self) -> bool {
        matches!(self.conclusion, Conclusion::Fixed | Conclusion::Improved)
            && self.answers[1] == Answer::Clean
    }
}

fn opening(conclusion: Conclusion, reason: Option<&Change<'_>>) -> &'static str {
    let is_problem = reason.is_some_and(|change| !matches!(change.topic, Topic::Level(_)));
    match conclusion {
        Conclusion::Fixed => "The fix worked",
        Conclusion::Improved if is_problem => "Better, but not fixed",
        Conclusion::Improved => "Better",
        Conclusion::Unchanged if is_problem => "Not fixed",
        Conclusion::Unchanged => "No real change",
        Conclusion::Worse => "Worse",
        Conclusion::Inconclusive => "Cannot tell",
    }
}

fn no_reason(conclusion: Conclusion, runs: &Runs<'_>) -> &'static str {
    match (conclusion, runs.after.answer) {
        (Conclusion::Unchanged, _) if runs.pairing.pairs.is_empty() => "neither run leaks",
        (Conclusion::Unchanged, Answer::Clean) => "neither run grows, and memory peaks no higher",
        (Conclusion::Unchanged, _) => "the later run stays within the range of the earlier one",
        (_, Answer::Clean) => "the runs have no series in common",
        (_, Answer::Unknown) => "the later run has nothing that can be judged",
        _ => "the later run is not clean",
    }
}

/// One cause shows in several series, so only the first series of each fate is named.
fn retold(changes: &[&Change<'_>], runs: &Runs<'_>) -> Vec<String> {
    let (mut told, mut leaks) = (Vec::<(&Change, usize)>::new(), 0);
    for &change in changes {
        let is_alike = |(other, _): &&mut (&Change, usize)| {
            matches!(other.topic, Topic::Growth { .. })
                && discriminant(&other.fate) == discriminant(&change.fate)
        };
        match change.topic {
            Topic::Growth { .. } => match told.iter_mut().find(is_alike) {
                Some((_, more)) => *more += 1,
                None => told.push((change, 0)),
            },
            Topic::Leak { .. } => {
                leaks += 1;
                told.extend((leaks <= MAX_LEAK_SENTENCES).then_some((change, 0)));
            }
            _ => told.push((change, 0)),
        }
    }
    let sentence = |(change, more)| match more {
        0 => format!("{}.", sentences::of(change, runs)),
        _ => format!("{}. The same goes for {more} more series.", sentences::of(change, runs)),
    };
    let untold = leaks.checked_sub(MAX_LEAK_SENTENCES).filter(|count| *count > 0);
    let rest = untold.map(|count| format!("The table has {}.", counted(count, "more leak")));
    told.into_iter().map(sentence).chain(rest).collect()
}
