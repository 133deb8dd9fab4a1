use super::columns;
use crate::testing::report_of;
use serde_json::{Value, json};

fn functions(text: &str, options: &[(&str, &str)]) -> Value {
    let report = report_of(text, options).unwrap();
    assert_eq!(report["warnings"], json!([]));
    let mut rows = columns(&report, "functions", &["function", "total_count"]);
    rows.as_array_mut().unwrap().sort_by_key(Value::to_string);
    rows
}

#[test]
fn ftrace_joins_kernel_and_user_stacks_across_other_cpus_lines() {
    let text = "\
        add-7 [0] 1.0: mm_page_alloc: pfn=0x10 order=2\n\
        b-8 [1] 1.1: mm_page_alloc: pfn=0x20 order=0\n\
        add-7 [0] 1.2: <stack trace>\n => fault+0x12/0x80 <ffffffff81000000>\n\
        b-8 [1] 1.3: <stack trace>\n => readahead [ext4]\n\
        add-7 [0] 1.4: <user stack trace>\n => /opt/my app[+0x1dc]\n =>  <00007f0000001000>\n\
        add-7 [0] 1.5: mm_page_free: pfn=0x10 order=0\n\
        add-7 [0] 1.6: <stack trace>\n => unmap\n";
    let live = json!([["0x7f0000001000", 3], ["fault", 3], ["my app+0x1dc", 3], ["readahead", 1]]);
    assert_eq!(functions(text, &[]), live);
    assert_eq!(functions(text, &[("stacks", "allocated"), ("tid", "7")])[1], json!(["fault", 4]));
    assert_eq!(functions(text, &[("tid", "8")]), json!([["readahead", 1]]));
}

#[test]
fn trace_cmd_prints_stacks_as_events() {
    let text = "a-7 [0] 1.0: mm_page_alloc: pfn=0x10 order=0\n\
                a-7 [0] 1.1: kernel_stack:  <stack trace >\n=> add (ffffffff81000000)\n\
                a-7 [0] 1.2: sched_wakeup: comm=b\n\
                a-7 [0] 1.3: kernel_stack:  <stack trace >\n=> wake (ffffffff81000100)\n";
    assert_eq!(functions(text, &[]), json!([["add", 1]]));
}

#[test]
fn perf_frames_keep_their_brackets_and_inlined_calls_also_with_blanks_for_tabs() {
    let text = "             cc1 7 [0] 1.0: kmem:mm_page_alloc: pfn=0x10 order=0\n\
                \tffffffff81000000 fault+0x1 ([kernel.kallsyms])\n\
                \t            11dc grow+0x5 (inlined)\n\
                \t            11dc Pool::take(int (*)(char))+0x5 (/opt/my app (deleted))\n\
                \t            2000 [unknown] (/opt/libx.so)\n\
                \t    7f0000001000 [unknown] ([unknown])\n\n";
    let names = ["0x7f0000001000", "Pool::take(int (*)(char))", "fault", "grow", "libx.so+0x2000"];
    for text in [text.to_owned(), text.replace('\t', "    ")] {
        assert_eq!(functions(&text, &[]), json!(names.map(|name| json!([name, 1]))));
        let report = report_of(text, &[]).unwrap();
        assert_eq!(columns(&report, "sites", &["function"]), json!([["grow"]]));
    }
}
