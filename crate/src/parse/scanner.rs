//! The quick way through a line that is exactly as its tracer wrote it. [`Cells`](super::Cells) is
//! its plain twin.

#[cfg(target_arch = "wasm32")]
mod vectors;
mod words;

#[cfg(target_arch = "wasm32")]
use vectors as wide;
#[cfg(not(target_arch = "wasm32"))]
use words as wide;

const POWERS_OF_TEN: [u64; 16] = {
    let (mut powers, mut exponent) = ([0; 16], 0);
    while exponent < powers.len() {
        powers[exponent] = 10_u64.pow(exponent as u32);
        exponent += 1;
    }
    powers
};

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

    /// The next bytes, with zeros past the end.
    #[inline(always)]
    fn next<const N: usize>(&self) -> [u8; N] {
        match self.text.get(self.at..self.at.wrapping_add(N)).and_then(<[u8]>::first_chunk) {
            Some(bytes) => *bytes,
            None => padded(self.text, self.at),
        }
    }

    /// Steps over `literal` if it comes next.
    #[inline(always)]
    pub fn skip<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        let matches =
            self.text.get(self.at..self.at.wrapping_add(N)).and_then(|next| next.try_into().ok())
                == Some(literal);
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
        let (value, count) = words::eight_digits(self.next());
        self.at += count;
        (value, count)
    }

    /// One to 18 decimal digits, so always a valid time or size.
    #[inline(always)]
    pub fn number(&mut self) -> Option<i64> {
        let (value, count) = wide::sixteen_digits(self.next());
        self.at += count;
        if count < 16 {
            return (count > 0).then_some(value as i64);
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

    /// A number below a million with up to eight decimals after a point or comma, as the standard
    /// parser rounds it.
    #[inline(always)]
    pub fn decimal(&mut self) -> Option<f64> {
        let (whole, count) = self.digits();
        let (fraction, decimals) =
            if self.skip(b".") || self.skip(b",") { self.digits() } else { (0, 0) };
        let scale = POWERS_OF_TEN[decimals];
        // Both operands are exact, so the quotient is rounded only once.
        (1..=6).contains(&count).then(|| (whole * scale + fraction) as f64 / scale as f64)
    }

    #[inline(always)]
    pub fn expect_all(&mut self, literal: &[u8]) -> Option<()> {
        let next = self.text.get(self.at..self.at + literal.len())?;
        self.at += literal.len();
        crate::base::same_bytes(next, literal).then_some(())
    }

    /// The one to 15 digits after `mark`, and the power of ten that they count in. Where no mark
    /// comes next, or `mark` is 0, that is 0 in 1.
    #[inline(always)]
    pub fn fraction(&mut self, mark: u8) -> Option<(i64, i64)> {
        if mark == 0 || !self.skip(&[mark]) {
            return Some((0, 1));
        }
        let (digits, count) = self.few_digits()?;
        Some((digits, POWERS_OF_TEN[count] as i64))
    }

    /// One to 15 digits and their number. Words are quicker than vectors for fewer than eight.
    #[inline(always)]
    fn few_digits(&mut self) -> Option<(i64, usize)> {
        let (digits, count) = words::sixteen_digits(self.next());
        self.at += count;
        (count > 0 && count < 16).then_some((digits as i64, count))
    }

    /// Any fraction of a second: a point and up to nine digits.
    #[inline(always)]
    pub fn nanoseconds(&mut self) -> Option<i64> {
        if !self.skip(b".") {
            return Some(0);
        }
        let (digits, count) = self.few_digits()?;
        Some(digits * *POWERS_OF_TEN.get(9_usize.wrapping_sub(count))? as i64)
    }

    /// A number of up to 15 digits, which a float holds exactly, as they and their power of ten.
    #[inline(always)]
    pub fn short_decimal(&mut self, mark: u8) -> Option<(i64, i64)> {
        let start = self.at;
        let (whole, _) = self.few_digits()?;
        let (fraction, scale) = self.fraction(mark)?;
        (self.at - start < 16).then(|| (whole * scale + fraction, scale))
    }

    /// `23:59:59`, as seconds since midnight.
    #[inline(always)]
    pub fn clock_seconds(&mut self) -> Option<i64> {
        words::clock_seconds(self.take())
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

    /// As [`Scanner::hex`], for up to eight digits, with no branch on their number.
    #[inline(always)]
    pub fn short_hex(&mut self) -> Option<u32> {
        let (value, count) = words::eight_hex_digits(self.next());
        self.at += count;
        (count > 0).then_some(value)
    }

    /// The next bytes, whatever they are, with zeros past the end.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self) -> [u8; N] {
        let bytes = self.next();
        self.at += N;
        bytes
    }

    /// The bytes before the next `end` on this line, which is not stepped over. `b'\n'` gives the
    /// rest of the line.
    #[inline(always)]
    pub fn until(&mut self, end: u8) -> &'a [u8] {
        let start = self.at;
        while self.at < self.text.len() {
            let before = wide::before_end(self.next(), end);
            self.at += before;
            if before < 16 {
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
fn padded<const N: usize>(text: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| text.get(at + index).copied().unwrap_or(0))
}

#[cfg(test)]
mod tests;
