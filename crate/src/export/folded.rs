//! Folded stacks, which flamegraph.pl, speedscope and most other flame graph tools read.

use crate::base::{Result, TimeRange, limits, printable, refuse};
use crate::present::Presentation;
use std::collections::BTreeMap;

/// A line for each stack of the chosen selection and range: its functions from the outermost in,
/// joined by `;`, then a blank and its bytes or its count. Stacks that shrank are left out.
pub fn text(traces: &[&Presentation]) -> Result<String> {
    let only = traces.first().filter(|_| traces.len() == 1);
    let Some((presentation, analysis)) =
        only.and_then(|it| Some((it, it.assessment.stacks.as_ref()?)))
    else {
        refuse!(Usage: "folded stacks need a single trace that has call stacks");
    };
    let range = presentation.settings.range.unwrap_or(TimeRange::ALL);
    // Stacks that differ only in their lines have the same names.
    let mut sizes = BTreeMap::<Vec<&str>, i64>::new();
    let mut written = 0;
    for &(stack, weight) in &analysis.weigh(analysis.selection, range).by_stack {
        let frames = analysis.stacks().walk(stack);
        let mut names: Vec<&str> = frames.map(|it| &**analysis.index.frame_name(it)).collect();
        names.reverse();
        written += names.len();
        limits::check_count(written, limits::FOLDED_FRAMES, "frames to write", "Select a range")?;
        let size = sizes.entry(names).or_default();
        *size = size.saturating_add(analysis.profile.measures.size(weight));
    }
    let mut text = String::new();
    for (names, size) in sizes.into_iter().filter(|(_, size)| *size > 0) {
        // Rust's array types hold the separator.
        let names: Vec<String> = names.iter().map(|it| printable(it).replace(';', ",")).collect();
        let stack = if names.is_empty() { "(no stack)".to_owned() } else { names.join(";") };
        text += &format!("{stack} {size}\n");
    }
    Ok(text)
}
