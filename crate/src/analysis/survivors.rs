//! The allocations that were born in a range and outlived it, by type, size and age.

use crate::base::{Cell, TimeRange, Unit, row, sorted_by};
use crate::model::{Heading, Ledger, Rows, Table};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

const AGE_BANDS: i64 = 5;
const BATCH: usize = 1 << 14;

const COUNTS: [Heading; 4] = [
    Heading("count", "Blocks", Unit::Count),
    Heading("bytes", "Total", Unit::Bytes),
    Heading("end_count", "Blocks at the trace's end", Unit::Count),
    Heading("end_bytes", "Total at the trace's end", Unit::Bytes),
];

/// The figures of [`COUNTS`]. They cannot overflow: the ledger has checked the sum of all sizes.
type Counts = [i64; 4];
/// By owner and size.
type Groups = FxHashMap<(u32, i64), Counts>;

fn add(sum: &mut Counts, part: &Counts) {
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
}

pub fn tables(ledger: &Rc<Ledger>, range: TimeRange) -> [Table; 3] {
    let after = ledger.events_in(range).end;
    let (mut groups, mut ages) = (Groups::default(), Vec::new());
    for band in age_bands(range) {
        let born = ledger
            .events_in(TimeRange { begin: range.end - band.end + 1, end: range.end - band.start });
        let mut counts = Counts::default();
        for start in born.clone().step_by(BATCH) {
            add(
                &mut counts,
                &gather(ledger, start..(start + BATCH).min(born.end), after, &mut groups),
            );
        }
        let [youngest, oldest] = [band.start, band.end - 1].map(|age| Unit::Ns.format(age as f64));
        let words = if band.start == 0 {
            format!("up to {oldest}")
        } else {
            format!("{youngest} to {oldest}")
        };
        ages.push(counted_row(Cell::worded(band.end - 1, words), counts));
    }
    if groups.is_empty() {
        ages.clear();
    }
    let mut owners = FxHashMap::<u32, Counts>::default();
    groups.iter().for_each(|((owner, _), counts)| add(owners.entry(*owner).or_default(), counts));
    let name = |owner: u32| &ledger.accounts[owner as usize].name;
    let types =
        owners.iter().map(|(&owner, &counts)| counted_row(name(owner).clone().into(), counts));
    let mut names: Vec<&str> = owners.keys().map(|&owner| &**name(owner)).collect();
    names.sort_unstable();
    let sizes = sorted_by(
        groups.into_iter().collect(),
        |&((owner, size), counts): &((u32, i64), Counts)| {
            [-counts[1], names.partition_point(|other| *other < &**name(owner)) as i64, size]
        },
    );

    let owner = Heading("type", ledger.owner_noun, Unit::Text);
    let headings = |first: &[Heading]| [first, &COUNTS].concat();
    let by_size = headings(&[owner, Heading("size", "Size", Unit::Bytes)]);
    let by_age = headings(&[Heading("max_age_ns", "Age", Unit::Text)]);
    [
        Table::new("survivors", "Survivors", &headings(&[owner]), Table::rank(types.collect(), 2, &[0]))
            .about("Blocks that were allocated in the range and were still live at its end, and at the trace's.")
            .bars("bytes"),
        Table::new("survivor_sizes", "Survivors by size", &by_size, Sizes { ledger: ledger.clone(), rows: sizes }),
        Table::new("survivor_ages", "Survivors by age", &by_age, ages)
            .about("Age at the range's end. A working set is young; a steady leak has blocks of every age.")
            .bars("bytes"),
    ]
}

/// Equal parts of the ages that a block born in `range` can have at its end, youngest first.
fn age_bands(range: TimeRange) -> impl Iterator<Item = Range<i64>> {
    let ages = i128::from(range.end) - i128::from(range.begin) + 1;
    let edge = move |band: i64| (ages.max(0) * i128::from(band) / i128::from(AGE_BANDS)) as i64;
    (0..AGE_BANDS).map(move |band| edge(band)..edge(band + 1)).filter(|band| !band.is_empty())
}

/// Adds the survivors among the events `born` to their groups, and gives their sum.
#[inline(never)]
fn gather(ledger: &Ledger, born: Range<usize>, after: usize, groups: &mut Groups) -> Counts {
    let mut sum = Counts::default();
    let ends_run = after == ledger.event_count();
    let passes = [(after, [1, i64::from(ends_run)]), (ledger.event_count(), [0, 1])];
    for &(after, [at_range, at_end]) in &passes[..if ends_run { 1 } else { 2 }] {
        for block in ledger.survivors(born.clone(), after) {
            let counts = [at_range, at_range * block.size, at_end, at_end * block.size];
            add(groups.entry((block.owner, block.size)).or_default(), &counts);
            add(&mut sum, &counts);
        }
    }
    sum
}

fn counted_row(name: Cell, [count, bytes, end_count, end_bytes]: Counts) -> Vec<Cell> {
    row![name, count, bytes, end_count, end_bytes]
}

/// A heap can have a million distinct sizes, so their cells are made on demand.
struct Sizes {
    ledger: Rc<Ledger>,
    rows: Vec<((u32, i64), Counts)>,
}

impl Rows for Sizes {
    fn count(&self) -> usize {
        self.rows.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        let ((owner, size), counts) = self.rows[row];
        match column {
            0 => self.ledger.accounts[owner as usize].name.clone().into(),
            1 => size.into(),
            _ => counts[column - 2].into(),
        }
    }
}

#[cfg(test)]
mod tests;
