//! Baking again only what has changed.

use glam::Vec3;
use walkable::{Bake, Nav, Obstacle, Settings, WarningKind};

use crate::changes::dynamic;
use crate::levels::{Shapes, fixture};

fn with_crate(x: f32) -> Shapes {
    let shapes = Shapes::random(&mut fastrand::Rng::with_seed(3));
    shapes.block(Vec3::new(x, 0.0, 20.0), Vec3::splat(2.0), 0.3, 0.0)
}

/// The tiles baked, and the warnings about reuse. The bytes must be those of a fresh bake.
fn again(earlier: &Nav, bake: impl Fn() -> Bake<'static>) -> (usize, Vec<String>) {
    let nav = bake().with_reuse(earlier).run().unwrap();
    assert!(nav.to_bytes() == bake().run().unwrap().to_bytes());
    let warnings = nav.warnings().filter(|warning| warning.kind() == WarningKind::NotReused);
    (nav.tiles_baked(), warnings.map(ToString::to_string).collect())
}

fn bake_of(shapes: &Shapes, settings: &Settings) -> impl Fn() -> Bake<'static> {
    let level = &*Box::leak(Box::new(shapes.level()));
    move || Bake::new(level, settings).unwrap()
}

#[test]
fn only_tiles_whose_inputs_or_state_changed_are_baked() {
    let settings = dynamic(16).with_agent("rat", 0.3, 0.5, 0.4).with_agent("ogre", 1.5, 3.0, 1.0);
    let shapes = with_crate(10.0);
    let first = shapes.bake(&settings);
    let earlier = Nav::stream(std::io::Cursor::new(first.to_bytes())).unwrap();
    let few = 1..first.tiles_baked() / 4;
    assert_eq!(again(&earlier, bake_of(&shapes, &settings)), (0, vec![]));
    assert!(few.contains(&again(&earlier, bake_of(&with_crate(12.0), &settings)).0));

    let pond = [[5.0, 0.0, 5.0], [5.0, 0.0, 8.0], [8.0, 0.0, 8.0]];
    let plain = bake_of(&shapes, &settings);
    assert!(few.contains(&again(&earlier, || plain().with_volume(pond, -9.0, 9.0, 1).unwrap()).0));

    let mut changed = first.clone();
    changed
        .change(|editor| editor.add_obstacle(1, Obstacle::cylinder([9.0, -3.0, 9.0], 1.0, 9.0)))
        .unwrap();
    assert!(few.contains(&again(&changed, &plain).0));

    let mut damaged = first.to_bytes();
    *damaged.last_mut().unwrap() ^= 1;
    assert_eq!(again(&Nav::stream(std::io::Cursor::new(damaged)).unwrap(), &plain).0, 1);
}

#[test]
fn a_navmesh_that_cannot_be_reused_is_told_why() {
    let shapes = with_crate(10.0);
    let settings = dynamic(32);
    let first = shapes.bake(&settings);
    for (earlier, reason) in [
        (shapes.bake(&settings.clone().with_agent_radius(0.9)), "`agent-radius`"),
        (shapes.bake(&settings.clone().with_area_flags(0, 3)), "`area-flags`"),
        (shapes.clone().floor([0.0; 2], [1.0; 2], -9.0).bake(&settings), "bounds"),
        (Nav::open(fixture("golden/yard.bin")).unwrap(), "another tool"),
    ] {
        let (baked, warnings) = again(&earlier, bake_of(&shapes, &settings));
        assert!(baked == first.tiles_baked() && warnings[0].contains(reason), "{warnings:?}");
    }
}

#[test]
fn an_index_spoils_no_tile_and_a_change_by_hand_only_its_own() {
    let shapes = with_crate(10.0);
    let settings = dynamic(32);
    let mut earlier = shapes.bake(&settings.clone().with_index(true)).edit();
    assert_eq!(again(earlier.nav(), bake_of(&shapes, &settings)).0, 0);
    let polygon = earlier.nav().mesh().polygons().next().unwrap().id();
    earlier.mesh_mut().set_area(polygon, 7).unwrap();
    assert_eq!(again(earlier.nav(), bake_of(&shapes, &settings)).0, 1);
}
