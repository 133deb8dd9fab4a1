//! Traces inside gzip, zstd, zip and tar, whole and damaged.

use super::packing::{gzip, tar, zip, zstd};
use super::{fixture_files, report_of};
use crate::formats::{self, Input};
use crate::input::{Bundle, Source, Storage};
use crate::load;
use serde_json::Value;
use std::rc::Rc;
use zip::CompressionMethod::{Deflated, Stored};

const ROWS: u64 = 3_000;

fn rows() -> Vec<u8> {
    (1..=ROWS)
        .flat_map(|row| {
            format!("{row},alloc,{},0x0,\"fd\",{}\n", row * 7_919, row % 977).into_bytes()
        })
        .collect()
}

fn figures(content: impl AsRef<[u8]>) -> Value {
    let mut report = report_of(content, &[]).unwrap();
    report["name"].take();
    report
}

/// The name of each trace in an archive, or the cause of each refusal.
fn outcomes(archive: Vec<u8>) -> Vec<Result<String, String>> {
    let bundle =
        Bundle { name: None, sources: vec![Source::from_bytes("archive", archive)], damage: None };
    let planned = load::plan(bundle, &Default::default(), crate::spool_in_memory).0.into_iter();
    planned
        .map(|each| each.map(|job| job.name).map_err(|rejected| rejected.refusal.to_string()))
        .collect()
}

/// As a zip is written to a pipe: each entry's size follows its data.
fn streamed_zip(files: &[(&str, Vec<u8>)], method: zip::CompressionMethod) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new_stream(Vec::new());
    for (name, content) in files {
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        writer.start_file(*name, options).unwrap();
        std::io::Write::write_all(&mut writer, content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn cut(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() * 2 / 3);
    bytes
}

#[test]
fn every_example_gives_the_same_report_from_any_archive() {
    for format in formats::all() {
        let path = format!("{}/{}", format.id, format.example.0);
        let mut expected = super::fixture_report(&path, &[]);
        expected["name"].take();
        let files = fixture_files(&path);
        let (zipped, tarred) = (zip(&files, Deflated), tar(&files));
        let mut archives = vec![zip(&files, Stored), gzip(&zipped), gzip(&tarred), zstd(&tarred)];
        archives.extend([
            zip(&[("run.tgz", gzip(&tarred))], Deflated),
            tar(&[("run.zip", &zipped)]),
            zipped,
            tarred,
        ]);
        if let (Input::Stream { .. }, [(_, content)]) = (&format.input, files.as_slice())
            && crate::input::Decompressor::for_stream(content).is_none()
        {
            archives.extend([gzip(content), zstd(content)]);
        }
        for (index, archive) in archives.into_iter().enumerate() {
            assert!(figures(archive) == expected, "{path} in archive {index}");
        }
    }
}

#[test]
fn gzip_members_are_read_in_turn_wherever_they_split() {
    let rows = rows();
    let members = [&rows[..1], &[], &rows[1..5_000], &rows[5_000..]].map(gzip).concat();
    assert_eq!(figures(members), figures(rows));
}

#[test]
fn a_cut_archive_gives_the_rows_before_the_cut_and_no_leak() {
    let files = [("mem.csv", rows())];
    let archives = [
        gzip(&rows()),
        tar(&files),
        gzip(&tar(&files)),
        zip(&files, Deflated),
        zip(&files, Stored),
        streamed_zip(&files, Deflated),
        streamed_zip(&files, Stored),
    ];
    for (index, archive) in archives.into_iter().enumerate() {
        let report = figures(cut(archive));
        assert!((ROWS / 2..ROWS).contains(&report["records"].as_u64().unwrap()), "archive {index}");
        assert!(
            report["warnings"][0]["message"].as_str().unwrap().contains("cut off"),
            "archive {index}"
        );
        assert_eq!(super::own_kinds(&report), ["live_at_end"], "archive {index}");
    }
}

#[test]
fn a_wrong_checksum_is_a_warning() {
    let mut damaged = gzip(&rows());
    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    let report = figures(damaged);
    assert_eq!(report["records"], ROWS);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("damaged"));
}

