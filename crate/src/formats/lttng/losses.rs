//! Events that the tracer dropped, or that could not be read.

use super::ctf::Loss;
use crate::base::{Log, Position, Unit, counted};
use crate::model::{Mark, Total};

/// More marks than this could not be told apart.
const MAX_MARKS: usize = 10_000;

#[derive(Default)]
pub struct Losses {
    pub events: u64,
    packets: u64,
    is_damaged: bool,
    pub marks: Vec<Mark>,
}

impl Losses {
    pub fn count(&mut self, loss: Loss) {
        match loss {
            Loss::Events(count) => self.events = self.events.saturating_add(count),
            Loss::Packets(count) => self.packets = self.packets.saturating_add(count),
            Loss::Damage => self.is_damaged = true,
        }
    }

    pub fn mark(&mut self, loss: Loss, time: i64) {
        if self.marks.len() < MAX_MARKS {
            let label = match loss {
                Loss::Events(count) => format!("{} lost", counted(count, "event")),
                Loss::Packets(count) => format!("{} lost", counted(count, "packet")),
                Loss::Damage => "Events missing".to_owned(),
            };
            self.marks.push(Mark { time, label: label.into(), is_loss: true });
        }
    }

    pub fn is_countable(&self) -> bool {
        self.packets == 0 && !self.is_damaged
    }

    /// A clause, if anything is missing.
    pub fn words(&self) -> Option<String> {
        self.tracer_words().or_else(|| {
            self.is_damaged.then(|| "a part of the trace is damaged or missing".to_owned())
        })
    }

    fn tracer_words(&self) -> Option<String> {
        let parts = [(self.events, "event"), (self.packets, "packet")];
        let parts: Vec<String> = parts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, noun))
            .collect();
        (!parts.is_empty()).then(|| format!("the tracer lost {}", parts.join(" and ")))
    }

    pub fn report(&self, log: &mut Log) -> [Total; 2] {
        log.has_losses |= self.words().is_some();
        if let Some(words) = self.tracer_words() {
            let message = format!(
                "{words}, and a lost free looks like a leak. Record again with larger buffers"
            );
            log.warn("lost events", Position::Trace, message);
        }
        [
            ("discarded_events", "Lost events", self.events),
            ("lost_packets", "Lost packets", self.packets),
        ]
        .map(|(id, label, count)| {
            let total = Total::new(id, label, Unit::Count, count);
            if count > 0 { total.key("the tracer's buffers were full") } else { total }
        })
    }
}
