//! The values read from one line, and the numbers in it.

use super::super::ctf::{Event, Registers};
use super::super::events::Slot;
use crate::base::limits;

pub struct Values {
    pub slots: Box<Registers>,
    pub text: Vec<u8>,
    /// A bit for each [`Slot`].
    pub filled: u32,
}

impl Default for Values {
    fn default() -> Self {
        Self { slots: Box::new([0; 256]), text: Vec::new(), filled: 0 }
    }
}

impl Values {
    pub fn clear(&mut self) {
        self.text.clear();
        self.filled = 0;
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.filled & slot.bit() != 0
    }

    pub fn set(&mut self, slot: Slot, value: u64) {
        self.slots[slot as usize] = value;
        self.filled |= slot.bit();
    }

    pub fn set_text(&mut self, slot: Slot, text: impl AsRef<[u8]>) {
        self.set(slot, Event::text_value(self.text.len(), text.as_ref().len()));
        self.text.extend_from_slice(text.as_ref());
    }
}

/// Decimal, or hexadecimal after `0x`. A negative number is sign-extended.
pub fn integer(text: &str) -> Option<u64> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&text[2..], 16).ok(),
        [b'-', ..] => text.parse::<i64>().ok().map(|negative| negative as u64),
        _ => text.parse().ok(),
    }
}

pub fn digits(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| text.starts_with(|first: char| first.is_ascii_digit()))
}

/// `28.919734` as nanoseconds.
pub fn seconds(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.')?;
    let fraction = 10_i64.pow(9_usize.checked_sub(fraction.len())? as u32) * digits(fraction)?;
    digits(whole)?
        .checked_mul(1_000_000_000)?
        .checked_add(fraction)
        .filter(|time| *time < limits::MAGNITUDE)
}

/// The first number after `marker`, with the text that follows it.
pub fn number_after<'a>(line: &'a str, marker: &str) -> Option<(u64, &'a str)> {
    let rest = line.split_once(marker)?.1.trim_start();
    let (number, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some((number.parse().ok()?, rest))
}
