//! What must hold on every level, wherever on it a query starts.

use fastrand::Rng;
use walkable_detour::{
    Crossings, Filter, Location, Path, PathOptions, PathStatus, Ray, RayTrace, Search, SearchState,
    SlicedSearch,
};

use crate::levels::{DOOR, LEVELS, Level};
use crate::support::{ALL, anywhere, assert_connected, flat_distance, flat_length, route};

fn for_each_pair(count: usize, mut check: impl FnMut(&Level, Location, Location)) {
    for level in LEVELS.iter() {
        let mut rng = Rng::with_seed(level.seed);
        for _ in 0..count {
            check(level, anywhere(&level.mesh, &mut rng), anywhere(&level.mesh, &mut rng));
        }
    }
}

/// The location is on the polygon that it names, and `nearest` finds it there.
fn assert_on_ground(level: &Level, location: Location) {
    let (point, seed) = (location.point(), level.seed);
    let polygon = level.mesh.polygon(location.polygon()).unwrap();
    let beside = flat_distance(polygon.closest_point(point).point(), point);
    assert!(beside <= level.rounding.into(), "seed {seed}: {point:?} is {beside} from {polygon:?}");
    let found = level.mesh.nearest(
        point,
        [level.rounding, level.mesh.agent_size().unwrap().extents()[1], level.rounding],
        &ALL,
    );
    assert!(found.is_ok(), "seed {seed}: {found:?}");
}

fn assert_unit(normal: [f32; 3]) {
    assert!((normal[0].hypot(normal[2]) - 1.0).abs() < 1e-6 && normal[1] == 0.0, "{normal:?}");
}

fn assert_legs_are_clear(level: &Level, path: &Path, filter: &impl Filter) {
    assert_connected(&level.mesh, path.polygons());
    for leg in path.waypoints().windows(2).filter(|leg| leg[0].link_id().is_none()) {
        let ray = level.mesh.raycast(leg[0].location(), leg[1].point(), filter).unwrap();
        assert!(
            matches!(ray, Ray::Clear(_)),
            "seed {}: {leg:?} meets {ray:?} on {path:?}",
            level.seed
        );
    }
}

#[test]
fn every_bake_is_sound() {
    for level in LEVELS.iter() {
        assert_eq!(level.mesh.validate(), [], "seed {}", level.seed);
        assert!(level.mesh.polygon_count() > 20);
    }
}

#[test]
fn returned_points_are_valid_inputs() {
    let mut search = Search::new();
    for_each_pair(150, |level, from, to| {
        let mesh = &level.mesh;
        assert_on_ground(level, from);
        assert_on_ground(
            level,
            search.move_along_surface(mesh, from, to.point(), &ALL, &mut Vec::new()).unwrap(),
        );
        let wall = search.nearest_wall(mesh, from, 100.0 * level.unit, &ALL).unwrap().unwrap();
        assert_on_ground(level, wall.location());
        assert_unit(wall.normal());
        let on_wall =
            search.nearest_wall(mesh, wall.location(), level.unit, &ALL).unwrap().unwrap();
        assert!(on_wall.distance() <= level.rounding);
        assert_unit(on_wall.normal());
        if let Ray::Hit(hit) = mesh.raycast(from, to.point(), &ALL).unwrap() {
            assert_on_ground(level, hit.location());
            assert_unit(hit.normal());
        }
    });
}

#[test]
fn a_ray_is_clear_up_to_its_hit_and_crosses_neighbors() {
    let mut trace = RayTrace::new();
    for_each_pair(300, |level, from, to| {
        let ray = level.mesh.trace_ray(from, to.point(), &ALL, &mut trace).unwrap();
        assert_eq!(ray, level.mesh.raycast(from, to.point(), &ALL).unwrap());
        assert_connected(&level.mesh, trace.polygons());
        match ray {
            Ray::Clear(polygon) => {
                let end = level.mesh.polygon(polygon).unwrap().closest_point(to.point());
                assert!(
                    flat_distance(end.point(), to.point()) <= level.rounding.into(),
                    "seed {}",
                    level.seed
                );
            }
            Ray::Hit(hit) => {
                let gone = flat_distance(from.point(), hit.location().point());
                let expected = f64::from(hit.t()) * flat_distance(from.point(), to.point());
                assert!(
                    (gone - expected).abs() <= f64::from(2.0 * level.rounding),
                    "seed {}",
                    level.seed
                );
                let again = level.mesh.raycast(from, hit.location().point(), &ALL).unwrap();
                // Rounding the hit swings the ray, which where `f32` is coarse can take it over a corner.
                assert!(
                    again.hit().is_none() || level.rounding > 0.1 * level.unit,
                    "seed {}: {from:?} {hit:?} {again:?}",
                    level.seed
                );
            }
        }
    });
}

