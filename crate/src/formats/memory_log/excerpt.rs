//! Picks the lines that show what was taken.

use super::source::Spot;
use super::writers::Strand;
use crate::model::{SourceLine, Taken};
use std::collections::BTreeMap;

const MAX_LINES: usize = 8;

/// `strands` come with those that are judged first.
pub fn of<'a>(
    strands: impl Iterator<Item = &'a Strand> + Clone,
    is_stamped: bool,
) -> Vec<SourceLine> {
    let mut lines = BTreeMap::<(u64, &str), Vec<_>>::new();
    // Each series' first line comes before any one's second.
    let examples = [0, 1]
        .into_iter()
        .flat_map(|nth| strands.clone().filter_map(move |it| Some((it, it.examples.get(nth)?))));
    for (strand, example) in examples {
        let time = example.time.as_ref().filter(|_| is_stamped).map(|spot| (spot, Taken::Time));
        for (Spot { line, range }, taken) in
            time.into_iter().chain([(&example.value, Taken::Value(strand.quantity.name.clone()))])
        {
            let key = (line.number, &*line.text);
            if lines.len() < MAX_LINES || lines.contains_key(&key) {
                lines.entry(key).or_default().push((range.clone(), taken));
            }
        }
    }
    lines.into_iter().map(|((number, text), marks)| SourceLine::new(number, text, marks)).collect()
}
