//! Delivers the events of many streams in time order.

use super::stream::{Listeners, Stream};
use super::{Consumer, EventFault};
use crate::base::{Log, Result, limits, refuse};
use crate::formats::Progress;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BATCH: usize = 4096;

/// The time of a stream's next event, and the stream. Equal times go in the order of the streams.
type Turn = (i64, usize);

pub struct Merge {
    streams: Vec<Stream>,
    waiting: BinaryHeap<Reverse<Turn>>,
}

impl Merge {
    pub(super) fn start(
        mut streams: Vec<Stream>,
        consumer: &mut impl Consumer,
        log: &mut Log,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let mut waiting = BinaryHeap::new();
        for (index, stream) in streams.iter_mut().enumerate() {
            limits::check_memory()?;
            if stream.advance(&mut Listeners { consumer, log, progress })? {
                waiting.push(Reverse((stream.time, index)));
            }
        }
        Ok(Self { streams, waiting })
    }

    /// Delivers a batch of events, and gives whether there are more.
    pub fn step(
        &mut self,
        consumer: &mut impl Consumer,
        log: &mut Log,
        progress: Progress<'_>,
    ) -> Result<bool> {
        limits::check_memory()?;
        deliver_batch(&mut self.streams, &mut self.waiting, consumer, log, progress)?;
        if !self.waiting.is_empty() {
            return Ok(true);
        }
        log.file = None;
        // Packets with no events make an empty trace; damage and no events make none.
        if log.records == 0 && log.skipped > 0 {
            let cause = log.warnings.first().map(ToString::to_string).unwrap_or_default();
            refuse!("none of its events can be read ({cause})");
        }
        Ok(false)
    }
}

#[inline(never)]
fn deliver_batch(
    streams: &mut [Stream],
    waiting: &mut BinaryHeap<Reverse<Turn>>,
    consumer: &mut impl Consumer,
    log: &mut Log,
    progress: Progress<'_>,
) -> Result<()> {
    let Some(Reverse((_, mut index))) = waiting.pop() else { return Ok(()) };
    for _ in 0..BATCH {
        let stream = &mut streams[index];
        match consumer.event(stream.class, &stream.event()) {
            Ok(()) => log.records += 1,
            Err(EventFault::Refused(refusal)) => return Err(refusal),
            Err(EventFault::Damaged(fault)) => {
                let place = stream.place(log);
                log.skip(
                    "event",
                    place,
                    format_args!("the event that ends here is left out: {fault}"),
                );
            }
        }
        if stream.advance_quickly().is_none()
            && !stream.advance(&mut Listeners { consumer, log, progress })?
        {
            return Ok(());
        }
        let turn = (stream.time, index);
        if let Some(mut next) = waiting.peek_mut()
            && next.0 < turn
        {
            index = std::mem::replace(&mut next.0, turn).1;
        }
    }
    waiting.push(Reverse((streams[index].time, index)));
    Ok(())
}
