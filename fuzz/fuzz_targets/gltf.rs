//! The input is JSON, then a zero byte, then a buffer. It is wrapped as GLB, since a fuzzer seldom gets lengths right.
#![no_main]

use walkable_level::{Level, ReadOptions};

fn sized(before: &[u8], length: usize, after: &[&[u8]]) -> Vec<u8> {
    [before, &(length as u32).to_le_bytes(), &after.concat()].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut halves = bytes.splitn(2, |&byte| byte == 0);
    let (json, buffer) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    let chunks =
        [sized(b"", json.len(), &[b"JSON", json]), sized(b"", buffer.len(), &[b"BIN\0", buffer])]
            .concat();
    let wrapped = sized(b"glTF\x02\0\0\0", 12 + chunks.len(), &[&chunks]);
    let file = if bytes.starts_with(b"glTF") { bytes } else { &wrapped };
    walkable_fuzz::check_level(Level::from_bytes(file, &ReadOptions::default()));
});
