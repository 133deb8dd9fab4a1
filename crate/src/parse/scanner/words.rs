//! Digits and field ends, found eight bytes at a time in an ordinary integer.

const ONES: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * ONES;

/// The value of the leading digits, and their number.
#[inline(always)]
pub fn eight_digits(bytes: [u8; 8]) -> (u64, usize) {
    let digits = u64::from_le_bytes(bytes) ^ (0x30 * ONES);
    let count =
        (((digits.wrapping_add(0x76 * ONES) | digits) & HIGH_BITS).trailing_zeros() / 8) as usize;
    if count == 0 {
        return (0, 0);
    }
    let aligned = digits << (64 - 8 * count);
    let pairs = (aligned.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (quads.wrapping_mul(10_000 << 32 | 1) >> 32, count)
}

/// As [`eight_digits`], in lower-case hexadecimal.
#[inline(always)]
pub fn eight_hex_digits(bytes: [u8; 8]) -> (u32, usize) {
    let word = u64::from_le_bytes(bytes);
    let ascii = word & !HIGH_BITS;
    // Sets the high bit of each byte that is `first` or above, and not above `last`.
    let within =
        |first: u64, last: u64| (ascii + (0x80 - first) * ONES) & !(ascii + (0x7f - last) * ONES);
    let letters = within(0x61, 0x66) & HIGH_BITS;
    let others = (!(within(0x30, 0x39) | letters) | word) & HIGH_BITS;
    let count = (others.trailing_zeros() / 8) as usize;
    if count == 0 {
        return (0, 0);
    }
    let digits = ((word & (0x0f * ONES)) + (letters >> 7) * 9) << (64 - 8 * count);
    let pairs = (digits << 4 | digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs << 8 | pairs >> 16) & 0x0000_ffff_0000_ffff;
    ((quads << 16 | quads >> 32) as u32, count)
}

#[inline(always)]
pub fn sixteen_digits(bytes: [u8; 16]) -> (u64, usize) {
    let (halves, _) = bytes.as_chunks();
    match eight_digits(halves[0]) {
        (high, 8) => {
            let (low, count) = eight_digits(halves[1]);
            (high * super::POWERS_OF_TEN[count] + low, 8 + count)
        }
        short => short,
    }
}

/// `23:59:59`, as seconds since midnight.
#[inline(always)]
pub fn clock_seconds(bytes: [u8; 8]) -> Option<i64> {
    const ZERO: u64 = u64::from_le_bytes(*b"00:00:00");
    const GREATEST: u64 = u64::from_le_bytes(*b"29:59:59") ^ ZERO;
    let digits = u64::from_le_bytes(bytes) ^ ZERO;
    if (digits.wrapping_add(0x7f * ONES - GREATEST) | digits) & HIGH_BITS != 0 {
        return None;
    }
    let pairs = digits * 10 + (digits >> 8);
    let (hours, minutes, seconds) = (pairs & 0xff, pairs >> 24 & 0xff, pairs >> 48 & 0xff);
    (hours < 24).then_some((hours * 3_600 + minutes * 60 + seconds) as i64)
}

/// How many bytes lie before the first `end` or line end; 16 if there is none.
#[cfg(not(target_arch = "wasm32"))]
#[inline(always)]
pub fn before_end(bytes: [u8; 16], end: u8) -> usize {
    let before = |half: [u8; 8]| {
        let equal = |byte: u8| {
            let difference = u64::from_le_bytes(half) ^ (u64::from(byte) * ONES);
            difference.wrapping_sub(ONES) & !difference & HIGH_BITS
        };
        ((equal(end) | equal(b'\n') | equal(b'\r')).trailing_zeros() / 8) as usize
    };
    let (halves, _) = bytes.as_chunks();
    match before(halves[0]) {
        8 => 8 + before(halves[1]),
        count => count,
    }
}
