//! Says which modules have symbols, from which file, and which still lack them.

use crate::analysis::stacks::is_library_module;
use crate::base::{Cell, Unit, hex, row};
use crate::model::{Coverage, Heading, Module, Recording, SymbolState, Table};
use std::collections::BTreeSet;

const MAX_MODULES_NAMED: usize = 5;
const HEADINGS: [Heading; 6] = [
    Heading("module", "Module", Unit::Text),
    Heading("symbols", "Symbols", Unit::Text),
    Heading("file", "From", Unit::Text),
    Heading("unnamed_addresses", "Unnamed addresses", Unit::Count),
    Heading("build_id", "Build id", Unit::Text),
    Heading("path", "Path in the trace", Unit::Text),
];

pub fn table(recording: &Recording) -> Option<Table> {
    let mut all: Vec<&Coverage> = recording.coverage.iter().collect();
    all.sort_by_key(|each| (is_library_module(&each.module), each.module.name()));
    let rows: Vec<Vec<Cell>> = all.into_iter().map(row).collect();
    let about = "A module needs its binary or its debug file, from the very build that ran.";
    (!rows.is_empty())
        .then(|| Table::new("modules", "Symbols by module", &HEADINGS, rows).about(about))
}

fn row(Coverage { module, state, file, unnamed_addresses, .. }: &Coverage) -> Vec<Cell> {
    let Module { path, build_id, .. } = module;
    let build_id = build_id.as_deref().map(hex);
    row![
        module.name(),
        state_words(*state),
        file.clone(),
        *unnamed_addresses,
        build_id,
        path.clone()
    ]
}

fn state_words(state: SymbolState) -> &'static str {
    match state {
        SymbolState::Lines => "lines",
        SymbolState::FunctionsOnly => "functions only",
        SymbolState::Stripped => "stripped",
        SymbolState::Missing => "missing",
        SymbolState::OtherBuild => "another build",
        SymbolState::SeveralBuilds => "several builds",
        SymbolState::Damaged => "damaged",
        SymbolState::NoLoadAddress => "no load address",
    }
}

/// What symbols would add to the user's own code, as a sentence.
pub fn shortfall(recording: &Recording) -> Option<String> {
    let cause = |each: &Coverage| match each.state {
        SymbolState::Missing | SymbolState::Lines | SymbolState::FunctionsOnly => String::new(),
        state => format!(" ({})", state_words(state)),
    };
    // `[vdso]` and its like are no files.
    let is_own = |module: &Module| !is_library_module(module) && !module.path.starts_with('[');
    let own = || recording.coverage.iter().filter(|each| is_own(&each.module));
    let lacks_names =
        |each: &&Coverage| each.unnamed_addresses > 0 && each.state != SymbolState::Lines;
    let lacks_lines =
        |each: &&Coverage| each.state == SymbolState::FunctionsOnly && !lacks_names(each);
    let names =
        listed(own().filter(lacks_names).map(|each| each.module.name().to_owned() + &cause(each)));
    let lines = listed(own().filter(lacks_lines).map(|each| each.module.name().to_owned()));
    let sentences = [
        names.map(|modules| format!("Symbols are missing for {modules}.")),
        lines.map(|modules| {
            format!("Lines are missing for {modules}, for want of debug information.")
        }),
    ];
    sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}

pub fn notes(recording: &Recording) -> impl Iterator<Item = String> {
    let advice = shortfall(recording).map(|shortfall| {
        format!(
            "{shortfall} Add the binaries that ran, or their debug files: drop them on the page, \
             or give `--symbols PATH`."
        )
    });
    let unproven =
        recording.coverage.iter().filter(|each| each.state.has_names() && !each.is_proven);
    let caution = listed(unproven.map(|each| each.module.name().to_owned())).map(|modules| {
        format!(
            "The trace has no build id for {modules}, so symbols were matched by file name. If the \
             code was built again after the recording, functions and lines may be wrong."
        )
    });
    advice.into_iter().chain(caution)
}

fn listed(names: impl Iterator<Item = String>) -> Option<String> {
    let names: BTreeSet<String> = names.collect();
    let first: Vec<&str> = names.iter().map(String::as_str).take(MAX_MODULES_NAMED).collect();
    match (first.split_last()?, names.len() - first.len()) {
        ((only, []), _) => Some((*only).to_owned()),
        ((last, others), 0) => Some(format!("{} and {last}", others.join(", "))),
        (_, more) => Some(format!("{} and {more} more", first.join(", "))),
    }
}