#[test]
fn other_files_are_passed_over_but_an_unreadable_archive_is_reported() {
    let files = [
        ("b/mem.csv", rows()),
        ("README", b"Two runs\n".to_vec()),
        ("__MACOSX/b/mem.csv", rows()),
        ("docs.zip", zip(&[("notes", b"Nothing\n")], Stored)),
        ("lost.zip", b"PK\x03\x04 and no more".to_vec()),
        (".\\a\\mem.csv", rows()),
    ];
    let outcomes = outcomes(zip(&files, Deflated));
    assert_eq!(outcomes[..2], [Ok("a/mem.csv".to_owned()), Ok("b/mem.csv".to_owned())]);
    assert!(
        matches!(&outcomes[2..], [Err(cause)] if cause.contains("damaged or cut off")),
        "{outcomes:?}"
    );
}

#[test]
fn what_holds_no_trace_is_refused_with_the_cause() {
    let nothing: [(&str, &[u8]); 0] = [];
    for (content, cause) in [
        (zip(&nothing, Stored), "it is empty"),
        (tar(&[("notes", b"Nothing\n")]), "it holds no trace. notes: "),
        (zip(&[("xl/workbook.xml", b"<workbook/>")], Deflated), "save the sheet as CSV"),
        (gzip(b""), "the file is empty"),
        (gzip(&gzip(&rows())), "compressed twice"),
        ([&gzip(b"")[..10], &[0xff; 40]].concat(), "gzip stream is damaged"),
        (b"\x28\xb5\x2f\xfd zstd".to_vec(), "zstd stream is damaged"),
        (b"\xfd7zXZ\0".to_vec(), "compressed with xz. Unpack it first"),
        (rows().into_iter().flat_map(|byte| [byte, 0]).collect(), "UTF-16 with no byte order mark"),
    ] {
        let outcomes = outcomes(content);
        assert!(
            matches!(&outcomes[..], [Err(refusal)] if refusal.contains(cause)),
            "{cause}: {outcomes:?}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_looked_into_is_never_passed_over() {
    let damaged = [&gzip(b"")[..10], &[0xff; 40]].concat();
    let outcomes = outcomes(tar(&[
        ("a.csv", rows()),
        ("b.csv.gz", damaged),
        ("c.zst", b"\x28\xb5\x2f\xfd".to_vec()),
    ]));
    assert!(matches!(&outcomes[..], [Ok(_), Err(_), Err(_)]), "{outcomes:?}");
}

#[test]
fn traces_keep_their_order_also_where_a_name_looks_like_a_part() {
    let log = fixture_files("uprofile/two-gpus.log").remove(0).1;
    let outcomes = outcomes(tar(&[("run_1.log", &log), ("run_2.log", &log)]));
    assert_eq!(outcomes, ["run_1.log", "run_2.log"].map(|name| Ok(name.to_owned())));
}

#[test]
fn a_hard_link_in_a_tar_is_the_file_that_it_names() {
    let mut archive = tar(&[("a.csv", rows())]);
    archive.truncate(archive.len() - 1024);
    let (mut builder, mut header) = (::tar::Builder::new(archive), ::tar::Header::new_gnu());
    header.set_entry_type(::tar::EntryType::Link);
    header.set_size(0);
    builder.append_link(&mut header, "b.csv", "./a.csv").unwrap();
    assert_eq!(
        outcomes(builder.into_inner().unwrap()),
        ["a.csv", "b.csv"].map(|name| Ok(name.to_owned()))
    );
}

#[test]
fn a_saved_report_remembers_the_damage_of_its_archive() {
    use crate::export::saved;
    let job = super::job(vec![("cut.tar".to_owned(), cut(tar(&[("mem.csv", rows())])))]).unwrap();
    let viewer = "<!doctype html><title>Highwater</title><div id=\"saved\"></div>";
    let (jobs, mut page) = ([job], Vec::new());
    let interactive = saved::Interactive { viewer, jobs: &jobs, link: Vec::new() };
    saved::write(&[], &Default::default(), Some(interactive), &mut page).unwrap();
    let report = crate::report([("report.html", page)], &[]).unwrap();
    assert_eq!(
        report["traces"][0]["warnings"][0]["message"],
        "the archive is cut off inside mem.csv"
    );
}

#[test]
fn zstd_frames_are_read_in_turn_and_skippable_ones_passed_over() {
    let (rows, skippable) = (rows(), b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec());
    let frames = [skippable.clone(), zstd(&rows[..5_000]), skippable, zstd(&rows[5_000..])];
    assert_eq!(figures(frames.concat()), figures(rows));
}

#[test]
fn a_cut_zstd_frame_gives_its_whole_blocks() {
    let rows = rows().repeat(4);
    let mut packed = zstd(&rows);
    packed.truncate(packed.len() - 10);
    let whole_blocks = &rows[..rows.len() / (128 << 10) * (128 << 10)];
    let report = figures(packed);
    assert_eq!(report["records"], whole_blocks.iter().filter(|byte| **byte == b'\n').count());
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("zstd stream is cut off"));
}

#[test]
fn a_wrong_zstd_checksum_is_a_warning() {
    let mut damaged = zstd(&rows());
    *damaged.last_mut().unwrap() ^= 1;
    let report = figures(damaged);
    assert_eq!(report["records"], ROWS);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("damaged"));
}

