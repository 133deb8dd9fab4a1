//! Print lines, JSON, collectors' logs and the tables of system tools.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::file(input));
