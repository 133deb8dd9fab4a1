//! Makes one trace of several, so that charts, ranges and exports need not know that there were more.

use crate::analysis::compare::Comparison;
use crate::analysis::{Analysis, Verdict};
use crate::model::{Clock, Finding, Mark, Panel, Series, Severity, TimeRange, Total, Trace, shorten};
use crate::refusal::{Result, refuse};
use crate::report::{Analysed, json};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Single,
    /// Two runs, before and after, aligned at their starts.
    Compare,
    /// Files of one run, aligned by their clock.
    Together,
}

pub fn combine(parts: &[Analysed], mode: Mode) -> Result<Option<Analysed>> {
    match (mode, parts) {
        (Mode::Single, [_]) => Ok(None),
        (Mode::Compare, [before, after]) => compare(before, after).map(Some),
        (Mode::Together, [_, _, ..]) => together(parts).map(Some),
        _ => refuse!("a comparison needs exactly two traces, and one time axis two or more; there are {}", parts.len()),
    }
}

/// The name of a trace's clock, and where its time zero lies on it.
pub fn clock(trace: &Trace) -> Option<(&'static str, i64)> {
    match trace.clock {
        Clock::Unknown => None,
        Clock::Epoch(origin) => Some(("UTC", origin)),
        Clock::Shared(name, origin) => Some((name, origin)),
    }
}

/// Counts and warnings of all parts; nothing to draw yet.
fn blank(parts: &[&Analysed], joint: &str) -> Trace {
    let names: Vec<&str> = parts.iter().map(|part| part.trace.name.as_str()).collect();
    let format = Some(parts[0].trace.format).filter(|first| parts.iter().all(|part| part.trace.format == *first));
    let mut trace = Trace { name: names.join(joint), format: format.unwrap_or(""), ..Trace::default() };
    for Analysed { trace: part, .. } in parts {
        trace.log.records += part.log.records;
        trace.log.skipped += part.log.skipped;
        trace.log.warnings.extend(part.log.warnings.iter().cloned().map(|mut warning| {
            warning.file.get_or_insert_with(|| part.name.clone());
            warning
        }));
    }
    trace
}

fn compare(before: &Analysed, after: &Analysed) -> Result<Analysed> {
    let comparison = Comparison::of(&json::trace(before), &json::trace(after))?;
    let earlier_series: FxHashMap<&str, &Series> =
        before.trace.series().map(|series| (series.id.as_str(), series)).collect();
    let twins: FxHashMap<&str, &str> = comparison.pairs.iter().map(|(old, new)| (new.as_str(), old.as_str())).collect();
    let mut verdicts = after.analysis.verdicts.clone();
    let mut earlier = |old: &Series, parent: Option<&str>| {
        let id = format!("{} (before)", old.id);
        verdicts.extend(before.analysis.verdicts.get(&old.id).map(|verdict| (id.clone(), verdict.clone())));
        let (label, subject) = (format!("{} before", old.label), format!("{} (before)", old.subject));
        let (parent, ends_at) = (parent.map(str::to_owned), before.trace.duration_ns);
        Series { id, label, subject, parent, ends_at, is_pale: true, companion: None, ..old.clone() }
    };
    let mut panels = Vec::new();
    for panel in after.trace.panels.iter().filter(|panel| panel.lanes.is_empty()) {
        let mut series = Vec::new();
        for new in &panel.series {
            series.extend(
                twins.get(new.id.as_str()).and_then(|id| earlier_series.get(id)).map(|old| earlier(old, Some(&new.id))),
            );
            series.push(Series {
                label: format!("{} after", new.label),
                ends_at: after.trace.duration_ns,
                ..new.clone()
            });
        }
        let same_panel = before.trace.panels.iter().filter(|old| old.id == panel.id && old.unit == panel.unit);
        let gone =
            same_panel.flat_map(|old| &old.series).filter(|old| comparison.pairs.iter().all(|(id, _)| *id != old.id));
        series.extend(gone.map(|old| earlier(old, None)));
        panels.push(Panel { series, ..panel.clone() });
    }
    let totals = after.trace.totals.iter().filter(|total| total.is_key).map(|total| {
        let old = before.trace.totals.iter().find(|old| old.id == total.id);
        Total {
            remark: old.map_or(String::new(), |old| format!("was {}", old.value.format(old.unit))),
            ..total.clone()
        }
    });
    let outcome = serde_json::json!(comparison.outcome);
    let message =
        [comparison.headline.clone()].into_iter().chain(comparison.sentences.clone()).collect::<Vec<_>>().join(" ");
    let still_warns = after.analysis.findings.iter().any(|finding| finding.severity == Severity::Warning);
    let severity = if outcome == "worse" || still_warns { Severity::Warning } else { Severity::Info };
    let mut answer = Finding { table: Some(comparison.table.id), ..Finding::new("comparison", severity, message) };
    answer.figures.insert("outcome".to_owned(), outcome);
    let remaining = after.analysis.findings.iter().map(|finding| Finding {
        message: format!("After: {}", finding.message),
        table: None,
        ..finding.clone()
    });
    let cards = after.analysis.cards.iter().map(|card| card.iter().map(|index| index + 1).collect());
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
    Ok(Analysed { trace: Rc::new(trace), focus: after.focus.clone(), analysis })
}

