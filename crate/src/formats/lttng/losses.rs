//! Counts and marks the events that the tracer dropped, or that could not be read.

use super::ctf::Loss;
use crate::base::{Log, Position, Unit, counted};
use crate::model::{Losses, Mark, RecordingBuilder, Total};

/// More marks than this could not be told apart.
const MAX_MARKS: usize = 10_000;

pub fn count(losses: &mut Losses, loss: Loss) {
    match loss {
        Loss::Events(count) => losses.events = losses.events.saturating_add(count),
        Loss::Packets(count) => losses.packets = losses.packets.saturating_add(count),
        Loss::Damage => losses.is_damaged = true,
    }
}

/// The losses of a whole session, whatever events they concern.
#[derive(Default)]
pub struct SessionLosses {
    pub counts: Losses,
    marks: Vec<Mark>,
}

impl SessionLosses {
    pub fn add(&mut self, loss: Loss, time: i64) {
        count(&mut self.counts, loss);
        if self.marks.len() < MAX_MARKS {
            let label = match loss {
                Loss::Events(count) => format!("{} lost", counted(count, "event")),
                Loss::Packets(count) => format!("{} lost", counted(count, "packet")),
                Loss::Damage => "Events missing".to_owned(),
            };
            self.marks.push(Mark { time, label: label.into(), is_loss: true });
        }
    }

    pub fn describe(self, recording: &mut RecordingBuilder, log: &mut Log) {
        log.has_losses |= self.counts.any();
        if let Some(words) = self.counts.dropped_words() {
            let message = format!(
                "{words}, and a lost free looks like a leak. Record again with larger buffers"
            );
            log.warn("lost events", Position::Trace, message);
        }
        let figures = [
            ("discarded_events", "Lost events", self.counts.events),
            ("lost_packets", "Lost packets", self.counts.packets),
        ];
        recording.add_totals(figures.map(|(id, label, count)| {
            let total = Total::new(id, label, Unit::Count, count);
            if count > 0 { total.key("the tracer's buffers were full") } else { total }
        }));
        recording.add_marks(self.marks);
    }
}
