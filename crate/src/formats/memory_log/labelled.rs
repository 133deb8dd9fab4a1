//! The first mechanism: numbers that have a label beside them, in lines that repeat a template.

use super::figure::{Figure, Scale};
use super::labels;
use super::quantity::Slot;
use super::samples::{MAX_TEXTS, PID, Samples, Voice};
use super::source::{Line, Spot};
use super::stamps::{Found, Stamp};
use super::template::{Number, Template};
use crate::base::{Result, head, shorten};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

/// A longer line is prose or a dump, and only its start is read.
const MAX_LINE_BYTES: usize = 4_096;

#[derive(Default)]
pub struct Labelled {
    template: Template,
    known: FxHashMap<String, Rc<[Slot]>>,
    /// What Prometheus has declared to be counters.
    counters: FxHashSet<String>,
    /// Whose block of lines this is, as in `/proc/PID/status`.
    block_name: String,
    block_writer: u16,
    /// Of the block's plain numbers.
    block_scale: Scale,
}

impl Labelled {
    #[inline]
    pub fn may_be_preamble(line: &str) -> bool {
        matches!(
            line.as_bytes().trim_ascii_start().first(),
            Some(b'#' | b'*' | b'=' | b'N' | b'P' | b'U')
        )
    }

    /// Gives whether the line only says something about those below it.
    pub fn take_preamble(&mut self, line: &str, samples: &mut Samples) -> Result<bool> {
        Ok(Self::may_be_preamble(line) && self.preamble(line, samples).transpose()?.is_some())
    }

    fn preamble(&mut self, line: &str, samples: &mut Samples) -> Option<Result<()>> {
        let is_number = |word: &str| word.parse::<u32>().is_ok();
        match line.split_whitespace().take(7).collect::<Vec<_>>()[..] {
            ["#", "TYPE", name, "counter"] if self.counters.len() < MAX_TEXTS => {
                _ = self.counters.insert(name.to_owned())
            }
            ["#", "HELP" | "TYPE", ..] => {}
            ["Name:", name] => self.block_name = shorten(name, 60).into_owned(),
            ["Pid:" | "PID" | "PID:", pid] if is_number(pid) => {
                self.block_writer = samples.writers.id(&format!("{}{PID}{pid}", self.block_name));
            }
            // `tail` and `head` name each of several files so.
            ["==>", path, "<=="] => self.block_writer = samples.writers.id(&shorten(path, 100)),
            // Android's dumpsys.
            ["**", "MEMINFO", "in", "pid", pid, name, "**"] => {
                let name = shorten(name.trim_matches(['[', ']']), 100);
                self.block_writer = samples.writers.id(&format!("{name}{PID}{pid}"));
                self.block_scale = Scale::KIB;
            }
            ["Uptime:", milliseconds, "Realtime:", _] => {
                let time = milliseconds.parse::<i64>().ok()?.checked_mul(1_000_000)?;
                return Some(samples.set_time(Stamp::Elapsed(time), None));
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    /// Reads the part `range` of a line. `stamp` is the line's own, if the clock has yet to take it.
    pub fn read(
        &mut self,
        line: &Rc<Line>,
        range: Range<usize>,
        stamp: Option<&Found>,
        writer: u16,
        samples: &mut Samples,
    ) -> Result<()> {
        let range =
            range.start..head(&line.text, range.end.min(range.start + MAX_LINE_BYTES)).len();
        self.template.scan(&line.text, range, stamp.map_or(0..0, |found| found.range.clone()));
        let Template { text, numbers, .. } = &self.template;
        if numbers.is_empty() || self.counters.contains(text.split(' ').next().unwrap_or_default())
        {
            return Ok(());
        }
        let slots = match self.known.get(text) {
            Some(slots) => slots.clone(),
            None => {
                let slots: Rc<[Slot]> = samples.slots(labels::of(text)).into();
                if self.known.len() == MAX_TEXTS {
                    self.known.clear();
                }
                self.known.entry(text.clone()).or_insert(slots).clone()
            }
        };
        let has_values = slots.iter().any(|slot| matches!(slot, Slot::Value(_)));
        if let Some(found) = stamp.filter(|found| has_values && !found.is_heading(&line.text)) {
            samples.set_time(found.stamp, Some(Spot::new(line, found.range.clone())))?;
        }
        let times = slots.iter().zip(numbers).filter_map(|(slot, number)| match *slot {
            Slot::Time { each_ns, is_chosen }
                if is_chosen || (stamp.is_none() && (has_values || slots.len() == 1)) =>
            {
                Some((number, if number.is_duration { Some(1) } else { each_ns }, is_chosen))
            }
            _ => None,
        });
        if let Some((number, each_ns, is_chosen)) = times.min_by_key(|(.., is_chosen)| !is_chosen) {
            samples.set_labelled_time(
                number.figure.number,
                each_ns,
                is_chosen,
                Spot::new(line, number.range.clone()),
            )?;
        }
        if has_values { self.take_values(line, &slots, writer, samples) } else { Ok(()) }
    }

    fn take_values(
        &self,
        line: &Rc<Line>,
        slots: &[Slot],
        writer: u16,
        samples: &mut Samples,
    ) -> Result<()> {
        let Template { text, numbers, .. } = &self.template;
        let writer = [samples.writers.id(&self.template.writer), writer, self.block_writer]
            .into_iter()
            .find(|id| *id != 0);
        let voice = Voice { writer: writer.unwrap_or(0), wording: samples.wordings.id(text) };
        for (index, (slot, number)) in slots.iter().zip(numbers).enumerate() {
            let Slot::Value(quantity) = slot else { continue };
            // In `512/2048 MB`, one unit serves both.
            let shares_unit =
                |next: &&Number| line.text[number.range.end..next.range.start].trim() == "/";
            let shared = numbers.get(index + 1).filter(shares_unit).map(|next| next.figure.scale);
            let implied = if quantity.is_memory { self.block_scale } else { Scale::Plain };
            let figure = Figure {
                scale: number.figure.scale.or(shared.unwrap_or(implied)),
                ..number.figure
            };
            samples.push(None, quantity, voice, figure, Spot::new(line, number.range.clone()))?;
        }
        Ok(())
    }
}
