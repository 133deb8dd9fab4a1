//! A zip that was written to a pipe, as CI servers send them, states each entry's size only after
//! the entry's data. Once a cut has lost the directory, the sizes must be searched for.

use super::Source;
use memchr::memmem;
use std::io;

const HEADER_BYTES: usize = 30;
const SIZE_FOLLOWS: u16 = 1 << 3;
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
/// The signature, a checksum and the low half of the compressed size.
const DESCRIPTOR_START: usize = 12;
const NEXT_HEADER: &[u8] = b"PK\x03\x04";
const SEARCH_BYTES: usize = 1 << 20;

pub struct Extent {
    pub packed_bytes: u64,
    /// Where the next entry starts, or the archive ends.
    pub next: u64,
}

/// Of the entry whose header is at `offset`; `None` if the header itself states the size.
pub fn extent(archive: &Source, offset: u64) -> io::Result<Option<Extent>> {
    let mut header = [0; HEADER_BYTES];
    archive.read_at(offset, &mut header)?;
    let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    let (flags, name_bytes, extra_bytes) = (field(6), field(26), field(28));
    if !header.starts_with(NEXT_HEADER) || flags & SIZE_FOLLOWS == 0 {
        return Ok(None);
    }
    let data = offset + HEADER_BYTES as u64 + u64::from(name_bytes) + u64::from(extra_bytes);
    let Some(packed_bytes) = find_descriptor(&archive.slice("", data, u64::MAX))? else {
        let packed_bytes = archive.len.saturating_sub(data);
        return Ok(Some(Extent { packed_bytes, next: archive.len }));
    };
    // With 64-bit sizes, a descriptor has 24 bytes in place of 16.
    let (after, mut signature) = (data + packed_bytes + 16, [0; 4]);
    archive.read_at(after, &mut signature)?;
    Ok(Some(Extent { packed_bytes, next: after + if signature == NEXT_HEADER { 0 } else { 8 } }))
}

/// The data may hold the signature by chance, but not with its own offset as the size.
fn find_descriptor(data: &Source) -> io::Result<Option<u64>> {
    let (mut start, mut window) = (0, vec![0; 4096]);
    while start < data.len {
        let count = data.read_at(start, &mut window)?;
        let is_true = |at: &usize| {
            let size = ((start + *at as u64) as u32).to_le_bytes();
            window[..count].get(at + 8..at + DESCRIPTOR_START) == Some(&size)
        };
        if let Some(at) = memmem::find_iter(&window[..count], DESCRIPTOR).find(is_true) {
            return Ok(Some(start + at as u64));
        }
        start += (window.len() - DESCRIPTOR_START) as u64;
        window.resize((window.len() * 4).min(SEARCH_BYTES), 0);
    }
    Ok(None)
}
