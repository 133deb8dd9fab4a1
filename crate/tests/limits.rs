//! Input at each limit is read, and input past it is refused with advice, within a cap on memory and time.
#![cfg(target_os = "linux")]

#[path = "../src/testing/packing.rs"]
mod packing;

use packing::{gzip, tar, zip};
use serde_json::Value;
use std::process::Command;
use zip::CompressionMethod::{Deflated, Stored};

const MIB: usize = 1 << 20;
const MEMORY_MIB: usize = 400;
const CPU_SECONDS: usize = 30;
const ROW: &str = "1,alloc,16,0x00000000,\"fd\",64\n";

/// The first trace of the report, or the refusal. A run that passes a cap dies, and so fails the test.
fn run_within(memory_mib: usize, content: impl AsRef<[u8]>) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let capped = format!("ulimit -v {} && ulimit -t {CPU_SECONDS} && exec \"$@\"", memory_mib << 10);
    let command = ["-c", &capped, "sh", env!("CARGO_BIN_EXE_highwater"), "report", "--json"];
    let output = Command::new("sh").args(command).arg(file.path()).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice::<Value>(&output.stdout).unwrap()["traces"][0].take()),
        Some(2) => Err(complaint),
        _ => panic!("{}: {complaint}", output.status),
    }
}

fn read(content: impl AsRef<[u8]>) -> Value {
    run_within(MEMORY_MIB, content).unwrap()
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, cause: &str) {
    let refusal = run_within(MEMORY_MIB, content).map(|report| report["records"].clone()).unwrap_err();
    assert!(refusal.contains(cause) && refusal.lines().count() == 1, "{refusal:.500}");
}

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| row(index) + "\n").collect()
}

/// Gzip members that expand a thousandfold, to this many MiB of `byte`.
fn gzipped_run(byte: u8, mib: usize) -> Vec<u8> {
    gzip(&vec![byte; MIB]).repeat(mib)
}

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
    let huge_line = [gzip(ROW.as_bytes()), gzipped_run(b'7', 200), gzip(format!("\n{ROW}").as_bytes())].concat();
    let report = run_within(150, huge_line).unwrap();
    assert_eq!([&report["records"], &report["skipped"]], [2, 1]);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("longer than the limit of 4 MiB"));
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
        let file = |count| header.to_owned() + &rows(count, |index| row.replace('#', &index.to_string()));
        // A queue has six series, and their JSON needs the room.
        assert_eq!(run_within(2 * MEMORY_MIB, file(20_000)).unwrap()["records"], 20_000, "{row}");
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
    let report = read([ROW.to_owned(), row((1 << 62) - 1, 8), row(1 << 62, 8), row(5, 1 << 62)].concat());
    assert_eq!([&report["skipped"], &report["totals"]["duration_ns"]], [2, (1_u64 << 62) - 2]);
}

#[test]
fn an_archive_can_have_100_000_entries() {
    let files = |count: usize| -> Vec<(String, &str)> {
        (0..count).map(|index| (index.to_string(), if index == 0 { ROW } else { "" })).collect()
    };
    assert_eq!(read(zip(&files(100_000), Stored))["records"], 1);
    let half = zip(&files(50_001), Stored);
    for archive in [zip(&files(100_001), Stored), tar(&files(100_001)), tar(&[("a.zip", &half), ("b.zip", &half)])] {
        assert_refused(archive, "more than 100,000 entries");
    }
}

#[test]
fn archives_can_be_two_deep() {
    let two_deep = zip(&[("inner.tar", tar(&[("mem.csv", ROW)]))], Deflated);
    assert_eq!(read(&two_deep)["records"], 1);
    assert_refused(tar(&[("outer.zip", two_deep)]), "inside 2 others");
}

#[test]
fn a_decompression_bomb_is_refused() {
    const CAUSE: &str = "more than 500 times its size";
    assert_refused([gzip(ROW.as_bytes()), gzipped_run(b'7', 10_000)].concat(), CAUSE);
    assert_refused([gzip(&tar(&[("mem.csv", ROW)])), gzipped_run(0, 10_000)].concat(), CAUSE);
    assert_refused(zip(&[("zeros", vec![0; 300 * MIB])], Deflated), CAUSE);
}

#[test]
fn small_bombs_in_one_archive_add_up() {
    for (bomb, copies) in [(zip(&[("zeros", vec![0; 50 * MIB])], Deflated), 200), (gzipped_run(0, 1), 5_000)] {
        let files: Vec<(String, &[u8])> = (0..copies).map(|copy| (copy.to_string(), &*bomb)).collect();
        assert_refused(gzip(&tar(&files)), "more than 500 times its size");
    }
}
