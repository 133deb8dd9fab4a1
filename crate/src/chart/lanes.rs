//! A timeline: a named lane of spans for each task.

use super::decimate::occupied;
use super::drawing::{Align, Drawing, Rect, Shape};
use super::names::fit_names;
use super::scale::{Plot, TimeScale};
use super::scene::Scene;
use crate::present::Lane;
use std::ops::Range;

pub const LANE_HEIGHT: f64 = 18.0;
/// A lane is crowded if this many spans start in one pixel column.
const CROWD: usize = 8;

/// Each pixel column in which spans start, with their indexes.
type Starts = Vec<(i32, Range<usize>)>;

/// Spans that start in one pixel column become one bar, as long as the longest. Gives columns, both
/// included.
fn bars(lane: &Lane, starts: &Starts, time: &TimeScale) -> Vec<(i32, i32)> {
    let last_end = |indexes| {
        lane.ends.extremes(indexes).map(|(_, latest)| latest).filter(|end| *end >= time.range.begin)
    };
    let earlier = (0, 0..lane.starts.count_below(time.range.begin));
    let starts = [earlier].into_iter().chain(starts.iter().cloned());
    starts.filter_map(|(column, indexes)| Some((column, time.column(last_end(indexes)?)))).collect()
}

/// A crowded lane would be one solid bar. Gives the columns in which few spans start, in three
/// steps of paleness.
fn thin_columns(starts: &Starts, columns: i32) -> [Vec<i32>; 3] {
    let mut counts = vec![0; columns as usize];
    starts.iter().for_each(|(column, indexes)| counts[*column as usize] = indexes.len());
    let (mut thin, most) = (<[Vec<i32>; 3]>::default(), counts.iter().copied().max().unwrap_or(0));
    for (column, count) in (0..).zip(counts).filter(|_| most >= CROWD) {
        if let Some(step) = thin.get_mut((4 * (most - count) / most).min(3).wrapping_sub(1)) {
            step.push(column);
        }
    }
    thin
}

impl Scene<'_> {
    pub(super) fn add_lanes(&self, drawing: &mut Drawing, lanes: &[Lane], plot: &Plot) {
        let (font, height) = (self.font(11.0), plot.value.bottom - plot.value.top);
        let names =
            lanes.iter().map(|lane| if lane.name.is_empty() { "(no name)" } else { &*lane.name });
        let labels = fit_names(names, font.characters_in(plot.time.left - self.px(10.0)));
        for (row, lane) in lanes.iter().enumerate() {
            let [top, bottom] =
                [row, row + 1].map(|row| plot.value.top + row as i32 * height / lanes.len() as i32);
            if bottom - top >= font.size {
                drawing.text(
                    &labels[row],
                    (plot.time.left - self.px(8.0), (top + bottom) / 2),
                    Align::Right,
                    font,
                    self.theme.text,
                );
            }
            drawing.rect(Rect::new(plot.time.left, bottom, plot.time.columns, 1), self.theme.grid);
            let inset = (bottom - top) / 6;
            let (mut rects, mut edges) = (Vec::new(), Vec::new());
            let mut covered = 0;
            let bar = |from: i32, to: i32| {
                Rect::new(
                    plot.time.left + from,
                    top + inset + 1,
                    to - from,
                    bottom - top - 2 * inset - 1,
                )
            };
            let starts: Starts = occupied(&lane.starts, &plot.time).collect();
            for (first, last) in bars(lane, &starts, &plot.time) {
                // A span that starts inside or right after another still shows where.
                if first <= covered && first > 0 && last - first >= self.px(3.0) {
                    edges.push(bar(first, first + 1));
                }
                if last >= covered {
                    bar(first.max(covered), last + 1).extend(&mut rects);
                    covered = last + 1;
                }
            }
            drawing.add(Shape::Rects(rects), self.theme.hue(row));
            drawing.add(Shape::Rects(edges), self.theme.background.faded(0.8));
            for (paleness, columns) in (1..).zip(thin_columns(&starts, plot.time.columns)) {
                let mut veil = Vec::new();
                columns.into_iter().for_each(|column| bar(column, column + 1).extend(&mut veil));
                drawing.add(Shape::Rects(veil), self.theme.background.faded(0.2 * paleness as f32));
            }
        }
    }
}

#[cfg(test)]
mod tests;
