//! Paints a drawing through a plotters backend: a canvas on the page, SVG for files.

use super::drawing::{Align, Colour, Drawing, Font, Point, Rect, Shape};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, FontFamily, FontStyle,
};
use plotters_svg::SVGBackend;
use std::convert::Infallible;

/// A backend, and the quickest way that it has to fill thousands of rectangles.
pub trait Surface {
    type Backend: DrawingBackend;
    /// What the backend divides a font's size by.
    const FONT_FACTOR: f64;

    fn backend(&mut self) -> &mut Self::Backend;
    fn fill(&mut self, rects: &[Rect], is_band: bool, colour: Colour, top: i32);
}

/// Neither backend can fail to draw, so their results are dropped.
pub fn paint<S: Surface>(drawing: &Drawing, surface: &mut S) {
    for &(ref shape, colour, top) in &drawing.shapes {
        let lowered = |&(x, y): &Point| (x, y + top);
        match shape {
            Shape::Rects(rects) => surface.fill(rects, false, colour, top),
            Shape::Band(rects) => surface.fill(rects, true, colour, top),
            Shape::Stroke(points, width) => {
                drop(surface.backend().draw_path(points.iter().map(lowered), &Pen(colour, *width)))
            }
            Shape::Polygon(points) => {
                drop(surface.backend().fill_polygon(points.iter().map(lowered), &Pen(colour, 0)))
            }
            Shape::Text(text, at, align, font) => {
                let style =
                    Lettering { colour, align: *align, font: *font, factor: S::FONT_FACTOR };
                drop(surface.backend().draw_text(text, &style, lowered(at)));
            }
        }
    }
}

pub fn to_svg(drawing: &Drawing) -> String {
    let mut svg = String::new();
    paint(
        drawing,
        &mut SVGBackend::with_string(&mut svg, (drawing.width as u32, drawing.height as u32)),
    );
    svg
}

impl Surface for SVGBackend<'_> {
    type Backend = Self;
    const FONT_FACTOR: f64 = 1.24;

    fn backend(&mut self) -> &mut Self {
        self
    }

    fn fill(&mut self, rects: &[Rect], is_band: bool, colour: Colour, top: i32) {
        for run in rects.chunk_by(|left, right| is_band && left.right == right.left) {
            let upper = run.iter().flat_map(|rect| [(rect.left, rect.top), (rect.right, rect.top)]);
            let lower = run
                .iter()
                .rev()
                .flat_map(|rect| [(rect.right, rect.bottom), (rect.left, rect.bottom)]);
            let mut outline: Vec<Point> = upper.chain(lower).map(|(x, y)| (x, y + top)).collect();
            outline.dedup();
            drop(self.fill_polygon(outline, &Pen(colour, 0)));
        }
    }
}

struct Pen(Colour, u32);

impl BackendStyle for Pen {
    fn color(&self) -> BackendColor {
        let [_, red, green, blue] = self.0.0.to_be_bytes();
        BackendColor {
            alpha: (f64::from(self.0.1) * 100.0).round() / 100.0,
            rgb: (red, green, blue),
        }
    }

    fn stroke_width(&self) -> u32 {
        self.1
    }
}

struct Lettering {
    colour: Colour,
    align: Align,
    font: Font,
    factor: f64,
}

impl BackendTextStyle for Lettering {
    type FontError = Infallible;

    fn color(&self) -> BackendColor {
        Pen(self.colour, 0).color()
    }

    fn size(&self) -> f64 {
        f64::from(self.font.size) * self.factor
    }

    fn style(&self) -> FontStyle {
        if self.font.is_bold { FontStyle::Bold } else { FontStyle::Normal }
    }

    fn anchor(&self) -> Pos {
        let across = match self.align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        Pos::new(across, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name("system-ui, sans-serif")
    }

    fn layout_box(&self, text: &str) -> Result<(Point, Point), Infallible> {
        Ok(((0, 0), (self.font.width(text), self.font.size)))
    }

    /// Only bitmap backends ask a style for a text's pixels; canvas and SVG set text themselves.
    fn draw<E, F: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        _: &str,
        _: Point,
        _: F,
    ) -> Result<Result<(), E>, Infallible> {
        Ok(Ok(()))
    }
}