fn together(parts: &[Analysed]) -> Result<Analysed> {
    let clocks: Option<Vec<(&str, i64)>> = parts.iter().map(|part| clock(&part.trace)).collect();
    let Some(clocks) = clocks.filter(|clocks| clocks.iter().all(|(name, _)| *name == clocks[0].0)) else {
        refuse!("these traces do not share a clock, so they cannot lie on one time axis. Compare them instead");
    };
    let origin = clocks.iter().map(|(_, origin)| *origin).min().unwrap_or(0);
    let mut trace = blank(&parts.iter().collect::<Vec<_>>(), " + ");
    trace.clock = if matches!(parts[0].trace.clock, Clock::Epoch(_)) { Clock::Epoch(origin) } else { Clock::Unknown };
    let mut analysis = Analysis { verdicts: FxHashMap::default(), findings: Vec::new(), cards: Vec::new() };
    for (number, (part, (_, own_origin))) in (1..).zip(parts.iter().zip(clocks)) {
        let end =
            own_origin.checked_sub(origin).and_then(|delay| delay.checked_add(part.trace.duration_ns.unwrap_or(0)));
        let end = crate::limits::checked(end.filter(|end| *end < crate::limits::TIME_NS), "times")?;
        let clashes = part.trace.panels.iter().any(|panel| trace.panels.iter().any(|known| known.id == panel.id));
        let placement = Placement {
            delay: own_origin - origin,
            end,
            prefix: if clashes { format!("{number}-") } else { String::new() },
        };
        placement.add(part, &mut trace, &mut analysis);
    }
    trace.marks.sort_by_key(|mark| mark.time);
    analysis.cards.sort_by_key(|card| analysis.findings[card[0]].severity);
    trace
        .notes
        .push("Times count from the earliest of the files. Each file's own tables are in its own tab.".to_owned());
    Ok(Analysed { trace: Rc::new(trace), focus: parts[0].focus.clone(), analysis })
}

/// Where one file lies on the shared axis.
struct Placement {
    delay: i64,
    end: i64,
    /// Keeps its ids apart from those of an earlier file of the same format.
    prefix: String,
}

impl Placement {
    fn id(&self, id: &str) -> String {
        format!("{}{id}", self.prefix)
    }

    fn add(&self, part: &Analysed, trace: &mut Trace, analysis: &mut Analysis) {
        let delay = self.delay;
        trace.duration_ns = trace.duration_ns.max(Some(self.end));
        trace.totals.extend(
            part.trace
                .totals
                .iter()
                .filter(|total| total.is_key)
                .take(2)
                .map(|total| total.clone().key(shorten(&part.trace.name, 24))),
        );
        trace.marks.extend(part.trace.marks.iter().map(|mark| Mark { time: mark.time + delay, ..mark.clone() }));
        trace.groups.extend(part.trace.groups.iter().cloned());
        trace.group_noun = trace.group_noun.max(part.trace.group_noun);
        for mut panel in part.trace.panels.iter().cloned() {
            (panel.id, panel.title) =
                (self.id(&panel.id), format!("{} ({})", panel.title, shorten(&part.trace.name, 40)));
            for series in &mut panel.series {
                (series.id, series.parent) = (self.id(&series.id), series.parent.as_deref().map(|id| self.id(id)));
                series.companion = series.companion.take().map(|(id, noun)| (self.id(&id), noun));
                (series.points, series.ends_at) = (series.points.delayed(delay), Some(self.end));
            }
            for lane in &mut panel.lanes {
                [&mut lane.starts, &mut lane.ends].into_iter().for_each(|times| Rc::make_mut(times).rebase(-delay));
            }
            trace.panels.push(panel);
        }
        analysis.verdicts.extend(part.analysis.verdicts.iter().map(|(id, verdict)| {
            let (from, to) = ((verdict.from.0 + delay, verdict.from.1), (verdict.to.0 + delay, verdict.to.1));
            (self.id(id), Verdict { from, to, warm_up_ns: verdict.warm_up_ns + delay, ..verdict.clone() })
        }));
        let earlier = analysis.findings.len();
        analysis
            .cards
            .extend(part.analysis.cards.iter().map(|card| card.iter().map(|index| index + earlier).collect()));
        analysis.findings.extend(part.analysis.findings.iter().map(|finding| Finding {
            series: finding.series.as_deref().map(|id| self.id(id)),
            evidence: finding.evidence.map(|range| TimeRange { begin: range.begin + delay, end: range.end + delay }),
            table: None,
            ..finding.clone()
        }));
    }
}
