//! Every text format's example, as editors, shells and spreadsheets save it again.

use super::every_format::every_fixture;
use super::{PLAIN_PATHS_ONLY, fixture_files, report_of};
use crate::formats::{self, Format, Input, Signature};
use crate::input::{Source, read_head};
use serde_json::Value;

/// A fixture's text, unless it is binary, a folder or very long.
fn text_of(path: &str) -> Option<String> {
    let [(name, content)] = <[_; 1]>::try_from(fixture_files(path)).ok()?;
    let head = read_head(&Source::from_bytes(&name, content)).unwrap();
    String::from_utf8(head).ok().filter(|text| text.len() < crate::base::limits::HEAD_BYTES)
}

/// The example of each format whose signature is accepted or, where that is no text, another of its
/// fixtures.
fn texts(accepts: fn(&Signature) -> bool) -> Vec<(&'static Format, String)> {
    let formats = formats::all().filter(
        |format| matches!(&format.input, Input::Stream { signature, .. } if accepts(signature)),
    );
    let text = |format: &'static Format| {
        let mut paths = [format!("{}/{}", format.id, format.example.0)]
            .into_iter()
            .chain(super::fixtures_of(format));
        Some((format, paths.find_map(|path| text_of(&path))?))
    };
    formats.filter_map(text).collect()
}

fn line_texts() -> Vec<(&'static Format, String)> {
    texts(|signature| !matches!(signature, Signature::Start(_)))
}

/// The cells of the formats that people open in a spreadsheet, and their own separator.
fn sheets() -> Vec<(&'static Format, String, char)> {
    let sheets = line_texts().into_iter().filter_map(|(format, text)| {
        let last = text.lines().last().filter(|line| line.split(' ').count() <= 2)?;
        let separator = [';', ','].into_iter().find(|separator| last.contains(*separator))?;
        Some((format, text, separator))
    });
    let sheets: Vec<_> = sheets.collect();
    assert!(sheets.len() >= 6);
    sheets
}

