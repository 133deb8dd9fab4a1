//! The tests of `highwater check`. One that could not fail, since it matches nothing, is a refusal.

use crate::analysis::summary::{Pair, RunSummary, SeriesSummary};
use crate::analysis::{Trend, TypedLevel};
use crate::base::{Result, Unit, counted, descending, refuse, sorted_by};
use crate::formats;
use crate::model::{GROWTH, UNFREED};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub const ANY_WARNING: &str = "warning";

/// One test on one trace.
pub struct Test {
    pub trace: String,
    /// What should hold.
    pub claim: String,
    /// What does not, and by how much.
    pub failures: Vec<String>,
}

impl Test {
    fn new(run: &RunSummary, claim: String, failures: impl Iterator<Item = String>) -> Self {
        Self { trace: run.name.to_owned(), claim, failures: failures.collect() }
    }
}

pub fn findings(runs: &[RunSummary], kinds: &[&str]) -> Result<Vec<Test>> {
    let is_found =
        |kind: &str| runs.iter().flat_map(|run| &run.findings).any(|found| found.kind == kind);
    let known: BTreeSet<&str> = formats::all()
        .flat_map(|format| format.finds)
        .copied()
        .chain([ANY_WARNING, GROWTH])
        .collect();
    if let Some(unknown) = kinds.iter().find(|kind| !known.contains(*kind) && !is_found(kind)) {
        refuse!("--fail-on takes {}, not {unknown:?}", Vec::from_iter(known).join(", "));
    }
    if kinds == [GROWTH] && !runs.iter().any(is_judged) {
        refuse!(
            "--fail-on growth could not fail: no series is long enough to judge, or of a kind that is judged"
        );
    }
    let test = |run: &RunSummary, kind: &str| {
        let found = run
            .findings
            .iter()
            .filter(|found| found.kind == kind || (kind == ANY_WARNING && found.is_warning));
        Test::new(run, format!("no {kind} finding"), found.map(|found| found.message.to_owned()))
    };
    Ok(runs.iter().flat_map(|run| kinds.iter().map(|kind| test(run, kind))).collect())
}

/// `text` is `[SERIES=]SIZE`.
pub fn budget(runs: &[RunSummary], text: &str) -> Result<Vec<Test>> {
    let budget = TypedLevel::new("max-peak", text);
    let applies = |series: &&SeriesSummary| {
        budget.series.map_or(series.is_judged_in(Unit::Bytes), |name| series.answers_to(name))
    };
    let mut tests = Vec::new();
    for run in runs {
        let covered =
            sorted_by(run.series.iter().filter(applies).collect(), |each: &&SeriesSummary| {
                [descending(each.max), 0, 0]
            });
        let Some(highest) = covered.first() else { continue };
        let (unit, most) = (highest.unit, budget.amount(highest.unit)?);
        let over = covered.iter().filter(|series| series.max > most);
        let failures = over.map(|series| {
            format!(
                "{} peaks at {}, {} over.",
                series.id,
                unit.format(series.max),
                excess(unit, most, series.max)
            )
        });
        let claim = format!(
            "peak at most {} ({} reaches {})",
            unit.format(most),
            highest.id,
            unit.format(highest.max)
        );
        tests.push(Test::new(run, claim, failures));
    }
    if tests.is_empty() {
        return Err(budget.matches_nothing(
            runs.iter().flat_map(|run| &run.series).map(|series| series.id.as_str()),
        ));
    }
    Ok(tests)
}

/// `1.5 MiB (12%)`
fn excess(unit: Unit, reference: f64, value: f64) -> String {
    let by = (value - reference).abs();
    let share = if reference == 0.0 {
        String::new()
    } else {
        format!(" ({})", Unit::Percent.format(100.0 * by / reference.abs()))
    };
    unit.format(by) + &share
}

