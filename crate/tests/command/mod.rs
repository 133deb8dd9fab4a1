//! Runs the built command on fixtures.

#![allow(dead_code, reason = "each test program uses a part of this")]

use std::path::Path;
use std::process::Command;

pub const LEAK: &str = "gstreamer-memory/leak.csv";
pub const HEALTHY: &str = "gstreamer-memory/healthy.csv.gz";

/// The exit status, and all that was printed. Paths count from `tests/fixtures`.
pub fn highwater(arguments: &[&str]) -> (i32, String) {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures");
    let output = Command::new(env!("CARGO_BIN_EXE_highwater"))
        .args(arguments)
        .current_dir(fixtures)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
pub fn expect(arguments: &[&str], status: i32, words: &str) {
    let (found, printed) = highwater(arguments);
    assert!(found == status && printed.contains(words), "{arguments:?} gave {found}:\n{printed}");
}

/// A file that lasts as long as the value.
pub struct Saved(tempfile::NamedTempFile);

impl Saved {
    pub fn new(content: impl AsRef<[u8]>) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        Self(file)
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

pub fn report(paths: &[&str]) -> String {
    highwater(&[&["report", "--json"], paths].concat()).1
}
