//! Reads `args.dumps`, which is nearly all of a large trace. Its figures are hexadecimal strings:
//! `{"allocators": {"v8": {"attrs": {"size": {"type": "scalar", "units": "bytes", "value":
//! "4874f4"}}, "guid": "2a"}}}`.

use super::cursor::{Cursor, number, unescape, unquoted};
use crate::base::{Refusal, Result};
use crate::formats::chrome::capture::{Capture, Declared, Edge, Part, Region};
use crate::formats::chrome::dump::{Level, MAP_FIGURES};
use std::hash::BuildHasher;

/// The keys of a region's `bs`, in the order of [`MAP_FIGURES`].
const BYTE_STATS: [&[u8]; 6] = [b"pss", b"pd", b"pc", b"sd", b"sc", b"sw"];

#[derive(Default)]
pub struct DumpReader {
    pub part: Part,
    /// Set where reading failed because a limit was reached.
    pub refusal: Option<Refusal>,
}

impl DumpReader {
    pub fn read(&mut self, cursor: &mut Cursor<'_>, capture: &mut Capture) -> Option<()> {
        self.part.clear();
        cursor.members(|cursor, key| match key {
            b"allocators" => self.allocators(cursor, capture),
            b"allocators_graph" => self.edges(cursor),
            b"level_of_detail" => cursor.value().map(|name| {
                self.part.level = Level::BY_DETAIL
                    .into_iter()
                    .find(|level| level.name().as_bytes() == unquoted(name));
            }),
            b"process_totals" => cursor.members(|cursor, key| match key {
                b"private_footprint_bytes" => {
                    figure(cursor).map(|bytes| self.part.footprint = bytes)
                }
                b"resident_set_bytes" => figure(cursor).map(|bytes| self.part.resident = bytes),
                _ => cursor.skip(),
            }),
            b"process_mmaps" => cursor.members(|cursor, key| match key {
                b"vm_regions" => cursor.elements(|cursor| self.region(cursor, capture)),
                _ => cursor.skip(),
            }),
            _ => cursor.skip(),
        })
    }

    fn within_limits(&mut self, id: Result<u32>) -> Option<u32> {
        id.map_err(|refusal| self.refusal = Some(refusal)).ok()
    }

    #[inline(never)]
    fn allocators(&mut self, cursor: &mut Cursor<'_>, capture: &mut Capture) -> Option<()> {
        cursor.members(|cursor, path| {
            let path = self.within_limits(capture.paths.intern(&unescape(path)))?;
            let mut node = Declared { path, ..Declared::default() };
            cursor.members(|cursor, key| match key {
                b"attrs" => attributes(cursor, &mut node),
                b"guid" => guid(cursor).map(|guid| node.guid = Some(guid)),
                b"flags" => {
                    number::<i64>(cursor.value()?).map(|flags| node.is_weak = flags & 1 == 1)
                }
                _ => cursor.skip(),
            })?;
            self.part.nodes.push(node);
            Some(())
        })
    }

    #[inline(never)]
    fn edges(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        cursor.elements(|cursor| {
            let (mut source, mut target, mut importance, mut is_ownership) = (None, None, 0, true);
            cursor.members(|cursor, key| match key {
                b"source" => guid(cursor).map(|guid| source = Some(guid)),
                b"target" => guid(cursor).map(|guid| target = Some(guid)),
                b"importance" => number(cursor.value()?).map(|number| importance = number),
                b"type" => cursor.string().map(|kind| is_ownership = kind == b"ownership"),
                _ => cursor.skip(),
            })?;
            if is_ownership {
                self.part.edges.push(Edge { source: source?, target: target?, importance });
            }
            Some(())
        })
    }

    #[inline(never)]
    fn region(&mut self, cursor: &mut Cursor<'_>, capture: &mut Capture) -> Option<()> {
        let (mut file, mut figures): (&[u8], _) = (b"", [0; MAP_FIGURES]);
        cursor.members(|cursor, key| match key {
            b"mf" => cursor.string().map(|name| file = name),
            b"sz" => figure(cursor).map(|bytes| figures[MAP_FIGURES - 1] = bytes),
            b"bs" => cursor.members(|cursor, key| {
                match BYTE_STATS.iter().position(|known| *known == key) {
                    Some(index) => figure(cursor).map(|bytes| figures[index] = bytes),
                    None => cursor.skip(),
                }
            }),
            _ => cursor.skip(),
        })?;
        let file = self.within_limits(capture.files.intern(&unescape(file)))?;
        self.part.regions.push(Region { file, figures });
        Some(())
    }
}

#[inline(always)]
fn attributes(cursor: &mut Cursor<'_>, node: &mut Declared) -> Option<()> {
    cursor.members(|cursor, name| {
        let value = attribute_value(cursor)?;
        match name {
            b"size" => node.size = hexadecimal(value)?,
            b"object_count" => node.objects = Some(hexadecimal(value)?),
            _ => {}
        }
        Some(())
    })
}

#[inline(always)]
fn attribute_value<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let start = cursor.at;
    if cursor.take_exactly(br#"{"type":"scalar","units":""#)
        && (cursor.take_exactly(br#"bytes","value":"#)
            || cursor.take_exactly(br#"objects","value":"#))
        && let Some(value) = cursor.string()
        && cursor.take_exactly(b"}")
    {
        return Some(value);
    }
    cursor.at = start;
    value_in_any_layout(cursor)
}

/// Empty unless it is a string: a bare number could be meant as decimal or as hexadecimal.
#[inline(never)]
fn value_in_any_layout<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let mut value: &[u8] = b"";
    cursor.members(|cursor, key| match (key, cursor.peek()?) {
        (b"value", b'"') => cursor.string().map(|text| value = text),
        (_, b'"') => cursor.string().map(drop),
        _ => cursor.skip(),
    })?;
    Some(value)
}

#[inline(always)]
fn hexadecimal(text: &[u8]) -> Option<u64> {
    let digits = text.strip_prefix(b"0x").unwrap_or(text);
    let mut value = 0;
    for &byte in digits {
        value = value << 4
            | u64::from(byte.is_ascii_hexdigit().then_some((byte & 0xf) + 9 * (byte >> 6))?);
    }
    (1..=16).contains(&digits.len()).then_some(value)
}

fn figure(cursor: &mut Cursor<'_>) -> Option<u64> {
    hexadecimal(cursor.string()?)
}

/// Guids are only compared, so one that is not hexadecimal can stand for its hash.
#[inline]
fn guid(cursor: &mut Cursor<'_>) -> Option<u64> {
    let text = if cursor.peek()? == b'"' { cursor.string()? } else { cursor.value()? };
    Some(hexadecimal(text).unwrap_or_else(|| rustc_hash::FxBuildHasher.hash_one(text)))
}
