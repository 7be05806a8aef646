#![no_main]

use walkable::{Level, Settings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(level) = Level::from_bytes(bytes, &Default::default()) else { return };
    if let Ok(nav) = walkable::bake(&level, &Settings::default().with_as_is(true)) {
        walkable_fuzz::query_mesh(nav.mesh());
    }
});
