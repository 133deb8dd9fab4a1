//! Rows that sum the other rows of their tick, as `highwater record` writes them.

use crate::model::{Sampling, Series};
use rustc_hash::FxHashMap;

const NAMES: [&str; 3] = ["all processes", "total", "sum"];

/// Whether a key's value names such rows.
pub fn is_sum(name: &str) -> bool {
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Makes each sum the parent of its parts, so that their growth is told as one story.
pub fn link(all: &mut [Series]) {
    let is_of_sum = |series: &Series| series.subject.as_ref().is_some_and(|it| is_sum(&it.id));
    let is_level = |series: &Series| series.metric.sampling != Sampling::Limit;
    let sums: FxHashMap<String, String> = (all.iter())
        .filter(|series| is_of_sum(series) && is_level(series))
        .map(|sum| (sum.metric.id.to_string(), sum.id.clone()))
        .collect();
    for series in all {
        match sums.get(&*series.metric.id) {
            Some(_) if is_of_sum(series) => series.is_total = true,
            Some(sum) if series.parent.is_none() => series.parent = Some(sum.clone()),
            _ => {}
        }
    }
}
