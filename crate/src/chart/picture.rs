//! All open panels as one picture that explains itself: titles, legends, units and, on request, the
//! verdict.

use super::drawing::{Align, Colour, Drawing, Font, Rect, Shape};
use super::scene::{RIGHT_MARGIN, Scene};
use crate::base::{counted, shorten};
use crate::model::Severity;
use crate::present::Panel;
use crate::present::sheet::Sheet;

const MARGIN: f64 = 16.0;
const MAX_CARDS: usize = 4;
const MAX_BARS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caption {
    /// The title, file name, findings and ranked bars are in the picture.
    Included,
    /// A document around the picture has them.
    Elsewhere,
}

pub fn picture(scene: &Scene<'_>, caption: Caption) -> Drawing {
    let mut sheet = Layout { scene, drawing: Drawing::new(scene.width, scene.px(8.0)) };
    if caption == Caption::Included {
        sheet.heading();
    }
    for (index, panel) in scene.open_panels().enumerate() {
        sheet.legend(panel);
        sheet.drawing.append(scene.draw_panel(panel, scene.natural_height(panel, index == 0)));
        sheet.drawing.append(scene.draw_axis(false));
    }
    if caption == Caption::Included && scene.presentation.settings.metrics.is_empty() {
        sheet.rankings();
    }
    let mut picture = Drawing::new(scene.width, 0);
    picture.rect(
        Rect::new(0, 0, scene.width, sheet.drawing.height + scene.px(10.0)),
        scene.theme.background,
    );
    picture.append(sheet.drawing);
    picture.height += scene.px(10.0);
    picture
}

/// Fills a drawing from the top down.
struct Layout<'a, 'b> {
    scene: &'b Scene<'a>,
    drawing: Drawing,
}

