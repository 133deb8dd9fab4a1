//! Words how two single snapshots of stacks differ.

use crate::analysis::comparison::Runs;
use crate::base::Unit;
use crate::model::brief_name;
use std::collections::BTreeMap;

const MAX_SITES: usize = 3;

/// A clause on the totals, and sentences on the sites that changed most.
pub fn words(runs: &Runs<'_>) -> Option<(String, Vec<String>)> {
    let both = [&runs.before.snapshot_sites, &runs.after.snapshot_sites];
    if both.iter().any(|sites| sites.is_empty()) {
        return None;
    }
    // By function, since lines move between builds.
    let mut sizes = BTreeMap::<&str, [f64; 2]>::new();
    for (run, sites) in both.into_iter().enumerate() {
        sites.iter().for_each(|(name, bytes)| sizes.entry(name).or_default()[run] += *bytes as f64);
    }
    let went = |sizes: [f64; 2]| {
        let [before, after] = sizes.map(|size| Unit::Bytes.format(size));
        format!("went from {before} to {after}")
    };
    let totals = [0, 1].map(|run| sizes.values().map(|sizes| sizes[run]).sum());
    let change = |[before, after]: [f64; 2]| (after - before).abs();
    let mut changed: Vec<_> = sizes.into_iter().collect();
    changed.retain(|(name, sizes)| !name.is_empty() && change(*sizes) > 0.0);
    changed.sort_by(|left, right| change(right.1).total_cmp(&change(left.1)));
    let sites = changed.into_iter().take(MAX_SITES);
    let sentences = sites.map(|(name, sizes)| format!("{} {}.", brief_name(name), went(sizes)));
    let doubt = "two snapshots cannot tell a leak from a cache";
    Some((format!("live memory {}, but {doubt}", went(totals)), sentences.collect()))
}
