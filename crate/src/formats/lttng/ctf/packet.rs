//! Reads a packet's header and context, and finds the next packet after damage.

use super::layout::{Layout, StreamLayout};
use super::plan::{Stop, TIMESTAMP_BITS};
use super::schema::Role;
use super::window::Window;
use super::{Event, Registers};

use std::io;
use std::rc::Rc;

const MAGIC: u32 = 0xc1fc_1fc1;
/// Keeps positions far from overflow.
const LONGEST_PACKET_BITS: u64 = 1 << 56;

pub fn starts_with_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

#[derive(Clone, Default)]
pub struct Packet {
    /// File offsets.
    pub start: u64,
    pub end: u64,
    /// Bits from its start.
    pub first_event: u64,
    pub content_end: u64,
    pub stream: Rc<StreamLayout>,
    pub stream_class: u64,
    pub instance: Option<u64>,
    pub timestamp: Option<u64>,
    pub sequence_number: Option<u64>,
    pub discarded: Option<u64>,
}

pub enum PacketFault {
    Cut,
    Damaged(String),
}

impl From<Stop> for PacketFault {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::OutOfBytes => Self::Cut,
            Stop::NoSuchChoice => {
                Self::Damaged("a variant in the packet's header has no such choice".to_owned())
            }
        }
    }
}

impl Packet {
    pub fn read(
        layout: &Layout,
        window: &mut Window,
        start: u64,
        registers: &mut Registers,
    ) -> io::Result<Result<Self, PacketFault>> {
        if window.held_from(start).is_empty() {
            window.extend_from(start)?;
        }
        loop {
            match Self::decode(layout, window, start, registers) {
                Err(PacketFault::Cut) if window.extend_from(start)? => {}
                outcome => return Ok(outcome),
            }
        }
    }

    fn decode(
        layout: &Layout,
        window: &Window,
        start: u64,
        registers: &mut Registers,
    ) -> Result<Self, PacketFault> {
        let damaged = |fault: &str| Err(PacketFault::Damaged(fault.to_owned()));
        let value = |role_bits: &[u8], values: &Registers, role: Role| {
            (role_bits[role as usize] > 0).then(|| values[usize::from(role.register())])
        };
        registers[usize::from(TIMESTAMP_BITS)] = 0;
        let mut decoder = window.decoder(start, 0, u64::MAX, registers);
        decoder.follow(&layout.packet_header)?;
        let header = |role| value(&layout.role_bits, decoder.registers, role);
        if header(Role::Magic).is_some_and(|magic| magic as u32 != MAGIC) {
            return damaged("no packet starts here, since the magic number is missing");
        }
        let uuid = Event { time: 0, values: decoder.registers, bytes: decoder.bytes }
            .padded_text(Role::Uuid.register());
        if header(Role::Uuid).is_some() && layout.uuid.is_some_and(|expected| expected != uuid) {
            return damaged(
                "the packet's UUID is not that of the metadata, so it belongs to another trace",
            );
        }
        let stream_class =
            header(Role::StreamClass).or(layout.streams.keys().next().copied()).unwrap_or(0);
        let Some(stream) = layout.streams.get(&stream_class) else {
            return damaged(&format!("the metadata declares no stream {stream_class}"));
        };
        decoder.follow(&stream.packet_context)?;
        let field = |role| value(&stream.role_bits, decoder.registers, role);
        let (total, content) = (field(Role::PacketBits), field(Role::ContentBits));
        let content_end = content.or(total).unwrap_or((window.source.len - start) * 8);
        let total = total.unwrap_or(content_end);
        if total == 0
            || total > LONGEST_PACKET_BITS
            || !(decoder.position..=total).contains(&content_end)
        {
            return damaged(&format!(
                "a packet of {total} bits cannot have {content_end} bits of content"
            ));
        }
        Ok(Self {
            start,
            end: start + total.div_ceil(8),
            first_event: decoder.position,
            content_end,
            stream: stream.clone(),
            stream_class,
            instance: field(Role::StreamInstance),
            timestamp: field(Role::Timestamp),
            sequence_number: field(Role::SequenceNumber),
            discarded: field(Role::Discarded),
        })
    }
}

/// Where the next magic number is, from `offset` on. Packets that have none cannot be found again.
pub fn find_next(layout: &Layout, window: &mut Window, mut offset: u64) -> io::Result<Option<u64>> {
    if layout.role_bits[Role::Magic as usize] == 0 {
        return Ok(None);
    }
    loop {
        let held = window.held_from(offset);
        // In either byte order the magic number starts with this byte.
        let mut candidates = memchr::memchr_iter(0xc1, held);
        if let Some(index) = candidates.find(|&index| starts_with_magic(&held[index..])) {
            return Ok(Some(offset + index as u64));
        }
        offset += held.len().saturating_sub(3) as u64;
        if !window.extend_from(offset)? {
            return Ok(None);
        }
    }
}
