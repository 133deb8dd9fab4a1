//! What the command writes never costs the user a file.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use tempfile::TempDir;

const TRACE: &str = "5,alloc,4096,0x00000000,\"SystemMemory\",115207\n";

/// A folder that holds `run/t.json`, which is a trace.
fn workplace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("run")).unwrap();
    fs::write(folder.path().join("run/t.json"), TRACE).unwrap();
    folder
}

/// The status and standard error of a shell line, in which `$0` is the command.
fn shell(folder: &TempDir, line: &str) -> (i32, String) {
    let arguments = ["-c", line, env!("CARGO_BIN_EXE_highwater")];
    let output = Command::new("sh").args(arguments).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn content(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn an_input_is_never_replaced_by_whatever_name() {
    let folder = workplace();
    symlink("run/t.json", folder.path().join("soft.json")).unwrap();
    fs::hard_link(folder.path().join("run/t.json"), folder.path().join("hard.json")).unwrap();
    for arguments in [
        "run/t.json -o run/t.json",
        "run/t.json -o ./run/../run/t.json",
        "run/t.json -o soft.json",
        "soft.json -o run/t.json",
        "run/t.json -o hard.json",
        "run -o run/t.json",
        "- -o run/t.json < run/t.json",
    ] {
        let (status, errors) = shell(&folder, &format!("\"$0\" report {arguments}"));
        assert!(status == 2 && errors.contains("one of the inputs"), "{arguments}: {errors}");
        assert_eq!(content(&folder, "run/t.json"), TRACE, "{arguments}");
    }
}

#[test]
fn an_earlier_report_is_replaced_and_keeps_its_link_and_mode() {
    let folder = workplace();
    let (link, file) = (folder.path().join("latest.svg"), folder.path().join("run/chart.svg"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("run/chart.svg", &link).unwrap();
    assert_eq!(shell(&folder, "\"$0\" report run -o latest.svg"), (0, String::new()));
    assert!(link.is_symlink() && content(&folder, "run/chart.svg").starts_with("<svg"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
    let folder = workplace();
    fs::write(folder.path().join("chart.svg"), "old").unwrap();
    let line = "trap '' XFSZ; ulimit -f 1; \"$0\" report run/t.json -o chart.svg";
    let (status, errors) = shell(&folder, line);
    assert!(status == 2 && errors.contains("chart.svg: File too large"), "{errors}");
    assert_eq!(content(&folder, "chart.svg"), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_full_disk_under_either_stream_gives_status_2() {
    let folder = workplace();
    let full = "trap '' XFSZ; ulimit -f 0; \"$0\" report";
    assert_eq!(shell(&folder, &format!("{full} absent.csv 2> errors")).0, 2);
    let (status, errors) = shell(&folder, &format!("{full} run/t.json > report"));
    assert!(status == 2 && errors.contains("standard output"), "{errors}");
}