/// `tolerance` is a share: 0.05 for 5%.
pub fn baseline(runs: &[RunSummary], saved: &[RunSummary], tolerance: f64) -> Result<Vec<Test>> {
    let test = |run: &RunSummary| {
        let alike: Vec<&RunSummary> = saved.iter().filter(|old| old.format == run.format).collect();
        let Some(old) = alike.iter().find(|old| old.name == run.name || alike.len() == 1) else {
            refuse!("the baseline has no {} trace that goes with {}", run.format, run.name);
        };
        let mut pairs = old.pairs(run);
        pairs.retain(|(old, new)| old.judged.is_some() && new.judged.is_some());
        if pairs.is_empty() {
            refuse!("the baseline matches no series of {} that is judged for growth", run.name);
        }
        let grew: FxHashSet<&str> = pairs
            .iter()
            .filter(|(old, _)| old.is(Trend::Growing))
            .map(|(_, new)| new.id.as_str())
            .collect();
        let started = run
            .series
            .iter()
            .filter(|new| new.is(Trend::Growing) && !grew.contains(new.id.as_str()));
        let failures = (more_unfreed(old, run, tolerance).into_iter())
            .chain(
                started
                    .map(|new| format!("{} {}; it did not in the baseline.", new.id, new.growth())),
            )
            .chain(pairs.iter().filter_map(|pair| worse_level(pair, tolerance)));
        let claim = format!(
            "within {} of the baseline in {} series",
            Unit::Percent.format(100.0 * tolerance),
            pairs.len()
        );
        Ok(Test::new(run, claim, failures))
    };
    runs.iter().map(test).collect()
}

fn more_unfreed(old: &RunSummary, new: &RunSummary, tolerance: f64) -> Option<String> {
    let bytes = new.bytes_of(UNFREED)?;
    match old.bytes_of(UNFREED) {
        None => new
            .findings
            .iter()
            .find(|found| found.kind == UNFREED)
            .map(|found| format!("New: {}", found.message)),
        Some(before) => (bytes > before * (1.0 + tolerance)).then(|| {
            format!(
                "{} is never freed, {} more than in the baseline.",
                Unit::Bytes.format(bytes),
                excess(Unit::Bytes, before, bytes)
            )
        }),
    }
}

/// The peak, or else the settled level. A change too small to count as growth passes at any
/// tolerance.
fn worse_level((old, new): &Pair, tolerance: f64) -> Option<String> {
    let (was, is) = old.judged.zip(new.judged)?;
    let (sign, extreme, side) =
        if is.falls { (-1.0, "sinks to", "below") } else { (1.0, "peaks at", "above") };
    let have_settled = was.trend != Trend::TooShort && is.trend != Trend::TooShort;
    let levels = [
        Some((extreme, old.peak(), new.peak())),
        have_settled.then_some(("settles at", was.settled, is.settled)),
    ];
    let is_worse = |&(_, before, now): &(&str, f64, f64)| {
        sign * (now - before) > (tolerance * before.abs()).max(is.min_change)
    };
    let (verb, before, now) = levels.into_iter().flatten().find(is_worse)?;
    let unit = new.unit;
    Some(format!(
        "{} {verb} {}, {} {side} the baseline's {}.",
        new.id,
        unit.format(now),
        excess(unit, before, now),
        unit.format(before)
    ))
}

fn is_judged(run: &RunSummary) -> bool {
    run.series.iter().any(|series| series.judged.is_some() && !series.is(Trend::TooShort))
}

/// Why a pass may mean less than it seems to.
pub fn cautions(run: &RunSummary, kinds: &[&str]) -> Vec<String> {
    let is_foreign = |kind: &&&str| {
        ![ANY_WARNING, GROWTH].contains(kind)
            && formats::by_id(&run.format).is_some_and(|own| !own.finds.contains(kind))
    };
    let foreign = kinds
        .iter()
        .filter(is_foreign)
        .map(|kind| format!("its format never gives a finding of kind {kind}"));
    let cautions = [
        (!is_judged(run)).then(|| "no series could be judged for growth".to_owned()),
        run.is_incomplete().then(|| {
            "the run is incomplete, so what is still live does not count as unfreed".to_owned()
        }),
        (run.warnings > 0).then(|| {
            format!(
                "{} about the file; `highwater report` lists them",
                counted(run.warnings, "warning")
            )
        }),
    ];
    foreign
        .chain(cautions.into_iter().flatten())
        .map(|caution| format!("{}: {caution}", run.name))
        .collect()
}