fn map_lines(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

/// Writes each row's unquoted cells anew.
fn map_rows(text: &str, separator: char, write: &dyn Fn(Vec<&str>) -> String) -> String {
    map_lines(text, |line| {
        write(line.split(separator).map(|cell| cell.trim_matches('"')).collect())
    })
}

fn map_cells(text: &str, from: char, to: &str, change: &dyn Fn(&str) -> String) -> String {
    map_rows(text, from, &|cells| cells.into_iter().map(change).collect::<Vec<_>>().join(to))
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

/// `keys` of the saved file's report equal the clean file's.
fn assert_same(format: &Format, clean: &str, form: &str, saved: impl AsRef<[u8]>, keys: &[&str]) {
    let expected = report_of(clean, &[]).unwrap();
    let found = report_of(saved, &[])
        .unwrap_or_else(|refusal| panic!("{} with {form}: {refusal}", format.id));
    for key in keys {
        assert!(
            found[key] == expected[key],
            "{} with {form}: {key} differ; {}",
            format.id,
            found["warnings"][0]
        );
    }
}

const FIGURES: [&str; 6] = ["format", "records", "totals", "series", "tables", "findings"];
const EVERYTHING: [&str; 7] =
    ["format", "records", "skipped", "totals", "series", "tables", "findings"];

#[test]
fn encodings_and_line_ends_change_nothing() {
    for (format, text) in texts(|_| true) {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let forms: [(&str, Vec<u8>); 6] = [
            ("a byte order mark", format!("\u{feff}{text}").into()),
            ("UTF-16 LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("UTF-16 BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("blank lines", format!("\n{}", text.replace('\n', "\n\n \t\n")).into()),
        ];
        forms
            .into_iter()
            .for_each(|(form, saved)| assert_same(format, &text, form, saved, &EVERYTHING));
    }
}

#[test]
fn lines_around_the_data_change_no_figure() {
    for (format, text) in line_texts() {
        let log = "Setting pipeline to PLAYING ...\n0:00:00.0123 4711 WARN default: no clock, using the system's\n";
        for (form, saved) in [
            ("a title", format!("Memory test of the nightly build\n\n{text}")),
            ("log lines", format!("{log}{text}")),
            ("a code fence", format!("```\n{text}```\n")),
            ("an indent", map_lines(&text, |line| format!("    {line}"))),
        ] {
            assert_same(format, &text, form, saved, &FIGURES);
        }
    }
}

#[test]
fn a_round_trip_through_a_spreadsheet_changes_nothing() {
    for (format, text, own) in sheets() {
        let cells = |to: &str, change: &dyn Fn(&str) -> String| map_cells(&text, own, to, change);
        let widest = text.lines().map(|line| line.split(own).count()).max().unwrap();
        let own = own.to_string();
        let padded =
            |line: &str| line.to_owned() + &own.repeat(widest + 1 - line.split(&own).count());
        let decimal_comma =
            |cell: &str| if is_number(cell) { cell.replace('.', ",") } else { cell.to_owned() };
        for (form, saved) in [
            ("commas", cells(",", &str::to_owned)),
            ("semicolons", cells(";", &str::to_owned)),
            ("tabs", cells("\t", &str::to_owned)),
            ("a sep line", "sep=;\n".to_owned() + &cells(";", &str::to_owned)),
            ("quoted cells", cells(&own, &|cell| format!("\"{cell}\""))),
            ("padded cells", cells(&own, &|cell| format!(" {cell}  "))),
            ("decimal commas", cells(";", &decimal_comma)),
            ("trailing separators", map_lines(&text, padded) + &own.repeat(widest) + "\n"),
        ] {
            assert_same(format, &text, form, saved, &EVERYTHING);
        }
    }
}

#[test]
fn letter_case_changes_no_total() {
    for (format, text, _) in sheets() {
        for saved in [text.to_uppercase(), text.to_lowercase()] {
            assert_same(
                format,
                &text,
                "another case",
                saved,
                &["format", "records", "skipped", "totals"],
            );
        }
    }
}

/// Tracers end every line, and write whole numbers that are exact.
fn tracer_sheets() -> impl Iterator<Item = (&'static Format, String, char)> {
    sheets().into_iter().filter(|(format, ..)| {
        matches!(format.input, Input::Stream { signature: Signature::Line(_), .. })
    })
}

#[test]
fn a_row_that_was_saved_as_one_cell_is_split_again() {
    for (format, text, _) in tracer_sheets() {
        let saved = map_lines(&text, |line| format!("\"{}\"", line.replace('"', "\"\"")));
        assert_same(format, &text, "rows as single cells", saved, &EVERYTHING);
    }
}

#[test]
fn numbers_that_were_rounded_or_grouped_are_refused_with_the_cause() {
    let rounded: fn(&str) -> String =
        |cell| format!("{:.1E}", cell.parse::<f64>().unwrap()).replace('E', "E+");
    let grouped: fn(&str) -> String =
        |cell| crate::base::Unit::Count.format_exact(cell.parse().unwrap());
    for (format, text, own) in tracer_sheets() {
        for (respell, cause) in
            [(rounded, "spreadsheet has rounded"), (grouped, "thousands separators")]
        {
            let is_long = |cell: &str| cell.parse::<i64>().is_ok_and(|number| number > 999);
            let saved = map_cells(&text, own, "\t", &|cell| {
                if is_long(cell) { respell(cell) } else { cell.into() }
            });
            let refusal =
                report_of(saved, &[]).err().unwrap_or_else(|| panic!("{} reads it", format.id));
            assert!(refusal.to_string().contains(cause), "{}: {refusal}", format.id);
        }
    }
}

#[test]
fn a_tracers_last_line_without_its_end_is_skipped_with_a_warning() {
    for (format, text, _) in tracer_sheets() {
        let (whole, cut) =
            (report_of(&text, &[]).unwrap(), report_of(text.trim_end(), &[]).unwrap());
        assert_eq!(cut["records"], whole["records"].as_u64().unwrap() - 1, "{}", format.id);
        assert!(
            cut["warnings"][0]["message"].as_str().unwrap().contains("no line end"),
            "{}",
            format.id
        );
    }
}

/// What was read. The two paths may word a fault differently.
fn outcome(text: &[u8], is_plain: bool) -> Option<Value> {
    PLAIN_PATHS_ONLY.set(is_plain);
    let report = report_of(text, &[]);
    PLAIN_PATHS_ONLY.set(false);
    report.ok().map(|report| EVERYTHING.iter().map(|key| report[key].clone()).collect())
}

#[test]
fn each_quick_path_equals_its_plain_twin() {
    let pieces = [
        "", "0", "7", "99999999", "-", "+", ",", ";", ".", "\"", " ", "\t", "\r", "\n", "a", "F",
        "e", "é",
    ];
    let mut random = fastrand::Rng::with_seed(12);
    let reads_lines = |format: &Format| {
        !matches!(format.input, Input::Stream { signature: Signature::Start(_), .. })
    };
    for (_, path) in every_fixture().filter(|(format, _)| reads_lines(format)) {
        let Some(text) = text_of(&path) else { continue };
        assert!(outcome(text.as_bytes(), false) == outcome(text.as_bytes(), true), "{path}");
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let start = lines[..lines.len().min(20)].concat();
        for _ in 0..300 {
            let mut line = lines[random.usize(..lines.len())].as_bytes().to_vec();
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..line.len().max(1));
                let end = (at + random.usize(..3)).min(line.len().saturating_sub(1)).max(at);
                line.splice(at..end, pieces[random.usize(..pieces.len())].bytes());
            }
            let damaged = [start.as_bytes(), &line].concat();
            assert!(
                outcome(&damaged, false) == outcome(&damaged, true),
                "{path}: {}",
                line.escape_ascii()
            );
        }
    }
}

#[test]
fn the_quick_paths_take_nearly_every_row_that_a_tracer_writes() {
    for id in [
        "gstreamer-memory",
        "gstreamer-queue-levels",
        "gstreamer-buffer-lateness",
        "gstreamer-pad-push",
        "level-zero",
        "uprofile",
        "heaptrack",
    ] {
        let path = format!("{id}/{}", crate::formats::by_id(id).unwrap().example.0);
        super::QUICKLY_READ.set(0);
        let records = super::analyse(fixture_files(&path), &[]).unwrap().recording.log.records;
        let quick = super::QUICKLY_READ.get();
        assert!(10 * quick >= 9 * records, "{path}: {quick} of {records} rows");
    }
}
