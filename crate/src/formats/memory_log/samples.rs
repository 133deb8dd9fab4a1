//! Gathers the figures that the mechanisms find. Which of them make a series is settled at the end,
//! when all are known.

use super::clock::{Clock, Kind};
use super::figure::{Figure, Scale};
use super::quantity::{Overrules, Quantity, Slot};
use super::source::Spot;
use super::stamps::Stamp;
use crate::base::{Result, limits};
use crate::model::Subject;
use crate::parse::choices::MAX_CONTROLS;
use crate::parse::seems_cut;
use crate::parse::times::epoch_unit;
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::rc::Rc;

/// Fewer samples of a quantity are a remark, such as a setting that is printed at the start.
pub const MIN_SAMPLES: usize = 6;
/// A short paste that has no more than this is still read.
pub const MIN_SAMPLES_IN_PASTE: usize = 3;
/// Of wordings, and of writers. Later ones share the id [`OVERFLOW`].
pub const MAX_TEXTS: usize = 10_000;
pub const OVERFLOW: u16 = u16::MAX;
/// The stamp of a sample that lies above the first one.
pub const UNDATED: i64 = i64::MIN;
/// How many of a quantity's first samples keep their place in the file.
const EXAMPLES: usize = 2;

/// Who wrote a line, and in what words.
#[derive(Clone, Copy, Default)]
pub struct Voice {
    pub writer: u16,
    pub wording: u16,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub stamp: i64,
    pub figure: Figure,
    /// It goes up whenever a quantity comes again, and stands in for the time.
    pub tick: u32,
    pub voice: Voice,
}

pub struct Example {
    pub value: Spot,
    pub time: Option<Spot>,
    pub voice: Voice,
}

/// The samples that share a subject and the core of a label.
pub struct Store {
    pub subject: Option<Rc<Subject>>,
    /// By wording.
    pub quantities: FxHashMap<u16, Rc<Quantity>>,
    pub kind: Option<Kind>,
    pub samples: Vec<Sample>,
    pub examples: Vec<Example>,
    is_memory: bool,
    /// Among all stores, by first sight.
    order: u64,
}

/// Texts by id. The empty one has the id 0.
#[derive(Default)]
pub struct Texts {
    ids: FxHashMap<Rc<str>, u16>,
    all: Vec<Rc<str>>,
}

impl Texts {
    pub fn id(&mut self, text: &str) -> u16 {
        match self.ids.get(text) {
            _ if text.is_empty() => 0,
            Some(&id) => id,
            None if self.all.len() == MAX_TEXTS => OVERFLOW,
            None => {
                let text = Rc::<str>::from(text);
                self.all.push(text.clone());
                *self.ids.entry(text).or_insert(self.all.len() as u16)
            }
        }
    }

    pub fn get(&self, id: u16) -> &str {
        usize::from(id).checked_sub(1).and_then(|index| self.all.get(index)).map_or("", |text| text)
    }
}

pub struct Samples {
    pub clock: Clock,
    pub overrules: Overrules,
    pub wordings: Texts,
    /// Each is a name, a pid after [`PID`], or both.
    pub writers: Texts,
    /// The labels beside memory figures that are not drawn.
    pub other_labels: Vec<String>,
    pub count: u64,
    /// The last line ends within a figure.
    pub is_cut: bool,
    pub notes: Vec<String>,
    stores: FxHashMap<String, Store>,
    key: String,
    tick: u32,
}

pub const PID: char = '\u{1}';

impl Samples {
    pub fn new(overrules: Overrules, date_order: Option<usize>) -> Self {
        Self {
            clock: Clock::new(date_order),
            overrules,
            wordings: Texts::default(),
            writers: Texts::default(),
            other_labels: Vec::new(),
            count: 0,
            is_cut: false,
            notes: Vec::new(),
            stores: FxHashMap::default(),
            key: String::new(),
            tick: 0,
        }
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.iter().all(|known| known != note) {
            self.notes.push(note.to_owned());
        }
    }

    /// The slots for the quantities of one line or row. Those that are skipped are kept by name,
    /// so that the user can ask for them.
    pub fn slots(&mut self, places: Vec<std::result::Result<Quantity, Slot>>) -> Vec<Slot> {
        let is_about_memory = places.iter().flatten().any(|it| it.is_memory && it.is_drawn());
        let others = places.iter().flatten().filter(|it| is_about_memory && !it.is_drawn());
        for Quantity { name, .. } in others {
            if self.other_labels.len() < MAX_CONTROLS
                && !name.is_empty()
                && !self.other_labels.contains(name)
            {
                self.other_labels.push(name.clone());
            }
        }
        places
            .into_iter()
            .map(|place| place.map_or_else(|slot| slot, |it| self.overrules.slot(it)))
            .collect()
    }

