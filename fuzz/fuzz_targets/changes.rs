#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(changes) = walkable::Changes::from_bytes(bytes) else { return };
    let mut nav = walkable_fuzz::ROOM.clone();
    _ = nav.change(|editor| editor.apply(&changes));
    walkable_fuzz::query_mesh(nav.mesh());
});
