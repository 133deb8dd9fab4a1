use crate::testing::{finding_kinds, fixture_report, report_of};
use serde_json::{Value, json};

fn entry(millisecond: u32, category: &str, message: &str) -> String {
    format!("0:00:00.{millisecond:03}000000 77 0x55 TRACE {category} :0:: {message}\n")
}

fn object(millisecond: u32, address: u32, trace: &str) -> String {
    let message = format!(
        "object-alive, type-name=(string)GstCaps, address=(gpointer){address:#x}, \
         description=(string)a, ref-count=(uint)9; b, ref-count=(uint)1, trace=(string){trace}"
    );
    entry(millisecond, "GST_TRACER", &message)
}

fn list(objects: &[String]) -> String {
    let end = entry(0, "leaks", &format!("listed {} alive objects", objects.len()));
    entry(0, "leaks", "start listing currently alive objects") + &objects.concat() + &end
}

fn report(parts: &[String]) -> Value {
    report_of(parts.concat(), &[]).unwrap()
}

#[test]
fn each_site_is_a_finding_that_names_its_types() {
    let report = fixture_report("gstreamer-leaks/stacks.log.gz", &[]);
    assert_eq!(report["stacks"], json!({"selection": "live", "count": 61, "sampled": false}));
    assert_eq!((finding_kinds(&report), &report["warnings"]), (vec!["unfreed"; 3], &json!([])));
    let first = &report["findings"][0];
    assert_eq!(first["site"]["function"], "thumbnail_new");
    assert!(first["message"].as_str().unwrap().contains("24 GstBuffer"));
}

#[test]
fn the_history_of_references_names_the_function_that_kept_one() {
    let report = fixture_report("gstreamer-leaks/references.log.gz", &[]);
    assert!(report["findings"][0]["message"].as_str().unwrap().contains("watch_sink"));
}

#[test]
fn every_form_of_frame_gives_a_site() {
    let forms = [
        ("keep (player.c:10)", "keep"),
        ("keep (/bin/player:0x7f55)", "keep"),
        ("?? (/bin/player:0x7f55)", "0x7f55"),
        ("keep (0x61)", "keep"),
        ("/bin/player(keep+0x61) [0x7f55]", "keep"),
        ("/bin/player(+0x1552) [0x7f55]", "player+0x1552"),
        ("3   player   0x0000000100a1b2c4 keep + 52", "keep"),
    ];
    for (frame, function) in forms {
        let report = report(&[object(1, 1, &format!("{frame}\nframe 12: done\n;"))]);
        assert_eq!(report["findings"][0]["site"]["stack"], json!([function]), "{frame}");
        assert_eq!(report["tables"]["objects"][0]["ref_count"], 1);
    }
}

#[test]
fn only_the_last_list_counts_and_it_is_final_only_after_the_teardown() {
    let teardown = entry(0, "leaks", "destroying tracer, checking for leaks");
    let [two, one] = [list(&[object(1, 1, ";"), object(1, 2, ";")]), list(&[object(2, 3, ";")])];
    let ended = report(&[two.clone(), teardown.clone(), one.clone()]);
    assert_eq!((finding_kinds(&ended), &ended["stacks"]["count"]), (vec!["unfreed"], &json!(1)));
    assert_eq!(finding_kinds(&report(&[two.clone(), one])), ["live_at_end"]);
    assert_eq!(report(&[two, teardown, list(&[])])["stacks"]["count"], 0);
}

#[test]
fn without_marks_a_repeated_address_shows_a_new_list() {
    let objects = [(1, 1), (2, 2), (3, 3), (500, 4), (501, 2)];
    let report = report(&objects.map(|(time, address)| object(time, address, ";")));
    assert_eq!(report["stacks"]["count"], 2);
}

#[test]
fn a_log_that_ends_within_a_record_keeps_it_and_warns() {
    let report = report(&[object(1, 1, ";"), object(1, 2, "keep (player.c:10)")]);
    assert_eq!(report["stacks"]["count"], 2);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("middle of a list"));
}
