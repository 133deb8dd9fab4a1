//! The limits that the tracers' line formats share.

use super::capped::{
    MEMORY_MIB, MIB, ROW, assert_refused, assert_warns, gzipped_run, read, rows, run_within,
};
use crate::packing::gzip;

#[test]
fn the_first_row_must_lie_in_the_first_mib() {
    let after_title = |length| format!("{}\n{ROW}", "x".repeat(length));
    assert_eq!(read(after_title(MIB - 100))["records"], 1);
    assert_refused(after_title(MIB), "its first MiB");
}

#[test]
fn a_line_past_the_limit_is_skipped_without_being_held() {
    let long_type = format!("{ROW}2,alloc,32,0x0,{},8\n", "t".repeat(4 * MIB - 100));
    assert_eq!(read(long_type)["records"], 2);
    let huge_line =
        [gzip(ROW.as_bytes()), gzipped_run(b'7', 200), gzip(format!("\n{ROW}").as_bytes())]
            .concat();
    let report = run_within(150, &[], huge_line).unwrap();
    assert_eq!([&report["records"], &report["skipped"]], [2, 1]);
    assert_warns(&report, "longer than the limit of 4 MiB");
}

#[test]
fn a_file_can_name_20_000_series() {
    const HEADER: &str = "CallNumber,TimeMs,APICall,VmSize_KB,VmRSS_KB,VmData_KB,Threads,Delta_VmSize_KB,Delta_VmRSS_KB,\
        Contexts,CommandQueues,Modules,Kernels,EventPools,CommandLists,Events,Fences,Images,Samplers,TotalMemory_Bytes\n";
    let layouts = [
        ("", "#,alloc,#,0x0,\"type#\",8".to_owned(), "memory types"),
        ("", "#,queue#,0x10,1,1,1,2,2,2".to_owned(), "queues"),
        ("", "#,e#:src,0x10,5,7,2,0".to_owned(), "pads"),
        ("", "#,e#:src,0x10,5".to_owned(), "pads"),
        ("", "cpu;1;#;50.0".to_owned(), "cores or GPUs"),
        (HEADER, format!("#,1,zeCall#{}", ",0".repeat(17)), "different calls"),
    ];
    for (header, row, named) in layouts {
        let file =
            |count| header.to_owned() + &rows(count, |index| row.replace('#', &index.to_string()));
        // A queue has six series, and their JSON needs the room.
        assert_eq!(
            run_within(2 * MEMORY_MIB, &[], file(20_000)).unwrap()["records"],
            20_000,
            "{row}"
        );
        assert_refused(file(20_001), &format!("more than 20,000 {named}"));
    }
}

#[test]
fn a_log_can_name_two_million_tasks() {
    let file = |count| rows(count, |task| format!("time_exec;{task};{task};{task}"));
    assert_eq!(read(file(2_000_000))["row_counts"]["tasks"], 2_000_000);
    assert_refused(file(2_000_001), "more than 2,000,000 different tasks");
}

#[test]
fn a_time_or_size_past_2_to_the_62_is_skipped() {
    let row = |time: u64, size: u64| format!("{time},alloc,32,0x0,\"fd\",{size}\n");
    let report =
        read([ROW.to_owned(), row((1 << 62) - 1, 8), row(1 << 62, 8), row(5, 1 << 62)].concat());
    assert_eq!([&report["skipped"], &report["totals"]["duration_ns"]], [2, (1_u64 << 62) - 2]);
}

#[test]
fn a_sum_past_2_to_the_63_is_refused() {
    let file = |count| {
        rows(count, |index| format!("{index},alloc,{},0x0,fd,{}", index + 1, (1_u64 << 62) - 1))
    };
    assert_eq!(read(file(2))["totals"]["allocated_bytes"], i64::MAX - 1);
    assert_refused(file(3), "add up to more than 2^63");
}
