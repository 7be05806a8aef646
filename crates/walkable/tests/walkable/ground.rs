//! Exact ground heights, and rays against the level.

use glam::{Vec3, Vec3Swizzles};
use walkable::{ErrorKind, Nav, PathOptions, PathStatus, Settings};

use crate::levels::{Shapes, assert_near, corpus, open, tiled, voxels};

#[test]
fn feet_are_on_the_real_floor_only_when_it_is_kept() {
    let level = open("faults/mesh_floats_above_floor.obj");
    let (floating, nav) = (
        walkable::bake(&level, &voxels(Settings::default()).with_keep_ground(false)).unwrap(),
        walkable::bake(&level, &voxels(Settings::default())).unwrap(),
    );
    assert!(floating.ground([5.0, 1.0, 5.0]).unwrap()[1] > 0.05);
    assert_eq!(floating.ground([0.1, 1.0, 5.0]).unwrap_err().kind(), ErrorKind::OffMesh);
    assert_eq!(
        floating.sight([5.0, 1.0, 5.0], [5.0, -1.0, 5.0]).unwrap_err().kind(),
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
        .bake(&Settings::default());
    for (at, floor) in
        [([12.0, 1.0, 12.0], 0.0), ([12.0, 2.5, 12.0], 3.33), ([7.0, 0.0, 7.0], 0.25)]
    {
        assert_near(nav.ground(at).unwrap(), [at[0], floor, at[2]], 1e-6);
    }
}

/// The top of a level with one storey, by a ray from the sky.
fn surface(nav: &Nav, [x, _, z]: [f32; 3]) -> f32 {
    nav.sight([x, 99.0, z], [x, -99.0, z]).unwrap().unwrap().point[1]
}

#[test]
fn every_query_gives_points_on_the_floor() {
    let nav = walkable::bake(&open("levels/hills.obj"), &tiled(48)).unwrap();
    let query = nav.query();
    let mut dice = fastrand::Rng::with_seed(2);
    let mut points = Vec::new();
    for _ in 0..60 {
        let [from, to] = [(); 2].map(|()| query.random_point(|| dice.f32()).unwrap());
        let raised = Vec3::from(from) + Vec3::Y;
        let mut mover = nav.mover(from).unwrap();
        nav.slide(&mut mover, [3.0, 0.0, 2.0]).unwrap();
        let mut crowd = nav.crowd();
        let agent = crowd.add(&nav, raised, &nav.agent_settings(4.0)).unwrap();
        crowd.set_target(&nav, agent, to).and(crowd.tick(&nav, 0.5)).unwrap();
        points.extend([from, mover.position(), crowd.agent(agent).unwrap().position()]);
        points.extend(
            [query.nearest(raised), query.flee(from, to, 5.0), query.move_along_surface(from, to)]
                .map(Result::unwrap),
        );
        points.extend(query.raycast(from, to).unwrap().map(|hit| hit.point));
        points.extend(query.nearest_wall(from, 9.0).unwrap().map(|wall| wall.point));
        points.extend(query.path(from, to).unwrap().points());
    }
    let off = Vec::from_iter(points.iter().filter(|&&it| (it[1] - surface(&nav, it)).abs() > 0.02));
    assert!(off.is_empty(), "{} of {}: {off:?}", off.len(), points.len());
}

#[test]
fn a_route_keeps_within_half_the_climb_with_few_points() {
    let level = open("levels/hills.obj");
    for (climb, most_points) in [(0.9, 14), (0.5, 20)] {
        let nav = walkable::bake(
            &level,
            &Settings::default().with_agent_climb(climb).with_cell_height(0.1),
        )
        .unwrap();
        let route = nav.path([-40.0, 0.0, -40.0], [40.0, 0.0, 38.0]).unwrap();
        let added = route.points().len() - route.on_mesh().waypoints().len();
        assert!(route.is_complete() && (3..most_points).contains(&added), "{added}");
        for leg in route.points().windows(2) {
            let [from, to] = [leg[0], leg[1]].map(Vec3::from);
            for point in (0..200).map(|step| from + (to - from) * step as f32 / 200.0) {
                assert!((point.y - surface(&nav, point.into())).abs() <= climb / 2.0, "{point}");
            }
        }
        assert!((nav.query().cost(&route) / route.length() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_stair_is_one_line_and_a_high_step_gets_its_points() {
    let stair = |from: f32, rise: f32, run: f32, steps: u8| {
        let tread = |shapes: Shapes, step: u8| {
            let start = 5.0 + f32::from(step) * run;
            let end = if step + 1 == steps { 15.0 } else { start + run };
            shapes.floor([start, 0.0], [end, 5.0], f32::from(step + 1) * rise)
        };
        let nav = (0..steps).fold(Shapes::room(5.0), tread).bake(&Settings::default());
        nav.path([from, 0.0, 2.0], [9.0, f32::from(steps) * rise, 2.0]).unwrap().points().len()
    };
    assert_eq!([stair(4.9, 0.18, 0.28, 14), stair(3.0, 0.7, 1.0, 1)], [2, 3]);
}

#[test]
fn length_cost_and_the_limit_measure_the_same() {
    let nav = walkable::bake(&open("levels/keep.obj"), &Settings::default()).unwrap();
    let mut dice = fastrand::Rng::with_seed(4);
    for trip in 0..200 {
        let from = nav.query().random_point(|| dice.f32()).unwrap();
        let to =
            nav.query().random_point_around(from, [0.3, 30.0][trip % 2], || dice.f32()).unwrap();
        let options = PathOptions::new().with_follow_ground(trip % 3 > 0);
        let within = |limit| {
            nav.query().with_path_options(options.with_max_length(limit)).path(from, to).unwrap()
        };
        let route = within(f32::INFINITY);
        assert!((nav.query().cost(&route) - route.length()).abs() < 1e-4);
        let statuses = [1.0, 0.9].map(|share| within(route.length() * share).status());
        assert_eq!(statuses, [PathStatus::Complete, PathStatus::TooFar], "{from:?} to {to:?}");
    }
}

#[test]
fn feet_span_a_crack_of_any_depth() {
    for (depth, turn) in [(10.0, 0.0), (1.5, 0.6), (0.4, 0.0), (0.4, 2.0)] {
        let across = Vec3::new(f32::cos(turn), 0.0, f32::sin(turn));
        let blocks = [-4.025, 4.025]
            .into_iter()
            .fold(Shapes::default().floor([-15.0; 2], [15.0; 2], 0.0), |shapes, side| {
                shapes.block(across * side, Vec3::new(8.0, depth, 8.0), turn, 0.0)
            });
        let nav = blocks.bake(&Settings::default());
        let mut mover = nav.mover((across * -0.1).with_y(depth)).unwrap();
        for _ in 0..20 {
            nav.slide(&mut mover, across * 0.01).unwrap();
            assert_eq!(mover.position()[1], depth);
        }
        let route = nav.path((across * -2.0).with_y(depth), (across * 2.0).with_y(depth)).unwrap();
        assert_eq!(route.points().len(), 2);
        // At the crack's end there is no navmesh to go by.
        for above in [Vec3::ZERO, Vec3::Y.cross(across) * 3.9].map(|it| it.with_y(depth + 0.5)) {
            let floors = [nav.ground(above), nav.query().ground_below(above)];
            assert_eq!(floors.map(|it| it.unwrap()[1]), [depth; 2], "{}", above.xz());
        }
    }
}

#[test]
fn feet_do_not_sink_to_the_slanting_side_of_a_crack() {
    let nav = Shapes::default()
        .floor([-8.0, -4.0], [0.0, 4.0], 2.0)
        .quad([[0.0, 0.0, -4.0], [0.0, 0.0, 4.0], [0.2, 2.0, 4.0], [0.2, 2.0, -4.0]])
        .floor([0.2, -4.0], [8.0, 4.0], 2.0)
        .bake(&Settings::default());
    let mut mover = nav.mover([-0.11, 2.0, 0.0]).unwrap();
    for _ in 0..20 {
        nav.slide(&mut mover, [0.02, 0.0, 0.0]).unwrap();
        assert!(mover.position()[1] >= 1.7, "{:?}", mover.position());
    }
    assert!(mover.position()[0] > 0.25);
}

#[test]
fn nothing_falls_through_a_grated_bridge() {
    let Some(path) = corpus("levels/pandora.obj") else { return };
    let level = walkable::Level::open(path).unwrap();
    let nav = walkable::bake(&level, &Settings::default().with_scale(0.125)).unwrap();
    let [_, height, _] = nav.query().ground_below([-30.0, 35.0, 36.0]).unwrap();
    assert!((30.0..=35.0).contains(&height), "{height}");
}

#[test]
fn rays_meet_the_first_triangle_from_either_side() {
    let nav = (0..40)
        .fold(Shapes::room(50.0), |shapes, wall| {
            shapes.wall([5.0 + wall as f32, 2.0], [5.0 + wall as f32, 8.0], 0.0, 3.0)
        })
        .bake(&Settings::default());
    for (from, to, x, normal) in
        [(0.0, 50.0, 5.0, -1.0), (20.5, 0.5, 20.0, 1.0), (50.0, 0.0, 44.0, 1.0)]
    {
        // Through the diagonal that each wall's two triangles share.
        let hit = nav.sight([from, 1.5, 5.0], [to, 1.5, 5.0]).unwrap().unwrap();
        assert_eq!(
            (hit.point, hit.normal, hit.t),
            ([x, 1.5, 5.0], [normal, 0.0, 0.0], (x - from) / (to - from))
        );
    }
    assert_eq!(nav.sight([0.0, 4.0, 5.0], [50.0, 4.0, 5.0]).unwrap(), None);
    assert_eq!(nav.sight([1.0; 3], [1.0; 3]).unwrap(), None);
}

#[test]
fn the_floor_is_found_where_a_coarse_navmesh_cuts_through_a_hill() {
    let nav = walkable::bake(
        &open("levels/hills.obj"),
        &voxels(Settings::default()).with_detail_distance(0.0),
    )
    .unwrap();
    let (mut dice, mut furthest) = (fastrand::Rng::with_seed(1), 0.0_f32);
    for _ in 0..500 {
        let point @ [x, y, z] =
            nav.query().with_exact_ground(false).random_point(|| dice.f32()).unwrap();
        let floor = nav.sight([x, 99.0, z], [x, -99.0, z]).unwrap().unwrap();
        if floor.normal[1] > 0.72 {
            assert_near(nav.ground(point).unwrap(), floor.point, 1e-3);
            furthest = furthest.max(floor.point[1] - y);
        }
    }
    assert!(furthest > 1.1, "{furthest}");
}
