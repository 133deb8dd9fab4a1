//! Reads and compares bytes a word at a time.

/// Little-endian; 0 unless all eight bytes are there.
#[inline(always)]
pub fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..at.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => 0,
    }
}

/// In wasm, `==` on slices calls a loop that takes one byte at a time.
#[inline(always)]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    let (Some(left_end), Some(right_end)) = (left.last_chunk(), right.last_chunk()) else {
        let mut same = 0;
        while same < left.len() && left.get(same) == right.get(same) {
            same += 1;
        }
        return same == left.len() && same == right.len();
    };
    let mut difference = u64::from_le_bytes(*left_end) ^ u64::from_le_bytes(*right_end);
    let (mut left_rest, mut right_rest) = (left, right);
    while let (Some((left_word, more_left)), Some((right_word, more_right))) =
        (left_rest.split_first_chunk(), right_rest.split_first_chunk())
    {
        difference |= u64::from_le_bytes(*left_word) ^ u64::from_le_bytes(*right_word);
        (left_rest, right_rest) = (more_left, more_right);
    }
    difference == 0 && left.len() == right.len()
}

#[cfg(test)]
mod tests;
