//! Takes dumps, process names and counters from packets.

use super::messages::{ListedProcess, Packet, ProcessDescriptor, ProcessSnapshot, Smaps, text};
use super::sequences::Sequences;
use super::tracks::{COUNTER_EVENT, Tracks};
use crate::base::{Log, Position, Result};
use crate::formats::chrome::capture::{
    Capture, Counter, Declared, Edge, Origin, POLLED, Part, Region,
};
use crate::formats::chrome::dump::Level;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Packets {
    capture: Capture,
    sequences: Sequences,
    tracks: Tracks,
    /// By pid, for processes that do not name themselves.
    programs: FxHashMap<i64, String>,
}

/// A saturated figure is far above what a [`Capture`] accepts.
fn from_kib(kib: u64) -> u64 {
    kib.saturating_mul(1024)
}

/// Without its folder, and without its arguments, which can hold secrets.
fn program(process: &ListedProcess) -> Option<String> {
    let command = process.command_line.first()?.split(|&byte| byte == b' ').next()?;
    command.rsplit(|&byte| byte == b'/').next().map(text)
}

/// Pid, counter and bytes. Kernel threads have no memory, and are left out.
fn polled(packet: &Packet) -> Vec<(i64, Counter, f64)> {
    let processes = packet.process_stats.iter().flat_map(|stats| &stats.processes);
    let samples = processes.filter(|it| it.rss_kib != Some(0)).flat_map(|process| {
        let figures =
            POLLED.into_iter().zip([process.rss_kib, process.rss_anon_kib, process.swap_kib]);
        figures.filter_map(|((id, _), kib)| {
            let counter = Counter { origin: Origin::Polling, name: id.to_owned(), is_bytes: true };
            Some((process.pid.into(), counter, kib? as f64 * 1024.0))
        })
    });
    samples.collect()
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
        for buffer in packet.statistics.iter().flat_map(|statistics| &statistics.buffers) {
            self.capture.overflow.note(buffer.chunks_discarded, buffer.chunks_overwritten);
        }
        for process in packet.process_tree.iter().flat_map(|tree| &tree.processes) {
            self.programs.extend(program(process).map(|name| (process.pid.into(), name)));
        }
        let (parts, polled) = (self.parts(packet)?, polled(packet));
        let event = packet
            .track_event
            .as_ref()
            .filter(|event| event.kind == COUNTER_EVENT || context.has_page_counters);
        if !parts.is_empty() || !polled.is_empty() || event.is_some() {
            let Some(time) = context.time else {
                log.skip("time", place, "the packet has no valid timestamp");
                return Ok(());
            };
            // Chromium writes no dump id: the packets of one dump share their timestamp.
            for (pid, part) in &parts {
                self.capture.add_part(&time.to_le_bytes(), time, (*pid).into(), part, log)?;
            }
            for (pid, counter, bytes) in polled {
                self.capture.add_sample(pid, counter, time, bytes)?;
            }
            if event.is_some_and(|event| self.tracks.add(event, time, &context).is_none()) {
                log.skip("annotation", place, "the counters in this packet are damaged");
                return Ok(());
            }
        }
        log.records += 1;
        Ok(())
    }

    pub fn finish(mut self, log: &mut Log) -> Result<Capture> {
        self.tracks.finish(&mut self.capture, log)?;
        for (pid, name) in self.programs {
            self.capture.names.entry(pid).or_insert(name);
        }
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
