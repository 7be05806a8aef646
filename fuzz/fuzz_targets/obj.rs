#![no_main]

use walkable_level::{Level, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    walkable_fuzz::check_level(Level::from_bytes(bytes, &ReadOptions::default()));
});
