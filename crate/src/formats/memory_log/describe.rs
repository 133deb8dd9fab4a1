//! The series, notes and choices of a log.

use super::axis::{Axis, warn_of_disorder};
use super::quantity::{Origin, Quantity};
use super::samples::{MIN_SAMPLES, MIN_SAMPLES_IN_PASTE, Samples};
use super::values::{self, Assumptions, Measured};
use super::writers::{self, Strand};
use super::{excerpt, judging};
use crate::base::options::{OptionSpec, Options};
use crate::base::{ErrorKind, Log, Refusal, Result, limits, shorten};
use crate::model::{Guess, Harm, Metric, RecordingBuilder, Restart, Sampling, Series};
use crate::parse::choices::{JUDGE, Judging, MAX_CONTROLS, UNIT, unit_guess};
use crate::parse::lives::{join_restarted, without_zeros};
use crate::parse::vocabulary::Meaning;
use crate::store::PointsBuilder;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn recording(
    mut samples: Samples,
    is_list: bool,
    options: &Options,
    log: &mut Log,
) -> Result<RecordingBuilder> {
    let strands = strands(&mut samples, is_list)?;
    let overrules = &samples.overrules;
    check_names(&UNIT, overrules.units.iter().map(|(name, _)| name), &strands)?;
    check_names(&JUDGE, overrules.judged.iter().map(|(name, _)| name), &strands)?;
    let mut assumed = Assumptions::default();
    let mut all = values::measure(strands, overrules, &mut assumed, log);
    all.retain(|each| !each.values.is_empty());
    judging::add_available(&mut all, &mut assumed);
    let harms = judging::harms(&all, overrules, &mut assumed, log);
    let ranked = all
        .iter()
        .zip(&harms)
        .rev()
        .max_by_key(|(each, harm)| (**harm != Harm::None, each.values.len()));
    let (main, _) = ranked.ok_or_else(no_figures)?;
    let axis = Axis::of(&all, &main.strand, &samples, options, &mut assumed, log)?;
    warn_of_disorder(
        &axis.times(&main.strand).unwrap_or_default(),
        &main.strand.quantity.name,
        log,
    );

    let mut recording = RecordingBuilder::default();
    let mut shown: Vec<(&Measured, Harm)> = all.iter().zip(harms).collect();
    // A machine's idle counters and kernel threads would crowd the legend.
    if shown.iter().any(|(_, harm)| *harm != Harm::None) {
        shown.retain(|(each, harm)| {
            *harm != Harm::None || each.values.iter().any(|value| *value != 0.0)
        });
    }
    shown.sort_by_key(|(_, harm)| *harm == Harm::None);
    let (series, new_pids) = join_restarted(series(&shown, &axis));
    let end = series.iter().filter_map(|series| series.points.times().last()).max();
    recording.set_time(axis.clock(), end);
    recording.add_series(series);
    let new_uptimes = axis
        .restarts(&samples.clock)
        .into_iter()
        .filter(|time| new_pids.is_empty() && Some(*time) <= end);
    let restarts: Vec<Restart> =
        new_uptimes.map(|time| Restart { time, subject: None, was_killed: false }).collect();
    restarts.into_iter().chain(new_pids).for_each(|restart| recording.restart(restart));
    recording
        .set_excerpt(excerpt::of(shown.iter().map(|(each, _)| &each.strand), axis.is_stamped()));
    recording.add_guesses(assumed.guesses);
    recording.add_guesses(controls(&shown, &samples.other_labels));
    recording.note(what_was_taken(&shown));
    assumed.notes.into_iter().chain(samples.notes).for_each(|note| recording.note(note));
    Ok(recording)
}

fn no_figures() -> Refusal {
    Refusal::of(ErrorKind::Content, "it holds no memory figure that comes three times or more")
        .with_remedy(r"Say where the numbers are with --pattern, such as 'size=(?<rss_kb>\d+)'")
}

fn strands(samples: &mut Samples, is_list: bool) -> Result<Vec<Strand>> {
    let stores = samples.take_stores();
    let mut strands: Vec<Strand> =
        stores.into_iter().flat_map(|store| writers::strands(store, samples)).collect();
    let longest = |strands: &[Strand], is_bare: bool| {
        let fitting = strands
            .iter()
            .filter(|it| it.quantity.is_memory && (it.quantity.origin == Origin::Bare) == is_bare);
        fitting.map(|strand| strand.samples.len()).max().unwrap_or(0)
    };
    let is_bare = is_list && longest(&strands, true) > 2 * longest(&strands, false);
    strands.retain(|strand| (strand.quantity.origin == Origin::Bare) == is_bare);
    let min_samples = match longest(&strands, is_bare) {
        ..MIN_SAMPLES_IN_PASTE => return Err(no_figures()),
        // A figure that starts one line later is as much a series.
        longest => (longest - 1).clamp(MIN_SAMPLES_IN_PASTE, MIN_SAMPLES),
    };
    strands.retain(|strand| strand.samples.len() >= min_samples);
    limits::check_count(strands.len(), limits::SERIES, "series", "Log fewer processes")?;
    Ok(strands)
}

