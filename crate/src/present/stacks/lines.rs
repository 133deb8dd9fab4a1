//! The lines that are worked out and not recorded: the never-freed bytes, and the top sites.

use crate::analysis::Assessment;
use crate::analysis::stacks::StackAnalysis;
use crate::base::Unit;
use crate::model::{Allocations, Family, Harm, Metric, Recording, Sampling, Series};
use crate::store::{Column, Points};
use rustc_hash::FxHashMap;

const SITES: Family = Family::primary("sites", "Live memory by site");

pub fn series(recording: &Recording, assessment: &Assessment) -> Vec<Series> {
    let stacks = assessment.stacks.as_deref();
    let kept = recording.allocations.as_ref().and_then(|all| never_freed(all, recording));
    let sites = stacks.map(|stacks| of_sites(stacks, recording.duration_ns.unwrap_or(0)));
    kept.into_iter().chain(sites.into_iter().flatten()).collect()
}

/// Each block adds to it when it is born, so a leak is a slope even beside a spike.
fn never_freed(allocations: &Allocations, recording: &Recording) -> Option<Series> {
    let first_owner =
        allocations.owners.first().filter(|_| allocations.ledger.total.live_bytes > 0)?;
    let heap = recording.series.iter().find(|series| series.id == first_owner.series)?;
    let (mut times, mut levels) = (Column::default(), Column::default());
    let (mut time, mut level) = (0, 0);
    for block in allocations.ledger.live_at_end() {
        if block.born > time {
            times.push(time);
            levels.push(level);
        }
        (time, level) = (block.born, level + block.size);
    }
    times.push(time);
    levels.push(level);
    let (label, phrase) = match recording.completeness.is_cut {
        true => ("Still live at the end", "The memory that was still live at the end"),
        false => ("Never freed", "The memory that was never freed"),
    };
    let metric = heap.metric.clone().named("never_freed").labelled(label).phrased(phrase);
    Some(Series::new(metric.harmful(Harm::None), Points::integers(times, levels)))
}

fn of_sites(analysis: &StackAnalysis, duration_ns: i64) -> Vec<Series> {
    let unit = match analysis.profile.measures {
        measures if measures.has_bytes => Unit::Bytes,
        measures if measures.counted == Some("page") => Unit::Pages,
        _ => Unit::Count,
    };
    let (mut labels, mut functions) = (FxHashMap::default(), FxHashMap::default());
    let series = analysis.histories(duration_ns).into_iter().filter_map(|history| {
        let site = analysis.site(history.stack)?;
        let label = numbered(site.to_string(), &mut labels);
        let metric = Metric::new(SITES, format!("Memory from {label}"), unit, Sampling::Sampled);
        // Lines move from one build to the next, and functions stay.
        let match_key = format!("{}/{}", SITES.id, numbered(site.key().to_owned(), &mut functions));
        Some(Series {
            match_key: Some(match_key),
            ..Series::new(metric.named(label), history.points)
        })
    });
    series.collect()
}

fn numbered(name: String, uses: &mut FxHashMap<String, usize>) -> String {
    match uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => name,
        count => format!("{name} ({count})"),
    }
}
