//! The crate as its users see it.

mod damage;
mod editing;
mod faces;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf-compression")]
mod gltf_features;
mod gset;
mod obj;
mod spellings;
mod survey;

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkable_level::{Error, ErrorKind, Level, ReadOptions};

const SQUARE: &str = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\n";

fn workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn fixture(name: &str) -> PathBuf {
    workspace("fixtures/levels").join(name)
}

/// A file among other people's levels, which are not part of the repository.
fn corpus(name: &str) -> Option<PathBuf> {
    let path = Some(workspace("../shared/corpus").join(name)).filter(|path| path.exists());
    if path.is_none() {
        eprintln!("skipped: the corpus has no {name}");
    }
    path
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Level, Error> {
    Level::from_bytes(bytes.as_ref(), &ReadOptions::default())
}

/// Writes files into a new folder.
fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// Writes files, and opens the first.
fn open(files: &[(&str, &[u8])]) -> Result<Level, Error> {
    Level::open(folder(files).path().join(files[0].0))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "wanted {kind:?} with `{words}`, got {error:?}"
    );
}

/// The area of each triangle seen from above, negative if it faces down.
fn plan_areas(level: &Level) -> Vec<f64> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| level.vertices()[corner as usize].map(f64::from));
        ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
    };
    level.triangles().iter().map(area).collect()
}

/// Each part as `range object/group/material`.
fn describe_parts(level: &Level) -> Vec<String> {
    let describe = |part: &walkable_level::Part| {
        let names = [part.object(), part.group(), part.material()].map(Option::unwrap_or_default);
        format!("{:?} {}", part.triangles(), names.join("/"))
    };
    level.parts().map(describe).collect()
}
