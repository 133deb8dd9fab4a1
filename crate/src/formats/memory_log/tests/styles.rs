//! Every style in `styles.txt`, written once by a program that leaks and once by one that does not.

use super::{MIB, growing, ids, log};
use crate::testing::{PLAIN_PATHS_ONLY, report_of};

struct Style {
    name: &'static str,
    tags: &'static str,
    template: &'static str,
}

fn styles() -> impl Iterator<Item = Style> {
    include_str!("styles.txt").split("\n== ").skip(1).map(|style| {
        let (title, template) = style.split_once('\n').unwrap();
        let (tags, name) = title.split_once(": ").unwrap();
        Style { name, tags, template }
    })
}

fn fault(Style { tags, template, .. }: &Style, leaks: bool) -> Option<String> {
    let report = match report_of(log(template, leaks), &[]) {
        Ok(report) if *tags == "refused" => return Some(format!("read as {:?}", ids(&report))),
        Ok(report) => report,
        Err(refusal) => return (*tags != "refused").then(|| refusal.to_string()),
    };
    let (low, high) = (100.0, if leaks { 277.0 } else { 102.0 });
    let is_level = |id: &&str| {
        let series = &report["series"][id];
        let scale =
            if tags.contains("plain") { series["min"].as_f64().unwrap() / low } else { MIB };
        let is_judged =
            series.get("verdict").is_some() && (series["verdict"] == "growing") == leaks;
        is_judged && series["min"] == low * scale && series["max"] == high * scale
    };
    let seconds = report["totals"]["duration_ns"].as_f64().unwrap_or(0.0) / 1e9;
    let is_right = report["format"] == "memory-log"
        && ids(&report).iter().any(is_level)
        && growing(&report).iter().all(is_level)
        && (leaks || report["answer"] == "clean")
        && (580.0..=590.1).contains(&seconds) == tags.contains("timed")
        && report["warnings"] == serde_json::json!([]);
    let series = ids(&report).into_iter().map(|id| {
        let series = &report["series"][id];
        format!("{id} {}..{} {}", series["min"], series["max"], series["verdict"])
    });
    (!is_right).then(|| {
        format!(
            "{} {seconds} s {:?} {}",
            report["format"],
            series.collect::<Vec<_>>(),
            report["warnings"][0]
        )
    })
}

#[test]
fn each_style_gives_its_level_and_nothing_else_grows() {
    let fault = |style: Style| {
        Some(format!("{}: {}", style.name, fault(&style, true).or_else(|| fault(&style, false))?))
    };
    let faults: Vec<String> = styles().filter_map(fault).collect();
    assert!(faults.is_empty() && styles().count() > 70, "\n{}", faults.join("\n"));
}

#[test]
fn the_sieve_holds_back_no_line_that_matters() {
    // Past the first lines, only the sieve lets a line through.
    let filler = "The service is starting, and nothing is known yet\n".repeat(2_001);
    let names =
        ["loguru", "torch", "a GPU by its number", "ZGC", "Redis", "nvidia-smi dmon with dates"];
    for Style { name, template, .. } in styles().filter(|style| names.contains(&style.name)) {
        let text = filler.clone() + &log(template, true);
        let figures =
            |report: serde_json::Value| ["series", "totals"].map(|key| report[key].clone());
        let quick = report_of(&text, &[]).ok().map(figures);
        PLAIN_PATHS_ONLY.set(true);
        let plain = report_of(&text, &[]).ok().map(figures);
        PLAIN_PATHS_ONLY.set(false);
        assert!(quick.is_some() && quick == plain, "{name}");
    }
}
