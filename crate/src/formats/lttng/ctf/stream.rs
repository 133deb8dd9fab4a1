//! Walks through the packets and events of one stream, which may lie in several files.

use super::layout::Layout;
use super::packet::{self, Packet, PacketFault};
use super::plan::{Step, Stop, TIMESTAMP_BITS, align_up, low_mask};
use super::schema::Role;
use super::window::Window;
use super::{Consumer, Event, Loss, Registers};
use crate::base::{Log, Position};
use crate::formats::Progress;
use crate::input::Source;
use std::fmt::Display;
use std::io;
use std::rc::Rc;

#[derive(Clone)]
pub struct StreamFile {
    pub source: Source,
    pub layout: Rc<Layout>,
}

/// Those who hear of anything but an event.
pub struct Listeners<'a> {
    pub consumer: &'a mut dyn Consumer,
    pub log: &'a mut Log,
    pub progress: Progress<'a>,
}

/// Holds one decoded event at a time.
pub struct Stream {
    pub time: i64,
    pub class: u32,
    registers: Box<Registers>,
    window: Window,
    layout: Rc<Layout>,
    later_files: std::vec::IntoIter<StreamFile>,
    packet: Packet,
    /// In bits from the start of the packet.
    position: u64,
    cycles: u64,
    /// What the tracer dropped when the packet in hand was full.
    discarded: u64,
    /// The sequence number and time of the last packet in earlier files. Snapshots of one session
    /// repeat packets.
    seen_through: Option<(u64, u64)>,
    reported_bytes: u64,
}

/// A timestamp gives the clock's low bits, which have wrapped if they fell.
#[inline(always)]
fn advance_clock(cycles: u64, timestamp: u64, mask: u64) -> u64 {
    cycles.wrapping_add(timestamp.wrapping_sub(cycles) & mask)
}

