//! Collects rows in any order into columns in time order.

use super::{Column, Reorder};

/// Rows of `N` integers, the first being the time.
pub struct SortedRows<const N: usize> {
    rows: Reorder<N>,
    columns: [Column; N],
}

impl<const N: usize> Default for SortedRows<N> {
    fn default() -> Self {
        Self { rows: Reorder::default(), columns: std::array::from_fn(|_| Column::default()) }
    }
}

impl<const N: usize> SortedRows<N> {
    #[inline(always)]
    pub fn push(&mut self, row: [i64; N]) {
        if self.rows.push(row) {
            self.pack();
        }
    }

    #[inline(never)]
    fn pack(&mut self) {
        self.rows.release(|batch| {
            self.columns.iter_mut().zip(batch).for_each(|(column, values)| column.extend(values));
        });
    }

    pub fn earliest(&self) -> Option<i64> {
        self.rows.earliest()
    }

    /// The columns in time order, with times counted from `origin`. Equal times keep their order of
    /// arrival.
    pub fn finish(mut self, origin: i64) -> [Column; N] {
        while self.rows.is_waiting() {
            self.pack();
        }
        let (mut columns, overdue) = (self.columns, self.rows.into_overdue());
        if !overdue.is_empty() {
            let places: Vec<usize> =
                overdue.iter().map(|row| columns[0].count_through(row[0])).collect();
            for (field, column) in columns.iter_mut().enumerate() {
                let values = overdue.iter().map(|row| row[field]);
                *column = merge(column, places.iter().copied().zip(values));
            }
        }
        columns[0].rebase(origin);
        columns
    }
}

fn merge(column: &Column, insertions: impl Iterator<Item = (usize, i64)>) -> Column {
    let mut merged = Column::default();
    let mut copied = 0;
    for (place, value) in insertions {
        (copied..place).for_each(|index| merged.push(column.get(index)));
        merged.push(value);
        copied = place;
    }
    (copied..column.len()).for_each(|index| merged.push(column.get(index)));
    merged
}

#[cfg(test)]
mod tests;
