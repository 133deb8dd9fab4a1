//! Sums a presented run up for comparing and checking.

use super::{Line, Presentation, growth};
use crate::analysis::comparison::Leak;
use crate::analysis::stacks::StackAnalysis;
use crate::analysis::summary::{FindingSummary, Judged, RunSummary, Samples, SeriesSummary};
use crate::analysis::{Trend, Verdict};
use crate::base::options::Selection;
use crate::base::{Clock, TimeRange, shorten};
use crate::model::{Finding, Severity, Weighing};
use rustc_hash::FxHashMap;

impl Presentation {
    pub fn summary(&self) -> RunSummary {
        let recording = &self.recording;
        let leaks = self.assessment.leaks.of_blocks.iter();
        let blocks =
            leaks.map(|leak| ((leak.bytes(), leak.evidence.begin), leak.count())).collect();
        RunSummary {
            name: recording.name.clone(),
            format: recording.format.to_owned(),
            answer: self.answer(),
            duration_ns: recording.duration_ns.map(|ns| ns as f64),
            counter: if let Clock::Counter(noun) = recording.clock { Some(noun) } else { None },
            is_cut: recording.completeness.is_cut,
            has_lost_events: recording.completeness.losses.any(),
            has_teardown: recording.leftovers.is_some()
                || recording.allocations.as_ref().is_some_and(|all| all.teardown.is_some()),
            series: self.lines().map(|line| self.series_summary(line)).collect(),
            findings: self.findings.iter().map(|it| finding_summary(it, &blocks)).collect(),
            warnings: recording.log.warnings.len(),
            snapshot_sites: self.assessment.stacks.as_deref().map_or(Vec::new(), snapshot_sites),
        }
    }

    fn series_summary(&self, line: &Line) -> SeriesSummary {
        let judged = self.verdict(&line.id).zip(line.harm().direction());
        let (min, max) = line.extremes();
        SeriesSummary {
            id: line.id.clone(),
            subject: line.phrase.clone(),
            match_key: line.match_key.as_ref().unwrap_or(&line.id).clone(),
            parent: line.parent.clone(),
            process_metric: line
                .pid()
                .map(|_| format!("{}/{}", line.metric.family.id, line.metric.id)),
            unit: line.unit(),
            min,
            max,
            judged: judged.map(|(verdict, (_, min_change))| Judged {
                trend: verdict.trend,
                falls: line.harm().is_falling(),
                min_change,
                rate_per_s: verdict.rate_per_s,
                settled: verdict.settled,
                warm_up_ns: verdict.warm_up_ns,
                restarts: verdict.restarts,
                has_reached_limit: verdict.has_reached_limit,
            }),
            samples: judged.and_then(|(verdict, _)| self.samples(line, verdict)),
        }
    }

    fn samples(&self, line: &Line, verdict: &Verdict) -> Option<Samples> {
        let points = line.comparable.as_ref().unwrap_or(&line.points);
        let holds = line.comparable.is_none() && line.metric.sampling.holds();
        let (begin, last) = points.times().first().zip(points.times().last())?;
        let held_until = line.ends_at.or(self.recording.duration_ns).filter(|_| holds);
        let end = held_until.unwrap_or(last);
        // A fit that ends in the last quarter leaves out a shutdown.
        let is_one_life = verdict.trend != Trend::TooShort && verdict.restarts == 0;
        let is_shutdown = is_one_life && verdict.to.0 >= end - (end - begin) / 4;
        let end = if is_shutdown { verdict.to.0.min(end) } else { end };
        Some(Samples { points: points.clone(), holds, life: TimeRange { begin, end } })
    }
}

fn snapshot_sites(analysis: &StackAnalysis) -> Vec<(String, i64)> {
    if !matches!(&*analysis.profile.source, Weighing::Snapshots(all) if all.len() == 1) {
        return Vec::new();
    }
    let sites = analysis.sites(&analysis.weigh(Selection::Live, TimeRange::ALL));
    let name =
        |stack| analysis.index.site_of(stack).map(|it| analysis.index.frame_name(it).to_string());
    sites.iter().map(|it| (name(it.heaviest_stack).unwrap_or_default(), it.weight.bytes)).collect()
}

/// `blocks` has the count of each leak by its bytes and its first birth.
fn finding_summary(finding: &Finding, blocks: &FxHashMap<(i64, i64), i64>) -> FindingSummary {
    let count = finding.evidence.and_then(|evidence| blocks.get(&(finding.bytes, evidence.begin)));
    FindingSummary {
        kind: finding.kind.to_owned(),
        is_warning: finding.severity == Severity::Warning,
        is_growth: finding.is_growth,
        headline: finding.statement.headline.clone(),
        message: finding.statement.to_string(),
        series: finding.series.clone(),
        function: finding.site.as_ref().map(|site| site.function.to_string()),
        bytes: finding.bytes as f64,
        blocks: count.map(|count| *count as f64),
        evidence: finding.evidence,
    }
}

impl RunSummary {
    /// `15 min`, or `3,518,986 instructions`.
    pub fn length(&self, ns: f64) -> String {
        self.counter.map_or(Clock::Unknown, Clock::Counter).words(ns as i64)
    }
}

impl SeriesSummary {
    /// `2 MiB/s`, or for a run without time, `2 MiB over the run`.
    pub fn pace(&self, run: &RunSummary) -> String {
        match run.counter.and(run.duration_ns) {
            Some(length) => {
                format!("{} over the run", self.unit.format(self.speed() * length / 1e9))
            }
            None => growth::pace(self.unit, self.speed()),
        }
    }
}

impl Leak<'_> {
    /// ` (header_new)`, or nothing.
    pub fn place(self) -> String {
        self.name.map_or(String::new(), |name| format!(" ({})", shorten(name, 80)))
    }
}
