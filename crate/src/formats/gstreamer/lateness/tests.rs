use crate::testing::report_of;
use serde_json::json;

const ROWS: &str = "1,a:src,0x1,1798184825686000000,1798184825686000000,-7,0\n2,a:src,0x1,0,0,5,5\n\
                        3,a:src,0x1,0,0,6,5\n4,a:src,0x1,0,0,9,5\n5,:sink,0x2,0,0,0,0\n";

#[test]
fn late_means_above_the_latency() {
    let report = report_of(ROWS, &[]).unwrap();
    assert_eq!(
        report["tables"]["pads"],
        json!([
            { "name": "a:src", "buffers": 4, "late": 2, "late_percent": 50.0,
              "late_min_ns": 6, "late_max_ns": 9, "late_mean_ns": 7.5 },
            { "name": ":sink", "buffers": 1, "late": 0, "late_percent": 0.0 },
        ])
    );
    assert_eq!(report["series"]["lateness/a:src"]["min"], -7);
    assert_eq!(report["series"]["lateness/a:src latency"]["last"], 5);
}

#[test]
fn switches_thin_the_chart_but_not_the_table() {
    let report = report_of(ROWS, &[("late-only", ""), ("no-latency", "")]).unwrap();
    assert_eq!(report["series"].as_object().unwrap().len(), 1);
    assert_eq!(report["series"]["lateness/a:src"]["min"], 6);
    assert_eq!(report["tables"], report_of(ROWS, &[]).unwrap()["tables"]);
}
