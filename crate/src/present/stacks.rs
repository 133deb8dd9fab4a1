//! The tables of sites and functions, and the words for a site.

mod lines;

pub use lines::series;

use crate::analysis::Assessment;
use crate::analysis::stacks::{FunctionWeight, SiteWeight, StackAnalysis};
use crate::base::options::Selection;
use crate::base::{Cell, TimeRange, Unit, counted};
use crate::model::{
    Finding, FrameId, Heading, Measures, Recording, Rows, Severity, Site, Statement, Table,
    Weighing, Weight, brief_name,
};
use std::rc::Rc;

pub const SITES_TABLE: &str = "sites";
/// The kind of the finding that says what a single snapshot holds.
pub const LARGEST_SITE: &str = "largest_site";
const NO_STACK: &str = "(no stack)";
/// The callers that a finding names.
const CALLERS: usize = 4;

const FUNCTION: Heading = Heading("function", "Function", Unit::Text);
const MODULE: Heading = Heading("module", "Module", Unit::Text);

pub fn title(analysis: &StackAnalysis, selection: Selection) -> &'static str {
    match (selection, &*analysis.profile.source) {
        (Selection::Live | Selection::Peak, _) if !analysis.follows_range() => "Live",
        (Selection::Live, _) => "Live at the end",
        (Selection::Peak, _) => "Live at the peak",
        (Selection::Allocated, _) => "Allocated in all",
        (Selection::Growth, Weighing::Snapshots(_)) => "Growth",
        (Selection::Growth, _) => "Kept since the warm-up",
    }
}

/// The sites, then the functions.
pub fn tables(analysis: &Rc<StackAnalysis>, selection: Selection) -> [Table; 2] {
    let measures = analysis.profile.measures;
    let estimated = if analysis.profile.is_sampled { " (estimated)" } else { "" };
    let titled = |noun: &str| format!("{}, by {noun}{estimated}", title(analysis, selection));
    let (count_label, total_count_label) = match measures.counted {
        Some("block") => ("Blocks", "Blocks in all"),
        Some("page") => ("Pages", "Pages in all"),
        _ => ("Objects", "Objects in all"),
    };
    let bytes = |id, label| measures.has_bytes.then_some(Heading(id, label, Unit::Bytes));
    let count = |id, label| measures.counted.map(|_| Heading(id, label, Unit::Count));

    let place = [Heading("file", "File", Unit::Text), Heading("line", "Line", Unit::Id), MODULE];
    let figures = [bytes("bytes", "Size"), count("count", count_label)];
    let headings = [FUNCTION].into_iter().chain(place).chain(figures.into_iter().flatten());
    let mut sites =
        ranking(SITES_TABLE, &titled("site"), headings, analysis, move |analysis, range| {
            analysis.sites(&analysis.weigh(selection, range))
        });
    sites.name_columns = 3;
    let own_count = count("self_count", "Itself").filter(|_| !measures.has_bytes);
    let figures = [
        bytes("self_bytes", "Itself"),
        own_count,
        bytes("total_bytes", "With its callees"),
        count("total_count", total_count_label),
    ];
    let headings = [FUNCTION, MODULE].into_iter().chain(figures.into_iter().flatten());
    let functions =
        ranking("functions", &titled("function"), headings, analysis, move |analysis, range| {
            analysis.functions(&analysis.weigh(selection, range))
        });
    [
        sites.bars(if measures.has_bytes { "bytes" } else { "count" }).about(
            "A site is the innermost line of your own code in a stack, past allocators, runtimes \
             and standard libraries.",
        ),
        functions.about("A stack counts once for each function in it, however often it recurs."),
    ]
}

fn ranking<Row: Ranked + 'static>(
    id: &'static str,
    title: &str,
    headings: impl Iterator<Item = Heading>,
    analysis: &Rc<StackAnalysis>,
    rank: impl Fn(&StackAnalysis, TimeRange) -> Vec<Row> + 'static,
) -> Table {
    let headings: Rc<[Heading]> = headings.collect();
    let (shared, columns) = (analysis.clone(), headings.clone());
    let mut table = Table::by_range(id, title, &headings, move |range| {
        let (analysis, columns) = (shared.clone(), columns.clone());
        Rc::new(Ranking { rows: rank(&analysis, range), analysis, columns })
    });
    table.follows_range = analysis.follows_range();
    table
}

trait Ranked {
    fn cell(&self, column_id: &str, analysis: &StackAnalysis) -> Cell;
}

struct Ranking<Row> {
    analysis: Rc<StackAnalysis>,
    columns: Rc<[Heading]>,
    rows: Vec<Row>,
}

impl<Row: Ranked> Rows for Ranking<Row> {
    fn count(&self) -> usize {
        self.rows.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        self.rows[row].cell(self.columns[column].0, &self.analysis)
    }
}

impl Ranked for SiteWeight {
    fn cell(&self, column_id: &str, analysis: &StackAnalysis) -> Cell {
        match (column_id, analysis.index.site_of(self.heaviest_stack)) {
            ("bytes", _) => self.weight.bytes.into(),
            ("count", _) => self.weight.count.into(),
            (_, Some(frame)) => frame_cell(frame, column_id, analysis),
            (_, None) => (column_id == FUNCTION.0).then_some(NO_STACK).into(),
        }
    }
}

