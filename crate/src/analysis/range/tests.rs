use super::*;
use crate::model::Sampling;
use crate::model::metrics::HEAP_IN_USE;
use crate::store::PointsBuilder;
use crate::testing::fixture_report;

/// First, last, change, min, max, mean and rate, by visiting every point and every nanosecond.
fn scan(points: &[(i64, f64)], gaps: &[usize], holds: bool, range: TimeRange) -> Option<Vec<f64>> {
    let mut inside: Vec<(i64, f64)> =
        points.iter().copied().filter(|(time, _)| range.contains(*time)).collect();
    let before = points.iter().rfind(|(time, _)| *time < range.begin);
    if let Some(&(_, level)) =
        before.filter(|_| holds && inside.first().is_none_or(|first| first.0 > range.begin))
    {
        inside.insert(0, (range.begin, level));
    }
    let ((begin, first), (last_time, last)) = (*inside.first()?, *inside.last()?);
    let end = if holds { range.end } else { last_time };
    let moments = (begin..end).filter_map(|moment| {
        let next = points.partition_point(|(time, _)| *time <= moment);
        let (time, level) = points[next - 1];
        let slope = || (points[next].1 - level) / (points[next].0 - time) as f64;
        if holds {
            Some(level)
        } else {
            (!gaps.contains(&next)).then(|| level + slope() * ((moment - time) as f64 + 0.5))
        }
    });
    let moments: Vec<f64> = moments.collect();
    let mean =
        if moments.is_empty() { last } else { moments.iter().sum::<f64>() / moments.len() as f64 };
    let levels = || inside.iter().map(|(_, level)| *level);
    let mut figures = vec![
        first,
        last,
        last - first,
        levels().fold(first, f64::min),
        levels().fold(first, f64::max),
        mean,
    ];
    figures.extend((end > begin).then(|| (last - first) * 1e9 / (end - begin) as f64));
    Some(figures)
}

#[test]
fn the_figures_equal_a_plain_scan() {
    let mut random = fastrand::Rng::with_seed(4);
    for (count, sampling, are_floats) in [
        (1, Sampling::Held, false),
        (40, Sampling::Sampled, true),
        (9_000, Sampling::Held, false),
        (8_193, Sampling::Sampled, true),
    ] {
        let (mut time, mut builder, mut plain) = (5, PointsBuilder::default(), Vec::new());
        for _ in 0..count {
            time += random.i64(0..4);
            let level = random.i64(-1_000..1 << 40);
            if are_floats {
                builder.push_float(time, level as f64 / 8.0)
            } else {
                builder.push(time, level)
            }
            plain.push((time, level as f64 / if are_floats { 8.0 } else { 1.0 }));
        }
        let gaps: Vec<usize> =
            (1..count).filter(|index| are_floats && index % 3_000 == 20).collect();
        let series =
            Series { gaps, ..Series::new(HEAP_IN_USE.with_sampling(sampling), builder.finish(0)) };
        for _ in 0..200 {
            let begin = random.i64(0..time + 9);
            let range = TimeRange {
                begin,
                end: begin + (random.i64(0..time + 9) >> (4 * random.u32(..4))),
            };
            let found = Figures::of(&series, range).map_or_else(Vec::new, |figures| {
                let Figures { first, last, change, min, max, mean, rate_per_s } = figures;
                let levels = [first, last, change, min, max].map(|cell| cell.number().unwrap());
                levels.into_iter().chain([mean]).chain(rate_per_s).collect()
            });
            let expected =
                scan(&plain, &series.gaps, sampling == Sampling::Held, range).unwrap_or_default();
            assert_eq!(found.len(), expected.len(), "{range:?}");
            for (column, (found, expected)) in found.iter().zip(&expected).enumerate() {
                let rounding = if column == 5 { 1e-12 * expected.abs() } else { 0.0 };
                assert!(
                    (found - expected).abs() <= rounding,
                    "{range:?}, column {column}: {found} for {expected}"
                );
            }
        }
    }
}

#[test]
fn the_shorter_of_two_runs_is_not_stretched_to_the_longer() {
    let mut builder = PointsBuilder::default();
    [(0, 0), (5_000_000_000, 100)].into_iter().for_each(|(time, level)| builder.push(time, level));
    let series =
        Series { ends_at: Some(10_000_000_000), ..Series::new(HEAP_IN_USE, builder.finish(0)) };
    let figures = Figures::of(&series, TimeRange { begin: 0, end: 100_000_000_000 }).unwrap();
    assert_eq!((figures.rate_per_s, figures.mean), (Some(10.0), 50.0));
    assert!(
        Figures::of(&series, TimeRange { begin: 11_000_000_000, end: 100_000_000_000 }).is_none()
    );
}

#[test]
fn an_open_range_ends_with_the_run_and_a_later_one_is_empty() {
    let report = fixture_report("gstreamer-memory/leak.csv", &[("begin", "0")]);
    let range = &report["range"];
    assert_eq!(range["end_ns"], report["totals"]["duration_ns"]);
    assert_eq!(range["tables"]["range_series"][0]["last"], 35 * 115_207);
    assert_eq!(range["tables"]["survivors"][0]["bytes"], 35 * 115_207);
    let late = fixture_report("gstreamer-memory/leak.csv", &[("begin", "99")]);
    assert!(late["range"]["row_counts"].as_object().unwrap().values().all(|count| count == 0));
}
