//! The single figures of a run.

use super::{Presentation, heap, panels};
use crate::analysis::Assessment;
use crate::analysis::stacks::StackAnalysis;
use crate::base::options::Selection;
use crate::base::{Cell, Clock, TimeRange, Unit, row};
use crate::model::{Heading, Recording, Series, Table, Total, Weight};

pub fn of(recording: &Recording, assessment: &Assessment) -> Vec<Total> {
    let mut totals = heap::totals(recording, &assessment.leaks);
    totals.extend(recording.particulars.totals.iter().cloned());
    if totals.is_empty() {
        totals.extend(of_main_size(recording).into_iter().flatten());
    }
    if let Some(analysis) = assessment.stacks.as_ref().filter(|_| totals.is_empty()) {
        totals.extend(of_stacks(analysis));
    }
    totals.extend(assessment.leaks.suppressed().into_iter().flat_map(suppressed));
    totals.extend(duration(recording));
    totals.retain(|total| total.value != Cell::Missing);
    totals
}

fn suppressed(weight: Weight) -> [Total; 2] {
    let bytes = Total::new("suppressed_bytes", "Suppressed", Unit::Bytes, weight.bytes);
    let count = Total::new("suppressed_count", "Suppressed, in number", Unit::Count, weight.count);
    // A pattern that matches nothing shows too, as 0 B.
    if weight.bytes == 0 && weight.count > 0 {
        [bytes, count.key("")]
    } else {
        [bytes.key(""), count]
    }
}

pub fn duration(recording: &Recording) -> Option<Total> {
    let length = recording.duration_ns?;
    Some(match recording.clock {
        Clock::Counter(noun) => Total::new("axis_count", "Length", Unit::Count, length).key(noun),
        _ => Total::new("duration_ns", "Duration", Unit::Ns, length).key(""),
    })
}

/// The sum of a list of leaks, or of a single snapshot.
fn of_stacks(analysis: &StackAnalysis) -> impl Iterator<Item = Total> {
    let Weight { bytes, count } = analysis.weigh(Selection::Live, TimeRange::ALL).total;
    let measures = analysis.profile.measures;
    let estimated = if analysis.profile.is_sampled { "estimated" } else { "" };
    let size = Total::new("live_bytes", "Live", Unit::Bytes, bytes).key(estimated);
    let number = Total::new("live_count", "Live, in number", Unit::Count, count).key(estimated);
    [measures.has_bytes.then_some(size), measures.counted.map(|_| number)].into_iter().flatten()
}

/// The figures of the size in use that has the highest peak, and of one that moves if any does.
fn of_main_size(recording: &Recording) -> Option<[Total; 2]> {
    let is_in_use =
        |series: &&Series| series.metric.unit == Unit::Bytes && series.harm().is_rising();
    let weight = |series: &Series| (series.moves(), series.extremes().1);
    let sizes = recording.series.iter().filter(is_in_use);
    let main = sizes.reduce(|best, next| if weight(next) > weight(best) { next } else { best })?;
    let (peak, last) = (main.extremes().1, main.points.value(main.points.len() - 1));
    let phrase = panels::phrase(main);
    Some([
        Total::new("peak_bytes", "Peak", Unit::Bytes, peak.round() as i64).key(&phrase),
        Total::new("end_bytes", "At the end", Unit::Bytes, last.round() as i64).key(phrase),
    ])
}

pub fn table(Presentation { totals, recording, .. }: &Presentation) -> Table {
    let worded = |total: &Total| Cell::worded(total.value.clone(), total.value.format(total.unit));
    let mut rows: Vec<_> = totals.iter().map(|total| row![total.label, worded(total)]).collect();
    if let Some([first, last]) = recording.clock.dates(recording.duration_ns) {
        rows.extend([row!["First record", first], row!["Last record", last]]);
    }
    let headings =
        [Heading("figure", "Figure", Unit::Text), Heading("value", "Value", Unit::Number)];
    let mut table = Table::new("totals", "Totals", &headings, rows);
    table.is_listing = true;
    table
}