impl Ranked for FunctionWeight {
    fn cell(&self, column_id: &str, analysis: &StackAnalysis) -> Cell {
        match column_id {
            "self_bytes" => self.own.bytes.into(),
            "self_count" => self.own.count.into(),
            "total_bytes" => self.total.bytes.into(),
            "total_count" => self.total.count.into(),
            _ => frame_cell(self.frame, column_id, analysis),
        }
    }
}

/// People see short names. The JSON report and CSV have the whole ones.
fn frame_cell(id: FrameId, column_id: &str, analysis: &StackAnalysis) -> Cell {
    let (frame, name) = (analysis.stacks().frame(id), analysis.index.frame_name(id));
    let module = analysis.stacks().module_of(frame);
    match column_id {
        "file" => {
            frame.file.clone().zip(frame.file_name()).map(|it| Cell::worded(it.0, it.1)).into()
        }
        "line" => frame.line.into(),
        "module" => module.map(|module| Cell::worded(module.path.clone(), module.name())).into(),
        _ => Cell::worded(name.clone(), brief_name(name)),
    }
}

/// `600 KiB`, or where the profile has no sizes, `24 objects`.
pub fn size_words(measures: Measures, weight: Weight) -> String {
    match measures.counted.filter(|_| !measures.has_bytes) {
        Some(noun) => counted(weight.count, noun),
        None => Unit::Bytes.format(weight.bytes as f64),
    }
}

/// Points a finding at a site, and names the nearest of the user's functions that lead there.
pub fn located(finding: Finding, site: Site, analysis: &StackAnalysis) -> Finding {
    let index = &analysis.index;
    let is_telling = |&frame: &FrameId| {
        !index.is_library(frame) && analysis.stacks().frame(frame).function.is_some()
    };
    let frames = analysis.stacks().walk(site.stack_id).filter(is_telling);
    let mut names: Vec<&Rc<str>> = frames.map(|frame| index.frame_name(frame)).collect();
    names.dedup();
    let nearest = names.iter().take(CALLERS + 1).rev().map(|name| brief_name(name));
    let elided = (names.len() > CALLERS + 1).then(|| "…".into());
    let path: Vec<_> = elided.into_iter().chain(nearest).collect();
    let finding = match path.len() {
        0 | 1 => finding,
        _ if *names[0] != site.function => finding,
        _ => finding.adding(&format!("Call path: {}.", path.join(" → "))),
    };
    Finding { site: Some(site), table: finding.table.or(Some(SITES_TABLE)), ..finding }
}

/// Gives a finding about the growth of the profiled memory the site that grew most.
pub fn explain_growth(finding: Finding, recording: &Recording, assessment: &Assessment) -> Finding {
    let Some(analysis) = &assessment.stacks else { return finding };
    let allocations = recording.allocations.iter().filter(|_| analysis.is_of_ledger());
    let mut owners = allocations.flat_map(|it| &it.owners);
    let owner = owners.position(|owner| Some(&owner.series) == finding.series.as_ref());
    let is_profiled = owner.is_some() || finding.series == analysis.profile.series;
    let stretch = finding.evidence.unwrap_or(TimeRange::ALL);
    let is_suppressed = |stack| assessment.leaks.suppressions.matches_stack(stack);
    let top = (finding.is_growth && is_profiled)
        .then(|| analysis.top_growth(owner.map(|it| (it as u32, stretch)), is_suppressed));
    let Some((top, all)) = top.flatten() else { return finding };
    let Some(site) = analysis.site(top.heaviest_stack) else { return finding };

    let (mut finding, measures) = (finding, analysis.profile.measures);
    let is_most = measures.size(top.weight) > measures.size(all) / 2;
    let claim = finding.statement.headline.trim_end_matches('.');
    let share = if is_most { "mostly from" } else { "led by" };
    finding.statement.headline = format!("{claim}, {share} {site}.");
    let [part, whole] = [top.weight, all].map(|weight| size_words(measures, weight));
    located(finding.adding(&format!("That site gained {part} of {whole}.")), site, analysis)
}

/// A single snapshot can give no verdict, so the first card says what it does show.
pub fn of_one_snapshot(analysis: &StackAnalysis) -> Option<Finding> {
    if !matches!(&*analysis.profile.source, Weighing::Snapshots(all) if all.len() == 1) {
        return None;
    }
    let live = analysis.weigh(Selection::Live, TimeRange::ALL);
    let top = analysis.sites(&live).into_iter().find(|sum| sum.site.is_some())?;
    let site = analysis.site(top.heaviest_stack)?;
    let [part, whole] =
        [top.weight, live.total].map(|it| size_words(analysis.profile.measures, it));
    let statement = Statement::new(format!("The largest site, {site}, holds {part} of {whole}."))
        .adding("One snapshot cannot tell a leak from a cache: compare it with a later one.");
    let finding = Finding {
        bytes: top.weight.bytes,
        is_good_answer: Some(false),
        ..Finding::new(LARGEST_SITE, Severity::Info, statement)
    };
    Some(located(finding, site, analysis))
}
