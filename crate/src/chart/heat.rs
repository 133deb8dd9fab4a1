//! Many loads as a heat map: a row for each series, darker where its highest value is higher.

use super::decimate::buckets;
use super::drawing::{Align, Drawing, Rect, Shape};
use super::names::fit_names;
use super::scale::Plot;
use super::scene::Scene;
use crate::present::Line;

const SHADES: usize = 10;
/// Cells widen so that a frame has no more than this many.
const MAX_CELLS: i32 = 24_000;

impl Scene<'_> {
    pub(super) fn add_heat_map(&self, drawing: &mut Drawing, shown: &[&Line], plot: &Plot) {
        let (rows, height) = (shown.len() as i32, plot.value.bottom - plot.value.top);
        let cells = plot.time.coarser((plot.time.columns * rows / MAX_CELLS).max(self.px(2.0)));
        let mut shades: [Vec<Rect>; SHADES + 1] = Default::default();
        let (font, mut free_from) = (self.font(11.0), 0);
        let names = shown.iter().map(|series| series.label.as_str());
        let labels = fit_names(names, font.characters_in(plot.time.left - self.px(10.0)));
        for (row, series) in (0..).zip(shown) {
            let [top, bottom] = [row, row + 1].map(|row| plot.value.top + row * height / rows);
            let mut fill = |from: i32, to: i32, percent: f64| {
                let [left, right] = [from, to].map(|cell| plot.time.cell_x(&cells, cell));
                let shade = ((percent / 100.0 * SHADES as f64).ceil() as usize).min(SHADES);
                Rect { left, top, right, bottom }.extend(&mut shades[shade]);
            };
            // A load describes the time since the sample before it.
            let visible = series.points.indexes(plot.time.range);
            let mut filled = (visible.start > 0).then_some(0);
            for bucket in buckets(&series.points, &cells) {
                fill(filled.unwrap_or(bucket.column), bucket.column + 1, bucket.max);
                filled = Some(bucket.column + 1);
            }
            if let Some(from) = filled.filter(|_| visible.end < series.points.len()) {
                fill(from, cells.columns, series.points.value(visible.end));
            }
            if top >= free_from {
                drawing.text(
                    &labels[row as usize],
                    (plot.time.left - self.px(8.0), (top + bottom) / 2),
                    Align::Right,
                    font,
                    self.theme.muted,
                );
                free_from = top + self.px(15.0);
            }
        }
        let shade_ink = |shade: usize| {
            self.theme
                .hue(0)
                .faded(shade.max(1) as f32 / SHADES as f32 - if shade == 0 { 0.07 } else { 0.0 })
        };
        for (shade, rects) in shades.into_iter().enumerate() {
            drawing.add(Shape::Rects(rects), shade_ink(shade));
        }
        let (swatch, middle) = (self.px(9.0), plot.value.top / 2);
        let left = plot.time.right() - self.px(40.0) - swatch * (SHADES as i32 + 1);
        for shade in 0..=SHADES {
            drawing.rect(
                Rect::new(left + swatch * shade as i32, middle - swatch / 2, swatch, swatch),
                shade_ink(shade),
            );
        }
        drawing.text(
            "highest load: 0%",
            (left - self.px(5.0), middle),
            Align::Right,
            font,
            self.theme.muted,
        );
        drawing.text("100%", (plot.time.right(), middle), Align::Right, font, self.theme.muted);
    }
}
