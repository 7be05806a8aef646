//! What the fuzz targets share.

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
