//! Fixtures and measures that the tests share.

use std::fs;
use std::path::{Path, PathBuf};

use walkable_detour::{NavMesh, StandardFilter};

pub(crate) const ALL: StandardFilter = StandardFilter::new();

pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) fn load(file: &Path) -> NavMesh {
    NavMesh::from_bytes(&fs::read(file).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// The project's golden files with this extension, and those of the corpus where it is present.
pub(crate) fn golden_files(extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in ["fixtures/golden", "../shared/corpus/golden", "../shared/corpus/detour"] {
        match fs::read_dir(root().join(folder)) {
            Ok(entries) => files.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => println!("skipped {folder}: it is absent"),
        }
    }
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    assert!(!files.is_empty());
    files
}

/// Distance on the ground plane.
pub(crate) fn flat_distance(a: [f32; 3], b: [f32; 3]) -> f64 {
    (f64::from(a[0]) - f64::from(b[0])).hypot(f64::from(a[2]) - f64::from(b[2]))
}

pub(crate) fn flat_length(path: &walkable_detour::Path) -> f64 {
    path.points().zip(path.points().skip(1)).map(|(a, b)| flat_distance(a, b)).sum()
}
