use crate::base::Clock;
use crate::export::json;
use crate::present::Presentation;
use crate::testing::{analyse, fixture_report, report_of};
use serde_json::{Value, json};

fn shown(content: &str) -> Presentation {
    analyse(vec![("trace".into(), content.into())], &[]).unwrap()
}

fn column<'a>(report: &'a Value, table: &str, id: &str) -> Vec<&'a Value> {
    report["tables"][table].as_array().unwrap().iter().map(|row| &row[id]).collect()
}

#[test]
fn a_name_is_the_rest_of_its_line() {
    let report = fixture_report("uprofile/odd-names.log", &[]);
    let names = column(&report, "tasks", "name");
    for name in [
        "SELECT a; SELECT b; COMMIT",
        "\"quoted start",
        "42",
        "décodage 画像",
        "",
        "a,b",
        "trailing;",
    ] {
        assert!(names.contains(&&json!(name)), "{name}");
    }
    assert_eq!(column(&report, "markers", "name"), ["mark;one", "twice"]);
    assert_eq!([&report["totals"]["missing_samples"], &report["skipped"]], [30, 0]);
}

#[test]
fn a_spreadsheets_empty_cells_are_not_part_of_a_name() {
    let names = |content| report_of(content, &[]).unwrap()["tables"]["tasks"][0]["name"].clone();
    assert_eq!(names("time_exec;2;1;load;\ntime_event;2;load;;\ncpu;2;0;5;\n"), "load");
    assert_eq!(names("time_exec;2;1;COMMIT;\ncpu;2;0;5\n"), "COMMIT;");
}

#[test]
fn both_gpu_layouts_and_a_decimal_comma_give_the_same() {
    let old = report_of("gpu;5;12,500000\ngpu_mem;5;3;8\n", &[]).unwrap();
    assert_eq!(old, report_of("gpu;5;0;12.500000\ngpu_mem;5;0;3;8\n", &[]).unwrap());
    assert_eq!([&old["series"]["gpu_mem/used_0"]["max"], &old["totals"]["gpus"]], [3 * 1024, 1]);
    assert_eq!(old["series"]["gpu/0"]["last"], 12.5);
}

#[test]
fn spans_are_ordered_by_start_name_and_duration_from_the_earliest_start() {
    let content =
        "proc_mem;8;2;1\ntime_exec;9;7;b\ntime_exec;8;7;b\ntime_exec;12;7;a\ntime_exec;13;3;main\n";
    let report = report_of(content, &[]).unwrap();
    assert_eq!(column(&report, "spans", "name"), ["main", "a", "b", "b"]);
    assert_eq!(column(&report, "spans", "duration_ns"), [10, 5, 1, 2].map(|ms| ms * 1_000_000));
    assert_eq!(
        [&report["tables"]["spans"][1]["start_ns"], &report["totals"]["duration_ns"]],
        [4_000_000, 10_000_000]
    );
    let b = json!({ "name": "b", "count": 2, "total_ns": 3_000_000, "mean_ns": 1.5e6, "max_ns": 2_000_000 });
    assert_eq!(report["tables"]["tasks"][2], b);
    assert_eq!(
        column(&report_of(content, &[("begin", "7ms")]).unwrap(), "tasks", "name"),
        ["main", "a"]
    );
}

#[test]
fn rows_that_do_not_fit_are_skipped() {
    let content = "cpu;1;0;5\ntime_exec;1;2;back\ntime_exec;2;1\ncpu;1;5\ndisk;1;2\nproc_mem;1;x;2\ncpu;9000000000000;0;1\n";
    let report = report_of(content, &[]).unwrap();
    assert_eq!([&report["records"], &report["skipped"]], [1, 6]);
    let refusal = report_of("time_exec;4000000000000;0;a\n".repeat(3), &[]).unwrap_err();
    assert!(refusal.to_string().contains("task durations add up"));
}

#[test]
fn only_a_plausible_date_is_offered_as_one() {
    assert_eq!(
        shown("time_event;1798184825880;a\n").recording.clock,
        Clock::Epoch(1_798_184_825_880_000_000)
    );
    let since_boot = shown("time_event;687550;a\n").recording;
    assert_eq!((since_boot.clock, &*since_boot.marks[0].label), (Clock::Unknown, "a"));
}

#[test]
fn tasks_past_the_last_lane_share_it() {
    let trace =
        shown(&(1..=40).map(|task| format!("time_exec;{task};0;t{task:02}\n")).collect::<String>());
    let lanes = &trace.panels[0].lanes;
    assert_eq!((lanes.len(), &*lanes[0].name, &*lanes[31].name), (32, "t40", "9 other tasks"));
    let (ranks, names) = lanes[31].span_names.as_ref().unwrap();
    assert_eq!((&*names[ranks.get(8) as usize], lanes[31].ends.get(8)), ("t09", 9_000_000));
}

#[test]
fn many_cores_get_a_line_for_their_mean() {
    let rows = (0..2).flat_map(|round| {
        (0..11).map(move |core| format!("cpu;{round};{core};{}\n", core + round))
    });
    let report = report_of(rows.collect::<String>(), &[]).unwrap();
    assert_eq!(
        [&report["series"]["cpu/mean"]["min"], &report["series"]["cpu/mean"]["last"]],
        [5.0, 6.0]
    );
    assert_eq!(column(&report, "loads", "name")[..4], ["cpu/0", "cpu/1", "cpu/10", "cpu/2"]);
}

#[test]
fn a_rotated_pair_is_one_trace_with_the_older_file_first() {
    let report = fixture_report("uprofile/rotated", &[]);
    assert_eq!((&report["name"], &report["warnings"]), (&json!("uprofile.log"), &json!([])));
    let pair = |newer: &str| {
        let older = "proc_mem;100;1;0\nproc_mem;300;2;0\n";
        analyse(vec![("a_0.log".into(), newer.into()), ("a_1.log".into(), older.into())], &[])
            .unwrap()
    };
    let tied = json::trace(&pair("proc_mem;300;3;0\n"));
    assert_eq!(
        (&tied["series"]["proc_mem/rss"]["last"], &tied["warnings"]),
        (&json!(3 * 1024), &json!([]))
    );
    let stale = pair("proc_mem;60000;3;0\n");
    assert!(stale.recording.log.warnings[0].message.contains("left over from an earlier run"));
    assert_eq!(stale.find_line("proc_mem/rss").unwrap().gaps, [2]);
}

#[test]
fn only_the_librarys_suffix_marks_a_part() {
    let names =
        ["a.b/run_1", "run_0.log.gz", "run_2.log", "a_0.b/run"].map(super::rotation::trace_name);
    assert_eq!(names, [Some("a.b/run".into()), Some("run.log".into()), None, None]);
}

#[test]
fn a_row_of_zeros_is_no_sample() {
    let rows = "proc_mem;10;0;0\nproc_mem;20;900;8\nsys_mem;20;0;0;0\nsys_mem;30;90;0;0\n\
                gpu_mem;30;0;0;0\ngpu_mem;40;0;0;64\nproc_mem;40;950;8\n";
    let report = report_of(rows, &[]).unwrap();
    let least = |id: &str| report["series"][id]["min"].clone();
    let figures = ["proc_mem/rss", "sys_mem/total", "gpu_mem/total_0", "gpu_mem/used_0"].map(least);
    assert_eq!(figures, [900 << 10, 90 << 10, 64 << 10, 0]);
    assert_eq!(report["totals"]["rss_growth_bytes"], 50 << 10);
    assert!(report["notes"][0].as_str().unwrap().starts_with("Left out: 3 memory rows of zeros"));
}
