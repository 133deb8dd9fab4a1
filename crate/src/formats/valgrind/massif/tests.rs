use crate::testing::{fixture_report, report_of, sites_of};
use serde_json::json;

const TREE: &str = "\
n2: 9000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n2: 8960 0x10A2F4: grow(void (*)(int)) (pool.c:41)
  n0: 8000 0x10A511: (below main) (in /lib/libc.so.6)
  n0: 900 in 1 place, below massif's threshold (01.00%)
 n0: 40 in 3 places, all below massif's threshold (1.00%)
";

fn snapshot(time: usize, bytes: usize, tree: &str) -> String {
    let kind = if tree.is_empty() { "empty" } else { "detailed" };
    format!(
        "#-----------\nsnapshot=0\n#-----------\ntime={time}\nmem_heap_B={bytes}\n\
         mem_heap_extra_B=120\nmem_stacks_B=0\nheap_tree={kind}\n{tree}"
    )
}

fn file(unit: &str, snapshots: &[String]) -> String {
    format!("desc: (none)\ncmd: ./server\ntime_unit: {unit}\n{}", snapshots.concat())
}

#[test]
fn the_peak_is_shown_and_the_finding_names_what_grew() {
    let report = fixture_report("massif/relay.out.gz", &[]);
    assert_eq!(
        report["stacks"],
        json!({"selection": "peak", "bytes": 3_776_467, "sampled": false})
    );
    assert_eq!(sites_of(&report)[0][0], "rebuild_index");
    let site = &report["findings"][0]["site"];
    assert_eq!((&site["function"], &site["line"]), (&json!("header_new"), &json!(41)));
}

#[test]
fn what_is_below_the_threshold_stays_with_its_parent() {
    let report =
        report_of(file("ms", &[snapshot(0, 9000, TREE), snapshot(5, 1, "")]), &[]).unwrap();
    let expected =
        json!([["grow(void (*)(int))", "pool.c", 41, 8960], ["(no stack)", null, null, 40]]);
    assert_eq!(sites_of(&report), expected);
}

#[test]
fn instructions_are_judged_without_a_rate_a_second() {
    let snapshots: Vec<_> = (0..80).map(|it| snapshot(it * 50_000, it * 100_000, "")).collect();
    let report = report_of(file("i", &snapshots), &[]).unwrap();
    let finding = &report["findings"][0];
    assert_eq!((&finding["kind"], &finding["rate_per_s"]), (&json!("growth"), &json!(null)));
    let message = finding["message"].as_str().unwrap();
    assert!(message.contains("instructions") && !message.contains("/s"), "{message}");
    assert_eq!(report["axis"], "instructions");
    assert!(
        !report["series"].to_string().contains("rate_per_s")
            && report["totals"]["duration_ns"].is_null()
    );
    let saved = crate::export::baseline::read_entry(&report).unwrap();
    assert!(saved.counter.is_some() && saved.findings[0].is_growth && saved.series[0].rises());
}

#[test]
fn heaptracks_export_has_fractions_of_seconds_and_its_heading_last() {
    let body = (snapshot(1, 9000, TREE) + &snapshot(2, 1, "")).replace("time=2", "time=2.5");
    let report = report_of(body.clone() + &file("s", &[]), &[]).unwrap();
    assert_eq!([&report["totals"]["duration_ns"], &report["skipped"]], [1_500_000_000, 0]);
    let cut = report_of(body, &[]).unwrap();
    assert!(cut["warnings"][0]["message"].as_str().unwrap().contains("no time_unit"));
}

#[test]
fn half_a_tree_is_used_only_if_there_is_no_whole_one() {
    let half =
        snapshot(9, 99_000, "n2: 99000 (heap allocation functions)\n n0: 5 0x1: f (a.c:1)\n");
    for (snapshots, bytes) in
        [(vec![snapshot(0, 9000, TREE), half.clone()], 9000), (vec![half], 99_000)]
    {
        let report = report_of(file("ms", &snapshots), &[]).unwrap();
        assert_eq!(report["stacks"]["bytes"], bytes);
        assert!(
            report["warnings"][0]["message"].as_str().unwrap().contains("middle of a snapshot")
        );
    }
}

#[test]
fn an_endless_tree_and_two_runs_in_one_file_are_refused() {
    let deep = file("ms", &[snapshot(0, 1, &"n1: 1 0x1: f (a.c:1)\n".repeat(70_000))]);
    assert!(report_of(deep, &[]).unwrap_err().to_string().contains("--depth"));
    let twice = file("ms", &[snapshot(0, 1, "")]).repeat(2);
    assert!(report_of(twice, &[]).unwrap_err().to_string().contains("more than one run"));
}
