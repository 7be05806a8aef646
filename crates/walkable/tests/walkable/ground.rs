//! Exact ground heights, and rays against the level.

use glam::Vec3;
use walkable::{ErrorKind, PathOptions, Settings};

use crate::levels::{Shapes, assert_near, open};

fn exact() -> Settings {
    Settings::default().with_keep_ground(true)
}

#[test]
fn feet_are_on_the_real_floor_only_when_it_is_kept() {
    let level = open("faults/mesh_floats_above_floor.obj");
    let (floating, nav) = (
        walkable::bake(&level, &Settings::default()).unwrap(),
        walkable::bake(&level, &exact()).unwrap(),
    );
    assert!(floating.ground([5.0, 1.0, 5.0]).unwrap()[1] > 0.05);
    assert_eq!(floating.ground([0.1, 1.0, 5.0]).unwrap_err().kind(), ErrorKind::OffMesh);
    assert_eq!(
        floating.raycast_level([5.0, 1.0, 5.0], [5.0, -1.0, 5.0]).unwrap_err().kind(),
        ErrorKind::NotKept
    );

    assert_eq!(nav.ground([5.0, 1.0, 5.0]).unwrap(), [5.0, 0.0, 5.0]);
    assert_eq!(nav.ground([0.1, -1.0, 5.0]).unwrap(), [0.1, 0.0, 5.0]);
    assert_eq!(
        nav.query().with_exact_ground(false).ground([5.0, 1.0, 5.0]),
        floating.ground([5.0, 1.0, 5.0])
    );
    assert_eq!(
        nav.path([3.0, 0.0, 3.0], [7.0, 0.0, 7.0]).unwrap().points(),
        [[3.0, 0.0, 3.0], [7.0, 0.0, 7.0]]
    );
    let mut mover = nav.mover([3.0, 0.0, 3.0]).unwrap();
    nav.slide(&mut mover, [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(mover.position(), [4.0, 0.0, 3.0]);
}

#[test]
fn the_ground_is_the_nearest_storeys_and_not_a_buried_face() {
    let nav = Shapes::room(20.0)
        .floor([0.0; 2], [20.0; 2], 3.33)
        .floor([5.0; 2], [9.0; 2], 0.25)
        .bake(&exact());
    for (at, floor) in
        [([12.0, 1.0, 12.0], 0.0), ([12.0, 2.5, 12.0], 3.33), ([7.0, 0.0, 7.0], 0.25)]
    {
        assert_near(nav.ground(at).unwrap(), [at[0], floor, at[2]], 1e-6);
    }
}

#[test]
fn a_path_that_follows_the_ground_stays_on_the_real_slope() {
    let nav = walkable::bake(&open("levels/hills.obj"), &exact()).unwrap();
    let route = nav
        .query()
        .with_path_options(PathOptions::new().with_follow_ground(true))
        .path([-40.0, 0.0, -40.0], [40.0, 0.0, 38.0])
        .unwrap();
    assert!(route.is_complete() && route.points().len() > 30);
    for leg in route.points().windows(2) {
        let middle = (Vec3::from(leg[0]) + Vec3::from(leg[1])) / 2.0;
        assert_near(nav.ground(middle).unwrap(), middle.into(), 0.05);
    }
}

#[test]
fn rays_meet_the_first_triangle_from_either_side() {
    let nav = (0..40)
        .fold(Shapes::room(50.0), |shapes, wall| {
            shapes.wall([5.0 + wall as f32, 2.0], [5.0 + wall as f32, 8.0], 0.0, 3.0)
        })
        .bake(&exact());
    for (from, to, x, normal) in
        [(0.0, 50.0, 5.0, -1.0), (20.5, 0.5, 20.0, 1.0), (50.0, 0.0, 44.0, 1.0)]
    {
        // Through the diagonal that each wall's two triangles share.
        let hit = nav.raycast_level([from, 1.5, 5.0], [to, 1.5, 5.0]).unwrap().unwrap();
        assert_eq!(
            (hit.point, hit.normal, hit.t),
            ([x, 1.5, 5.0], [normal, 0.0, 0.0], (x - from) / (to - from))
        );
    }
    assert_eq!(nav.raycast_level([0.0, 4.0, 5.0], [50.0, 4.0, 5.0]).unwrap(), None);
    assert_eq!(nav.raycast_level([1.0; 3], [1.0; 3]).unwrap(), None);
}

#[test]
fn the_floor_is_found_where_a_coarse_navmesh_cuts_through_a_hill() {
    let nav =
        walkable::bake(&open("levels/hills.obj"), &exact().with_detail_distance(0.0)).unwrap();
    let (mut dice, mut furthest) = (fastrand::Rng::with_seed(1), 0.0_f32);
    for _ in 0..500 {
        let point @ [x, y, z] =
            nav.query().with_exact_ground(false).random_point(|| dice.f32()).unwrap();
        let floor = nav.raycast_level([x, 99.0, z], [x, -99.0, z]).unwrap().unwrap();
        if floor.normal[1] > 0.72 {
            assert_near(nav.ground(point).unwrap(), floor.point, 1e-3);
            furthest = furthest.max(floor.point[1] - y);
        }
    }
    assert!(furthest > 1.1, "{furthest}");
}
