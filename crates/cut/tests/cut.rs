//! Holds the results to plain tests of single points.

use fastrand::Rng;
use glam::DVec2;
use walkable_cut::{
    Edge, MOST_EXCESS, Point, Slack, Triangulation, offset, simplify, straighten, winding,
};

fn distance(place: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let share = (place - a).dot(b - a) / a.distance_squared(b).max(1e-30);
    place.distance(a + (b - a) * share.clamp(0.0, 1.0))
}

fn distance_to(outline: &[Point], place: DVec2) -> f64 {
    let edges = Edge::around(outline, 0).map(|edge| distance(place, edge.ends.map(Point::place)));
    edges.fold(f64::MAX, f64::min)
}

fn scribble(rng: &mut Rng, side: i32) -> Vec<Point> {
    (0..rng.usize(1..9)).map(|_| Point::new(rng.i32(0..side), rng.i32(0..side))).collect()
}

fn label_at(triangulation: &Triangulation, place: DVec2) -> i32 {
    let outline = |it| triangulation.corners(it).map(|at| triangulation.points()[at as usize]);
    let labels = triangulation.labels();
    (0..labels.len()).find(|&it| winding(&outline(it), place) == 1).map_or(0, |it| labels[it])
}

fn anywhere(rng: &mut Rng, side: i32) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64()) * f64::from(side)
}

/// On the small grids nearly everything touches, overlaps or rounds onto something else.
#[test]
fn labels_are_winding_numbers_and_polygons_are_convex() {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let side = [4, 12, 60, 5000, Point::LIMIT][seed as usize % 5];
        let outlines = Vec::from_iter((0..rng.usize(1..6)).map(|_| scribble(&mut rng, side)));
        let edges = Vec::from_iter(outlines.iter().flat_map(|it| Edge::around(it, 1)));
        let mut triangulation = Triangulation::new(&edges);
        let points = triangulation.points().to_vec();
        assert!(points.len() <= 8 + edges.len().pow(2), "seed {seed}: edges cross again and again");
        let area_of = |corners: &[u32]| {
            let at = |corner: usize| points[corners[corner] as usize];
            (2..corners.len()).map(|it| at(0).turn(at(it - 1), at(it))).sum::<i64>()
        };
        let mut area = 0;
        for (triangle, &label) in triangulation.labels().iter().enumerate() {
            let own = area_of(&triangulation.corners(triangle));
            assert!(own > 0, "seed {seed}");
            area += own * i64::from(label > 0);
        }
        for place in (0..20).map(|_| anywhere(&mut rng, side)) {
            if outlines.iter().all(|it| distance_to(it, place) > 4.0) {
                let expected: i32 = outlines.iter().map(|it| winding(it, place)).sum();
                assert_eq!(label_at(&triangulation, place), expected, "seed {seed}");
            }
        }
        let polygons = triangulation.merge(6, |_| true);
        assert_eq!(polygons.iter().map(|it| area_of(&it.corners)).sum::<i64>(), area);
        for corners in polygons.iter().map(|it| &it.corners) {
            let at = |corner: usize| points[corners[corner % corners.len()] as usize];
            assert!(
                corners.len() <= 6
                    && (1..corners.len()).all(|it| !corners[..it].contains(&corners[it]))
            );
            assert!((0..corners.len()).all(|it| at(it).turn(at(it + 1), at(it + 2)) >= 0));
        }
    }
}

#[test]
fn an_offset_keeps_the_radius_and_little_more() {
    const SIDE: i32 = 10_000;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let radius = f64::from(rng.i32(200..3000));
        // There and back, so that it has no inside.
        let mut line = scribble(&mut rng, SIDE);
        line.extend(line.clone().into_iter().rev());
        let grown = offset(&Vec::from_iter(line.iter().map(|it| it.place())), true, radius);
        let grown = Vec::from_iter(grown.into_iter().map(Point::round));
        for place in (0..200).map(|_| anywhere(&mut rng, SIDE)) {
            let distance = distance_to(&line, place);
            let is_covered = winding(&grown, place) < 0;
            assert!(is_covered || distance > radius - 1.0, "seed {seed}");
            assert!(!is_covered || distance < radius * (1.0 + MOST_EXCESS) + 1.0, "seed {seed}");
        }
    }
}

#[test]
fn a_simplified_line_keeps_its_corners_and_its_way_back() {
    let slack = Slack { left: 0.1, right: 0.5 };
    let kept =
        |points: &[[f64; 2]]| simplify(&Vec::from_iter(points.iter().map(|&it| it.into())), slack);
    assert_eq!(kept(&[[0.0, 0.0], [5.0, -0.4], [10.0, 0.0]]), [0, 2]);
    assert_eq!(kept(&[[0.0, 0.0], [5.0, 0.2], [10.0, 0.0]]), [0, 1, 2]);
    assert_eq!(kept(&[[0.0, 0.0], [8.0, 0.0], [2.0, 0.0], [10.0, 0.0]]), [0, 1, 2, 3]);
    let u_turn = [[0.0, 0.0], [0.0, 5.0], [4.0, 5.01], [9.0, 5.0], [9.0, 0.0]];
    assert_eq!(kept(&u_turn), [0, 1, 3, 4]);
}

#[test]
fn straightening_drops_what_dissolved_edges_leave() {
    let corners = [(0, 0), (900, 70), (830, 970), (-70, 900)].map(|(x, z)| Point::new(x, z));
    let mut edges = Vec::from_iter(Edge::around(&corners, 1));
    edges.push(Edge { ends: [Point::new(400, -200), Point::new(431, 1300)], weight: 0 });
    let borders = Triangulation::new(&edges).borders();
    assert_eq!(borders.len(), 6);
    let straight = straighten(borders, |_| Slack { left: 1.0, right: 1.0 }, |_| false);
    assert!(straight.len() == 4 && straight.iter().all(|it| corners.contains(&it.ends[0])));
}
