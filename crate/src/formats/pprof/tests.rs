use super::messages::{Function, Line, Location, Profile, Sample, ValueType};
use super::trace_name;
use crate::export::json;
use crate::testing::{analyse, fixture_files, fixture_report, report_of, sites_of};
use prost::Message;
use serde_json::json;

/// `keep` has inlined `bytes.Repeat`. The ids are not the positions.
fn profile(second: i64, live_bytes: i64, allocated_bytes: i64) -> Profile {
    let strings = ["", "alloc_space", "inuse_space", "bytes.Repeat", "gateway/pool.keep", "a.go"];
    let function = |id, name| Function { id, name, mangled_name: 0, file: 5 };
    let lines = [(20, 600), (10, 31)].map(|(function_id, line)| Line { function_id, line });
    Profile {
        sample_types: [1, 2].map(|name| ValueType { name, unit: 0 }).into(),
        samples: vec![Sample { location_ids: vec![70], values: vec![allocated_bytes, live_bytes] }],
        locations: vec![Location { id: 70, lines: lines.into(), ..Location::default() }],
        functions: vec![function(10, 4), function(20, 3)],
        strings: strings.map(Vec::from).into(),
        epoch_ns: second * 1_000_000_000,
        period: 1,
        ..Profile::default()
    }
}

fn series(profiles: &[(&str, Profile)]) -> serde_json::Value {
    let files = profiles.iter().map(|(name, it)| ((*name).to_owned(), it.encode_to_vec()));
    json::trace(&analyse(files.collect(), &[]).unwrap())
}

#[test]
fn a_folder_is_a_series_in_the_order_of_its_times() {
    let report = fixture_report("pprof/series", &[]);
    assert_eq!([&report["stacks"]["bytes"], &report["stacks"]["count"]], [139_364_319, 32_904]);
    let finding = &report["findings"][0];
    assert_eq!((&finding["kind"], &finding["site"]["line"]), (&json!("growth"), &json!(31)));
}

#[test]
fn values_go_by_name_and_the_standard_library_is_passed_over() {
    for (selection, bytes) in [("live", 5), ("allocated", 9)] {
        let report = report_of(profile(1, 5, 9).encode_to_vec(), &[("stacks", selection)]).unwrap();
        assert_eq!(sites_of(&report), json!([["gateway/pool.keep", "a.go", 31, bytes]]));
        assert_eq!(report["stacks"]["sampled"], false);
    }
}

#[test]
fn profiles_without_times_go_by_the_numbers_in_their_names() {
    let report = series(&[("heap-10", profile(0, 2, 2)), ("heap-9", profile(0, 1, 1))]);
    assert_eq!(report["stacks"]["bytes"], 2);
}

#[test]
fn profiles_of_two_runs_get_a_warning() {
    let report = series(&[("a", profile(1, 5, 90)), ("b", profile(2, 5, 9))]);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("another process or run"));
}

#[test]
fn a_cut_profile_is_left_out_of_its_series() {
    let mut files = fixture_files("pprof/series");
    files[0].1.truncate(600);
    let report = json::trace(&analyse(files, &[]).unwrap());
    assert_eq!(report["stacks"]["bytes"], 139_364_319);
    assert_eq!(report["warnings"][0]["file"], "heap-10.pb.gz");
}

#[test]
fn an_index_out_of_range_and_a_cpu_profile_are_refused_by_name() {
    let refusal = |damage: fn(&mut Profile)| {
        let mut profile = profile(1, 5, 9);
        damage(&mut profile);
        report_of(profile.encode_to_vec(), &[]).unwrap_err().to_string()
    };
    assert!(refusal(|it| it.samples[0].location_ids[0] = 71).contains("location 71"));
    assert!(refusal(|it| it.locations[0].lines[0].function_id = 3).contains("function 3"));
    assert!(refusal(|it| it.functions[0].name = 99).contains("string 99"));
    assert!(refusal(|it| it.strings[2] = "cpu".into()).contains("no CPU profiles"));
}

#[test]
fn loose_profiles_are_a_series_only_if_their_names_differ_in_digits() {
    let [first, later, other] =
        ["heap-9.pb", "heap-10.pb", "after.pb"].map(|it| trace_name(it, None));
    assert!(first == later && first != other);
    assert_eq!(trace_name("after.pb", Some("run")), trace_name("before.pb", Some("run")));
}
