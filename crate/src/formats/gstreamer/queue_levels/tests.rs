use crate::testing::{analyse, report_of};
use serde_json::json;

const ROWS: &str = "30,a,b:1,0x10,700,0,5,0,0,5\n10,a,b:1,0x10,100,0,1,0,0,5\n20,a,b:1,0x10,900,0,9,0,0,0\n\
                        15,sink-a,0x20,50,40,1,50,0,0\n";

fn series_ids(options: &[(&str, &str)]) -> Vec<String> {
    report_of(ROWS, options).unwrap()["series"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn a_limit_of_zero_is_no_limit() {
    let report = report_of(ROWS, &[]).unwrap();
    assert_eq!(report["totals"], json!({ "max_level_bytes": 900, "queues": 2, "duration_ns": 20 }));
    assert_eq!(
        report["tables"]["queues"][0],
        json!({ "name": "a,b:1", "samples": 3, "full_samples": 1, "peak_bytes": 900, "peak_level_ns": 0,
                    "peak_buffers": 9, "limit_bytes": 0, "limit_ns": 0, "limit_buffers": 5 })
    );
    let trace = analyse(vec![("q".into(), ROWS.into())], &[]).unwrap();
    let limit = trace.find_line("buffers/a,b:1 limit").unwrap();
    assert_eq!((limit.points.len(), limit.gaps.as_slice()), (2, &[1][..]));
}

#[test]
fn switches_choose_panels_and_limit_lines() {
    assert_eq!(series_ids(&[]).len(), 8);
    assert_eq!(series_ids(&[("bytes", "")]), ["bytes/a,b:1", "bytes/sink-a", "bytes/sink-a limit"]);
    assert_eq!(series_ids(&[("buffers", ""), ("no-max", "")]), ["buffers/a,b:1", "buffers/sink-a"]);
}

#[test]
fn filters_match_from_the_start_of_a_name() {
    assert_eq!(series_ids(&[("time", ""), ("include-filter", "x|a")]), ["time/a,b:1"]);
    assert_eq!(series_ids(&[("time", ""), ("exclude-filter", "a")]), ["time/sink-a"]);
    let refusal =
        |pattern| report_of(ROWS, &[("include-filter", pattern)]).unwrap_err().to_string();
    assert!(refusal("colour").contains("leave none of its queues"));
    assert!(refusal("(").contains("--include-filter takes a regular expression"));
}

#[test]
fn queues_of_one_name_stay_apart_unless_one_follows_the_other() {
    let rows = |address: &dyn Fn(i64) -> i64| -> String {
        let level = |row: i64| if address(row) == 1 { row * 100_000 } else { 0 };
        (0..200)
            .map(|row| format!("{row},queue,{:#x},{},0,0,0,0,0\n", address(row), level(row)))
            .collect()
    };
    let side_by_side = report_of(rows(&|row| 1 + row % 2), &[]).unwrap();
    let verdict = |id: &str| side_by_side["series"][id]["verdict"].clone();
    assert_eq!([verdict("bytes/queue"), verdict("bytes/queue #2")], ["growing", "flat"]);
    assert_eq!(report_of(rows(&|row| 1 + row / 50), &[]).unwrap()["totals"]["queues"], 1);
}

#[test]
fn the_greatest_limit_is_no_limit() {
    for row in [
        "0,q,0x1,5,6,7,0,18446744073709551615,9\n",
        "0, q, 0x1, 5, 6, 7, 0, 9223372036854775807, 9\n",
    ] {
        let report = report_of(row.repeat(2), &[]).unwrap();
        let queue = &report["tables"]["queues"][0];
        assert_eq!([&report["skipped"], &queue["limit_ns"], &queue["limit_buffers"]], [0, 0, 9]);
    }
}
