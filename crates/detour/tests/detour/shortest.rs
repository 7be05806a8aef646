//! Shortest paths against a search of every line of sight.

use fastrand::Rng;
use walkable_detour::{
    Filter, Location, Path, PathOptions, PathStatus, Ray, Search, StandardFilter, Surroundings,
};

use crate::levels::{DOOR, LEVELS, Level};
use crate::support::{ALL, anywhere, flat_distance, flat_length};

/// The corners of the walls, the ends of the links, and some other places; and the length of the
/// shortest way between each two.
struct Visibility {
    places: Vec<Location>,
    distances: Vec<Vec<f64>>,
}

impl Visibility {
    fn new(level: &Level, filter: &StandardFilter, mut places: Vec<Location>) -> Self {
        let mesh = &level.mesh;
        for polygon in mesh.polygons().filter(|&polygon| filter.passes(polygon)) {
            places
                .extend(polygon.walls(filter).map(|wall| Location::new(polygon.id(), wall.start)));
        }
        let mut jumps = Vec::new();
        for link in mesh.link_polygons() {
            let ends = link.link_ends().unwrap();
            if ends.iter().all(|end| filter.passes(mesh.polygon(end.polygon()).unwrap())) {
                let start = places.len();
                places.extend(ends);
                jumps.push((start, start + 1));
                if link.link().unwrap().both_ways() {
                    jumps.push((start + 1, start));
                }
            }
        }
        // A clear ray may end on another floor, or on ground that only touches the goal's at a point.
        let sees = |from: Location, to: Location| {
            let Ray::Clear(end) = mesh.raycast(from, to.point(), filter).unwrap() else {
                return false;
            };
            let (end, mut found) = (Location::new(end, to.point()), Surroundings::new());
            Search::new()
                .polygons_around_circle(mesh, end, level.rounding, filter, &mut found)
                .unwrap();
            found.corridor_to(to.polygon(), &mut Vec::new())
        };
        let direct = |a: usize, b: usize| {
            let is_open = jumps.contains(&(a, b)) || sees(places[a], places[b]);
            if is_open {
                flat_distance(places[a].point(), places[b].point())
            } else {
                f64::INFINITY
            }
        };
        let mut distances: Vec<Vec<_>> =
            (0..places.len()).map(|a| (0..places.len()).map(|b| direct(a, b)).collect()).collect();
        for via in 0..places.len() {
            let onward = distances[via].clone();
            for row in &mut distances {
                let there = row[via];
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(best, onward)| *best = best.min(there + onward));
            }
        }
        Self { places, distances }
    }
}

#[test]
fn shortest_paths_match_a_visibility_search_and_beat_the_default() {
    const ENDS: usize = 12;
    let (mut search, mut path, mut shorter) = (Search::new(), Path::new(), 0);
    for level in LEVELS.iter() {
        let (mesh, mut rng) = (&level.mesh, Rng::with_seed(level.seed));
        let filter = if rng.bool() { ALL } else { ALL.with_exclude(DOOR) };
        let ends = std::iter::repeat_with(|| anywhere(mesh, &mut rng));
        let ends = ends
            .filter(|end| filter.passes(mesh.polygon(end.polygon()).unwrap()))
            .take(ENDS)
            .collect();
        let graph = Visibility::new(level, &filter, ends);
        for (a, b) in (0..ENDS).flat_map(|a| (0..ENDS).map(move |b| (a, b))) {
            let (from, to, exact) = (graph.places[a], graph.places[b], graph.distances[a][b]);
            let usual_status =
                search.find_path(mesh, from, to, &filter, PathOptions::new(), &mut path).unwrap();
            let usual = flat_length(&path);
            let short_of_goal = |path: &Path| {
                glam::Vec3::from(path.points().next_back().unwrap()).distance(to.point().into())
            };
            let usually_short_by = short_of_goal(&path);
            let status = search
                .shortest_path(mesh, from, to, &filter, PathOptions::new(), &mut path)
                .unwrap();
            let (length, allowed) = (flat_length(&path), f64::from(2.0 * level.rounding));

            let context = || format!("seed {}: {length} for {exact}, {path:?}", level.seed);
            assert_eq!(
                (status, status == PathStatus::Complete),
                (usual_status, exact.is_finite()),
                "{}",
                context()
            );
            if status == PathStatus::Partial {
                assert!(short_of_goal(&path) <= usually_short_by + 0.2, "{}", context());
                continue;
            }
            assert!(length <= usual + allowed, "{}", context());
            assert!((length - exact).abs() <= allowed, "{}", context());
            shorter += usize::from(length < usual * 0.99);
        }
    }
    assert!(shorter > 100, "only {shorter} were shorter");
}
