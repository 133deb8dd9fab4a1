use crate::base::options::Options;
use crate::present::combine::Mode;
use crate::query::Session;
use crate::testing::{fixture_files, job};
use serde_json::{Value, from_value, json};

const SERVER: &str = "\
_start;main;serve (a.c:5);keep (a.c:10);strdup;malloc 500
_start;main;serve (a.c:5);keep (a.c:11) 100
_start;main;load (b.c:2);keep (a.c:10) 300
_start;main;load (b.c:2) 100
";

struct Page {
    session: Session,
    options: Value,
    view: Value,
}

impl Page {
    fn of_files(runs: Vec<Vec<(String, Vec<u8>)>>) -> Self {
        let mode = if runs.len() == 2 { Mode::Compare } else { Mode::Single };
        let traces = runs.into_iter().map(|files| {
            let job = job(files).unwrap();
            let recording = job.load(&Options::default(), &mut |_| {}).unwrap();
            (job, recording)
        });
        let view = json!({ "is_bottom_up": false, "shows_libraries": false, "search": "" });
        Self { session: Session::new(traces.collect(), mode).unwrap(), options: json!({}), view }
    }

    fn of(runs: &[&str]) -> Self {
        Self::of_files(runs.iter().map(|text| vec![("run".into(), (*text).into())]).collect())
    }

    fn ask(&mut self, name: &str, mut details: Value) -> Value {
        details["view"] = self.view.clone();
        let context = json!({ "options": self.options, "view": {}, "width": 1000, "scale": 1 });
        let question = from_value(json!({ name: details })).unwrap();
        self.session.ask(&from_value(context).unwrap(), &question).unwrap()
    }

    fn layout(&mut self, mut window: Value) -> Value {
        (window["width"], window["rows"]) = (1000.into(), 99.into());
        self.ask("flame", window)
    }

    /// Under the root, each box's name and width in pixels.
    fn rows(&mut self, window: Value) -> Vec<String> {
        let layout = self.layout(window);
        let word = |numbers: &[i64]| {
            let name = layout["labels"][numbers[3] as usize][0].as_str().unwrap_or("?");
            format!("{name} {}", numbers[1])
        };
        let rows: Vec<Vec<i64>> = from_value(layout["rows"].clone()).unwrap();
        rows[1..].iter().map(|row| row.chunks(4).map(word).collect::<Vec<_>>().join(", ")).collect()
    }

    fn box_at(&mut self, depth: usize, x: u32) -> Value {
        self.ask("flame_box", json!({ "span": [0, 1], "width": 1000, "depth": depth, "x": x }))
    }
}

#[test]
fn the_graph_turns_over_and_folds_libraries() {
    let mut page = Page::of(&[SERVER]);
    let folded = ["main 1000", "serve 600, load 400", "keep 600, keep 300", "strdup 500"];
    assert_eq!(page.rows(json!({})), folded);
    page.view["is_bottom_up"] = true.into();
    assert_eq!(page.rows(json!({}))[..2], ["keep 900, load 100", "serve 600, load 300, main 100"]);
    page.view["shows_libraries"] = true.into();
    assert_eq!(page.rows(json!({}))[0], "malloc 500, keep 400, load 100");
    page.view["is_bottom_up"] = false.into();
    let rows = page.rows(json!({}));
    assert_eq!([&rows[0], &rows[5]], ["_start 1000", "malloc 500"]);
}

#[test]
fn a_box_tells_its_lines_and_can_fill_the_width() {
    let mut page = Page::of(&[SERVER]);
    let keep = page.box_at(3, 10);
    assert_eq!(keep["places"], json!([["a.c:10", "83.3%"], ["a.c:11", "16.7%"]]));
    assert_eq!(keep["facts"], json!([["In all", "600 B, 60%"], ["Itself", "100 B"]]));
    assert_eq!(page.box_at(3, 950), Value::Null);
    let load = page.box_at(2, 700);
    assert_eq!(page.rows(json!({ "zoom": load["token"] })), ["main 1000", "load 1000", "keep 750"]);
}

#[test]
fn a_search_counts_each_stack_once() {
    let mut page = Page::of(&["main;walk;walk;walk 30\nmain;walker (b.c:1) 20\nmain;rest 50\n"]);
    let searches = [
        ("WALK", "Matches: 50 B, 50%"),
        ("\"walk\"", "Matches: 30 B, 30%"),
        ("b.c", "Matches: 20 B, 20%"),
        ("none", "No match outside the folded frames"),
    ];
    for (search, found) in searches {
        page.view["search"] = search.into();
        assert_eq!(page.layout(json!({}))["found"], found);
    }
}

