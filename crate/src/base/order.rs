//! Sorting by a few integers.

/// A stable sort by ascending key. Every caller shares one instance of the sort, which keeps the
/// wasm small.
pub fn sorted_by<T>(items: Vec<T>, key: impl Fn(&T) -> [i64; 3]) -> Vec<T> {
    let mut order: Vec<([i64; 3], usize)> = items.iter().map(key).zip(0..).collect();
    order.sort_unstable();
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|(_, index)| items[index].take()).collect()
}

/// A key for [`sorted_by`] that puts greater figures first.
pub fn descending(figure: f64) -> i64 {
    !flip_negative((figure + 0.0).to_bits() as i64)
}

/// Maps a float's bits to an integer of the same order, and back, so that one column type serves
/// both.
pub fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
