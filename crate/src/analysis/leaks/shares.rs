//! Which series hold the blocks of each owner.

use crate::model::Recording;
use rustc_hash::FxHashMap;

/// By owner: the ids of the series that its blocks are a part of, and whether each counts them.
pub fn series_of_owners(recording: &Recording) -> Vec<Vec<(&str, bool)>> {
    let by_id: FxHashMap<&str, _> = recording.series.iter().map(|it| (&*it.id, it)).collect();
    let with_total = |id: &str, is_count: bool| {
        let series = by_id.get(id).into_iter();
        let ids = series.flat_map(|it| [Some(&it.id), it.parent.as_ref()]).flatten();
        ids.map(move |id| (id.as_str(), is_count)).collect::<Vec<_>>()
    };
    let owners = recording.allocations.iter().flat_map(|all| &all.owners);
    let of_owner = owners.map(|owner| {
        let count = by_id.get(&*owner.series).and_then(|series| series.count.as_ref());
        let counts = count.map(|(id, _)| with_total(id, true)).unwrap_or_default();
        [with_total(&owner.series, false), counts].concat()
    });
    of_owner.collect()
}
