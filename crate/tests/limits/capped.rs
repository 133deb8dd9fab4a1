//! Runs the command under a cap on memory and time. A run that passes one dies, and so fails its
//! test.

use crate::packing::gzip;
use serde_json::Value;
use std::process::Command;

pub const MIB: usize = 1 << 20;
pub const MEMORY_MIB: usize = 400;
const CPU_SECONDS: usize = 30;
/// Of a GStreamer memory trace.
pub const ROW: &str = "1,alloc,16,0x00000000,\"fd\",64\n";

/// The first trace of the report, or the refusal.
pub fn run_within(
    memory_mib: usize,
    flags: &[&str],
    content: impl AsRef<[u8]>,
) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let capped =
        format!("ulimit -v {} && ulimit -t {CPU_SECONDS} && exec \"$@\"", memory_mib << 10);
    let command = ["-c", &capped, "sh", env!("CARGO_BIN_EXE_highwater"), "report", "--json"];
    let output = Command::new("sh").args(command).args(flags).arg(file.path()).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice::<Value>(&output.stdout).unwrap()["traces"][0].take()),
        Some(2) => Err(complaint),
        _ => panic!("{}: {complaint}", output.status),
    }
}

#[track_caller]
pub fn read(content: impl AsRef<[u8]>) -> Value {
    run_within(MEMORY_MIB, &[], content).unwrap()
}

#[track_caller]
pub fn assert_refused(content: impl AsRef<[u8]>, cause: &str) {
    assert_refused_within(MEMORY_MIB, &[], content, cause);
}

#[track_caller]
pub fn assert_refused_within(
    memory_mib: usize,
    flags: &[&str],
    content: impl AsRef<[u8]>,
    cause: &str,
) {
    let refusal =
        run_within(memory_mib, flags, content).map(|report| report["records"].clone()).unwrap_err();
    assert!(refusal.contains(cause) && refusal.lines().count() == 1, "{cause}: {refusal:.500}");
}

#[track_caller]
pub fn assert_warns(report: &Value, cause: &str) {
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains(cause), "{cause}: {warnings:.500}");
}

pub fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| row(index) + "\n").collect()
}

/// Gzip members that expand a thousandfold, to this many MiB of `byte`.
pub fn gzipped_run(byte: u8, mib: usize) -> Vec<u8> {
    gzip(&vec![byte; MIB]).repeat(mib)
}
