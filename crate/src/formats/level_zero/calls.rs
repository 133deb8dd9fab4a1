//! The rows as columns, in file order, with the signs of their deltas restored.

use super::resources::{Effect, HANDLES, MEMORY};
use crate::base::{Log, Position, Result, Unit, counted, limits, shorten};
use crate::model::Events;
use crate::store::{Column, Names, Points};
use std::rc::Rc;

/// Places in a [`Row`]. Those before `KEPT` become columns.
pub mod field {
    use std::ops::Range;

    pub const CALL: usize = 0;
    pub const TIME: usize = 1;
    pub const SIZE: usize = 2;
    pub const RSS: usize = 3;
    pub const DATA: usize = 4;
    pub const THREADS: usize = 5;
    pub const ALLOCATED: usize = 6;
    pub const HANDLES: Range<usize> = 7..7 + super::HANDLES;
    pub const SIZE_DELTA: usize = HANDLES.end;
    pub const RSS_DELTA: usize = SIZE_DELTA + 1;
    pub const KEPT: usize = RSS_DELTA + 1;
    pub const DATA_DELTA: usize = KEPT;
    pub const DELTAS: Range<usize> = SIZE_DELTA..DATA_DELTA + 1;
    pub const PEAK_SIZE: usize = DATA_DELTA + 1;
}

/// In nanoseconds and bytes.
pub type Row = [i64; field::PEAK_SIZE + 1];

/// One of the functions that the file names.
pub struct Api {
    pub name: Rc<str>,
    pub effect: Effect,
}

/// Creating and releasing calls of one resource.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub created: i64,
    pub destroyed: i64,
    /// A running count that stops at 0, as the tracker's counters do.
    live: i64,
    peak: i64,
}

pub struct CallsBuilder {
    names: Names,
    effects: Vec<Effect>,
    api_ids: Column,
    columns: [Column; field::KEPT],
    tallies: [Tally; HANDLES + 1],
    previous: Option<Row>,
    has_signs: bool,
    /// The sum of all RSS deltas as written. While it fits, so does any signed sum of them.
    rss_turnover: Option<i64>,
    numbering_breaks: u64,
    backward_times: u64,
}

impl Default for CallsBuilder {
    fn default() -> Self {
        Self {
            names: Names::new("different calls", limits::SERIES),
            effects: Vec::new(),
            api_ids: Column::default(),
            columns: Default::default(),
            tallies: Default::default(),
            previous: None,
            has_signs: false,
            rss_turnover: Some(0),
            numbering_breaks: 0,
            backward_times: 0,
        }
    }
}

impl CallsBuilder {
    #[inline]
    pub fn add(&mut self, row: &Row, api: &[u8]) -> Result<()> {
        let id = self.names.intern(api)? as usize;
        if id == self.effects.len() {
            self.effects.push(Effect::of(api));
        }
        let (effect, mut row) = (self.effects[id], *row);
        self.count(effect);
        self.rss_turnover =
            self.rss_turnover.and_then(|sum| sum.checked_add(row[field::RSS_DELTA].abs()));
        if !self.has_signs && row[field::DELTAS].iter().any(|&delta| delta < 0) {
            self.take_signs_as_written();
        }
        if !self.has_signs && gave_back(&row, self.previous.as_ref(), effect) {
            row[field::DELTAS].iter_mut().for_each(|delta| *delta = -*delta);
        }
        if let Some(previous) = &self.previous {
            self.numbering_breaks += u64::from(row[field::CALL] != previous[field::CALL] + 1);
            self.backward_times += u64::from(row[field::TIME] < previous[field::TIME]);
            row[field::TIME] = row[field::TIME].max(previous[field::TIME]);
        }
        self.api_ids.push(id as i64);
        self.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        self.previous = Some(row);
        Ok(())
    }

    fn count(&mut self, effect: Effect) {
        match effect {
            Effect::Creates(resource) => {
                let tally = &mut self.tallies[resource];
                tally.created += 1;
                tally.live += 1;
                tally.peak = tally.peak.max(tally.live);
            }
            Effect::Releases(resource) => {
                let tally = &mut self.tallies[resource];
                tally.destroyed += 1;
                tally.live = (tally.live - 1).max(0);
            }
            Effect::Neither => {}
        }
    }

    /// This file has signs of its own, so all deltas so far were truly positive.
    #[cold]
    fn take_signs_as_written(&mut self) {
        self.has_signs = true;
        for column in &mut self.columns[field::SIZE_DELTA..] {
            *column = column.iter().map(i64::abs).collect();
        }
    }

