//! Helpers for tests, and the trials that every registered format goes through.

mod archives;
mod encodings;
mod every_format;
mod heaps;
mod layers;
pub mod packing;
mod refusals;
mod saved_forms;
mod snapshots;

pub use heaps::{HeapFile, RUN_MS};

use crate::base::Result;
use crate::base::options::{Options, Settings};
use crate::export::json;
use crate::formats::Format;
use crate::input::{Bundle, Source};
use crate::load::{self, Job};
use crate::present::Presentation;
use serde_json::Value;
use std::path::{Path, PathBuf};

thread_local! {
    /// Turns every line format's quick path off, so that it can be compared with its plain twin.
    pub static PLAIN_PATHS_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
    /// How many lines the quick paths have taken.
    pub static QUICKLY_READ: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

fn fixtures_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures")
}

/// The files of `tests/fixtures/PATH`, which is a file or a folder.
pub fn fixture_files(path: &str) -> Vec<(String, Vec<u8>)> {
    let root = fixtures_folder().join(path);
    let base = if root.is_dir() { &root } else { root.parent().unwrap() };
    let entries = walkdir::WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let name = |file: &Path| file.strip_prefix(base).unwrap().to_string_lossy().replace('\\', "/");
    entries
        .filter(|entry| entry.is_file())
        .map(|file| (name(&file), std::fs::read(&file).unwrap()))
        .collect()
}

/// The paths of a format's fixtures. Those under `refused/` are left out.
pub fn fixtures_of(format: &Format) -> Vec<String> {
    let entries = std::fs::read_dir(fixtures_folder().join(format.id)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut paths: Vec<String> = names
        .filter(|name| !matches!(name.as_str(), "SOURCES.md" | "refused"))
        .map(|name| format!("{}/{name}", format.id))
        .collect();
    paths.sort();
    paths
}

/// The first trace among some files.
pub fn job(files: Vec<(String, Vec<u8>)>) -> Result<Job> {
    job_with(files, &Options::default())
}

fn job_with(files: Vec<(String, Vec<u8>)>, options: &Options) -> Result<Job> {
    let name = (files.len() > 1).then(|| "folder".to_owned());
    let sources = files.into_iter().map(|(name, bytes)| Source::from_bytes(&name, bytes)).collect();
    let planned =
        load::plan(Bundle { name, sources, damage: None }, options, crate::spool_in_memory).0;
    planned.into_iter().next().unwrap().map_err(|rejected| rejected.refusal)
}

pub fn analyse(files: Vec<(String, Vec<u8>)>, options: &[(&str, &str)]) -> Result<Presentation> {
    let options = Options::from_pairs(options);
    Presentation::new(
        job_with(files, &options)?.load(&options, &mut |_| {})?,
        Settings::parse(&options)?,
    )
}

/// A fixture's entry in the JSON report.
pub fn fixture_report(path: &str, options: &[(&str, &str)]) -> Value {
    json::trace(&analyse(fixture_files(path), options).unwrap())
}

/// The report entry for one file's content.
pub fn report_of(content: impl AsRef<[u8]>, options: &[(&str, &str)]) -> Result<Value> {
    analyse(vec![("trace".to_owned(), content.as_ref().to_vec())], options)
        .map(|presentation| json::trace(&presentation))
}

/// The kinds of a report entry's findings, in order.
pub fn finding_kinds(report: &Value) -> Vec<&str> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["kind"].as_str().unwrap())
        .collect()
}

/// As [`finding_kinds`], without growth, which is judged alike for all formats.
pub fn own_kinds(report: &Value) -> Vec<&str> {
    finding_kinds(report).into_iter().filter(|kind| *kind != "growth").collect()
}

/// The function, file, line and bytes of each of a report entry's sites.
pub fn sites_of(report: &Value) -> Value {
    let sites = report["tables"]["sites"].as_array().unwrap().iter();
    sites
        .map(|site| {
            Value::from_iter(["function", "file", "line", "bytes"].map(|key| site[key].clone()))
        })
        .collect()
}
