//! `highwater record`, on real processes.

#![cfg(target_os = "linux")]

mod command;

use command::{Saved, expect, report};
use serde_json::Value;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Keeps 256 KiB for each line that it reads.
const LEAKER: &str = r#"awk 'BEGIN { s = "x"; while (length(s) < 262144) s = s s
    while ((getline line) > 0) kept[++n] = s n }'"#;

/// Its standard input is a pipe, which `cat` and `read` wait on.
fn record(file: &Saved, arguments: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_highwater"))
        .args(["record", "--interval", "20ms", "-o", file.path()])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()
        .unwrap()
}

/// The status, standard output and standard error.
fn outcome(recorder: Child) -> (i32, String, String) {
    let output = recorder.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, errors)
}

fn rows_of(file: &Saved, process: &str) -> usize {
    std::fs::read_to_string(file.path()).unwrap().matches(&format!(",{process},")).count()
}

/// Tests wait for samples, never for a time, so that a slow machine changes nothing.
fn await_rows(file: &Saved, process: &str, count: usize) {
    let start = Instant::now();
    while rows_of(file, process) < count {
        assert!(start.elapsed().as_secs() < 120, "no {count} rows of {process}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn trace_in(file: &Saved) -> Value {
    serde_json::from_str::<Value>(&report(&[file.path()])).unwrap()["traces"][0].take()
}

fn signal(recorder: &Child, name: &str) {
    let line = format!("kill -{name} {}", recorder.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

#[test]
fn the_finding_names_the_child_of_a_shell_that_leaks() {
    let file = Saved::new("");
    let mut recorder = record(&file, &["--", "sh", "-c", &format!("{LEAKER}; exit 3")]);
    for tick in 1..=150 {
        await_rows(&file, "awk", tick);
        // mawk reads a pipe only in whole blocks.
        writeln!(recorder.stdin.as_ref().unwrap(), "{}", " ".repeat(8191)).unwrap();
    }
    drop(recorder.stdin.take());
    let (status, output, verdict) = outcome(recorder);
    assert_eq!((status, &*output), (3, ""));
    let finding = verdict.lines().find(|line| line.contains("Warning: ")).expect(&verdict);
    assert!(finding.contains("awk") && finding.contains("grows"), "{verdict}");
    let trace = trace_in(&file);
    assert_eq!([&trace["answer"], &trace["findings"][0]["kind"]], ["growth", "growth"]);
    // The sum of all processes grows with it, and either may be the larger.
    let growing = trace["findings"].as_array().unwrap().iter().map(|it| it["series"].to_string());
    let own: Vec<String> = growing.filter(|id| !id.contains("all processes")).collect();
    assert!(!own.is_empty() && own.iter().all(|id| id.contains("/awk/")), "{trace}");
    assert_eq!(trace["warnings"], serde_json::json!([]));
}

#[test]
fn a_killed_recorder_leaves_a_whole_file() {
    let file = Saved::new("an earlier recording");
    let mut recorder = record(&file, &["cat"]);
    await_rows(&file, "cat", 10);
    recorder.kill().unwrap();
    recorder.wait().unwrap();
    let trace = trace_in(&file);
    assert_eq!(trace["records"], rows_of(&file, "cat"));
    assert_eq!(trace["warnings"], serde_json::json!([]));
    assert_eq!(trace["series"]["other/threads"]["last"], 1.0);
    let last = |id: &str| trace["series"][id]["last"].as_f64().unwrap();
    assert!(0.0 < last("memory/pss") && last("memory/pss") <= last("memory/rss"));
    assert!(last("other/open_files") >= 3.0);
}

#[test]
fn the_command_keeps_its_input_output_and_status() {
    let file = Saved::new("");
    let recorder = record(&file, &["--", "sh", "-c", "cat; echo own >&2; exit 7"]);
    await_rows(&file, "cat", 2);
    recorder.stdin.as_ref().unwrap().write_all(b"through\n").unwrap();
    let (status, output, errors) = outcome(recorder);
    assert_eq!((status, &*output), (7, "through\n"));
    assert!(errors.starts_with("own\n") && errors.contains("Answer: "), "{errors}");
}

#[test]
fn a_signal_reaches_the_command_and_the_verdict_still_follows() {
    let file = Saved::new("");
    let mut recorder = record(&file, &["cat"]);
    let _input = recorder.stdin.take();
    await_rows(&file, "cat", 2);
    signal(&recorder, "TERM");
    let (status, _, errors) = outcome(recorder);
    assert!(status == 128 + 15 && errors.contains("Answer: "), "{status}: {errors}");
}

#[test]
fn a_descendant_that_leaves_its_parent_is_still_recorded() {
    let file = Saved::new("");
    let recorder = record(&file, &["--", "sh", "-c", "exec 3<&0; (cat <&3 &); read line"]);
    await_rows(&file, "cat", 3);
    assert_eq!(outcome(recorder).0, 1);
}

#[test]
fn a_running_process_is_recorded_until_a_signal_or_the_duration_and_left_running() {
    let mut process = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let (file, pid) = (Saved::new(""), process.id().to_string());
    let recorder = record(&file, &["--pid", &pid]);
    await_rows(&file, "cat", 2);
    signal(&recorder, "TERM");
    for (status, verdict, _) in
        [outcome(recorder), outcome(record(&file, &["--pid", &pid, "--duration", "50ms"]))]
    {
        assert!(status == 0 && verdict.contains("Answer: "), "{verdict}");
    }
    assert!(process.try_wait().unwrap().is_none());
    process.wait().unwrap();
}

#[test]
fn a_mistake_is_refused_and_costs_no_earlier_recording() {
    let file = Saved::new("an earlier recording");
    let mistakes: [(&[&str], &str); 6] = [
        (&["--", "no-such-program"], "cannot start no-such-program: there is no such command"),
        (&["--", "sleep 1"], "sh -c"),
        (&["--pid", "4294967295"], "no process has the pid 4294967295"),
        (&["--interval", "0", "true"], "10ms or more"),
        (&["--", "cat", file.path()], "one of the inputs"),
        (&[], "--pid"),
    ];
    for (arguments, words) in mistakes {
        expect(&[&["record", "-o", file.path()], arguments].concat(), 2, words);
    }
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), "an earlier recording");
}
