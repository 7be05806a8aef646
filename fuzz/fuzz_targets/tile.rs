#![no_main]

use walkable_detour::{NavMesh, Tile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((tile, links)) = Tile::from_bytes(bytes) {
        let mut mesh = NavMesh::from(tile);
        _ = mesh.add_links(links);
        walkable_fuzz::query_mesh(&mesh);
    }
});
