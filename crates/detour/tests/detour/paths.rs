//! The options and outcomes of path searches.

use fastrand::Rng;
use walkable_detour::{
    Crossings, ErrorKind, Filter, Link, Location, NavMesh, Path, PathOptions, PathStatus, Polygon,
    Search, SearchState, SlicedSearch, Step, TileCoord,
};

use crate::levels::{WHOLE, plain_row, plain_tile};
use crate::support::{ALL, at, fixture, kind_of, route};

const PLAIN: PathOptions = PathOptions::new();

/// A row of tiles, and a place at each end of it.
fn long_row(tiles: i32) -> (NavMesh, Location, Location) {
    let mesh = plain_row(&(0..tiles).map(|x| (x, &[WHOLE][..])).collect::<Vec<_>>());
    let (from, to) = (at(&mesh, [1.0, 0.0, 5.0]), at(&mesh, [tiles as f32 * 10.0 - 1.0, 0.0, 5.0]));
    (mesh, from, to)
}

#[test]
fn a_path_has_no_limit_unless_given_a_budget() {
    let (mesh, from, to) = long_row(3000);
    let path = route(&mesh, from, to, PLAIN);
    assert_eq!(
        (path.status(), path.polygons().len(), path.length()),
        (PathStatus::Complete, 3000, 29_998.0)
    );
    let path = route(&mesh, from, to, PLAIN.with_budget(10));
    assert_eq!(
        (path.status(), path.points().next_back()),
        (PathStatus::OutOfBudget, Some([110.0, 0.0, 5.0]))
    );
}

#[test]
fn a_search_can_give_up_at_once() {
    let (mut mesh, from, to) = long_row(5);
    mesh.remove_tile(TileCoord::new(3, 0));
    let [patient, hasty] =
        [false, true].map(|early| route(&mesh, from, to, PLAIN.with_give_up_early(early)));
    assert_eq!((patient.status(), patient.polygons().len()), (PathStatus::Partial, 3));
    assert_eq!((hasty.status(), hasty.polygons().len()), (PathStatus::Partial, 1));
}

#[test]
fn a_ladder_keeps_both_its_ends() {
    let mut mesh = plain_row(&[(0, &[WHOLE, [0, 0, 10, 10, 8]])]);
    mesh.add_link(Link::new(3, [5.0, 0.0, 5.0], [5.0, 8.0, 5.0], 1.0)).unwrap();
    let (from, to) = (at(&mesh, [5.0, 8.0, 5.0]), at(&mesh, [5.0, 0.0, 5.0]));
    let mut shortest = Path::new();
    Search::new().shortest_path(&mesh, from, to, &ALL, PLAIN, &mut shortest).unwrap();
    for path in [route(&mesh, from, to, PLAIN), shortest] {
        let waypoints: Vec<_> = path
            .waypoints()
            .iter()
            .map(|waypoint| (waypoint.point()[1], waypoint.link_id()))
            .collect();
        assert_eq!(waypoints, [(8.0, Some(3)), (0.0, None)]);
    }
}

#[test]
fn crossings_mark_polygons_or_areas() {
    let (mut mesh, from, to) = long_row(4);
    mesh.set_area(to.polygon(), 5).unwrap();
    let along = |crossings| {
        route(&mesh, from, to, PLAIN.with_crossings(crossings))
            .points()
            .map(|point| point[0])
            .collect::<Vec<_>>()
    };
    assert_eq!(along(Crossings::None), [1.0, 39.0]);
    assert_eq!(along(Crossings::Areas), [1.0, 30.0, 39.0]);
    assert_eq!(along(Crossings::All), [1.0, 10.0, 20.0, 30.0, 39.0]);
}

#[test]
fn a_broken_corridor_ends_before_the_break() {
    let (mut mesh, from, to) = long_row(4);
    let (corridor, mut path) = (route(&mesh, from, to, PLAIN), Path::new());
    mesh.replace_tile(plain_tile(TileCoord::new(2, 0), &[WHOLE])).unwrap();
    assert_eq!(
        mesh.straight_path(from.point(), to.point(), corridor.polygons(), PLAIN, &mut path),
        Ok(PathStatus::Partial)
    );
    assert_eq!((path.polygons().len(), path.points().next_back()), (2, Some([20.0, 0.0, 5.0])));
    assert_eq!(
        kind_of(mesh.straight_path(from.point(), to.point(), &[], PLAIN, &mut path)),
        ErrorKind::InvalidArgument
    );
}

