//! Gzip, zstd, zip, tar and saved reports.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::file(input));
