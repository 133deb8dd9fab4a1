//! The climbs and falls of a floor: a collector's sawtooth, batches, a daily load.

use super::floor::Floor;
use super::stats::{changes, greatest, least, median, nth_greatest};

/// Two troughs lie on a line whatever they are.
const MIN_TROUGHS: usize = 3;
/// With this many regular teeth, the troughs say all that there is to say about the floor.
const MIN_SAWTOOTH: usize = 5;
/// Fewer lows of a level that merely wanders can line up by chance.
const MANY_TROUGHS: usize = 12;
/// A collection takes at most this share of the time that the climb before it took.
const MAX_FALL_SHARE: f64 = 0.25;
/// Halfway through its time, a climb has gained less than this share. A recovery from a dip has
/// gained more.
const MAX_GAIN_HALFWAY: f64 = 0.75;
/// The search for the height of the teeth comes down by this factor, to a thousandth of the range.
const SEARCH_FACTOR: f64 = 0.75;
const SEARCH_ROUNDS: i32 = 24;

/// Indexes into a floor.
#[derive(Clone, Copy)]
pub struct Tooth {
    pub foot: usize,
    pub peak: usize,
    pub trough: usize,
}

impl Tooth {
    pub fn fall(self, floor: &Floor) -> f64 {
        floor.levels[self.peak] - floor.levels[self.trough]
    }

    pub fn climb(self, floor: &Floor) -> f64 {
        floor.levels[self.peak] - floor.levels[self.foot]
    }
}

/// Each fall by more than `height`, with the climb before it. Smaller moves are passed over.
pub fn teeth(floor: &Floor, height: f64) -> Vec<Tooth> {
    let levels = &floor.levels;
    let (mut teeth, mut foot, mut peak, mut trough) = (Vec::new(), 0, 0, None);
    for (index, &level) in levels.iter().enumerate() {
        match trough {
            None if levels[peak] - level > height => trough = Some(index),
            None if level < levels[foot] => (foot, peak) = (index, index),
            None if level > levels[peak] => peak = index,
            Some(low) if level < levels[low] => trough = Some(index),
            Some(low) if level - levels[low] > height => {
                teeth.push(Tooth { foot, peak, trough: low });
                (foot, peak, trough) = (low, index, None);
            }
            _ => {}
        }
    }
    teeth.extend(trough.map(|trough| Tooth { foot, peak, trough }));
    teeth
}

/// The size of the greatest fall, of the second greatest for rank 1, and so on; or zero.
pub fn nth_fall(floor: &Floor, rank: usize) -> f64 {
    let range = greatest(&floor.levels) - least(&floor.levels);
    let heights = (1..=SEARCH_ROUNDS).map(|round| range * SEARCH_FACTOR.powi(round));
    let found = heights.map(|height| teeth(floor, height)).find(|teeth| teeth.len() > rank);
    nth_greatest(found.iter().flatten().map(|tooth| tooth.fall(floor)).collect(), rank)
}

/// The height of falls that recur. The two greatest may be a start-up and a shutdown.
pub fn tooth_height(floor: &Floor) -> f64 {
    nth_fall(floor, 2)
}

/// The bottoms of teeth that go on through the run.
pub struct Troughs {
    pub floor: Floor,
    pub height: f64,
    /// The usual time from one to the next.
    pub period: f64,
    /// Slow climbs and sudden falls, at regular times up to the end.
    pub is_sawtooth: bool,
}

impl Troughs {
    pub fn of(slices: &Floor) -> Option<Self> {
        let height = Some(tooth_height(slices)).filter(|height| *height > 0.0)?;
        let teeth = teeth(slices, height / 2.0);
        let mut floor: Floor = teeth.iter().map(|tooth| slices.point(tooth.trough)).collect();
        // The run may end in the middle of a fall.
        if let [.., before, last] = teeth[..]
            && teeth.len() > MIN_TROUGHS
            && last.trough + 1 == slices.len()
            && slices.last().1 > slices.levels[before.trough]
        {
            floor = floor.part(0..floor.len() - 1);
        }
        if floor.len() < MIN_TROUGHS {
            return None;
        }
        let gaps = changes(&floor.times.iter().map(|&time| time as f64).collect::<Vec<_>>());
        let (run, since_last) = (slices.duration(), (slices.last().0 - floor.last().0) as f64);
        let (period, longest) = (median(gaps.iter().copied()), greatest(&gaps));
        let has_hole = floor.len() > MIN_TROUGHS && longest > run / 3.0;
        let covers_run = floor.duration() >= run / 2.0 && since_last <= run / 3.0 && !has_hole;

        let gain_halfway = median(teeth.iter().map(|tooth| {
            let halfway = slices.levels[tooth.foot.midpoint(tooth.peak)];
            (halfway - slices.levels[tooth.foot]) / tooth.climb(slices).max(f64::MIN_POSITIVE)
        }));
        let fall_share = median(teeth.iter().map(|tooth| {
            (tooth.trough - tooth.peak) as f64 / (tooth.peak - tooth.foot).max(1) as f64
        }));
        let is_regular = since_last.max(longest) <= 2.0 * period;
        let is_sawtooth = floor.len() >= MIN_SAWTOOTH
            && gain_halfway < MAX_GAIN_HALFWAY
            && fall_share <= MAX_FALL_SHARE
            && is_regular;
        let are_teeth = is_regular || fall_share <= MAX_FALL_SHARE || floor.len() >= MANY_TROUGHS;
        (covers_run && are_teeth).then(|| Self {
            floor: floor.windows(),
            height,
            period,
            is_sawtooth,
        })
    }

    /// The troughs move by less than a tooth.
    pub fn is_dwarfed(&self) -> bool {
        greatest(&self.floor.levels) - least(&self.floor.levels) < self.height
    }
}
