//! What every method of search does alike: slices, several goals, limits and tolls.

use fastrand::Rng;
use walkable_detour::*;

use crate::support::{fixture, flat_length};

const ALL: StandardFilter = StandardFilter::new();
const PLAIN: PathOptions = PathOptions::new();
const METHODS: [Method; 3] = [Method::Detour, Method::Best, Method::Shortest];

fn find(
    method: Method,
    mesh: &NavMesh,
    from: Location,
    goals: &[Location],
    options: PathOptions,
) -> Path {
    let mut path = Path::new();
    SlicedSearch::by(method).run(mesh, from, goals, &ALL, options, &mut path).unwrap();
    path
}

/// Calls `check` with trips that can be made, each with some goals.
fn for_each_trip(goals: usize, mut check: impl FnMut(&NavMesh, Location, &[Location])) {
    let (mesh, mut rng) = (fixture("hills"), Rng::with_seed(7));
    let mut count = 0;
    while count < 25 {
        let mut point = || mesh.random_point(&ALL, || rng.f32()).unwrap();
        let from = point();
        let goals = Vec::from_iter((0..goals).map(|_| point()));
        if goals.iter().all(|&to| find(Method::Detour, &mesh, from, &[to], PLAIN).goal().is_some())
        {
            check(&mesh, from, &goals);
            count += 1;
        }
    }
}

#[test]
fn slices_give_the_same_path_and_a_way_so_far() {
    for_each_trip(1, |mesh, from, goals| {
        for method in METHODS {
            let (mut search, mut path) = (SlicedSearch::by(method), Path::new());
            search.start_to_any(mesh, from, goals, PLAIN).unwrap();
            while search.advance(mesh, &ALL, 4).unwrap() == SearchState::Searching {
                search.finish(mesh, &ALL, &mut path).unwrap();
                assert_eq!(path.polygons()[0], from.polygon());
            }
            search.finish(mesh, &ALL, &mut path).unwrap();
            assert_eq!(path, find(method, mesh, from, goals, PLAIN), "{method:?}");
        }
    });
}

#[test]
fn one_search_chooses_among_few_goals_or_many() {
    for count in [3, 12] {
        for_each_trip(count, |mesh, from, goals| {
            let alone = |&to| flat_length(&find(Method::Shortest, mesh, from, &[to], PLAIN));
            let lengths = Vec::from_iter(goals.iter().map(alone));
            let least = lengths.iter().copied().fold(f64::MAX, f64::min);
            // Detour's method measures by the middles of edges, and the best one counts the climb.
            for (method, slack) in METHODS.into_iter().zip([2.0, 1.25, 1.0001]) {
                let path = find(method, mesh, from, goals, PLAIN);
                let goal = path.goal().unwrap();
                assert_eq!(path.polygons().last(), Some(&goals[goal].polygon()));
                assert!(lengths[goal] <= least * slack + 1e-3, "{method:?}: {goal} of {lengths:?}");
            }
        });
    }
}

#[test]
fn a_limit_is_kept_and_ends_the_search_early() {
    let mut steps = [[0; 2]; 3];
    for_each_trip(1, |mesh, from, goals| {
        for (method, steps) in METHODS.into_iter().zip(&mut steps) {
            let length = find(method, mesh, from, goals, PLAIN).length();
            for (share, steps) in [1.05, 0.3].into_iter().zip(steps) {
                let (mut search, mut path) = (SlicedSearch::by(method), Path::new());
                let options = PLAIN.with_max_length(share * length);
                let status = search.run(mesh, from, goals, &ALL, options, &mut path).unwrap();
                let wanted = if share > 1.0 { PathStatus::Complete } else { PathStatus::TooFar };
                assert!(
                    status == wanted && path.length() <= share * length,
                    "{method:?}: {path:?}"
                );
                *steps += search.expanded();
            }
        }
    });
    assert!(steps.iter().all(|[within, beyond]| 2 * beyond < *within), "{steps:?}");
}

#[test]
fn a_portal_can_be_refused_or_priced() {
    let mut detours = 0;
    for_each_trip(1, |mesh, from, goals| {
        for method in [Method::Detour, Method::Best] {
            let free = find(method, mesh, from, goals, PLAIN);
            let Some(portal) = free.polygons().windows(2).nth(1) else { continue };
            let [refused, dear] = [f32::INFINITY, 1e4].map(|toll| {
                let (mut search, mut path) = (SlicedSearch::by(method), Path::new());
                search.start_to_any(mesh, from, goals, PLAIN).unwrap();
                search.add_toll(portal[0], portal[1], toll).unwrap();
                search.advance(mesh, &ALL, usize::MAX).unwrap();
                let status = search.finish(mesh, &ALL, &mut path).unwrap();
                (status, path.polygons().windows(2).any(|it| it == portal))
            });
            // A dear portal is taken only where there is no way round.
            assert!(!refused.1);
            assert_eq!(dear, (PathStatus::Complete, refused.0 == PathStatus::Partial));
            detours += usize::from(!dear.1);
        }
    });
    assert!(detours > 20, "{detours}");
    let id = PolyRef::from(1);
    assert!(SlicedSearch::by(Method::Shortest).add_toll(id, id, 1.0).is_err());
    assert!(SlicedSearch::new().add_toll(id, id, -1.0).is_err());
}

#[test]
fn ground_of_one_price_has_the_very_same_unit_cost() {
    struct Dear;
    impl Filter for Dear {
        fn passes(&self, _: Polygon<'_>) -> bool {
            true
        }
        fn cost(&self, step: &Step<'_>) -> f32 {
            1.1 * step.length()
        }
    }
    assert!(fixture("hills").polygons().all(|polygon| polygon.unit_cost(&Dear) == 1.1));
}

#[test]
fn a_limit_that_detours_route_fits_does_not_change_it() {
    for name in ["hills-tiled", "keep-tiled"] {
        let (mesh, mut rng) = (fixture(name), Rng::with_seed(1));
        for _ in 0..300 {
            let [from, to] = [(); 2].map(|()| mesh.random_point(&ALL, || rng.f32()).unwrap());
            let free = find(Method::Detour, &mesh, from, &[to], PLAIN);
            let options = PLAIN.with_max_length(free.length());
            assert_eq!(find(Method::Detour, &mesh, from, &[to], options), free);
        }
    }
}
