#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mesh) = walkable_detour::NavMesh::from_bytes(bytes) {
        walkable_fuzz::query_mesh(&mesh);
    }
});
