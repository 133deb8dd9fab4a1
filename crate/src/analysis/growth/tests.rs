//! Seeded runs of known shapes, varied in length, noise and rate.

use super::*;
use crate::base::MIB;
use crate::model::Harm;
use crate::model::metrics::{HEAP_IN_USE, RESIDENT};
use crate::store::PointsBuilder;
use fastrand::Rng;

const SECOND: i64 = 1_000_000_000;

fn series_of(mebibytes: impl IntoIterator<Item = f64>) -> Series {
    let mut points = PointsBuilder::default();
    mebibytes
        .into_iter()
        .zip(0..)
        .for_each(|(level, second)| points.push(second * SECOND, (level * MIB) as i64));
    Series::new(RESIDENT, points.finish(0))
}

fn verdict_of(series: &Series, warm_up_ns: Option<i64>) -> Verdict {
    judge(series, series.points.times().last().unwrap(), warm_up_ns).unwrap()
}

/// 1,000 seconds of a level in MiB, given by the share of the run that has passed.
fn run_of(level: impl Fn(f64) -> f64) -> Series {
    series_of((0..1_000).map(|second| level(f64::from(second) / 1e3)))
}

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(random.f64())
}

const HEALTHY: [&str; 10] = [
    "flat",
    "warm-up",
    "cache",
    "sawtooth",
    "spikes",
    "bursts",
    "step",
    "two steps",
    "shutdown",
    "wander",
];
const LEAKY: [&str; 10] = [
    "steady", "warm-up", "late", "sawtooth", "spikes", "bursts", "step", "stairs", "shutdown",
    "wander",
];

/// A level of 20 to 2,000 MiB with up to 1% of noise; a leak adds 20% to 300% of it.
fn generate(shape: &str, leaks: bool, random: &mut Rng) -> Series {
    let count = between(random, 60.0, 5_000.0) as usize;
    let (base, noise) = (between(random, 20.0, 2_000.0), between(random, 0.0002, 0.01));
    let (size, leak) =
        (between(random, 0.1, 1.0), if leaks { between(random, 0.2, 3.0) } else { 0.0 });
    let (when, other, phase) = (0.1 + 0.85 * random.f64(), random.f64(), random.f64());
    let teeth = between(random, if leaks { 6.0 } else { 2.5 }, count as f64 / 8.0);
    let (stairs, settling) = (between(random, 5.0, 30.0), between(random, 0.01, 0.2));
    let (mut wander, mut burst_end) = (0.0, 0.0);
    series_of((0..count).map(|index| {
        let at = index as f64 / count as f64;
        let gauss = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let step = |when: f64| size * f64::from(at > when);
        let grown = match shape {
            "late" => ((at - 0.4 - 0.4 * other) / (0.6 - 0.4 * other)).max(0.0),
            "stairs" => (at * stairs + phase).floor() / stairs,
            _ => at,
        };
        let extra = match shape {
            "warm-up" => size * (1.0 - (-at / settling).exp()),
            "cache" => size * (at / (0.05 + 0.7 * other)).min(1.0),
            "sawtooth" => size * (at * teeth + phase).fract(),
            "spikes" => 3.0 * size * f64::from(random.f64() < 0.03),
            "bursts" => {
                if at > burst_end + 0.03 && random.f64() < 8.0 / count as f64 {
                    burst_end = at + 0.08 * random.f64();
                }
                size * f64::from(at < burst_end)
            }
            "step" => step(when),
            "two steps" => step(when) + step(other),
            "wander" => {
                let memory = (-50.0 / count as f64).exp();
                wander = wander * memory + gauss * (1.0 - memory * memory).sqrt();
                noise * wander
            }
            _ => 0.0,
        };
        let left = if shape == "shutdown" {
            ((1.0 - at) / (0.2 * other) * 2.0 - 1.0).clamp(0.05, 1.0)
        } else {
            1.0
        };
        base * ((1.0 + extra + leak * grown) * left + noise * gauss)
    }))
}

/// The shapes of the false alarms among 500 healthy runs, and of the misses among 500 that leak.
fn errors(seed: u64) -> [Vec<&'static str>; 2] {
    let mut random = Rng::with_seed(seed);
    [(HEALTHY, false), (LEAKY, true)].map(|(shapes, leaks)| {
        let mut grows =
            |shape| verdict_of(&generate(shape, leaks, &mut random), None).trend == Trend::Growing;
        shapes.into_iter().cycle().take(500).filter(|shape| grows(shape) != leaks).collect()
    })
}

#[test]
fn a_thousand_runs_give_at_most_1_percent_false_alarms_and_98_percent_of_leaks() {
    let [false_alarms, misses] = errors(6);
    assert!(
        false_alarms.len() <= 5 && misses.len() <= 10,
        "false alarms {false_alarms:?}, misses {misses:?}"
    );
}

#[test]
#[ignore = "measures the error rates in docs/growth.md"]
fn other_seeds_keep_to_the_error_rates() {
    let mut counts = std::collections::BTreeMap::new();
    for seed in 100..120 {
        let [false_alarms, misses] = errors(seed);
        println!("seed {seed}: {} false alarms, {} misses", false_alarms.len(), misses.len());
        false_alarms
            .iter()
            .for_each(|shape| *counts.entry(("false alarm", *shape)).or_insert(0) += 1);
        misses.iter().for_each(|shape| *counts.entry(("miss", *shape)).or_insert(0) += 1);
    }
    println!("{counts:?}");
    let total = |kind| {
        counts.iter().filter(|((each, _), _)| *each == kind).map(|(_, count)| count).sum::<i32>()
    };
    assert!(total("false alarm") <= 100 && total("miss") <= 200);
}

