#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| oddlot::fuzz::table(input));
