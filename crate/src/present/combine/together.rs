//! Files of one run, on the time axis of their shared clock.

use super::blank;
use crate::analysis::{Analysed, Analysis, Verdict};
use crate::base::options::Settings;
use crate::base::{Clock, Result, TimeRange, refuse, shorten};
use crate::model::{Finding, Mark, Trace};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The name of a trace's clock, and where its time zero lies on it.
pub fn clock(trace: &Trace) -> Option<(&'static str, i64)> {
    match trace.clock {
        Clock::Unknown => None,
        Clock::Epoch(origin) => Some(("UTC", origin)),
        Clock::Shared(name, origin) => Some((name, origin)),
    }
}

/// The earliest time zero on the shared clock, and how much later each trace's is.
pub fn delays(traces: &[&Trace]) -> Result<(i64, Vec<i64>)> {
    let clocks: Option<Vec<(&str, i64)>> = traces.iter().map(|trace| clock(trace)).collect();
    let Some(clocks) = clocks.filter(|clocks| clocks.iter().all(|(name, _)| *name == clocks[0].0))
    else {
        refuse!(
            "these traces do not share a clock, so they cannot lie on one time axis. Compare them instead"
        );
    };
    let origin = clocks.iter().map(|(_, origin)| *origin).min().unwrap_or(0);
    Ok((origin, clocks.iter().map(|(_, own)| own.saturating_sub(origin)).collect()))
}

pub fn together(parts: &[Analysed], settings: &Settings) -> Result<Analysed> {
    let (origin, delays) = delays(&parts.iter().map(|part| &*part.trace).collect::<Vec<_>>())?;
    let mut trace = blank(&parts.iter().collect::<Vec<_>>(), " + ");
    trace.clock = if matches!(parts[0].trace.clock, Clock::Epoch(_)) {
        Clock::Epoch(origin)
    } else {
        Clock::Unknown
    };
    let mut analysis =
        Analysis { verdicts: FxHashMap::default(), findings: Vec::new(), cards: Vec::new() };
    for (number, (part, delay)) in (1..).zip(parts.iter().zip(delays)) {
        let end = delay.checked_add(part.trace.duration_ns.unwrap_or(0));
        let end = crate::base::limits::checked(
            end.filter(|end| *end < crate::base::limits::MAGNITUDE),
            "times",
        )?;
        let clashes = part
            .trace
            .panels
            .iter()
            .any(|panel| trace.panels.iter().any(|known| known.id == panel.id));
        let placement = Placement {
            delay,
            end,
            prefix: if clashes { format!("{number}-") } else { String::new() },
        };
        placement.add(part, &mut trace, &mut analysis);
    }
    trace.marks.sort_by_key(|mark| mark.time);
    analysis.cards.sort_by_key(|card| analysis.findings[card[0]].severity);
    trace.notes.push(
        "Times count from the earliest of the files. Each file's own tables are in its own tab."
            .to_owned(),
    );
    Ok(Analysed { trace: Rc::new(trace), settings: settings.clone(), analysis })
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
        trace.marks.extend(
            part.trace.marks.iter().map(|mark| Mark { time: mark.time + delay, ..mark.clone() }),
        );
        trace.groups.extend(part.trace.groups.iter().cloned());
        trace.group_noun = trace.group_noun.max(part.trace.group_noun);
        for mut panel in part.trace.panels.iter().cloned() {
            (panel.id, panel.title) = (
                self.id(&panel.id),
                format!("{} ({})", panel.title, shorten(&part.trace.name, 40)),
            );
            for series in &mut panel.series {
                (series.id, series.parent) =
                    (self.id(&series.id), series.parent.as_deref().map(|id| self.id(id)));
                series.companion = series.companion.take().map(|(id, noun)| (self.id(&id), noun));
                (series.points, series.ends_at) = (series.points.delayed(delay), Some(self.end));
            }
            for lane in &mut panel.lanes {
                [&mut lane.starts, &mut lane.ends]
                    .into_iter()
                    .for_each(|times| Rc::make_mut(times).rebase(-delay));
            }
            trace.panels.push(panel);
        }
        analysis.verdicts.extend(part.analysis.verdicts.iter().map(|(id, verdict)| {
            let (from, to) =
                ((verdict.from.0 + delay, verdict.from.1), (verdict.to.0 + delay, verdict.to.1));
            (
                self.id(id),
                Verdict { from, to, warm_up_ns: verdict.warm_up_ns + delay, ..verdict.clone() },
            )
        }));
        let earlier = analysis.findings.len();
        analysis.cards.extend(
            part.analysis
                .cards
                .iter()
                .map(|card| card.iter().map(|index| index + earlier).collect()),
        );
        analysis.findings.extend(part.analysis.findings.iter().map(|finding| {
            Finding {
                series: finding.series.as_deref().map(|id| self.id(id)),
                evidence: finding
                    .evidence
                    .map(|range| TimeRange { begin: range.begin + delay, end: range.end + delay }),
                table: None,
                ..finding.clone()
            }
        }));
    }
}
