use super::{columns, totals};
use crate::testing::{analyse, report_of};
use serde_json::json;

#[test]
fn every_tool_s_line_gives_the_same_event() {
    let fields = "page=00000000ea2bb6e5 pfn=0x9281 order=2 migratetype=1";
    let lines = [
        format!(" pool w-1:2-217 [001] ..... 29.018536: mm_page_alloc: {fields}"),
        format!(" pool w-1:2-217 (  215) [001] d..2 29.018536123: mm_page_alloc:     {fields}"),
        format!(" pool w-1:2-217 (-------) [001] 29.018536: mm_page_alloc: {fields}"),
        format!("cpus=2\npool w-1:2-217 1d..2. 29.018536: mm_page_alloc: {fields}"),
        format!("pool w-1:2   217 [001] 29.018536: kmem:mm_page_alloc: {fields}\n\tffffffff81 alloc_pages ([kernel])"),
        format!(" pool w-1:2-217 [001]-0x1 29.018536: mm_page_alloc: {fields}"),
        format!(" pool w-1:2-217   1-0x1 29.018536: mm_page_alloc: {fields}"),
        format!(" pool w-1:2-217 [001] ..... 29.018536: (+12)    mm_page_alloc: {fields}"),
        format!("mem: cpus=2\nmem:       pool w-1:2-217 [001] 29.018536: mm_page_alloc: {fields}"),
        format!("pool w-1:2-217   1d..2.   12us : mm_page_alloc: {fields}"),
        format!("pool w-1:2-217   1d..2. 1204us#: mm_page_alloc: {fields}"),
        format!("pool w-1:2 217 1 0 00000000 0000002a [0098968f] 1.204ms (+0.012ms): mm_page_alloc: {fields}"),
        format!("pool w-1:2   215/217 [001] 29.018536:   1 kmem:mm_page_alloc: {fields}"),
        "[2026-12-25 07:50:57.122901195] (+?.?????????) host mm_page_alloc: { cpu_id = 1 }, { tid = 217, procname = \
         \"pool w-1:2\" }, { v = [ [0] = { order = 7 } ], pfn = 1, order = ( \"}\" : container = 2 ) }"
            .to_owned(),
    ];
    for line in lines {
        let report = report_of(format!("{line}\n"), &[]).unwrap();
        assert_eq!(
            columns(&report, "allocations", &["comm", "tid", "pages"]),
            json!([["pool w-1:2", 217, 4]]),
            "{line}"
        );
        assert_eq!(report["warnings"], json!([]), "{line}");
    }
}

#[test]
fn every_form_of_a_switch_names_its_threads() {
    let switches = [
        "prev_comm=a b:1 prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=swapper/1 next_pid=0 next_prio=120",
        "prev_comm=a b:1 prev_pid=7 prev_prio=120 prev_state=0x1 next_comm=swapper/1 next_pid=0 next_prio=120",
        "      a b:1:7 [120] S ==> swapper/1:0 [120]",
    ];
    for switch in switches {
        let text = format!(
            "<...>-7 [1] 1.0: mm_page_alloc: pfn=5 order=0\n<...>-7 [1] 2.0: sched_switch: {switch}\n"
        );
        assert_eq!(
            columns(&report_of(text, &[]).unwrap(), "allocations", &["comm"]),
            json!([["a b:1"]])
        );
    }
}

#[test]
fn each_clock_of_ftrace_gives_its_time_and_ticks_a_warning() {
    let clocks = [
        (["a-1 [0] 1.000002", "a-1 [0] 1.000005"], false),
        (["a-1 0d... 2us+", "a-1 0d... 5us "], false),
        (["a 1 0 0 0 0 [f] 0.002ms (+0.003ms)", "a 1 0 0 0 1 [f] 0.005ms (+0.000ms)"], false),
        (["a-1 [0] ..... 2000", "a-1 [0] ..... 5000"], true),
        (["a-1 0d... 2000", "a-1 0d... 5000"], true),
    ];
    for (heads, is_counter) in clocks {
        let lines = heads.map(|head| format!("{head}: mm_page_alloc: pfn=5 order=0\n"));
        let report = report_of(lines.concat(), &[]).unwrap();
        assert_eq!(
            totals(&report, &["duration_ns", "allocated_pages"]),
            json!([3000, 2]),
            "{heads:?}"
        );
        assert_eq!(report["warnings"].to_string().contains("ticks"), is_counter);
    }
}

