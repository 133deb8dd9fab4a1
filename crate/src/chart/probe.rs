//! What the crosshair reads out.

use super::names::fit_names;
use super::scale::Plot;
use super::scene::Scene;
use crate::base::{TimeRange, Unit, counted, shorten};
use crate::present::{Line, Panel, Style};
use serde::{Deserialize, Serialize};

/// How far the crosshair jumps to reach a point, in CSS pixels.
const REACH: f64 = 6.0;
const MAX_EVENTS: usize = 4;
const MAX_ROWS: usize = 20;

/// The pointer, in CSS pixels from a panel's top left corner.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pointer {
    pub panel: String,
    pub height: f64,
    pub x: f64,
    /// `None` from the keyboard.
    pub y: Option<f64>,
    /// The lane or heat map row that the keyboard is in.
    #[cfg_attr(test, ts(optional))]
    pub row: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Readout {
    time: i64,
    label: String,
    /// Each panel's id, its first readings, and how many it has in all.
    panels: Vec<(String, Vec<Reading>, usize)>,
    /// Records, marks and spans at this time.
    lines: Vec<String>,
    /// The span under the pointer.
    span: Option<(i64, i64)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Reading {
    label: String,
    colour: String,
    value: String,
    detail: String,
    is_nearest: bool,
}

impl<'a> Scene<'a> {
    pub fn probe(&self, pointer: &Pointer) -> Option<Readout> {
        let panel = self.open_panels().find(|panel| panel.id == pointer.panel)?;
        let shown = self.shown_series(panel);
        let plot = self.plot(&shown, self.range(), pointer.height);
        let share =
            (pointer.x * self.scale - f64::from(plot.time.left)) / f64::from(plot.time.columns);
        let pointed = plot.time.range.begin
            + (share.clamp(0.0, 1.0) * plot.time.span() as f64).round() as i64;
        let reach =
            (plot.time.span() as f64 * REACH * self.scale / f64::from(plot.time.columns)) as i64;
        let around = TimeRange {
            begin: (pointed - reach).max(plot.time.range.begin),
            end: (pointed + reach).min(plot.time.range.end),
        };
        let y = pointer.y.map(|y| (y * self.scale) as i32);
        let row_of = |rows: usize| {
            let height = (plot.value.bottom - plot.value.top).max(1);
            y.map(|y| ((y - plot.value.top).max(0) * rows as i32 / height) as usize).or(pointer.row)
        };
        let nearest = match self.is_heat_map(panel) {
            true => row_of(shown.len())
                .and_then(|row| nearest_point(shown.get(row..=row)?, &plot, around, pointed, None)),
            false => nearest_point(&shown, &plot, around, pointed, y),
        };
        let time = nearest.map_or(pointed, |(series, index)| series.points.time(index));
        let span =
            row_of(panel.lanes.len()).and_then(|row| self.span_near(panel, row, around, pointed));
        let marks = &self.presentation.recording.marks;
        let marks = marks[marks.partition_point(|mark| mark.time < around.begin)..]
            .iter()
            .take_while(|mark| mark.time <= around.end);
        let mut lines: Vec<String> = span.iter().map(|(line, _)| line.clone()).collect();
        lines.extend(marks.take(MAX_EVENTS).map(|mark| {
            format!("{} at {}", shorten(&mark.label, 200), self.time_label(mark.time))
        }));
        lines.extend(nearest.iter().flat_map(|_| self.events_at(time)));
        let panels =
            self.open_panels().map(|panel| self.readings(panel, time, reach, nearest)).collect();
        Some(Readout {
            time,
            label: self.time_label(time),
            panels,
            lines,
            span: span.map(|(_, range)| range),
        })
    }

    fn events_at(&self, time: i64) -> Vec<String> {
        let Some(events) = &self.presentation.recording.events else { return Vec::new() };
        let indexes = events.times().count_below(time)..events.times().count_through(time);
        let more = (indexes.len() > MAX_EVENTS).then(|| {
            format!("and {} at this time", counted(indexes.len() - MAX_EVENTS, "more event"))
        });
        indexes
            .take(MAX_EVENTS)
            .map(|index| shorten(&events.describe(index), 200).into_owned())
            .chain(more)
            .collect()
    }

    /// The latest span of a lane that covers the pointer, or else one within reach.
    fn span_near(
        &self,
        panel: &Panel,
        row: usize,
        around: TimeRange,
        pointed: i64,
    ) -> Option<(String, (i64, i64))> {
        let lane = panel.lanes.get(row)?;
        let started = lane.starts.count_through(pointed);
        let index = (lane.ends.first_at_least(started.saturating_sub(1)..started, pointed))
            .or_else(|| lane.ends.first_at_least(0..started, pointed))
            .or_else(|| {
                lane.ends.first_at_least(0..lane.starts.count_through(around.end), around.begin)
            })?;
        let name = lane
            .span_names
            .as_ref()
            .map_or(&lane.name, |(ids, names)| &names[ids.get(index) as usize]);
        let (start, end) = (lane.starts.get(index), lane.ends.get(index));
        let duration = Unit::Ns.format((end - start) as f64);
        Some((
            format!("{}: {duration}, from {}", shorten(name, 200), self.time_label(start)),
            (start, end),
        ))
    }

    fn readings(
        &self,
        panel: &'a Panel,
        time: i64,
        reach: i64,
        nearest: Option<(&Line, usize)>,
    ) -> (String, Vec<Reading>, usize) {
        let read = |series: &'a Line| {
            let snapped = nearest.filter(|(near, _)| near.id == series.id).map(|(_, index)| index);
            Some((series, snapped.or_else(|| index_at(series, time, reach))?, snapped.is_some()))
        };
        let mut found: Vec<(&Line, usize, bool)> =
            self.shown_series(panel).into_iter().filter_map(read).collect();
        // A low panel has room for two readings, and leaves out the last.
        if found.len() > 2 {
            found.sort_by_key(|&(series, index, is_nearest)| {
                (!is_nearest, -series.points.value(index).abs() as i64)
            });
        }
        let labels = fit_names(found.iter().take(MAX_ROWS).map(|it| it.0.label.as_str()), 40);
        let reading = |((series, index, is_nearest), label): ((&Line, usize, bool), String)| {
            let cell = series.points.exact(index);
            let value = match series.unit() {
                Unit::Bytes => Unit::Bytes.format_scaled(
                    series.points.value(index),
                    Unit::Bytes.scale(series.points.value(index)),
                    2,
                ),
                unit => cell.format(unit),
            };
            let exact = Some(cell.format_exact(series.unit()))
                .filter(|exact| *exact != value && series.unit() != Unit::Percent);
            let companion = series.count.as_ref().and_then(|(id, noun)| {
                let points = &self.presentation.find_line(id)?.points;
                let index = if points.len() == series.points.len() {
                    index
                } else {
                    points.times().count_through(time).checked_sub(1)?
                };
                Some(counted(points.value(index) as i64, noun))
            });
            let detail = exact.into_iter().chain(companion).collect::<Vec<_>>().join(", ");
            Reading { label, colour: self.colour(series).css(), value, detail, is_nearest }
        };
        (panel.id.clone(), found.iter().copied().zip(labels).map(reading).collect(), found.len())
    }

    /// The time of the next or previous point of any series on show in a panel.
    pub fn step(&self, panel_id: &str, time: i64, is_forward: bool) -> Option<i64> {
        let panel = self.open_panels().find(|panel| panel.id == panel_id)?;
        let lanes = panel.lanes.iter().map(|lane| &*lane.starts);
        let neighbours = self
            .shown_series(panel)
            .into_iter()
            .map(|series| series.points.times())
            .chain(lanes)
            .filter_map(|times| {
                let index = if is_forward {
                    Some(times.count_through(time))
                } else {
                    times.count_below(time).checked_sub(1)
                };
                index.filter(|index| *index < times.len()).map(|index| times.get(index))
            });
        if is_forward { neighbours.min() } else { neighbours.max() }
    }
}

