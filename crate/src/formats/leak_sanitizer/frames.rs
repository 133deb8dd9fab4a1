//! The sanitizers' frames:
//!
//! ```text
//! #1 0x7fdccce99154 in codec_frame_new /src/codec.c:8:13
//! #2 0x7f22d802019d in codec_pack (/opt/libcodec.so+0x119d) (BuildId: 29f9db12)
//! #3 0x7f22d80201ef  (/opt/libcodec.so+0x11ef)
//! ```

use crate::base::Result;
use crate::model::{Address, Frame, Module, StacksBuilder};
use crate::parse::{file_and_line, hex_address, hex_bytes, name_and_place};
use std::rc::Rc;

/// A frame's number and the rest of its line. A test runner may have put something before it.
pub fn numbered(line: &str) -> Option<(usize, &str)> {
    line.match_indices('#').find_map(|(at, _)| {
        let (number, rest) = line[at + 1..].split_once(' ')?;
        let is_frame = rest.starts_with("0x") || (at == 0 && rest.ends_with(')'));
        is_frame.then_some((number.parse().ok()?, rest))
    })
}

pub fn parse(text: &str, stacks: &mut StacksBuilder) -> Result<Frame> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let address = hex_address(first);
    let text = if address.is_some() { rest.trim_start() } else { text };
    let (text, build_id) = without_build_id(text.strip_prefix("in ").unwrap_or(text));
    let in_module = name_and_place(text).and_then(|(name, place)| {
        let (path, offset) = place.rsplit_once('+')?;
        Some((name, path, hex_address(offset)?))
    });
    let Some((name, path, offset)) = in_module else {
        let name = text.strip_suffix("(<unknown module>)").unwrap_or(text);
        return Ok(Frame { address: address.map(Address::Absolute), ..in_source(name.trim_end()) });
    };
    let module =
        stacks.module(Module { build_id, ..Module::at_path(without_architecture(path)) })?;
    Ok(Frame { module: Some(module), address: Some(Address::InModule(offset)), ..in_source(name) })
}

fn without_build_id(text: &str) -> (&str, Option<Rc<[u8]>>) {
    let Some((rest, id)) = text.rsplit_once(" (BuildId: ") else { return (text, None) };
    (rest, hex_bytes(id.trim_end_matches(')')))
}

/// On macOS a module is `libfoo.dylib:arm64`.
fn without_architecture(path: &str) -> &str {
    let is_architecture = |text: &str| ["x86_64", "arm64"].iter().any(|it| text.starts_with(it));
    path.rsplit_once(':').filter(|(_, end)| is_architecture(end)).map_or(path, |(path, _)| path)
}

/// A name, and then perhaps a file. Both may hold blanks.
fn in_source(text: &str) -> Frame {
    let is_file = |word: &str| word.contains('.') && !word.contains(['(', ')', '<', '>', '[']);
    let before_last_word = text.rfind(' ').filter(|&at| {
        let word = &text[at + 1..];
        word == "<null>" || file_and_line(word).is_some() || is_file(word)
    });
    let before_root = [" /", " ../", " ./"].iter().filter_map(|root| text.find(root)).min();
    let (name, place) = text.split_at(before_root.or(before_last_word).unwrap_or(text.len()));
    let (file, line) = file_and_line(place.trim()).unwrap_or((place.trim(), 0));
    let known = |text| if matches!(text, "<null>" | "??") { "" } else { text };
    Frame::named(known(name)).at(known(file), line)
}
