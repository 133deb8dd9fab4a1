//! A trace with all that was worked out from it.

use super::{Analysis, Trend, range, verdict_table};
use crate::base::options::Settings;
use crate::base::{Cell, Result, TimeRange, Unit, counted, row};
use crate::model::{Finding, Heading, Severity, Table, Trace};
use std::rc::Rc;

/// A trace, what was asked of it, and the answers.
pub struct Analysed {
    pub trace: Rc<Trace>,
    pub settings: Settings,
    pub analysis: Analysis,
}

impl Analysed {
    pub fn new(trace: impl Into<Rc<Trace>>, settings: Settings) -> Result<Self> {
        let trace = trace.into();
        Ok(Self { analysis: Analysis::of(&trace, &settings)?, trace, settings })
    }

    /// The format's name, then `1,200 records, 1 skipped`.
    pub fn description(&self) -> String {
        let log = &self.trace.log;
        let format = crate::formats::by_id(self.trace.format)
            .map_or("Several formats", |format| format.name);
        let skipped = Some(log.skipped as i64).filter(|count| *count > 0);
        let skipped = skipped.map_or(String::new(), |count| {
            format!(", {} skipped", Unit::Count.format_exact(count))
        });
        format!("{format}, {}{skipped}", counted(log.records, "record"))
    }

    /// The findings of each cause, the leading one first.
    pub fn cards(&self) -> impl Iterator<Item = Vec<&Finding>> {
        self.analysis
            .cards
            .iter()
            .map(|card| card.iter().map(|&index| &self.analysis.findings[index]).collect())
    }

    /// The answer where no finding gives it, and whether it is good news.
    pub fn all_clear(&self) -> Option<(String, bool)> {
        let answers = |finding: &Finding| {
            finding.severity == Severity::Warning || finding.is_good_answer.is_some()
        };
        if self.analysis.findings.iter().any(answers) {
            return None;
        }
        let verdicts = &self.analysis.verdicts;
        let judged = verdicts.values().filter(|verdict| verdict.trend != Trend::TooShort).count();
        if verdicts.values().any(|verdict| verdict.trend == Trend::Growing) {
            return Some((
                "No firm verdict. The file has lost too much to tell growth from missing frees."
                    .to_owned(),
                false,
            ));
        }
        Some(match (verdicts.len(), judged) {
            (0, _) => (
                "No verdict on growth. This trace has no memory or resource series to judge."
                    .to_owned(),
                false,
            ),
            (_, 0) => (
                "Too short to tell. Record a longer run to learn whether anything grows."
                    .to_owned(),
                false,
            ),
            (_, 1) => (
                "No growth found. The one series that was judged does not keep rising.".to_owned(),
                true,
            ),
            _ => (
                format!(
                    "No growth found. None of the {judged} series that were judged keeps rising."
                ),
                true,
            ),
        })
    }

    /// The selected range, within the trace.
    pub fn selection(&self) -> Option<TimeRange> {
        let duration = self.trace.duration_ns.unwrap_or(0);
        self.settings
            .range
            .map(|range| TimeRange { end: range.end.min(duration).max(range.begin), ..range })
    }

    pub fn range_tables(&self) -> Vec<Table> {
        self.selection().map_or_else(Vec::new, |range| range::tables(&self.trace, range))
    }

    /// The format's tables, then the verdicts and the totals.
    pub fn tables(&self) -> Vec<Table> {
        let verdicts = (!self.analysis.verdicts.is_empty())
            .then(|| verdict_table(&self.trace, &self.analysis));
        self.trace.tables.iter().cloned().chain(verdicts).chain([self.totals_table()]).collect()
    }

    fn totals_table(&self) -> Table {
        let totals = self.trace.all_totals().filter(|total| total.value != Cell::Missing);
        let rows = totals.map(|total| {
            row![total.label, Cell::worded(total.value.clone(), total.value.format(total.unit))]
        });
        let dates = ["First record", "Last record"]
            .into_iter()
            .zip(self.trace.dates().into_iter().flatten());
        let rows = rows.chain(dates.map(|(label, date)| row![label, date]));
        let headings =
            [Heading("figure", "Figure", Unit::Text), Heading("value", "Value", Unit::Number)];
        let mut table = Table::new("totals", "Totals", &headings, rows.collect::<Vec<_>>());
        table.is_listing = true;
        table
    }
}