fn check_names<'a>(
    option: &OptionSpec,
    mut typed: impl Iterator<Item = &'a String>,
    strands: &[Strand],
) -> Result<()> {
    let names = || strands.iter().map(|strand| &*strand.quantity.name);
    // The sum of free memory and the caches is made later.
    let is_known = |typed: &&String| {
        typed.contains(" + ") || names().any(|name| name.eq_ignore_ascii_case(typed.trim()))
    };
    let Some(unknown) = typed.find(|typed| !is_known(typed)) else { return Ok(()) };
    Err(option.rejects(unknown, &format!("a label of the log, such as {}", listed(names()))))
}

/// The first few, each once.
fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut seen = FxHashSet::default();
    let names: Vec<&str> = names.filter(|name| seen.insert(*name)).take(MAX_CONTROLS).collect();
    shorten(&names.join(", "), 200).into_owned()
}

fn series(shown: &[(&Measured, Harm)], axis: &Axis) -> Vec<Series> {
    let (mut all, mut ids) = (Vec::new(), FxHashMap::default());
    for &(each, harm) in shown {
        let Measured { strand, measure, values } = each;
        let (Strand { quantity, subject, .. }, Some(times)) = (strand, axis.times(strand)) else {
            continue;
        };
        let Quantity { name, meaning, bounds, .. } = quantity;
        let mut points = PointsBuilder::default();
        times.into_iter().zip(values).for_each(|(time, value)| points.push_float(time, *value));
        let (points, metric) = (points.finish(0), Metric::logged(name, measure.unit, harm));
        let is_process_level = harm.is_rising()
            && matches!(meaning, Meaning::Level | Meaning::Used)
            && !quantity.is_swap();
        let comparable = is_process_level.then(|| without_zeros(&points)).flatten();
        let mut series = match subject {
            Some(subject) => Series { comparable, ..Series::of(subject, metric, points) },
            // Whatever rises in one program's log rises for one reason.
            None => {
                Series { comparable, cause: Some("log".to_owned()), ..Series::new(metric, points) }
            }
        };
        let owner = subject.as_ref().map(|subject| &subject.id);
        ids.entry((owner, name)).or_insert_with(|| series.id.clone());
        // The B of `A / B` is a heap's present capacity if it moves.
        if *meaning == Meaning::Limit && harm == Harm::None && !each.moves() {
            series.metric.sampling = Sampling::Limit;
            series.parent = bounds.as_ref().and_then(|level| ids.get(&(owner, level)).cloned());
        }
        all.push(series);
    }
    all
}

fn controls(shown: &[(&Measured, Harm)], other_labels: &[String]) -> Vec<Guess> {
    let mut seen = FxHashSet::default();
    let firsts =
        shown.iter().filter(|(each, _)| seen.insert(&each.strand.quantity.name)).take(MAX_CONTROLS);
    let mut guesses = Vec::new();
    for (each, harm) in firsts {
        let name = &each.strand.quantity.name;
        guesses
            .extend([unit_guess(name, name, each.measure), Judging::of(*harm).guess(name, name)]);
    }
    let others = other_labels.iter().filter(|label| !seen.contains(label));
    guesses.extend(others.map(|label| Judging::No.guess(label, label)));
    guesses
}

fn what_was_taken(shown: &[(&Measured, Harm)]) -> String {
    let is_any_judged = shown.iter().any(|(_, harm)| *harm != Harm::None);
    let strands = || {
        shown
            .iter()
            .filter(|(_, harm)| *harm != Harm::None || !is_any_judged)
            .map(|(each, _)| &each.strand)
    };
    let names = listed(strands().map(|strand| &*strand.quantity.name));
    let verb = if is_any_judged { "Judged" } else { "Read" };
    let Some(example) = strands().find_map(|strand| strand.examples.first()) else {
        return format!("{verb}: {names}.");
    };
    let (value, line) = (shorten(example.value.text(), 40), example.value.line.number);
    format!("{verb}: {names}. The first figure is {value}, in line {line}.")
}
