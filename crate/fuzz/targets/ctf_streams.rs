//! CTF packets and events, under metadata that is sound.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::ctf_stream(input));
