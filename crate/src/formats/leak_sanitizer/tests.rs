use crate::testing::{finding_kinds, fixture_report, report_of, sites_of};
use serde_json::json;

fn report_text(pid: u32, bytes: u32, frames: &[&str]) -> String {
    let frames = frames.iter().enumerate().map(|(place, frame)| format!("    #{place} {frame}\n"));
    format!(
        "=={pid}==ERROR: LeakSanitizer: detected memory leaks\n\n\
         Direct leak of {bytes} byte(s) in 1 object(s) allocated from:\n{}\n\
         SUMMARY: AddressSanitizer: {bytes} byte(s) leaked in 1 allocation(s).\n",
        frames.collect::<String>()
    )
}

#[test]
fn direct_and_indirect_leaks_add_up_and_the_direct_one_is_the_finding() {
    let report = fixture_report("leak-sanitizer/catalog.txt", &[]);
    assert_eq!([&report["stacks"]["bytes"], &report["stacks"]["count"]], [1_202_632, 598]);
    assert_eq!(finding_kinds(&report), ["unfreed"]);
    assert_eq!(report["findings"][0]["site"]["line"], 42);
}

#[test]
fn every_form_of_frame_gives_its_name_and_place() {
    let forms = [
        ("0x1 in f(int, long) /my src/a.cc:8:13", json!(["f(int, long)", "/my src/a.cc", 8, 4])),
        ("0x1 in pack src/a.c:8", json!(["pack", "src/a.c", 8, 4])),
        ("0x1 in pack a.c", json!(["pack", "a.c", null, 4])),
        ("0x1 in pack (/opt/a.so+0x11) (BuildId: 29f9)", json!(["pack", null, null, 4])),
        ("0x7f11  (/opt/a.so+0x119d)", json!(["a.so+0x119d", null, null, 4])),
        ("0x7f11  (a.dylib:arm64+0x9d)", json!(["a.dylib+0x9d", null, null, 4])),
        ("0x7f11  (<unknown module>)", json!(["0x7f11", null, null, 4])),
    ];
    for (frame, site) in forms {
        let report = report_of(report_text(1, 4, &["0x2 in malloc (/bin/a+0x5)", frame]), &[]);
        assert_eq!(sites_of(&report.unwrap()), json!([site]), "{frame}");
    }
}

#[test]
fn a_repeated_check_counts_once_and_other_runs_add_up() {
    let [first, second] = [["0x1 in first a.c:1"], ["0x2 in second a.c:2"]];
    let log = [(7, 1, first), (7, 2, first), (8, 4, first), (7, 8, second)]
        .map(|(pid, bytes, frames)| report_text(pid, bytes, &frames));
    let expected = json!([["second", "a.c", 2, 8], ["first", "a.c", 1, 6]]);
    assert_eq!(sites_of(&report_of(log.concat(), &[]).unwrap()), expected);
}

#[test]
fn a_test_runners_prefix_and_colours_change_nothing() {
    let plain = report_text(7, 16, &["0x1 in malloc", "0x2 in keep a.c:3"]);
    let dressed: String = plain.lines().map(|line| format!("12: \x1b[1m{line}\x1b[0m\n")).collect();
    assert_eq!(report_of(dressed, &[]).unwrap(), report_of(plain, &[]).unwrap());
}

#[test]
fn a_cut_report_keeps_its_leaks_and_warns() {
    let text = report_text(7, 16, &["0x2 in keep a.c:3"]);
    let report = report_of(&text[..text.find("SUMMARY").unwrap()], &[]).unwrap();
    assert_eq!(finding_kinds(&report), ["unfreed"]);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("before its SUMMARY"));
}
