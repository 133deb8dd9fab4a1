//! Pins what users see of every fixture. After a change that is meant, run the tests with
//! `INSTA_UPDATE=always`.

use super::every_format::every_fixture;
use super::{analyse, fixture_files, job};
use crate::base::options::Options;
use crate::export::document::document;
use crate::export::{json, text};
use crate::present::combine::Mode;
use crate::query::Session;
use serde_json::{Value, json};

/// Tables are long, and their first rows show their order and their columns.
const ROWS: usize = 3;

fn assert_snapshot(name: &str, content: &str) {
    insta::with_settings!({ snapshot_path => "../../../tests/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name.replace('/', "--"), content);
    });
}

/// A line for each member of the value's first `depth` levels.
fn lines(path: &str, value: &Value, depth: usize) -> String {
    match value {
        Value::Object(members) if depth > 0 && !members.is_empty() => members
            .iter()
            .map(|(key, member)| lines(&format!("{path}.{key}"), member, depth - 1))
            .collect(),
        Value::Array(items) if depth > 0 && !items.is_empty() => items
            .iter()
            .enumerate()
            .map(|(index, item)| lines(&format!("{path}[{index}]"), item, depth - 1))
            .collect(),
        _ => format!("{} = {value}\n", path.trim_start_matches('.')),
    }
}

fn outline(paths: &[&str], mode: Mode) -> String {
    let load = |path: &&str| {
        let job = job(fixture_files(path)).unwrap();
        let trace = job.load(&Options::default(), &mut |_| {}).unwrap();
        (job, trace)
    };
    let mut session = Session::new(paths.iter().map(load).collect(), mode).unwrap();
    let context =
        serde_json::from_value(json!({ "options": {}, "view": {}, "width": 1200, "scale": 1 }))
            .unwrap();
    let question = serde_json::from_value(json!({ "outline": {} })).unwrap();
    let mut outline = json!(session.ask(&context, &question).unwrap());
    // Options are the same for every fixture of a format, and their help is long.
    outline["options"] =
        outline["options"].as_array().unwrap().iter().map(|option| option["key"].clone()).collect();
    lines("", &outline, 2)
}

#[test]
fn reports_and_outlines_are_as_pinned() {
    for (_, path) in every_fixture() {
        let presentation = analyse(fixture_files(&path), &[]).unwrap();
        let mut entry = json::trace(&presentation);
        for rows in entry["tables"].as_object_mut().unwrap().values_mut() {
            rows.as_array_mut().unwrap().truncate(ROWS);
        }
        let text = text::render(&document(&presentation, ROWS, ROWS, None));
        let (entry, outline) = (lines("", &entry, 2), outline(&[&path], Mode::Single));
        assert_snapshot(&path, &format!("# Text\n{text}# JSON\n{entry}\n# Outline\n{outline}"));
    }
}

#[test]
fn combined_outlines_are_as_pinned() {
    let runs = ["gstreamer-memory/leak.csv", "gstreamer-memory/healthy.csv.gz"];
    assert_snapshot("compare/fixed", &outline(&runs, Mode::Compare));
    assert_snapshot(
        "compare/worse",
        &outline(&["series-csv/node-steady.csv", "series-csv/node-leak.csv"], Mode::Compare),
    );
    let files = ["gstreamer-memory/queue-growth.csv", "gstreamer-queue-levels/backlog.log"];
    assert_snapshot("together/backlog", &outline(&files, Mode::Together));
}
