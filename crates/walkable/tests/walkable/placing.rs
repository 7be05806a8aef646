//! The rule that puts a point on the navmesh.

use glam::Vec3;
use walkable::{ErrorKind, Nav, Obstacle, Settings};

use crate::levels::{Shapes, assert_near};

fn robot() -> Settings {
    let agent = Settings::default().with_agent_radius(0.1).with_agent_height(1.5);
    agent.with_agent_climb(0.2).with_cell_size(0.05)
}

fn block(shapes: Shapes, base: [f32; 3], size: [f32; 3]) -> Shapes {
    shapes.block(base.into(), size.into(), 0.0, 0.0)
}

fn hall() -> Shapes {
    Shapes::default().floor([-10.0; 2], [10.0; 2], 0.0)
}

/// With the level's triangles, and without.
fn both(nav: Nav) -> [Nav; 2] {
    [Nav::from_mesh(nav.mesh().clone(), nav.frame()), nav]
}

#[test]
fn a_point_off_a_hillside_keeps_its_place_on_the_map() {
    let corners = [[-20.0, -20.0], [-20.0, 20.0], [20.0, 20.0], [20.0, -20.0]];
    let slope = Shapes::default().quad(corners.map(|[x, z]| [x, 0.6 * x, z]));
    for nav in both(slope.bake(&Settings::default())) {
        for off in [-3.0, -1.5, -0.5, 0.9, 1.5, 3.0] {
            let [x, y, z] = nav.nearest([2.0, 1.2 + off, 3.0]).unwrap();
            assert!([x, z] == [2.0, 3.0] && (y - 1.2).abs() < 0.6, "{off}: {x} {y} {z}");
        }
    }
}

#[test]
fn a_point_under_a_bed_goes_beside_it() {
    for nav in both(block(hall(), [0.0; 3], [2.0, 0.6, 1.6]).bake(&robot())) {
        let [x, y, z] = nav.nearest([0.0; 3]).unwrap();
        assert!(x.abs() < 0.01 && y < 0.25 && (0.85..1.05).contains(&z.abs()), "{x} {y} {z}");
        assert_near(nav.nearest([0.0, 0.6, 0.0]).unwrap(), [0.0, 0.7, 0.0], 0.11);
    }
}

#[test]
fn a_goal_by_a_wall_stays_on_its_side() {
    let cabinet = |x: f32| block(hall(), [x, 0.0, 0.0], [1.0, 2.5, 1.2]);
    let thick = |shapes| block(shapes, [0.0; 3], [0.2, 3.0, 18.0]);
    for shapes in [
        thick(cabinet(1.5)),
        cabinet(1.5).wall([0.1, -9.0], [0.1, 9.0], 0.0, 3.0),
        cabinet(1.5).wall([0.1, 9.0], [0.1, -9.0], 0.0, 3.0),
        // The goal is inside a cabinet that touches the wall, or is sunk into it.
        thick(cabinet(0.6)),
        thick(cabinet(0.55)),
    ] {
        let nav = shapes.bake(&Settings::default());
        for goal in [[0.3, 0.0, 0.0], [0.3, 0.9, 0.1], [0.11, 0.0, 0.0]] {
            assert!(nav.query().with_prefer_level(false).nearest(goal).unwrap()[0] < 0.0);
            let point = nav.nearest(goal).unwrap();
            assert!(point[0] > 0.1 && point[1] == 0.0, "{goal:?} is put at {point:?}");
        }
    }
}

#[test]
fn a_point_in_a_sealed_closet_is_off_the_mesh() {
    let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
    let closet = (0..4)
        .fold(hall(), |shapes, side| shapes.wall(corners[side], corners[(side + 1) % 4], 0.0, 3.0));
    let nav = closet.bake(&Settings::default());
    for extents in [2.0, 1e30] {
        let found = nav.query().with_extents([extents; 3]).nearest([0.0; 3]);
        assert_eq!(found.unwrap_err().kind(), ErrorKind::OffMesh);
    }
}

#[test]
fn one_who_stands_on_a_crate_is_put_beside_it() {
    let nav = block(hall(), [0.0; 3], [1.0, 1.8, 1.0]).bake(&Settings::default());
    let point = Vec3::from(nav.nearest([0.0, 1.8, 0.0]).unwrap());
    assert!(point.y == 0.0 && point.length() < 1.6, "{point}");
}

#[test]
fn a_point_keeps_its_storey_under_an_obstacle_and_off_a_balcony() {
    let house = hall().floor([-10.0; 2], [4.0, 10.0], 2.8);
    let mut nav = house.bake(&Settings::default().with_dynamic(true));
    let cart = Obstacle::cuboid([-4.0, 3.8, 0.0], [1.8, 1.0, 1.8], 0.0);
    nav.change(|editor| editor.add_obstacle(1, cart)).unwrap();
    for nav in both(nav) {
        let query = nav.query().with_extents([4.0; 3]);
        for (point, storey) in [
            ([-4.0, 2.8, 0.0], 2.8),
            ([4.1, 2.8, 0.0], 2.8),
            ([0.0, 2.6, 6.0], 2.8),
            ([0.0, 1.9, 6.0], 0.0),
            ([9.0, 2.8, 0.0], 0.0),
        ] {
            let height = query.nearest(point).unwrap()[1];
            assert!((height - storey).abs() < 0.25, "{point:?} is put at {height}");
        }
    }
}

#[test]
fn a_ray_to_another_storey_is_not_clear() {
    for nav in both(hall().floor([0.0, -10.0], [10.0; 2], 4.0).bake(&Settings::default())) {
        let ray = |to: [f32; 3]| nav.query().raycast([-7.0, 0.0, 0.0], to).unwrap();
        // Where there is one storey, any height means that one.
        assert!(
            [[5.0, 0.0, 0.0], [5.0, 1.5, 0.0], [-5.0, 3.0, 5.0], [-5.0, -30.0, 5.0]].map(ray)
                == [None; 4]
        );
        let hit = ray([5.0, 4.0, 0.0]).unwrap();
        assert_eq!((hit.t, hit.normal), (1.0, [0.0, -1.0, 0.0]));
        assert_near(hit.point, [5.0, 0.1, 0.0], 0.11);
        assert!(
            nav.query().with_prefer_level(false).raycast([-7.0, 0.0, 0.0], [5.0, 4.0, 0.0])
                == Ok(None)
        );
    }
}

#[test]
fn a_point_that_has_been_placed_stays() {
    for seed in 0..8 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let nav = Shapes::random(dice).bake(&Settings::default());
        let mut placed = 0;
        for _ in 0..300 {
            let Ok(point) = nav.nearest([40.0, 8.0, 40.0].map(|size| size * dice.f32())) else {
                continue;
            };
            assert_near(nav.query().with_extents([0.01; 3]).nearest(point).unwrap(), point, 1e-3);
            placed += 1;
        }
        assert!(placed > 100, "{placed}");
    }
}
