//! Text that is not UTF-8.

use super::{fixture_files, fixture_report, report_of};
use crate::base::ErrorKind;
use serde_json::Value;

/// GStreamer rows with one block of each type.
fn rows(types: &[&[u8]]) -> Vec<u8> {
    let row = |(index, name): (usize, &&[u8])| {
        [format!("{index},alloc,{},0x0,\"", index + 1).as_bytes(), name, b"\",64\n"].concat()
    };
    types.iter().enumerate().flat_map(row).collect()
}

fn series_ending(report: &Value, name: &str) -> usize {
    report["series"].as_object().unwrap().keys().filter(|id| id.ends_with(name)).count()
}

#[test]
fn a_declared_code_page_gives_the_report_of_utf_8() {
    let expected = report_of(rows(&["Память".as_bytes()]), &[]).unwrap();
    let russian = rows(&[b"\xcf\xe0\xec\xff\xf2\xfc"]);
    assert_eq!(report_of(russian, &[("encoding", "windows-1251")]).unwrap(), expected);
}

#[test]
fn a_byte_order_mark_outranks_the_flag_and_the_flag_stands_in_for_one() {
    let text = String::from_utf8(rows(&["Größe 🧠".as_bytes()])).unwrap();
    let expected = report_of(&text, &[]).unwrap();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{text}");
    for (content, label) in
        [(utf16(&marked), "gbk"), (marked.into_bytes(), "gbk"), (utf16(&text), "utf-16le")]
    {
        assert_eq!(report_of(content, &[("encoding", label)]).unwrap(), expected);
    }
}

#[test]
fn undecodable_names_stay_apart_and_the_warning_names_the_flag() {
    let report = report_of(rows(&[b"caf\xe9", b"caf\xe8"]), &[]).unwrap();
    assert_eq!(
        ["caf\u{fffd}E9", "caf\u{fffd}E8"].map(|it| series_ending(&report, it)),
        [2, 2],
        "bytes and blocks of each"
    );
    let [warning] = &report["warnings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(warning["message"].as_str().unwrap().contains("--encoding"));
}

#[test]
fn the_flag_leaves_a_binary_trace_alone() {
    let path = "chrome-proto/leak.pftrace.gz";
    let declared = report_of(fixture_files(path).remove(0).1, &[("encoding", "windows-1252")]);
    assert_eq!(declared.unwrap()["series"], fixture_report(path, &[])["series"]);
}

#[test]
fn an_unknown_label_is_refused() {
    let refusal = report_of(rows(&[b"fd"]), &[("encoding", "klingon")]).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Usage);
    assert!(refusal.to_string().starts_with("--encoding takes a label"));
}
