//! What the fuzz targets share.

use std::sync::LazyLock;

use walkable::Nav;
use walkable_detour::{NavMesh, Path, PathOptions, RefWidth, Search, StandardFilter};
use walkable_level::{Error, Level};

/// Holds a level that was read to its promises, and uses it as a bake would.
pub fn check_level(result: Result<Level, Error>) {
    let mut level = match result {
        Ok(level) => level,
        Err(error) => return assert!(!error.remedy().is_empty()),
    };
    check_soundness(&level);
    level.survey();
    let name = level
        .parts()
        .find_map(|part| part.object().or(part.group()).or(part.material()))
        .map(String::from);
    if name.is_some_and(|name| level.exclude(&name).is_ok()) {
        check_soundness(&level);
    }
    if level.scale(100.0).is_ok() {
        check_soundness(&level);
    }
}

fn check_soundness(level: &Level) {
    let mut copy =
        Level::from_triangles(level.vertices().iter().copied(), level.triangles().iter().copied())
            .unwrap();
    assert_eq!(copy.bounds(), level.bounds());
    assert!(level.parts().flat_map(|part| part.triangles()).eq(0..level.triangles().len()));
    level.volumes().for_each(|volume| copy.add_volume(volume.clone()).unwrap());
    level.links().for_each(|link| copy.add_link(link.clone()).unwrap());
}

/// Queries a mesh that loaded. A query may fail, but it may not panic or hang.
pub fn query_mesh(mesh: &NavMesh) {
    let (filter, mut search) = (StandardFilter::new(), Search::new());
    let mut places = mesh.polygons().map(|polygon| polygon.closest_point(polygon.center()));
    let Some(from) = places.next() else { return };
    for to in places.step_by(7).take(4) {
        _ = mesh.snap(to.point(), &filter);
        _ = mesh.raycast(from, to.point(), &filter);
        _ = search.find_path(mesh, from, to, &filter, PathOptions::new(), &mut Path::new());
        _ = search.move_along_surface(mesh, from, to.point(), &filter, &mut Vec::new());
        _ = search.nearest_wall(mesh, to, 10.0, &filter);
    }
    mesh.validate();
    mesh.island_count();
    _ = mesh.to_bytes(RefWidth::Bits64);
}

/// What requests, stored changes and stored crowds are tried on.
pub static ROOM: LazyLock<Nav> =
    LazyLock::new(|| Nav::from_bytes(include_bytes!("../seeds/nav/room.nav")).unwrap());
