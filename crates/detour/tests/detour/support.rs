//! Fixtures and measures that the tests share.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use walkable_detour::{ErrorKind, Location, NavMesh, PathOptions, PolyRef, Search, StandardFilter};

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

pub(crate) fn fixture(name: &str) -> NavMesh {
    load(&root().join(format!("fixtures/golden/{name}.bin")))
}

pub(crate) fn at(mesh: &NavMesh, point: [f32; 3]) -> Location {
    mesh.snap(point, &ALL).unwrap()
}

pub(crate) fn route(
    mesh: &NavMesh,
    from: Location,
    to: Location,
    options: PathOptions,
) -> walkable_detour::Path {
    let mut path = walkable_detour::Path::new();
    Search::new().find_path(mesh, from, to, &ALL, options, &mut path).unwrap();
    path
}

pub(crate) fn assert_near(got: [f32; 3], want: [f32; 3], tolerance: f32) {
    assert!(
        got.iter().zip(want).all(|(got, want)| (got - want).abs() <= tolerance),
        "{got:?} is not {want:?}"
    );
}

pub(crate) fn kind_of<T: std::fmt::Debug>(result: walkable_detour::Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// Inside a polygon, on one of its edges, or on one of its vertices.
pub(crate) fn anywhere(mesh: &NavMesh, rng: &mut Rng) -> Location {
    let inside = mesh.random_point(&ALL, || rng.f32()).unwrap();
    let polygon = mesh.polygon(inside.polygon()).unwrap();
    match rng.u8(..4) {
        0 => polygon.closest_boundary_point(inside.point()),
        1 => polygon.closest_point(polygon.vertex(rng.usize(..polygon.edge_count()))),
        _ => inside,
    }
}

/// Each polygon must be a neighbor of the one before.
pub(crate) fn assert_connected(mesh: &NavMesh, corridor: &[PolyRef]) {
    for pair in corridor.windows(2) {
        assert!(
            mesh.polygon(pair[0]).unwrap().neighbors().any(|next| next.id() == pair[1]),
            "{corridor:?}"
        );
    }
}
