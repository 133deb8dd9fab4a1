use crate::testing::{report_of, sites_of};
use serde_json::{Value, json};

fn node(name: &str, script: &str, url: &str, bytes: i64, children: &[Value]) -> Value {
    let line = if script == "0" { -1 } else { 9 };
    let frame = json!({"functionName": name, "scriptId": script, "url": url, "lineNumber": line});
    json!({"callFrame": frame, "selfSize": bytes, "children": children})
}

fn profile() -> Value {
    let keep = node("keep", "7", "file:///a.js", 100, &[node("push", "0", "", 20, &[])]);
    let timer = node("listOnTimeout", "3", "node:internal/timers", 0, &[keep]);
    let head = node("(root)", "0", "", 0, &[timer, node("", "8", "", 3, &[])]);
    json!({"head": head, "samples": [{"size": 999, "nodeId": 2}]})
}

#[test]
fn built_ins_are_passed_over_and_lines_count_from_one() {
    let expected = json!([["keep", "file:///a.js", 10, 120], ["(anonymous)", null, 10, 3]]);
    let wrapped = json!({"id": 4, "result": {"profile": profile()}});
    let retyped = profile().to_string().replace(":9}", ":9.0}").replace(":100", ":\"100\"");
    for text in [profile().to_string(), format!("{wrapped:#}"), retyped] {
        let report = report_of(text, &[]).unwrap();
        assert_eq!(report["stacks"], json!({"selection": "live", "bytes": 123, "sampled": true}));
        assert_eq!(sites_of(&report), expected);
    }
}

#[test]
fn a_cut_profile_keeps_the_calls_before_the_cut() {
    let text = profile().to_string();
    let report = report_of(&text[..text.find("push").unwrap()], &[]).unwrap();
    assert_eq!(report["stacks"]["bytes"], 100);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("cut off"));
}

#[test]
fn deep_stacks_are_read_up_to_the_limit() {
    let nested = |depth: usize| {
        let opening = r#"{"callFrame":{"functionName":"f"},"selfSize":1,"children":["#;
        format!(r#"{{"head":{}{}}}"#, opening.repeat(depth + 1), "]}".repeat(depth + 1))
    };
    assert_eq!(report_of(nested(256), &[]).unwrap()["stacks"]["bytes"], 257);
    assert!(report_of(nested(10_000), &[]).unwrap_err().to_string().contains("256 frames"));
    let hostile =
        nested(0).replace("\"functionName\":", &format!("\"scriptId\":{}", "[".repeat(99_999)));
    assert!(report_of(hostile, &[]).unwrap_err().to_string().contains("cannot be read"));
}
