//! Turns a linker's name for a function into the programmer's.

use std::fmt::{self, Write};

/// A crafted name can expand without bound.
const MAX_NAME_BYTES: usize = 16_384;
/// Rust ends a name with `::h` and this many hex digits.
const HASH_DIGITS: usize = 16;

/// `None` if the name is fine as it is.
pub fn demangle(name: &str) -> Option<String> {
    let symbol = without_version(name);
    let shorter = || (symbol.len() < name.len()).then(|| symbol.to_owned());
    rust(symbol).or_else(|| half_demangled_rust(symbol)).or_else(|| cpp(symbol)).or_else(shorter)
}

/// `malloc@@GLIBC_2.2.5`. Other languages have `@` in their names, but not before a version.
fn without_version(name: &str) -> &str {
    let is_version = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_uppercase())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
    };
    match name.split_once('@') {
        Some((symbol, rest)) if !symbol.is_empty() && is_version(rest.trim_start_matches('@')) => {
            symbol
        }
        _ => name,
    }
}

/// Rust's older scheme is also valid C++, and is told from it by the hash.
fn rust(symbol: &str) -> Option<String> {
    let is_v0 = symbol.starts_with("_R") || symbol.starts_with("__R");
    let is_legacy = symbol.contains("_ZN") && symbol.contains("17h");
    if !is_v0 && !is_legacy {
        return None;
    }
    let mut name = Bounded::default();
    write!(name, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok()?;
    Some(name.0)
}

/// What a C++ demangler leaves of the older scheme: `app::main::_$u7b$$u7b$closure$u7d$$u7d$::h…`.
/// Mangled again, it goes through Rust's own demangler.
fn half_demangled_rust(symbol: &str) -> Option<String> {
    let (path, hash) = symbol.rsplit_once("::h")?;
    if hash.len() != HASH_DIGITS || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let parts: String = symbol.split("::").map(|part| format!("{}{part}", part.len())).collect();
    let unescaped = path.contains('$').then(|| rust(&format!("_ZN{parts}E"))).flatten();
    Some(unescaped.unwrap_or_else(|| path.to_owned()))
}

fn cpp(symbol: &str) -> Option<String> {
    // A short C name such as `i` would pass for a mangled type.
    if !symbol.starts_with("_Z") && !symbol.starts_with("__Z") {
        return None;
    }
    let mut name = Bounded::default();
    let parsed = cpp_demangle::Symbol::new(symbol.as_bytes()).ok()?;
    parsed.structured_demangle(&mut name, &cpp_demangle::DemangleOptions::default()).ok()?;
    Some(name.0)
}

#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_NAME_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}
