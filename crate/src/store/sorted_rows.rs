//! Sorts nearly sorted rows stably into columns while they arrive.

use super::Column;

/// Rows wait here until no later row is likely to belong before them.
const WAITING_ROWS: usize = 2048;
const INSERTION_REACH: usize = 24;

/// Rows of `N` integers, the first being the time.
pub struct SortedRows<const N: usize> {
    columns: [Column; N],
    packed_through: i64,
    waiting: Vec<[i64; N]>,
    waiting_is_sorted: bool,
    /// Rows that came after their place had been packed.
    overdue: Vec<[i64; N]>,
}

impl<const N: usize> Default for SortedRows<N> {
    fn default() -> Self {
        Self {
            columns: std::array::from_fn(|_| Column::default()),
            packed_through: i64::MIN,
            waiting: Vec::new(),
            waiting_is_sorted: true,
            overdue: Vec::new(),
        }
    }
}

impl<const N: usize> SortedRows<N> {
    #[inline(always)]
    pub fn push(&mut self, row: [i64; N]) {
        if self.waiting.last().is_none_or(|last| last[0] <= row[0]) {
            self.waiting.push(row);
        } else {
            self.push_late(row);
        }
        if self.waiting.len() == WAITING_ROWS {
            self.pack(WAITING_ROWS * 3 / 4);
        }
    }

    #[inline(never)]
    fn push_late(&mut self, row: [i64; N]) {
        if row[0] < self.packed_through {
            return self.overdue.push(row);
        }
        match self
            .waiting
            .iter()
            .rev()
            .take(INSERTION_REACH)
            .position(|earlier| earlier[0] <= row[0])
        {
            Some(steps_back) if self.waiting_is_sorted => {
                self.waiting.insert(self.waiting.len() - steps_back, row)
            }
            _ => {
                self.waiting.push(row);
                self.waiting_is_sorted = false;
            }
        }
    }

    #[inline(never)]
    fn pack(&mut self, count: usize) {
        if !std::mem::replace(&mut self.waiting_is_sorted, true) {
            self.waiting.sort_by_key(|row| row[0]);
        }
        let rows = &self.waiting[..count];
        let mut values = [0; WAITING_ROWS];
        for (field, column) in self.columns.iter_mut().enumerate() {
            for (value, row) in values.iter_mut().zip(rows) {
                *value = row[field];
            }
            column.extend(&values[..count]);
        }
        self.packed_through = rows.last().map_or(self.packed_through, |row| row[0]);
        self.waiting.drain(..count);
    }

    pub fn earliest(&self) -> Option<i64> {
        self.waiting
            .iter()
            .chain(&self.overdue)
            .map(|row| row[0])
            .chain(self.columns[0].first())
            .min()
    }

    /// The columns in time order, with times counted from `origin`. Equal times keep their order of
    /// arrival.
    pub fn finish(mut self, origin: i64) -> [Column; N] {
        self.pack(self.waiting.len());
        let mut columns = self.columns;
        if !self.overdue.is_empty() {
            self.overdue.sort_by_key(|row| row[0]);
            let places: Vec<usize> =
                self.overdue.iter().map(|row| columns[0].count_through(row[0])).collect();
            for (field, column) in columns.iter_mut().enumerate() {
                *column = merge(
                    column,
                    places.iter().zip(&self.overdue).map(|(&place, row)| (place, row[field])),
                );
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
