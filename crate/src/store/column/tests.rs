use super::*;

#[test]
fn a_column_answers_like_a_plain_vector() {
    let mut random = fastrand::Rng::with_seed(1);
    let long = [(0, 1), (1, 9), (127, 0), (128, 64), (5_000, 17), (40_000, 64), (300_000, 33)];
    let widths = long.into_iter().chain((0..64).map(|bits| (300, bits)));
    let aligned = (1..64).flat_map(|zeros| [1, 9, 64].map(|bits| (300, bits, zeros)));
    for (length, bits, zeros) in widths.map(|(length, bits)| (length, bits, 0)).chain(aligned) {
        let mut value = || random.i64(..).checked_shr(64 - bits).unwrap_or(7) << zeros ^ 5;
        let plain: Vec<i64> = (0..length).map(|_| value()).collect();
        let column: Column = plain.iter().copied().collect();
        let mut extended = Column::default();
        plain.chunks(random.usize(1..400)).for_each(|values| extended.extend(values));
        assert!(column.iter().eq(plain.clone()) && extended.iter().eq(plain.clone()));
        let mut read = Vec::new();
        for _ in 0..100 {
            let start = random.usize(..=length);
            let range = start..start + (random.usize(..=length - start) >> random.u32(..10));
            let slice = &plain[range.clone()];
            let expected = slice.iter().min().copied().zip(slice.iter().max().copied());
            assert_eq!(column.extremes(range.clone()), expected);
            column.read(range.clone(), &mut read);
            assert_eq!(read, slice);
            assert!(column.values(range.clone()).eq(slice.iter().copied()));
            let bound = expected.map_or(0, |(_, max)| max);
            let first = slice.iter().position(|&value| value >= bound).map(|index| start + index);
            assert_eq!(column.first_at_least(range, bound), first);
        }
    }
}

#[test]
fn whole_numbers_as_floats_take_no_more_room_than_as_integers() {
    let bytes = |encode: fn(i64) -> i64| {
        let column: Column = (0..1_280).map(|index| encode(200_000 + index * 7 % 1_000)).collect();
        column.chunks.concat().len()
    };
    assert_eq!(bytes(|value| (value as f64).to_bits() as i64), bytes(|value| value));
}

#[test]
fn an_ascending_column_is_searched_like_a_plain_vector_however_unevenly_it_rises() {
    let mut random = fastrand::Rng::with_seed(5);
    for greatest_step_bits in [1, 4, 40] {
        let mut step =
            || random.i64(0..1 << greatest_step_bits) >> random.u32(..greatest_step_bits);
        let plain: Vec<i64> =
            std::iter::successors(Some(-9), |value| Some(value + step())).take(3_000).collect();
        let column: Column = plain.iter().copied().collect();
        for bound in plain.iter().flat_map(|value| [value - 1, *value]) {
            assert_eq!(column.count_through(bound), plain.partition_point(|value| *value <= bound));
        }
    }
}

#[test]
fn an_ascending_column_is_searched_after_rebasing() {
    let mut column: Column = (0..1_000).map(|index| 5_000 + index / 3).collect();
    column.rebase(5_000);
    assert_eq!(
        [-1, 0, 43, 333, 334].map(|bound| column.count_below(bound)),
        [0, 0, 129, 999, 1_000]
    );
    assert_eq!([-1, 0, i64::MAX].map(|bound| column.count_through(bound)), [0, 3, 1_000]);
}
