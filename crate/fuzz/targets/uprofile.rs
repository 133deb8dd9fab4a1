//! cppuprofile logs, alone or as a rotated pair.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::rotated_pair(input));
