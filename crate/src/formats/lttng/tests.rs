mod chains;
mod heap;
mod pages;
mod text;

use crate::testing::{analyse, fixture_files, fixture_report};
use serde_json::{Value, json};

/// Some columns of a table, as an array for each row.
fn columns(report: &Value, table: &str, ids: &[&str]) -> Value {
    let rows = report["tables"][table].as_array().unwrap().iter();
    rows.map(|row| ids.iter().map(|id| row[id].clone()).collect::<Value>()).collect()
}

fn totals(report: &Value, ids: &[&str]) -> Value {
    ids.iter().map(|id| report["totals"][id].clone()).collect()
}

#[test]
fn loose_files_in_any_order_give_the_report_of_their_folder() {
    for fixture in ["ctf/heap-leak", "ctf/heap-rotated"] {
        let files = fixture_files(fixture);
        let loose = files
            .iter()
            .rev()
            .map(|(name, bytes)| (name.rsplit('/').next().unwrap(), bytes.clone()));
        let loose = &crate::report(loose, &[]).unwrap()["traces"][0];
        let whole = fixture_report(fixture, &[]);
        assert_eq!(
            [&loose["totals"], &loose["tables"], &loose["warnings"]],
            [&whole["totals"], &whole["tables"], &json!([])]
        );
    }
}

#[test]
fn streams_without_their_own_metadata_are_refused() {
    let mut files = fixture_files("ctf/kernel-discarded");
    files.retain(|(name, _)| !name.ends_with("metadata"));
    assert!(
        analyse(files.clone(), &[])
            .err()
            .unwrap()
            .to_string()
            .contains("`metadata` file that describes it is missing")
    );
    let foreign = fixture_files("ctf/heap-leak")
        .into_iter()
        .find(|(name, _)| name.ends_with("metadata"))
        .unwrap();
    files.push(("kernel/metadata".to_owned(), foreign.1));
    assert!(analyse(files, &[]).err().unwrap().to_string().contains("belongs to another trace"));
}

#[test]
fn lost_kernel_events_are_marked_and_cast_no_doubt_on_the_heap() {
    let files = [fixture_files("ctf/kernel-discarded"), fixture_files("ctf/heap-leak")].concat();
    let presentation = analyse(files, &[]).unwrap();
    let trace = &presentation.recording;
    assert!(!trace.marks.is_empty() && trace.marks.iter().all(|mark| mark.is_loss));
    assert!(trace.log.warnings[0].message.starts_with("the tracer lost 53,142 events"));
    let kinds: Vec<_> = presentation.findings.iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, ["unfreed"]);
}

#[test]
fn a_trace_with_no_clock_and_no_memory_events_says_what_to_record() {
    let metadata = "/* CTF 1.8 */ trace { byte_order = le; }; event { name = \"hello\"; fields := struct { string s; }; };";
    let report =
        crate::report([("metadata", metadata.into()), ("stream", b"a\0b\0".to_vec())], &[])
            .unwrap();
    let report = &report["traces"][0];
    assert_eq!(report["tables"]["event_counts"], json!([{ "name": "hello", "count": 2 }]));
    assert!(report["totals"]["duration_ns"].is_null());
    assert!(report["notes"][0].as_str().unwrap().contains("kmem_mm_page_alloc"));
}
