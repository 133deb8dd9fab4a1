//! CTF 1.8 metadata, plain or in packets, and a stream read by it.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::ctf_folder(input));
