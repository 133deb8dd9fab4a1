//! One panel: its grid, its series, and what is marked on them.

use super::drawing::{Align, Colour, Drawing, Rect, Shape};
use super::lanes::LANE_HEIGHT;
use super::lines::{self, Extents};
use super::scale::{Plot, ValueScale};
use super::scene::Scene;
use super::{dots, ticks};
use crate::analysis::{Trend, Verdict};
use crate::base::{TimeRange, shorten};
use crate::present::{Line, Panel, Style};

/// Room above the highest value for its label, in CSS pixels.
const HEADROOM: f64 = 18.0;
const FOOTROOM: f64 = 7.0;
/// Up to this many lines take turns, in dashes, where they coincide.
const MAX_INTERLEAVED: usize = 12;
const MAX_FLOORS: usize = 4;

impl<'a> Scene<'a> {
    /// In CSS pixels. The first panel matters most, so it is taller.
    pub fn natural_height(&self, panel: &'a Panel, is_first: bool) -> f64 {
        let plot = match panel.lanes.len() {
            0 if self.is_heat_map(panel) => {
                (self.shown_series(panel).len() as f64 * 2.0).clamp(160.0, 512.0)
            }
            0 if self.open_panels().count() <= 2 => {
                if is_first {
                    290.0
                } else {
                    160.0
                }
            }
            0 if is_first => 190.0,
            0 => 115.0,
            lanes => lanes as f64 * LANE_HEIGHT,
        };
        plot + HEADROOM + FOOTROOM
    }

    pub fn plot(&self, shown: &[&Line], range: TimeRange, css_height: f64) -> Plot {
        let in_view = shown.iter().filter_map(|series| {
            let visible = series.points.indexes(range);
            let before = usize::from(!matches!(series.style, Style::Dots | Style::Stems));
            let after = usize::from(series.style == Style::Line);
            series.points.extremes(
                visible.start.saturating_sub(before)
                    ..(visible.end + after).min(series.points.len()),
            )
        });
        let (low, high) = in_view
            .reduce(|left, right| (left.0.min(right.0), left.1.max(right.1)))
            .unwrap_or((0.0, 0.0));
        let (low, high) =
            if self.view.fit && low < high { (low, high) } else { (low.min(0.0), high.max(0.0)) };
        let (top, bottom) = (self.px(HEADROOM), self.px(css_height - FOOTROOM));
        let value = ValueScale { low, high: if high > low { high } else { 1.0 }, top, bottom };
        Plot { time: self.time_scale(range), value, scale: self.scale }
    }

    pub fn draw_panel(&self, panel: &'a Panel, css_height: f64) -> Drawing {
        let mut drawing = Drawing::new(self.width, self.px(css_height));
        let shown = self.shown_series(panel);
        let plot = self.plot(&shown, self.range(), css_height);
        let mut caption_end = self.add_warm_up(&mut drawing, panel, &plot).unwrap_or(0);
        let verticals = self
            .time_ticks()
            .into_iter()
            .map(|(time, _)| Rect::new(plot.time.x(time), 0, 1, drawing.height));
        drawing.add(Shape::Rects(verticals.collect()), self.theme.grid.faded(0.7));
        if !panel.lanes.is_empty() {
            self.add_lanes(&mut drawing, &panel.lanes, &plot);
        } else if self.is_heat_map(panel) {
            self.add_heat_map(&mut drawing, &shown, &plot);
        } else {
            self.add_value_axis(&mut drawing, panel, &plot);
            // A floor runs through its dots, and would hide them.
            let has_dots = shown.iter().any(|series| series.style == Style::Dots);
            for add in if has_dots {
                [Self::add_floors, Self::add_series]
            } else {
                [Self::add_series, Self::add_floors]
            } {
                add(self, &mut drawing, &shown, &plot);
            }
            caption_end =
                caption_end.min(self.add_peak(&mut drawing, &shown, &plot).unwrap_or(i32::MAX));
        }
        let (x, font) = (plot.time.left + self.px(5.0), self.font(10.0));
        if x + font.width("warm-up") + self.px(3.0) < caption_end {
            drawing.text("warm-up", (x, self.px(9.0)), Align::Left, font, self.theme.muted);
        }
        self.add_marks(&mut drawing, &plot.time);
        drawing
    }

