//! Packets of one writer form a sequence, and lean on the clocks, defaults and names of its earlier
//! packets.

use super::messages::{ClockSnapshot, Packet};
use crate::formats::chrome::capture::valid_time;
use rustc_hash::{FxHashMap, FxHashSet};

const MONOTONIC: u32 = 3;
const BOOT_TIME: u32 = 6;
const FIRST_PRIVATE_CLOCK: u32 = 64;
const CLEARS_STATE: u32 = 1;
const PAGE_COUNTERS_EVENT: &[u8] = b"UpdateCounters";

struct Clock {
    now: u64,
    is_incremental: bool,
    unit_ns: u64,
    /// What to add to reach the monotonic clock.
    offset_ns: i128,
}

fn nanoseconds(reading: u64, unit_ns: u64) -> Option<i128> {
    reading.checked_mul(unit_ns).map(i128::from)
}

#[derive(Default)]
struct Sequence {
    /// How often its state was cleared.
    clears: u32,
    default_clock: Option<u32>,
    default_track: u64,
    /// The interned ids of [`PAGE_COUNTERS_EVENT`].
    page_counter_names: FxHashSet<u64>,
}

/// What a packet means, given those before it.
pub struct Context {
    /// On the monotonic clock; `None` if it is missing or out of range.
    pub time: Option<i64>,
    pub track: u64,
    /// An incremental counter starts from 0 whenever this changes.
    pub clears: u32,
    pub has_page_counters: bool,
}

#[derive(Default)]
pub struct Sequences {
    sequences: FxHashMap<u32, Sequence>,
    /// By [`clock_key`].
    clocks: FxHashMap<(u32, u32), Clock>,
}

fn clock_key(sequence: u32, clock: u32) -> (u32, u32) {
    (if clock >= FIRST_PRIVATE_CLOCK { sequence } else { 0 }, clock)
}

impl Sequences {
    /// Must see every packet, since any of them can advance an incremental clock.
    pub fn advance(&mut self, packet: &Packet) -> Context {
        let sequence = self.sequences.entry(packet.sequence).or_default();
        if packet.flags & CLEARS_STATE != 0 || packet.clears_state {
            *sequence = Sequence { clears: sequence.clears.wrapping_add(1), ..Sequence::default() };
        }
        if let Some(defaults) = &packet.defaults {
            sequence.default_clock = defaults.clock;
            sequence.default_track =
                defaults.track_event.as_ref().map_or(0, |defaults| defaults.track);
        }
        let names = &mut sequence.page_counter_names;
        for interned in packet.interned.iter().flat_map(|interned| &interned.event_names) {
            let _ = if interned.name == PAGE_COUNTERS_EVENT {
                names.insert(interned.id)
            } else {
                names.remove(&interned.id)
            };
        }
        let event = packet.track_event.as_ref();
        let has_page_counters = event.is_some_and(|event| {
            event.name == PAGE_COUNTERS_EVENT || event.name_id.is_some_and(|id| names.contains(&id))
        });
        let track = event.and_then(|event| event.track).unwrap_or(sequence.default_track);
        let clears = sequence.clears;
        let clock = clock_key(
            packet.sequence,
            packet.clock.or(sequence.default_clock).unwrap_or(BOOT_TIME),
        );
        let time = match &packet.clock_snapshot {
            Some(snapshot) => self.synchronise(packet.sequence, snapshot),
            None => packet.timestamp.and_then(|timestamp| self.read(clock, timestamp)),
        };
        Context { time: time.and_then(valid_time), track, clears, has_page_counters }
    }

    fn read(&mut self, key: (u32, u32), timestamp: u64) -> Option<i128> {
        let Some(clock) = self.clocks.get_mut(&key) else { return Some(timestamp.into()) };
        clock.now =
            if clock.is_incremental { clock.now.checked_add(timestamp)? } else { timestamp };
        Some(nanoseconds(clock.now, clock.unit_ns)? + clock.offset_ns)
    }

    /// Gives the time of the snapshot.
    fn synchronise(&mut self, sequence: u32, snapshot: &ClockSnapshot) -> Option<i128> {
        let find = |id| snapshot.clocks.iter().find(|reading| reading.id == id);
        let anchor = find(MONOTONIC).or_else(|| find(BOOT_TIME))?;
        let known_offset =
            self.clocks.get(&clock_key(sequence, anchor.id)).map_or(0, |clock| clock.offset_ns);
        let monotonic = i128::from(anchor.value) + known_offset;
        for reading in &snapshot.clocks {
            let (key, unit_ns) = (clock_key(sequence, reading.id), reading.unit_ns.unwrap_or(1));
            // A built-in clock keeps its first offset, so that the packets of one dump keep one
            // time.
            if reading.id >= FIRST_PRIVATE_CLOCK || !self.clocks.contains_key(&key) {
                let offset_ns = monotonic - nanoseconds(reading.value, unit_ns)?;
                let is_incremental = reading.is_incremental;
                self.clocks
                    .insert(key, Clock { now: reading.value, is_incremental, unit_ns, offset_ns });
            }
        }
        Some(monotonic)
    }
}
