#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let nav = &*walkable_fuzz::ROOM;
    let Ok(mut crowd) = walkable::Crowd::from_bytes(nav, bytes) else { return };
    for _ in 0..8 {
        _ = crowd.tick(nav, 0.1);
        crowd.agents().for_each(|agent| _ = (agent.position(), agent.order(), agent.corners(2)));
    }
    _ = crowd.add(nav, [3.0, 0.0, 3.0], &nav.agent_settings(2.0));
    for id in Vec::from_iter(crowd.agents().map(|agent| agent.id())) {
        crowd.remove(id).unwrap();
    }
});
