use crate::testing::{finding_kinds, fixture_report, report_of, sites_of};
use serde_json::{Value, json};

const START: &str = "Memcheck, a memory error detector\n";
const EXIT: &str = "HEAP SUMMARY:\n";
const HOLDER: &str = "1,100 (100 direct, 1,000 indirect) bytes in 2 blocks are definitely lost in \
    loss record 2 of 2\n at 0x1: malloc (vg_replace_malloc.c:381)\n by 0x2: hold(int) (a.c:5)\n\n";
const HELD: &str = "1,000 bytes in 4 blocks are indirectly lost in loss record 1 of 2\n \
    at 0x1: malloc (vg_replace_malloc.c:381)\n by 0x3: ??? (in /opt/lib.so)\n\n";
const SUMMARY: &str = "LEAK SUMMARY:\n definitely lost: 100 bytes in 2 blocks\n";
const ALL_FREED: &str = "All heap blocks were freed -- no leaks are possible\n";

fn log(prefix: &str, parts: &[&str]) -> String {
    parts.concat().lines().map(|line| format!("=={prefix}== {line}\n")).collect()
}

fn report(parts: &[&str]) -> Value {
    report_of(log("7", parts), &[]).unwrap()
}

#[test]
fn lost_blocks_are_findings_and_reachable_ones_are_not() {
    let report = fixture_report("memcheck/relay.txt", &[]);
    let findings = report["findings"].as_array().unwrap();
    let sites: Vec<_> = findings.iter().map(|finding| &finding["site"]["function"]).collect();
    assert_eq!(sites, ["codec_frame_new", "audit_note", "header_new"]);
    assert_eq!(report["totals"]["still_reachable_bytes"], 98_304);
}

#[test]
fn indirect_bytes_count_once_whether_they_are_listed_or_not() {
    let unlisted = report(&[START, EXIT, HOLDER, SUMMARY]);
    assert_eq!(sites_of(&unlisted), json!([["hold(int)", "a.c", 5, 1_100]]));
    let listed = report(&[START, EXIT, HELD, HOLDER, SUMMARY]);
    assert_eq!(
        sites_of(&listed),
        json!([["0x3", null, null, 1_000], ["hold(int)", "a.c", 5, 100]])
    );
}

#[test]
fn time_stamps_other_errors_and_the_programs_output_change_nothing() {
    let error = "Invalid read of size 4\n at 0x9: peek (a.c:9)\n\n";
    let noisy = log("00:00:00:00.782 7", &[START, error, EXIT, HOLDER, error, SUMMARY]);
    let noisy = noisy.replace(")\n", ")\nserving at 0x50\n");
    assert_eq!(report_of(noisy, &[]).unwrap(), report(&[START, EXIT, HOLDER, SUMMARY]));
}

#[test]
fn a_summary_alone_is_never_taken_for_a_clean_run() {
    let lost = report(&[START, EXIT, SUMMARY]);
    assert_eq!(finding_kinds(&lost), ["unfreed"]);
    assert!(lost["findings"][0]["message"].as_str().unwrap().contains("--leak-check=full"));
    let doubtful = "LEAK SUMMARY:\n definitely lost: 0 bytes in 0 blocks\n \
        possibly lost: 64 bytes in 1 blocks\n";
    assert_eq!(finding_kinds(&report(&[START, EXIT, doubtful])), ["live_at_end"]);
}

#[test]
fn only_a_process_s_last_check_counts() {
    assert_eq!(report(&[START, HOLDER, SUMMARY, EXIT, HOLDER, SUMMARY])["stacks"]["bytes"], 1_100);
    assert_eq!(finding_kinds(&report(&[START, HOLDER, SUMMARY])), ["live_at_end"]);
}

#[test]
fn a_clean_run_does_not_hide_another_that_leaks() {
    for pid in ["7", "8"] {
        let both = log("7", &[START, EXIT, HOLDER, SUMMARY]) + &log(pid, &[START, EXIT, ALL_FREED]);
        assert_eq!(finding_kinds(&report_of(both, &[]).unwrap()), ["unfreed"]);
    }
}

#[test]
fn a_cut_log_keeps_its_records_and_warns() {
    let cut = report(&[START, EXIT, HOLDER]);
    assert_eq!(finding_kinds(&cut), ["unfreed"]);
    assert!(cut["warnings"][0]["message"].as_str().unwrap().contains("cut off before its summary"));
    assert!(report(&[START])["warnings"][0]["message"].as_str().unwrap().contains("is missing"));
}

#[test]
fn xml_is_refused_with_the_way_to_record_text() {
    let xml = "<?xml version=\"1.0\"?>\n\n<valgrindoutput>\n \
        <line>Memcheck, a memory error detector</line>\n";
    assert!(report_of(xml, &[]).unwrap_err().to_string().contains("--log-file"));
}
