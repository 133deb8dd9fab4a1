//! Which panels and series of a trace are on show, over which time, in which colours.

use super::drawing::{Colour, Font};
use super::notes::Note;
use super::palette::{self, Theme};
use super::scale::{TimeScale, px};
use crate::analysis::{Trend, Verdict};
use crate::base::{Clock, TimeRange, Unit};
use crate::present::Presentation;
use crate::present::{Line, Panel};
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// More lines than this cannot be told apart; the rest are off until the user turns them on.
const MAX_LINES: usize = 40;
const MAX_SUSPECTS: usize = 12;
/// More loads than this are drawn as rows of a heat map.
const MAX_LOAD_LINES: usize = 16;
const MAX_HEAT_ROWS: usize = 512;
pub const RIGHT_MARGIN: f64 = 14.0;

/// How the user is looking at a trace, beyond the options.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct View {
    /// In nanoseconds, as JavaScript holds them.
    pub zoom: Option<(f64, f64)>,
    /// The ids of series that the user turned off and on.
    pub hide: Vec<String>,
    pub show: Vec<String>,
    pub group: Option<String>,
    /// Value axes start at the least value in view, not at zero.
    pub fit: bool,
    pub dark: bool,
    pub title: Option<String>,
    pub notes: Vec<Note>,
    /// The id of a series to bring out by fading the others.
    pub highlight: Option<String>,
    /// In a frame of a gesture, soon to be replaced, dense series are drawn in columns of this many
    /// pixels. Else 0.
    pub draft_column: u8,
}

pub struct Scene<'a> {
    pub presentation: &'a Presentation,
    pub view: &'a View,
    pub theme: &'static Theme,
    /// In device pixels.
    pub width: i32,
    /// Device pixels for each CSS pixel.
    pub scale: f64,
    colours: FxHashMap<&'a str, Colour>,
    choices: FxHashMap<&'a str, bool>,
    /// The series that the first findings name. They are drawn however many lie before them.
    suspects: Vec<&'a str>,
}

impl<'a> Scene<'a> {
    pub fn new(presentation: &'a Presentation, view: &'a View, css_width: f64, scale: f64) -> Self {
        let theme = if view.dark { &palette::DARK } else { &palette::LIGHT };
        let (on, off) = (
            view.show.iter().map(|id| (id.as_str(), true)),
            view.hide.iter().map(|id| (id.as_str(), false)),
        );
        let (colours, width) =
            (palette::series_colours(&presentation.panels, theme), px(css_width, scale));
        let named = presentation.findings.iter().filter_map(|finding| finding.series.as_deref());
        let suspects = named.take(MAX_SUSPECTS).collect();
        Self {
            presentation,
            view,
            theme,
            width,
            scale,
            colours,
            choices: on.chain(off).collect(),
            suspects,
        }
    }

    pub fn px(&self, css_pixels: f64) -> i32 {
        px(css_pixels, self.scale)
    }

    pub fn font(&self, css_size: f64) -> Font {
        Font { size: self.px(css_size), is_bold: false }
    }

    /// The width left of the plots, in CSS pixels. Lanes have their names there.
    pub fn gutter(&self) -> f64 {
        if self.presentation.panels.iter().any(|panel| !panel.lanes.is_empty()) {
            124.0
        } else {
            80.0
        }
    }

    pub fn whole(&self) -> TimeRange {
        TimeRange { begin: 0, end: self.presentation.recording.duration_ns.unwrap_or(0).max(1) }
    }

    pub fn range(&self) -> TimeRange {
        let whole = self.whole();
        self.view.zoom.map_or(whole, |(begin, end)| {
            let begin = (begin as i64).clamp(0, whole.end - 1);
            TimeRange { begin, end: (end as i64).clamp(begin + 1, whole.end) }
        })
    }

    pub fn time_scale(&self, range: TimeRange) -> TimeScale {
        let left = self.px(self.gutter());
        TimeScale { range, left, columns: (self.width - left - self.px(RIGHT_MARGIN)).max(1) }
    }

    /// The time of time zero, if the user asked for clock time and the trace has it.
    pub fn epoch(&self) -> Option<i64> {
        match self.presentation.recording.clock {
            Clock::Epoch(epoch) if self.presentation.settings.clock => Some(epoch),
            _ => None,
        }
    }

