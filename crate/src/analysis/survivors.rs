//! The allocations that were born in a range and outlived it, by type, size and age.

use crate::base::TimeRange;
use crate::model::Ledger;
use rustc_hash::FxHashMap;
use std::ops::Range;

const AGE_BANDS: i64 = 5;
const BATCH: usize = 1 << 14;

/// Blocks and bytes at the range's end, then at the trace's. They cannot overflow: the ledger has checked the sum of all sizes.
pub type Counts = [i64; 4];
/// By owner and size.
pub type Groups = FxHashMap<(u32, i64), Counts>;

pub fn add(sum: &mut Counts, part: &Counts) {
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
}

pub struct Survivors {
    pub by_size: Groups,
    /// Youngest first, by age at the range's end. Empty if nothing survived.
    pub by_age: Vec<(Range<i64>, Counts)>,
}

impl Survivors {
    pub fn of(ledger: &Ledger, range: TimeRange) -> Self {
        let after = ledger.events_in(range).end;
        let (mut by_size, mut by_age) = (Groups::default(), Vec::new());
        for ages in age_bands(range) {
            let births = TimeRange { begin: range.end - ages.end + 1, end: range.end - ages.start };
            let (born, mut counts) = (ledger.events_in(births), Counts::default());
            for start in born.clone().step_by(BATCH) {
                let batch = start..(start + BATCH).min(born.end);
                add(&mut counts, &gather(ledger, batch, after, &mut by_size));
            }
            by_age.push((ages, counts));
        }
        if by_size.is_empty() {
            by_age.clear();
        }
        Self { by_size, by_age }
    }

    pub fn by_owner(&self) -> FxHashMap<u32, Counts> {
        let mut owners = FxHashMap::<u32, Counts>::default();
        for ((owner, _), counts) in &self.by_size {
            add(owners.entry(*owner).or_default(), counts);
        }
        owners
    }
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
