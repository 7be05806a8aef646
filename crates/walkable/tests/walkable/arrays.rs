//! The navmesh as arrays, and a search that is spread over ticks.

use glam::Vec3;
use walkable::{ErrorKind, Frame, Nav, Obstacle, PathStatus};

use crate::cuts::random_nav;
use crate::levels::{Shapes, tiled};

/// A floor of 20 by 10, and over its first half another at a height of 4.
fn two_storeys() -> Nav {
    let shapes =
        Shapes::default().floor([0.0; 2], [20.0, 10.0], 0.0).floor([0.0; 2], [10.0, 10.0], 4.0);
    walkable::bake(&shapes.level(), &tiled(32)).unwrap()
}

#[test]
fn polygons_are_joined_both_ways_and_share_their_neighbors_island() {
    let nav = two_storeys();
    let all = nav.query().polygons();
    let corners = |polygon: usize| all.starts[polygon] as usize..all.starts[polygon + 1] as usize;
    assert_eq!(all.areas.len(), nav.mesh().polygon_count());
    for polygon in 0..all.areas.len() {
        for neighbor in all.neighbors[corners(polygon)].iter().flat_map(|&it| usize::try_from(it)) {
            assert!(all.neighbors[corners(neighbor)].contains(&(polygon as i32)));
            assert_eq!(all.islands[neighbor], all.islands[polygon]);
        }
    }
    assert!(all.neighbors.contains(&-1) && all.neighbors.contains(&0));
    for (corners, &polygon) in all.triangles.iter().zip(&all.triangle_polygons) {
        let middle = corners.map(Vec3::from).into_iter().sum::<Vec3>() / 3.0;
        assert_eq!(nav.query().island(middle).unwrap(), all.islands[polygon as usize] as usize);
    }
}

#[test]
fn a_map_has_the_top_floor_or_one_storey_in_every_frame() {
    let nav = two_storeys();
    for frame in [Frame::YUp, Frame::ZUp, Frame::UnrealNav, Frame::Mangos, Frame::Ffxi] {
        let nav = nav.clone().in_frame(frame).unwrap();
        let (up, level) =
            if frame.to_user([0.0, 1.0, 0.0])[1] == 0.0 { (2, [0, 1]) } else { (1, [0, 2]) };
        let height = |between, point: [f32; 3]| {
            let (map, point) = (nav.query().top_down(0.5, between).unwrap(), frame.to_user(point));
            let [column, row] =
                [0, 1].map(|side| ((point[level[side]] - map.origin[side]) / 0.5).round() as usize);
            map.heights[row * map.columns + column]
        };
        let upstairs = frame.to_user([0.0, 4.0, 0.0])[up];
        assert_eq!(
            [height(None, [3.0, 0.0, 5.0]), height(None, [16.0, 0.0, 5.0])],
            [upstairs, 0.0]
        );
        assert_eq!(height(Some([1.0, -1.0]), [3.0, 0.0, 5.0]), 0.0);
        assert!(height(Some([upstairs / 2.0, upstairs * 2.0]), [16.0, 0.0, 5.0]).is_nan());
    }
    let refusal = |size| nav.query().top_down(size, None).unwrap_err().kind();
    assert_eq!(
        [0.0, f32::NAN, 1e-5].map(refusal),
        [ErrorKind::InvalidArgument, ErrorKind::InvalidArgument, ErrorKind::TooLarge]
    );
}

#[test]
fn a_search_in_steps_ends_with_the_route_that_is_found_at_once() {
    for seed in 0..6 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (nav, _) = random_nav(&mut dice);
        let query = nav.query();
        let [from, to] = [(); 2].map(|()| query.random_point(|| dice.f32()).unwrap());
        let (mut search, whole) = (query.search(from, to).unwrap(), query.path(from, to).unwrap());
        while !search.advance(query, 3).unwrap() {
            let so_far = search.route(query).unwrap();
            let arrives = so_far.is_complete() && so_far.points().last() == whole.points().last();
            assert!(arrives || so_far.status() == PathStatus::OutOfBudget);
        }
        assert_eq!(search.route(query).unwrap().points(), whole.points());
    }
}

#[test]
fn a_search_outlasts_a_change_under_its_start() {
    let (mut nav, from, to) = (two_storeys(), [2.0, 0.0, 5.0], [18.0, 0.0, 5.0]);
    let mut search = nav.query().search(from, to).unwrap();
    search.advance(nav.query(), 1).unwrap();
    nav.change(|editor| editor.add_obstacle(1, Obstacle::cylinder([4.0, 0.0, 5.0], 1.0, 2.0)))
        .unwrap();
    assert!(search.advance(nav.query(), 9999).unwrap());
    assert_eq!(search.route(nav.query()).unwrap().points(), nav.path(from, to).unwrap().points());
}