    pub fn panel_of(&self, series_id: &str) -> Option<&'a Panel> {
        self.presentation
            .panels
            .iter()
            .find(|panel| panel.lines.iter().any(|series| series.id == series_id))
    }

    /// The user's choice; else that of the first finding that has one; else the format's first.
    pub fn group(&self) -> Option<&'a str> {
        let groups = &self.presentation.groups;
        let known = |id: &str| groups.iter().find(|group| group.id == id);
        let of_finding =
            || self.suspects.iter().find_map(|id| known(self.panel_of(id)?.group.as_ref()?));
        self.view
            .group
            .as_deref()
            .and_then(known)
            .or_else(of_finding)
            .or(groups.first())
            .map(|group| group.id.as_str())
    }

    /// The group's panels in the user's order, each with whether it is open.
    pub fn panels(&self) -> Vec<(&'a Panel, bool)> {
        let (group, metrics) = (self.group(), &self.presentation.settings.metrics);
        let place = |panel: &Panel| {
            let names = [&panel.id, &panel.view_key(), panel.metric()];
            metrics.iter().position(|metric| names.contains(&metric.as_str()))
        };
        let in_group = self
            .presentation
            .panels
            .iter()
            .filter(|panel| panel.group.is_none() || panel.group.as_deref() == group);
        let is_open = |panel: &Panel| {
            if metrics.is_empty() { !panel.is_hidden } else { place(panel).is_some() }
        };
        let mut panels: Vec<(&Panel, bool)> =
            in_group.map(|panel| (panel, is_open(panel))).collect();
        panels.sort_by_key(|(panel, is_open)| (!is_open, place(panel)));
        // Unless the user chose an order, the evidence for the first finding is on the first
        // screen.
        let found = self
            .presentation
            .cards()
            .next()
            .and_then(|card| self.panel_of(card[0].series.as_ref()?));
        let position = panels.iter().position(|(panel, is_open)| {
            *is_open && found.is_some_and(|found| found.id == panel.id)
        });
        if let Some(position @ 2..) = position.filter(|_| metrics.is_empty()) {
            panels[..=position].rotate_right(1);
        }
        panels
    }

    pub fn open_panels(&self) -> impl Iterator<Item = &'a Panel> {
        self.panels().into_iter().filter_map(|(panel, is_open)| is_open.then_some(panel))
    }

    pub fn is_shown(&self, panel: &Panel, index: usize) -> bool {
        let (series, most) = (
            &panel.lines[index],
            if panel.unit == Unit::Percent { MAX_HEAT_ROWS } else { MAX_LINES },
        );
        let by_default =
            || !series.is_hidden && (index < most || self.suspects.contains(&series.id.as_str()));
        self.choices.get(series.id.as_str()).copied().unwrap_or_else(by_default)
    }

    pub fn shown_series(&self, panel: &'a Panel) -> Vec<&'a Line> {
        (0..panel.lines.len())
            .filter(|&index| self.is_shown(panel, index))
            .map(|index| &panel.lines[index])
            .collect()
    }

    pub fn is_heat_map(&self, panel: &'a Panel) -> bool {
        panel.unit == Unit::Percent && self.shown_series(panel).len() > MAX_LOAD_LINES
    }

    pub fn colour(&self, series: &Line) -> Colour {
        self.colours.get(series.id.as_str()).copied().unwrap_or(self.theme.muted)
    }

    pub fn verdict(&self, series: &Line) -> Option<&'a Verdict> {
        self.presentation.verdict(&series.id)
    }

    /// The verdict that speaks for a panel: that of its first growing series, else of its first
    /// judged one.
    pub fn leading_verdict(&self, panel: &'a Panel) -> Option<&'a Verdict> {
        let verdicts = self
            .shown_series(panel)
            .into_iter()
            .filter(|series| !series.is_pale)
            .filter_map(|series| self.verdict(series));
        verdicts
            .filter(|verdict| verdict.trend != Trend::TooShort)
            .min_by_key(|it| (it.trend != Trend::Growing, it.trend != Trend::PossiblyGrowing))
    }
}
