//! Sums the calls up.

use super::calls::{Calls, field};
use crate::base::{Result, limits};
use crate::store::Column;
use std::rc::Rc;

/// A releasing call is suspect if RSS rises by more than this inside it.
const DESTROY_GROWTH_BYTES: i64 = 100 << 10;

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub calls: i64,
    pub bytes: i64,
}

impl Sum {
    fn add(&mut self, bytes: i64) {
        self.calls += 1;
        self.bytes += bytes;
    }
}

/// The RSS change inside some rows for each call that they name, as its id: the greatest first,
/// then by name.
pub fn sums_by_api(calls: &Calls, rows: impl Iterator<Item = usize>) -> Vec<(usize, Sum)> {
    let mut sums = vec![Sum::default(); calls.apis.len()];
    rows.for_each(|row| {
        sums[calls.api_ids.get(row) as usize].add(calls.get(field::RSS_DELTA, row))
    });
    let mut sums: Vec<(usize, Sum)> =
        sums.into_iter().enumerate().filter(|(_, sum)| sum.calls > 0).collect();
    sums.sort_unstable_by_key(|&(id, sum)| (-sum.bytes, &calls.apis[id].name));
    sums
}

/// Releasing calls in which RSS rose.
#[derive(Default)]
pub struct DestroyGrowth {
    pub rows: Vec<usize>,
    pub total: Sum,
    /// The total after each row of the file.
    pub cumulative: Rc<Column>,
    /// What `plot_resource_tracker.py` calls leaks: it takes deltas as written, and overlooks
    /// `zeMemFreeExt`.
    pub legacy: Sum,
    pub overlooked_calls: i64,
}

impl DestroyGrowth {
    fn of(calls: &Calls) -> Self {
        let (mut growth, mut cumulative) = (Self::default(), Column::default());
        for row in 0..calls.len() {
            growth.consider(calls, row);
            cumulative.push(growth.total.bytes);
        }
        Self { cumulative: cumulative.into(), ..growth }
    }

    #[inline(never)]
    fn consider(&mut self, calls: &Calls, row: usize) {
        let change = calls.get(field::RSS_DELTA, row);
        let written = if calls.has_signs { change } else { change.abs() };
        if written <= DESTROY_GROWTH_BYTES || !calls.api(row).effect.is_release() {
            return;
        }
        if calls.api(row).name.eq_ignore_ascii_case("zeMemFreeExt") {
            self.overlooked_calls += i64::from(change > 0);
        } else {
            self.legacy.add(written);
        }
        if change > 0 {
            self.total.add(change);
            self.rows.push(row);
        }
    }
}

pub struct Summary {
    pub calls: Rc<Calls>,
    pub by_api: Vec<(usize, Sum)>,
    pub growth: DestroyGrowth,
    pub growth_by_api: Vec<(usize, Sum)>,
    pub live_handles: i64,
}

impl Summary {
    pub fn of(calls: Calls) -> Result<Self> {
        let growth = DestroyGrowth::of(&calls);
        let live_handles =
            field::HANDLES.map(|counter| calls.last(counter)).try_fold(0, i64::checked_add);
        Ok(Self {
            by_api: sums_by_api(&calls, 0..calls.len()),
            growth_by_api: sums_by_api(&calls, growth.rows.iter().copied()),
            growth,
            live_handles: limits::checked(live_handles, "counters")?,
            calls: Rc::new(calls),
        })
    }
}
