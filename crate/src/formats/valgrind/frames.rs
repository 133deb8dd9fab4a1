//! `0x109579: audit_note (relay.c:70)`, `0x48417B4: malloc (in /lib/libc.so.6)` or `0x2: ???`.

use crate::base::Result;
use crate::model::{Address, Frame, Module, StacksBuilder};
use crate::parse::{file_and_line, hex_address, name_and_place};

/// Valgrind's name for a function that it does not know.
const UNKNOWN: &str = "???";

pub fn parse(text: &str, stacks: &mut StacksBuilder) -> Result<Frame> {
    let (address, text) = match text.split_once(": ") {
        Some((address, rest)) if address.starts_with("0x") => (hex_address(address), rest),
        _ => (None, text),
    };
    let (name, place) = name_and_place(text).unwrap_or((text, ""));
    let named = |name| Frame::named(if name == UNKNOWN { "" } else { name });
    // Valgrind 3.4 and earlier write `within` where the function has no name, and heaptrack's export
    // the path alone.
    let module = (place.strip_prefix("in ").or_else(|| place.strip_prefix("within ")))
        .or(Some(place).filter(|path| path.starts_with('/') && !path.contains(':')));
    let frame = match (module, file_and_line(place)) {
        (Some(path), _) => {
            Frame { module: Some(stacks.module(Module::at_path(path))?), ..named(name) }
        }
        (None, Some((file, line))) => named(name).at(file, line),
        (None, None) if name.is_empty() => named(text),
        (None, None) => named(name),
    };
    // What the C library runs before `main`, under a name of Valgrind's own.
    let is_built_in = frame.function.as_deref() == Some("(below main)");
    Ok(Frame { address: address.map(Address::Absolute), is_built_in, ..frame })
}
