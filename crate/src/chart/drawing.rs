//! Shapes in device pixels. The page's worker sends them to the main thread to be painted.

use serde::{Deserialize, Serialize};

pub type Point = (i32, i32);

/// `0xRRGGBB` and an opacity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Colour(pub u32, pub f32);

impl Colour {
    pub const fn solid(rgb: u32) -> Self {
        Self(rgb, 1.0)
    }

    pub fn faded(self, factor: f32) -> Self {
        Self(self.0, self.1 * factor)
    }

    pub fn css(self) -> String {
        format!("#{:06x}{:02x}", self.0, (self.1 * 255.0).round() as u8)
    }
}

/// The right and bottom edges are not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn square((x, y): Point, side: i32) -> Self {
        Self::new(x - side / 2, y - side / 2, side, side)
    }

    /// Adds itself to `rects`, by widening the last one if it continues that.
    pub fn extend(self, rects: &mut Vec<Self>) {
        match rects.last_mut() {
            Some(last)
                if (last.right, last.top, last.bottom) == (self.left, self.top, self.bottom) =>
            {
                last.right = self.right
            }
            _ => rects.push(self),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Font {
    pub size: i32,
    pub is_bold: bool,
}

impl Font {
    /// A generous estimate: measuring needs a DOM, which a worker lacks.
    pub fn width(self, text: &str) -> i32 {
        let ems: f64 =
            text.chars().map(|character| if character < '\u{2e80}' { 0.6 } else { 1.0 }).sum();
        (ems * f64::from(self.size) * if self.is_bold { 1.1 } else { 1.0 }).ceil() as i32
    }

    pub fn characters_in(self, width: i32) -> usize {
        (width.max(0) * 10 / self.width("0000000000").max(1)) as usize
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Shape {
    Rects(Vec<Rect>),
    /// Rectangles side by side from left to right, which make one outline wherever they touch.
    Band(Vec<Rect>),
    Stroke(Vec<Point>, u32),
    Polygon(Vec<Point>),
    /// The point is at the text's middle height.
    Text(String, Point, Align, Font),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Drawing {
    pub width: i32,
    pub height: i32,
    /// Each with its distance from the top, in painting order.
    pub shapes: Vec<(Shape, Colour, i32)>,
}

impl Drawing {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, shapes: Vec::new() }
    }

    pub fn add(&mut self, shape: Shape, colour: Colour) {
        self.shapes.push((shape, colour, 0));
    }

    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        self.add(Shape::Rects(vec![rect]), colour);
    }

    pub fn text(&mut self, text: &str, at: Point, align: Align, font: Font, colour: Colour) {
        self.add(Shape::Text(crate::base::printable(text), at, align, font), colour);
    }

    /// Puts `other` below what is there.
    pub fn append(&mut self, other: Self) {
        self.shapes.extend(
            other.shapes.into_iter().map(|(shape, colour, top)| (shape, colour, top + self.height)),
        );
        self.height += other.height;
    }
}