#[test]
fn instances_are_told_from_names_and_their_sum_is_a_warning() {
    let text = "                 io: 2-1 [0] 1.0: mm_page_alloc: pfn=5 order=1\n\
                mem: CPU:0 [3 EVENTS DROPPED]\n\
                mem:                b-2 [0] 2.0: mm_page_alloc: pfn=9 order=0\n";
    let report = report_of(text, &[]).unwrap();
    assert_eq!(columns(&report, "allocations", &["comm"]), json!([["io: 2"], ["b"]]));
    assert_eq!(report["totals"]["discarded_events"], 3);
    assert!(report["warnings"].to_string().contains("several instances"));
}

#[test]
fn losses_and_failures_are_counted() {
    let text = "a-1 [0] 1.0: mm_page_alloc: page=0000000000000000 pfn=0x0 order=9\nCPU:1 [LOST 30 EVENTS]\n\
                CPU:0 [2 EVENTS DROPPED]\nperf 1 [0] 2.0: PERF_RECORD_LOST lost 100\n";
    let ids = ["discarded_events", "failed_page_allocs", "allocated_pages"];
    assert_eq!(totals(&report_of(text, &[]).unwrap(), &ids), json!([132, 1, 0]));
}

#[test]
fn babeltrace_passes_midnight_and_may_be_interrupted_by_its_warnings() {
    let text = "[23:59:59.500000000] (+?.?????????) host:my app:(12) lttng_ust_libc:malloc: { size = 9, ptr = 0x10 }\n\
                [00:00:00.250000000] (+0.750000000) host:my app:(12) lttng_ust_libc:malloc: { size = 1\
                WARNING: Tracer discarded 3 events between [1] and [2]\n00, ptr = 0x20 }\n";
    let report = report_of(text, &[]).unwrap();
    assert_eq!(totals(&report, &["duration_ns", "discarded_events"]), json!([750_000_000, 3]));
    assert_eq!(
        columns(&report, "heap_processes", &["name", "pid", "peak_bytes"]),
        json!([["my app", 12, 109]])
    );
}

/// As Babeltrace 2.0.4 prints them.
#[test]
fn babeltrace_s_clock_and_field_options_change_no_figure() {
    let forms = [
        ["[23:59:59.999999000] demo:leaky:(21934)", "[00:00:00.000001834] demo:leaky:(21934)"],
        [
            "[2026-12-31 23:59:59.999999000] (+?.?????????) demo:leaky:(21934)",
            "[2027-01-01 00:00:00.000001834] (+0.000002834) demo:leaky:(21934)",
        ],
        [
            "[2026-12-31 23:59:59.999999000] demo:leaky:(21934)",
            "[2027-01-01 00:00:00.000001834] demo:leaky:(21934)",
        ],
        [
            "[00000000713955544143] (+????????????) demo:leaky:(21934)",
            "[00000000713955546977] (+000000002834) demo:leaky:(21934)",
        ],
        ["[00000000713955544143] demo:leaky:(21934)", "[00000000713955546977] demo:leaky:(21934)"],
        [
            "[1.000000000] demo:leaky:(21934):TRACE_DEBUG_LINE (13)",
            "[1.000002834] demo:leaky:(21934):TRACE_DEBUG_LINE (13)",
        ],
    ];
    for [first, second] in forms {
        let call = "lttng_ust_libc:malloc: { cpu_id = 0 }, { size = 50, ptr =";
        let report =
            report_of(format!("{first} {call} 0x10 }}\n{second} {call} 0x20 }}\n"), &[]).unwrap();
        assert_eq!(report["totals"]["duration_ns"], 2834, "{first}");
        assert_eq!(
            columns(&report, "heap_processes", &["name", "pid", "peak_bytes"]),
            json!([["leaky", 21934, 100]])
        );
        assert_eq!(
            report["warnings"].to_string().contains("--clock-cycles"),
            first.starts_with("[0000"),
            "{first}"
        );
    }
}

#[test]
fn only_the_first_10_000_losses_are_marked() {
    let text = "a-1 [0] 1.0: tick:\n".to_owned() + &"CPU:0 [LOST 2 EVENTS]\n".repeat(10_001);
    assert_eq!(
        analyse(vec![("trace".to_owned(), text.into())], &[]).unwrap().recording.marks.len(),
        10_000
    );
}

#[test]
fn other_logs_are_not_taken_for_traces() {
    for line in [
        "[   12.345678] usb 1-1: {new device}",
        "worker 12 took 1.5: done: ok",
        "[12:00:01.5] info: started",
    ] {
        assert!(!super::super::text::is_event(line.as_bytes()), "{line}");
    }
}
