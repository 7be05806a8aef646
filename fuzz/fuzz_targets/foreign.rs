//! Any navmesh file. The seeds are in each of the other programs' formats.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = walkable_detour::TileGrid::from_mmap(bytes);
    if let Ok(nav) = walkable::Nav::from_bytes(bytes) {
        walkable_fuzz::query_mesh(nav.mesh());
    }
});
