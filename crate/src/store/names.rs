//! Gives each distinct name in a file a small number.

use crate::base::{Result, decode_name, limits, same_bytes};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const RECENT_SLOTS: usize = 64;
/// A name of up to this length is told from every other by its fingerprint alone.
const FINGERPRINT_BYTES: usize = 16;

type Fingerprint = (u64, u64, usize);

pub struct Names {
    what: &'static str,
    limit: usize,
    names: Vec<Rc<str>>,
    ids: FxHashMap<Rc<str>, u32>,
    /// Rows repeat a few names, so most are found here with no hashing or decoding.
    recent: Box<[(Fingerprint, u32); RECENT_SLOTS]>,
}

impl Names {
    /// `what` is a plural, for the refusal past `limit` names.
    pub fn new(what: &'static str, limit: usize) -> Self {
        let recent = Box::new([((0, 0, usize::MAX), 0); RECENT_SLOTS]);
        Self { what, limit, names: Vec::new(), ids: FxHashMap::default(), recent }
    }

    /// Ids count from 0 in order of first sight.
    #[inline(always)]
    pub fn intern(&mut self, name: &[u8]) -> Result<u32> {
        let fingerprint = match (name.first_chunk(), name.last_chunk()) {
            (Some(start), Some(end)) => {
                (u64::from_le_bytes(*start), u64::from_le_bytes(*end), name.len())
            }
            _ => (name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0, name.len()),
        };
        let mixed =
            (fingerprint.0 ^ fingerprint.1.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (mixed >> 58) as usize;
        let (seen, id) = self.recent[slot];
        if seen == fingerprint
            && (name.len() <= FINGERPRINT_BYTES
                || same_bytes(self.names[id as usize].as_bytes(), name))
        {
            return Ok(id);
        }
        let id = self.look_up(name)?;
        self.recent[slot] = (fingerprint, id);
        Ok(id)
    }

    #[inline(never)]
    fn look_up(&mut self, name: &[u8]) -> Result<u32> {
        let name = decode_name(name);
        if let Some(&id) = self.ids.get(&*name) {
            return Ok(id);
        }
        limits::check_count(
            self.names.len() + 1,
            self.limit,
            self.what,
            "Record fewer, or split the file",
        )?;
        let (name, id) = (Rc::<str>::from(name), self.names.len() as u32);
        self.names.push(name.clone());
        self.ids.insert(name, id);
        Ok(id)
    }

    /// Every name, by id.
    pub fn all(&self) -> &[Rc<str>] {
        &self.names
    }
}

#[cfg(test)]
mod tests;
