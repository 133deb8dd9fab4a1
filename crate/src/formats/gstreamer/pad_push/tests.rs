use crate::analysis::Answer;
use crate::testing::{analyse, fixture_files, report_of};
use serde_json::json;

#[test]
fn pushes_are_ordered_by_their_start() {
    let report = report_of("20,a:src,0x1,1\n10,a:src,0x1,40\n12,b:src,0x2,3\n", &[]).unwrap();
    assert_eq!(report["series"]["push/a:src"]["last"], 1);
    assert_eq!(report["totals"], json!({ "max_push_ns": 40, "pads": 2, "duration_ns": 10 }));
    assert_eq!(
        report["tables"]["pads"][0],
        json!({ "name": "a:src", "pushes": 2, "total_ns": 41, "min_ns": 1, "max_ns": 40, "mean_ns": 20.5 })
    );
}

#[test]
fn a_sum_that_overflows_is_refused() {
    let refusal = report_of("1,a:src,0x1,4000000000000000000\n".repeat(3), &[]).unwrap_err();
    assert!(refusal.to_string().contains("durations add up"));
}

#[test]
fn the_slowest_pad_is_the_answer_and_no_all_clear() {
    let shown = analyse(fixture_files("gstreamer-pad-push/slow-element.log"), &[]).unwrap();
    let headline = &shown.findings[0].statement.headline;
    assert_eq!(headline, "Pad queue0:src spends most time pushing: 41 ms a push.");
    assert_eq!((shown.all_clear(), shown.answer()), (None, Answer::Unknown));
}

#[test]
fn pads_of_one_name_stay_apart() {
    let report = report_of("1,a:src,0x1,5\n2,a:src,0x2,70\n3,a:src,0x1,6\n", &[]).unwrap();
    let longest = |id: &str| report["series"][id]["max"].clone();
    assert_eq!([longest("push/a:src"), longest("push/a:src #2")], [6, 70]);
}
