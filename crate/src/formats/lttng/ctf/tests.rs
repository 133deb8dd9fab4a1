mod damage;
mod types;

use super::{Consumer, Environment, Event, EventFault, Loss, Scope};
use crate::base::{Log, Result};
use crate::input::Source;
use std::ops::Range;

/// Keeps each event's time, its integer `x` and its text `s`.
#[derive(Default)]
struct Recorder {
    filled: Vec<u32>,
    times: Vec<i64>,
    integers: Vec<i64>,
    texts: Vec<String>,
    lost: (u64, u64),
    warnings: Vec<String>,
}

impl Consumer for Recorder {
    fn wants(&self, _: &str) -> bool {
        true
    }

    fn slot(&self, _: Scope, name: &str, is_text: bool) -> Option<u8> {
        (name == if is_text { "s" } else { "x" }).then_some(is_text.into())
    }

    fn declare(&mut self, _: &str, filled: u32, _: &Environment) -> Result<()> {
        self.filled.push(filled);
        Ok(())
    }

    fn event(&mut self, class: u32, event: &Event<'_>) -> std::result::Result<(), EventFault> {
        let filled = self.filled[class as usize];
        self.times.push(event.time);
        self.integers.extend((filled & 1 != 0).then_some(event.values[0] as i64));
        self.texts
            .extend((filled & 2 != 0).then(|| String::from_utf8_lossy(event.text(1)).into_owned()));
        Ok(())
    }

    fn loss(&mut self, loss: Loss, _: Range<u32>) {
        match loss {
            Loss::Events(count) => self.lost.0 += count,
            Loss::Packets(count) => self.lost.1 += count,
            Loss::Damage => {}
        }
    }
}

fn read_files(files: &[(&str, &[u8])]) -> std::result::Result<Recorder, String> {
    let sources: Vec<Source> =
        files.iter().map(|(name, bytes)| Source::from_bytes(name, bytes.to_vec())).collect();
    let (mut recorder, mut log) = (Recorder::default(), Log::default());
    let mut merge = super::open(&sources, &mut recorder, &mut log, &mut |_| {})
        .map_err(|refusal| refusal.to_string())?;
    while merge.step(&mut recorder, &mut log, &mut |_| {}).map_err(|refusal| refusal.to_string())? {
    }
    recorder.warnings = log.warnings.iter().map(ToString::to_string).collect();
    Ok(recorder)
}

fn read(metadata: &str, stream: &[u8]) -> std::result::Result<Recorder, String> {
    read_files(&[("metadata", metadata.as_bytes()), ("stream", stream)])
}

const ALIASES: &str =
    "typealias integer { size = 8; } := u8; typealias integer { size = 32; } := unsigned int;\n";

/// A trace of one event class, with no headers.
fn with_fields(byte_order: &str, fields: &str) -> String {
    format!(
        "{ALIASES}trace {{ byte_order = {byte_order}; }};\nevent {{ name = e; fields := struct {{ {fields} }}; }};"
    )
}

/// LTTng's shapes, with small fields: see [`packet`].
fn with_packets(byte_order: &str) -> String {
    format!(
        "{ALIASES}trace {{
            byte_order = {byte_order}; packet.header := struct {{ unsigned int magic; u8 stream_instance_id; }}; }};
        clock {{ name = c; freq = 1000; offset_s = 2; offset = 5; }};
        typealias integer {{ size = 8; map = clock.c.value; }} := stamp;
        stream {{
            packet.context := struct {{ stamp timestamp_begin; u8 packet_size, packet_seq_num, events_discarded; }};
            event.header := struct {{
                enum : u8 {{ compact = 0 ... 254, extended }} id;
                variant <id> {{
                    struct {{ stamp timestamp; }} compact; struct {{ u8 id; stamp timestamp; }} extended; }} v;
            }};
        }};\nevent {{ name = e; id = 0; fields := struct {{ u8 _x; }}; }};"
    )
}

/// A little-endian packet of stream 0. A short event is an id, a timestamp and `x`.
fn packet(begin: u8, number: u8, discarded: u8, events: &[u8]) -> Vec<u8> {
    [&[0xc1, 0x1f, 0xfc, 0xc1, 0, begin, (9 + events.len() as u8) * 8, number, discarded], events]
        .concat()
}

#[test]
fn short_and_long_headers_wrap_the_clock_alike_in_the_quick_and_the_plain_decoder() {
    let mut bytes = packet(250, 0, 0, &[0, 251, 1, 0, 3, 2, 255, 0, 4, 3, 0, 4, 4, 0, 2, 5]);
    let quick = read(&with_packets("le"), &bytes).unwrap();
    bytes[..4].reverse();
    let plain = read(&with_packets("be"), &bytes).unwrap();
    assert_eq!(quick.times, [251, 259, 260, 260, 514].map(|cycles| (2_005 + cycles) * 1_000_000));
    assert_eq!(quick.integers, [1, 2, 3, 4, 5]);
    assert_eq!((plain.times, plain.integers), (quick.times, quick.integers));
}

#[test]
fn files_of_one_stream_join_by_time_and_count_their_losses() {
    let (first, repeated) = (packet(1, 7, 9, &[0, 1, 1]), packet(2, 8, 250, &[0, 2, 2]));
    let (early, late) =
        ([first, repeated.clone()].concat(), [repeated, packet(3, 11, 4, &[0, 3, 3])].concat());
    let read = read_files(&[
        ("ch_0_0", &late),
        ("ch_0_1", &early),
        ("metadata", with_packets("le").as_bytes()),
    ])
    .unwrap();
    assert_eq!((read.integers, read.lost), (vec![1, 2, 3], (241 + 10, 2)));
}

#[test]
fn streams_merge_by_time() {
    let (one, mut other) = (
        packet(0, 0, 0, &[0, 1, 1, 0, 4, 4, 0, 5, 5]),
        packet(0, 0, 0, &[0, 2, 2, 0, 3, 3, 0, 6, 6]),
    );
    other[4] = 1;
    let read =
        read_files(&[("a", &other), ("b", &one), ("metadata", with_packets("le").as_bytes())])
            .unwrap();
    assert_eq!(read.integers, [1, 2, 3, 4, 5, 6]);
}

#[test]
fn events_may_straddle_the_window_or_be_longer_than_it() {
    let texts = ["a".repeat(3 << 20), "b".repeat(2 << 20), "c".repeat(9 << 20), "d".to_owned()];
    let read = read(&with_fields("le", "string s;"), (texts.join("\0") + "\0").as_bytes()).unwrap();
    assert!(read.texts == texts && read.warnings.is_empty());
}