impl Stream {
    pub fn new(
        first: StreamFile,
        later_files: std::vec::IntoIter<StreamFile>,
        read_bytes: usize,
    ) -> Self {
        Self {
            time: 0,
            class: 0,
            registers: Box::new([0; 256]),
            window: Window::new(first.source, read_bytes),
            layout: first.layout,
            later_files,
            packet: Packet::default(),
            position: 0,
            cycles: 0,
            discarded: 0,
            seen_through: None,
            reported_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn event(&self) -> Event<'_> {
        Event { time: self.time, values: &self.registers, bytes: &self.window.bytes }
    }

    /// Names the file in `log`, and gives the place reached in it.
    pub fn place(&self, log: &mut Log) -> Position {
        log.file = Some(self.window.source.name.clone());
        Position::Byte(self.packet.start + self.position / 8)
    }

    /// Decodes the next event if it has the short header and lies in the window. [`Self::advance`]
    /// is the plain twin.
    #[inline(always)]
    pub fn advance_quickly(&mut self) -> Option<()> {
        let stream = &*self.packet.stream;
        let header = stream.short_header.as_ref()?;
        let start = align_up(self.position, header.alignment);
        let mut decoder = self.window.decoder(
            self.packet.start,
            start + header.bits,
            self.packet.content_end,
            &mut self.registers,
        );
        if decoder.position > decoder.limit {
            return None;
        }
        let index = decoder.index(start);
        let id = Some(header.id.value(decoder.bytes, index)).filter(|id| *id <= header.last_id)?;
        let event = stream.event(id)?;
        let cycles = advance_clock(
            self.cycles,
            header.timestamp.value(decoder.bytes, index),
            header.timestamp.mask,
        );
        let time = stream.clock.time(cycles)?;
        let [Step::Run(run)] = &event.steps[..] else { return None };
        decoder.run(run).ok()?;
        (self.position, self.cycles, self.time, self.class) =
            (decoder.position, cycles, time, event.class);
        Some(())
    }

    /// Decodes the next event; false after the last.
    #[inline(never)]
    pub fn advance(&mut self, listeners: &mut Listeners<'_>) -> io::Result<bool> {
        loop {
            if self.position >= self.packet.content_end {
                if !self.open_next_packet(listeners)? {
                    self.window.bytes = Vec::new();
                    return Ok(false);
                }
                continue;
            }
            let fault = match self.decode_event() {
                Ok(()) => return Ok(true),
                Err(Some(fault)) => fault,
                Err(None)
                    if (self.window.end - self.packet.start) * 8 >= self.packet.content_end =>
                {
                    "an event runs past the end of its packet".to_owned()
                }
                Err(None) if self.window.extend_from(self.packet.start + self.position / 8)? => {
                    self.report_progress(self.window.end, listeners);
                    continue;
                }
                Err(None) if self.window.end < self.window.source.len => {
                    "an event is longer than the limit of 64 MiB".to_owned()
                }
                Err(None) => {
                    self.cut(
                        "the file ends inside a packet; every whole event before that was read",
                        listeners,
                    );
                    continue;
                }
            };
            self.damage(format_args!("{fault}; the rest of the packet is left out"), listeners);
        }
    }

    /// Fails with `None` where it needs more bytes.
    fn decode_event(&mut self) -> Result<(), Option<String>> {
        let worded =
            |stop| (stop == Stop::NoSuchChoice).then(|| "a variant has no such choice".to_owned());
        let stream = &*self.packet.stream;
        let id_register = usize::from(Role::EventClass.register());
        self.registers[id_register] = stream.default_event_id();
        self.registers[usize::from(TIMESTAMP_BITS)] = 0;
        let mut decoder = self.window.decoder(
            self.packet.start,
            self.position,
            self.packet.content_end,
            &mut self.registers,
        );
        decoder.follow(&stream.event_header).map_err(worded)?;
        let id = decoder.registers[id_register];
        let event = stream
            .event(id)
            .ok_or_else(|| format!("the metadata declares no event with id {id}"))?;
        decoder.follow(&event.steps).map_err(worded)?;
        let end = decoder.position;
        if end == self.position {
            return Err(Some("an event takes no room".to_owned()));
        }
        let cycles = self.clock_after_timestamp();
        self.time = stream
            .clock
            .time(cycles)
            .ok_or_else(|| "an event has an impossible time".to_owned())?;
        (self.position, self.cycles, self.class) = (end, cycles, event.class);
        Ok(())
    }

    fn clock_after_timestamp(&self) -> u64 {
        match self.registers[usize::from(TIMESTAMP_BITS)] {
            0 => self.cycles,
            bits => advance_clock(
                self.cycles,
                self.registers[usize::from(Role::Timestamp.register())],
                low_mask(bits),
            ),
        }
    }

    fn open_next_packet(&mut self, listeners: &mut Listeners<'_>) -> io::Result<bool> {
        self.lose(Loss::Events(self.discarded), listeners);
        self.discarded = 0;
        let mut start = self.packet.end;
        loop {
            self.report_progress(start, listeners);
            if start >= self.window.source.len {
                let Some(file) = self.later_files.next() else { return Ok(false) };
                self.window.turn_to(file.source);
                self.seen_through =
                    self.seen_through.max(self.packet.sequence_number.zip(self.packet.timestamp));
                (self.layout, self.reported_bytes, start) = (file.layout, 0, 0);
            }
            let outcome = Packet::read(&self.layout, &mut self.window, start, &mut self.registers)?;
            (self.packet.start, self.position) = (start, 0);
            start = match outcome {
                Ok(packet) if self.is_repeat(&packet) => packet.end,
                Ok(packet) => {
                    self.enter(packet, listeners);
                    return Ok(true);
                }
                Err(PacketFault::Cut) => {
                    self.cut("the file ends inside a packet's header", listeners);
                    self.window.source.len
                }
                Err(PacketFault::Damaged(fault)) => {
                    let next = packet::find_next(&self.layout, &mut self.window, start + 1)?;
                    match next {
                        Some(next) => self.damage(
                            format_args!("{fault}; reading goes on at byte {next}"),
                            listeners,
                        ),
                        None => self.damage(
                            format_args!("{fault}; the rest of the file is left out"),
                            listeners,
                        ),
                    }
                    next.unwrap_or(self.window.source.len)
                }
            };
        }
    }

    fn is_repeat(&self, packet: &Packet) -> bool {
        let both = packet.sequence_number.zip(packet.timestamp).zip(self.seen_through);
        both.is_some_and(|((number, time), (last_number, last_time))| {
            number <= last_number && time <= last_time
        })
    }

    fn enter(&mut self, packet: Packet, listeners: &mut Listeners<'_>) {
        let previous = std::mem::replace(&mut self.packet, packet);
        let rise = |role: Role, before: Option<u64>, now: Option<u64>| {
            let rise = now?.wrapping_sub(before?)
                & low_mask(self.packet.stream.role_bits[role as usize].into());
            // A 64-bit counter never wraps: it was reset.
            Some(rise).filter(|rise| *rise <= i64::MAX as u64)
        };
        let step =
            rise(Role::SequenceNumber, previous.sequence_number, self.packet.sequence_number);
        self.discarded =
            rise(Role::Discarded, previous.discarded, self.packet.discarded).unwrap_or(0);
        self.lose(Loss::Packets(step.unwrap_or(0).saturating_sub(1)), listeners);
        (self.position, self.cycles) = (self.packet.first_event, self.clock_after_timestamp());
        if self.packet.end > self.window.source.len
            && self.packet.start + self.packet.content_end / 8 <= self.window.source.len
        {
            let place = self.place(listeners.log);
            listeners.log.is_cut = true;
            listeners.log.warn(
                "cut",
                place,
                "the file ends in this packet's padding, so later packets may be missing",
            );
            listeners.consumer.loss(Loss::Damage, self.packet.stream.classes.clone());
        }
    }

    fn report_progress(&mut self, offset: u64, listeners: &mut Listeners<'_>) {
        let reached = offset.min(self.window.source.len).max(self.reported_bytes);
        (listeners.progress)(reached - std::mem::replace(&mut self.reported_bytes, reached));
    }

    fn lose(&self, loss: Loss, listeners: &mut Listeners<'_>) {
        if !matches!(loss, Loss::Events(0) | Loss::Packets(0)) {
            listeners.consumer.loss(loss, self.packet.stream.classes.clone());
        }
    }

    /// Leaves the packet.
    fn abandon(&mut self, listeners: &mut Listeners<'_>) -> Position {
        listeners.consumer.loss(Loss::Damage, self.layout.classes.clone());
        let place = self.place(listeners.log);
        self.position = self.packet.content_end;
        place
    }

    fn damage(&mut self, message: impl Display, listeners: &mut Listeners<'_>) {
        let place = self.abandon(listeners);
        listeners.log.skip("packet", place, message);
    }

    fn cut(&mut self, message: &str, listeners: &mut Listeners<'_>) {
        let place = self.abandon(listeners);
        listeners.log.cut(place, message);
    }
}
