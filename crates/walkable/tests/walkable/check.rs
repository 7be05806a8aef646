//! What a check finds, and what it leaves alone.

use glam::Vec3;
use walkable::{Check, FindingKind, Level, Settings};

use crate::levels::{Shapes, assert_near, voxels};

fn found(level: &Level, settings: &Settings) -> Vec<(FindingKind, [f32; 3])> {
    Check::new(level, settings).run().unwrap().iter().map(|it| (it.kind(), it.at())).collect()
}

#[track_caller]
fn assert_finds(shapes: &Shapes, kind: FindingKind, at: [f32; 3], tolerance: f32) {
    let settings = Settings::default().with_exact_radius(kind != FindingKind::ClosedGap);
    let found = found(&shapes.level(), &settings);
    assert!(found.len() == 1 && found[0].0 == kind, "{found:?}");
    assert_near(found[0].1, at, tolerance);
}

#[test]
fn a_doorway_is_a_closed_gap_only_if_the_agent_fits_and_the_bake_shuts_it() {
    let mut shut = 0;
    for step in 0..36 {
        let (width, turn) = ([1.0, 1.6, 1.9, 3.6][step % 4], (step / 4) as f32 * 0.17);
        let shapes = Shapes::doorway(width, turn);
        let across = [-3.0 * turn.sin(), 0.0, 3.0 * turn.cos()];
        let is_open = shapes
            .bake(&voxels(Settings::default()))
            .query()
            .reachable(across, across.map(|it| -it));
        if width > 1.2 && !is_open.unwrap() {
            assert_finds(&shapes, FindingKind::ClosedGap, [0.0; 3], 1.0);
            shut += 1;
        } else {
            assert_eq!(found(&shapes.level(), &voxels(Settings::default())), [], "{width}, {turn}");
        }
        assert_eq!(found(&shapes.level(), &Settings::default()), [], "{width}, {turn}");
    }
    assert!(shut > 10, "{shut}");
}

#[test]
fn a_long_ledge_that_the_voxels_shut_is_found() {
    let ends = Shapes::room(10.0).floor([25.0, 0.0], [35.0, 10.0], 0.0);
    assert_finds(
        &ends.floor([10.0, 4.25], [25.0, 5.95], 0.0),
        FindingKind::ClosedGap,
        [17.5, 0.0, 5.1],
        1.0,
    );
}

#[test]
fn a_step_or_a_ceiling_is_found_if_it_misses_by_less_than_a_cell() {
    let step = |height| {
        Shapes::room(20.0).block(
            Vec3::new(15.0, 0.0, 10.0),
            Vec3::new(10.0, height, 20.0),
            0.0,
            0.0,
        )
    };
    let lintel = |height| Shapes::room(20.0).wall([10.1, 0.0], [10.1, 20.0], height, 5.0);
    assert_finds(&step(1.03), FindingKind::HighStep, [10.0, 0.5, 10.0], 9.5);
    assert_finds(&lintel(1.9), FindingKind::LowCeiling, [10.0, 0.0, 10.0], 9.5);
    for shapes in [step(0.7), step(1.25), lintel(1.6), lintel(2.5)] {
        assert_eq!(found(&shapes.level(), &Settings::default()), []);
    }
}

#[test]
fn high_steps_are_found_across_small_landings_only_if_those_lead_somewhere() {
    // Landings in a row from the room's side, each a step over the last. Then a terrace.
    let stairs = |landings: usize, last_step: f32| {
        let landing = |shapes: Shapes, number: usize| {
            let west = 10.0 + 3.0 * number as f32;
            shapes.floor([west, 3.0], [west + 3.0, 6.0], 1.03 * (number + 1) as f32)
        };
        let (west, top) = (10.0 + 3.0 * landings as f32, 1.03 * landings as f32 + last_step);
        let shapes = (0..landings).fold(Shapes::room(10.0), landing);
        found(&shapes.floor([west, 0.0], [west + 10.0, 10.0], top).level(), &Settings::default())
    };
    for landings in 1..=2 {
        let found = stairs(landings, 1.03);
        assert_eq!(found.len(), landings + 1, "{found:?}");
        assert!(found.iter().all(|it| it.0 == FindingKind::HighStep), "{found:?}");
        // A step that is no near miss, and one that is out of all reach.
        assert_eq!(stairs(landings, 1.18), []);
        assert_eq!(stairs(landings, 5.0), []);
    }
}

#[test]
fn solids_are_judged_by_their_winding() {
    let block =
        Shapes::default().block(Vec3::new(10.0, 0.0, 10.0), Vec3::new(6.0, 3.0, 6.0), 0.3, 0.0);
    let inward = block.clone().turned_over();
    assert_finds(&Shapes::room(20.0).and(&inward), FindingKind::InsideOut, [10.0, 1.5, 10.0], 0.01);
    assert_finds(
        &Shapes::room(20.0).and(&block),
        FindingKind::GroundInsideSolid,
        [10.0, 0.0, 10.0],
        2.0,
    );
    let hall = Shapes::default().block(Vec3::new(10.0, -1.0, 10.0), Vec3::splat(22.0), 0.0, 0.0);
    assert_eq!(
        found(&Shapes::room(20.0).and(&hall.turned_over()).level(), &Settings::default()),
        []
    );
    let reachable = Settings::default().with_keep_reachable([1.5, 0.0, 1.5]);
    assert_eq!(found(&Shapes::room(20.0).and(&block).level(), &reachable), []);
}

#[test]
fn stray_geometry_and_loose_links_are_found() {
    let stray = |height| Shapes::doorway(4.0, 0.0).floor([0.0; 2], [1.0; 2], height);
    assert_finds(&stray(-900.0), FindingKind::StrayGeometry, [0.0, -900.0, 0.0], 1.0);
    let error = Check::new(&stray(-1e5).level(), &Settings::default()).run().unwrap_err();
    assert!(error.to_string().contains("far from the rest"), "{error}");

    let mut level = Shapes::room(20.0).level();
    level.add_link(walkable::level::Link::new(7, [5.0, 0.0, 5.0], [21.0, 0.0, 5.0], 0.5)).unwrap();
    assert_eq!(found(&level, &Settings::default()), [(FindingKind::LooseLink, [21.0, 0.0, 5.0])]);
}

#[test]
fn a_trip_names_what_comes_nearest_to_joining_its_ends() {
    let first = |shapes: Shapes, to: [f32; 3]| {
        let level = shapes.level();
        let findings = Check::new(&level, &voxels(Settings::default()))
            .with_trip([2.0, 0.0, 5.0], to)
            .run()
            .unwrap();
        findings.iter().find(|it| it.is_on_trip()).map(|it| (it.kind(), it.at()))
    };
    let beyond = [2.0, 0.0, -5.0];
    assert_eq!(first(Shapes::doorway(4.0, 0.0), beyond), None);
    for (width, kind) in [(1.6, FindingKind::ClosedGap), (0.9, FindingKind::NearestApproach)] {
        let (found, at) = first(Shapes::doorway(width, 0.0), beyond).unwrap();
        assert!(found == kind && Vec3::from(at).length() < 1.0, "{found:?} at {at:?}");
    }
    let pier = Shapes::room(10.0).floor([20.0, 0.0], [30.0, 10.0], 0.0).floor(
        [13.0, 0.0],
        [20.0, 3.0],
        0.0,
    );
    assert_near(first(pier, [25.0, 0.0, 5.0]).unwrap().1, [11.5, 0.0, 1.5], 1.0);
}
