//! Geometry that is added, removed and replaced at run time.

use std::collections::BTreeMap;

use glam::Vec3;
use walkable::{ErrorKind, Frame, Geometry, Nav, Obstacle, Settings, TileSize};

use crate::changes::{dynamic, random_obstacle};
use crate::levels::{Shapes, assert_arrives, assert_near};

/// Two slivers that fix a level's bounds, so that more geometry leaves its grid as it is.
fn with_fixed_bounds(shapes: Shapes) -> Shapes {
    shapes.wall([-9.0; 2], [-8.9; 2], -5.0, -4.9).wall([49.0; 2], [49.1; 2], 15.0, 15.1)
}

fn random_block(dice: &mut fastrand::Rng) -> Shapes {
    let base = Vec3::new(dice.f32() * 40.0, dice.f32() * 6.0 - 3.0, dice.f32() * 40.0);
    let size = Vec3::new(0.3 + dice.f32() * 12.0, 0.1 + dice.f32() * 3.0, 0.3 + dice.f32() * 6.0);
    Shapes::default().block(base, size, dice.f32() * 6.0, dice.f32() * 3.0)
}

fn ramp([x0, y0]: [f32; 2], [x1, y1]: [f32; 2]) -> Shapes {
    Shapes::default().quad([[x0, y0, 3.0], [x0, y0, 7.0], [x1, y1, 7.0], [x1, y1, 3.0]])
}

#[test]
fn any_sequence_of_building_and_streaming_equals_a_fresh_bake_and_can_be_undone() {
    for seed in 0..8 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let shapes = with_fixed_bounds(Shapes::random(&mut dice));
        let settings = match seed % 4 {
            0 => dynamic(0).with_tile_size(TileSize::Single),
            1 => dynamic(24).with_agent("rat", 0.3, 0.5, 0.4).with_agent("ogre", 1.2, 3.0, 1.0),
            _ => dynamic(24),
        };
        let first = shapes.bake(&settings);
        let mut editor = Nav::stream(std::io::Cursor::new(first.to_bytes())).unwrap().edit();
        let mut pieces = BTreeMap::new();
        let mut obstacles = BTreeMap::new();
        for _ in 0..40 {
            let id = dice.u32(..6);
            let at = [dice.f32() * 40.0, 0.0, dice.f32() * 40.0];
            match dice.u8(..6) {
                0 => editor.load(at, dice.f32() * 25.0).map(drop),
                1 => editor.unload(at, dice.f32() * 15.0).map(drop),
                2 if obstacles.remove(&id).is_some() => editor.remove_obstacle(id),
                2 => editor.add_obstacle(
                    id,
                    obstacles.entry(id).or_insert(random_obstacle(&mut dice, 40.0)).clone(),
                ),
                _ if pieces.remove(&id).is_some() => editor.remove_geometry(id),
                _ => editor.add_geometry(
                    id,
                    pieces.entry(id).or_insert(random_block(&mut dice)).geometry(),
                ),
            }
            .unwrap();
            editor.update(dice.usize(..6)).unwrap();
        }
        editor.commit().unwrap();
        let saved = editor.nav().to_bytes();
        editor.load([0.0; 3], f32::INFINITY).unwrap();
        assert!(editor.nav().to_bytes() == saved, "seed {seed}");

        let mut fresh = pieces.values().fold(shapes, Shapes::and).bake(first.settings());
        let place = |(&id, obstacle): (&u32, &Obstacle)| walkable::Change::AddObstacle {
            id,
            obstacle: obstacle.clone(),
        };
        fresh.change(|editor| editor.apply(&Vec::from_iter(obstacles.iter().map(place)))).unwrap();
        let mut nav = Nav::from_bytes(&saved).unwrap();
        for name in first.agent_names() {
            let [nav, fresh] = [&nav, &fresh].map(|nav| nav.for_agent(name).unwrap());
            assert!(nav.mesh().tiles().eq(fresh.mesh().tiles()), "seed {seed}");
            for _ in 0..100 {
                let at = [dice.f32() * 40.0, dice.f32() * 6.0, dice.f32() * 40.0];
                assert_eq!(nav.ground(at).ok(), fresh.ground(at).ok(), "seed {seed}");
            }
        }
        nav.change(|editor| {
            pieces.keys().try_for_each(|&id| editor.remove_geometry(id))?;
            obstacles.keys().try_for_each(|&id| editor.remove_obstacle(id))
        })
        .unwrap();
        assert!(nav.to_bytes() == first.to_bytes(), "seed {seed}");
    }
}

#[test]
fn the_world_grows_in_every_direction_and_shrinks_again() {
    // The level's edge is on the border of its tiles at 0, and ramps begin exactly there.
    let ramps = [ramp([-30.0, -9.0], [0.0, 0.0]), ramp([19.2, 0.0], [50.0, 9.0])];
    for tile_size in [TileSize::Cells(8), TileSize::Cells(32), TileSize::Auto] {
        let settings = dynamic(0).with_tile_size(tile_size);
        let first = Shapes::room(19.2).bake(&settings);
        let mut added = first.clone();
        let mut replaced = first.clone();
        for (id, (ramp, x)) in (0..).zip(ramps.iter().zip([[-40.0, 0.0], [19.2, 60.0]])) {
            added.change(|editor| editor.add_geometry(id, ramp.geometry())).unwrap();
            let level = Shapes::room(19.2).and(ramp).level();
            let corners = [[x[0], 0.0, 0.0], [x[1], 0.0, 10.0]];
            replaced.change(|editor| editor.replace_geometry(corners, &level)).unwrap();
        }
        for nav in [&added, &replaced].map(|nav| Nav::from_bytes(&nav.to_bytes()).unwrap()) {
            assert_arrives(nav.path([-28.0, -8.4, 5.0], [48.0, 8.4, 5.0]), 77.0, 79.0);
            assert_near(nav.ground([-20.0, -5.0, 5.0]).unwrap(), [-20.0, -6.0, 5.0], 1e-4);
            assert_eq!((nav.mesh().island_count(), nav.mesh().validate()), (1, vec![]));
            let mut blocked = nav.clone();
            let wall = Obstacle::cuboid([-15.0, -4.0, 5.0], [0.5, 3.0, 4.0], 0.0);
            blocked.change(|editor| editor.add_obstacle(1, wall)).unwrap();
            assert_eq!(blocked.mesh().island_count(), 2);
        }
        added.change(|editor| editor.remove_geometry(0).and(editor.remove_geometry(1))).unwrap();
        assert!(added.to_bytes() == first.to_bytes(), "{tile_size:?}");
    }
}

