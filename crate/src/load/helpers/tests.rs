use super::super::Loader;
use super::CHUNK_BYTES;
use crate::base::options::{Options, Settings};
use crate::base::{Result, limits};
use crate::export::json;
use crate::present::Presentation;
use crate::testing::{fixture_files, job};
use serde_json::Value;

const OPENING: usize = 100;

/// `read_rest` takes all but the opening.
fn report(text: &[u8], read_rest: impl FnOnce(&mut Loader) -> Result<()>) -> Result<Value> {
    let options = Options::default();
    let mut loader = Loader::new(job(vec![("trace".into(), text.to_vec())])?, &options)?;
    loader.feed(&text[..OPENING])?;
    read_rest(&mut loader)?;
    loader.end_source()?;
    Ok(json::trace(&Presentation::new(loader.finish()?, Settings::parse(&options)?)?))
}

fn plain_report(text: &[u8]) -> Result<Value> {
    report(text, |loader| loader.feed(&text[OPENING..]))
}

/// With shares, late rows, new types, other line ends, and lines that are resaved or damaged.
fn untidy_trace(rows: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(7);
    let row = |index: usize| {
        let (time, pointer) = (10_000 + index * 10 - random.usize(..30), random.usize(1..50));
        let operation = if random.bool() { "alloc" } else { "free" };
        let (parent, name) = (u8::from(random.u8(..9) == 0), random.usize(..2 + index / 100) % 40);
        let row = format!("{time},{operation},{pointer},0x0000000{parent},\"T{name}\",{index}");
        match random.u8(..60) {
            0 => row + "\r\n",
            1 => row + "\r",
            2 => row.replace('"', "") + "\n\n",
            3 => row.replace("0x", "") + "\n",
            _ => row + "\n",
        }
    };
    (0..rows).map(row).collect::<String>().into_bytes()
}

#[test]
fn prescanned_chunks_give_the_plain_result_wherever_they_are_cut() {
    let text = untidy_trace(600);
    for (text, size) in [1, 2, 7, 41, 64, 333, 5_000].map(|size| (&text[..text.len() - size], size))
    {
        let mixed = report(text, |loader| {
            let prescan = loader.prescan().unwrap();
            text[OPENING..].chunks(size).enumerate().try_for_each(|(index, chunk)| {
                let mut prescanned = Vec::new();
                prescan(chunk, &mut prescanned);
                if index % 3 == 0 {
                    loader.feed(chunk)
                } else {
                    loader.feed_prescanned(&prescanned)
                }
            })
        });
        assert_eq!(mixed.unwrap(), plain_report(text).unwrap(), "{size}");
    }
}

#[test]
fn the_number_of_helpers_changes_neither_a_result_nor_a_refusal() {
    let row = |index| format!("{index},alloc,{index},0x00000000,\"Type{index}\",8\n");
    let too_many_types = (0..2 * limits::SERIES).map(row).collect::<String>().into_bytes();
    for (text, is_read) in [(untidy_trace(CHUNK_BYTES / 4), true), (too_many_types, false)] {
        let plain = plain_report(&text);
        assert_eq!(plain.is_ok(), is_read);
        for count in 1..=3 {
            let mut done = OPENING as u64;
            let helped = report(&text, |loader| {
                let (source, prescan) = (loader.job.sources[0].clone(), loader.prescan().unwrap());
                loader.read_with_helpers(&source, done, prescan, count, &mut |bytes| done += bytes)
            });
            assert!(helped == plain, "{count} helpers");
            assert_eq!(done == text.len() as u64, is_read);
        }
    }
}

#[test]
fn a_tracers_rows_reach_the_reader_as_numbers_unless_they_must_be_unpacked_first() {
    let (_, text) = fixture_files("gstreamer-memory/leak.csv").remove(0);
    let wide = [0xff, 0xfe].into_iter().chain(text.iter().flat_map(|&byte| [byte, 0])).collect();
    let prescan_of = |text: &Vec<u8>| {
        let job = job(vec![("trace".into(), text.clone())]).unwrap();
        let mut loader = Loader::new(job, &Options::default()).unwrap();
        loader.feed(&text[..OPENING]).unwrap();
        loader.prescan()
    };
    let mut prescanned = Vec::new();
    prescan_of(&text).unwrap()(&text, &mut prescanned);
    // A chunk's first line may be the end of another, so it alone stays text.
    assert_eq!(memchr::memmem::find_iter(&prescanned, ",0x").count(), 1);
    assert!(prescan_of(&wide).is_none());
}
