//! Names the allocator paths that explain a process's growth.

use super::dumps::Dumps;
use super::paths::{PathId, Paths, UNSPECIFIED};
use super::process::Appearance;
use crate::base::{Unit, shorten};
use rustc_hash::FxHashMap;

const MAX_NAMED: usize = 3;
const MIN_NAMED_BYTES: i64 = 1 << 20;

/// How effective sizes changed over a run of dumps.
pub struct Growth<'a> {
    paths: &'a Paths,
    /// "From dump 2 to dump 7".
    span: String,
    /// The children that grew, by parent. The top level is under `None`.
    grown: FxHashMap<Option<PathId>, Vec<(i64, PathId)>>,
}

impl<'a> Growth<'a> {
    pub fn over(run: &[Appearance<'_>], dumps: &'a Dumps) -> Option<Self> {
        let [first, .., last] = run else { return None };
        let mut grown: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (path, [before, after]) in dumps.compare(first.member, last.member) {
            if after > before {
                grown.entry(dumps.paths.parent(path)).or_default().push((after - before, path));
            }
        }
        Some(Self {
            paths: &dumps.paths,
            span: format!("From dump {} to dump {}", first.number, last.number),
            grown,
        })
    }

    fn under(&self, parent: Option<PathId>) -> &[(i64, PathId)] {
        self.grown.get(&parent).map_or(&[], Vec::as_slice)
    }

    /// Ancestors repeat their child's growth, so this words the deepest telling path that has most
    /// of it.
    fn culprit(&self, top: (i64, PathId)) -> String {
        let largest_child =
            |&(_, path): &(i64, PathId)| self.under(Some(path)).iter().copied().max();
        let trail = std::iter::successors(Some(top), largest_child)
            .take_while(|&(bytes, _)| bytes > top.0 / 2);
        let (bytes, path) =
            trail.filter(|&(_, path)| is_telling(self.paths.name(path))).last().unwrap_or(top);
        format!(
            "{} ({})",
            shorten(self.paths.text(path), 160),
            Unit::Bytes.format_change(bytes as f64)
        )
    }

    pub fn of_allocator(&self, top: PathId) -> Option<String> {
        let &grown = self.under(None).iter().find(|&&(_, path)| path == top)?;
        Some(format!("{}, most of its growth is in {}.", self.span, self.culprit(grown)))
    }

    pub fn of_process(&self) -> String {
        let mut tops = self.under(None).to_vec();
        let mut named = Vec::new();
        while let Some(&top) =
            tops.iter().max().filter(|top| top.0 >= MIN_NAMED_BYTES && named.len() < MAX_NAMED)
        {
            named.push(self.culprit(top));
            tops.retain(|&other| other != top);
        }
        match named.as_slice() {
            [] => format!(
                "{}, no allocator grew by 1 MiB: look at the memory maps of detailed dumps.",
                self.span
            ),
            [only] => format!("{}, the allocator that grew most is {only}.", self.span),
            [most @ .., last] => {
                format!(
                    "{}, the allocators that grew most are {} and {last}.",
                    self.span,
                    most.join(", ")
                )
            }
        }
    }
}

/// Addresses, serial numbers and size classes say nothing of what leaks, and differ from run to
/// run.
fn is_telling(name: &str) -> bool {
    let tail = name.rsplit(['_', '-', ' ']).next().unwrap_or(name);
    let is_hexadecimal = tail.len() >= 8 && tail.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_serial =
        is_hexadecimal || tail.starts_with("0x") || tail.bytes().all(|byte| byte.is_ascii_digit());
    !(is_serial || name.starts_with("__") || [UNSPECIFIED, "buckets", "pages"].contains(&name))
}

#[cfg(test)]
mod tests;
