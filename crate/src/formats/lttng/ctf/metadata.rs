//! Turns a `metadata` file into a schema, whether it is packets, TSDL text or CTF 2.

use super::schema::Schema;
use super::{json, tsdl};
use crate::base::{Log, Position, Result, refuse};
use crate::input::Source;
use memchr::memmem;

const MAGIC: u32 = 0x75d1_1d57;
const LARGEST_BYTES: u64 = 64 << 20;
const HEADER_BYTES: usize = 37;
/// CTF 2 keeps the packet header and adds three reserved bytes and its own size.
const CTF2_HEADER_BYTES: usize = 44;

fn word_reader(bytes: &[u8]) -> Option<fn([u8; 4]) -> u32> {
    let readers: [fn([u8; 4]) -> u32; 2] = [u32::from_le_bytes, u32::from_be_bytes];
    readers.into_iter().find(|read| bytes.first_chunk().is_some_and(|word| read(*word) == MAGIC))
}

pub fn has_signature(head: &[u8]) -> bool {
    let signs: [&[u8]; 4] = [b"/* CTF 1", b"typealias", b"byte_order", b"\"preamble\""];
    word_reader(head).is_some() || signs.iter().any(|sign| memmem::find(head, sign).is_some())
}

/// The metadata's text.
pub fn unpack(source: &Source, log: &mut Log) -> Result<String> {
    if source.len > LARGEST_BYTES {
        refuse!(Limit: "it is larger than the limit of 64 MiB");
    }
    let mut bytes = vec![0; source.len as usize];
    source.read_at(0, &mut bytes)?;
    if word_reader(&bytes).is_some() {
        bytes = join_packets(&bytes, log)?;
    }
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn join_packets(bytes: &[u8], log: &mut Log) -> Result<Vec<u8>> {
    let (mut text, mut rest) = (Vec::new(), bytes);
    while let Some(header) = rest.first_chunk::<HEADER_BYTES>() {
        let place = Position::Byte((bytes.len() - rest.len()) as u64);
        let size_at =
            |at: usize| Some(word_reader(header)?(*header[at..].first_chunk()?) as usize / 8);
        let start = if header[35] == 2 { CTF2_HEADER_BYTES } else { HEADER_BYTES };
        let sizes = size_at(24)
            .zip(size_at(28))
            .filter(|&(content, packet)| (start..=packet).contains(&content));
        let Some((content, packet)) = sizes else {
            log.warn(
                "metadata",
                place,
                "a metadata packet has a damaged header; the rest of the file is left out",
            );
            break;
        };
        if header[32..35] != [0; 3] {
            refuse!(
                "its packets are compressed, encrypted or checksummed, which Highwater does not read"
            );
        }
        if content > rest.len() {
            log.warn("metadata", place, "the file ends inside this metadata packet");
        }
        text.extend_from_slice(rest.get(start..content.min(rest.len())).unwrap_or_default());
        rest = rest.get(packet..).unwrap_or_default();
    }
    Ok(text)
}

/// Keeps every declaration that is whole, and warns of the others.
pub fn parse(text: &str, log: &mut Log) -> Result<Schema> {
    let schema = if text.trim_start().starts_with(json::SEPARATOR) {
        json::parse(text)?
    } else {
        tsdl::parse(text)
    };
    match schema.faults.first() {
        Some((line, fault)) if schema.events.is_empty() => refuse!("line {line}: {fault}"),
        None if text.trim().is_empty() => {
            refuse!("it is empty. Run `lttng stop` before copying a trace")
        }
        _ => {}
    }
    for (line, fault) in &schema.faults {
        log.warn(
            "metadata",
            Position::Line(*line),
            format_args!("{fault}; this declaration is left out"),
        );
    }
    Ok(schema)
}