#[test]
fn zeros_after_gzip_are_padding() {
    for content in [rows(), tar(&[("mem.csv", rows())])] {
        assert_eq!(figures([gzip(&content), vec![0; 9_000]].concat()), figures(rows()));
    }
}

#[test]
fn a_cut_streamed_zip_gives_every_entry_before_the_cut() {
    let files = [("a.csv", rows()), ("empty", Vec::new()), ("b.csv", rows())];
    for method in [Deflated, Stored] {
        let outcomes = outcomes(cut(streamed_zip(&files, method)));
        assert_eq!(outcomes, ["a.csv", "b.csv"].map(|name| Ok(name.to_owned())));
    }
}

#[test]
fn deflate64_is_read() {
    // Where no match has the longest length, 258, deflate is also Deflate64, which is method 9.
    let mut archive = zip(&[("mem.csv", rows())], Deflated);
    let directory = memchr::memmem::rfind(&archive, b"PK\x01\x02").unwrap();
    (archive[8], archive[directory + 10]) = (9, 9);
    assert_eq!(figures(archive), figures(rows()));
}

#[test]
fn hidden_folders_are_searched_if_nothing_else_is_a_trace() {
    let hidden = (".cache/mem.csv", rows());
    let alone = tar(&[hidden.clone(), ("README", b"A run\n".to_vec()), ("._mem.csv", rows())]);
    assert_eq!(outcomes(alone), [Ok(".cache/mem.csv".to_owned())]);
    assert_eq!(outcomes(tar(&[hidden, ("mem.csv", rows())])), [Ok("mem.csv".to_owned())]);
}

/// Counts reads, each of which costs a browser milliseconds.
struct Counted(Vec<u8>, std::cell::Cell<usize>);

impl Storage for Counted {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.1.update(|reads| reads + 1);
        self.0.read_exact_at(offset, buffer)
    }
}

#[test]
fn thousands_of_small_entries_take_few_reads_and_no_spool() {
    let mut files: Vec<(String, Vec<u8>)> =
        (0..4_000).map(|index| (format!("{index}.txt"), b"All is well.\n".to_vec())).collect();
    files.push(("mem.csv".to_owned(), b"5,alloc,4096,0x0,\"fd\",64\n".to_vec()));
    for archive in [zip(&files, Deflated), zip(&files, Stored), tar(&files)] {
        let storage = Rc::new(Counted(archive, 0.into()));
        let sources = vec![Source::new("archive", storage.clone(), storage.0.len() as u64)];
        let bundle = Bundle { name: None, sources, damage: None };
        let planned = load::plan(bundle, &Default::default(), |_| panic!("an entry was spooled")).0;
        assert!(matches!(&planned[..], [Ok(job)] if job.name == "mem.csv"));
        assert!(storage.1.get() < 20, "{} reads", storage.1.get());
    }
}

#[test]
fn a_search_ends_at_the_first_trace_too_many() {
    let row = || b"5,alloc,4096,0x0,\"fd\",64\n".to_vec();
    let sources = (0..3_000).map(|index| Source::from_bytes(&format!("{index}.csv"), row()));
    let bundle = Bundle { name: Some("runs".into()), sources: sources.collect(), damage: None };
    let mut intake = load::Intake { max_traces: Some(32), ..Default::default() };
    intake.add(bundle, &Default::default(), crate::spool_in_memory);
    assert_eq!(intake.traces.len(), 33);
}
