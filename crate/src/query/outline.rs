//! Everything that the page lays out, already worded.

use super::flame::{FlameInfo, site_token};
use crate::analysis::Trend;
use crate::base::options::{BEGIN, END, LIMIT, SUPPRESS, TOP, WARM_UP};
use crate::base::{Cell, Clock, Unit, shorten};
use crate::chart::{Scene, fit_names};
use crate::load::Job;
use crate::model::UNFREED;
use crate::model::{Finding, Table};
use crate::present::Presentation;
use crate::present::{Line, Panel};
use serde_json::{Value, json};

const MAX_LEGEND_ENTRIES: usize = 600;
const MAX_CARDS: usize = 100;
const MAX_DESCRIBED: usize = 8;

pub fn outline(scene: &Scene<'_>, jobs: &[Job], flame: Option<FlameInfo>) -> Value {
    let presentation = scene.presentation;
    let recording = &presentation.recording;
    let key_totals = presentation.totals.iter().filter(|total| total.is_key).map(|total| {
        let [value, exact] =
            [Cell::format, Cell::format_exact].map(|format| format(&total.value, total.unit));
        json!({ "label": total.label, "value": value, "exact": exact, "remark": total.remark })
    });
    let panels = scene
        .panels()
        .into_iter()
        .enumerate()
        .map(|(index, (each, is_open))| panel(scene, each, is_open, index == 0));
    let cards = presentation.cards().take(MAX_CARDS).map(|card| {
        card.into_iter().take(MAX_CARDS).map(|each| finding(scene, each)).collect::<Value>()
    });
    let mut options: Vec<_> = jobs
        .iter()
        .flat_map(|job| job.format.options)
        .chain(&[LIMIT, WARM_UP, TOP, BEGIN, END])
        .chain(jobs.iter().any(|job| job.format.finds.contains(&UNFREED)).then_some(&SUPPRESS))
        .collect();
    let mut keys = std::collections::BTreeSet::new();
    options.retain(|spec| keys.insert(spec.key));
    let warm_up = scene
        .open_panels()
        .filter_map(|panel| scene.leading_verdict(panel))
        .min_by_key(|verdict| verdict.trend != Trend::Growing);
    json!({
        "name": recording.name,
        "description": presentation.description(),
        "duration": scene.whole().end,
        "selection": presentation.selection().map(|range| (range.begin, range.end)),
        "has_dates": matches!(recording.clock, Clock::Epoch(_)),
        "started_at": if let Clock::Epoch(epoch) = recording.clock { Some(epoch) } else { None },
        "clock": crate::present::combine::clock(recording).map(|(name, _)| name),
        "answer": presentation.answer(),
        "all_clear": presentation.all_clear(),
        "cards": cards.collect::<Value>(),
        "figures": key_totals.collect::<Value>(),
        "gutter": scene.gutter(),
        "axis_height": scene.axis_height(),
        "warm_up": presentation.settings.warm_up_ns.or(warm_up.map(|verdict| verdict.warm_up_ns)),
        "panels": panels.collect::<Value>(),
        "groups": presentation.groups,
        "group": scene.group(),
        "group_noun": if presentation.groups.is_empty() { "" } else { "Process" },
        "tables": presentation.all_tables().iter().map(table).collect::<Value>(),
        "notes": presentation.notes(),
        "note_times": scene.view.notes.iter().map(|note| note.time_words()).collect::<Value>(),
        "guesses": recording.particulars.guesses,
        "options": options,
        "reading_keys": jobs.iter().flat_map(|job| job.format.options).map(|spec| spec.key).collect::<Value>(),
        "warnings": recording.log.warnings.iter().map(ToString::to_string).collect::<Value>(),
        "warning_count": recording.log.warning_count().max(recording.log.warnings.len() as u64),
        "snapshots": snapshots(presentation),
        "flame": flame,
    })
}

pub fn selection(scene: &Scene<'_>, tables: &[Table]) -> Value {
    json!(scene.presentation.selection().map(|range| {
        let length = Unit::Ns.format((range.end - range.begin) as f64);
        let label = format!(
            "{} to {} ({length})",
            scene.time_label(range.begin),
            scene.time_label(range.end)
        );
        json!({ "label": label, "tables": tables.iter().map(table).collect::<Value>() })
    }))
}

fn table(table: &Table) -> Value {
    let Table { id, title, about, follows_range, headings, .. } = table;
    json!({ "id": id, "title": title, "about": about, "follows_range": follows_range, "columns": headings.len() })
}

fn finding(scene: &Scene<'_>, finding: &Finding) -> Value {
    let panel = finding.series.as_deref().and_then(|id| scene.panel_of(id));
    let tone =
        if finding.is_good_answer == Some(true) { json!("good") } else { json!(finding.severity) };
    json!({
        "tone": tone,
        "headline": finding.statement.headline,
        "detail": finding.statement.detail,
        "series": finding.series,
        "panel": panel.map(|panel| json!({ "id": panel.id, "metric": panel.view_key(), "group": panel.group })),
        "evidence": finding.evidence.map(|range| (range.begin, range.end)),
        "table": finding.table,
        "stack": finding.site.as_ref().map(site_token),
    })
}

fn panel<'a>(scene: &Scene<'a>, panel: &'a Panel, is_open: bool, is_first: bool) -> Value {
    let listed = || panel.lines.iter().take(if is_open { MAX_LEGEND_ENTRIES } else { 0 });
    let labels = fit_names(listed().map(|series| series.label.as_str()), 48);
    let legend =
        listed().enumerate().map(|(index, series)| {
            json!({
                "id": series.id,
                "label": labels[index],
                "colour": scene.colour(series).css(),
                "style": series.style,
                "is_shown": scene.is_shown(panel, index),
                "is_growing": scene.verdict(series).is_some_and(|verdict| verdict.trend == Trend::Growing),
                "summary": summary(scene, series),
            })
        });
    let lanes = panel.lanes.iter().map(|lane| {
        format!("{}: {}", shorten(&lane.name, 60), crate::base::counted(lane.starts.len(), "span"))
    });
    let described = scene
        .shown_series(panel)
        .into_iter()
        .map(|series| summary(scene, series))
        .chain(lanes)
        .take(MAX_DESCRIBED);
    json!({
        "id": panel.id,
        "metric": panel.view_key(),
        "title": panel.title,
        "is_open": is_open,
        "is_heat_map": scene.is_heat_map(panel),
        "height": scene.natural_height(panel, is_first),
        "rows": if scene.is_heat_map(panel) { scene.shown_series(panel).len() } else { panel.lanes.len() },
        "series": legend.collect::<Value>(),
        "alternative": format!("{} over time. {}.", panel.title, described.collect::<Vec<_>>().join("; ")),
    })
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

fn snapshots(presentation: &Presentation) -> Option<Value> {
    let snapshots = presentation
        .recording
        .snapshots
        .as_ref()
        .filter(|snapshots| !snapshots.list().is_empty())?;
    let list = snapshots.list().iter().zip(1..).map(|(snapshot, number)| {
        let parts = [&Unit::Time.format(snapshot.time as f64), snapshot.detail, &snapshot.note];
        let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        json!({ "time": snapshot.time, "detail": snapshot.detail, "label": format!("{number}: {}", parts.join(", ")) })
    });
    Some(json!({
        "noun": snapshots.noun(),
        "list": list.collect::<Value>(),
        "kinds": snapshots.kinds().iter().map(|kind| kind.title).collect::<Value>(),
        "scopes": snapshots.scopes(),
    }))
}
