//! Folded stacks, as flame graph tools exchange them: `main;serve;parse 4096`.

#[cfg(test)]
mod tests;

use super::{Format, Input, Signature};
use crate::base::{Log, Position, Result, limits};
use crate::model::{
    Address, Frame, LocationId, Measures, Profile, RecordingBuilder, StackId, StackSnapshot,
    StackWeights, StacksBuilder, Weighing, Weight,
};
use crate::parse::{
    BadRow, IsRecord, LineFault, LineFormat, LineReader, file_and_line, hex_address, lines_of,
    name_and_place, plain_line,
};
use rustc_hash::FxHashMap;

pub static FORMATS: &[&Format] = &[&Format {
    id: "folded",
    name: "Folded stacks",
    recording: (
        "Export collapsed stacks from any profiler, weighed by the bytes that are still allocated.",
        "heaptrack_print heaptrack.program.zst --flamegraph-cost-type leaked -F stacks.txt",
    ),
    example: ("relay.txt", "What a C server held as it exited"),
    options: &[],
    finds: &[],
    input: Input::Stream {
        signature: Signature::LastResort(fits),
        open: |_| Ok(LineReader::boxed(Folded::default())),
        parts: None,
    },
}];

const SAMPLED_LINES: usize = 200;

/// Most lines are stacks, and some stack has a caller.
fn fits(head: &[u8]) -> bool {
    let lines: Vec<_> = lines_of(head).take(SAMPLED_LINES).map(plain_line).collect();
    let lines: Vec<_> = lines.iter().filter(|line| !is_comment(line)).collect();
    let stacks: Vec<&str> = lines.iter().filter_map(|line| Some(split(line)?.0)).collect();
    let has_caller = |stack: &&str| stack.contains(';') && stack.contains(char::is_alphabetic);
    stacks.len() * 3 >= lines.len() * 2 && stacks.iter().any(has_caller)
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

/// The frames and their value. Names hold blanks, some tools write a fraction, and what has no
/// stack is a value alone.
fn split(line: &str) -> Option<(&str, i64)> {
    let (frames, value) = line.rsplit_once([' ', '\t']).unwrap_or(("", line));
    let (whole, fraction) = value.split_once('.').unwrap_or((value, "0"));
    let value = whole.parse().ok().filter(|value| (0..limits::MAGNITUDE).contains(value))?;
    fraction.parse::<u64>().ok()?;
    Some((frames.trim_end(), value))
}

/// heaptrack writes `name (file)`, py-spy `name (file:line)`, and both a bare address for no name.
fn frame(text: &str) -> Frame {
    if let Some(address) = hex_address(text) {
        return Frame { address: Some(Address::Absolute(address)), ..Frame::default() };
    }
    let is_file = |place: &str| place.contains(['.', '/', ':']) && !place.contains([',', '*', '&']);
    match name_and_place(text) {
        Some((name, place)) if !name.is_empty() && is_file(place) => {
            let (file, line) = file_and_line(place).unwrap_or((place, 0));
            Frame::named(name).at(file, line)
        }
        _ => Frame::named(text),
    }
}

#[derive(Default)]
struct Folded {
    stacks: StacksBuilder,
    /// By a frame's text.
    locations: FxHashMap<Box<str>, LocationId>,
    live: StackWeights,
}

impl Folded {
    fn location(&mut self, text: &str) -> Result<LocationId> {
        if let Some(&known) = self.locations.get(text) {
            return Ok(known);
        }
        let location = self.stacks.new_location(&[frame(text)])?;
        self.locations.insert(text.into(), location);
        Ok(location)
    }
}

impl LineFormat for Folded {
    // Scripts write these files, and many leave the last line end out.
    const KEEPS_UNENDED_LINE: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        _: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let line = plain_line(line);
        if is_comment(&line) {
            return Ok(false);
        }
        let Some((frames, bytes)) = split(&line) else {
            return Err(BadRow("expected frames, then a blank and a number".into()).into());
        };
        let mut stack = StackId::EMPTY;
        for text in frames.split(';').map(str::trim).filter(|text| !text.is_empty()) {
            let location = self.location(text)?;
            stack = self.stacks.call(stack, location)?;
        }
        if bytes > 0 {
            self.live.push((stack, Weight { bytes, count: 0 }));
        }
        Ok(true)
    }

    fn finish(self, _: &mut Log) -> Result<RecordingBuilder> {
        let snapshot = StackSnapshot { time: 0, live: self.live, allocated: None };
        let weighing = Weighing::Snapshots(vec![snapshot]);
        let mut builder = RecordingBuilder::default();
        builder.set_profile(Profile::new(self.stacks.finish(), weighing, Measures::BYTES)?);
        builder.note("Folded stacks have no unit. Their values are taken as live bytes.");
        Ok(builder)
    }
}
