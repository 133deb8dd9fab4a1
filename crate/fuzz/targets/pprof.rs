//! pprof heap profiles, alone or as a series of two.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::rotated_pair(input));
