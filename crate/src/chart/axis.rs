//! What all panels share: the time axis, marks and the overview strip.

use super::drawing::{Align, Drawing, Rect, Shape};
use super::scale::TimeScale;
use super::scene::Scene;
use super::{lines, ticks};
use crate::base::{Clock, Unit, shorten, utc};
use crate::model::Mark;
use crate::present::Style;

const TICK_ROW: f64 = 22.0;
const MARK_ROW: f64 = 16.0;

impl<'a> Scene<'a> {
    pub(super) fn time_ticks(&self) -> Vec<(i64, String)> {
        let time = self.time_scale(self.range());
        // Deep zooms have long labels.
        let label_width = if time.span() < time.range.end / 1_000 { 140.0 } else { 90.0 };
        let most = time.columns / self.px(label_width);
        if self.presentation.recording.clock.is_counter() {
            let [begin, end] = [time.range.begin, time.range.end].map(|count| count as f64);
            let ticks = ticks::value_ticks(Unit::Count, begin, end, most * 3 / 4);
            return ticks.into_iter().map(|(count, label)| (count as i64, label)).collect();
        }
        ticks::time_ticks(time.range, most, self.epoch())
    }

    /// A moment, as exactly as the present zoom can tell it.
    pub fn time_label(&self, time: i64) -> String {
        if let clock @ Clock::Counter(_) = self.presentation.recording.clock {
            return clock.words(time);
        }
        let elapsed = ticks::elapsed(
            time,
            self.range().end,
            (self.time_scale(self.range()).span() / 20_000).clamp(1, 999_999_999),
        );
        match self.epoch() {
            Some(epoch) => format!("{} UTC, {elapsed}", utc(epoch, time, "%Y-%m-%d %H:%M:%S")),
            None => elapsed,
        }
    }

    /// In CSS pixels.
    pub fn axis_height(&self) -> f64 {
        TICK_ROW + if self.presentation.recording.marks.is_empty() { 0.0 } else { MARK_ROW }
    }

    pub fn draw_axis(&self, is_above_panels: bool) -> Drawing {
        let mut drawing = Drawing::new(self.width, self.px(self.axis_height()));
        let (time, font, middle) = (
            self.time_scale(self.range()),
            self.font(11.0),
            self.px(if is_above_panels { 10.0 } else { 12.0 }),
        );
        let corner = match (self.epoch(), self.presentation.recording.clock) {
            (Some(epoch), _) => utc(epoch, time.range.begin, "%m-%d UTC"),
            (_, Clock::Counter(noun)) => noun.split(' ').next().unwrap_or(noun).to_owned(),
            _ => "time".to_owned(),
        };
        drawing.text(
            &corner,
            (self.px(8.0), middle),
            Align::Left,
            self.font(10.0),
            self.theme.muted,
        );
        for (tick, label) in self.time_ticks() {
            let (x, half) = (time.x(tick), font.width(&label) / 2);
            drawing.rect(
                Rect::new(
                    x,
                    if is_above_panels { self.px(TICK_ROW - 4.0) } else { 0 },
                    1,
                    self.px(4.0),
                ),
                self.theme.muted,
            );
            let centre = x.max(time.left + half - self.px(8.0)).min(self.width - half);
            drawing.text(&label, (centre, middle), Align::Centre, font, self.theme.muted);
        }
        let (mut free_from, y, font) = (0, self.px(TICK_ROW + MARK_ROW / 2.0), self.font(10.0));
        for (x, mark) in self.marks_in_view(&time) {
            let colour = if mark.is_loss { self.theme.alarm } else { self.theme.muted };
            let (label, size) = (shorten(&mark.label, 24), self.px(3.0));
            if x >= free_from {
                drawing.add(
                    Shape::Polygon(vec![
                        (x - size, y - size),
                        (x + size + 1, y - size),
                        (x, y + size),
                    ]),
                    colour,
                );
                let fits = x + font.width(&label) + 2 * size < self.width;
                drawing.text(
                    if fits { &label } else { "" },
                    (x + 2 * size, y),
                    Align::Left,
                    font,
                    colour,
                );
                free_from = x + font.width(&label) + 4 * size;
            }
        }
        drawing
    }

    /// The first mark of each pixel column.
    fn marks_in_view(&self, time: &TimeScale) -> Vec<(i32, &'a Mark)> {
        let marks = &self.presentation.recording.marks;
        let first_after =
            |moment: i64| marks.get(marks.partition_point(|mark| mark.time <= moment));
        let in_view = |mark: &&Mark| mark.time <= time.range.end;
        let next =
            |mark: &&Mark| first_after(time.last_time(time.column(mark.time))).filter(in_view);
        std::iter::successors(first_after(time.range.begin - 1).filter(in_view), next)
            .map(|mark| (time.x(mark.time), mark))
            .collect()
    }

    pub(super) fn add_marks(&self, drawing: &mut Drawing, time: &TimeScale) {
        let marks = self.marks_in_view(time);
        // A crowd of marks would hide the data, so it shrinks to a rug.
        let height = if marks.len() > 60 { self.px(5.0) } else { drawing.height };
        for (is_loss, colour) in
            [(false, self.theme.muted.faded(0.45)), (true, self.theme.alarm.faded(0.55))]
        {
            let lines = marks
                .iter()
                .filter(|(_, mark)| mark.is_loss == is_loss)
                .map(|(x, _)| Rect::new(*x, 0, 1, height));
            drawing.add(Shape::Rects(lines.collect()), colour);
        }
    }

    /// The whole trace in outline: the series of the first finding, or else the first on show.
    pub fn draw_overview(&self, css_height: f64) -> Drawing {
        let mut drawing = Drawing::new(self.width, self.px(css_height));
        let Some(series) = self.overview_series() else { return drawing };
        let mut plot = self.plot(&[series], self.whole(), css_height);
        (plot.value.top, plot.value.bottom) = (self.px(3.0), drawing.height - self.px(2.0));
        let extents = lines::extents(series, &plot, self.whole().end);
        drawing.add(lines::shade(&extents, &plot), self.theme.muted.faded(0.2));
        drawing.add(lines::band(&extents, &plot, self.px(1.0), |_| true), self.theme.muted);
        drawing
    }

    fn overview_series(&self) -> Option<&'a crate::present::Line> {
        let shown: Vec<_> = self.open_panels().flat_map(|panel| self.shown_series(panel)).collect();
        let found = self.presentation.findings.iter().find_map(|finding| {
            shown.iter().find(|series| Some(&series.id) == finding.series.as_ref())
        });
        let judged = || shown.iter().find(|series| self.verdict(series).is_some());
        found
            .or_else(judged)
            .or_else(|| shown.iter().find(|series| series.style != Style::Limit))
            .copied()
    }
}
