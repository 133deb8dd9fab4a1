use super::*;

#[test]
fn floats_keep_their_order_and_value() {
    let mut builder = PointsBuilder::default();
    for (time, value) in [(13, 0.25), (10, -7.5), (11, 1e300), (12, -0.001)] {
        builder.push_float(time, value);
    }
    let points = builder.finish(10);
    assert_eq!(points.extremes(0..4), Some((-7.5, 1e300)));
    assert_eq!((points.peak(2..4), points.time(3), points.value(2)), (Some(3), 3, -0.001));
}
