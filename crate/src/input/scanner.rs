//! The quick way through a line that is exactly as its tracer wrote it. [`Cells`](super::Cells) is its plain twin.

const ONES: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * ONES;
const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// A position in a run of whole lines. Each method gives `None` at anything unusual.
pub struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.at
    }

    /// The next eight bytes, with zeros past the end.
    #[inline(always)]
    fn word(&self) -> u64 {
        match self.text.get(self.at..self.at.wrapping_add(8)).and_then(|bytes| bytes.try_into().ok()) {
            Some(bytes) => u64::from_le_bytes(bytes),
            None => last_word(self.text, self.at),
        }
    }

    /// Steps over `literal` if it comes next.
    #[inline(always)]
    pub fn skip<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        let matches =
            self.text.get(self.at..self.at.wrapping_add(N)).and_then(|next| next.try_into().ok()) == Some(literal);
        self.at += if matches { N } else { 0 };
        matches
    }

    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, literal: &[u8; N]) -> Option<()> {
        self.skip(literal).then_some(())
    }

    /// Goes back to where it was if `read` fails.
    #[inline(always)]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let value = read(self);
        self.at = if value.is_some() { self.at } else { start };
        value
    }

    /// Up to eight digits at once: their value and their number.
    #[inline(always)]
    fn digits(&mut self) -> (u64, usize) {
        let digits = self.word() ^ (0x30 * ONES);
        let count = (((digits.wrapping_add(0x76 * ONES) | digits) & HIGH_BITS).trailing_zeros() / 8) as usize;
        if count == 0 {
            return (0, 0);
        }
        self.at += count;
        let aligned = digits << (64 - 8 * count);
        let pairs = (aligned.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (quads.wrapping_mul(10_000 << 32 | 1) >> 32, count)
    }

    /// One to 18 decimal digits, so always a valid time or size.
    #[inline(always)]
    pub fn number(&mut self) -> Option<i64> {
        let (mut value, count) = self.digits();
        if count < 8 {
            return (count > 0).then_some(value as i64);
        }
        let (middle, count) = self.digits();
        value = value * POWERS_OF_TEN[count] + middle;
        if count < 8 {
            return Some(value as i64);
        }
        let (low, count) = self.digits();
        (count <= 2).then(|| (value * POWERS_OF_TEN[count] + low) as i64)
    }

    /// As [`Scanner::signed_number`], quicker where most numbers have one digit.
    #[inline(always)]
    pub fn small_number(&mut self) -> Option<i64> {
        match self.text.get(self.at..self.at.wrapping_add(2)) {
            Some(&[digit @ b'0'..=b'9', ..b'0']) => {
                self.at += 1;
                Some(i64::from(digit - b'0'))
            }
            _ => self.signed_number(),
        }
    }

    #[inline(always)]
    pub fn signed_number(&mut self) -> Option<i64> {
        if self.skip(b"-") { self.number().map(|value| -value) } else { self.number() }
    }

    /// Steps over one to 19 digits, which always fit a `u64`.
    #[inline(always)]
    pub fn skip_number(&mut self) -> Option<()> {
        let start = self.at;
        while self.digits().1 == 8 {}
        (1..=19).contains(&(self.at - start)).then_some(())
    }

    /// A number below a million with up to eight decimals after a point or comma, as the standard parser rounds it.
    #[inline(always)]
    pub fn decimal(&mut self) -> Option<f64> {
        let (whole, count) = self.digits();
        let (fraction, decimals) = if self.skip(b".") || self.skip(b",") { self.digits() } else { (0, 0) };
        let scale = POWERS_OF_TEN[decimals];
        // Both operands are exact, so the quotient is rounded only once.
        (1..=6).contains(&count).then(|| (whole * scale + fraction) as f64 / scale as f64)
    }

    /// A name up to the next `end`, if it has no quotes or padding around it.
    #[inline(always)]
    pub fn bare_name(&mut self, end: u8) -> Option<&'a [u8]> {
        let name = self.until(end);
        (*name.first()? > b'"' && *name.last()? > b'"').then_some(name)
    }

    /// One to 16 lower-case hexadecimal digits, without `0x`.
    #[inline(always)]
    pub fn hex(&mut self) -> Option<u64> {
        let (start, mut value) = (self.at, 0_u64);
        while let Some(&byte @ (b'0'..=b'9' | b'a'..=b'f')) = self.text.get(self.at) {
            value = value << 4 | u64::from((byte & 0xf) + 9 * (byte >> 6));
            self.at += 1;
        }
        (1..=16).contains(&(self.at - start)).then_some(value)
    }

    /// The bytes before the next `end` on this line, which is not stepped over. `b'\n'` gives the rest of the line.
    #[inline(always)]
    pub fn until(&mut self, end: u8) -> &'a [u8] {
        let start = self.at;
        while self.at < self.text.len() {
            let word = self.word();
            let equal = |byte: u8| {
                let difference = word ^ (u64::from(byte) * ONES);
                difference.wrapping_sub(ONES) & !difference & HIGH_BITS
            };
            let before = ((equal(end) | equal(b'\n') | equal(b'\r')).trailing_zeros() / 8) as usize;
            self.at += before;
            if before < 8 {
                break;
            }
        }
        self.at = self.at.min(self.text.len());
        &self.text[start..self.at]
    }

    #[inline(always)]
    pub fn end_line(&mut self) -> Option<()> {
        (self.skip(b"\n") || self.skip(b"\r\n")).then_some(())
    }
}

#[cold]
fn last_word(text: &[u8], at: usize) -> u64 {
    text.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_equal_the_standard_parser() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in 0..=26 {
            for ending in ["", ",", "/9", ":", "é1234567"] {
                let digits: String = (0..length).map(|_| random.digit(10)).collect();
                let text = format!("{digits}{ending}");
                let expected = digits.parse().ok().filter(|_| length <= 18);
                assert_eq!(Scanner::new(text.as_bytes(), 0).number(), expected, "{text}");
            }
        }
    }

    #[test]
    fn decimals_equal_the_standard_parser() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..10_000 {
            let text = format!("{:.*}", random.usize(0..=8), random.f64() * 10_f64.powi(random.i32(0..6)));
            assert_eq!(Scanner::new(text.as_bytes(), 0).decimal(), text.parse().ok(), "{text}");
        }
    }

    #[test]
    fn a_field_never_runs_past_its_line() {
        let mut scanner = Scanner::new(b"a long name, then\r\nnext,", 0);
        assert_eq!(scanner.until(b','), b"a long name");
        assert_eq!((scanner.expect(b","), scanner.until(b',')), (Some(()), &b" then"[..]));
        assert_eq!((scanner.end_line(), scanner.until(b';')), (Some(()), &b"next,"[..]));
    }
}
