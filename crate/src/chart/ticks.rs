//! Round ticks and their labels.

use crate::base::{TimeRange, Unit, utc};

const SECOND: i64 = 1_000_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// 1, 2 or 5 times a power of ten.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|step| *step >= least)
        .unwrap_or(10.0 * power)
}

fn decimals_for(step: f64) -> usize {
    (-(step.log10() + 1e-9).floor()).clamp(0.0, 12.0) as usize
}

/// About `most` ticks at most between `low` and `high`, all in one multiple of the unit.
pub fn value_ticks(unit: Unit, low: f64, high: f64, most: i32) -> Vec<(f64, String)> {
    let multiple = unit.scale(low.abs().max(high.abs()));
    let smallest = if matches!(unit, Unit::Percent | Unit::Number) {
        f64::MIN_POSITIVE
    } else {
        1.0 / multiple.0
    };
    let step = round_step(((high - low) / multiple.0 / f64::from(most.max(1))).max(smallest));
    let first = (low / multiple.0 / step).ceil();
    let values = (0..=most)
        .map(|index| (first + f64::from(index)) * step * multiple.0)
        .filter(|value| *value <= high);
    let label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if value.abs() / multiple.0 >= 1e9 => format!("{value:.2e}"),
        _ if unit == Unit::Pages => Unit::Count.format(value),
        _ => unit.format_scaled(value, multiple, decimals_for(step)),
    };
    values.map(|value| (value, label(value))).collect()
}

fn time_step(least: f64) -> i64 {
    let sexagesimal = [SECOND, MINUTE]
        .into_iter()
        .flat_map(|unit| [1, 2, 5, 10, 15, 30].map(|count| count * unit));
    match sexagesimal
        .chain([1, 2, 3, 6, 12].map(|count| count * HOUR))
        .find(|step| *step as f64 >= least)
    {
        Some(SECOND) => round_step(least.max(1.0)).round() as i64,
        Some(step) => step,
        None => (round_step((least / DAY as f64).max(1.0)) as i64).saturating_mul(DAY),
    }
}

/// With an `epoch`, the time of time zero, the ticks are round and labelled in UTC.
pub fn time_ticks(range: TimeRange, most: i32, epoch: Option<i64>) -> Vec<(i64, String)> {
    let step = time_step((range.end - range.begin) as f64 / f64::from(most.max(1)));
    let phase = (epoch.unwrap_or(0).rem_euclid(step) + range.begin.rem_euclid(step)) % step;
    let times = std::iter::successors(range.begin.checked_add((step - phase) % step), |time| {
        time.checked_add(step)
    });
    let label = |time: i64| match epoch {
        Some(epoch) if step >= DAY => utc(epoch, time, "%Y-%m-%d"),
        Some(epoch) if step >= MINUTE => utc(epoch, time, "%H:%M"),
        Some(epoch) => utc(epoch, time, "%H:%M:%S") + &fraction(epoch.saturating_add(time), step),
        None => elapsed(time, range.end, step),
    };
    times.take_while(|time| *time <= range.end).map(|time| (time, label(time))).collect()
}

/// A time from time zero, in the style of an axis that ends at `end`, with the digits that `step`
/// needs.
pub fn elapsed(time: i64, end: i64, step: i64) -> String {
    let multiple = Unit::Time.scale(end as f64);
    if end < 2 * MINUTE || step % multiple.0 as i64 == 0 {
        return Unit::Time.format_scaled(
            time as f64,
            multiple,
            decimals_for(step as f64 / multiple.0),
        );
    }
    format!(
        "{}:{:02}:{:02}{}",
        time / HOUR,
        time % HOUR / MINUTE,
        time % MINUTE / SECOND,
        fraction(time, step)
    )
}

fn fraction(time: i64, step: i64) -> String {
    match decimals_for(step as f64 / SECOND as f64).min(9) {
        0 => String::new(),
        decimals => format!(".{:09}", time.rem_euclid(SECOND))[..=decimals].to_owned(),
    }
}

#[cfg(test)]
mod tests;
