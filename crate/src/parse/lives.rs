//! What tables and logs show of a process's life: that it has ended, or has started again.

use crate::model::{Restart, Series, Subject};
use crate::store::{Column, Points};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// `None` if there are no zeros to leave out, or nothing else.
pub fn without_zeros(points: &Points) -> Option<Points> {
    points.extremes(0..points.len()).filter(|&(min, max)| min == 0.0 && max > 0.0)?;
    let kept = || (0..points.len()).filter(|&index| points.value(index) != 0.0);
    let times: Column = kept().map(|index| points.time(index)).collect();
    let values: Column = kept().map(|index| Points::encode_float(points.value(index))).collect();
    Some(Points::floats(times, values))
}

/// Makes one series of those that differ only in their pid, if each starts after the last has
/// ended. No series may be empty.
pub fn join_restarted(all: Vec<Series>) -> (Vec<Series>, Vec<Restart>) {
    let mut groups = FxHashMap::<&str, Vec<usize>>::default();
    for (index, series) in all.iter().enumerate().filter(|(_, series)| series.pid().is_some()) {
        if let Some(key) = &series.match_key {
            groups.entry(key).or_default().push(index);
        }
    }
    let start = |index: &usize| all[*index].points.time(0);
    let follows = |pair: &[usize]| all[pair[0]].points.times().last() < Some(start(&pair[1]));
    let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
    groups.iter_mut().for_each(|lives| lives.sort_by_key(start));
    groups.retain(|lives| lives.len() > 1 && lives.windows(2).all(follows));
    groups.sort();

    let mut places: Vec<Option<Series>> = all.into_iter().map(Some).collect();
    let (mut restarts, mut seen) = (Vec::new(), FxHashSet::default());
    let mut renamed = FxHashMap::default();
    for indexes in groups {
        let lives: Vec<Series> = indexes.iter().filter_map(|&index| places[index].take()).collect();
        let series = join(&lives);
        for time in lives[1..].iter().map(|life| life.points.time(0)) {
            if seen.insert((series.subject.as_ref().map(|subject| subject.id.clone()), time)) {
                restarts.push(Restart { time, subject: series.subject.clone(), was_killed: false });
            }
        }
        renamed.insert(lives[0].id.clone(), series.id.clone());
        places[indexes[0]] = Some(series);
    }
    for parent in places.iter_mut().flatten().filter_map(|series| series.parent.as_mut()) {
        *parent = renamed.get(parent).unwrap_or(parent).clone();
    }
    (places.into_iter().flatten().collect(), restarts)
}

fn join(lives: &[Series]) -> Series {
    let chain = |points_of: fn(&Series) -> &Points| {
        let values = lives.iter().map(points_of).flat_map(|points| {
            (0..points.len()).map(|index| Points::encode_float(points.value(index)))
        });
        let times = lives.iter().flat_map(|life| points_of(life).times().iter());
        Points::floats(times.collect::<Column>(), values.collect::<Column>())
    };
    let (metric, points) = (lives[0].metric.clone(), chain(|life| &life.points));
    let mut series = match lives[0].subject.as_ref().and_then(|subject| subject.key.as_deref()) {
        None | Some("") => Series::new(metric, points),
        Some(name) => Series::of(&Rc::new(Subject::named(name)), metric, points),
    };
    if lives.iter().any(|life| life.comparable.is_some()) {
        series.comparable = Some(chain(|life| life.comparable.as_ref().unwrap_or(&life.points)));
    }
    series.parent = lives[0].parent.clone();
    let mut before = 0;
    for life in lives {
        series.gaps.extend(life.gaps.iter().map(|gap| before + gap));
        before += life.points.len();
    }
    series
}

/// The restarts that a rising count of them, or a falling uptime, shows.
pub fn restarts_shown_by(series: &Series, is_uptime: bool) -> impl Iterator<Item = Restart> {
    let points = &series.points;
    let has_restarted = move |&index: &usize| {
        let (before, now) = (points.value(index - 1), points.value(index));
        if is_uptime { now < before } else { now > before }
    };
    (1..points.len()).filter(has_restarted).map(|index| Restart {
        time: points.time(index),
        subject: series.subject.clone(),
        was_killed: false,
    })
}
