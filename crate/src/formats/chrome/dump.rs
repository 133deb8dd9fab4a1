//! One memory dump, apart from its allocators.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    Background,
    Light,
    #[default]
    Detailed,
}

impl Level {
    pub const BY_DETAIL: [Self; 3] = [Self::Background, Self::Light, Self::Detailed];

    pub fn name(self) -> &'static str {
        ["background", "light", "detailed"][self as usize]
    }
}

/// In bytes: proportional, private dirty, private clean, shared dirty, shared clean, swapped,
/// virtual.
pub const MAP_FIGURES: usize = 7;

/// The regions that map one file.
#[derive(Default)]
pub struct Mapping {
    pub file: u32,
    pub regions: i64,
    pub figures: [i64; MAP_FIGURES],
}

/// One process in one dump.
#[derive(Default)]
pub struct Member {
    pub footprint: Option<i64>,
    pub resident: Option<i64>,
    pub maps: Vec<Mapping>,
    /// Its rows among the resolved dumps, parents first.
    pub rows: Range<usize>,
}

impl Member {
    pub fn pss(&self) -> Option<i64> {
        (!self.maps.is_empty()).then(|| self.maps.iter().map(|map| map.figures[0]).sum())
    }
}

#[derive(Default)]
pub struct Dump {
    pub time: i64,
    pub level: Level,
    pub members: BTreeMap<i64, Member>,
    /// The rows of the `global` nodes.
    pub shared_rows: Range<usize>,
}

impl Dump {
    pub fn has_maps(&self) -> bool {
        self.members.values().any(|member| !member.maps.is_empty())
    }
}