#[test]
fn each_way_of_not_growing_has_its_name() {
    let trend = |level: fn(f64) -> f64| verdict_of(&run_of(level), None).trend;
    assert_eq!(trend(|_| 100.0), Trend::Flat);
    assert_eq!(trend(|at| 100.0 + 40.0 * (at * 7.3).fract()), Trend::Flat);
    assert_eq!(trend(|at| 100.0 + 0.9 * at), Trend::Flat);
    assert_eq!(trend(|at| 100.0 + 200.0 * at.min(0.4)), Trend::LevelledOff);
    assert_eq!(trend(|at| if at < 0.6 { 100.0 } else { 140.0 }), Trend::SteppedUp);
    assert_eq!(verdict_of(&series_of([10.0, 20.0, 30.0, 40.0, 50.0]), None).trend, Trend::TooShort);
}

#[test]
fn six_samples_are_enough() {
    let grows = |levels: [f64; 6]| verdict_of(&series_of(levels), None).trend == Trend::Growing;
    assert!(grows([10.0, 14.0, 18.5, 22.0, 26.0, 30.5]));
    assert!(!grows([10.0, 30.0, 36.0, 38.0, 38.5, 38.6]));
    assert!(!grows([10.0, 10.0, 10.0, 30.0, 30.0, 30.0]));
    assert!(!grows([30.0, 22.0, 31.0, 24.0, 33.0, 32.0]));
}

#[test]
fn a_late_leak_has_its_start_and_rate() {
    let verdict = verdict_of(&run_of(|at| 100.0 + 1_000.0 * (at - 0.6).max(0.0)), None);
    assert_eq!((verdict.trend, verdict.released), (Trend::Growing, false));
    assert!((verdict.rate_per_s / MIB - 1.0).abs() < 0.01, "{verdict:?}");
    assert!((570..630).contains(&(verdict.from.0 / SECOND)), "{verdict:?}");
}

#[test]
fn a_shutdown_or_a_failed_sample_hides_nothing() {
    let backlog = verdict_of(&run_of(|at| if at < 0.85 { 10.0 + 100.0 * at } else { 10.0 }), None);
    assert_eq!((backlog.trend, backlog.released), (Trend::Growing, true));
    assert!((backlog.settled / MIB - 95.0).abs() < 3.0, "{backlog:?}");
    let dropout = verdict_of(&run_of(|at| if at == 0.86 { 0.0 } else { 10.0 + 100.0 * at }), None);
    assert_eq!((dropout.trend, dropout.released), (Trend::Growing, false));
}

#[test]
fn one_fall_hides_no_leak_and_fakes_none() {
    let trend = |level: fn(f64) -> f64| verdict_of(&run_of(level), None).trend;
    assert_eq!(
        trend(|at| 100.0 + 20.0 * at - 30.0 * f64::from((0.6..0.8).contains(&at))),
        Trend::Growing
    );
    assert_ne!(trend(|at| 100.0 + 50.0 * (at * 1.95).fract()), Trend::Growing);
}

#[test]
fn a_late_fall_after_which_the_climb_starts_over_is_a_tooth_and_no_shutdown() {
    assert_ne!(
        verdict_of(&run_of(|at| 100.0 + 50.0 * (at * 1.2).fract()), None).trend,
        Trend::Growing
    );
}

#[test]
fn the_floor_is_never_said_to_be_above_the_series() {
    let verdict = verdict_of(&run_of(|at| 100.0 + 100.0 * at.min(0.9)), None);
    assert_eq!(
        (verdict.trend, verdict.to.1 / MIB, verdict.settled / MIB),
        (Trend::Growing, 190.0, 190.0)
    );
    assert!((895..=905).contains(&(verdict.to.0 / SECOND)), "{verdict:?}");
}

#[test]
fn the_users_warm_up_is_left_out() {
    let series = run_of(|at| 100.0 + 200.0 * at.min(0.9));
    assert_eq!(verdict_of(&series, None).trend, Trend::Growing);
    let verdict = verdict_of(&series, Some(900 * SECOND));
    assert_eq!((verdict.trend, verdict.warm_up_ns), (Trend::Flat, 900 * SECOND));
    assert_eq!(verdict_of(&series, Some(i64::MAX)).trend, Trend::TooShort);
}

#[test]
fn available_memory_is_judged_when_it_falls() {
    let metric = RESIDENT.harmful(Harm::Falling { min_change: MIB });
    let available = |level: fn(f64) -> f64| Series { metric: metric.clone(), ..run_of(level) };
    let verdict = verdict_of(&available(|at| 2_000.0 - 1_000.0 * at), None);
    assert_eq!((verdict.trend, (verdict.rate_per_s / MIB).round()), (Trend::Growing, -1.0));
    assert_eq!(verdict_of(&available(|at| 2_000.0 + 1_000.0 * at), None).trend, Trend::Flat);
}

#[test]
fn a_level_holds_from_its_last_event_to_the_end_of_the_run() {
    let pool = Series { metric: HEAP_IN_USE, ..run_of(|at| 100.0 * at) };
    assert_eq!(judge(&pool, 999 * SECOND, None).unwrap().trend, Trend::Growing);
    assert_eq!(judge(&pool, 5_000 * SECOND, None).unwrap().trend, Trend::LevelledOff);
}
