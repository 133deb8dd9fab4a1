//! A reader of the Common Trace Format, 1.8 and 2. It knows no event by name: a [`Consumer`] says
//! what it wants.
//!
//! Either metadata language becomes a `schema`, which `compile` turns into a `layout`: one `plan`
//! an event class. A `stream` runs the plans over its packets, and `merge` delivers the events of
//! all streams in time order.

mod compile;
mod folder;
mod json;
mod layout;
mod merge;
mod metadata;
mod packet;
mod plan;
mod schema;
mod stream;
#[cfg(test)]
mod tests;
mod tsdl;
mod window;

pub use folder::{claim, open};
pub use merge::Merge;
pub use schema::{Environment, Scope};

use crate::base::{Refusal, Result};
use std::ops::Range;

/// A consumer's slots are numbered below this.
pub const SLOTS: u8 = 24;
/// The time of an event whose stream has no clock.
pub const NO_TIME: i64 = i64::MIN;

/// One value for each `u8`, so that indexing needs no check.
pub type Registers = [u64; 256];

pub struct Event<'a> {
    /// Nanoseconds from the clock's origin.
    pub time: i64,
    /// By slot. Only those that the event's class fills mean anything. Signed integers are
    /// sign-extended.
    pub values: &'a Registers,
    /// What text values point into.
    pub bytes: &'a [u8],
}

impl<'a> Event<'a> {
    #[inline(always)]
    pub fn text_value(start: usize, length: usize) -> u64 {
        (start as u64) << 32 | length as u64
    }

    /// A text field with any NUL padding.
    #[inline(always)]
    pub fn padded_text(&self, slot: u8) -> &'a [u8] {
        let value = self.values[usize::from(slot)];
        let start = (value >> 32) as usize;
        self.bytes.get(start..start.wrapping_add(value as u32 as usize)).unwrap_or_default()
    }

    pub fn text(&self, slot: u8) -> &'a [u8] {
        self.padded_text(slot).split(|&byte| byte == 0).next().unwrap_or_default()
    }
}

pub enum EventFault {
    /// The event is skipped with a warning.
    Damaged(&'static str),
    /// Reading stops.
    Refused(Refusal),
}

impl From<Refusal> for EventFault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

#[derive(Clone, Copy)]
pub enum Loss {
    Events(u64),
    Packets(u64),
    /// An unknown number of events could not be read.
    Damage,
}

pub trait Consumer {
    /// Events that are not wanted are still delivered, with no values.
    fn wants(&self, event_name: &str) -> bool;
    /// Where to put an integer or text that is a direct member of `scope`. Bytes count as text.
    fn slot(&self, scope: Scope, field_name: &str, is_text: bool) -> Option<u8>;
    /// Introduces the next event class; they count from 0. `filled` has a bit for each slot that
    /// its events fill.
    fn declare(&mut self, event_name: &str, filled: u32, environment: &Environment) -> Result<()>;
    fn event(&mut self, class: u32, event: &Event<'_>) -> std::result::Result<(), EventFault>;
    /// Events of any of these classes are missing, just after the last event that was delivered.
    fn loss(&mut self, loss: Loss, classes: Range<u32>);
}
