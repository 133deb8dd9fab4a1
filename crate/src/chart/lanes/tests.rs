use super::*;

#[test]
fn only_a_crowded_lane_is_shaded_by_how_many_spans_start() {
    assert_eq!(
        thin_columns(&vec![(0, 0..40), (1, 40..75), (2, 75..100), (3, 100..115)], 5),
        [[2], [3], [4]]
    );
    assert!(thin_columns(&vec![(0, 0..7), (3, 7..8)], 5).iter().all(Vec::is_empty));
}
