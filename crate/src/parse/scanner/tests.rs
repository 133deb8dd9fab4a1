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
        let text =
            format!("{:.*}", random.usize(0..=8), random.f64() * 10_f64.powi(random.i32(0..6)));
        assert_eq!(Scanner::new(text.as_bytes(), 0).decimal(), text.parse().ok(), "{text}");
    }
}

#[test]
fn a_clock_with_any_byte_changed_is_read_as_the_plain_path_reads_it_or_is_left_to_that() {
    use crate::parse::dates::{SECOND, split_at_clock};
    let mut read = 0;
    for (place, byte) in (0..8).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
        let mut text = *b"19:07:58";
        text[place] = byte;
        if let Some(seconds) = Scanner::new(&text, 0).clock_seconds() {
            let plain = split_at_clock(str::from_utf8(&text).unwrap());
            assert_eq!(plain, Some(("", seconds * SECOND, "")));
            read += 1;
        }
    }
    assert_eq!(read, 2 + 10 + 1 + 6 + 10 + 1 + 6 + 10);
}

#[test]
fn a_field_never_runs_past_its_line() {
    let mut scanner = Scanner::new(b"a long name, then\r\nnext,", 0);
    assert_eq!(scanner.until(b','), b"a long name");
    assert_eq!((scanner.expect(b","), scanner.until(b',')), (Some(()), &b" then"[..]));
    assert_eq!((scanner.end_line(), scanner.until(b';')), (Some(()), &b"next,"[..]));
}

#[test]
fn short_hex_agrees_with_its_plain_twin() {
    let mut random = fastrand::Rng::with_seed(5);
    let alphabet = b"0123456789abcdef0123456789abcdef/:`gAF \n\xb1\xe1";
    for _ in 0..5000 {
        let length = random.usize(..=8);
        let text: Vec<u8> = (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        let (mut quick, mut plain) = (Scanner::new(&text, 0), Scanner::new(&text, 0));
        assert_eq!(quick.short_hex().map(u64::from), plain.hex(), "{text:?}");
        assert_eq!(quick.position(), plain.position(), "{text:?}");
    }
}
