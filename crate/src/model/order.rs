//! Sorting by a few integers.

/// A stable sort by ascending key. Every caller shares one instance of the sort, which keeps the wasm small.
pub fn sorted_by<T>(items: Vec<T>, key: impl Fn(&T) -> [i64; 3]) -> Vec<T> {
    let mut order: Vec<([i64; 3], usize)> = items.iter().map(key).zip(0..).collect();
    order.sort_unstable();
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|(_, index)| items[index].take()).collect()
}

/// A key for [`sorted_by`] that puts greater figures first.
pub fn descending(figure: f64) -> i64 {
    !super::Points::encode_float(figure + 0.0)
}
