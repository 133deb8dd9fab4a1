//! Everything that the page lays out, already worded.

mod types;

pub use types::{FindingInfo, Outline, SelectionInfo};

use super::flame::{FlameInfo, site_token};
use crate::analysis::Trend;
use crate::base::options::{BEGIN, ENCODING, END, LIMIT, SUPPRESS, TOP, WARM_UP};
use crate::base::{Cell, Clock, Unit, shorten};
use crate::chart::{Scene, fit_names};
use crate::load::Job;
use crate::model::{Finding, Recording, Severity, Table, UNFREED};
use crate::present::Presentation;
use crate::present::{Line, Panel};
use types::{
    Figure, PanelInfo, PanelKey, SeriesInfo, SnapshotInfo, SnapshotsInfo, SymbolsInfo, TableInfo,
    Tone,
};

const MAX_LEGEND_ENTRIES: usize = 600;
const MAX_CARDS: usize = 100;
const MAX_DESCRIBED: usize = 8;

pub fn outline(scene: &Scene<'_>, jobs: &[Job], flame: Option<FlameInfo>) -> Outline {
    let presentation = scene.presentation;
    let recording = &presentation.recording;
    let figures = presentation.totals.iter().filter(|total| total.is_key).map(|total| {
        let [value, exact] =
            [Cell::format, Cell::format_exact].map(|format| format(&total.value, total.unit));
        Figure { label: total.label, value, exact, remark: total.remark.clone() }
    });
    let panels = scene
        .panels()
        .into_iter()
        .enumerate()
        .map(|(index, (each, is_open))| panel(scene, each, is_open, index == 0));
    let cards = presentation
        .cards()
        .take(MAX_CARDS)
        .map(|card| card.into_iter().take(MAX_CARDS).map(|each| finding(scene, each)).collect());
    let of_formats = || jobs.iter().flat_map(|job| job.format.options);
    let suppress = jobs.iter().any(|job| job.format.finds.contains(&UNFREED)).then_some(&SUPPRESS);
    let mut options: Vec<_> = of_formats()
        .chain(&[LIMIT, WARM_UP, TOP, BEGIN, END, ENCODING])
        .chain(suppress)
        .copied()
        .collect();
    let mut keys = std::collections::BTreeSet::new();
    options.retain(|spec| keys.insert(spec.key));
    let warm_up = scene
        .open_panels()
        .filter_map(|panel| scene.leading_verdict(panel))
        .min_by_key(|it| (it.trend != Trend::Growing, it.trend != Trend::PossiblyGrowing));
    Outline {
        name: recording.name.clone(),
        description: presentation.description(),
        duration: scene.whole().end,
        selection: presentation.selection().map(|range| (range.begin, range.end)),
        has_dates: matches!(recording.clock, Clock::Epoch(_)),
        started_at: if let Clock::Epoch(epoch) = recording.clock { Some(epoch) } else { None },
        clock: crate::present::combine::clock(recording).map(|(name, _)| name),
        answer: presentation.answer(),
        all_clear: presentation.all_clear(),
        cards: cards.collect(),
        figures: figures.collect(),
        gutter: scene.gutter(),
        axis_height: scene.axis_height(),
        warm_up: presentation.settings.warm_up_ns.or(warm_up.map(|verdict| verdict.warm_up_ns)),
        panels: panels.collect(),
        groups: presentation.groups.clone(),
        group: scene.group().map(str::to_owned),
        group_noun: if presentation.groups.is_empty() { "" } else { "Process" },
        tables: presentation.all_tables().iter().map(table).collect(),
        notes: presentation.notes(),
        note_times: scene.view.notes.iter().map(|note| note.time_words(recording.clock)).collect(),
        guesses: recording.particulars.guesses.clone(),
        excerpt: Some(recording.particulars.excerpt.clone()).filter(|lines| !lines.is_empty()),
        options,
        reading_keys: of_formats().chain(&[ENCODING]).map(|spec| spec.key).collect(),
        warnings: recording.log.warnings.iter().map(ToString::to_string).collect(),
        warning_count: recording.log.warning_count().max(recording.log.warnings.len() as u64),
        snapshots: snapshots(presentation),
        symbols: symbols(recording),
        flame,
    }
}

pub fn selection(scene: &Scene<'_>, tables: &[Table]) -> Option<SelectionInfo> {
    let range = scene.presentation.selection()?;
    let length = scene.presentation.recording.clock.words(range.end - range.begin);
    let [begin, end] = [range.begin, range.end].map(|time| scene.time_label(time));
    let label = format!("{begin} to {end} ({length})");
    Some(SelectionInfo { label, tables: tables.iter().map(table).collect() })
}