    pub fn set_time(&mut self, stamp: Stamp<'_>, spot: Option<Spot>) -> Result<()> {
        if self.overrules.time_label.is_some() {
            return Ok(());
        }
        self.clock.written_stamps += 1;
        self.clock.set(stamp, spot)
    }

    /// From a number that is labelled as a time. Short of an epoch, it yields to real stamps.
    pub fn set_labelled_time(
        &mut self,
        number: f64,
        each_ns: Option<i64>,
        is_chosen: bool,
        spot: Spot,
    ) -> Result<()> {
        let stamp = match (epoch_unit(number), each_ns) {
            (Some(each_ns), _) => Stamp::Epoch(
                super::stamps::epoch(spot.text()).unwrap_or((number * each_ns as f64) as i64),
            ),
            (None, Some(each_ns)) => Stamp::Elapsed((number * each_ns as f64).round() as i64),
            (None, None) => Stamp::Plain(number),
        };
        match stamp {
            _ if is_chosen => self.clock.set(stamp, Some(spot)),
            Stamp::Epoch(_) => self.set_time(stamp, Some(spot)),
            _ if self.clock.written_stamps > 1 || self.overrules.time_label.is_some() => Ok(()),
            _ => self.clock.set(stamp, Some(spot)),
        }
    }

    pub fn push(
        &mut self,
        subject: Option<&Rc<Subject>>,
        quantity: &Rc<Quantity>,
        voice: Voice,
        figure: Figure,
        spot: Spot,
    ) -> Result<()> {
        self.key.clear();
        self.key.extend([subject.map_or("", |subject| &subject.id), "\n", &quantity.core]);
        let is_percent = figure.scale.or(quantity.scale) == Scale::Percent;
        _ = write!(
            self.key,
            "\n{}",
            64 * quantity.place + 2 * quantity.meaning as usize + usize::from(is_percent)
        );
        if !self.stores.contains_key(&self.key) {
            self.open_store(subject)?;
        }
        let Some(store) = self.stores.get_mut(&self.key) else { return Ok(()) };
        if spot.ends_file() && store.is_cut_short(figure, quantity, voice) {
            self.is_cut = true;
            return Ok(());
        }
        if store.samples.last().is_some_and(|last| last.tick == self.tick) {
            self.tick = self.tick.saturating_add(1);
        }
        store.is_memory |= quantity.is_memory;
        store.quantities.entry(voice.wording).or_insert_with(|| quantity.clone());
        store.kind = store.kind.or(self.clock.latest);
        let stamp = store.kind.and_then(|kind| self.clock.now(kind)).unwrap_or(UNDATED);
        store.samples.push(Sample { stamp, figure, tick: self.tick, voice });
        if store.examples.len() < EXAMPLES {
            store.examples.push(Example { value: spot, time: self.clock.spot.clone(), voice });
        }
        self.count += 1;
        Ok(())
    }

    fn open_store(&mut self, subject: Option<&Rc<Subject>>) -> Result<()> {
        // A machine's list of processes is full of those that lived for a moment.
        if self.stores.len() >= limits::SERIES {
            let is_recent =
                |store: &Store| store.samples.last().is_some_and(|last| last.tick + 1 >= self.tick);
            self.stores.retain(|_, store| store.samples.len() >= MIN_SAMPLES || is_recent(store));
            let with_room = self.stores.len() + limits::SERIES / 20;
            limits::check_count(with_room, limits::SERIES, "series", "Log fewer processes")?;
        }
        let store = Store {
            subject: subject.cloned(),
            quantities: FxHashMap::default(),
            kind: None,
            samples: Vec::new(),
            examples: Vec::new(),
            is_memory: false,
            order: self.count,
        };
        self.stores.insert(self.key.clone(), store);
        Ok(())
    }

    /// The length of the longest series that shows the file to be about memory.
    pub fn longest(&self, fits: impl Fn(&Quantity) -> bool) -> usize {
        let stores = self
            .stores
            .values()
            .filter(|store| store.is_memory && store.quantities.values().any(|it| fits(it)));
        stores.map(|store| store.samples.len()).max().unwrap_or(0)
    }

    /// In the file's order.
    pub fn take_stores(&mut self) -> Vec<Store> {
        let mut stores: Vec<Store> = std::mem::take(&mut self.stores).into_values().collect();
        stores.retain(|store| !store.samples.is_empty());
        stores.sort_by_key(|store| store.order);
        stores
    }
}

impl Store {
    fn is_cut_short(&self, figure: Figure, quantity: &Quantity, voice: Voice) -> bool {
        let size =
            |figure: Figure| figure.number * figure.scale.or(quantity.scale).measure(false).factor;
        let before = self.samples.iter().rfind(|sample| sample.voice.writer == voice.writer);
        before.is_some_and(|Sample { figure: before, .. }| {
            figure.scale == Scale::Plain
                && (before.scale != Scale::Plain || seems_cut(size(figure), size(*before)))
        })
    }
}
