//! Logs of both mechanisms as people save, paste and cut them.

use super::{TICKS, fill, growing, log, read, says};
use crate::testing::{fixture_files, fixtures_of, report_of};

const LABELLED: &str =
    "<ISO> INFO batch <N> done, rss=<KB> kB, heap used: <mb>.5 MB\n<ISO> INFO fetched <BIG> rows";
const TABLE: &str =
    "<DATE>\n  PID    VSZ    RSS COMMAND\n 4711 900000 <KB> web\n 4712 900000 <kb> db";

#[test]
fn no_way_of_saving_or_pasting_changes_a_figure() {
    for template in [LABELLED, TABLE] {
        let text = log(template, true);
        let each_line = |change: &dyn Fn(&str) -> String| {
            text.lines().map(change).collect::<String>().into_bytes()
        };
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let forms: [(&str, Vec<u8>); 12] = [
            ("CRLF and a byte order mark", windows.clone().into()),
            ("UTF-16", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("CR", text.replace('\n', "\r").into()),
            ("blank lines", text.replace('\n', "\n\n").into()),
            ("no last line end", text.trim_end().into()),
            (
                "an issue around it",
                format!("It uses 2 GB of memory after 3 days:\n```text\n{text}```\nAny idea?")
                    .into(),
            ),
            ("a prompt", format!("me@box:~$ ./watch.sh 4711\n{text}^C\nme@box:~$ ").into()),
            ("a quotation", each_line(&|line| format!("> > {line}\n"))),
            ("an indent and padding", each_line(&|line| format!("    {line}   \n"))),
            ("colours", each_line(&|line| format!("\x1b[2J\x1b[H\x1b[1;32m{line}\x1b[0m\x1b[K\n"))),
            ("no-break spaces", text.replace("  ", "\u{a0} ").into()),
            ("tabs for runs of blanks", text.replace("    ", "\t").into()),
        ];
        let clean = read(&text);
        for (form, saved) in forms {
            let report =
                report_of(saved, &[]).unwrap_or_else(|refusal| panic!("{form}: {refusal}"));
            for key in ["format", "series", "totals", "findings", "warnings"] {
                assert_eq!(report[key], clean[key], "{form}");
            }
        }
    }
}

#[test]
fn a_cut_at_any_byte_of_the_last_rows_keeps_the_verdict() {
    let (json, collector) =
        (r#"{"ts":<EPOCH>,"rss":<B>}"#, "[<S>.1s] GC(<N>) Pause Full 900M-><MB>M(2G)");
    for template in [
        "<HMS> rss=<KB> kB",
        "<HMS>\nPID RSS CMD\n 47 <KB> web",
        "<B>",
        "mem=<KB>",
        json,
        collector,
    ] {
        let (whole, next) = (log(template, true), fill(template, TICKS, true));
        let expected = read(&whole);
        for length in 1..next.len() {
            let report = read(&format!("{whole}{}", &next[..length]));
            assert_eq!(growing(&report), growing(&expected), "{}", &next[..length]);
            for id in growing(&expected) {
                let last =
                    |report: &serde_json::Value| report["series"][id]["last"].as_f64().unwrap();
                assert!(last(&report) >= last(&expected), "{}", &next[..length]);
            }
        }
    }
    assert!(says(&read(&(log("mem=<KB>", true) + "mem=28")), "warnings", "cut off"));
}

#[test]
fn json_on_one_line_is_read_at_any_length_and_when_cut() {
    let sample = |tick: usize| {
        format!(r#"{{"ts":{},"rss_kb":{}}}"#, 1_772_614_800 + tick, 100_000 + 10 * tick)
    };
    let array = format!("[{}]", (0..5_000).map(sample).collect::<Vec<_>>().join(","));
    let whole = read(&array);
    assert_eq!(whole["series"]["memory/rss"]["last"], 149_990.0 * 1024.0);
    assert_eq!(whole["warnings"].to_string(), "[]");
    let cut = read(&array[..array.len() - 4]);
    assert!(
        cut["series"]["memory/rss"]["last"] == 149_980.0 * 1024.0
            && says(&cut, "warnings", "ends inside")
    );
}

/// Other formats are tried first, but a damaged file may no longer be recognised by its own.
#[test]
fn no_tracers_file_is_taken_even_when_damaged() {
    let others = crate::formats::all().filter(|format| format.id != super::super::FORMAT.id);
    for (name, bytes) in others.flat_map(fixtures_of).flat_map(|path| fixture_files(&path)) {
        let head =
            crate::input::read_head(&crate::input::Source::from_bytes(&name, bytes)).unwrap();
        let text = String::from_utf8_lossy(&head[..head.len().min(20_000)]);
        let lines: Vec<&str> = text.lines().collect();
        for damaged in [
            text.to_string(),
            lines[lines.len().min(1)..].join("\n"),
            lines[lines.len() / 2..].join("\n"),
        ] {
            assert!(
                crate::formats::recognise(damaged.as_bytes())
                    .is_none_or(|format| format.id != super::super::FORMAT.id),
                "{name}: {}",
                crate::base::shorten(&damaged, 300)
            );
        }
    }
}
