//! Queries whose answers are known from the geometry.

use fastrand::Rng;
use walkable_detour::{ErrorKind, Link, Location, NavMesh, RayTrace, Search, Surroundings};

use crate::levels::{WHOLE, plain_row};
use crate::support::{ALL, assert_connected, assert_near, at, fixture, flat_distance, kind_of};

/// A room with a corridor that leaves through part of its border.
fn room_and_corridor() -> NavMesh {
    plain_row(&[(0, &[WHOLE]), (1, &[[0, 4, 10, 6, 0]])])
}

#[test]
fn the_unlinked_part_of_a_border_is_a_wall() {
    let (mesh, mut search) = (room_and_corridor(), Search::new());
    let from = at(&mesh, [9.0, 0.0, 8.0]);
    let room = mesh.polygon(from.polygon()).unwrap();
    assert_eq!((room.edge_count(), room.walls(&ALL).count()), (6, 5));

    let hit = mesh.raycast(from, [13.0, 0.0, 8.0], &ALL).unwrap().hit().unwrap();
    assert_eq!(
        (hit.t(), hit.normal(), hit.location().point()),
        (0.25, [-1.0, 0.0, 0.0], [10.0, 0.0, 8.0])
    );
    let wall = search.nearest_wall(&mesh, from, 5.0, &ALL).unwrap().unwrap();
    assert_eq!((wall.distance(), wall.normal()), (1.0, [-1.0, 0.0, 0.0]));
    assert_eq!(search.nearest_wall(&mesh, from, 0.9, &ALL), Ok(None));
    let moved =
        search.move_along_surface(&mesh, from, [10.5, 0.0, 8.5], &ALL, &mut Vec::new()).unwrap();
    assert_near(moved.point(), [10.0, 0.0, 8.5], 1e-5);
}

#[test]
fn a_ray_may_touch_a_corner_but_not_cut_it() {
    let mesh = room_and_corridor();
    let hit = |from, to| {
        mesh.raycast(at(&mesh, from), to, &ALL).unwrap().hit().map(|hit| (hit.t(), hit.normal()))
    };
    assert_eq!(hit([8.0, 0.0, 8.0], [11.0, 0.0, 5.0]), None);
    assert_eq!(hit([2.0, 0.0, 6.0], [20.0, 0.0, 6.0]), None);
    assert_eq!(hit([10.0, 0.0, 0.0], [10.0, 0.0, 10.0]), None);
    assert_eq!(hit([8.0, 0.0, 8.01], [12.0, 0.0, 4.01]), Some((0.5, [-1.0, 0.0, 0.0])));
    assert_eq!(hit([8.0, 0.0, 5.0], [12.0, 0.0, 7.0]), Some((0.5, [-1.0, 0.0, 0.0])));
    assert_eq!(hit([0.0, 0.0, 0.0], [-1.0, 0.0, -5.0]), Some((0.0, [0.0, 0.0, 1.0])));
}

#[test]
fn a_traced_ray_pays_for_each_area() {
    let (mut mesh, mut trace) = (room_and_corridor(), RayTrace::new());
    mesh.set_area(at(&mesh, [15.0, 0.0, 5.0]).polygon(), 1).unwrap();
    mesh.trace_ray(
        at(&mesh, [7.0, 0.0, 5.0]),
        [12.0, 0.0, 5.0],
        &ALL.with_area_cost(1, 10.0).unwrap(),
        &mut trace,
    )
    .unwrap();
    assert_eq!((trace.polygons().len(), trace.cost()), (2, 23.0));
}

#[test]
fn of_two_floors_within_the_climb_the_nearer_wins() {
    let mesh = plain_row(&[(0, &[WHOLE, [0, 0, 10, 10, 1]])]);
    assert_eq!([0.4, 0.6].map(|y| at(&mesh, [5.0, y, 5.0]).point()[1]), [0.0, 1.0]);
}

#[test]
fn nearest_keeps_to_its_box_and_snap_to_its_polygon() {
    let mesh = fixture("hills");
    let tallest = mesh.polygons().map(|polygon| {
        let [low, high] =
            [f32::total_cmp as fn(&f32, &f32) -> _, |a: &f32, b: &f32| b.total_cmp(a)]
                .map(|order| polygon.vertices().min_by(|a, b| order(&a[1], &b[1])).unwrap());
        (polygon.closest_point(high).point(), high[1] - low[1])
    });
    let (top, rise) = tallest.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let under = [top[0], top[1] - 4.0 - rise / 4.0, top[2]];
    assert_eq!(kind_of(mesh.nearest(under, [0.0, 4.0, 0.0], &ALL)), ErrorKind::OffMesh);
    assert_near(mesh.nearest(top, [0.0; 3], &ALL).unwrap().point(), top, 1e-4);
    assert!(mesh.snap(under, &ALL).is_ok());
}

#[test]
fn polygons_in_a_box_are_each_visited_once() {
    let (mesh, mut found) = (fixture("keep-tiled"), Vec::new());
    mesh.polygons_in_box([0.0; 3], [1e9; 3], &ALL, |polygon| found.push(polygon.id())).unwrap();
    found.sort_unstable();
    let mut all: Vec<_> = mesh.polygons().map(|polygon| polygon.id()).collect();
    all.sort_unstable();
    assert_eq!(found, all);
}

