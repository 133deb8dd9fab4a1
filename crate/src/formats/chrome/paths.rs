//! Allocator paths, stored once for the whole trace.

use crate::base::{Result, refuse, same_bytes};
use crate::store::Names;
use std::rc::Rc;

const MAX_PATHS: usize = 5_000_000;
const MAX_PARTS: usize = 100;
const MAX_TEXT_BYTES: usize = 1 << 30;

/// The child that holds what a node's other children leave unexplained.
pub const UNSPECIFIED: &str = "<unspecified>";

pub type PathId = u32;

struct Entry {
    parent: Option<PathId>,
    is_shared: bool,
    /// The path that came after this one when it was last read.
    successor: PathId,
    unspecified: Option<PathId>,
}

pub struct Paths {
    texts: Names,
    entries: Vec<Entry>,
    text_bytes: usize,
    latest: PathId,
}

impl Default for Paths {
    fn default() -> Self {
        Self {
            texts: Names::new("allocator paths", MAX_PATHS),
            entries: Vec::new(),
            text_bytes: 0,
            latest: 0,
        }
    }
}

impl Paths {
    /// Dumps list their paths in much the same order each time, so most need one comparison and no
    /// hashing.
    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> Result<PathId> {
        self.latest = match self.entries.get(self.latest as usize) {
            Some(entry) if same_bytes(self.text(entry.successor).as_bytes(), text) => {
                entry.successor
            }
            _ => {
                let id = self.look_up(text)?;
                self.entries[self.latest as usize].successor = id;
                id
            }
        };
        Ok(self.latest)
    }

    /// Finds or makes a path and its ancestors. Empty parts are dropped.
    #[inline(never)]
    fn look_up(&mut self, text: &[u8]) -> Result<PathId> {
        let mut tidy = Vec::with_capacity(text.len());
        for (index, part) in
            text.split(|&byte| byte == b'/').filter(|part| !part.is_empty()).enumerate()
        {
            if index == MAX_PARTS {
                refuse!(
                    "an allocator path has more than {MAX_PARTS} parts, so the file must be damaged"
                );
            }
            tidy.extend((index > 0).then_some(b'/'));
            tidy.extend_from_slice(part);
        }
        let is_shared = tidy == b"global" || tidy.starts_with(b"global/");
        let id = self.texts.intern(&tidy)?;
        let mut newest = id;
        while newest as usize == self.entries.len() {
            self.text_bytes += tidy.len();
            if self.text_bytes > MAX_TEXT_BYTES {
                refuse!(
                    "its distinct allocator paths take more than 1 GiB, which is the limit. Record fewer dumps"
                );
            }
            let slash = memchr::memrchr(b'/', &tidy);
            tidy.truncate(slash.unwrap_or(0));
            let parent = slash.map(|_| self.texts.intern(&tidy)).transpose()?;
            self.entries.push(Entry { parent, is_shared, successor: id, unspecified: None });
            newest = parent.unwrap_or(newest);
        }
        Ok(id)
    }

    pub fn below(&mut self, parent: PathId, tail: &str) -> Result<PathId> {
        self.look_up(format!("{}/{tail}", self.text(parent)).as_bytes())
    }

    pub fn unspecified(&mut self, parent: PathId) -> Result<PathId> {
        let id = self.entries[parent as usize]
            .unspecified
            .map_or_else(|| self.below(parent, UNSPECIFIED), Ok)?;
        self.entries[parent as usize].unspecified = Some(id);
        Ok(id)
    }

    #[inline]
    pub fn text(&self, id: PathId) -> &Rc<str> {
        &self.texts.all()[id as usize]
    }

    /// The last part.
    pub fn name(&self, id: PathId) -> &str {
        self.text(id).rsplit('/').next().unwrap_or_default()
    }

    #[inline]
    pub fn parent(&self, id: PathId) -> Option<PathId> {
        self.entries[id as usize].parent
    }

    /// Paths under `global` belong to no process.
    #[inline]
    pub fn is_shared(&self, id: PathId) -> bool {
        self.entries[id as usize].is_shared
    }
}
