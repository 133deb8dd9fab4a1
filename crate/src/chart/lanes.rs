//! A timeline: a named lane of spans for each task.

use super::decimate::occupied;
use super::drawing::{Align, Drawing, Rect, Shape};
use super::scale::{Plot, TimeScale};
use super::scene::Scene;
use crate::model::{Lane, shorten};

pub const LANE_HEIGHT: f64 = 18.0;

/// Spans that start in one pixel column become one bar, as long as the longest. Gives columns, both included.
fn bars(lane: &Lane, time: &TimeScale) -> Vec<(i32, i32)> {
    let last_end =
        |indexes| lane.ends.extremes(indexes).map(|(_, latest)| latest).filter(|end| *end >= time.range.begin);
    let earlier = (0, 0..lane.starts.count_below(time.range.begin));
    let starts = [earlier].into_iter().chain(occupied(&lane.starts, time));
    starts.filter_map(|(column, indexes)| Some((column, time.column(last_end(indexes)?)))).collect()
}

impl Scene<'_> {
    pub(super) fn add_lanes(&self, drawing: &mut Drawing, lanes: &[Lane], plot: &Plot) {
        let (font, height) = (self.font(11.0), plot.value.bottom - plot.value.top);
        for (row, lane) in lanes.iter().enumerate() {
            let [top, bottom] = [row, row + 1].map(|row| plot.value.top + row as i32 * height / lanes.len() as i32);
            if bottom - top >= font.size {
                let name = if lane.name.is_empty() { "(no name)" } else { &lane.name };
                let label = shorten(name, font.characters_in(plot.time.left - self.px(10.0)));
                drawing.text(
                    &label,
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
            for (first, last) in bars(lane, &plot.time) {
                let bar = |from: i32, to: i32| {
                    Rect::new(plot.time.left + from, top + inset + 1, to - from, bottom - top - 2 * inset - 1)
                };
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
        }
    }
}
