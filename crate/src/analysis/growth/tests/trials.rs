//! Seeded runs of known shapes, varied in length, noise and rate.

use super::*;
use fastrand::Rng;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

/// These come with a leak and without one.
const SHAPES: [&str; 16] = [
    "flat",
    "warm-up",
    "sawtooth",
    "tall sawtooth",
    "spikes",
    "deep dips",
    "bursts",
    "step",
    "two steps",
    "shutdown",
    "wander",
    "wide wander",
    "daily load",
    "early fall",
    "restarts",
    "near a limit",
];
const ONLY_HEALTHY: [&str; 1] = ["cache"];
const ONLY_LEAKY: [&str; 5] = ["late", "stairs", "runaway", "ceiling", "killed at a limit"];

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(random.f64())
}

fn gauss(random: &mut Rng) -> f64 {
    (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
}

/// Levels and sizes are shares of a base level, and times are shares of the run.
struct Run {
    shape: &'static str,
    count: usize,
    noise: f64,
    /// Of whatever the shape adds.
    size: f64,
    leak: f64,
    when: f64,
    /// Any further number from 0 to 1 that the shape needs.
    other: f64,
    phase: f64,
    /// Teeth, days, stairs or lives.
    cycles: f64,
    settling: f64,
}

impl Run {
    /// Up to 1% of noise; a leak adds 20% to 300%, or under a tall swing as little as 5%.
    fn draw(shape: &'static str, leaks: bool, random: &mut Rng) -> Self {
        let is_faint = matches!(shape, "tall sawtooth" | "deep dips" | "near a limit");
        let has_lives = matches!(shape, "restarts" | "killed at a limit");
        let count = between(random, if is_faint || has_lives { 900.0 } else { 60.0 }, 5_000.0);
        let cycles = match shape {
            "sawtooth" => between(random, if leaks { 6.0 } else { 2.5 }, count / 8.0),
            "tall sawtooth" | "near a limit" => between(random, 6.0, 40.0),
            "stairs" => between(random, 5.0, 30.0),
            "wide wander" => between(random, 15.0, 60.0),
            _ => between(random, 2.5, 8.0),
        };
        let leak = match shape {
            _ if !leaks => 0.0,
            "wide wander" | "ceiling" | "killed at a limit" => between(random, 0.5, 3.0),
            _ if is_faint => between(random, 0.05, 0.5),
            _ => between(random, 0.2, 3.0),
        };
        Self {
            shape,
            count: count as usize,
            noise: between(random, 0.0002, if is_faint { 0.003 } else { 0.01 }),
            size: between(random, 0.1, 1.0),
            leak,
            when: 0.1 + 0.85 * random.f64(),
            other: random.f64(),
            phase: random.f64(),
            cycles,
            settling: between(random, 0.01, 0.2),
        }
    }

    /// The share of the leak that has been lost.
    fn lost(&self, at: f64) -> f64 {
        let since = |start: f64| ((at - start) / (1.0 - start)).max(0.0);
        match self.shape {
            "late" => since(0.4 + 0.4 * self.other),
            "early fall" => since(0.3 + 0.4 * self.other),
            "runaway" => since(0.85 + 0.12 * self.other),
            "stairs" => (at * self.cycles + self.phase).floor() / self.cycles,
            "ceiling" => (at / self.when).min(1.0),
            "restarts" | "killed at a limit" => (at * self.cycles).fract(),
            _ => at,
        }
    }

    fn levels(&self, random: &mut Rng) -> Vec<f64> {
        let Self { shape, count, size, when, other, cycles, .. } = *self;
        let (mut wander, mut burst_end) = (gauss(random), 0.0);
        let memory = (-if shape == "wander" { 50.0 } else { cycles } / count as f64).exp();
        let period = (count as f64 / cycles) as usize;
        let level = |index: usize| {
            let at = index as f64 / count as f64;
            let (turn, tooth) = (at * cycles + self.phase, (index % period) as f64 / period as f64);
            let warmed = |age: f64| size * (1.0 - (-age / self.settling).exp());
            let step = |when: f64| size * f64::from(at > when);
            let leak = self.leak * self.lost(at);
            wander = wander * memory + gauss(random) * (1.0 - memory * memory).sqrt();
            let extra = match shape {
                "warm-up" => warmed(at),
                "restarts" => warmed((at * cycles).fract()),
                "cache" => size * (at / (0.05 + 0.7 * other)).min(1.0),
                "sawtooth" => size * turn.fract(),
                "tall sawtooth" => (1.0 + 3.0 * other) * tooth,
                "near a limit" => (3.0 - leak) * tooth,
                "spikes" => 3.0 * size * f64::from(random.f64() < 0.03),
                "deep dips" => -0.3 * random.f64() * f64::from(random.f64() < 0.1),
                "bursts" => {
                    if at > burst_end + 0.03 && random.f64() < 8.0 / count as f64 {
                        burst_end = at + 0.08 * random.f64();
                    }
                    size * f64::from(at < burst_end)
                }
                "step" => step(when),
                "two steps" => step(when) + step(other),
                "wander" => self.noise * wander,
                "wide wander" => 0.08 * wander,
                "daily load" => size * (1.0 + (TAU * turn).sin()) / 2.0,
                "early fall" => size * ((0.2 - at) / 0.1).clamp(0.0, 1.0),
                _ => 0.0,
            };
            let left = match shape {
                "shutdown" => ((1.0 - at) / (0.2 * other) * 2.0 - 1.0).clamp(0.05, 1.0),
                _ => 1.0,
            };
            (1.0 + extra + leak) * left + self.noise * gauss(random)
        };
        (0..count).map(level).collect()
    }

    /// At a base level of 50 to 2,000 MiB.
    fn answer(&self, random: &mut Rng) -> Answer {
        let base = between(random, 50.0, 2_000.0);
        let mut series = series_of(self.levels(random).iter().map(|level| base * level));
        let limit = match self.shape {
            "ceiling" | "killed at a limit" => Some(1.0 + self.leak),
            "near a limit" => Some(4.0),
            _ => None,
        };
        if self.shape == "near a limit" {
            series.metric.at_limit = AtLimit::Collects;
        }
        let births = (1..).map(|life| (f64::from(life) / self.cycles * self.count as f64).ceil());
        let births = births.take_while(|_| self.shape == "restarts");
        let seconds = births.take_while(|second| *second < self.count as f64);
        let verdict =
            verdict_with(&series, seconds.map(|it| it as i64), limit.map(|limit| limit * base));
        match verdict.trend {
            _ if verdict.has_reached_limit => Answer::Growth,
            Trend::Growing => Answer::Growth,
            Trend::PossiblyGrowing => Answer::Suspect,
            _ => Answer::Clean,
        }
    }
}

/// The number of runs for each answer and shape.
#[derive(Debug, Default)]
struct Tally(BTreeMap<(Answer, &'static str), usize>);

impl Tally {
    fn of(seeds: std::ops::Range<u64>, leaks: bool) -> Self {
        let own: &[&str] = if leaks { &ONLY_LEAKY } else { &ONLY_HEALTHY };
        let mut tally = Self::default();
        for mut random in seeds.map(Rng::with_seed) {
            for &shape in SHAPES.iter().chain(own).cycle().take(500) {
                let answer = Run::draw(shape, leaks, &mut random).answer(&mut random);
                *tally.0.entry((answer, shape)).or_default() += 1;
            }
        }
        tally
    }

    fn percent(&self, answer: Answer) -> f64 {
        let given = self.0.iter().filter(|((each, _), _)| *each == answer).map(|(_, runs)| runs);
        100.0 * given.sum::<usize>() as f64 / self.0.values().sum::<usize>() as f64
    }
}

fn keep_to_the_error_rates(seeds: std::ops::Range<u64>) {
    let [healthy, leaking] = [false, true].map(|leaks| Tally::of(seeds.clone(), leaks));
    for (name, tally) in [("healthy", &healthy), ("leaking", &leaking)] {
        let shares = [Answer::Growth, Answer::Suspect, Answer::Clean].map(|it| tally.percent(it));
        println!("{name}: growth, suspect and clean in percent: {shares:.2?}\n{tally:?}");
    }
    assert!(healthy.percent(Answer::Growth) <= 1.0, "false alarms");
    assert!(healthy.percent(Answer::Clean) >= 90.0, "doubt is no way out");
    assert!(leaking.percent(Answer::Clean) <= 1.0, "false all-clears");
    // A runaway, one shape in 21, is mostly too young to be sure of.
    assert!(leaking.percent(Answer::Growth) >= 90.0, "leaks found");
}

#[test]
fn a_thousand_runs_give_at_most_1_percent_false_alarms_and_false_all_clears() {
    keep_to_the_error_rates(6..7);
}

#[test]
#[ignore = "measures the error rates in docs/growth.md"]
fn other_seeds_keep_to_the_error_rates() {
    keep_to_the_error_rates(100..120);
}
