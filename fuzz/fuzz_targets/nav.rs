#![no_main]

use walkable::{Nav, Obstacle};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut nav) = Nav::from_bytes(bytes) else { return };
    walkable_fuzz::query_mesh(nav.mesh());
    if let Ok(at) = nav.query().random_point(|| 0.4) {
        _ = nav.path(at, [3.0, 0.0, 3.0]);
        _ = nav.sight(at, [3.0, 1.0, 3.0]);
        _ = nav.change(|editor| editor.add_obstacle(77, Obstacle::cylinder(at, 1.0, 2.0)));
    }
    _ = nav.write_to(Vec::new());
});
