//! Runs on the main thread: paints what a worker drew.

use crate::chart::{self, Colour, Drawing, Rect, Surface};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

struct Canvas {
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
}

impl Surface for Canvas {
    type Backend = CanvasBackend;
    const FONT_FACTOR: f64 = 1.0;

    fn backend(&mut self) -> &mut CanvasBackend {
        &mut self.backend
    }

    /// The backend would format and parse the colour again for each rectangle.
    fn fill(&mut self, rects: &[Rect], _is_band: bool, colour: Colour, top: i32) {
        self.context.set_fill_style_str(&colour.css());
        for rect in rects {
            let (width, height) = (rect.right - rect.left, rect.bottom - rect.top);
            self.context.fill_rect(
                rect.left.into(),
                (rect.top + top).into(),
                width.into(),
                height.into(),
            );
        }
    }
}

/// Sizes the canvas to fit.
#[wasm_bindgen]
pub fn paint(drawing: &[u8], canvas: HtmlCanvasElement) -> Result<(), JsError> {
    let drawing: Drawing = postcard::from_bytes(drawing)?;
    if (canvas.width(), canvas.height()) != (drawing.width as u32, drawing.height as u32) {
        canvas.set_width(drawing.width as u32);
        canvas.set_height(drawing.height as u32);
    }
    let context = canvas
        .get_context("2d")
        .ok()
        .flatten()
        .map(JsCast::unchecked_into::<CanvasRenderingContext2d>);
    let (context, backend) = context
        .zip(CanvasBackend::with_canvas_object(canvas))
        .ok_or_else(|| JsError::new("there is no 2D canvas"))?;
    context.clear_rect(0.0, 0.0, drawing.width.into(), drawing.height.into());
    context.set_line_join("round");
    chart::paint(&drawing, &mut Canvas { backend, context });
    Ok(())
}
