mod trials;

use super::*;
use crate::analysis::Answer;
use crate::base::MIB;
use crate::model::Harm;
use crate::model::metrics::{HEAP_IN_USE, RESIDENT};
use crate::store::PointsBuilder;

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
    let run_end = series.points.times().last().unwrap();
    judge(series, Circumstances { run_end, warm_up_ns, ..Default::default() }).unwrap()
}

/// 1,000 seconds of a level in MiB, given by the share of the run that has passed.
fn run_of(level: impl Fn(f64) -> f64) -> Series {
    series_of((0..1_000).map(|second| level(f64::from(second) / 1e3)))
}

/// With restarts at these seconds, and the file's limit in MiB.
fn verdict_with(
    series: &Series,
    restarts: impl IntoIterator<Item = i64>,
    limit: Option<f64>,
) -> Verdict {
    let restart = |second| Restart { time: second * SECOND, subject: None, was_killed: false };
    let restarts: Vec<Restart> = restarts.into_iter().map(restart).collect();
    let known = Circumstances {
        run_end: series.points.times().last().unwrap(),
        restarts: &restarts.iter().collect::<Vec<_>>(),
        stated_limit: limit.map(|limit| limit * MIB),
        ..Circumstances::default()
    };
    judge(series, known).unwrap()
}

fn doubt_of(level: impl Fn(f64) -> f64) -> Option<Doubt> {
    let verdict = verdict_of(&run_of(level), None);
    assert_eq!(verdict.doubt.is_some(), verdict.trend == Trend::PossiblyGrowing);
    verdict.doubt
}

#[test]
fn each_way_of_not_growing_has_its_name() {
    let trend = |level: fn(f64) -> f64| verdict_of(&run_of(level), None).trend;
    assert_eq!(trend(|_| 100.0), Trend::Flat);
    assert_eq!(trend(|at| 100.0 + 40.0 * (at * 7.3).fract()), Trend::Flat);
    assert_eq!(trend(|at| 100.0 + 0.9 * at), Trend::Flat);
    assert_eq!(trend(|at| 100.0 + 200.0 * at.min(0.4)), Trend::LevelledOff);
    assert_eq!(trend(|at| if at < 0.6 { 100.0 } else { 140.0 }), Trend::SteppedUp);
    assert_eq!(verdict_of(&series_of([30.0, 31.0, 30.0, 29.0, 30.0]), None).trend, Trend::TooShort);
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
    let until = |second| Circumstances { run_end: second * SECOND, ..Circumstances::default() };
    assert_eq!(judge(&pool, until(999)).unwrap().trend, Trend::Growing);
    assert_eq!(judge(&pool, until(5_000)).unwrap().trend, Trend::LevelledOff);
}

#[test]
fn each_doubt_has_its_reason() {
    assert_eq!(doubt_of(|at| 100.0 + 900.0 * (at - 0.95).max(0.0)), Some(Doubt::Late));
    assert_eq!(doubt_of(|at| 100.0 + 100.0 * at.min(0.8)), Some(Doubt::JustStopped));
    assert_eq!(doubt_of(|at| 200.0 - 100.0 * (-at / 0.35).exp()), Some(Doubt::Slowing));
    assert_eq!(doubt_of(|at| 100.0 + 1.8 * at), Some(Doubt::Small));
    assert_eq!(doubt_of(|at| 100.0 + 50.0 * (at * 1.95).fract()), Some(Doubt::FewTeeth));
    let few = verdict_of(&series_of([10.0, 20.0, 30.5, 40.0]), None);
    assert_eq!((few.doubt, few.more_needed_ns()), (Some(Doubt::Scattered), Some(3 * SECOND)));
}

#[test]
fn a_late_rise_like_earlier_ones_is_one_more_job() {
    let jobs = run_of(|at| 100.0 + 500.0 * ((at * 3.0).fract() - 0.7).max(0.0));
    assert_eq!(verdict_of(&jobs, None).trend, Trend::Flat);
}

#[test]
fn troughs_that_creep_under_a_tall_sawtooth_give_their_own_rate() {
    let teeth = |at: f64| 400.0 * ((at * 1e3).round() % 125.0) / 125.0;
    let verdict = verdict_of(&run_of(|at| 100.0 + 20.0 * at + teeth(at)), None);
    assert_eq!(verdict.trend, Trend::Growing);
    assert!((verdict.rate_per_s / MIB / 0.02 - 1.0).abs() < 0.05, "{verdict:?}");
    assert_eq!(verdict_of(&run_of(|at| 100.0 + teeth(at)), None).trend, Trend::Flat);
}

