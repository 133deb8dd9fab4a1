mod options;
mod saved;
mod styles;

use crate::testing::report_of;
use serde_json::Value;

const MIB: f64 = 1_048_576.0;
const TICKS: usize = 60;

/// Writes one tick of a log. The level in `<MB>`, `<KB>` and `<B>` rises if it `leaks`; that in
/// `<mb>`, `<kb>` and `<b>` never does; `<BIG>` always rises and `<LEFT>` always falls.
fn fill(template: &str, tick: usize, leaks: bool) -> String {
    let (level, other) = (100 + if leaks { 3 * tick } else { tick * 7 % 3 }, 400 + tick * 5 % 3);
    let (kib, seconds) = (level << 10, 10 * tick);
    let clock = format!("09:{:02}:{:02}", seconds / 60, seconds % 60);
    let word: String =
        [tick % 26, tick / 26, 7].iter().map(|letter| char::from(b'a' + *letter as u8)).collect();
    let numbers = [
        ("<MB>", level),
        ("<KB>", kib),
        ("<B>", level << 20),
        ("<mb>", other),
        ("<kb>", other << 10),
        ("<b>", other << 20),
        ("<BIG>", 1_000 + 50 * tick),
        ("<LEFT>", 4_000 - 20 * tick),
        ("<N>", tick),
        ("<S>", seconds),
        ("<EPOCH>", 1_772_614_801 + seconds),
    ];
    let texts = [
        ("<GROUPED>", format!("{} {:03}", kib / 1_000, kib % 1_000)),
        ("<COMMAS>", format!("{},{:03}", kib / 1_000, kib % 1_000)),
        ("<ISO>", format!("2026-03-04 {clock}")),
        ("<T>", format!("2026-03-04T{clock}")),
        ("<DATE>", format!("Wed Mar  4 {clock} CET 2026")),
        ("<HMS>", clock),
        ("<WORD>", word),
    ];
    let lines = template.lines().filter_map(|line| {
        line.strip_prefix('^').map_or(Some(line), |once| (tick == 0).then_some(once))
    });
    let text: String = lines.map(|line| line.to_owned() + "\n").collect();
    let fills = numbers.map(|(word, number)| (word, number.to_string())).into_iter().chain(texts);
    fills.fold(text, |text, (word, value)| text.replace(word, &value))
}

fn log(template: &str, leaks: bool) -> String {
    (0..TICKS).map(|tick| fill(template, tick, leaks)).collect()
}

fn read(content: &str) -> Value {
    report_of(content, &[]).unwrap_or_else(|refusal| panic!("{refusal}\n{content:.200}"))
}

fn ids(report: &Value) -> Vec<&str> {
    report["series"].as_object().unwrap().keys().map(String::as_str).collect()
}

fn growing(report: &Value) -> Vec<&str> {
    ids(report).into_iter().filter(|id| report["series"][id]["verdict"] == "growing").collect()
}

fn says(report: &Value, list: &str, words: &str) -> bool {
    report[list].to_string().contains(words)
}
