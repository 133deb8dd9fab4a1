//! Seeded trials on every fixture of every registered format.

use super::{analyse, fixture_files, fixtures_of, job};
use crate::base::ErrorKind;
use crate::base::options::{Options, Settings};
use crate::export::json;
use crate::formats::{self, Format, Input};
use crate::load::Loader;
use crate::present::Presentation;

pub fn every_fixture() -> impl Iterator<Item = (&'static Format, String)> {
    formats::all()
        .flat_map(|format| fixtures_of(format).into_iter().map(move |path| (format, path)))
}

#[test]
fn each_format_has_its_example_and_is_recognised_by_content() {
    for format in formats::all() {
        assert!(
            fixtures_of(format).contains(&format!("{}/{}", format.id, format.example.0)),
            "{}",
            format.id
        );
    }
    for (format, path) in every_fixture() {
        let mut files = fixture_files(&path);
        if let [(name, _)] = files.as_mut_slice() {
            *name = "nameless".to_owned();
        }
        assert_eq!(job(files).unwrap().format.id, format.id, "{path}");
    }
}

#[test]
fn any_chunking_gives_the_same_report() {
    let mut random = fastrand::Rng::with_seed(10);
    for (_, path) in
        every_fixture().filter(|(format, _)| matches!(format.input, Input::Stream { .. }))
    {
        let expected = json::trace(&analyse(fixture_files(&path), &[]).unwrap());
        let job = job(fixture_files(&path)).unwrap();
        for longest in [if job.bytes() < 50_000 { 1 } else { 40 }, 300, 70_000] {
            let mut loader = Loader::new(job.clone(), &Options::default()).unwrap();
            for source in &job.sources {
                let mut offset = 0;
                while offset < source.len {
                    let mut chunk = vec![0; random.usize(0..=longest)];
                    let count = source.read_at(offset, &mut chunk).unwrap();
                    loader.feed(&chunk[..count]).unwrap();
                    offset += count as u64;
                }
                loader.end_source().unwrap();
            }
            let presentation = Presentation::new(
                loader.finish().unwrap(),
                Settings::parse(&Options::default()).unwrap(),
            );
            assert!(
                json::trace(&presentation.unwrap()) == expected,
                "{path} in chunks of up to {longest}"
            );
        }
    }
}

/// Every byte of a small file; for a larger one, its first bytes and a seeded sample.
fn cut_points(length: usize, random: &mut fastrand::Rng) -> Vec<usize> {
    match length {
        0..2_000 => (0..length).collect(),
        _ => (0..40)
            .chain((0..(2_000_000 / length).clamp(6, 40)).map(|_| random.usize(..length)))
            .collect(),
    }
}

#[test]
fn a_file_cut_at_any_byte_gives_a_part_of_its_records_or_a_refusal() {
    let mut random = fastrand::Rng::with_seed(11);
    for (format, path) in every_fixture() {
        let files = fixture_files(&path);
        let whole = analyse(files.clone(), &[]).unwrap().recording.log.records;
        let victim = random.usize(..files.len());
        for length in cut_points(files[victim].1.len(), &mut random) {
            let mut cut = files.clone();
            cut[victim].1.truncate(length);
            match analyse(cut, &[]) {
                Ok(presentation) => {
                    let report = json::trace(&presentation);
                    assert_eq!(report["format"], format.id, "{path} cut at {length}");
                    assert!(report["records"].as_u64().unwrap() <= whole, "{path} cut at {length}");
                }
                Err(refusal) => {
                    let kind = refusal.kind();
                    let blames_file = matches!(kind, ErrorKind::Unrecognised | ErrorKind::Content);
                    assert!(blames_file, "{path} cut at {length}: {refusal}");
                }
            }
        }
    }
}
