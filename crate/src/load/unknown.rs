//! Says what a file that is not read seems to be, and what to do with it.

use crate::base::{ErrorKind, Refusal, limits};
use crate::input::{Decompressor, is_binary};

const RECORD: &str = "To log a process's memory, run `highwater record -- COMMAND`";
const UNPACK: &str = "Unpack it first: gzip, zstd, zip and tar are read as they are";
const SAVE_AS_CSV: &str = "Open the original trace, or save the sheet as CSV";
const BRING_NUMBERS: &str = "Open the log or the CSV that it was made from";

/// Another tool's file: how it starts, what it is, and what to do.
struct Foreign(&'static [&'static [u8]], &'static str, &'static str);

const FOREIGN: &[Foreign] = &[
    Foreign(
        &[b"{\"snapshot\":{\"meta\""],
        "a V8 heap snapshot",
        "Load it in the Memory panel of Chrome DevTools. For a file that Highwater reads, run \
         `node --heap-prof`, or log `process.memoryUsage()`",
    ),
    Foreign(
        &[b"memray\0"],
        "a memray capture",
        "Open it with `memray flamegraph --leaks FILE`. To judge growth here, run \
         `highwater record -- python ...`",
    ),
    Foreign(
        &[b"\x04\x22\x4d\x18"],
        "compressed with LZ4, as memray's captures are",
        "Open a capture with `memray flamegraph --leaks FILE`; unpack anything else with `lz4 -d`",
    ),
    Foreign(
        &[b"PERFILE2", b"2ELIFREP"],
        "perf's binary perf.data",
        "Convert it with `perf script --show-lost-events -i FILE > trace.txt`",
    ),
    Foreign(
        &[b"\x17\x08\x44tracing"],
        "trace-cmd's binary trace.dat",
        "Convert it with `trace-cmd report -i FILE > trace.txt`",
    ),
    Foreign(
        &[b"JAVA PROFILE 1.0"],
        "a Java heap dump",
        "Open it in Eclipse MAT or VisualVM. To judge growth here, run Java with \
         `-Xlog:gc:file=gc.log`",
    ),
    Foreign(
        &[b"FLR\0"],
        "a Java Flight Recorder file",
        "Open it in JDK Mission Control. To judge growth here, run Java with `-Xlog:gc:file=gc.log`",
    ),
    Foreign(
        &[b"Nettrace", b"\x14\0\0\0!FastSerialization"],
        "a .NET trace or GC dump",
        "Open it in PerfView or Visual Studio. To judge growth here, run \
         `dotnet-counters collect --format csv`",
    ),
    Foreign(
        &[b"\x96\xd5", b"\xd5\x96"],
        "sysstat's binary activity file",
        "Convert it with `sar -r -f FILE > memory.txt`",
    ),
    Foreign(&[b"MDMP\x93\xa7"], "a minidump, which holds one moment", "Open it in a debugger"),
    Foreign(&[b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe"], "a program or a core dump", RECORD),
    Foreign(
        &[b"{\"dhatFileVersion\""],
        "a DHAT profile",
        "Open it in Valgrind's dh_view.html, or record with `valgrind --tool=massif`",
    ),
    Foreign(
        &[b"<?xml version=\"1.0\"?>\n\n<valgrindoutput>"],
        "Valgrind's XML",
        "Run Valgrind with --log-file in place of --xml, and open that log",
    ),
    Foreign(
        &[b"--------------------------------------------------------------------------------\n\
            Command:            "],
        "the output of ms_print",
        "Open the massif.out file itself",
    ),
    Foreign(
        &[b"heap profile: "],
        "a heap profile as text",
        "Save Go's without ?debug=1, or convert another with `pprof -proto PROGRAM FILE`",
    ),
    Foreign(
        &[b"heap_v2/"],
        "a heap profile of jemalloc's",
        "Convert it with `jeprof --collapsed PROGRAM FILE`",
    ),
    Foreign(
        &[b"version https://git-lfs."],
        "a Git LFS pointer, not the file itself",
        "Fetch the file with `git lfs pull`",
    ),
    Foreign(&[b"SQLite format 3\0"], "an SQLite database", "Export its samples as CSV"),
    Foreign(&[b"PAR1\x15"], "a Parquet table", "Export it as CSV"),
    Foreign(&[b"\xd0\xcf\x11\xe0"], "an Office document", SAVE_AS_CSV),
    Foreign(&[b"{\\rtf1"], "rich text", "Save it as plain text"),
    Foreign(&[b"%PDF-"], "a PDF document", BRING_NUMBERS),
    Foreign(&[b"\x89PNG", b"\xff\xd8\xff", b"GIF89a"], "a picture", BRING_NUMBERS),
];

/// Compression that is not read. Any trace could be inside.
const SEALED: &[Foreign] = &[
    Foreign(&[b"\xfd7zXZ"], "compressed with xz", UNPACK),
    Foreign(&[b"BZh"], "compressed with bzip2", UNPACK),
    Foreign(&[b"7z\xbc"], "a 7-Zip archive", UNPACK),
    Foreign(&[b"Rar!\x1a"], "a RAR archive", UNPACK),
];

fn unrecognised(cause: &str, remedy: &str) -> Refusal {
    Refusal::of(ErrorKind::Unrecognised, cause).with_remedy(remedy)
}

fn look_up(known: &[Foreign], head: &[u8]) -> Option<Refusal> {
    let fits = |Foreign(starts, ..): &&Foreign| starts.iter().any(|start| head.starts_with(start));
    let Foreign(_, what, remedy) = known.iter().find(fits)?;
    Some(unrecognised(&format!("it is {what}"), remedy))
}

/// For a file that is surely another tool's, so that no reader of loose text need try it.
pub fn foreign(head: &[u8]) -> Option<Refusal> {
    look_up(FOREIGN, head)
}

/// For a file whose content cannot be seen.
pub fn sealed(head: &[u8]) -> Option<Refusal> {
    let twice = || unrecognised("it is compressed twice", "Unpack it once first");
    Decompressor::for_stream(head).map(|_| twice()).or_else(|| look_up(SEALED, head))
}

pub fn workbook() -> Refusal {
    unrecognised("it is a spreadsheet's workbook", SAVE_AS_CSV)
}

/// For a file that no format took.
pub fn unknown(head: &[u8]) -> Refusal {
    let text = head.trim_ascii_start();
    let opens_with =
        |tag: &[u8]| text.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
    let looked_at = if head.len() == limits::HEAD_BYTES { " in its first MiB" } else { "" };
    let without_figures = |what| {
        let cause = format!(
            "it is {what} of no known trace format, and no memory figures were found{looked_at}"
        );
        let remedy = format!(
            "If it has some, show where with --pattern, such as 'used=(?<rss>\\d+)'. {RECORD}"
        );
        unrecognised(&cause, &remedy)
    };
    match head {
        _ if text.is_empty() => {
            unrecognised("the file is empty", "A tracer leaves it so when the run had no events")
        }
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => unrecognised(
            "it looks like UTF-16 with no byte order mark",
            &format!(
                "Save it as UTF-8, or use --encoding utf-16{}",
                if head[0] == 0 { "be" } else { "le" }
            ),
        ),
        _ if opens_with(b"<!doctype html") || opens_with(b"<html") => unrecognised(
            "it is a web page",
            "If it was meant to be a download, sign in, or use the link to the raw file",
        ),
        _ if is_binary(&head[..head.len().min(1024)]) => {
            unrecognised("it is binary data of no known trace format", RECORD)
        }
        _ if opens_with(b"{") || opens_with(b"[{") => without_figures("JSON"),
        _ => without_figures("text"),
    }
}
