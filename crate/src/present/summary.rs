//! Sums a presented run up for comparing and checking.

use super::{Line, Presentation, growth};
use crate::analysis::summary::{FindingSummary, Judged, RunSummary, SeriesSummary};
use crate::model::{Finding, Severity};

impl Presentation {
    pub fn summary(&self) -> RunSummary {
        let recording = &self.recording;
        RunSummary {
            name: recording.name.clone(),
            format: recording.format.to_owned(),
            duration_ns: recording.duration_ns.map(|ns| ns as f64),
            is_cut: recording.completeness.is_cut,
            series: self.lines().map(|line| self.series_summary(line)).collect(),
            findings: self.findings.iter().map(finding_summary).collect(),
            warnings: recording.log.warnings.len(),
        }
    }

    fn series_summary(&self, line: &Line) -> SeriesSummary {
        let judged = self.verdict(&line.id).zip(line.harm().direction());
        let (min, max) = line.extremes();
        SeriesSummary {
            id: line.id.clone(),
            subject: line.phrase.clone(),
            match_key: line.match_key.as_ref().unwrap_or(&line.id).clone(),
            unit: line.unit(),
            min,
            max,
            judged: judged.map(|(verdict, (_, min_change))| Judged {
                trend: verdict.trend,
                falls: line.harm().is_falling(),
                min_change,
                rate_per_s: verdict.rate_per_s,
                settled: verdict.settled,
            }),
        }
    }
}

fn finding_summary(finding: &Finding) -> FindingSummary {
    FindingSummary {
        kind: finding.kind.to_owned(),
        is_warning: finding.severity == Severity::Warning,
        is_growth: finding.is_growth,
        headline: finding.statement.headline.clone(),
        message: finding.statement.to_string(),
        series: finding.series.clone(),
        bytes: finding.bytes as f64,
    }
}

impl SeriesSummary {
    /// `grows by 2 MiB/s`
    pub fn growth(&self) -> String {
        format!("{} by {}", if self.falls() { "falls" } else { "grows" }, self.pace())
    }

    pub fn pace(&self) -> String {
        growth::pace(self.unit, self.speed())
    }
}
