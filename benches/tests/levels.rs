//! The generated levels are what the measurements take them for.

use walkable::{Level, Settings};
use walkable_benches::generate;

fn village() -> Level {
    let soup = generate("village").unwrap();
    Level::from_triangles(soup.vertices, soup.triangles).unwrap()
}

#[test]
fn the_obj_reads_back_to_the_same_triangles() {
    let mut text = Vec::new();
    generate("village").unwrap().write_obj(&mut text).unwrap();
    let (read, made) = (Level::from_bytes(&text, &Default::default()).unwrap(), village());
    assert_eq!((read.vertices(), read.triangles()), (made.vertices(), made.triangles()));
}

#[test]
fn stairs_lead_from_the_street_to_the_highest_roof() {
    let nav = walkable::bake(&village(), &Settings::default()).unwrap();
    let centers = nav.mesh().polygons().map(|polygon| polygon.center());
    let roof = centers.max_by(|a, b| a[1].total_cmp(&b[1])).unwrap();
    assert!(roof[1] > 10.0, "no building has three stories");
    assert!(nav.path([-58.0, 0.0, -58.0], roof).unwrap().is_complete());
}