#[test]
fn rays_run_along_every_edge() {
    for level in LEVELS.iter() {
        for polygon in level.mesh.polygons() {
            for (a, b) in
                polygon.edges().flat_map(|edge| [(edge.start, edge.end), (edge.end, edge.start)])
            {
                let middle =
                    polygon.closest_boundary_point([0, 1, 2].map(|axis| a[axis].midpoint(b[axis])));
                for from in [polygon.closest_point(a), middle] {
                    assert_eq!(
                        level.mesh.raycast(from, b, &ALL).unwrap().hit(),
                        None,
                        "seed {}",
                        level.seed
                    );
                }
            }
        }
    }
}

#[test]
fn paths_and_rays_agree() {
    let (mut search, mut path) = (Search::new(), Path::new());
    for filter in [ALL, ALL.with_exclude(DOOR)] {
        for_each_pair(100, |level, from, to| {
            if !filter.passes(level.mesh.polygon(from.polygon()).unwrap()) {
                return;
            }
            for options in [PathOptions::new(), PathOptions::new().with_max_length(1e9)] {
                search.find_path(&level.mesh, from, to, &filter, options, &mut path).unwrap();
                assert_legs_are_clear(level, &path, &filter);
                path.waypoints()
                    .iter()
                    .for_each(|waypoint| assert_on_ground(level, waypoint.location()));
            }
            search
                .shortest_path(&level.mesh, from, to, &filter, PathOptions::new(), &mut path)
                .unwrap();
            assert_legs_are_clear(level, &path, &filter);
        });
    }
}

#[test]
fn a_goal_is_reachable_exactly_if_a_path_gets_there() {
    let mut unreachable = 0;
    for_each_pair(60, |level, from, to| {
        let reachable = level.mesh.reachable(from, to).unwrap();
        assert_eq!(
            reachable,
            route(&level.mesh, from, to, PathOptions::new()).status() == PathStatus::Complete
        );
        unreachable += usize::from(!reachable);
    });
    assert!(unreachable > 0);
}

#[test]
fn a_sliced_search_finds_the_same_path() {
    let (mut sliced, mut path) = (SlicedSearch::new(), Path::new());
    for_each_pair(20, |level, from, to| {
        sliced.start(&level.mesh, from, to, PathOptions::new()).unwrap();
        while sliced.advance(&level.mesh, &ALL, 3).unwrap() == SearchState::Searching {}
        sliced.finish(&level.mesh, &ALL, &mut path).unwrap();
        assert_eq!(path, route(&level.mesh, from, to, PathOptions::new()));
    });
}

#[test]
fn more_waypoints_do_not_move_the_path() {
    let options = PathOptions::new();
    for_each_pair(40, |level, from, to| {
        let plain = route(&level.mesh, from, to, options);
        for options in [options.with_crossings(Crossings::All), options.with_follow_ground(true)] {
            let path = route(&level.mesh, from, to, options);
            let allowed = f64::from(level.rounding) * path.waypoints().len() as f64;
            assert!(
                (flat_length(&path) - flat_length(&plain)).abs() <= allowed,
                "seed {}: {path:?} {plain:?}",
                level.seed
            );
            path.waypoints()
                .iter()
                .for_each(|waypoint| assert_on_ground(level, waypoint.location()));
        }
        let first_three = route(&level.mesh, from, to, options.with_max_waypoints(3));
        assert!(first_three.points().eq(plain.points().take(3)));
        assert_eq!(first_three.status() == PathStatus::Truncated, plain.waypoints().len() > 3);
    });
}

#[test]
fn nearest_matches_a_look_at_every_polygon() {
    for level in LEVELS.iter() {
        let (mesh, mut rng) = (&level.mesh, Rng::with_seed(level.seed));
        let climb = mesh.agent_size().unwrap().climb();
        for _ in 0..100 {
            let point = anywhere(mesh, &mut rng)
                .point()
                .map(|at| at + (rng.f32() - 0.5) * 6.0 * level.unit);
            let score = |found: [f32; 3]| match flat_distance(found, point) as f32 {
                0.0 => ((found[1] - point[1]).abs() - climb).max(0.0),
                sideways => sideways.hypot(found[1] - point[1]),
            };
            let best = mesh
                .polygons()
                .map(|polygon| score(polygon.closest_point(point).point()))
                .fold(f32::MAX, f32::min);
            let found = mesh.nearest(point, [f32::MAX; 3], &ALL).unwrap();
            assert!(
                score(found.point()) <= best + level.rounding,
                "seed {}: {point:?} {found:?} {best}",
                level.seed
            );

            let extents = [(); 3].map(|()| rng.f32() * 3.0 * level.unit);
            let outside = |found: [f32; 3]| {
                (0..3)
                    .map(|axis| (found[axis] - point[axis]).abs() - extents[axis])
                    .fold(f32::MIN, f32::max)
            };
            match mesh.nearest(point, extents, &ALL) {
                Ok(found) => {
                    assert!(outside(found.point()) <= level.rounding, "seed {}", level.seed)
                }
                Err(_) => assert!(
                    mesh.polygons()
                        .flat_map(|polygon| polygon.vertices())
                        .all(|vertex| outside(vertex) > 0.0)
                ),
            }
        }
    }
}
