#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut service = walkable_requests::Service::new(walkable_fuzz::ROOM.clone());
    for line in bytes.split(|&byte| byte == b'\n').take(12) {
        service.answer(line);
    }
});
