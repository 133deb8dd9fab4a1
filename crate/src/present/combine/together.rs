//! Files of one run, on the time axis of their shared clock.

use super::{around, blank};
use crate::analysis::Verdict;
use crate::base::options::Settings;
use crate::base::{Clock, Result, TimeRange, limits, refuse, shorten};
use crate::model::{Finding, Mark, Recording};
use crate::present::{Panel, Presentation};
use std::rc::Rc;

/// The name of a trace's clock, and where its time zero lies on it.
pub fn clock(trace: &Recording) -> Option<(&'static str, i64)> {
    match trace.clock {
        Clock::Unknown | Clock::Counter(_) => None,
        Clock::Epoch(origin) => Some(("UTC", origin)),
        Clock::Shared(name, origin) => Some((name, origin)),
    }
}

/// The earliest time zero on the shared clock, and how much later each trace's is.
pub fn delays(traces: &[&Recording]) -> Result<(i64, Vec<i64>)> {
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

pub fn together(parts: &[Presentation], settings: &Settings) -> Result<Presentation> {
    let recordings: Vec<&Recording> = parts.iter().map(|part| &*part.recording).collect();
    let (origin, delays) = delays(&recordings)?;
    let mut whole = blank(&parts.iter().collect::<Vec<_>>(), " + ");
    if matches!(recordings[0].clock, Clock::Epoch(_)) {
        whole.clock = Clock::Epoch(origin);
    }
    let mut ends = Vec::new();
    for (part, delay) in recordings.iter().zip(&delays) {
        let end = delay.checked_add(part.duration_ns.unwrap_or(0));
        ends.push(limits::checked(end.filter(|end| *end < limits::MAGNITUDE), "times")?);
        let delayed = |mark: &Mark| Mark { time: mark.time + delay, ..mark.clone() };
        whole.marks.extend(part.marks.iter().map(delayed));
    }
    whole.duration_ns = ends.iter().copied().max();
    whole.marks.sort_by_key(|mark| mark.time);
    let note =
        "Times count from the earliest of the files. Each file's own tables are in its own tab.";
    whole.particulars.notes.push(note.to_owned());

    let mut all = around(whole, settings);
    let duration = all.totals.pop();
    for (index, part) in parts.iter().enumerate() {
        let is_known = |panel: &Panel| all.panels.iter().any(|known| known.id == panel.id);
        let clashes = part.panels.iter().any(is_known);
        let prefix = if clashes { format!("{}-", index + 1) } else { String::new() };
        Placement { delay: delays[index], end: ends[index], prefix }.add(part, &mut all);
    }
    all.totals.extend(duration);
    all.cards.sort_by_key(|card| all.findings[card[0]].severity);
    Ok(all)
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

    fn add(&self, part: &Presentation, all: &mut Presentation) {
        let name = &part.recording.name;
        let key_totals =
            part.totals.iter().filter(|total| total.is_key && total.id != "duration_ns");
        all.totals.extend(key_totals.take(2).map(|total| total.clone().key(shorten(name, 24))));
        all.groups.extend(part.groups.iter().cloned());
        all.panels.extend(part.panels.iter().map(|panel| self.panel(panel.clone(), name)));
        let verdicts = part.assessment.verdicts.iter();
        all.assessment
            .verdicts
            .extend(verdicts.map(|(id, verdict)| (self.id(id), self.verdict(verdict))));
        all.assessment.is_judged |= part.assessment.is_judged;
        let earlier = all.findings.len();
        all.cards.extend(
            part.cards.iter().map(|card| card.iter().map(|index| index + earlier).collect()),
        );
        all.findings.extend(part.findings.iter().map(|finding| self.finding(finding)));
    }

    fn panel(&self, mut panel: Panel, file_name: &str) -> Panel {
        panel.id = self.id(&panel.id);
        panel.title = format!("{} ({})", panel.title, shorten(file_name, 40));
        for series in panel.lines.iter_mut().map(|line| &mut line.series) {
            series.id = self.id(&series.id);
            series.parent = series.parent.as_deref().map(|id| self.id(id));
            series.count = series.count.take().map(|(id, noun)| (self.id(&id), noun));
            series.points = series.points.delayed(self.delay);
            series.ends_at = Some(self.end);
        }
        for times in panel.lanes.iter_mut().flat_map(|lane| [&mut lane.starts, &mut lane.ends]) {
            Rc::make_mut(times).rebase(-self.delay);
        }
        panel
    }

    fn verdict(&self, verdict: &Verdict) -> Verdict {
        let [from, to] = [verdict.from, verdict.to].map(|(time, level)| (time + self.delay, level));
        Verdict { from, to, warm_up_ns: verdict.warm_up_ns + self.delay, ..verdict.clone() }
    }

    fn finding(&self, finding: &Finding) -> Finding {
        let delayed = |range: TimeRange| TimeRange {
            begin: range.begin + self.delay,
            end: range.end + self.delay,
        };
        Finding {
            series: finding.series.as_deref().map(|id| self.id(id)),
            evidence: finding.evidence.map(delayed),
            table: None,
            ..finding.clone()
        }
    }
}
