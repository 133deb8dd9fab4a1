use super::*;

#[test]
fn the_result_equals_a_plain_stable_sort() {
    let mut random = fastrand::Rng::with_seed(2);
    for disorder in [1, 4, 40, 900, 100_000] {
        let mut plain: Vec<[i64; 2]> =
            (0..20_000).map(|row| [row / 3 - random.i64(0..disorder), row]).collect();
        let mut rows = SortedRows::default();
        plain.iter().for_each(|&row| rows.push(row));
        plain.sort_by_key(|row| row[0]);
        assert_eq!(rows.earliest(), Some(plain[0][0]));
        let [times, arrivals] = rows.finish(0);
        assert_eq!(
            times.iter().zip(arrivals.iter()).map(|(a, b)| [a, b]).collect::<Vec<_>>(),
            plain
        );
    }
}