#[test]
fn functions_too_narrow_to_see_share_a_box_until_a_zoom_parts_them() {
    let small: String = (0..500).map(|number| format!("main;f{number:03} 1\n")).collect();
    let mut page = Page::of(&[&(small + "main;large 500\n")]);
    assert_eq!(page.rows(json!({}))[1], "large 500, 500 small functions 500");
    assert_eq!(page.rows(json!({ "span": [0.5, 0.502] }))[1], "f000 500, f001 500");
}

#[test]
fn the_arrow_keys_walk_the_graph() {
    let (mut page, mut token) = (Page::of(&[SERVER]), Value::Null);
    let names = ["down", "down", "down", "right", "right", "up", "left"].map(|step| {
        token = page.ask("flame_step", json!({ "from": token, "step": step }));
        let frames = &page.ask("flame_stack", json!({ "token": token }))["frames"];
        let names = frames.as_array().unwrap().iter().rev().map(|it| it["name"].as_str().unwrap());
        names.skip(1).collect::<Vec<_>>().join(" ")
    });
    assert_eq!(names, ["", "serve", "serve keep", "load keep", "load keep", "load", "serve"]);
}

#[test]
fn a_token_from_another_trace_chooses_nothing() {
    let mut page = Page::of(&[SERVER]);
    for token in ["p1.2", "sffffff.1", "s1.1", "s", "é", ""] {
        let layout = page.layout(json!({ "chosen": token, "zoom": token }));
        assert_eq!((&layout["chosen"], &layout["span"]), (&Value::Null, &json!([0.0, 1.0])));
    }
}

#[test]
fn a_comparison_pairs_functions_whose_lines_have_moved() {
    let before = "main;keep (a.c:10) 600\nmain;same (a.c:20) 100\n";
    let after = "main;same (a.c:25) 100\nmain;fresh (a.c:30) 200\n";
    let mut page = Page::of(&[before, after]);
    assert_eq!(page.rows(json!({}))[1], "keep 600, fresh 200, same 200");
    let row: Vec<i32> = from_value(page.layout(json!({}))["rows"][2].clone()).unwrap();
    let changes = row.chunks(4).map(|numbers| numbers[2] >> super::layout::CHANGE_SHIFT);
    assert_eq!(changes.collect::<Vec<_>>(), [-4, 4, 0]);
    assert_eq!(page.box_at(2, 900)["places"], json!([["a.c:25", ""]]));
    let ranking = page.ask("flame_ranking", json!({ "list": "sites" }));
    let figures = ranking["rows"].as_array().unwrap().iter().map(|row| &row["figure"]);
    assert_eq!(figures.collect::<Vec<_>>(), ["-600 B", "+200 B", "no change"]);
    let card = &page.ask("outline", json!({}))["cards"][0][0];
    assert!(card["headline"].as_str().unwrap().contains("went from 700 B to 300 B"), "{card}");
    assert_eq!(card["detail"], "keep went from 600 B to 0 B. fresh went from 0 B to 200 B.");
}

#[test]
fn the_graph_follows_the_measure_and_the_range_and_finds_a_findings_stack() {
    let mut page = Page::of_files(vec![fixture_files("pprof/series")]);
    let outline = page.ask("outline", json!({}));
    assert_eq!(outline["flame"]["measures"].as_array().unwrap().len(), 4);
    let token = &outline["cards"][0][0]["stack"];
    let stack = page.ask("flame_stack", json!({ "token": token }));
    let site = stack["frames"].as_array().unwrap().iter().find(|it| it["is_chosen"] == true);
    assert_eq!(site.unwrap()["place"], "main.go:31");

    let title = |page: &mut Page| page.layout(json!({}))["labels"][0].to_string();
    assert!(title(&mut page).contains("132.9 MiB"));
    page.options["stacks"] = json!(["growth"]);
    assert!(title(&mut page).contains("+99.4 MiB"));
    (page.options["begin"], page.options["end"]) = (json!(["0.2"]), json!(["0.3"]));
    assert!(page.layout(json!({}))["emptiness"].as_str().unwrap().contains("selected range"));
}