    fn add_value_axis(&self, drawing: &mut Drawing, panel: &Panel, plot: &Plot) {
        let most = ((plot.value.bottom - plot.value.top) / self.px(24.0)).clamp(3, 7);
        for (value, label) in ticks::value_ticks(panel.unit, plot.value.low, plot.value.high, most)
        {
            let (y, colour) = (
                plot.value.y(value),
                if value == 0.0 { self.theme.grid.faded(3.5) } else { self.theme.grid },
            );
            drawing.rect(Rect::new(plot.time.left, y, plot.time.columns, 1), colour);
            drawing.text(
                &label,
                (plot.time.left - self.px(8.0), y),
                Align::Right,
                self.font(11.0),
                self.theme.muted,
            );
        }
    }

    /// The highlighted series, if it is one of these.
    fn highlight(&self, shown: &[&Line]) -> Option<&'a String> {
        self.view.highlight.as_ref().filter(|id| shown.iter().any(|series| series.id == **id))
    }

    pub(super) fn add_series(&self, drawing: &mut Drawing, shown: &[&Line], plot: &Plot) {
        let in_view = |series: &Line| series.points.indexes(plot.time.range).len() as i32;
        let is_sloped = |series: &Line| {
            series.style == Style::Line && in_view(series) < plot.time.columns / self.px(3.0)
        };
        let is_banded = |series: &Line| {
            !matches!(series.style, Style::Dots | Style::Stems) && !is_sloped(series)
        };
        let extents_of = |series: &&Line| match is_banded(series) {
            true if self.view.draft_column > 0 && in_view(series) > 2 * plot.time.columns => {
                lines::rough_extents(
                    series,
                    plot,
                    self.whole().end,
                    self.px(self.view.draft_column.into()),
                )
            }
            true => lines::extents(series, plot, self.whole().end),
            false => Vec::new(),
        };
        let extents: Vec<Extents> = shown.iter().map(extents_of).collect();
        let takes_turns = |index: usize| {
            shown.len() <= MAX_INTERLEAVED && !shown[index].is_total && !shown[index].is_pale
        };
        let highlight = self.highlight(shown);
        // Totals and earlier runs lie underneath.
        let (under, over): (Vec<usize>, Vec<usize>) =
            (0..shown.len()).partition(|&index| shown[index].is_total || shown[index].is_pale);
        for index in under.into_iter().chain(over) {
            let (series, own) = (shown[index], &extents[index]);
            let colour = self
                .colour(series)
                .faded(if highlight.is_some_and(|id| *id != series.id) { 0.15 } else { 1.0 });
            let dash = self.px(7.0) as usize;
            let has_turn = |column: usize| {
                let is_flat = own[column].is_some_and(|(top, bottom)| top == bottom);
                let coincides = |other: &usize| {
                    takes_turns(*other) && extents[*other].get(column) == Some(&own[column])
                };
                let turn = || {
                    (0..index).filter(coincides).count()
                        == column / dash % (0..shown.len()).filter(coincides).count()
                };
                !is_flat || !takes_turns(index) || highlight.is_some() || turn()
            };
            match series.style {
                Style::Dots => drawing.add(
                    dots::dots(&series.points, plot, (64 / shown.len()).max(2)),
                    colour.faded(0.85),
                ),
                Style::Stems => drawing.add(dots::stems(&series.points, plot), colour.faded(0.75)),
                Style::Limit => drawing.add(
                    lines::band(own, plot, self.px(1.0), |column| column % dash < dash / 2 + 1),
                    colour,
                ),
                _ if is_sloped(series) => lines::add_slopes(drawing, series, plot, colour),
                _ if lines::is_broad(own, plot) => {
                    drawing.add(lines::band(own, plot, self.px(1.0), |_| true), colour.faded(0.55))
                }
                _ => {
                    if (series.is_total || shown.len() == 1)
                        && !series.is_pale
                        && plot.value.low >= 0.0
                    {
                        drawing.add(lines::shade(own, plot), colour.faded(0.08));
                    }
                    drawing.add(
                        lines::band(
                            own,
                            plot,
                            self.px(if shown.len() > 16 { 1.0 } else { 1.6 }),
                            has_turn,
                        ),
                        colour,
                    );
                }
            }
            let is_sparse = in_view(series) < plot.time.columns / self.px(24.0);
            match series.style {
                Style::Crosses => lines::add_crosses(drawing, own, series, plot, colour),
                Style::Steps | Style::Line if is_sparse || is_sloped(series) => {
                    drawing.add(lines::point_marks(series, plot, is_sparse), colour)
                }
                _ => {}
            }
        }
    }

    /// Gives the shade's right edge.
    fn add_warm_up(&self, drawing: &mut Drawing, panel: &'a Panel, plot: &Plot) -> Option<i32> {
        let matters = |verdict: &&Verdict| {
            verdict.trend != Trend::Flat || self.presentation.settings.warm_up_ns.is_some()
        };
        let end = self.leading_verdict(panel).filter(matters)?.warm_up_ns;
        let width = (end > plot.time.range.begin).then(|| plot.time.column(end))?;
        drawing.rect(
            Rect::new(plot.time.left, 0, width, plot.value.bottom),
            self.theme.grid.faded(0.45),
        );
        Some(plot.time.left + width)
    }

    fn add_floors(&self, drawing: &mut Drawing, shown: &[&Line], plot: &Plot) {
        let judged = shown
            .iter()
            .filter(|series| !series.is_pale)
            .filter_map(|series| Some((series, self.verdict(series)?)));
        let mut label_rows: Vec<i32> = Vec::new();
        let is_wanted = |series: &Line, trend| match self.highlight(shown) {
            Some(id) => *id == series.id && trend != Trend::TooShort,
            None => matches!(trend, Trend::Growing | Trend::PossiblyGrowing),
        };
        let wanted: Vec<_> =
            judged.filter(|(series, verdict)| is_wanted(series, verdict.trend)).collect();
        // A total's floor only repeats that of its growing part.
        let has_part = wanted.iter().any(|(series, _)| !series.is_total);
        for (series, verdict) in
            wanted.into_iter().filter(|(series, _)| !(series.is_total && has_part)).take(MAX_FLOORS)
        {
            let Some([from, to]) = plot.clip(verdict.from, verdict.to) else { continue };
            let (middle, font) = (((from.0 + to.0) / 2, (from.1 + to.1) / 2), self.font(11.0));
            let is_pinned = from.1 == to.1
                && [plot.value.top, plot.value.bottom].contains(&to.1)
                && verdict.rate_per_s != 0.0;
            if is_pinned || label_rows.iter().any(|row| (row - middle.1).abs() < self.px(14.0)) {
                continue;
            }
            let colour =
                if verdict.trend == Trend::Growing { self.theme.alarm } else { self.theme.text };
            lines::add_dashed(drawing, [from, to], plot, colour);
            let label = match self.presentation.recording.clock.is_counter() {
                true => "floor".to_owned(),
                false => format!("floor {}", series.unit().format_rate(verdict.rate_per_s)),
            };
            let below = middle.1 + self.px(15.0);
            let y = if below > plot.value.bottom - self.px(6.0) {
                middle.1 - self.px(15.0)
            } else {
                below
            };
            self.add_label(
                drawing,
                &label,
                (middle.0.min(plot.time.right() - font.width(&label)), y),
                colour,
            );
            label_rows.push(middle.1);
        }
    }

    /// Gives the left edge of what it drew.
    fn add_peak(&self, drawing: &mut Drawing, shown: &[&Line], plot: &Plot) -> Option<i32> {
        let peaks =
            shown.iter().filter(|series| series.style != Style::Limit).filter_map(|series| {
                let index = series.points.peak(series.points.indexes(plot.time.range))?;
                Some((series, series.points.time(index), series.points.value(index)))
            });
        let highest = peaks.reduce(|best, next| if next.2 > best.2 { next } else { best });
        let (series, time, value) = highest.filter(|(_, _, value)| *value > 0.0)?;
        let (x, y, size) = (plot.time.x(time), plot.value.y(value) - self.px(3.0), self.px(4.0));
        drawing.add(
            Shape::Polygon(vec![(x, y), (x - size, y - 2 * size), (x + size + 1, y - 2 * size)]),
            self.theme.text,
        );
        let owner = if shown.len() > 1 && !series.is_total {
            format!(", {}", shorten(&series.label, 32))
        } else {
            String::new()
        };
        let label = format!(
            "peak{} {}{owner}",
            if self.view.zoom.is_some() { " in view" } else { "" },
            series.unit().format(value)
        );
        let reach = self.font(11.0).width(&label) + 2 * size;
        let fits_right = x + reach < plot.time.right();
        let (anchor, align) =
            if fits_right { (x + 2 * size, Align::Left) } else { (x - 2 * size, Align::Right) };
        drawing.text(&label, (anchor, y - size - 1), align, self.font(11.0), self.theme.text);
        Some(x - if fits_right { size } else { reach })
    }

    /// Text that stays legible over lines.
    fn add_label(&self, drawing: &mut Drawing, label: &str, (x, y): (i32, i32), colour: Colour) {
        let font = self.font(11.0);
        let backing =
            Rect::new(x - self.px(3.0), y - self.px(7.0), font.width(label), self.px(14.0));
        drawing.rect(backing, self.theme.background.faded(0.7));
        drawing.text(label, (x, y), Align::Left, font, colour);
    }
}
