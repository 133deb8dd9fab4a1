//! Takes dumps, process names and counters from packets.

use super::messages::{Packet, ProcessDescriptor, ProcessSnapshot, Smaps, text};
use super::sequences::Sequences;
use super::tracks::{COUNTER_EVENT, Tracks};
use crate::base::{Log, Position, Result};
use crate::formats::chrome::capture::{Capture, Declared, Edge, Part, Region};
use crate::formats::chrome::dump::Level;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Packets {
    capture: Capture,
    sequences: Sequences,
    tracks: Tracks,
}

/// A saturated figure is far above what a [`Capture`] accepts.
fn from_kib(kib: u64) -> u64 {
    kib.saturating_mul(1024)
}

impl Packets {
    pub fn read(&mut self, packet: &Packet, place: Position, log: &mut Log) -> Result<()> {
        let context = self.sequences.advance(packet);
        if let Some(track) = &packet.track {
            self.tracks.describe(track);
        }
        for process in packet.track.iter().flat_map(|track| &track.process).chain(&packet.process) {
            self.describe_process(process)?;
        }
        let parts = self.parts(packet)?;
        let event = packet
            .track_event
            .as_ref()
            .filter(|event| event.kind == COUNTER_EVENT || context.has_page_counters);
        if !parts.is_empty() || event.is_some() {
            let Some(time) = context.time else {
                log.skip("time", place, "the packet has no valid timestamp");
                return Ok(());
            };
            // Chromium writes no dump id: the packets of one dump share their timestamp.
            for (pid, part) in &parts {
                self.capture.add_part(&time.to_le_bytes(), time, (*pid).into(), part, log)?;
            }
            if event.is_some_and(|event| self.tracks.add(event, time, context.track).is_none()) {
                log.skip("annotation", place, "the counters in this packet are damaged");
                return Ok(());
            }
        }
        log.records += 1;
        Ok(())
    }

    pub fn finish(mut self, log: &mut Log) -> Result<Capture> {
        self.tracks.finish(&mut self.capture, log)?;
        Ok(self.capture)
    }

    fn describe_process(&mut self, process: &ProcessDescriptor) -> Result<()> {
        if !process.labels.is_empty() {
            let mut seen = FxHashSet::default();
            let labels = process
                .labels
                .iter()
                .map(|label| text(label))
                .filter(|label| seen.insert(label.clone()));
            self.capture.labels.insert(process.pid.into(), labels.collect::<Vec<_>>().join(","));
        }
        process
            .name
            .as_ref()
            .map_or(Ok(()), |name| self.capture.name_process(process.pid.into(), text(name)))
    }

    fn parts(&mut self, packet: &Packet) -> Result<Vec<(i32, Part)>> {
        let mut parts = Vec::new();
        // Statistics without a footprint come from Perfetto's own polling, and are no part of a
        // dump.
        for totals in packet
            .process_stats
            .iter()
            .flat_map(|stats| &stats.processes)
            .filter(|it| it.footprint_kib > 0)
        {
            parts.push((
                totals.pid,
                Part { footprint: from_kib(totals.footprint_kib), ..Part::default() },
            ));
        }
        if let Some(smaps) = packet.smaps.as_ref().filter(|smaps| !smaps.regions.is_empty()) {
            parts.push((smaps.pid, self.maps(smaps)?));
        }
        if let Some(snapshot) = &packet.snapshot {
            let level = Level::BY_DETAIL.into_iter().rev().nth(snapshot.level as usize);
            for process in &snapshot.processes {
                parts.push((process.pid, Part { level, ..self.allocators(process)? }));
            }
        }
        Ok(parts)
    }

    fn maps(&mut self, smaps: &Smaps) -> Result<Part> {
        let mut part = Part::default();
        for region in &smaps.regions {
            let figures = [
                region.proportional_kib,
                region.private_dirty_kib,
                region.private_clean_kib,
                region.shared_dirty_kib,
                region.shared_clean_kib,
                region.swapped_kib,
                region.size_kib,
            ];
            part.regions.push(Region {
                file: self.capture.files.intern(&region.file)?,
                figures: figures.map(from_kib),
            });
        }
        Ok(part)
    }

    #[inline(never)]
    fn allocators(&mut self, process: &ProcessSnapshot) -> Result<Part> {
        let mut part = Part::default();
        for node in &process.nodes {
            part.nodes.push(Declared {
                path: self.capture.paths.intern(&node.path)?,
                guid: Some(node.id),
                is_weak: node.is_weak,
                size: node.size,
                objects: node
                    .entries
                    .iter()
                    .find(|entry| entry.name == "object_count")
                    .map(|entry| entry.value),
            });
        }
        let edges = process.edges.iter();
        part.edges.extend(edges.map(|it| Edge {
            source: it.source,
            target: it.target,
            importance: it.importance.into(),
        }));
        Ok(part)
    }
}
