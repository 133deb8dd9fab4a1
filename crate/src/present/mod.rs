//! What people see of a recording and its assessment: panels, key figures, tables, cards and every sentence.

mod answer;
mod cards;
pub mod combine;
pub mod comparison;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code)]
pub mod gate;
mod growth;
mod heap;
mod leaks;
mod limits;
mod panels;
mod range;
pub mod sheet;
pub mod stacks;
mod summary;
mod survivors;
pub mod symbols;
#[cfg(test)]
mod tests;
mod timeline;
mod totals;

pub use answer::answer_words;
pub use growth::trend_words;
pub use panels::{Group, Line, Panel, Style};
pub use timeline::Lane;

use crate::analysis::{Answer, Assessment, Verdict};
use crate::base::options::Settings;
use crate::base::{Result, TimeRange, Unit, counted};
use crate::model::{Finding, Recording, Statement, Table, Total};
use std::rc::Rc;

/// A recording, what was asked of it, and the answers as people see them.
pub struct Presentation {
    pub recording: Rc<Recording>,
    pub settings: Settings,
    pub assessment: Assessment,
    pub panels: Vec<Panel>,
    /// The one that matters most first. A finding's series overrules that.
    pub groups: Vec<Group>,
    /// The duration is among them.
    pub totals: Vec<Total>,
    /// Those of the JSON report.
    pub tables: Vec<Table>,
    /// Warnings first, then by size.
    pub findings: Vec<Finding>,
    /// One for each cause, ranked like the findings: indexes into them, the one that leads the card first.
    cards: Vec<Vec<usize>>,
    /// Where it shows two runs.
    pub comparison: Option<comparison::ComparisonReport>,
}

impl Presentation {
    pub fn new(recording: impl Into<Rc<Recording>>, settings: Settings) -> Result<Self> {
        let recording: Rc<Recording> = recording.into();
        let assessment = Assessment::of(&recording, &settings)?;
        let mut panels = panels::of(&recording, &stacks::series(&recording, &assessment));
        let mut tables = heap::tables(&recording, &assessment.leaks);
        if let Some(analysis) = &assessment.stacks {
            tables.splice(0..0, stacks::tables(analysis, analysis.selection));
        }
        if let Some(timeline) = &recording.timeline {
            timeline::add(timeline, &mut panels, &mut tables);
        }
        tables.extend(symbols::table(&recording));
        tables.extend(recording.particulars.tables.iter().cloned());

        let lines: Vec<&Line> = panels.iter().flat_map(|panel| &panel.lines).collect();
        let mut findings = leaks::findings(&recording, &assessment);
        findings.extend(assessment.stacks.as_deref().and_then(stacks::of_one_snapshot));
        findings.extend(recording.particulars.anomalies.iter().cloned());
        let grown = growth::findings(&recording, &assessment, &lines, &findings).into_iter();
        findings.extend(grown.map(|it| stacks::explain_growth(it, &recording, &assessment)));
        let (findings, cards) = cards::arrange(&lines, &assessment.verdicts, findings);
        let (groups, totals) = (panels::groups(&recording), totals::of(&recording, &assessment));
        Ok(Self {
            recording,
            settings,
            assessment,
            panels,
            groups,
            totals,
            tables,
            findings,
            cards,
            comparison: None,
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.panels.iter().flat_map(|panel| &panel.lines)
    }

    pub fn find_line(&self, id: &str) -> Option<&Line> {
        self.lines().find(|line| line.id == id)
    }

    pub fn verdict(&self, series_id: &str) -> Option<&Verdict> {
        self.assessment.verdicts.get(series_id)
    }

    /// The format's name, then `1,200 records, 1 skipped`.
    pub fn description(&self) -> String {
        let Recording { log, format, .. } = &*self.recording;
        let format = crate::formats::by_id(format).map_or("Several formats", |format| format.name);
        let skipped = match log.skipped {
            0 => String::new(),
            count => format!(", {} skipped", Unit::Count.format_exact(count as i64)),
        };
        format!("{format}, {}{skipped}", counted(log.records, "record"))
    }

    /// What a reader must know to read the figures rightly.
    pub fn notes(&self) -> Vec<String> {
        let stated = self.recording.particulars.notes.iter().cloned();
        limits::notes(&self.assessment)
            .chain(symbols::notes(&self.recording))
            .chain(stated)
            .collect()
    }

    /// The findings of each cause, the leading one first.
    pub fn cards(&self) -> impl Iterator<Item = Vec<&Finding>> {
        self.cards.iter().map(|card| card.iter().map(|&index| &self.findings[index]).collect())
    }

    pub fn answer(&self) -> Answer {
        Answer::of(&self.findings, self.assessment.is_judged)
    }

    /// The answer where no finding gives it, and whether it is good news.
    pub fn all_clear(&self) -> Option<(Statement, bool)> {
        if self.findings.iter().any(|finding| finding.is_good_answer.is_some()) {
            return None;
        }
        match self.answer() {
            Answer::Clean => Some((leaks::qualified(answer::clean(self), self), true)),
            Answer::Unknown => Some((answer::unknown(self), false)),
            Answer::Leak | Answer::Growth | Answer::Suspect => None,
        }
    }

    /// The selected range, within the recording.
    pub fn selection(&self) -> Option<TimeRange> {
        let duration = self.recording.duration_ns.unwrap_or(0);
        let range = self.settings.range?;
        Some(TimeRange { end: range.end.min(duration).max(range.begin), ..range })
    }

    /// The figures of each series, and where allocations are paired, what was born in the range and survived it.
    pub fn tables_of_range(&self, range: TimeRange) -> Vec<Table> {
        let range = self.recording.within_run(range);
        let mut tables = vec![range::table(self.lines(), range, self.recording.clock)];
        if let Some(allocations) = &self.recording.allocations {
            tables.extend(survivors::tables(&allocations.ledger, range));
        }
        tables
    }

    pub fn range_tables(&self) -> Vec<Table> {
        self.selection().map_or_else(Vec::new, |range| self.tables_of_range(range))
    }

    /// The tables, then the verdicts and the totals.
    pub fn all_tables(&self) -> Vec<Table> {
        let verdicts = (!self.assessment.verdicts.is_empty()).then(|| growth::table(self));
        self.tables.iter().cloned().chain(verdicts).chain([totals::table(self)]).collect()
    }
}
