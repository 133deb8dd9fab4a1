//! V8's sampling heap profile: one tree of calls, with the live bytes that each allocated itself.

mod nodes;
#[cfg(test)]
mod tests;

use super::{Format, Input, Signature};
use crate::base::{Log, Position, Result, limits, refuse};
use crate::input::Reader;
use crate::model::{
    Frame, Measures, Profile, RecordingBuilder, StackId, StackSnapshot, StacksBuilder, Weighing,
    Weight,
};
use memchr::memmem;
use nodes::{CallFrame, number};

pub static FORMATS: &[&Format] = &[&Format {
    id: "v8-heap-profile",
    name: "V8 heap profile",
    recording: (
        "Run Node.js with the sampling heap profiler until it exits, or save an allocation sampling profile in DevTools.",
        "node --heap-prof program.js",
    ),
    example: ("chat.heapprofile.gz", "A chat server keeps its listeners"),
    options: &[],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Start(fits),
        open: |_| Ok(Box::<HeapProfile>::default()),
        parts: None,
    },
}];

/// The file is parsed whole. A real one has a few megabytes.
const MAX_FILE_MIB: usize = 512;
/// The keys of the tree's root are within this of the file's start.
const OPENING_BYTES: usize = 1024;

fn fits(head: &[u8]) -> bool {
    let text = head.trim_ascii_start();
    let has_key = |text: &[u8], key: &str| memmem::find(text, key.as_bytes()).is_some();
    let opening = &text[..text.len().min(OPENING_BYTES)];
    text.starts_with(b"{")
        && (has_key(opening, "\"head\"") || has_key(opening, "\"samples\""))
        && ["\"head\"", "\"callFrame\"", "\"selfSize\""].iter().all(|key| has_key(text, key))
}

#[derive(Default)]
struct HeapProfile {
    text: Vec<u8>,
}

fn frame(call: &CallFrame) -> Frame {
    let name = call.function_name.as_deref().filter(|it| !it.is_empty()).unwrap_or("(anonymous)");
    // V8 counts lines from 0, and -1 is none.
    let line = number(&call.line_number).map_or(0, |line| (line + 1.0) as u32);
    // A script of the user's can lack a URL too.
    let is_built_in = number(&call.script_id) == Some(0.0);
    Frame { is_built_in, ..Frame::named(name).at(call.url.as_deref().unwrap_or_default(), line) }
}

impl Reader for HeapProfile {
    fn feed(&mut self, bytes: &[u8], _: &mut Log) -> Result<()> {
        let mebibytes = (self.text.len() + bytes.len()) >> 20;
        limits::check_count(
            mebibytes,
            MAX_FILE_MIB,
            "MiB",
            "Record with a longer sampling interval",
        )?;
        self.text.extend_from_slice(bytes);
        Ok(())
    }

    fn end_source(&mut self, _: &mut Log) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        let (nodes, outcome) = nodes::read(&self.text)?;
        match outcome {
            Ok(()) if nodes.is_empty() => refuse!("its JSON has no tree of calls under \"head\""),
            Ok(()) => {}
            Err(error) if nodes.iter().all(|node| node.self_bytes == 0) => {
                refuse!("its JSON cannot be read: {error}")
            }
            Err(error) if error.is_eof() => {
                log.cut(Position::Trace, "the JSON is cut off; the calls before the cut were read");
            }
            Err(error) => {
                let message =
                    format!("the JSON is damaged; the calls before that were read: {error}");
                log.cut(Position::Line(error.line() as u64), message);
            }
        }
        let mut stacks = StacksBuilder::default();
        let mut live: Vec<(StackId, Weight)> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            let caller = node.caller.map(|caller| live[caller].0);
            let stack = match (caller, &node.call) {
                (Some(caller), Some(call)) => {
                    let location = stacks.location(&[frame(call)])?;
                    stacks.call(caller, location)?
                }
                // The root is no frame.
                _ => caller.unwrap_or(StackId::EMPTY),
            };
            live.push((stack, Weight { bytes: node.self_bytes, count: 0 }));
        }
        log.records = nodes.len() as u64;
        live.retain(|(_, weight)| weight.bytes > 0);
        let weighing = Weighing::Snapshots(vec![StackSnapshot { time: 0, live, allocated: None }]);
        let profile = Profile::new(stacks.finish(), weighing, Measures::BYTES)?;
        let mut builder = RecordingBuilder::default();
        builder.set_profile(Profile { is_sampled: true, ..profile });
        builder.note("V8 gives the line at which a function starts, not the one that allocates.");
        Ok(builder)
    }
}
