//! Fuzzes every parser. Run it with `scripts/fuzz.sh`.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| patdb::fuzz::parse(data));
