use super::{columns, totals};
use crate::testing::report_of;
use serde_json::{Value, json};

const TRACE: &str = r#"
[1.0] mm_page_free: { cpu_id = 0 }, { page = 0x1, pfn = 900, order = 0 }
[2.0] kmem_mm_page_alloc: { cpu_id = 0 }, { page = 0x1, pfn = 16, order = 3 }
[3.0] sched_switch: { cpu_id = 0 }, { prev_comm = "early", prev_tid = 5, next_comm = "sh", next_tid = 6 }
[3.0] sched_switch: { cpu_id = 1 }, { prev_comm = "other", prev_tid = 9, next_comm = "swapper/1", next_tid = 0 }
[4.0] kmem_mm_page_alloc: { cpu_id = 0 }, { page = 0x1, pfn = 64, order = 1 }
[4.5] kmem_mm_page_alloc: { cpu_id = 0 }, { page = 0x0, pfn = 18446744073709551615, order = 40 }
[5.0] kmem_mm_page_free: { cpu_id = 1 }, { page = 0x1, pfn = 18, order = 1 }
[5.0] kmem_mm_page_free_batched: { cpu_id = 1 }, { page = 0x1, pfn = 18, order = 0 }
[6.0] sched_switch: { cpu_id = 0 }, { prev_comm = "a \"b\", c", prev_tid = 6, next_comm = "early", next_tid = 5 }
"#;

fn allocations(options: &[(&str, &str)]) -> Value {
    columns(&report_of(TRACE, options).unwrap(), "allocations", &["tid", "pages"])
}

#[test]
fn pages_go_to_the_running_thread_under_its_last_name() {
    let report = report_of(TRACE, &[]).unwrap();
    let flow = ["comm", "pages", "events", "memtop_events"];
    assert_eq!(
        columns(&report, "allocations", &flow),
        json!([["early", 8, 1, 0], ["a \"b\", c", 2, 2, 2]])
    );
    assert_eq!(columns(&report, "frees", &flow), json!([["swapper", 2, 1, 0], ["early", 1, 1, 0]]));
    assert_eq!(columns(&report, "unfreed_pages", &["tid", "pages"]), json!([[5, 6], [6, 2]]));
    assert_eq!(
        totals(&report, &["net_pages", "peak_net_pages", "failed_page_allocs"]),
        json!([7, 9, 1])
    );
    assert_eq!(
        [&report["series"]["pages/net"]["min"], &report["series"]["held/early (5)"]["max"]],
        [-1, 8]
    );
}

#[test]
fn filters_and_ranges_narrow_the_rankings() {
    assert_eq!(allocations(&[("tid", "6,7")]), json!([[6, 2]]));
    assert_eq!(allocations(&[("procname", "early")]), json!([[5, 8]]));
    assert_eq!(allocations(&[("cpu", "1")]), json!([]));
    assert_eq!(allocations(&[("begin", "3")]), json!([[6, 2]]));
    assert_eq!(allocations(&[("top", "1")]), json!([[5, 8]]));
    // A free on another CPU still ends a page that the filter keeps.
    assert_eq!(
        totals(&report_of(TRACE, &[("cpu", "0")]).unwrap(), &["freed_pages", "unfreed_pages"]),
        json!([1, 8])
    );
    assert!(
        report_of(TRACE, &[("tid", "x")]).unwrap_err().to_string().contains("--tid takes numbers")
    );
}

#[test]
fn a_window_opens_at_the_record_that_closes_the_last() {
    let report = report_of(TRACE, &[("refresh", "1.5")]).unwrap();
    let windows = columns(&report, "windows", &["begin_ns", "allocated_pages", "freed_pages"]);
    assert_eq!(
        windows,
        json!([
            [0, 8, 1],
            [2_000_000_000, 2, 0],
            [3_500_000_000_i64, 0, 2],
            [5_000_000_000_i64, 0, 0]
        ])
    );
    assert_eq!(columns(&report, "window_frees", &["window", "tid"]), json!([[0, 5], [2, 0]]));
}

#[test]
fn a_range_ranks_as_a_trace_of_only_its_events_would() {
    let mut random = fastrand::Rng::with_seed(6);
    let line = |second| {
        let (tid, call) = (random.u32(1..6), if random.bool() { "alloc" } else { "free" });
        format!(
            "t{tid}-{tid} [0] {second}.0: mm_page_{call}: pfn={} order={}\n",
            random.u32(1..900),
            random.u32(..3)
        )
    };
    let lines: Vec<String> = (0..3_000).map(line).collect();
    for (begin, end) in [(0, 2_999), (1, 700), (333, 2_500), (2_000, 2_010)] {
        let narrowed =
            report_of(lines.concat(), &[("begin", &begin.to_string()), ("end", &end.to_string())])
                .unwrap();
        let alone = report_of(lines[begin..=end].concat(), &[]).unwrap();
        for table in ["allocations", "frees", "unfreed_pages", "page_totals"] {
            assert_eq!(narrowed["tables"][table], alone["tables"][table], "{table} from {begin}");
        }
    }
}
