//! Perfetto's protobuf: a stream of packets, each the byte `0a`, a length and a message.

mod messages;
mod packets;
mod sequences;
#[cfg(test)]
mod tests;
mod tracks;

use super::describe::describe;
use super::{OPTIONS, RECORD_BYTES, Request, start_tracing};
use crate::base::{Log, Position, Result, limits, refuse};
use crate::formats::{Format, Input, Signature};
use crate::input::{Decompressor, Reader};
use crate::model::RecordingBuilder;
use messages::Packet;
use packets::Packets;
use prost::Message;
use prost::bytes::{Buf, Bytes};
use prost::encoding::{WireType, decode_key, decode_varint};
use std::io::Read;
use std::ops::Range;

const PACKET_FIELD: u32 = 1;
/// A key and a length take at most this many bytes.
const LONGEST_HEADER: usize = 20;

pub static FORMAT: Format = Format {
    id: "chrome-proto",
    name: "Chrome trace (Perfetto protobuf)",
    recording: (
        "Start tracing over the DevTools protocol. Unlike JSON, protobuf keeps page titles and memory maps.",
        start_tracing!("proto"),
    ),
    example: ("leak.pftrace.gz", "A leaking page, with memory maps"),
    options: OPTIONS,
    finds: &[],
    input: Input::Stream {
        signature: Signature::Start(fits),
        open: |options| Ok(Box::new(ProtoReader::new(Request::parse(options)?))),
        parts: None,
    },
};

/// `0a` is also a newline, so the first packet must parse, be followed by another, and not be plain
/// text.
pub fn fits(head: &[u8]) -> bool {
    let Frame::Whole { is_packet: true, body } = frame(head) else { return false };
    matches!(head.get(body.end), None | Some(0x0a))
        && head
            .iter()
            .take(body.end + 256)
            .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
        && Packet::decode(Bytes::copy_from_slice(&head[body])).is_ok()
}

/// The field at the start of some bytes.
enum Frame {
    Whole { is_packet: bool, body: Range<usize> },
    Partial,
    TooLong,
    Broken,
}

fn frame(bytes: &[u8]) -> Frame {
    let mut rest = bytes;
    let header = decode_key(&mut rest).ok().and_then(|(field, wire_type)| match wire_type {
        WireType::LengthDelimited => Some((field == PACKET_FIELD, decode_varint(&mut rest).ok()?)),
        WireType::Varint => decode_varint(&mut rest).ok().map(|_| (false, 0)),
        WireType::SixtyFourBit => Some((false, 8)),
        WireType::ThirtyTwoBit => Some((false, 4)),
        WireType::StartGroup | WireType::EndGroup => None,
    });
    let start = bytes.len() - rest.len();
    match header {
        Some((true, length)) if length > RECORD_BYTES as u64 => Frame::TooLong,
        Some((_, length)) if length > RECORD_BYTES as u64 => Frame::Broken,
        Some((_, length)) if length > rest.len() as u64 => Frame::Partial,
        Some((is_packet, length)) => {
            Frame::Whole { is_packet, body: start..start + length as usize }
        }
        None if bytes.len() < LONGEST_HEADER => Frame::Partial,
        None => Frame::Broken,
    }
}

struct ProtoReader {
    request: Request,
    packets: Packets,
    unread: Vec<u8>,
    /// Where `unread` starts in the file.
    offset: u64,
    inflated_bytes: u64,
    /// Packets have no marker to search for, so nothing after a broken length can be read.
    is_lost: bool,
}

impl ProtoReader {
    fn new(request: Request) -> Self {
        Self {
            request,
            packets: Packets::default(),
            unread: Vec::new(),
            offset: 0,
            inflated_bytes: 0,
            is_lost: false,
        }
    }

    fn read_packet(&mut self, bytes: Bytes, is_inflated: bool, log: &mut Log) -> Result<()> {
        let place = Position::Byte(self.offset);
        match Packet::decode(bytes) {
            Err(_) => log.skip("packet", place, "the packet is damaged"),
            Ok(Packet { deflated_packets: Some(_), .. } | Packet { zstd_packets: Some(_), .. })
                if is_inflated =>
            {
                log.skip(
                    "nested",
                    place,
                    "compressed packets inside compressed packets are not read",
                );
            }
            Ok(Packet { deflated_packets: Some(deflated), .. }) => {
                self.read_compressed(&mut flate2::bufread::ZlibDecoder::new(&*deflated), log)?
            }
            Ok(Packet { zstd_packets: Some(packed), .. }) => {
                match Decompressor::for_stream(&packed) {
                    Some(zstd) => self.read_compressed(&mut zstd.reader(&*packed), log)?,
                    None => log.skip("compressed", place, "the compressed packets are damaged"),
                }
            }
            Ok(packet) => self.packets.read(&packet, place, log)?,
        }
        Ok(())
    }

    fn read_compressed(&mut self, packets: &mut dyn Read, log: &mut Log) -> Result<()> {
        let mut inflated = Vec::new();
        let is_sound = packets.take(RECORD_BYTES as u64 + 1).read_to_end(&mut inflated).is_ok();
        if inflated.len() > RECORD_BYTES {
            refuse!(
                "the packet at byte {} inflates to more than 256 MiB, so the file must be damaged",
                self.offset
            );
        }
        self.inflated_bytes += inflated.len() as u64;
        limits::check_expansion(self.offset, self.inflated_bytes)?;
        limits::check_memory()?;
        let mut rest = Bytes::from(inflated);
        while let Frame::Whole { is_packet, body } = frame(&rest) {
            if is_packet {
                self.read_packet(rest.slice(body.clone()), true, log)?;
            }
            rest.advance(body.end);
        }
        if !is_sound || !rest.is_empty() {
            log.skip(
                "compressed",
                Position::Byte(self.offset),
                "compressed packets are damaged; the whole ones were read",
            );
        }
        Ok(())
    }
}

impl Reader for ProtoReader {
    fn feed(&mut self, bytes: &[u8], log: &mut Log) -> Result<()> {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend_from_slice(bytes);
        let mut rest = unread.as_slice();
        while !self.is_lost {
            let fault = match frame(rest) {
                Frame::Whole { is_packet, body } => {
                    if is_packet {
                        self.read_packet(Bytes::copy_from_slice(&rest[body.clone()]), false, log)?;
                    }
                    rest = &rest[body.end..];
                    self.offset += body.end as u64;
                    continue;
                }
                Frame::Partial => {
                    unread.drain(..unread.len() - rest.len());
                    self.unread = unread;
                    break;
                }
                Frame::TooLong => "this packet claims more than the limit of 256 MiB",
                Frame::Broken => "no packet starts here",
            };
            self.is_lost = true;
            log.cut(
                Position::Byte(self.offset),
                format_args!("{fault}, so the rest of the file could not be read"),
            );
        }
        Ok(())
    }

    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        if !std::mem::take(&mut self.unread).is_empty() {
            log.cut(Position::Byte(self.offset), "the file ends inside this packet");
        }
        Ok(())
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        describe(self.packets.finish(log)?, self.request, log)
    }
}
