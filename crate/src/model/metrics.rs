//! The catalogue of what can be measured. A format takes a metric from here, and changes only what its producer or a released id demands.

use crate::base::{MIB, Unit};
use std::borrow::Cow;

type Text = Cow<'static, str>;

/// In a metric's label or phrase, stands for the name of the series' subject.
pub const SUBJECT: &str = "{subject}";

/// What is known of a quantity between two of its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Every change was recorded, so a level holds until the next point.
    Held,
    /// It also changes between the samples.
    Sampled,
    /// Each point measures one event, such as a buffer's lateness.
    PerEvent,
    /// Each point is the change that one event made.
    Delta,
    /// A sum over rare events, which holds between them.
    Tally,
    /// A bound, which holds until the next point: on the parent series, or without one, on every
    /// judged series of its subject and unit.
    Limit,
}

impl Sampling {
    /// Whether a level stays in force until the next point, and from the last one to the end of the run.
    pub fn holds(self) -> bool {
        matches!(self, Self::Held | Self::Tally | Self::Limit)
    }
}

/// Which way a lasting change does harm. One below `min_change`, in the metric's unit, never counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    /// Limits, loads, cumulative counters, the tracer's own overhead: never judged.
    None,
    Rising {
        min_change: f64,
    },
    /// Room that is left.
    Falling {
        min_change: f64,
    },
}

impl Harm {
    /// For a judged metric: the sign of a harmful change, and the smallest one that counts.
    pub fn direction(self) -> Option<(f64, f64)> {
        match self {
            Self::None => None,
            Self::Rising { min_change } => Some((1.0, min_change)),
            Self::Falling { min_change } => Some((-1.0, min_change)),
        }
    }

    pub fn is_rising(self) -> bool {
        matches!(self, Self::Rising { .. })
    }

    pub fn is_falling(self) -> bool {
        matches!(self, Self::Falling { .. })
    }
}

/// What happens when a quantity reaches its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtLimit {
    /// Allocations fail, or the process is killed.
    Fails,
    /// A collector runs, so a fall from the limit is no kill.
    Collects,
    /// Its producer waits, as at a bounded queue. That is no fault.
    Waits,
}

/// In the name of a logged column, these mark a heap that is collected.
const COLLECTED_WORDS: [&str; 12] = [
    "heap", "gc", "jvm", "java", "eden", "old", "young", "tenured", "survivor", "gen", "alloc",
    "managed",
];

/// How much a family says about the question that its producer is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relevance {
    Primary,
    /// It mostly repeats another family.
    Secondary,
    /// The user chose what to log, so only the data can tell.
    Unranked,
}

/// Metrics of one unit whose values can be weighed against each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    /// Released. Up to its first dot, it starts the ids of the family's series.
    pub id: Text,
    pub name: Text,
    pub relevance: Relevance,
    /// Its series are parts of their subject, and are weighed only within one subject.
    pub is_per_subject: bool,
    /// It can have many series, which come in the order in which they matter.
    pub has_long_tail: bool,
}

impl Family {
    pub const fn primary(id: &'static str, name: &'static str) -> Self {
        Self::fixed(id, name, Relevance::Primary)
    }

    const fn fixed(id: &'static str, name: &'static str, relevance: Relevance) -> Self {
        let (id, name) = (Cow::Borrowed(id), Cow::Borrowed(name));
        Self { id, name, relevance, is_per_subject: false, has_long_tail: false }
    }

    pub fn secondary_if(self, is_secondary: bool) -> Self {
        let relevance = if is_secondary { Relevance::Secondary } else { self.relevance };
        Self { relevance, ..self }
    }

    /// Its id up to the first dot, and the rest with that dot.
    pub fn id_parts(&self) -> (&str, &str) {
        self.id.split_at(self.id.find('.').unwrap_or(self.id.len()))
    }
}

pub const MEMORY: Family = Family::fixed("memory", "Memory", Relevance::Unranked);
pub const ROOM_LEFT: Family =
    Family::fixed("memory.available", "Available memory", Relevance::Unranked);
pub const LOADS: Family = Family::fixed("load", "Load", Relevance::Unranked);
/// Apart from [`MEMORY`], since a virtual size would dwarf the memory in use.
pub const OTHER_SIZES: Family = Family::fixed("memory.other", "Other sizes", Relevance::Unranked);
/// The most telling first.
pub const GENERAL_FAMILIES: [Family; 4] = [MEMORY, ROOM_LEFT, LOADS, OTHER_SIZES];