#[test]
fn lives_that_climb_grow_and_planned_restarts_do_not() {
    let age = |at: f64| (at * 1e3).round() % 300.0;
    let verdict = verdict_with(&run_of(|at| 50.0 + age(at)), [300, 600, 900], None);
    assert_eq!((verdict.trend, verdict.restarts, verdict.climbing_lives), (Trend::Growing, 3, 4));
    assert_eq!((verdict.rate_per_s / MIB).round(), 1.0);
    // The last life ends before it has warmed up.
    let planned = verdict_with(&run_of(|at| 50.0 + age(at).min(120.0)), [300, 600, 900], None);
    assert_eq!((planned.trend, planned.climbing_lives), (Trend::LevelledOff, 0));
}

#[test]
fn a_leak_that_came_with_the_last_restart_is_growth() {
    let series = run_of(|at| 50.0 + 200.0 * (at - 0.7).max(0.0));
    assert_eq!(verdict_with(&series, [350, 700], None).trend, Trend::Growing);
}

#[test]
fn falls_from_the_limit_are_kills_unless_a_collector_runs() {
    let mut series = run_of(|at| 20.0 + 80.0 * (at * 4.5).fract());
    let killed = verdict_with(&series, [], Some(100.0));
    assert_eq!(
        (killed.trend, killed.restarts, killed.has_reached_limit),
        (Trend::Growing, 4, true)
    );
    assert!(!verdict_with(&series, [], Some(200.0)).climbs());
    series.metric.at_limit = AtLimit::Collects;
    let collected = verdict_with(&series, [], Some(100.0));
    assert!(!collected.climbs() && !collected.has_reached_limit, "{collected:?}");
}

#[test]
fn a_floor_reaches_its_limit_only_by_climbing_and_a_full_queue_never_does() {
    let mut ceiling = run_of(|at| 20.0 + 200.0 * at.min(0.39));
    assert!(verdict_with(&ceiling, [], Some(100.0)).has_reached_limit);
    assert!(!verdict_with(&ceiling, [], Some(120.0)).has_reached_limit);
    assert!(!verdict_with(&run_of(|_| 98.0), [], Some(100.0)).has_reached_limit);
    ceiling.metric.at_limit = AtLimit::Waits;
    assert!(!verdict_with(&ceiling, [], Some(100.0)).has_reached_limit);
}

#[test]
fn a_count_is_judged_on_its_own_scale() {
    let trend = |first: i64, last: i64| {
        let mut points = PointsBuilder::default();
        (0..10).for_each(|dump| points.push(dump * SECOND, first + (last - first) * dump / 9));
        let metric = crate::model::metrics::HEAP_BLOCKS.with_sampling(RESIDENT.sampling);
        verdict_of(&Series::new(metric.harmful_above(200.0), points.finish(0)), None).trend
    };
    assert_eq!([trend(5, 50), trend(0, 10)], [Trend::Growing; 2]);
    assert_eq!([trend(5_000, 5_045), trend(1, 3)], [Trend::Flat; 2]);
}

#[test]
fn no_series_of_any_length_or_order_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1_000 {
        let (mut points, mut time, mut level) = (PointsBuilder::default(), 0, 0);
        let (longest_gap, stride) = (1 << random.u32(..40), 1 << random.u32(..40));
        let (most_samples, drift) = (2 << random.u32(..8), random.i64(0..8));
        for _ in 0..random.usize(1..most_samples) {
            time += random.i64(0..longest_gap);
            level += random.i64(-2..=drift) * stride;
            points.push(time, level);
        }
        let metric = if random.bool() { RESIDENT } else { HEAP_IN_USE };
        let series = Series::new(metric, points.finish(0));
        let restarts: Vec<i64> =
            (0..random.u8(..3)).map(|_| random.i64(0..=time / SECOND)).collect();
        let limit = random.bool().then(|| series.extremes().1.max(1.0) / MIB);
        let verdict = verdict_with(&series, restarts, limit);
        let figures = [verdict.rate_per_s, verdict.settled, verdict.from.1, verdict.to.1];
        assert!(figures.iter().all(|figure| figure.is_finite()), "{verdict:?}");
    }
}
