use super::*;
use crate::testing::{fixture_files, job};

struct Tab {
    session: Session,
    context: Context,
}

impl Tab {
    fn of(files: Vec<Vec<(String, Vec<u8>)>>, options: Value, view: Value) -> Self {
        let mode = if files.len() == 1 { Mode::Single } else { Mode::Compare };
        let load = |files| {
            let job = job(files).unwrap();
            let recording = job.load(&Options::default(), &mut |_| {}).unwrap();
            (job, recording)
        };
        let context = json!({ "options": options, "view": view, "width": 1100, "scale": 1 });
        Self {
            session: Session::new(files.into_iter().map(load).collect(), mode).unwrap(),
            context: serde_json::from_value(context).unwrap(),
        }
    }

    fn open(fixture: &str, options: Value) -> Self {
        Self::of(vec![fixture_files(fixture)], options, json!({}))
    }

    fn of_text(text: String, view: Value) -> Self {
        Self::of(vec![vec![("soak.log".to_owned(), text.into_bytes())]], json!({}), view)
    }

    fn ask(&mut self, question: Value) -> Value {
        json!(self.session.ask(&self.context, &serde_json::from_value(question).unwrap()).unwrap())
    }

    fn export(&mut self, export: Value) -> String {
        let (export, mut bytes) = (serde_json::from_value(export).unwrap(), Vec::new());
        self.session.export(&self.context, export, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn copy(&mut self, table: &Value) -> String {
        self.export(json!({ "text": { "markup": "markdown", "table": table } }))
    }

    /// All the text in the picture, without the spaces at which lines may break.
    fn picture_says(&mut self) -> impl Fn(&str) -> bool + use<> {
        let svg = self.export(json!({ "svg": {} }));
        let text: String = svg.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
        let text = text.replace("&apos;", "'").replace("&quot;", "\"").replace("&gt;", ">");
        let text = text.replace([' ', '\n'], "");
        move |words| text.contains(&words.replace([' ', '`'], ""))
    }
}

fn table(id: &str) -> Value {
    json!({ "id": id, "sort": null, "filter": "" })
}

#[test]
fn a_ranking_is_sorted_before_it_is_cut_and_says_so() {
    let mut tab = Tab::open("ctf/heap-leak", json!({ "end": ["1.9"], "top": ["1"] }));
    let by_size = json!({ "id": "heap_unfreed", "sort": [2, false], "filter": "" });
    let page = tab.ask(json!({ "table": { "table": by_size, "first": 0, "count": 50 } }));
    assert_eq!((&page["count"], &page["rows"][0]["cells"][2][0]), (&json!(1), &json!("48 B")));
    let all = tab.export(json!({ "table_csv": by_size })).lines().count() - 1;
    let cut = format!("The top 1 of {all} rows");
    assert_eq!(page["notice"], cut);
    let copied = tab.copy(&by_size);
    assert!(copied.starts_with("## Not freed, by size, 0 s to 1.9 s\n") && copied.contains(&cut));
}

#[test]
fn only_the_tables_that_follow_a_range_name_it() {
    let mut tab = Tab::open("ctf/heap-leak", json!({ "begin": ["1"], "end": ["1.5"] }));
    assert!(tab.copy(&table("heap_processes")).starts_with("## Heap by process\n"));
    assert!(tab.copy(&table("range_series")).starts_with("## Series in the range, 1 s to 1.5 s\n"));
    let report = tab.copy(&Value::Null);
    assert!(report.contains("## Heap by process\n"), "{report}");
    assert!(report.contains("## Not freed, by size, 1 s to 1.5 s\n"), "{report}");
}

#[test]
fn the_csv_of_changes_has_labels_and_units() {
    let runs = ["gstreamer-memory/leak.csv", "gstreamer-memory/healthy.csv.gz"];
    let mut tab = Tab::of(runs.map(fixture_files).into(), json!({}), json!({}));
    let csv = tab.export(json!({ "table_csv": table("changes") }));
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        reader.deserialize().map(|row| row.unwrap()).collect();
    let peak = rows.iter().find(|row| row["series"] == "memory/total" && row["figure"] == "peak");
    let peak = peak.unwrap();
    assert_eq!(peak["figure_text"], "Peak");
    assert_eq!(
        peak["before_text"],
        crate::base::Unit::Bytes.format(peak["before"].parse().unwrap())
    );
    assert!(peak["series_text"].contains("memory") && !peak["series_text"].contains('/'));
}

#[test]
fn the_explorer_is_copied_with_whole_paths_and_the_dumps_that_it_compares() {
    let mut tab = Tab::open("chrome-json/leak.json.gz", json!({}));
    let scope = tab.ask(json!({ "outline": {} }))["group"].clone();
    let tree = json!({ "kind": 0, "scope": scope, "snapshot": 9, "baseline": 0 });
    let listing = json!({ "tree": tree, "search": "", "toggled": [] });
    let csv = tab.export(json!({ "table_csv": listing }));
    assert!(csv.contains("/allocated_objects/partitions/array_buffer,4194304,41943040,"), "{csv}");
    let copied = tab.copy(&listing);
    assert!(copied.contains("dump 10 since dump 1\n") && copied.contains("+36 MiB"), "{copied}");
}

#[test]
fn a_picture_has_every_finding() {
    let mut tab = Tab::open("gstreamer-memory/leak.csv", json!({}));
    let says = tab.picture_says();
    let findings = &tab.session.shown().findings;
    assert!(findings.len() > tab.session.shown().cards().count());
    findings.iter().for_each(|it| assert!(says(&it.statement.headline), "{}", it.statement));
}

#[test]
fn a_picture_counts_the_findings_that_it_has_no_room_for() {
    let row = |cell: &dyn Fn(usize) -> String| (0..70).map(cell).collect::<String>() + "\n";
    let mut text = "seconds".to_owned() + &row(&|column| format!(",pool{column}_mb"));
    for second in 0..200 {
        text += &(second.to_string() + &row(&|column| format!(",{}", 100 + column + 5 * second)));
    }
    let mut tab = Tab::of_text(text, json!({}));
    assert_eq!(tab.session.shown().findings.len(), 70);
    assert!(tab.picture_says()("and 10 more findings"));
}

#[test]
fn a_picture_has_whole_names_its_range_and_its_notes() {
    let names = ["decode", "upload"].map(|end| "a_long_name_in_common::".repeat(5) + end);
    let text: String = names.iter().map(|name| format!("time_exec;1900;1000;{name}\n")).collect();
    let notes = json!([{ "begin": 2e8, "end": 2e8, "text": "Deployed the fix" }]);
    let mut tab = Tab::of_text(text, json!({ "notes": notes, "zoom": [1e8, 8e8] }));
    tab.context.options = Options::from_pairs(&[("begin", "0.3"), ("end", "0.5")]);
    let says = tab.picture_says();
    assert!(says(&names[0]) && says(&names[1]));
    assert!(says("Note 1, 200 ms: Deployed the fix"));
    assert!(says("The charts show 100 ms to 800 ms"));
    assert!(says("Selected range, shaded: 300 ms to 500 ms"));
    assert!(tab.copy(&Value::Null).contains("- 200 ms: Deployed the fix\n"));
}

#[test]
fn reports_for_people_have_labels_for_ids_and_no_backticks() {
    for fixture in
        ["chrome-json/leak.json.gz", "series-csv/node-leak.csv", "trace-text/ftrace.txt.gz"]
    {
        let mut tab = Tab::open(fixture, json!({}));
        let html = tab.export(json!({ "report": { "viewer": null, "link": [] } }));
        assert!(!html.contains('`') && !html.contains(" 1 pages"), "{fixture}");
        assert!(!tab.copy(&Value::Null).contains('`'), "{fixture}");
        let findings = html.split_once("</ul>").unwrap().0;
        tab.session.shown().lines().for_each(|it| assert!(!findings.contains(&it.id), "{}", it.id));
    }
    assert_eq!(crate::base::Unit::Pages.format(1.0), "1 page");
}

#[test]
fn a_legend_says_that_free_memory_falls() {
    let rows = (0..200).map(|second| format!("{second},{}\n", 4000 - 5 * second));
    let mut tab =
        Tab::of_text("seconds,available_mb\n".to_owned() + &rows.collect::<String>(), json!({}));
    assert_eq!(tab.ask(json!({ "outline": {} }))["panels"][0]["series"][0]["badge"], "falling");
}
