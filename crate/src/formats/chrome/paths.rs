//! Allocator paths, stored once for the whole trace.

use crate::base::{Result, refuse, same_bytes};
use crate::store::Names;
use std::rc::Rc;

const MAX_PATHS: usize = 5_000_000;
const MAX_PARTS: usize = 100;
/// Down to this depth every ancestor is a path. Below it, a run of parts that the file never
/// declares and that does not branch is one step, since each would only repeat its child.
const FULL_DEPTH: usize = 8;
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
    /// Those below [`FULL_DEPTH`], which wait for their parents until all are known.
    deep: Vec<PathId>,
}

impl Default for Paths {
    fn default() -> Self {
        Self {
            texts: Names::new("allocator paths", MAX_PATHS),
            entries: Vec::new(),
            text_bytes: 0,
            latest: 0,
            deep: Vec::new(),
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
                    Limit: "its distinct allocator paths take more than 1 GiB, which is the limit"; "Record fewer dumps"
                );
            }
            let last_full = memchr::memchr_iter(b'/', &tidy).nth(FULL_DEPTH - 1);
            self.deep.extend(last_full.map(|_| newest));
            let slash = last_full.or_else(|| memchr::memrchr(b'/', &tidy));
            tidy.truncate(slash.unwrap_or(0));
            let parent = slash.map(|_| self.texts.intern(&tidy)).transpose()?;
            self.entries.push(Entry { parent, is_shared, successor: id, unspecified: None });
            newest = parent.unwrap_or(newest);
        }
        Ok(id)
    }

    /// Gives each deep path its nearest ancestor, and makes one wherever two of them part.
    pub fn link_deep(&mut self) -> Result<()> {
        self.sort_deep();
        for index in 1..self.deep.len() {
            let [one, next] = [index - 1, index].map(|index| self.text(self.deep[index]).clone());
            let shared =
                one.split('/').zip(next.split('/')).take_while(|(left, right)| left == right);
            let length = shared.map(|(part, _)| part.len() + 1).sum::<usize>().saturating_sub(1);
            if length > 0 {
                self.look_up(&one.as_bytes()[..length])?;
            }
        }
        self.sort_deep();
        let mut ancestors: Vec<PathId> = Vec::new();
        for id in std::mem::take(&mut self.deep) {
            let holds_it = |ancestor: &PathId| {
                let rest = self.text(id).strip_prefix(&**self.text(*ancestor));
                rest.is_some_and(|rest| rest.starts_with('/'))
            };
            ancestors.truncate(ancestors.iter().rposition(holds_it).map_or(0, |place| place + 1));
            let parent = &mut self.entries[id as usize].parent;
            *parent = ancestors.last().copied().or(*parent);
            ancestors.push(id);
        }
        Ok(())
    }

    /// Part by part, so that a path's descendants follow it directly.
    fn sort_deep(&mut self) {
        let texts = self.texts.all();
        let parts = |id: &PathId| texts[*id as usize].bytes().map(|byte| (byte != b'/', byte));
        self.deep.sort_unstable_by(|left, right| parts(left).cmp(parts(right)));
    }

    pub fn below(&mut self, parent: PathId, tail: &str) -> Result<PathId> {
        self.look_up(format!("{}/{tail}", self.text(parent)).as_bytes())
    }

    pub fn unspecified(&mut self, parent: PathId) -> Result<PathId> {
        let id = self.entries[parent as usize]
            .unspecified
            .map_or_else(|| self.below(parent, UNSPECIFIED), Ok)?;
        self.entries[parent as usize].unspecified = Some(id);
        self.entries[id as usize].parent = Some(parent);
        Ok(id)
    }

    #[inline]
    pub fn text(&self, id: PathId) -> &Rc<str> {
        &self.texts.all()[id as usize]
    }

    /// What follows its parent.
    pub fn name(&self, id: PathId) -> &str {
        let start = self.parent(id).map_or(0, |parent| self.text(parent).len() + 1);
        let text = self.text(id);
        text.get(start..).unwrap_or(text)
    }

    /// Its name without the index of a type, as in `V8EventListener (0x46)`, which Chromium numbers
    /// anew for each dump.
    pub fn lasting_name(&self, id: PathId) -> &str {
        let name = self.name(id);
        let numbered = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (0x"));
        let is_index = |(_, digits): &(&str, &str)| {
            (1..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        numbered.filter(is_index).map_or(name, |(bare, _)| bare)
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