/// How far the middles of a path's legs are, at worst, from the ground.
fn worst_gap(mesh: &NavMesh, path: &Path) -> f32 {
    let gaps = path.points().zip(path.points().skip(1)).map(|(a, b)| {
        let middle = [0, 1, 2].map(|axis| a[axis].midpoint(b[axis]));
        (mesh.nearest(middle, [0.001, 50.0, 0.001], &ALL).unwrap().point()[1] - middle[1]).abs()
    });
    gaps.fold(0.0, f32::max)
}

#[test]
fn on_hills_a_path_can_follow_the_ground() {
    let (mesh, mut rng) = (fixture("hills"), Rng::with_seed(1));
    let mut gaps = [0.0_f32; 2];
    for _ in 0..100 {
        let [from, to] = [(); 2].map(|()| mesh.random_point(&ALL, || rng.f32()).unwrap());
        for (index, on) in [false, true].into_iter().enumerate() {
            gaps[index] = gaps[index]
                .max(worst_gap(&mesh, &route(&mesh, from, to, PLAIN.with_follow_ground(on))));
        }
    }
    assert!(gaps[0] > 1.0 && gaps[1] < 0.1, "{gaps:?}");
}

#[test]
fn a_sliced_search_outlives_changes() {
    let (mut mesh, from, to) = long_row(20);
    let (mut search, mut path) = (SlicedSearch::new(), Path::new());
    let replace = |mesh: &mut NavMesh, x| {
        mesh.replace_tile(plain_tile(TileCoord::new(x, 0), &[WHOLE, [1, 1, 2, 2, 9]])).unwrap()
    };
    assert_eq!(kind_of(search.advance(&mesh, &ALL, 1)), ErrorKind::InvalidArgument);
    search.start(&mesh, from, to, PLAIN).unwrap();
    assert_eq!(search.advance(&mesh, &ALL, 5), Ok(SearchState::Searching));
    assert_eq!(search.finish(&mesh, &ALL, &mut path), Ok(PathStatus::OutOfBudget));
    let corridor = path.polygons()[..3].to_vec();
    search.finish_along(&mesh, &ALL, &corridor, &mut path).unwrap();
    assert_eq!(path.polygons(), corridor);

    replace(&mut mesh, 15);
    assert_eq!(
        (search.advance(&mesh, &ALL, 99), search.expanded()),
        (Ok(SearchState::Done), 20),
        "it should carry on"
    );
    replace(&mut mesh, 2);
    assert_eq!(
        (search.advance(&mesh, &ALL, 99), search.expanded()),
        (Ok(SearchState::Done), 40),
        "it should start again"
    );
    assert_eq!(search.finish(&mesh, &ALL, &mut path), Ok(PathStatus::Complete));
    replace(&mut mesh, 19);
    assert_eq!(kind_of(search.advance(&mesh, &ALL, 1)), ErrorKind::StaleReference);
}

struct Charges(f32);

impl Filter for Charges {
    fn passes(&self, _: Polygon<'_>) -> bool {
        true
    }

    fn cost(&self, _: &Step<'_>) -> f32 {
        self.0
    }
}

#[test]
fn senseless_costs_still_give_a_path() {
    let (mesh, mut path) = (fixture("keep-tiled"), Path::new());
    let (from, to) = (at(&mesh, [-28.0, 0.0, 5.0]), at(&mesh, [28.0, 0.0, 20.0]));
    for cost in [-1.0, 0.0, f32::NAN, f32::INFINITY] {
        let filter: &dyn Filter = &Charges(cost);
        assert_eq!(
            Search::new().find_path(&mesh, from, to, filter, PLAIN, &mut path),
            Ok(PathStatus::Complete)
        );
    }
}