    pub fn finish(mut self, log: &mut Log) -> Result<Calls> {
        limits::checked(self.rss_turnover, "RSS deltas")?;
        if self.numbering_breaks > 0 {
            let places = counted(self.numbering_breaks, "place");
            log.warn(
                "numbering",
                Position::Trace,
                format!("CallNumber jumps in {places}: rows are missing or reordered"),
            );
        }
        if self.backward_times > 0 {
            let rows = counted(self.backward_times, "row");
            log.warn(
                "time",
                Position::Trace,
                format!("TimeMs goes back in {rows}, drawn at the latest time before"),
            );
        }
        let origin = self.columns[field::TIME].first().unwrap_or(0);
        self.columns[field::TIME].rebase(origin);
        let apis = self
            .names
            .all()
            .iter()
            .zip(self.effects)
            .map(|(name, effect)| Api { name: name.clone(), effect });
        Ok(Calls {
            origin,
            apis: apis.collect(),
            api_ids: self.api_ids,
            has_signs: self.has_signs,
            lacks_rows: self.numbering_breaks > 0 || self.columns[field::CALL].first() != Some(0),
            columns: self.columns.map(Rc::new),
            tallies: self.tallies,
        })
    }
}

/// The tracker writes how much a call changed, but not which way. The step from the previous row
/// tells, where it is within a tenth of the delta; else the kind of call does.
#[inline]
fn gave_back(row: &Row, previous: Option<&Row>, effect: Effect) -> bool {
    let fell = |level: usize, delta: usize| {
        let step = row[level] - previous?[level];
        (row[delta] > 0 && (step.abs() - row[delta]).abs() <= row[delta] / 10).then_some(step < 0)
    };
    fell(field::SIZE, field::SIZE_DELTA)
        .or_else(|| fell(field::RSS, field::RSS_DELTA))
        .unwrap_or(effect.is_release())
}

pub struct Calls {
    /// The first row's time on the tracker's clock.
    pub origin: i64,
    pub apis: Vec<Api>,
    pub api_ids: Column,
    /// The signs are the file's own.
    pub has_signs: bool,
    pub lacks_rows: bool,
    pub tallies: [Tally; HANDLES + 1],
    columns: [Rc<Column>; field::KEPT],
}

impl Calls {
    pub fn len(&self) -> usize {
        self.api_ids.len()
    }

    pub fn api(&self, row: usize) -> &Api {
        &self.apis[self.api_ids.get(row) as usize]
    }

    pub fn get(&self, field: usize, row: usize) -> i64 {
        self.columns[field].get(row)
    }

    pub fn last(&self, field: usize) -> i64 {
        self.columns[field].last().unwrap_or(0)
    }

    pub fn peak(&self, field: usize) -> i64 {
        self.columns[field].extremes(0..self.len()).map_or(0, |(_, max)| max)
    }

    pub fn points(&self, field: usize) -> Points {
        self.at_each_row(self.columns[field].clone())
    }

    pub fn at_each_row(&self, values: Rc<Column>) -> Points {
        Points::integers(self.columns[field::TIME].clone(), values)
    }

    /// How many of a resource are live at the end, and the most that ever were.
    pub fn live_and_peak(&self, resource: usize) -> (i64, i64) {
        let (tally, counter) = (self.tallies[resource], field::HANDLES.start + resource);
        if resource == MEMORY {
            (tally.live, tally.peak)
        } else {
            (self.last(counter), self.peak(counter))
        }
    }

    /// The bytes that the tracker still counts though every allocation was freed. Threads that race
    /// in it can leave some.
    pub fn stray_bytes(&self) -> i64 {
        let Tally { created, destroyed, .. } = self.tallies[MEMORY];
        let is_balanced = created > 0 && created == destroyed && !self.lacks_rows;
        if is_balanced { self.last(field::ALLOCATED) } else { 0 }
    }

    pub fn unfreed_bytes(&self) -> i64 {
        self.last(field::ALLOCATED) - self.stray_bytes()
    }

    pub fn rss_growth(&self) -> i64 {
        self.last(field::RSS) - self.get(field::RSS, 0)
    }
}

impl Events for Calls {
    fn times(&self) -> &Column {
        &self.columns[field::TIME]
    }

    fn describe(&self, row: usize) -> String {
        let allocated =
            self.get(field::ALLOCATED, row) - self.get(field::ALLOCATED, row.saturating_sub(1));
        let changes = [
            ("allocated", allocated),
            ("RSS", self.get(field::RSS_DELTA, row)),
            ("VmSize", self.get(field::SIZE_DELTA, row)),
        ];
        let call =
            format!("call {}: {}", self.get(field::CALL, row), shorten(&self.api(row).name, 80));
        changes.into_iter().filter(|(_, change)| *change != 0).fold(
            call,
            |words, (what, change)| {
                format!("{words}, {what} {}", Unit::Bytes.format_change(change as f64))
            },
        )
    }
}
