//! A [`Scene`] lays charts out as a [`Drawing`]: plain shapes in device pixels, which any plotters
//! backend can paint.

mod axis;
mod bands;
mod decimate;
mod dots;
mod drawing;
mod heat;
mod lanes;
mod lines;
mod names;
mod notes;
mod paint;
mod palette;
mod panel;
mod picture;
mod probe;
mod scale;
mod scene;
mod ticks;

pub use drawing::Drawing;
#[cfg(target_arch = "wasm32")]
pub use drawing::{Colour, Rect};
pub use names::fit_names;
pub use paint::to_svg;
#[cfg(target_arch = "wasm32")]
pub use paint::{Surface, paint};
pub use picture::{Caption, picture};
pub use probe::Pointer;
#[cfg(test)]
pub use probe::Readout;
pub use scene::{Scene, View};
