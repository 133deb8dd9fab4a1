//! Robust figures on short lists of levels.

use std::f64::consts::SQRT_2;

/// The standard deviation of normal noise, over its median absolute deviation.
pub const MEDIAN_TO_DEVIATION: f64 = 1.4826;

pub fn changes(levels: &[f64]) -> Vec<f64> {
    levels.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

pub fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

pub fn greatest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// The index of the first greatest value.
pub fn index_of_greatest(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// Counting from 0; zero if there are too few.
pub fn nth_greatest(mut values: Vec<f64>, rank: usize) -> f64 {
    if rank >= values.len() {
        return 0.0;
    }
    *values.select_nth_unstable_by(rank, |left, right| right.total_cmp(left)).1
}

/// Zero if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    match values.len() {
        0 => 0.0,
        count => values[count / 2].midpoint(values[(count - 1) / 2]),
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn root_mean_square(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(|value| value * value).sum::<f64>() / count).sqrt()
}

/// The noise from one level to the next, as a standard deviation that trends, steps and bursts do
/// not inflate.
pub fn jitter(levels: &[f64]) -> f64 {
    let changes = changes(levels);
    let usual = median(changes.iter().copied());
    MEDIAN_TO_DEVIATION / SQRT_2 * median(changes.iter().map(|change| (change - usual).abs()))
}

/// The closest list that never falls: isotonic regression, by pooling adjacent violators.
pub fn isotonic(levels: &[f64]) -> Vec<f64> {
    let mut pools = Vec::<(f64, usize)>::new();
    for &level in levels {
        let (mut mean, mut count) = (level, 1);
        while let Some((earlier, size)) = pools.pop_if(|(earlier, _)| *earlier > mean) {
            mean += (earlier - mean) * size as f64 / (size + count) as f64;
            count += size;
        }
        pools.push((mean, count));
    }
    pools.into_iter().flat_map(|(mean, count)| std::iter::repeat_n(mean, count)).collect()
}

/// A least-squares line, and how sure it is that the line rises.
pub struct Regression {
    pub slope: f64,
    /// The standard deviation about the line.
    pub scatter: f64,
    /// The slope's one-sided significance, in standard deviations of a normal distribution.
    pub z: f64,
}

impl Regression {
    /// A smooth curve about the line is no noise, so correlation never leaves fewer points than
    /// this.
    const MIN_INDEPENDENT: f64 = 6.0;

    /// `None` unless it rises. It needs three points.
    pub fn rising(times: &[i64], levels: &[f64]) -> Option<Self> {
        let times: Vec<f64> = times.iter().map(|time| (time - times[0]) as f64).collect();
        let (mean_time, mean_level, count) = (mean(&times), mean(levels), levels.len() as f64);
        let centred = || times.iter().zip(levels).map(|(t, v)| (t - mean_time, v - mean_level));
        let spread: f64 = centred().map(|(time, _)| time * time).sum();
        let slope = centred().map(|(time, level)| time * level).sum::<f64>() / spread;
        if !(slope > 0.0 && count >= 3.0) {
            return None;
        }
        let residuals: Vec<f64> = centred().map(|(time, level)| level - slope * time).collect();
        let unexplained = residuals.iter().map(|it| it * it).sum::<f64>().max(f64::MIN_POSITIVE);

        // A level that wanders gives fewer independent points than it has windows.
        let lagged: f64 = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum();
        let correlation = (lagged / unexplained).max(0.0);
        let independent = count * (1.0 - correlation) / (1.0 + correlation);
        let freedom = independent.max(count.min(Self::MIN_INDEPENDENT)) - 2.0;

        // Wallace's approximation of Student's t distribution.
        let explained = slope * slope * spread;
        let z = (freedom * (explained / unexplained).ln_1p()).sqrt() * (8.0 * freedom + 1.0)
            / (8.0 * freedom + 3.0);
        Some(Self { slope, scatter: (unexplained / count).sqrt(), z })
    }
}

/// The significance, as in [`Regression::z`], of levels that each lie above the last: by chance,
/// one order in `n!` does that.
pub fn z_of_order(levels: &[f64]) -> f64 {
    match levels.len() {
        _ if !levels.is_sorted_by(|earlier, later| earlier < later) => 0.0,
        ..4 => 0.0,
        4 => 1.73,
        5 => 2.39,
        _ => 2.99,
    }
}