#[derive(Clone, Debug)]
pub struct Metric {
    pub family: Family,
    /// Released, as a part of series ids. Empty where the family has one metric for each subject.
    pub id: Text,
    /// Its name among its family. Empty for the subject's name.
    pub label: Text,
    /// Its name in a sentence: "Resident memory". The subject follows it, or takes the place of [`SUBJECT`].
    pub phrase: Text,
    pub unit: Unit,
    pub sampling: Sampling,
    pub harm: Harm,
    pub at_limit: AtLimit,
}

/// Below this, a pool that rounds its requests up can pass for growth.
pub const MIN_PAIRED_BYTES: f64 = 65_536.0;
/// Pools and queues hold about this many buffers or handles in health.
pub const MIN_PAIRED_COUNT: f64 = 16.0;

pub const RESIDENT: Metric = Metric::sampled_size(
    MEMORY,
    ["rss", "RSS", "Resident memory"],
    Harm::Rising { min_change: MIB },
);
pub const AVAILABLE: Metric = Metric::sampled_size(
    ROOM_LEFT,
    ["available", "Available", "Available system memory"],
    // Other programs on the machine move it by a few megabytes.
    Harm::Falling { min_change: 16.0 * MIB },
);
/// The blocks that were allocated and not yet freed, known after every event.
pub const HEAP_IN_USE: Metric = Metric {
    family: Family::primary("heap", "Live heap"),
    id: Cow::Borrowed(""),
    label: Cow::Borrowed(""),
    phrase: Cow::Borrowed("The heap"),
    unit: Unit::Bytes,
    sampling: Sampling::Held,
    harm: Harm::Rising { min_change: MIN_PAIRED_BYTES },
    at_limit: AtLimit::Fails,
};
pub const HEAP_BLOCKS: Metric = Metric {
    family: Family::primary("heap_blocks", "Live blocks"),
    id: Cow::Borrowed(""),
    label: Cow::Borrowed(""),
    phrase: Cow::Borrowed("The number of live blocks in {subject}"),
    unit: Unit::Count,
    sampling: Sampling::Held,
    harm: Harm::None,
    at_limit: AtLimit::Fails,
};

impl Metric {
    const fn sampled_size(
        family: Family,
        [id, label, phrase]: [&'static str; 3],
        harm: Harm,
    ) -> Self {
        Self {
            family,
            id: Cow::Borrowed(id),
            label: Cow::Borrowed(label),
            phrase: Cow::Borrowed(phrase),
            unit: Unit::Bytes,
            sampling: Sampling::Sampled,
            harm,
            at_limit: AtLimit::Fails,
        }
    }

    /// One that the catalogue lacks. It has no id of its own, and is not judged.
    pub fn new(family: Family, phrase: impl Into<Text>, unit: Unit, sampling: Sampling) -> Self {
        let (id, label, phrase) = ("".into(), "".into(), phrase.into());
        Self {
            family,
            id,
            label,
            phrase,
            unit,
            sampling,
            harm: Harm::None,
            at_limit: AtLimit::Fails,
        }
    }

    /// A sampled quantity of which only the name, the unit and the harm are known, as in a user's log.
    pub fn logged(name: &str, unit: Unit, harm: Harm) -> Self {
        let phrase = crate::base::shorten(name, 80).into_owned();
        let family = match (unit, harm) {
            (Unit::Bytes, Harm::Rising { .. }) => MEMORY,
            (Unit::Bytes, Harm::Falling { .. }) => ROOM_LEFT,
            (Unit::Bytes, Harm::None) => OTHER_SIZES,
            (Unit::Percent, _) => LOADS,
            // Plain numbers share no scale, so each is a family of its own.
            _ => {
                Family { id: format!("other.{name}").into(), name: phrase.clone().into(), ..MEMORY }
            }
        };
        let lower = name.to_lowercase();
        let is_collected = COLLECTED_WORDS.iter().any(|word| lower.contains(word));
        let metric = Self::new(family, phrase, unit, Sampling::Sampled).named(name.to_owned());
        metric.harmful(harm).at_limit(if is_collected { AtLimit::Collects } else { AtLimit::Fails })
    }

    pub fn at_limit(self, at_limit: AtLimit) -> Self {
        Self { at_limit, ..self }
    }

    pub fn in_family(self, family: Family) -> Self {
        Self { family, ..self }
    }

    /// Sets both the id and the label.
    pub fn named(self, name: impl Into<Text>) -> Self {
        let id = name.into();
        Self { label: id.clone(), id, ..self }
    }

    pub fn labelled(self, label: impl Into<Text>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn phrased(self, phrase: impl Into<Text>) -> Self {
        Self { phrase: phrase.into(), ..self }
    }

    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    pub fn harmful(self, harm: Harm) -> Self {
        Self { harm, ..self }
    }

    pub fn harmful_above(self, min_change: f64) -> Self {
        self.harmful(Harm::Rising { min_change })
    }
}