/// The point that gives a series its value at `time`.
fn index_at(series: &Line, time: i64, reach: i64) -> Option<usize> {
    let points = &series.points;
    let index = points.times().count_through(time).checked_sub(1)?;
    let has_ended = match series.style {
        Style::Dots | Style::Stems => true,
        Style::Line if index + 1 == points.len() => true,
        _ => {
            series.gaps.binary_search(&(index + 1)).is_ok()
                || series.ends_at.is_some_and(|end| time > end)
        }
    };
    (!has_ended || time - points.time(index) <= reach).then_some(index)
}

/// Of each series' neighbours in time and its peak within reach, the one that is closest on screen.
fn nearest_point<'a>(
    shown: &[&'a Line],
    plot: &Plot,
    around: TimeRange,
    pointed: i64,
    y: Option<i32>,
) -> Option<(&'a Line, usize)> {
    let candidates = shown.iter().rev().flat_map(|&series| {
        let (within, after) =
            (series.points.indexes(around), series.points.times().count_through(pointed));
        let indexes = [after.checked_sub(1), Some(after), series.points.peak(within.clone())];
        indexes
            .into_iter()
            .flatten()
            .filter(move |index| within.contains(index))
            .map(move |index| (series, index))
    });
    candidates.min_by_key(|&(series, index)| {
        let time = series.points.time(index);
        let across = y.map_or(0, |y| (plot.value.y(series.points.value(index)) - y).abs());
        ((plot.time.x(time) - plot.time.x(pointed)).abs() + across, (time - pointed).abs())
    })
}
