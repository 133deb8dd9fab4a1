//! Generates the page's side of the protocol. After a change to a type that crosses, run
//! `INSTA_UPDATE=always cargo test --lib protocol`.

use super::{Failure, FormatInfo, Plan};
use crate::chart::Readout;
use crate::present::combine::Mode;
use crate::query::export::Export;
use crate::query::flame::{FlameBox, FlameLayout, FlameRanking, FlameStack};
use crate::query::outline::{FindingInfo, Outline, SelectionInfo};
use crate::query::page::Page;
use crate::query::{Context, Layer, Question};
use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::path::Path;
use ts_rs::{Config, TS, TypeVisitor};

/// The answer to each question.
#[derive(TS)]
#[expect(dead_code, reason = "only its declaration is used")]
struct Answers {
    outline: Outline,
    selection: Option<SelectionInfo>,
    prepare: usize,
    series_rows: usize,
    probe: Option<Readout>,
    step: Option<i64>,
    table: Page,
    tree: Page,
    flame: FlameLayout,
    flame_box: Option<FlameBox>,
    flame_stack: Option<FlameStack>,
    flame_step: String,
    flame_ranking: FlameRanking,
}

/// Every named type that is reached, by its name.
struct Declarations {
    config: Config,
    found: BTreeMap<String, (TypeId, String)>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        match self.found.insert(T::ident(&self.config), (TypeId::of::<T>(), text)) {
            None => T::visit_dependencies(self),
            Some((known, _)) => {
                assert!(known == TypeId::of::<T>(), "{} needs a ts(rename)", type_name::<T>())
            }
        }
    }
}

#[test]
fn the_pages_types_are_current() {
    // JSON has only numbers.
    let mut all = Declarations { config: Config::new().with_large_int("number"), found: [].into() };
    all.visit::<FormatInfo>();
    all.visit::<Plan>();
    all.visit::<Failure>();
    all.visit::<Mode>();
    all.visit::<Context>();
    all.visit::<Question>();
    all.visit::<Answers>();
    all.visit::<FindingInfo>();
    all.visit::<Layer>();
    all.visit::<Export>();
    let mut expected = String::from(
        "// Generated from the crate's types by `INSTA_UPDATE=always cargo test --lib protocol`.\n",
    );
    expected.extend(all.found.values().map(|(_, text)| format!("\n{}", text.replace(" \n", "\n"))));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../www/src/engine/wire.ts");
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(&path, &expected).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().lines().eq(expected.lines());
    assert!(is_current, "wire.ts is stale: its first line says how to generate it");
}
