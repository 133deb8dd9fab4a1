//! All open panels as one picture that explains itself: titles, legends, units and, on request, the
//! verdict.

use super::drawing::{Align, Colour, Drawing, Font, Rect, Shape};
use super::names::wrap;
use super::scene::{RIGHT_MARGIN, Scene};
use crate::base::{code_spans, counted, shorten};
use crate::model::{Finding, Severity, Table};
use crate::present::sheet::{Sheet, range_words};
use crate::present::{Panel, Style};

const MARGIN: f64 = 16.0;
/// Past so many cards, findings are given by their headlines alone.
const DETAILED_CARDS: usize = 4;
/// These keep a picture within what a canvas can hold. What they leave out is said.
const MAX_FINDINGS: usize = 60;
const MAX_CHARACTERS: usize = 600;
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
        let mut drawn = scene.draw_panel(panel, scene.natural_height(panel, index == 0));
        scene.add_bands(&mut drawn);
        if index == 0 {
            sheet.drawing.append(scene.draw_note_flags());
        }
        sheet.drawing.append(drawn);
        sheet.drawing.append(scene.draw_axis(false));
    }
    sheet.key();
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

    /// Wraps it between `left` and `right`.
    fn block(&mut self, text: &str, (left, right): (i32, i32), font: Font, colour: Colour) {
        for line in wrap(&shorten(text, MAX_CHARACTERS), font, right - left) {
            let y = self.row(font.size * 3 / 2);
            self.drawing.text(line.trim_end(), (left, y), Align::Left, font, colour);
        }
    }

    fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        let margin = self.scene.px(MARGIN);
        self.block(text, (margin, self.scene.width - margin), font, colour);
    }

    fn heading(&mut self) {
        let Scene { presentation, view, theme, .. } = *self.scene;
        let name = &presentation.recording.name;
        self.paragraph(view.title.as_ref().unwrap_or(name), self.bold(18.0), theme.text);
        let file = view.title.as_ref().map_or(String::new(), |_| format!("{name}, "));
        let description = format!("{file}{}", presentation.description());
        self.paragraph(&description, self.scene.font(12.0), theme.muted);
        self.row(self.scene.px(2.0));
        if let Some((answer, _)) = presentation.all_clear() {
            self.statement(&answer.headline, &answer.detail, theme.text);
        }
        self.findings();
    }

    fn statement(&mut self, headline: &str, detail: &str, colour: Colour) {
        self.row(self.scene.px(4.0));
        self.paragraph(&plain(headline), self.bold(13.0), colour);
        if !detail.is_empty() {
            self.paragraph(&plain(detail), self.scene.font(12.0), self.scene.theme.text);
        }
    }

    /// Each cause has its place before any related finding does.
    fn findings(&mut self) {
        let (scene, theme) = (self.scene, self.scene.theme);
        let colour =
            |it: &Finding| if it.severity == Severity::Warning { theme.alarm } else { theme.text };
        let cards: Vec<Vec<&Finding>> = scene.presentation.cards().collect();
        let mut room = MAX_FINDINGS.saturating_sub(cards.len());
        for (index, card) in cards.iter().take(MAX_FINDINGS).enumerate() {
            let leader = &card[0].statement;
            let detail = if index < DETAILED_CARDS { &leader.detail } else { "" };
            self.statement(&leader.headline, detail, colour(card[0]));
            let edges = (scene.px(2.0 * MARGIN), scene.width - scene.px(MARGIN));
            for related in card[1..].iter().take(room) {
                let headline = plain(&related.statement.headline);
                self.block(&headline, edges, scene.font(12.0), colour(related));
            }
            room = room.saturating_sub(card.len() - 1);
        }
        if let more @ 1.. = cards.iter().map(Vec::len).sum::<usize>().saturating_sub(MAX_FINDINGS) {
            let rest = format!("and {}, which the report lists", counted(more, "more finding"));
            self.paragraph(&rest, scene.font(12.0), theme.muted);
        }
    }

    /// Under the panels: which time they show, and what is marked on them.
    fn key(&mut self) {
        let (scene, font) = (self.scene, self.scene.font(12.0));
        let clock = scene.presentation.recording.clock;
        if scene.range() != scene.whole() {
            let [part, whole] = [scene.range(), scene.whole()].map(|it| range_words(it, clock));
            let words =
                format!("The charts show {part}. The findings are of the whole trace, {whole}.");
            self.paragraph(&words, font, scene.theme.muted);
        }
        if let Some(range) = scene.presentation.selection() {
            let words = format!("Selected range, shaded: {}.", range_words(range, clock));
            self.paragraph(&words, font, scene.theme.hue(0));
        }
        for (note, number) in scene.view.notes.iter().zip(1..) {
            self.paragraph(
                &format!("Note {number}, {}", note.caption(clock)),
                font,
                scene.theme.note,
            );
        }
    }

    /// The names of a panel's lines; and of its lanes, where the gutter cuts any.
    fn legend_entries(&self, panel: &'a Panel) -> Vec<(&'a str, Colour, Style)> {
        let scene = self.scene;
        let room = scene.font(11.0).characters_in(scene.px(scene.gutter() - 10.0));
        if panel.lanes.iter().any(|lane| lane.name.chars().count() > room) {
            let lanes = panel.lanes.iter().enumerate();
            return lanes.map(|(row, it)| (&*it.name, scene.theme.hue(row), Style::Line)).collect();
        }
        let lines = if scene.is_heat_map(panel) { Vec::new() } else { scene.shown_series(panel) };
        lines.into_iter().map(|line| (&*line.label, scene.colour(line), line.style)).collect()
    }

    fn legend(&mut self, panel: &'a Panel) {
        let (scene, font, bold) = (self.scene, self.scene.font(11.0), self.bold(13.0));
        let (margin, indent) = (scene.px(MARGIN), scene.px(17.0));
        self.row(scene.px(8.0));
        self.paragraph(&panel.title, bold, scene.theme.text);
        let mut y = self.drawing.height - bold.size * 3 / 4;
        let mut x = margin + scene.px(24.0) + bold.width(&panel.title);
        for (label, colour, style) in self.legend_entries(panel) {
            let label = shorten(label, MAX_CHARACTERS);
            let width = 2 * indent + font.width(&label);
            if x + width > scene.width {
                (x, y) = (margin, self.row(scene.px(16.0)));
            }
            let dashes: &[(f64, f64)] =
                if style == Style::Limit { &[(0.0, 4.0), (8.0, 4.0)] } else { &[(0.0, 12.0)] };
            let dash = |&(start, length): &(f64, f64)| {
                Rect::new(x + scene.px(start), y - scene.px(2.0), scene.px(length), scene.px(4.0))
            };
            self.drawing.add(Shape::Rects(dashes.iter().map(dash).collect()), colour);
            for (index, line) in wrap(&label, font, scene.width - x - 2 * indent).iter().enumerate()
            {
                if index > 0 {
                    y = self.row(scene.px(16.0));
                }
                self.drawing.text(line, (x + indent, y), Align::Left, font, scene.theme.text);
            }
            x += width;
        }
        let left_out = (0..panel.lines.len())
            .filter(|&index| !panel.lines[index].is_hidden && !scene.is_shown(panel, index));
        if let count @ 1.. = left_out.count() {
            let words = format!("{} not drawn", counted(count, "more line"));
            self.paragraph(&words, font, scene.theme.muted);
        }
    }

    /// Ranked bars, two tables side by side.
    fn rankings(&mut self) {
        let (scene, presentation) = (self.scene, self.scene.presentation);
        let (settings, selection) = (&presentation.settings, presentation.selection());
        let sheet = |table: &Table| {
            let rows = table.rows(settings.range);
            let mut sheet = Sheet::top(table, &*rows, settings.top.min(MAX_BARS));
            if sheet.bars.len() < rows.count() {
                sheet.footer = Some(format!(
                    "The top {} of {}",
                    sheet.bars.len(),
                    counted(rows.count(), "row")
                ));
            }
            if selection.is_some() && !table.follows_range {
                sheet.title += ", whole trace";
            }
            sheet.covering(selection.filter(|_| table.follows_range), presentation.recording.clock)
        };
        let ranked = presentation.tables.iter().filter(|table| table.bars.is_some());
        let sheets: Vec<Sheet> = ranked.map(sheet).filter(|it| !it.bars.is_empty()).collect();
        for pair in sheets.chunks(2) {
            let (top, mut bottom) = (self.drawing.height + scene.px(14.0), 0);
            let share = scene.width / pair.len() as i32;
            for (side, sheet) in (0..).zip(pair) {
                self.drawing.height = top;
                let left = side * share + scene.px(MARGIN);
                self.bars(sheet, left, share - scene.px(MARGIN + RIGHT_MARGIN));
                bottom = bottom.max(self.drawing.height);
            }
            self.drawing.height = bottom;
        }
    }

    fn bars(&mut self, sheet: &Sheet, left: i32, width: i32) {
        let (scene, font, ink) = (self.scene, self.scene.font(11.0), self.scene.theme.text);
        self.block(&sheet.title, (left, left + width), self.bold(13.0), ink);
        let widest = sheet.bars.iter().map(|(name, ..)| font.width(name)).max().unwrap_or(0);
        let names = (widest + scene.px(12.0)).min(width * 3 / 5);
        let room = f64::from(width - names - scene.px(80.0));
        let (least, most) =
            sheet.bars.iter().fold((0.0_f64, f64::MIN_POSITIVE), |(least, most), bar| {
                (least.min(bar.2), most.max(bar.2))
            });
        let x = |share: f64| left + names + ((share - least) / (most - least) * room) as i32;
        for (name, figure, share) in &sheet.bars {
            let y = self.drawing.height + font.size * 3 / 4;
            self.block(name, (left, left + names), font, ink);
            let (from, to) = (x(share.min(0.0)), x(share.max(0.0)));
            let bar = Rect::new(from, y - scene.px(5.0), (to - from).max(1), scene.px(11.0));
            self.drawing.rect(bar, scene.theme.hue(usize::from(*share < 0.0)));
            self.drawing.text(figure, (left + width, y), Align::Right, font, ink);
        }
        if let Some(footer) = &sheet.footer {
            self.block(footer, (left, left + width), font, scene.theme.muted);
        }
    }
}

fn plain(sentence: &str) -> String {
    code_spans(sentence).map(|(piece, _)| piece).collect()
}
