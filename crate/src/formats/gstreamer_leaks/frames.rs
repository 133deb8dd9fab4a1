//! The frames of `gst_debug_get_stack_trace`, whose form depends on how GStreamer was built.

use crate::base::Result;
use crate::model::{Address, Frame, Module, StacksBuilder};
use crate::parse::{file_and_line, hex_address, name_and_place};

/// `None` for a line of the program's own.
pub fn parse(text: &str, stacks: &mut StacksBuilder) -> Result<Option<Frame>> {
    let Some((frame, path)) = short(text).or_else(|| full(text)).or_else(|| darwin(text)) else {
        return Ok(None);
    };
    let module = match path {
        "" | "??" => None,
        path => Some(stacks.module(Module::at_path(path))?),
    };
    Ok(Some(Frame { module, is_return_address: true, ..frame }))
}

fn at_address(name: &str, address: Address) -> Frame {
    Frame { address: Some(address), ..Frame::named(name) }
}

/// From glibc: `module(name+0x61) [0x7fe86e906bb1]`, `module(+0x1552) [0x5632f04e9552]` or
/// `module() [0x401552]`.
fn short(text: &str) -> Option<(Frame, &str)> {
    let (symbol, address) = text.strip_suffix(']')?.rsplit_once('[')?;
    let (symbol, absolute) = (symbol.trim_end(), Address::Absolute(hex_address(address)?));
    let inside = symbol.strip_suffix(')').and_then(|symbol| symbol.rsplit_once('('));
    let (path, inside) = inside.unwrap_or((symbol, ""));
    let frame = match inside.rsplit_once('+') {
        Some(("", offset)) => at_address("", Address::InModule(hex_address(offset)?)),
        Some((name, _)) => at_address(name, absolute),
        // glibc leaves the offset out for a program that is not position-independent.
        None if !path.is_empty() => at_address("", Address::InModule(absolute.number())),
        None => at_address("", absolute),
    };
    Some((frame, path))
}

/// With libdw: `name (file:67)` or `?? (module:0x7f55e7edd4ab)`. With libunwind alone:
/// `name (0x61)`, an offset into the function.
fn full(text: &str) -> Option<(Frame, &str)> {
    let (name, place) = name_and_place(text).filter(|(name, _)| !name.contains(": "))?;
    let name = if name == "??" { "" } else { name };
    if let Some((file, line)) = file_and_line(place) {
        return Some((Frame::named(name).at(file, line), ""));
    }
    match place.rsplit_once(':') {
        Some((path, address)) => {
            Some((at_address(name, Address::Absolute(hex_address(address)?)), path))
        }
        None => hex_address(place).map(|_| (Frame::named(name), "")),
    }
}

/// `3   libgstreamer-1.0.0.dylib   0x0000000100a1b2c4 gst_pad_new + 52`.
fn darwin(text: &str) -> Option<(Frame, &str)> {
    let words: Vec<&str> = text.split_ascii_whitespace().take(7).collect();
    let [_, path, address, name, "+", _] = words[..] else { return None };
    Some((at_address(name, Address::Absolute(hex_address(address)?)), path))
}
