//! What a number stands for, and what the user has said about that.

use super::figure::Scale;
use crate::base::Result;
use crate::base::options::Options;
use crate::parse::choices::{DECIMAL, Judging, MARKS, TIME_COLUMN, UNIT, typed_time_unit};
use crate::parse::name::Name;
use crate::parse::numbers::Mark;
use crate::parse::sizes::Measure;
use crate::parse::vocabulary::Meaning;
use std::rc::Rc;

/// The value of `--time-column` that stands for the log's own timestamps.
pub const STAMPS: &str = "stamp";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Text,
    /// A table with a row for each process, container or device.
    Row,
    /// A figure of the whole system.
    Machine,
    /// A number with no label at all.
    Bare,
}

#[derive(Clone, Debug)]
pub struct Quantity {
    /// What the user calls it in an option.
    pub name: String,
    /// The part of its name that is in the vocabulary, which wordings of one quantity share.
    pub core: String,
    /// Tells it from others of the same core in one line.
    pub place: usize,
    pub meaning: Meaning,
    /// It shows by itself that the file is about memory.
    pub is_memory: bool,
    /// Of a number that has no unit beside it.
    pub scale: Scale,
    /// Its writer's `MB` is 10^6.
    pub is_decimal: bool,
    pub origin: Origin,
    /// The name of the quantity that it is the limit of.
    pub bounds: Option<String>,
}

impl Quantity {
    pub fn new(name: &str, meaning: Meaning, origin: Origin) -> Self {
        let (name, core, scale) = (name.to_owned(), name.to_owned(), Scale::Plain);
        Self {
            name,
            core,
            place: 0,
            meaning,
            is_memory: true,
            scale,
            is_decimal: false,
            origin,
            bounds: None,
        }
    }

    /// As its label alone has it.
    pub fn named(name: &Name, origin: Origin) -> Self {
        let (scale, is_memory) =
            (Scale::written(&name.unit).unwrap_or_default(), name.sense().names_memory);
        // Without its unit, `%MEM` would pass for the size beside it.
        let label = if scale == Scale::Percent { &name.header } else { &name.bare };
        Self { scale, is_memory, ..Self::new(label, name.meaning(), origin) }
    }

    /// One that the vocabulary does not know.
    pub fn unknown(self) -> Self {
        Self { meaning: Meaning::Unknown, is_memory: false, ..self }
    }

    /// The `B` of `A / B`.
    pub fn limit(&self) -> Self {
        let meaning = if matches!(self.meaning, Meaning::Level | Meaning::Used) {
            Meaning::Limit
        } else {
            Meaning::Reserved
        };
        let (name, core) = (format!("{} limit", self.name), format!("{} limit", self.core));
        Self { name, core, meaning, bounds: Some(self.name.clone()), ..self.clone() }
    }

    pub fn is_drawn(&self) -> bool {
        use Meaning::*;
        !matches!(self.meaning, NotMemory | Cumulative | Change | Tally | Unknown)
    }

    pub fn is_swap(&self) -> bool {
        let name = self.name.to_lowercase();
        name.contains("swap") || name.contains("swp")
    }
}

/// What becomes of the number in one place of a line or a row.
#[derive(Clone)]
pub enum Slot {
    Skipped,
    /// `each_ns` is from its label. The user may have chosen it over any other time.
    Time {
        each_ns: Option<i64>,
        is_chosen: bool,
    },
    Value(Rc<Quantity>),
}

impl Slot {
    pub fn time(name: &Name) -> Self {
        Self::Time { each_ns: name.time_unit_ns(), is_chosen: false }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self, Self::Value(quantity) if quantity.is_memory)
    }
}

/// The options, parsed.
#[derive(Default)]
pub struct Overrules {
    pub time_label: Option<String>,
    pub time_unit_ns: Option<i64>,
    pub mark: Option<Mark>,
    pub units: Vec<(String, Measure)>,
    pub judged: Vec<(String, Judging)>,
}

impl Overrules {
    pub fn parse(options: &Options) -> Result<Self> {
        let unit = |text: &String| {
            let parsed = text
                .rsplit_once('=')
                .and_then(|(name, unit)| Some((name.to_owned(), Measure::typed(unit)?)));
            parsed
                .ok_or_else(|| UNIT.rejects(text, "a label of the log and a unit, such as rss=KiB"))
        };
        Ok(Self {
            time_label: options
                .text(&TIME_COLUMN)
                .filter(|label| *label != STAMPS)
                .map(str::to_owned),
            time_unit_ns: typed_time_unit(options)?,
            mark: options.choice(&DECIMAL, &MARKS)?.map(|index| [Mark::Point, Mark::Comma][index]),
            units: options.all(&UNIT).iter().map(unit).collect::<Result<_>>()?,
            judged: Judging::typed(options),
        })
    }

    pub fn unit_of(&self, name: &str) -> Option<Measure> {
        typed_for(&self.units, name)
    }

    pub fn judging_of(&self, name: &str) -> Option<Judging> {
        typed_for(&self.judged, name)
    }

    /// Whether a line has a label that the user named.
    pub fn names_any_in(&self, line: &str) -> bool {
        let mut labels = self.judged.iter().map(|(name, _)| name).chain(&self.time_label);
        let last_word =
            |label: &str| label.rsplit([' ', '.']).next().unwrap_or_default().to_lowercase();
        labels.any(|label| line.to_lowercase().contains(&last_word(label)))
    }

    pub fn slot(&self, quantity: Quantity) -> Slot {
        if self.time_label.as_ref().is_some_and(|label| label.eq_ignore_ascii_case(&quantity.name))
        {
            return Slot::Time {
                each_ns: Name::new(&quantity.name).time_unit_ns(),
                is_chosen: true,
            };
        }
        match self.judging_of(&quantity.name) {
            Some(_) => Slot::Value(Rc::new(Quantity { is_memory: true, ..quantity })),
            None if quantity.is_drawn() => Slot::Value(Rc::new(quantity)),
            None => Slot::Skipped,
        }
    }
}

fn typed_for<T: Copy>(typed: &[(String, T)], name: &str) -> Option<T> {
    typed
        .iter()
        .rfind(|(label, _)| label.trim().eq_ignore_ascii_case(name))
        .map(|(_, value)| *value)
}
