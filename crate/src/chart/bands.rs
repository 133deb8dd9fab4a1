//! Marks the selected range and the notes in a picture. The page lays its own marks over the
//! canvases.

use super::drawing::{Align, Colour, Drawing, Font, Rect};
use super::scene::Scene;
use crate::base::TimeRange;

const FLAG_ROW: f64 = 17.0;

impl Scene<'_> {
    /// The first and the last pixel of the part that is in view.
    fn edges_of(&self, range: TimeRange) -> Option<(i32, i32)> {
        let time = self.time_scale(self.range());
        let (begin, end) = (range.begin.max(time.range.begin), range.end.min(time.range.end));
        (begin <= end).then(|| (time.x(begin), time.x(end)))
    }

    fn add_band(&self, panel: &mut Drawing, range: TimeRange, colour: Colour) {
        let Some((left, right)) = self.edges_of(range) else { return };
        panel.rect(Rect::new(left, 0, right - left, panel.height), colour.faded(0.1));
        for x in [left, right] {
            panel.rect(Rect::new(x, 0, self.px(1.0), panel.height), colour.faded(0.7));
        }
    }

    /// Marks the selected range and each note on a drawn panel.
    pub(super) fn add_bands(&self, panel: &mut Drawing) {
        if let Some(range) = self.presentation.selection() {
            self.add_band(panel, range, self.theme.hue(0));
        }
        for note in &self.view.notes {
            self.add_band(panel, note.range(), self.theme.note);
        }
    }

    /// A row to stand above a panel, with each note's number at its time.
    pub(super) fn draw_note_flags(&self) -> Drawing {
        let (mut flags, mut free_from) = (Drawing::new(self.width, 0), 0);
        let font = Font { is_bold: true, ..self.font(11.0) };
        for (note, number) in self.view.notes.iter().zip(1..) {
            let Some((x, _)) = self.edges_of(note.range()) else { continue };
            let label = format!("{number}");
            let width = font.width(&label) + self.px(8.0);
            let left = x.max(free_from).min(self.width - width);
            flags.height = self.px(FLAG_ROW);
            flags.rect(Rect::new(left, 0, width, flags.height), self.theme.note);
            let middle = (left + width / 2, flags.height / 2);
            flags.text(&label, middle, Align::Centre, font, self.theme.background);
            free_from = left + width + self.px(1.0);
        }
        flags
    }
}
