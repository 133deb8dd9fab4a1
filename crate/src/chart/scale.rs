//! From times and values to pixels.

use crate::base::TimeRange;

/// `(value * times + plus) / over`. In wasm, 128 bits are slow, and only a trace of days needs
/// them.
#[inline(always)]
fn scaled(value: u64, times: u64, over: u64, plus: u64) -> u64 {
    if value >> 47 == 0 && times >> 16 == 0 {
        return (value * times + plus) / over;
    }
    ((u128::from(value) * u128::from(times) + u128::from(plus)) / u128::from(over)) as u64
}

#[derive(Clone, Copy)]
pub struct TimeScale {
    pub range: TimeRange,
    pub left: i32,
    pub columns: i32,
}

impl TimeScale {
    pub fn span(&self) -> i64 {
        (self.range.end - self.range.begin).max(1)
    }

    pub fn right(&self) -> i32 {
        self.left + self.columns
    }

    /// The pixel column of a time; the nearest one for a time outside the range.
    pub fn column(&self, time: i64) -> i32 {
        let offset = time.saturating_sub(self.range.begin).clamp(0, self.span());
        (scaled(offset as u64, self.columns as u64, self.span() as u64, 0) as i32)
            .min(self.columns - 1)
    }

    pub fn x(&self, time: i64) -> i32 {
        self.left + self.column(time)
    }

    /// The latest time that falls into a column.
    pub fn last_time(&self, column: i32) -> i64 {
        if column + 1 >= self.columns {
            return self.range.end;
        }
        let next = scaled(
            self.span() as u64,
            column as u64 + 1,
            self.columns as u64,
            self.columns as u64 - 1,
        );
        (self.range.begin + next as i64 - 1).min(self.range.end)
    }

    /// The same range in cells that are `width` pixels wide.
    pub fn coarser(&self, width: i32) -> Self {
        Self { columns: (self.columns / width).max(1), ..*self }
    }

    /// The left edge of one of `cells`' columns.
    pub fn cell_x(&self, cells: &Self, cell: i32) -> i32 {
        self.left + cell * self.columns / cells.columns
    }
}

#[derive(Clone, Copy)]
pub struct ValueScale {
    pub low: f64,
    pub high: f64,
    pub top: i32,
    pub bottom: i32,
}

impl ValueScale {
    pub fn y(&self, value: f64) -> i32 {
        // Halves, so that the difference of two huge floats stays finite.
        let share = (value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0);
        self.bottom - (share.clamp(0.0, 1.0) * f64::from(self.bottom - self.top) + 0.5) as i32
    }
}

/// A panel's plot area.
#[derive(Clone, Copy)]
pub struct Plot {
    pub time: TimeScale,
    pub value: ValueScale,
    /// Device pixels for each CSS pixel.
    pub scale: f64,
}

impl Plot {
    pub fn px(&self, css_pixels: f64) -> i32 {
        px(css_pixels, self.scale)
    }

    /// The part of a straight line that lies within the time range.
    pub fn clip(&self, from: (i64, f64), to: (i64, f64)) -> Option<[(i32, i32); 2]> {
        let range = self.time.range;
        let point = |(time, value): (i64, f64)| {
            let inside = time.clamp(range.begin, range.end);
            let slope = if inside == time { 0.0 } else { (to.1 - from.1) / (to.0 - from.0) as f64 };
            (self.time.x(inside), self.value.y(value + slope * (inside - time) as f64))
        };
        (from.0 <= range.end && to.0 >= range.begin).then(|| [point(from), point(to)])
    }
}

pub fn px(css_pixels: f64, scale: f64) -> i32 {
    ((css_pixels * scale).round() as i32).max(1)
}
