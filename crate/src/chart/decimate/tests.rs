use super::*;
use crate::base::TimeRange;
use crate::testing::{analyse, fixture_files, fixtures_of};

fn plain_buckets(points: &Points, scale: &TimeScale) -> Vec<Bucket> {
    let mut plain: Vec<Bucket> = Vec::new();
    for index in (0..points.len()).filter(|&index| scale.range.contains(points.time(index))) {
        let (column, value) = (scale.column(points.time(index)), points.value(index));
        match plain.last_mut().filter(|bucket| bucket.column == column) {
            Some(bucket) => {
                (bucket.min, bucket.max, bucket.last) =
                    (bucket.min.min(value), bucket.max.max(value), value);
                bucket.indexes.end += 1;
            }
            None => plain.push(Bucket {
                column,
                indexes: index..index + 1,
                min: value,
                max: value,
                last: value,
            }),
        }
    }
    plain
}

#[test]
fn a_draft_frame_keeps_a_spike_of_one_event() {
    use super::super::{lines, scale::Plot, scale::ValueScale};
    let trace = analyse(fixture_files("gstreamer-memory/spike.csv.gz"), &[]).unwrap();
    let series = trace.find_line("memory/total").unwrap();
    let end = trace.recording.duration_ns.unwrap();
    let time = TimeScale { range: TimeRange { begin: 0, end }, left: 0, columns: 1_001 };
    let plot = Plot {
        time,
        value: ValueScale { low: 0.0, high: 67_110_926.0, top: 0, bottom: 99 },
        scale: 1.0,
    };
    let spike = |extents: lines::Extents| {
        extents.iter().position(|extent| *extent == Some((0, 99))).unwrap()
    };
    let (exact, draft) = (
        spike(lines::extents(series, &plot, end)),
        spike(lines::rough_extents(series, &plot, end, 4)),
    );
    assert!(exact.abs_diff(draft) <= 4, "{exact} and {draft}");
}

#[test]
fn every_column_keeps_its_true_minimum_and_maximum_in_every_format() {
    let mut random = fastrand::Rng::with_seed(12);
    for path in crate::formats::all().flat_map(fixtures_of) {
        let trace = analyse(fixture_files(&path), &[]).unwrap().recording;
        let duration = trace.duration_ns.unwrap_or(0);
        for series in &trace.series {
            for zoom in 0..6 {
                let begin = if zoom == 0 {
                    0
                } else {
                    series.points.time(random.usize(..series.points.len()))
                };
                let range = TimeRange { begin, end: begin + (duration >> (zoom * zoom)) };
                let scale = TimeScale {
                    range,
                    left: 0,
                    columns: random.i32(1..2_000) >> random.u32(..6) | 1,
                };
                let quick: Vec<Bucket> = buckets(&series.points, &scale).collect();
                assert_eq!(quick, plain_buckets(&series.points, &scale), "{path} {}", series.id);
            }
        }
    }
}
