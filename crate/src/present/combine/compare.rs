//! Two runs, overlaid from their starts, with the answer to whether the fix worked.

use super::blank;
use crate::analysis::compare::{Comparison, Outcome};
use crate::analysis::{Analysed, Analysis};
use crate::base::Result;
use crate::export::json;
use crate::model::{Finding, Panel, Series, Severity, Total, Trace};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub fn compare(before: &Analysed, after: &Analysed) -> Result<Analysed> {
    let comparison = Comparison::of(&json::trace(before), &json::trace(after))?;
    let earlier_series: FxHashMap<&str, &Series> =
        before.trace.series().map(|series| (series.id.as_str(), series)).collect();
    let twins: FxHashMap<&str, &str> =
        comparison.pairs.iter().map(|(old, new)| (new.as_str(), old.as_str())).collect();
    let mut verdicts = after.analysis.verdicts.clone();
    let mut earlier = |old: &Series, parent: Option<&str>| {
        let id = format!("{} (before)", old.id);
        verdicts.extend(
            before.analysis.verdicts.get(&old.id).map(|verdict| (id.clone(), verdict.clone())),
        );
        let (label, subject) =
            (format!("{} before", old.label), format!("{} (before)", old.subject));
        let (parent, ends_at) = (parent.map(str::to_owned), before.trace.duration_ns);
        Series {
            id,
            label,
            subject,
            parent,
            ends_at,
            is_pale: true,
            companion: None,
            ..old.clone()
        }
    };
    let mut panels = Vec::new();
    for panel in after.trace.panels.iter().filter(|panel| panel.lanes.is_empty()) {
        let mut series = Vec::new();
        for new in &panel.series {
            series.extend(
                twins
                    .get(new.id.as_str())
                    .and_then(|id| earlier_series.get(id))
                    .map(|old| earlier(old, Some(&new.id))),
            );
            series.push(Series {
                label: format!("{} after", new.label),
                ends_at: after.trace.duration_ns,
                ..new.clone()
            });
        }
        let same_panel =
            before.trace.panels.iter().filter(|old| old.id == panel.id && old.unit == panel.unit);
        let gone = same_panel
            .flat_map(|old| &old.series)
            .filter(|old| comparison.pairs.iter().all(|(id, _)| *id != old.id));
        series.extend(gone.map(|old| earlier(old, None)));
        panels.push(Panel { series, ..panel.clone() });
    }
    let totals = after.trace.all_totals().filter(|total| total.is_key).map(|total| {
        let old = before.trace.all_totals().find(|old| old.id == total.id);
        Total {
            remark: old.map_or(String::new(), |old| format!("was {}", old.value.format(old.unit))),
            ..total
        }
    });
    let message = [comparison.headline.clone()]
        .into_iter()
        .chain(comparison.sentences.clone())
        .collect::<Vec<_>>()
        .join(" ");
    let still_warns =
        after.analysis.findings.iter().any(|finding| finding.severity == Severity::Warning);
    let severity = if comparison.outcome == Outcome::Worse || still_warns {
        Severity::Warning
    } else {
        Severity::Info
    };
    let answer = Finding {
        table: Some(comparison.table.id),
        is_good_answer: Some(comparison.outcome == Outcome::Better),
        ..Finding::new("comparison", severity, message)
    };
    let remaining = after.analysis.findings.iter().map(|finding| Finding {
        message: format!("After: {}", finding.message),
        table: None,
        ..finding.clone()
    });
    let cards =
        after.analysis.cards.iter().map(|card| card.iter().map(|index| index + 1).collect());
    let analysis = Analysis {
        verdicts,
        findings: [answer].into_iter().chain(remaining).collect(),
        cards: [vec![0]].into_iter().chain(cards).collect(),
    };
    let trace = Trace {
        duration_ns: before.trace.duration_ns.max(after.trace.duration_ns),
        totals: totals.collect(),
        panels,
        groups: after.trace.groups.clone(),
        group_noun: after.trace.group_noun,
        tables: vec![comparison.table],
        notes: vec![format!(
            "Before, drawn pale: {}. After: {}. Both start at time zero.",
            before.trace.name, after.trace.name
        )],
        ..blank(&[before, after], " → ")
    };
    Ok(Analysed { trace: Rc::new(trace), settings: after.settings.clone(), analysis })
}
