#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| oddlot::fuzz::editor(input));
