//! The corridor on its own.

use walkable_crowd::{Corridor, ErrorKind, Shortcuts};
use walkable_detour::{Link, NavMesh, Path, PathOptions, Search};
use walkable_slide::Mover;

use crate::support::*;

fn corridor(mesh: &NavMesh, (from, to): Trip) -> Corridor {
    let mut path = Path::new();
    Search::new()
        .find_path(mesh, at(mesh, from), at(mesh, to), &ALL, PathOptions::new(), &mut path)
        .unwrap();
    Corridor::from_path(&path).unwrap()
}

fn length(mesh: &NavMesh, corridor: &Corridor) -> f32 {
    let mut path = Path::new();
    corridor.corners(mesh, usize::MAX, &mut path).unwrap();
    path.length()
}

/// Drags the start through these points, a meter or so at a time.
fn drag(mesh: &NavMesh, corridor: &mut Corridor, through: &[Point]) {
    let mut mover = Mover::new(corridor.start());
    for point in through {
        let by = [0, 1, 2].map(|axis| (point[axis] - mover.position()[axis]) / 30.0);
        for _ in 0..30 {
            corridor
                .move_start(mesh, mover.slide(mesh, by, &ALL).unwrap().location(), &ALL)
                .unwrap();
        }
    }
}

#[test]
fn it_stays_whole_while_both_ends_wander() {
    let (mesh, mut dice) = (golden("keep-tiled.bin"), fastrand::Rng::with_seed(1));
    let mut corridor = corridor(&mesh, ([20.0, 0.0, 8.0], [-15.0, 3.6, -8.0]));
    let (mut ends, mut shortcuts) =
        ([corridor.start(), corridor.end()].map(Mover::new), Shortcuts::new());
    for round in 0..2000 {
        let [start, end] = ends.each_mut().map(|mover| {
            let by = [dice.f32() * 4.0 - 2.0, 0.0, dice.f32() * 4.0 - 2.0];
            mover.slide(&mesh, by, &ALL).unwrap().location()
        });
        corridor.move_start(&mesh, start, &ALL).unwrap();
        corridor.move_end(&mesh, end, &ALL).unwrap();
        match round % 8 {
            0 => _ = corridor.shortcut_by_sight(&mesh, &ALL, &mut shortcuts).unwrap(),
            4 => _ = corridor.shortcut_by_search(&mesh, &ALL, 32, &mut shortcuts).unwrap(),
            _ => {}
        }
        let polygons = corridor.polygons();
        assert_eq!([polygons[0], polygons[polygons.len() - 1]], [start.polygon(), end.polygon()]);
        assert!(corridor.is_valid(&mesh, &ALL));
    }
}

#[test]
fn sight_straightens_a_bend_in_the_open() {
    let mesh = Level::plain().bake_tiled();
    let mut corridor = corridor(&mesh, ([0.0, 0.0, 15.0], [15.0, 0.0, -15.0]));
    drag(&mesh, &mut corridor, &[[-15.0, 0.0, 15.0], [-15.0, 0.0, -15.0]]);
    assert!(length(&mesh, &corridor) > 40.0);
    while corridor.shortcut_by_sight(&mesh, &ALL, &mut Shortcuts::new()).unwrap() {}
    assert!((length(&mesh, &corridor) - 30.0).abs() < 1e-3);
}

#[test]
fn a_search_finds_the_other_side_of_a_block() {
    let mesh = Level::plain().block([-5.0, -5.0], [5.0, 5.0]).bake_tiled();
    let mut corridor = corridor(&mesh, ([0.0, 0.0, 9.0], [9.0, 0.0, -3.0]));
    drag(&mesh, &mut corridor, &[[-9.0, 0.0, 9.0], [-9.0, 0.0, -9.0], [-3.0, 0.0, -9.0]]);
    let (before, mut shortcuts) = (length(&mesh, &corridor), Shortcuts::new());
    assert!(corridor.shortcut_by_search(&mesh, &ALL, 32, &mut shortcuts).unwrap());
    assert!(before > 30.0 && length(&mesh, &corridor) < 16.0);
    assert!(!corridor.shortcut_by_search(&mesh, &ALL, 32, &mut shortcuts).unwrap());
}

#[test]
fn it_notices_a_polygon_that_shuts_and_is_cut_before_it() {
    let mut mesh = Level::plain().bake_tiled();
    let mut corridor = corridor(&mesh, ([-25.0, 0.0, 3.0], [25.0, 0.0, 3.0]));
    let polygons = corridor.polygons().to_vec();
    assert_eq!(corridor.trim(&mesh, &ALL), Ok(false));
    mesh.set_flags(polygons[3], 0).unwrap();
    assert!(!corridor.is_valid(&mesh, &ALL));
    assert_eq!(corridor.trim(&mesh, &ALL), Ok(true));
    assert_eq!((corridor.polygons(), corridor.end().polygon()), (&polygons[..3], polygons[2]));
    mesh.remove_tile(mesh.polygon(polygons[0]).unwrap().tile().unwrap().coord());
    assert_eq!(corridor.trim(&mesh, &ALL).unwrap_err().kind(), ErrorKind::StaleReference);
}

#[test]
fn it_reaches_other_ground_only_over_its_link() {
    let mut mesh = Level::rooms(0.0, 1.0).bake();
    let trip = ([-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]);
    let refused = corridor(&mesh, trip).move_start(&mesh, at(&mesh, trip.1), &ALL);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::OffCorridor);
    assert_eq!(Corridor::from_path(&Path::new()).unwrap_err().kind(), ErrorKind::InvalidArgument);

    mesh.add_link(Link::new(9, trip.1, trip.0, 1.0)).unwrap();
    let mut corridor = corridor(&mesh, trip);
    let crossing = corridor.cross_link(&mesh).unwrap();
    assert_eq!(
        (crossing.id(), crossing.to(), crossing.to().point()[0]),
        (9, corridor.start(), 15.0)
    );
    assert_eq!(corridor.cross_link(&mesh), None);
}