impl<'a> Layout<'a, '_> {
    fn bold(&self, css_size: f64) -> Font {
        Font { is_bold: true, ..self.scene.font(css_size) }
    }

    /// Adds a row of this height and gives its middle.
    fn row(&mut self, height: i32) -> i32 {
        self.drawing.height += height;
        self.drawing.height - height / 2
    }

    fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        let margin = self.scene.px(MARGIN);
        let room = font.characters_in(self.drawing.width - 2 * margin);
        let mut lines = vec![String::new()];
        for word in text.split(' ').map(|word| shorten(word, room)) {
            match lines
                .last_mut()
                .filter(|line| line.chars().count() + word.chars().count() <= room)
            {
                Some(line) => *line += &format!("{word} "),
                None => lines.push(format!("{word} ")),
            }
        }
        for line in lines {
            let y = self.row(font.size * 3 / 2);
            self.drawing.text(line.trim_end(), (margin, y), Align::Left, font, colour);
        }
    }

    fn heading(&mut self) {
        let Scene { presentation, view, theme, .. } = *self.scene;
        let name = shorten(&presentation.recording.name, 120);
        self.paragraph(
            &shorten(view.title.as_deref().unwrap_or(&name), 200),
            self.bold(18.0),
            theme.text,
        );
        let file = view.title.as_ref().map_or(String::new(), |_| format!("{name}, "));
        self.paragraph(
            &format!("{file}{}", presentation.description()),
            self.scene.font(12.0),
            theme.muted,
        );
        self.row(self.scene.px(6.0));
        if let Some((verdict, _)) = presentation.all_clear() {
            self.paragraph(&verdict.to_string(), self.scene.font(13.0), theme.text);
        }
        for finding in presentation.cards().take(MAX_CARDS).map(|card| card[0]) {
            let colour =
                if finding.severity == Severity::Warning { theme.alarm } else { theme.text };
            self.paragraph(
                &shorten(&finding.statement.to_string(), 400),
                self.scene.font(13.0),
                colour,
            );
        }
    }

    fn legend(&mut self, panel: &'a Panel) {
        let (scene, font, title) = (self.scene, self.scene.font(11.0), shorten(&panel.title, 90));
        self.row(scene.px(8.0));
        let mut y = self.row(scene.px(18.0));
        self.drawing.text(
            &title,
            (scene.px(MARGIN), y),
            Align::Left,
            self.bold(13.0),
            scene.theme.text,
        );
        let mut x = scene.px(MARGIN + 14.0) + self.bold(13.0).width(&title);
        for series in if scene.is_heat_map(panel) { Vec::new() } else { scene.shown_series(panel) }
        {
            let label = shorten(&series.label, 48);
            let width = scene.px(34.0) + font.width(&label);
            if x + width > scene.width {
                (x, y) = (scene.px(MARGIN), self.row(scene.px(16.0)));
            }
            let dashes: &[(f64, f64)] = if series.style == crate::present::Style::Limit {
                &[(0.0, 4.0), (8.0, 4.0)]
            } else {
                &[(0.0, 12.0)]
            };
            let dash = |&(start, length): &(f64, f64)| {
                Rect::new(x + scene.px(start), y - scene.px(2.0), scene.px(length), scene.px(4.0))
            };
            self.drawing.add(Shape::Rects(dashes.iter().map(dash).collect()), scene.colour(series));
            self.drawing.text(&label, (x + scene.px(17.0), y), Align::Left, font, scene.theme.text);
            x += width;
        }
        let left_out = (0..panel.lines.len())
            .filter(|&index| !panel.lines[index].is_hidden && !scene.is_shown(panel, index));
        if let count @ 1.. = left_out.count() {
            self.paragraph(
                &format!("{} not drawn", counted(count, "more line")),
                font,
                scene.theme.muted,
            );
        }
    }

    /// Ranked bars, two tables side by side.
    fn rankings(&mut self) {
        let (scene, settings) = (self.scene, &self.scene.presentation.settings);
        let ranked = scene.presentation.tables.iter().filter(|table| table.bars.is_some());
        let sheets = ranked.map(|table| {
            Sheet::top(table, &*table.rows(settings.range), settings.top.min(MAX_BARS))
        });
        let sheets: Vec<Sheet> = sheets.filter(|sheet| !sheet.bars.is_empty()).collect();
        for pair in sheets.chunks(2) {
            let (top, mut bottom) = (self.drawing.height + scene.px(14.0), 0);
            for (side, sheet) in (0..).zip(pair) {
                self.drawing.height = top;
                self.bars(
                    sheet,
                    side * scene.width / 2 + scene.px(MARGIN),
                    scene.width / 2 - scene.px(MARGIN + RIGHT_MARGIN),
                );
                bottom = bottom.max(self.drawing.height);
            }
            self.drawing.height = bottom;
        }
    }

    fn bars(&mut self, sheet: &Sheet, left: i32, width: i32) {
        let (scene, font) = (self.scene, self.scene.font(11.0));
        let y = self.row(scene.px(22.0));
        self.drawing.text(
            &shorten(&sheet.title, self.bold(13.0).characters_in(width)),
            (left, y),
            Align::Left,
            self.bold(13.0),
            scene.theme.text,
        );
        let (names, room) = (width * 9 / 20, f64::from(width * 11 / 20 - scene.px(80.0)));
        let (least, most) =
            sheet.bars.iter().fold((0.0_f64, f64::MIN_POSITIVE), |(least, most), bar| {
                (least.min(bar.2), most.max(bar.2))
            });
        let x = |share: f64| left + names + ((share - least) / (most - least) * room) as i32;
        for (name, figure, share) in &sheet.bars {
            let y = self.row(scene.px(17.0));
            self.drawing.text(
                &shorten(name, font.characters_in(names)),
                (left, y),
                Align::Left,
                font,
                scene.theme.text,
            );
            let (from, to) = (x(share.min(0.0)), x(share.max(0.0)));
            let bar = Rect::new(from, y - scene.px(5.0), (to - from).max(1), scene.px(11.0));
            self.drawing.rect(bar, scene.theme.hue(usize::from(*share < 0.0)));
            self.drawing.text(figure, (left + width, y), Align::Right, font, scene.theme.text);
        }
    }
}
