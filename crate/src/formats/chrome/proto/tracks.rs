//! Counter samples. They wait for the end of the file, since a track may be described after its
//! events.

use super::messages::{Annotation, TrackDescriptor, TrackEvent, text};
use super::sequences::Context;
use crate::base::{Log, Position, Result};
use crate::formats::chrome::capture::{Capture, Counter, Origin, PAGE_COUNTERS};
use prost::Message;
use rustc_hash::FxHashMap;

pub const COUNTER_EVENT: u32 = 4;
const UNIT_BYTES: u32 = 3;
/// Real tracks are two or three deep; a damaged one may be its own parent.
const MAX_ANCESTORS: usize = 64;

#[derive(Default)]
struct Track {
    parent: u64,
    /// Pid and tid, for the track of a process or thread.
    owner: Option<(i64, i64)>,
    name: String,
    is_bytes: bool,
    multiplier: Option<i64>,
    /// Each value is a change.
    is_incremental: bool,
}

struct Sample {
    time: i64,
    track: u64,
    clears: u32,
    /// An index into [`PAGE_COUNTERS`]; `None` on a counter track.
    page_counter: Option<u8>,
    value: f64,
}

#[derive(Default)]
pub struct Tracks {
    tracks: FxHashMap<u64, Track>,
    samples: Vec<Sample>,
}

impl Tracks {
    pub fn describe(&mut self, descriptor: &TrackDescriptor) {
        let TrackDescriptor { uuid, name, static_name, process, thread, parent, counter } =
            descriptor;
        let thread = thread.as_ref().map(|thread| (thread.pid.into(), thread.tid));
        let track = Track {
            parent: *parent,
            owner: thread.or(process.as_ref().map(|process| (process.pid.into(), 0))),
            name: text(if name.is_empty() { static_name } else { name }),
            is_bytes: counter.as_ref().is_some_and(|counter| counter.unit == UNIT_BYTES),
            multiplier: counter.as_ref().and_then(|counter| counter.multiplier),
            is_incremental: counter.as_ref().is_some_and(|counter| counter.is_incremental),
        };
        self.tracks.insert(*uuid, track);
    }

    /// Takes a counter event or an `UpdateCounters` event. `None` if it is damaged.
    pub fn add(&mut self, event: &TrackEvent, time: i64, context: &Context) -> Option<()> {
        let Context { track, clears, .. } = *context;
        if event.kind == COUNTER_EVENT {
            let value = event.double.unwrap_or(event.integer as f64);
            self.samples.push(Sample { time, track, clears, page_counter: None, value });
            return Some(());
        }
        for annotation in &event.annotations {
            for entry in Annotation::decode(annotation.clone()).ok()?.entries {
                if let Some(index) =
                    PAGE_COUNTERS.iter().position(|name| entry.name == name.as_bytes())
                {
                    let value = entry
                        .double
                        .or(entry.unsigned.map(|it| it as f64))
                        .unwrap_or(entry.signed as f64);
                    self.samples.push(Sample {
                        time,
                        track,
                        clears,
                        page_counter: Some(index as u8),
                        value,
                    });
                }
            }
        }
        Some(())
    }

    pub fn finish(self, capture: &mut Capture, log: &mut Log) -> Result<()> {
        let unknown = Track::default();
        let mut sums = FxHashMap::<(u64, u32), f64>::default();
        for Sample { time, track: uuid, clears, page_counter, mut value } in self.samples {
            let track = self.tracks.get(&uuid).unwrap_or(&unknown);
            if track.is_incremental && value.is_finite() {
                let sum = sums.entry((uuid, clears)).or_default();
                *sum += value;
                value = *sum;
            }
            let ancestors =
                std::iter::successors(Some(track), |track| self.tracks.get(&track.parent));
            let (pid, tid) =
                ancestors.take(MAX_ANCESTORS).find_map(|track| track.owner).unwrap_or_default();
            let (counter, value) = match page_counter {
                Some(index) => (Counter::of_page(tid, PAGE_COUNTERS[usize::from(index)]), value),
                None => (
                    Counter {
                        origin: Origin::Track,
                        name: track.name.clone(),
                        is_bytes: track.is_bytes,
                    },
                    value * track.multiplier.unwrap_or(1) as f64,
                ),
            };
            match value.is_finite() {
                true => capture.add_sample(pid, counter, time, value)?,
                false => log.warn(
                    "counter",
                    Position::Trace,
                    format_args!("a counter of process {pid} is not a number"),
                ),
            }
        }
        Ok(())
    }
}
