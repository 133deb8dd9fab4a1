use super::*;

fn labels<T>(ticks: Vec<(T, String)>) -> String {
    ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" | ")
}

#[test]
fn value_ticks_are_round_in_their_multiple() {
    assert_eq!(
        labels(value_ticks(Unit::Bytes, 0.0, 67_110_926.0, 4)),
        "0 | 20 MiB | 40 MiB | 60 MiB"
    );
    assert_eq!(
        labels(value_ticks(Unit::Bytes, -1100.0, 1100.0, 5)),
        "-1 KiB | -0.5 KiB | 0 | 0.5 KiB | 1 KiB"
    );
    assert_eq!(labels(value_ticks(Unit::Count, 0.0, 2.0, 5)), "0 | 1 | 2");
}

#[test]
fn time_ticks_reach_from_nanoseconds_to_hours() {
    let ticks = |begin, end, epoch| labels(time_ticks(TimeRange { begin, end }, 3, epoch));
    assert_eq!(ticks(3, 30, None), "10 ns | 20 ns | 30 ns");
    assert_eq!(ticks(0, 12 * HOUR, None), "0 h | 6 h | 12 h");
    assert_eq!(ticks(5 * HOUR + 1, 5 * HOUR + 50_000_000, None), "5:00:00.02 | 5:00:00.04");
    assert_eq!(ticks(0, 25 * SECOND, Some(1_741_079_702 * SECOND)), "09:15:10 | 09:15:20");
}
