#![no_main]

use std::sync::LazyLock;

use tempfile::TempDir;
use walkable_level::Level;

/// The set is one folder down, because its mesh is also looked for in the folder above.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("sets")).unwrap();
    std::fs::write(folder.path().join("sets/a.obj"), "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n")
        .unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // With no separators, a set cannot name a file in some other folder.
    let text: Vec<u8> = bytes.iter().copied().filter(|byte| !b"/\\".contains(byte)).collect();
    let path = FOLDER.path().join("sets/a.gset");
    std::fs::write(&path, text).unwrap();
    walkable_fuzz::check_level(Level::open(path));
});
