//! The fields of `profile.proto` that matter here. Texts are indexes into the profile's strings.

use crate::base::decode_name;
use prost::Message;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

#[derive(Message)]
pub struct Profile {
    #[prost(message, repeated, tag = 1)]
    pub sample_types: Vec<ValueType>,
    #[prost(message, repeated, tag = 2)]
    pub samples: Vec<Sample>,
    #[prost(message, repeated, tag = 3)]
    pub mappings: Vec<Mapping>,
    #[prost(message, repeated, tag = 4)]
    pub locations: Vec<Location>,
    #[prost(message, repeated, tag = 5)]
    pub functions: Vec<Function>,
    #[prost(bytes = "vec", repeated, tag = 6)]
    pub strings: Vec<Vec<u8>>,
    #[prost(int64, tag = 9)]
    pub epoch_ns: i64,
    /// The mean bytes between two samples.
    #[prost(int64, tag = 12)]
    pub period: i64,
}

#[derive(Message)]
pub struct ValueType {
    #[prost(uint64, tag = 1)]
    pub name: u64,
    #[prost(uint64, tag = 2)]
    pub unit: u64,
}

#[derive(Message)]
pub struct Sample {
    /// Innermost first.
    #[prost(uint64, repeated, tag = 1)]
    pub location_ids: Vec<u64>,
    /// One for each sample type.
    #[prost(int64, repeated, tag = 2)]
    pub values: Vec<i64>,
}

#[derive(Message)]
pub struct Mapping {
    #[prost(uint64, tag = 1)]
    pub id: u64,
    #[prost(uint64, tag = 2)]
    pub start: u64,
    #[prost(uint64, tag = 4)]
    pub file_offset: u64,
    #[prost(uint64, tag = 5)]
    pub file: u64,
    #[prost(uint64, tag = 6)]
    pub build_id: u64,
}

#[derive(Message)]
pub struct Location {
    #[prost(uint64, tag = 1)]
    pub id: u64,
    #[prost(uint64, tag = 2)]
    pub mapping_id: u64,
    #[prost(uint64, tag = 3)]
    pub address: u64,
    /// The inlined functions first.
    #[prost(message, repeated, tag = 4)]
    pub lines: Vec<Line>,
}

#[derive(Message)]
pub struct Line {
    #[prost(uint64, tag = 1)]
    pub function_id: u64,
    #[prost(int64, tag = 2)]
    pub line: i64,
}

#[derive(Message)]
pub struct Function {
    #[prost(uint64, tag = 1)]
    pub id: u64,
    #[prost(uint64, tag = 2)]
    pub name: u64,
    #[prost(uint64, tag = 3)]
    pub mangled_name: u64,
    #[prost(uint64, tag = 4)]
    pub file: u64,
}

impl Profile {
    /// Empty for an index that is out of range.
    pub fn text(&self, index: u64) -> std::borrow::Cow<'_, str> {
        let bytes = usize::try_from(index).ok().and_then(|index| self.strings.get(index));
        decode_name(bytes.map_or(&[], Vec::as_slice))
    }
}

/// Takes one field of a profile off `bytes`, and gives its number and content. `None` where it is
/// cut off, or is not of the type that `profile.proto` gives it.
fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<(u32, &'a [u8])> {
    let (number, wire_type) = decode_key(bytes).ok()?;
    let length = decode_varint(bytes).ok()?;
    match (number, wire_type) {
        (7..=10 | 12..=15, WireType::Varint) => Some((number, &[])),
        (1..=6 | 11 | 13, WireType::LengthDelimited) => {
            Some((number, bytes.split_off(..usize::try_from(length).ok()?)?))
        }
        _ => None,
    }
}

pub fn field_count(mut bytes: &[u8]) -> usize {
    let mut take = || {
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()
    };
    std::iter::from_fn(&mut take).count()
}

/// The format has no magic number, and the strings may come last, far past the head. So this asks
/// for a sample type, which is two small numbers, among fields that all fit.
pub fn is_profile(mut head: &[u8]) -> bool {
    let (mut has_sample_type, mut has_content, mut has_strings) = (false, false, false);
    while let Some((number, content)) = take_field(&mut head) {
        match number {
            1 if matches!(content, [0x08, _, ..]) && content.len() <= 8 => has_sample_type = true,
            1 => return false,
            6 if !has_strings && !content.is_empty() => return false,
            6 => (has_content, has_strings) = (true, true),
            2..=5 => has_content = true,
            _ => {}
        }
    }
    has_sample_type && has_content
}