#[test]
fn a_floor_is_wound_the_same_way_in_every_frame() {
    for frame in [Frame::YUp, Frame::ZUp, Frame::Unreal, Frame::UnrealNav] {
        let mut level = Shapes::room(12.0).level();
        level.map_points(|point| frame.to_level(point)).unwrap();
        let mut nav = walkable::bake(&level, &dynamic(16).with_frame(frame)).unwrap();
        let deck = Shapes::default().floor([2.0; 2], [10.0; 2], 4.0).geometry();
        let deck = Geometry::new(deck.triangles().map(|it| it.map(|at| frame.to_user(at))));
        nav.change(|editor| editor.add_geometry(1, deck.with_area(walkable::area::ROAD))).unwrap();
        let found = nav.query().locate(frame.to_user([6.0, 4.0, 6.0])).unwrap();
        assert_eq!(nav.mesh().polygon(found.polygon()).unwrap().area(), walkable::area::ROAD);
    }
}

#[test]
fn replaced_ground_does_not_pile_up_and_has_no_cracks() {
    let mut nav = Shapes::room(12.0).bake(&dynamic(16));
    let mut sizes = Vec::new();
    for turn in 0..200 {
        let x = 2.0 + (turn % 5) as f32 * 1.1;
        let height = 0.01 * (turn % 10) as f32;
        let level = Shapes::default().floor([0.0; 2], [12.0; 2], height).level();
        nav.change(|editor| {
            editor.replace_geometry([[x, 0.0, x], [x + 3.0, 0.0, x + 3.0]], &level)
        })
        .unwrap();
        assert_eq!(nav.ground([x, 0.0, x + 3.0]).unwrap()[1], height);
        for beside in [x.next_down(), (x + 3.0).next_up()] {
            assert!(nav.sight([beside, 1.0, x + 1.0], [beside, -1.0, x + 1.0]).unwrap().is_some());
        }
        sizes.push(nav.to_bytes().len() + nav.changes().to_bytes().len());
    }
    assert_eq!(sizes[199], sizes[19]);
}

#[test]
fn geometry_that_is_refused_changes_nothing() {
    let floor =
        |low: f32, high: f32, y: f32| Shapes::default().floor([low; 2], [high; 2], y).geometry();
    for settings in [dynamic(16), Settings::default().with_dynamic(true)] {
        let mut nav = Shapes::room(12.0).bake(&settings);
        nav.change(|editor| editor.add_geometry(1, floor(1.0, 5.0, 0.3))).unwrap();
        let mut editor = nav.edit();
        for (geometry, kind) in [
            (floor(0.0, 1.0, f32::NAN), ErrorKind::InvalidArgument),
            (floor(0.0, f32::INFINITY, 0.0), ErrorKind::InvalidArgument),
            (Shapes::default().geometry(), ErrorKind::InvalidArgument),
            (floor(0.0, 1.0, 0.0).with_area(64), ErrorKind::InvalidArgument),
            (floor(0.0, 1.0, 0.0).with_areas([1]), ErrorKind::InvalidArgument),
            (floor(0.0, 5000.0, 0.0), ErrorKind::TooLarge),
            (floor(-3e38, 3e38, 0.0), ErrorKind::TooLarge),
            (floor(1e9, 1e9 + 64.0, 0.0), ErrorKind::TooLarge),
            (floor(1e30, 1e30, 0.0), ErrorKind::TooLarge),
            (floor(0.0, 1.0, -1e6), ErrorKind::TooLarge),
        ] {
            assert_eq!(
                editor.add_geometry(2, geometry.clone()).unwrap_err().kind(),
                kind,
                "{geometry:?}"
            );
        }
        assert_eq!(
            editor.add_geometry(1, floor(0.0, 1.0, 0.0)).unwrap_err().kind(),
            ErrorKind::Occupied
        );
        assert_eq!(editor.remove_geometry(2).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(editor.commit().unwrap(), 0);
        assert!(editor.nav().to_bytes() == nav.to_bytes());
    }
}

#[test]
fn a_solid_that_reaches_out_of_a_replaced_rectangle_has_no_ground_inside() {
    let floor = walkable::Collider::cuboid([30.0, 0.5, 30.0]).with_position([0.0, -0.5, 0.0]);
    let hall = walkable::Collider::cuboid([10.0, 3.0, 5.0]).with_position([10.0, 2.0, 0.0]);
    let level = walkable::Level::from_colliders([floor, hall]).unwrap();
    let mut nav = walkable::bake(&level, &Settings::default()).unwrap();
    nav.change(|editor| editor.replace_geometry([[-9.0, 0.0, -9.0], [9.0, 0.0, 9.0]], &level))
        .unwrap();
    let has_ground = |x| nav.query().with_extents([0.5; 3]).nearest([x, 0.0, 0.0]).is_ok();
    assert_eq!([-5.0, 5.0, 15.0].map(has_ground), [true, false, false]);
}