#[test]
fn searches_around_a_place_keep_to_their_shape() {
    let mut mesh = plain_row(&[(0, &[WHOLE]), (1, &[WHOLE]), (2, &[WHOLE]), (3, &[WHOLE])]);
    let (mut search, mut found, mut corridor) = (Search::new(), Surroundings::new(), Vec::new());
    let center = at(&mesh, [5.0, 0.0, 5.0]);
    search.polygons_around_circle(&mesh, center, 15.0, &ALL, &mut found).unwrap();
    assert_eq!(
        found.reached().iter().map(|reached| reached.cost).collect::<Vec<_>>(),
        [0.0, 5.0, 15.0]
    );
    assert!(
        found.corridor_to(at(&mesh, [25.0, 0.0, 5.0]).polygon(), &mut corridor)
            && corridor.len() == 3
    );
    assert_connected(&mesh, &corridor);
    assert!(!found.corridor_to(at(&mesh, [35.0, 0.0, 5.0]).polygon(), &mut corridor));

    let [a, b, c] = [[4.0, 0.0, 4.0], [4.0, 0.0, 6.0], [19.0, 0.0, 5.0]];
    for shape in [[a, b, c], [c, b, a]] {
        search.polygons_around_shape(&mesh, center, &shape, &ALL, &mut found).unwrap();
        assert_eq!(found.reached().len(), 2);
    }
    mesh.add_link(Link::new(1, [6.0, 0.0, 5.0], [35.0, 0.0, 5.0], 1.0)).unwrap();
    search.polygons_around_circle(&mesh, center, 2.0, &ALL, &mut found).unwrap();
    assert_eq!(found.reached().len(), 2, "the link, but not its far end");
}

#[test]
fn a_local_neighborhood_is_one_floor() {
    let (mesh, mut search) = (fixture("keep"), Search::new());
    let (center, mut local, mut all) =
        (at(&mesh, [-21.0, 1.0, -10.0]), Surroundings::new(), Surroundings::new());
    search.local_neighborhood(&mesh, center, 12.0, &ALL, &mut local).unwrap();
    search.polygons_around_circle(&mesh, center, 12.0, &ALL, &mut all).unwrap();
    let polygons: Vec<_> =
        local.reached().iter().map(|reached| mesh.polygon(reached.polygon).unwrap()).collect();
    assert!(polygons.len() > 5 && polygons.len() < all.reached().len());
    assert!(
        polygons.iter().all(|a| polygons.iter().filter(|b| b.contains(a.center())).count() == 1)
    );
}

#[test]
fn random_points_are_spread_by_area() {
    let (mesh, mut rng, mut search) = (room_and_corridor(), Rng::with_seed(1), Search::new());
    let in_corridor = (0..6000)
        .filter(|_| mesh.random_point(&ALL, || rng.f32()).unwrap().point()[0] > 10.0)
        .count();
    assert!((900..1100).contains(&in_corridor), "{in_corridor}");
    assert_eq!(kind_of(mesh.random_point(&ALL.with_include(2), || rng.f32())), ErrorKind::OffMesh);

    let center = at(&mesh, [5.0, 0.0, 5.0]);
    let mut draw =
        || search.random_point_around(&mesh, center, 2.0, &ALL, || rng.f32()).unwrap().point();
    let distances: Vec<_> = (0..4000).map(|_| flat_distance(draw(), center.point())).collect();
    let inner = distances.iter().filter(|&&distance| distance < 2.0_f64.sqrt()).count();
    assert!(
        distances.iter().all(|&distance| distance <= 2.0) && (1900..2100).contains(&inner),
        "{inner}"
    );
}

#[test]
fn bad_arguments_are_errors() {
    let (mut mesh, mut search) = (room_and_corridor(), Search::new());
    let link = mesh.add_link(Link::new(1, [1.0, 0.0, 1.0], [15.0, 0.0, 5.0], 1.0)).unwrap();
    let here = at(&mesh, [5.0, 0.0, 5.0]);
    let kinds = [
        kind_of(mesh.snap([f32::NAN, 0.0, 0.0], &ALL)),
        kind_of(mesh.nearest([0.0; 3], [-1.0, 1.0, 1.0], &ALL)),
        kind_of(mesh.raycast(here, [f32::INFINITY; 3], &ALL)),
        kind_of(mesh.raycast(Location::new(link, [0.0; 3]), [0.0; 3], &ALL)),
        kind_of(search.nearest_wall(&mesh, here, f32::NAN, &ALL)),
        kind_of(search.polygons_around_shape(
            &mesh,
            here,
            &[[0.0; 3]; 0],
            &ALL,
            &mut Surroundings::new(),
        )),
        kind_of(ALL.with_area_cost(1, -1.0)),
    ];
    assert_eq!(kinds, [ErrorKind::InvalidArgument; 7]);
    assert_eq!(kind_of(NavMesh::new(*mesh.grid()).snap([0.0; 3], &ALL)), ErrorKind::OffMesh);
}
