//! Corrects how columns are judged, where their neighbours or their values say more than their names.

use super::measured::Measured;
use super::survey::Survey;
use crate::base::{Log, Position, Unit, shorten};
use crate::model::metrics::OTHER_SIZES;
use crate::model::{Harm, Sampling, Series};
use crate::parse::choices::Judging;
use crate::parse::name::{Name, min_change};
use crate::parse::numbers::{self, Mark};
use crate::parse::vocabulary::{Meaning, NEVER_ZERO_WORDS};

/// Gives a note on what was assumed.
pub fn weigh_together(survey: &Survey, measured: &mut [Measured]) -> Option<String> {
    let name = |each: &Measured| &survey.names[each.column];
    let is_better_than_free =
        |each: &Measured| each.harm != Harm::None && name(each).meaning() == Meaning::Available;
    if measured.iter().any(is_better_than_free) {
        let free = measured.iter_mut().filter(|each| name(each).meaning() == Meaning::Free);
        free.filter(|each| !name(each).says("swap gpu heap"))
            .for_each(|each| each.harm = Harm::None);
    }
    if !survey.has_header {
        return find_used_and_free(survey, measured);
    }
    if measured.iter().any(|each| each.harm != Harm::None || name(each).is_memory()) {
        return None;
    }
    let owners = measured
        .iter_mut()
        .filter(|each| each.measure.unit == Unit::Number && name(each).is_owner());
    let count = owners.map(|each| each.harm = Harm::Rising { min_change: 0.0 }).count();
    (count > 0).then(|| {
        "No column is known to be memory, so those named like a pod or a host were judged; --judge changes that."
            .to_owned()
    })
}

/// Two unnamed sizes with a constant sum are the used and the free part of one memory.
fn find_used_and_free(survey: &Survey, measured: &mut [Measured]) -> Option<String> {
    let sizes: Vec<usize> = (0..measured.len())
        .filter(|&index| measured[index].measure.unit == Unit::Bytes)
        .take(6)
        .collect();
    let values = |index: usize| {
        let cells = survey.cells(measured[index].column);
        cells.filter_map(|cell| Some(numbers::parse(cell, Mark::Point)?.0))
    };
    let spread = |values: &mut dyn Iterator<Item = f64>| {
        let (min, max) =
            values.fold((f64::MAX, f64::MIN), |(min, max), it| (min.min(it), max.max(it)));
        max - min
    };
    let mut pairs = sizes.iter().flat_map(|&used| sizes.iter().map(move |&free| (used, free)));
    // Each is rounded by itself, so their sum wavers.
    let (used, free) = pairs.find(|&(used, free)| {
        let sums = spread(&mut values(used).zip(values(free)).map(|(used, free)| used + free));
        used < free && sums <= 2.0 && spread(&mut values(used)) > 4.0 * sums
    })?;
    measured[free].harm = Judging::Falling.harm(min_change(Unit::Bytes, Meaning::Free));
    let [used, free] = [used, free].map(|index| &survey.names[measured[index].column].header);
    Some(format!(
        "The sum of {used} and {free} is constant, so they were taken for used and free memory; --judge changes that."
    ))
}

/// For a series that has points.
pub fn weigh_values(name: &Name, series: &mut Series, log: &mut Log) {
    let is_size = series.metric.unit == Unit::Bytes;
    // A total that never moves is a capacity, such as nvidia-smi's `memory.total`.
    let is_capacity = name.says("total") && !series.moves();
    let is_zero = series.extremes() == (0.0, 0.0);
    let is_unmeasured = is_zero
        && series.metric.harm.is_rising()
        && name.says(NEVER_ZERO_WORDS)
        && !name.says("swap");
    if is_unmeasured && series.pid().is_none() {
        let message = format!(
            "{} is always 0, so it was not measured and is not judged",
            shorten(&series.id, 80)
        );
        log.warn("zeros", Position::Trace, message);
    }
    if is_capacity || is_unmeasured {
        series.metric.harm = Harm::None;
        if is_size {
            series.metric.family = OTHER_SIZES;
        }
    }
    let is_memory_limit =
        name.is_memory() || name.words().len() <= 2 || name.says("cgroup container");
    if name.meaning() == Meaning::Limit && is_size && is_memory_limit && !is_zero {
        series.metric.sampling = Sampling::Limit;
    }
}
