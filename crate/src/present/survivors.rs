//! The tables of the allocations that were born in a range and outlived it.

use crate::analysis::survivors::{Counts, Survivors};
use crate::base::{Cell, TimeRange, Unit, row, sorted_by};
use crate::model::{Heading, Ledger, Rows, Table};
use std::ops::Range;
use std::rc::Rc;

const COUNTS: [Heading; 4] = [
    Heading("count", "Blocks", Unit::Count),
    Heading("bytes", "Total", Unit::Bytes),
    Heading("end_count", "Blocks at the trace's end", Unit::Count),
    Heading("end_bytes", "Total at the trace's end", Unit::Bytes),
];

pub fn tables(ledger: &Rc<Ledger>, range: TimeRange) -> [Table; 3] {
    let survivors = Survivors::of(ledger, range);
    let ages: Vec<_> = survivors.by_age.iter().map(age_row).collect();
    let owners = survivors.by_owner();
    let name = |owner: u32| &ledger.accounts[owner as usize].name;
    let types =
        owners.iter().map(|(&owner, &counts)| counted_row(name(owner).clone().into(), counts));
    let mut names: Vec<&str> = owners.keys().map(|&owner| &**name(owner)).collect();
    names.sort_unstable();
    let sizes = sorted_by(
        survivors.by_size.into_iter().collect(),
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

fn age_row((ages, counts): &(Range<i64>, Counts)) -> Vec<Cell> {
    let [youngest, oldest] = [ages.start, ages.end - 1].map(|age| Unit::Ns.format(age as f64));
    let words =
        if ages.start == 0 { format!("up to {oldest}") } else { format!("{youngest} to {oldest}") };
    counted_row(Cell::worded(ages.end - 1, words), *counts)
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
