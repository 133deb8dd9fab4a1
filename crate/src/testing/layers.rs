//! Reads the source, and holds it to the shape in docs/architecture.md.

use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 15] = [
    "base", "store", "model", "input", "parse", "formats", "load", "symbols", "analysis",
    "present", "chart", "export", "query", "web", "cli",
];

/// A module's path from the crate's root, and its code without comments.
struct Module {
    path: Vec<String>,
    code: String,
}

impl Module {
    fn new(file: &str, text: &str) -> Self {
        let parts = file.trim_end_matches(".rs").split('/').filter(|part| *part != "mod");
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        Self { path: parts.map(str::to_owned).collect(), code: code.collect::<Vec<_>>().join("\n") }
    }

    fn name(&self) -> String {
        self.path.join("::")
    }

    /// The paths that it names through `crate::` or `super::`, from the crate's root. A group in
    /// braces is followed for one level.
    fn uses(&self) -> Vec<Vec<String>> {
        let path = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\w+|\{[^;]*\})").unwrap();
        let mut found = Vec::new();
        for parts in path.captures_iter(&self.code) {
            let ups = parts[1].matches("super").count();
            let kept = if ups == 0 { 0 } else { self.path.len().saturating_sub(ups) };
            for end in parts[3].trim_matches(['{', '}']).split(',') {
                let rest = parts[2].split("::").chain(end.trim().split("::").take(1));
                let rest = rest.filter(|part| !part.is_empty()).map(str::to_owned);
                found.push(self.path[..kept].iter().cloned().chain(rest).collect());
            }
        }
        found
    }
}

/// All but the tests.
fn product_modules() -> Vec<Module> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let modules =
        files.filter(|file| file.extension().is_some_and(|end| end == "rs")).map(|file| {
            let name = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            Module::new(&name, &std::fs::read_to_string(&file).unwrap())
        });
    let is_test = |part: &String| part == "tests" || part == "testing";
    let modules: Vec<_> = modules.filter(|module| !module.path.iter().any(is_test)).collect();
    assert!(modules.len() > 100, "the source was not found");
    modules
}

fn upward_uses(modules: &[Module]) -> Vec<String> {
    let rank = |path: &[String]| {
        LAYERS.iter().position(|layer| path.first().is_some_and(|first| first == layer))
    };
    let mut faults = Vec::new();
    for module in modules.iter().filter(|module| !["lib", "main"].contains(&&*module.name())) {
        let Some(own) = rank(&module.path) else {
            faults.push(format!("{} is in no layer", module.name()));
            continue;
        };
        let upward = module.uses().into_iter().filter(|used| rank(used) > Some(own));
        faults.extend(upward.map(|used| format!("{} uses {}", module.name(), used.join("::"))));
    }
    faults
}

/// Files of a format that import each other, directly or through others. A child may use its parent.
fn cycles(modules: &[Module]) -> Vec<String> {
    let files = || modules.iter().filter(|module| module.path[0] == "formats");
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for module in files() {
        let file_of = |used: Vec<String>| {
            files().filter(|file| used.starts_with(&file.path)).max_by_key(|file| file.path.len())
        };
        let others = module.uses().into_iter().filter_map(file_of);
        let others = others.filter(|other| !module.path.starts_with(&other.path));
        imports.insert(module.name(), others.map(Module::name).collect());
    }
    // Peel off those that import nothing that is left. Only cycles and their users remain.
    while let Some(leaf) = imports
        .iter()
        .find(|(_, used)| !used.iter().any(|other| imports.contains_key(other)))
        .map(|(name, _)| name.clone())
    {
        imports.remove(&leaf);
    }
    imports.into_keys().collect()
}

fn matches_in<'a>(modules: impl Iterator<Item = &'a Module>, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let first = |module: &Module| {
        Some(format!("{}: {}", module.name(), pattern.find(&module.code)?.as_str()))
    };
    modules.filter_map(first).collect()
}

#[test]
fn a_layer_uses_only_those_before_it() {
    assert_eq!(upward_uses(&product_modules()), [""; 0]);
}

#[test]
fn the_files_of_a_format_import_each_other_one_way() {
    assert_eq!(cycles(&product_modules()), [""; 0]);
}

#[test]
fn formats_neither_draw_nor_judge() {
    let modules = product_modules();
    let formats = modules.iter().filter(|module| module.path[0] == "formats");
    let pattern = r"\b(Panel|Style|Colou?r)\b|Finding::new\(\s*(UNFREED|LIVE_AT_END|GROWTH)";
    assert_eq!(matches_in(formats, pattern), [""; 0]);
}

#[test]
fn tests_lie_in_files_of_their_own() {
    assert_eq!(matches_in(product_modules().iter(), r"#\[test\]"), [""; 0]);
}

#[test]
fn these_checks_see_a_breach() {
    let modules = [
        Module::new("model/a.rs", "use crate::base::Unit;\nuse crate::{store, chart::Scene};"),
        Module::new("formats/x/mod.rs", ""),
        Module::new("formats/x/a.rs", "use super::b::B;"),
        Module::new("formats/x/b.rs", "use super::{Shared, a};"),
    ];
    assert_eq!(upward_uses(&modules), ["model::a uses chart"]);
    assert_eq!(cycles(&modules), ["formats::x::a", "formats::x::b"]);
}
