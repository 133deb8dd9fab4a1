//! Colours. The hues are those of Okabe and Ito, then of Paul Tol, which colour-blind people can
//! tell apart.

use super::drawing::Colour;
use crate::present::Panel;
use crate::present::{Line, Style};
use rustc_hash::FxHashMap;

const HUES: usize = 10;

pub struct Theme {
    pub background: Colour,
    pub text: Colour,
    pub muted: Colour,
    pub grid: Colour,
    pub alarm: Colour,
    pub total: Colour,
    pub note: Colour,
    hues: [u32; HUES],
}

pub const LIGHT: Theme = Theme {
    background: Colour::solid(0xffffff),
    text: Colour::solid(0x1b2430),
    muted: Colour::solid(0x5a6675),
    grid: Colour(0x1b2430, 0.09),
    alarm: Colour::solid(0xb3261e),
    total: Colour::solid(0x465262),
    note: Colour::solid(0x6b3fb0),
    hues: [
        0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x882255, 0x999933, 0x332288,
        0x44aa99,
    ],
};

pub const DARK: Theme = Theme {
    background: Colour::solid(0x171c24),
    text: Colour::solid(0xe6eaf0),
    muted: Colour::solid(0x9ba7b6),
    grid: Colour(0xe6eaf0, 0.1),
    alarm: Colour::solid(0xff8a80),
    total: Colour::solid(0xc3ccd8),
    note: Colour::solid(0xc9a9ff),
    hues: [
        0x56b4e9, 0xf08a3c, 0x2fc79b, 0xe08fbe, 0xf0e442, 0x4a7fe0, 0xcc6677, 0xb5b556, 0xa596f0,
        0x99ddcc,
    ],
};

const PALE: f32 = 0.4;

impl Theme {
    pub fn hue(&self, slot: usize) -> Colour {
        Colour::solid(self.hues[slot % HUES])
    }
}

/// A name keeps its colour from panel to panel, and whatever is hidden.
pub fn series_colours<'a>(panels: &'a [Panel], theme: &Theme) -> FxHashMap<&'a str, Colour> {
    let follows_parent =
        |series: &Line| series.parent.is_some() && (series.is_pale || series.style == Style::Limit);
    let mut slots: FxHashMap<&str, usize> = FxHashMap::default();
    let mut colours: FxHashMap<&str, Colour> = FxHashMap::default();
    for panel in panels {
        let leaders = || panel.lines.iter().filter(|series| !follows_parent(series));
        let mut uses = [0; HUES];
        let known = |series: &Line, slots: &FxHashMap<&str, usize>| {
            slots.get(series.label.as_str()).copied()
        };
        let (returning, new): (Vec<&Line>, Vec<&Line>) =
            leaders().partition(|series| known(series, &slots).is_some());
        for series in returning.into_iter().chain(new) {
            if series.is_total {
                colours.insert(&series.id, theme.total);
                continue;
            }
            let freest = (0..HUES).min_by_key(|&slot| uses[slot]).unwrap_or(0);
            let slot =
                known(series, &slots).filter(|&slot| uses[slot] == uses[freest]).unwrap_or(freest);
            uses[slot] += 1;
            slots.entry(&series.label).or_insert(slot);
            colours
                .insert(&series.id, theme.hue(slot).faded(if series.is_pale { PALE } else { 1.0 }));
        }
        for series in panel.lines.iter().filter(|series| follows_parent(series)) {
            let parent = series
                .parent
                .as_deref()
                .and_then(|id| colours.get(id))
                .copied()
                .unwrap_or(theme.muted);
            colours.insert(&series.id, if series.is_pale { parent.faded(PALE) } else { parent });
        }
    }
    colours
}
