//! Ranks findings, and gathers those of one cause on one card.

use super::Line;
use crate::analysis::{Answer, Verdict};
use crate::base::sorted_by;
use crate::model::{Finding, GROWTH, LIMIT_REACHED, POSSIBLE_GROWTH, Series, UNFREED};
use rustc_hash::FxHashMap;

/// Parents come from the file, so the walk up them is bounded.
const DEEPEST_PART: usize = 64;

type ById<'a, T> = FxHashMap<&'a str, T>;

/// The findings in their final order, and the cards as indexes into them.
pub fn arrange(
    lines: &[&Line],
    verdicts: &FxHashMap<String, Verdict>,
    findings: Vec<Finding>,
) -> (Vec<Finding>, Vec<Vec<usize>>) {
    let all: ById<&Series> = lines.iter().map(|line| (line.id.as_str(), &line.series)).collect();
    let series_of =
        |finding: &Finding| finding.series.as_deref().and_then(|id| all.get(id).copied());
    let growing = findings
        .iter()
        .filter(|finding| [GROWTH, POSSIBLE_GROWTH].contains(&finding.kind))
        .filter_map(series_of);
    let growing =
        growing.filter_map(|series| Some((series, verdicts.get(&series.id)?.rate_per_s.abs())));
    let main_parts = main_parts(&all, &growing.collect::<Vec<_>>());
    let repeats = |finding: &Finding| {
        finding.kind == GROWTH
            && finding.series.as_deref().is_some_and(|id| main_parts.contains_key(id))
    };
    let findings = sorted_by(findings, |finding| {
        [urgency(finding), finding.bytes.saturating_neg(), repeats(finding).into()]
    });

    let mut causes = Causes::default();
    for (whole, part) in &main_parts {
        causes.join(cause(all[whole]), cause(part));
    }
    let (mut cards, mut places) = (Vec::<Vec<usize>>::new(), ById::default());
    for (index, finding) in findings.iter().enumerate() {
        let cause = finding.cause.as_deref().or(series_of(finding).map(cause));
        let place = cause
            .map_or(cards.len(), |cause| *places.entry(causes.root(cause)).or_insert(cards.len()));
        cards.resize_with(cards.len().max(place + 1), Vec::new);
        cards[place].push(index);
    }
    for card in &mut cards {
        let claim = |place: &usize| {
            let finding = &findings[card[*place]];
            let is_count = finding.bytes == 0;
            (
                urgency(finding),
                finding.kind != UNFREED,
                finding.kind == LIMIT_REACHED,
                finding.kind == GROWTH,
                is_count,
                repeats(finding),
            )
        };
        let leader = (0..card.len()).min_by_key(claim).unwrap_or(0);
        card[..=leader].rotate_right(1);
    }
    // The gravest card comes first, whatever its size.
    let gravest = |card: &Vec<usize>| {
        let answers = card.iter().filter_map(|&index| Answer::implied_by(&findings[index]));
        answers.min().unwrap_or(Answer::Clean)
    };
    if let Some(first) = (0..cards.len()).min_by_key(|&place| gravest(&cards[place])) {
        cards[..=first].rotate_right(1);
    }
    (findings, cards)
}

/// Warnings, then doubts, then what only informs: the first card gives the answer.
fn urgency(finding: &Finding) -> i64 {
    finding.severity as i64 + i64::from(Answer::implied_by(finding).is_none())
}

fn cause(series: &Series) -> &str {
    series.cause.as_deref().unwrap_or(&series.id)
}

/// For each growing series whose growing parts explain at least half of its rate: the fastest of
/// them.
fn main_parts<'a>(
    all: &ById<'a, &'a Series>,
    growing: &[(&'a Series, f64)],
) -> ById<'a, &'a Series> {
    let rates: ById<f64> =
        growing.iter().map(|(series, rate)| (series.id.as_str(), *rate)).collect();
    let parent = |series: &&'a Series| series.parent.as_deref().and_then(|id| all.get(id).copied());
    let mut wholes = ById::<(f64, &Series)>::default();
    for &(part, rate) in growing {
        let mut ancestors = std::iter::successors(parent(&part), parent).take(DEEPEST_PART);
        let Some(whole) = ancestors.find(|ancestor| rates.contains_key(ancestor.id.as_str()))
        else {
            continue;
        };
        let (explained, fastest) = wholes.entry(&whole.id).or_insert((0.0, part));
        // Rates in different units cannot be weighed, so such a part is taken at its word.
        *explained += if part.metric.unit == whole.metric.unit { rate } else { f64::INFINITY };
        if part.metric.unit == whole.metric.unit
            && (fastest.metric.unit != whole.metric.unit || rate > rates[fastest.id.as_str()])
        {
            *fastest = part;
        }
    }
    let explained =
        wholes.into_iter().filter(|(whole, (explained, _))| *explained >= rates[whole] / 2.0);
    explained.map(|(whole, (_, fastest))| (whole, fastest)).collect()
}

/// Causes that have turned out to be one: each points to another of its set, up to the set's root.
#[derive(Default)]
struct Causes<'a>(ById<'a, &'a str>);

impl<'a> Causes<'a> {
    fn root(&self, cause: &'a str) -> &'a str {
        std::iter::successors(Some(cause), |cause| self.0.get(cause).copied())
            .last()
            .unwrap_or(cause)
    }

    fn join(&mut self, one: &'a str, other: &'a str) {
        let (one, other) = (self.root(one), self.root(other));
        if one != other {
            self.0.insert(other, one);
        }
    }
}
