//! Sorts nearly sorted rows stably while they arrive.

/// The most rows that are released at once.
pub const BATCH: usize = 1024;
/// This many rows stay behind, so that a later row can still take its place before them.
const HELD_BACK: usize = 512;
const INSERTION_REACH: usize = 24;

/// Rows of `N` integers, the first being the time.
pub struct Reorder<const N: usize> {
    waiting: Vec<[i64; N]>,
    waiting_is_sorted: bool,
    first_released: Option<i64>,
    released_through: i64,
    /// Rows that came after their place had been released.
    overdue: Vec<[i64; N]>,
}

impl<const N: usize> Default for Reorder<N> {
    fn default() -> Self {
        Self {
            waiting: Vec::new(),
            waiting_is_sorted: true,
            first_released: None,
            released_through: i64::MIN,
            overdue: Vec::new(),
        }
    }
}

impl<const N: usize> Reorder<N> {
    /// Gives whether a batch is due for [`Reorder::release`].
    #[inline(always)]
    #[must_use]
    pub fn push(&mut self, row: [i64; N]) -> bool {
        if self.waiting.last().is_none_or(|last| last[0] <= row[0]) {
            self.waiting.push(row);
        } else {
            self.push_late(row);
        }
        self.waiting.len() == BATCH + HELD_BACK
    }

    #[inline(never)]
    fn push_late(&mut self, row: [i64; N]) {
        if row[0] < self.released_through {
            return self.overdue.push(row);
        }
        let mut latest = self.waiting.iter().rev().take(INSERTION_REACH);
        match latest.position(|earlier| earlier[0] <= row[0]) {
            Some(steps_back) if self.waiting_is_sorted => {
                self.waiting.insert(self.waiting.len() - steps_back, row)
            }
            _ => {
                self.waiting.push(row);
                self.waiting_is_sorted = false;
            }
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Hands the earliest rows over, as columns.
    #[inline(never)]
    pub fn release(&mut self, take: impl FnOnce([&[i64]; N])) {
        if !std::mem::replace(&mut self.waiting_is_sorted, true) {
            self.waiting.sort_by_key(|row| row[0]);
        }
        let count = self.waiting.len().min(BATCH);
        let rows = &self.waiting[..count];
        let mut columns = [[0; BATCH]; N];
        for (field, column) in columns.iter_mut().enumerate() {
            for (value, row) in column.iter_mut().zip(rows) {
                *value = row[field];
            }
        }
        take(columns.each_ref().map(|column| &column[..count]));
        self.first_released = self.first_released.or(rows.first().map(|row| row[0]));
        self.released_through = rows.last().map_or(self.released_through, |row| row[0]);
        self.waiting.drain(..count);
    }

    pub fn earliest(&self) -> Option<i64> {
        let held = self.waiting.iter().chain(&self.overdue);
        held.map(|row| row[0]).chain(self.first_released).min()
    }

    /// In time order. Each belongs after the released rows of its own time, and before the last.
    pub fn into_overdue(mut self) -> Vec<[i64; N]> {
        self.overdue.sort_by_key(|row| row[0]);
        self.overdue
    }
}
