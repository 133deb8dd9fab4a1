//! heaptrack's text, and with it the stack analysis and the leak rule.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| highwater_fuzz::file(input));
