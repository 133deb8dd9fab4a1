//! TSDL's tokens, which are C's. Each parser first steps over blanks and comments.

use winnow::ascii::{digit1, hex_digit1, multispace1, till_line_ending};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated, terminated};
use winnow::error::ParserError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_until, take_while};

/// Empty until a parser that knows what it expected has worded it.
#[derive(Debug, Default)]
pub struct Fault(pub String);

pub type Parsed<T> = Result<T, Fault>;

impl ParserError<&str> for Fault {
    type Inner = Self;

    fn from_input(_: &&str) -> Self {
        Self::default()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self(message)
    }
}

pub fn blanks(input: &mut &str) {
    let block_comment = ("/*", take_until(0.., "*/"), "*/").take();
    let blank = alt((multispace1, block_comment, ("//", till_line_ending).take(), "\0"));
    let _: Parsed<()> = repeat(0.., blank.void()).parse_next(input);
}

pub fn expected(what: &str, input: &mut &str) -> Fault {
    blanks(input);
    match input.split_whitespace().next() {
        Some(found) => {
            Fault(format!("expected {what}, found {:?}", crate::base::shorten(found, 24)))
        }
        None => Fault(format!("expected {what}, found the end of the file")),
    }
}

/// Runs `parser` on the next token, and stays before that token if it fails.
fn token<'a, T>(
    input: &mut &'a str,
    what: &str,
    parser: impl Parser<&'a str, T, Fault>,
) -> Parsed<T> {
    blanks(input);
    opt(parser).parse_next(input)?.ok_or_else(|| expected(what, input))
}

/// Steps over `symbol` if it comes next.
pub fn accept(input: &mut &str, symbol: &str) -> bool {
    blanks(input);
    input.strip_prefix(symbol).map(|rest| *input = rest).is_some()
}

pub fn comes_next(mut input: &str, symbol: &str) -> bool {
    accept(&mut input, symbol)
}

pub fn require(input: &mut &str, symbol: &str) -> Parsed<()> {
    if accept(input, symbol) { Ok(()) } else { Err(expected(&format!("`{symbol}`"), input)) }
}

fn identifier<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    (one_of(('a'..='z', 'A'..='Z', '_')), take_while(0.., ('a'..='z', 'A'..='Z', '0'..='9', '_')))
        .take()
        .parse_next(input)
}

pub fn optional_word<'a>(input: &mut &'a str) -> Option<&'a str> {
    blanks(input);
    opt(identifier).parse_next(input).ok().flatten()
}

pub fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    token(input, "a name", identifier)
}

/// `stream.packet.context.cpu_id`
pub fn path<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    token(input, "a name", separated::<_, _, (), _, _, _, _>(1.., identifier, '.').take())
}

pub fn integer(input: &mut &str) -> Parsed<i128> {
    let is_negative = !accept(input, "+") && accept(input, "-");
    let hexadecimal = preceded(alt(("0x", "0X")), hex_digit1).map(|digits| (digits, 16));
    let other = digit1.map(|digits: &str| (digits, if digits.starts_with('0') { 8 } else { 10 }));
    let magnitude = alt((hexadecimal, other))
        .verify_map(|(digits, radix)| u64::from_str_radix(digits, radix).ok());
    let number = terminated(magnitude, take_while(0.., ['u', 'U', 'l', 'L']));
    let literal = delimited((opt('L'), '\''), character('\''), '\'').map(u64::from);
    let magnitude = token(input, "an integer", alt((number, literal)))?;
    Ok(if is_negative { -i128::from(magnitude) } else { magnitude.into() })
}

/// One character between two of `quote`, with C's escapes.
fn character<'a>(quote: char) -> impl Parser<&'a str, char, Fault> {
    let octal = take_while(1..=3, '0'..='7').map(|digits| (digits, 8));
    let hexadecimal = preceded(one_of(['x', 'X']), hex_digit1).map(|digits| (digits, 16));
    let code = alt((octal, hexadecimal))
        .verify_map(|(digits, radix)| char::from_u32(u32::from_str_radix(digits, radix).ok()?));
    let letter = any.map(|escaped: char| {
        "abfnrtv".find(escaped).map_or(escaped, |at| b"\x07\x08\x0c\n\r\t\x0b"[at].into())
    });
    alt((none_of([quote, '\\']), preceded('\\', alt((code, letter)))))
}

pub fn quoted(input: &mut &str) -> Parsed<String> {
    token(input, "text in quotes", delimited('"', repeat(0.., character('"')), '"'))
}

/// The right side of `name = value`. An integer is given in decimal.
pub fn value(input: &mut &str) -> Parsed<String> {
    blanks(input);
    match input.chars().next() {
        Some('"') => quoted(input),
        Some('0'..='9' | '-' | '+' | '\'') => integer(input).map(|number| number.to_string()),
        _ => path(input).map(str::to_owned).map_err(|_| expected("a value", input)),
    }
}