fn symbols(recording: &Recording) -> Option<SymbolsInfo> {
    let used = recording.coverage.iter().filter(|each| each.state.has_names());
    (recording.profile.is_some() || !recording.coverage.is_empty()).then(|| SymbolsInfo {
        shortfall: crate::present::symbols::shortfall(recording),
        files: used.filter_map(|each| each.file.clone()).collect(),
    })
}

fn table(table: &Table) -> TableInfo {
    TableInfo {
        id: table.id,
        title: table.title.clone(),
        about: table.about.clone(),
        follows_range: table.follows_range,
        columns: table.headings.len(),
    }
}

fn finding(scene: &Scene<'_>, finding: &Finding) -> FindingInfo {
    let panel = finding.series.as_deref().and_then(|id| scene.panel_of(id));
    FindingInfo {
        tone: match finding.severity {
            _ if finding.is_good_answer == Some(true) => Tone::Good,
            Severity::Warning => Tone::Warning,
            Severity::Info => Tone::Info,
        },
        headline: finding.statement.headline.clone(),
        detail: finding.statement.detail.clone(),
        series: finding.series.clone(),
        panel: panel.map(|panel| PanelKey {
            id: panel.id.clone(),
            metric: panel.view_key(),
            group: panel.group.clone(),
        }),
        evidence: finding.evidence.map(|range| (range.begin, range.end)),
        table: finding.table,
        stack: finding.site.as_ref().map(site_token),
    }
}

fn panel<'a>(scene: &Scene<'a>, panel: &'a Panel, is_open: bool, is_first: bool) -> PanelInfo {
    let listed = || panel.lines.iter().take(if is_open { MAX_LEGEND_ENTRIES } else { 0 });
    let labels = fit_names(listed().map(|series| series.label.as_str()), 48);
    let legend = listed().zip(labels).enumerate().map(|(index, (series, label))| SeriesInfo {
        id: series.id.clone(),
        label,
        colour: scene.colour(series).css(),
        style: series.style,
        is_shown: scene.is_shown(panel, index),
        badge: badge(scene, series),
        summary: summary(scene, series),
    });
    let lanes = panel.lanes.iter().map(|lane| {
        format!("{}: {}", shorten(&lane.name, 60), crate::base::counted(lane.starts.len(), "span"))
    });
    let described: Vec<String> = scene
        .shown_series(panel)
        .into_iter()
        .map(|series| summary(scene, series))
        .chain(lanes)
        .take(MAX_DESCRIBED)
        .collect();
    let is_heat_map = scene.is_heat_map(panel);
    PanelInfo {
        id: panel.id.clone(),
        metric: panel.view_key(),
        title: panel.title.clone(),
        is_open,
        is_heat_map,
        height: scene.natural_height(panel, is_first),
        rows: if is_heat_map { scene.shown_series(panel).len() } else { panel.lanes.len() },
        series: legend.collect(),
        alternative: format!("{} over time. {}.", panel.title, described.join("; ")),
    }
}

fn badge(scene: &Scene<'_>, series: &Line) -> Option<&'static str> {
    let trend = scene.verdict(series)?.trend;
    matches!(trend, Trend::Growing | Trend::PossiblyGrowing | Trend::Leaking)
        .then(|| crate::present::trend_words(trend, series.harm().is_falling()))
}

fn summary(scene: &Scene<'_>, series: &Line) -> String {
    let points = &series.points;
    let (min, max) = points.extremes(0..points.len()).unwrap_or_default();
    let [min, max, last] =
        [min, max, points.value(points.len() - 1)].map(|value| series.unit().format(value));
    let verdict = scene.verdict(series).map_or(String::new(), |verdict| {
        format!(", {}", crate::present::trend_words(verdict.trend, series.harm().is_falling()))
    });
    format!("{}: {min} to {max}, last {last}{verdict}", shorten(&series.label, 200))
}

fn snapshots(presentation: &Presentation) -> Option<SnapshotsInfo> {
    let snapshots = presentation
        .recording
        .snapshots
        .as_ref()
        .filter(|snapshots| !snapshots.list().is_empty())?;
    let list = snapshots.list().iter().zip(1..).map(|(snapshot, number)| {
        let parts = [&Unit::Time.format(snapshot.time as f64), snapshot.detail, &snapshot.note];
        let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let label = format!("{number}: {}", parts.join(", "));
        SnapshotInfo { time: snapshot.time, detail: snapshot.detail, label }
    });
    Some(SnapshotsInfo {
        noun: snapshots.noun(),
        list: list.collect(),
        kinds: snapshots.kinds().iter().map(|kind| kind.title).collect(),
        scopes: snapshots.scopes().to_vec(),
    })
}
