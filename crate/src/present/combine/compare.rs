//! Two runs, overlaid from their starts, with the answer to whether the fix worked.

use super::{around, blank};
use crate::analysis::comparison::{Comparison, Conclusion};
use crate::analysis::{Answer, Verdict};
use crate::base::Result;
use crate::model::{Finding, Severity, Statement, Total};
use crate::present::comparison::ComparisonReport;
use crate::present::stacks::LARGEST_SITE;
use crate::present::{Line, Panel, Presentation};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn compare(before: &Presentation, after: &Presentation) -> Result<Presentation> {
    let comparison = ComparisonReport::of(&Comparison::of(&before.summary(), &after.summary())?);
    let mut recording = blank(&[before, after], " → ");
    recording.duration_ns = before.recording.duration_ns.max(after.recording.duration_ns);
    if after.recording.clock.is_counter() {
        recording.clock = after.recording.clock;
    }
    recording.particulars.notes.push(format!(
        "Before, drawn pale: {}. After: {}. Both start at time zero.",
        before.recording.name, after.recording.name
    ));

    let mut both = around(recording, &after.settings);
    both.panels = overlaid(before, after, &comparison.pairs);
    both.groups = after.groups.clone();
    both.totals = key_totals(before, after);
    both.assessment.verdicts = after.assessment.verdicts.clone();
    both.assessment.is_judged = after.assessment.is_judged;
    for old in before.lines() {
        let id = earlier_id(old);
        if let Some(verdict) = before.verdict(&old.id) {
            both.assessment.verdicts.insert(id, verdict.clone());
        }
    }
    add_answer(comparison, &mut both);
    both.findings.extend(after.findings.iter().cloned().map(|mut finding| {
        finding.statement.headline.insert_str(0, "After: ");
        if finding.kind == LARGEST_SITE {
            // It asks for a comparison.
            finding.statement.detail.clear();
        }
        Finding { table: None, ..finding }
    }));
    let remaining = after.cards.iter().map(|card| card.iter().map(|index| index + 1).collect());
    both.cards.extend(remaining);
    Ok(both)
}

/// Without charts, for runs of which one is only a JSON report.
#[cfg(not(target_arch = "wasm32"))]
pub fn of_summaries(
    comparison: &Comparison<'_>,
    settings: &crate::base::options::Settings,
) -> Presentation {
    let name = format!("{} → {}", comparison.runs.before.name, comparison.runs.after.name);
    let mut both = around(crate::model::Recording { name, ..Default::default() }, settings);
    add_answer(ComparisonReport::of(comparison), &mut both);
    both
}

/// As the first finding, on a card of its own.
fn add_answer(comparison: ComparisonReport, both: &mut Presentation) {
    let is_bad = match comparison.conclusion {
        Conclusion::Worse => true,
        Conclusion::Improved | Conclusion::Unchanged => comparison.answers[1] < Answer::Unknown,
        Conclusion::Fixed | Conclusion::Inconclusive => false,
    };
    let severity = if is_bad { Severity::Warning } else { Severity::Info };
    let (headline, detail) = (comparison.headline.clone(), comparison.sentences.join(" "));
    both.findings.push(Finding {
        table: Some(comparison.table.id),
        is_good_answer: Some(comparison.is_good_news()),
        ..Finding::new("comparison", severity, Statement { headline, detail })
    });
    both.cards.push(vec![0]);
    both.tables.push(comparison.table.clone());
    both.comparison = Some(comparison);
}

fn key_totals(before: &Presentation, after: &Presentation) -> Vec<Total> {
    let with_earlier = |total: &Total| {
        let old = before.totals.iter().find(|old| old.id == total.id);
        let remark = old.map(|old| format!("was {}", old.value.format(old.unit)));
        total.clone().key(remark.unwrap_or_default())
    };
    after.totals.iter().filter(|total| total.is_key).map(with_earlier).collect()
}

fn earlier_id(old: &Line) -> String {
    format!("{} (before)", old.id)
}

/// The later run's panels, each with the earlier run's lines under its own. `pairs` has ids before and after.
fn overlaid(before: &Presentation, after: &Presentation, pairs: &[(String, String)]) -> Vec<Panel> {
    let earlier_lines: FxHashMap<&String, &Line> =
        before.lines().map(|old| (&old.id, old)).collect();
    let twins: FxHashMap<&String, &String> = pairs.iter().map(|(old, new)| (new, old)).collect();
    let paired: FxHashSet<&String> = pairs.iter().map(|(old, _)| old).collect();
    let earlier = |old: &Line, twin: Option<&String>| {
        let (label, phrase) = (format!("{} before", old.label), format!("{} (before)", old.phrase));
        let mut line = Line { series: old.series.clone(), label, phrase, is_pale: true, ..*old };
        let series = &mut line.series;
        (series.id, series.parent, series.count) = (earlier_id(old), twin.cloned(), None);
        series.ends_at = before.recording.duration_ns;
        line
    };
    let overlay = |panel: &Panel| {
        let mut lines = Vec::new();
        for new in &panel.lines {
            let twin = twins.get(&new.id).and_then(|id| earlier_lines.get(id));
            lines.extend(twin.map(|old| earlier(old, Some(&new.id))));
            let mut later = Line { label: format!("{} after", new.label), ..new.clone() };
            later.series.ends_at = after.recording.duration_ns;
            lines.push(later);
        }
        let same_panel =
            before.panels.iter().filter(|old| old.id == panel.id && old.unit == panel.unit);
        let gone = same_panel.flat_map(|old| &old.lines).filter(|old| !paired.contains(&old.id));
        lines.extend(gone.map(|old| earlier(old, None)));
        Panel { lines, ..panel.clone() }
    };
    // A panel that the later run lacks is shown where it has what grew.
    let later_ids: FxHashSet<&String> = after.panels.iter().map(|panel| &panel.id).collect();
    let grew = |old: &Line| {
        !paired.contains(&old.id) && before.verdict(&old.id).is_some_and(Verdict::climbs)
    };
    let lacking =
        before.panels.iter().filter(|old| !later_ids.contains(&old.id) && old.group.is_none());
    let lacking = lacking
        .filter(|old| old.lines.iter().any(grew))
        .map(|old| Panel { lines: Vec::new(), ..old.clone() });
    let shown = after.panels.iter().filter(|panel| panel.lanes.is_empty());
    shown.map(overlay).chain(lacking.map(|panel| overlay(&panel))).collect()
}
