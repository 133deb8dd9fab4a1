//! What a report for people says, in order, before it has a markup.

use crate::base::{code_spans, counted, shorten};
use crate::chart::{self, Caption, Scene, View};
use crate::model::{GROWTH, Severity};
use crate::parse::choices::JUDGE;
use crate::present::sheet::{Sheet, range_words};
use crate::present::{Presentation, answer_words};
use rustc_hash::FxHashMap;

const PICTURE_WIDTH: f64 = 1100.0;
const MAX_WARNINGS: usize = 20;

pub enum Part {
    Title(String),
    Line(String),
    List(&'static str, Vec<(Option<Severity>, String)>),
    Sheet(Sheet),
    /// An SVG element.
    Picture(String),
}

/// Tables stop at `max_rows`, listings at `max_listed`. With a `view`, the charts are in it too.
pub fn document(
    presentation: &Presentation,
    max_rows: usize,
    max_listed: usize,
    view: Option<&View>,
) -> Vec<Part> {
    let Presentation { recording, settings, .. } = presentation;
    let mut parts = match view.and_then(|view| view.title.clone()) {
        Some(title) => vec![
            Part::Title(title),
            Part::Line(format!("{}: {}", recording.name, presentation.description())),
        ],
        None => vec![Part::Title(recording.name.clone()), Part::Line(presentation.description())],
    };
    parts.push(Part::Line(match &presentation.comparison {
        Some(comparison) => format!("Verdict: {}", comparison.conclusion.id()),
        None => format!("Answer: {}", answer_words(presentation.answer())),
    }));
    parts.push(Part::List("Findings", findings(presentation)));
    let pinned = view
        .iter()
        .flat_map(|view| &view.notes)
        .map(|note| (None, note.caption(presentation.recording.clock)));
    parts.push(Part::List("Pinned notes", pinned.collect()));
    if let Some(view) = view.filter(|_| !presentation.panels.is_empty()) {
        let view = View { dark: false, ..view.clone() };
        let scene = Scene::new(presentation, &view, PICTURE_WIDTH, 1.0);
        parts.push(Part::Picture(chart::to_svg(&chart::picture(&scene, Caption::Elsewhere))));
    }
    let selection = presentation.selection();
    parts.extend(selection.map(|range| {
        Part::Line(format!(
            "Selected range: {}. The tables that name it cover only that range.",
            range_words(range, presentation.recording.clock)
        ))
    }));
    let mut whole = presentation.all_tables();
    whole.rotate_right(1);
    let of_range = presentation.range_tables().into_iter().map(|table| (true, table));
    for (follows, table) in of_range.chain(whole.into_iter().map(|it| (it.follows_range, it))) {
        let most = if table.is_listing { max_listed } else { max_rows };
        let most = if table.is_ranking { most.min(settings.top) } else { most };
        let rows = table.rows(settings.range);
        if rows.count() > 0 {
            let sheet = Sheet::top(&table, &*rows, most);
            parts.push(Part::Sheet(
                sheet.covering(selection.filter(|_| follows), presentation.recording.clock),
            ));
        }
    }
    // The table of verdicts says what is judged.
    let guesses =
        recording.particulars.guesses.iter().filter(|guess| guess.option != JUDGE.key).map(
            |guess| {
                let chosen = guess
                    .choices
                    .iter()
                    .find(|(value, _)| *value == guess.value)
                    .map_or(&guess.value, |(_, label)| label);
                format!("{}: {chosen} (--{} changes it)", guess.label, guess.option)
            },
        );
    parts.push(Part::List(
        "Notes",
        presentation.notes().into_iter().chain(guesses).map(|note| (None, note)).collect(),
    ));
    let mut warnings: Vec<String> =
        recording.log.warnings.iter().take(MAX_WARNINGS).map(ToString::to_string).collect();
    let left_out = recording.log.warning_count().saturating_sub(warnings.len() as u64);
    warnings.extend((left_out > 0).then(|| format!("and {}", counted(left_out, "more warning"))));
    parts.push(Part::List(
        "Faults in the file",
        warnings.into_iter().map(|warning| (None, warning)).collect(),
    ));
    parts.retain(|part| !matches!(part, Part::List(_, items) if items.is_empty()));
    parts
}

fn findings(presentation: &Presentation) -> Vec<(Option<Severity>, String)> {
    let phrases: FxHashMap<&str, &str> =
        presentation.lines().map(|line| (line.id.as_str(), line.phrase.as_str())).collect();
    let cards = presentation.cards().map(|card| {
        let related: Vec<&str> = card[1..]
            .iter()
            .filter(|finding| finding.kind == GROWTH)
            .filter_map(|finding| phrases.get(finding.series.as_deref()?).copied())
            .collect();
        let others = card[1..]
            .iter()
            .filter(|finding| finding.kind != GROWTH)
            .map(|finding| format!(" {}", finding.statement));
        let growing = (!related.is_empty())
            .then(|| format!(" Growing with it: {}.", shorten(&related.join("; "), 300)));
        (
            Some(card[0].severity),
            [card[0].statement.to_string()].into_iter().chain(others).chain(growing).collect(),
        )
    });
    presentation
        .all_clear()
        .map(|(answer, _)| (None, answer.to_string()))
        .into_iter()
        .chain(cards)
        .collect()
}

/// Sentences quote a command in backticks, as suits a terminal. Every markup takes `<code>`.
pub fn prose(text: &str, escape: fn(&str) -> String) -> String {
    let piece = |(text, is_code): (&str, bool)| match is_code {
        true => format!("<code>{}</code>", escape(text)),
        false => escape(text),
    };
    code_spans(text).map(piece).collect()
}

/// What a list item starts with.
pub fn prefix(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Warning) => "Warning: ",
        Some(Severity::Info) => "Info: ",
        None => "",
    }
}
