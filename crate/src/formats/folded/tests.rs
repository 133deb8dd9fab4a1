use crate::testing::{fixture_report, report_of, sites_of};
use serde_json::json;

#[test]
fn heaptracks_export_gives_sites_with_their_files_and_no_warning() {
    let report = fixture_report("folded/relay.txt", &[]);
    assert_eq!(sites_of(&report)[0], json!(["header_new", "relay.c", null, 903_028]));
    assert!(report["findings"].as_array().unwrap().iter().all(|it| it["severity"] == "info"));
}

#[test]
fn names_hold_blanks_and_repeated_stacks_add_up() {
    let text = "# by a script\n// of ours\nmain;Index::add(int, char const*) 10\n\
                main;load (app/db.py:12) 2.5\nmain;Index::add(int, char const*) 5\nmain;f (inlined) 1";
    let report = report_of(text, &[]).unwrap();
    assert_eq!((&report["format"], &report["skipped"]), (&json!("folded"), &json!(0)));
    let expected = json!([
        ["Index::add(int, char const*)", null, null, 15],
        ["load", "app/db.py", 12, 2],
        ["f (inlined)", null, null, 1]
    ]);
    assert_eq!(sites_of(&report), expected);
}

#[test]
fn a_line_without_its_number_is_skipped_with_a_warning() {
    let report = report_of("a;b 1\na;c 2\na;d 4\na;e", &[]).unwrap();
    assert_eq!([&report["stacks"]["bytes"], &report["warnings"][0]["line"]], [7, 4]);
}

#[test]
fn a_stack_past_the_depth_limit_is_refused() {
    let refusal = report_of("f;".repeat(70_000) + "g 1\n", &[]).unwrap_err();
    assert!(refusal.to_string().contains("frames in one stack"), "{refusal}");
}
