//! `min-island` and `keep-reachable`, beside the other settings.

use glam::Vec3;
use walkable::{Bake, Nav, Obstacle, Settings};

use crate::levels::{Shapes, tiled, voxels};

const LOW: [f32; 3] = [6.0, 1.5, 6.0];
const HIGH: [f32; 3] = [19.0, 5.0, 19.0];

/// A yard with a low crate, and a high roof that lies over four tiles.
fn yard() -> Shapes {
    let stand = |[x, top, z]: [f32; 3], side| {
        Shapes::default().solid(Vec3::new(x, 0.0, z), Vec3::new(side, top, side), 0.0, 0.0)
    };
    Shapes::room(40.0).and(&stand(LOW, 4.0)).and(&stand(HIGH, 14.0))
}

fn prunings() -> [Settings; 2] {
    [tiled(32).with_min_island(200.0), tiled(32).with_keep_reachable([1.0, 0.0, 1.0])]
}

fn tops(nav: &Nav) -> [bool; 2] {
    [LOW, HIGH].map(|top| nav.query().with_extents([0.5; 3]).nearest(top).is_ok())
}

#[test]
fn ground_that_a_jump_reaches_stays() {
    for settings in prunings() {
        assert_eq!(tops(&yard().bake(&settings.clone().with_jump_down(6.0))), [false; 2]);
        let nav = yard().bake(&settings.with_jump_down(6.0).with_jump_up(2.0));
        assert_eq!(tops(&nav), [true, false]);
        assert!(nav.path([1.0, 0.0, 1.0], LOW).unwrap().is_complete());
        assert!(nav.mesh().link_polygons().all(|link| link.link_ends().is_some()));
    }
}

#[test]
fn parts_and_reuse_give_the_whole_bake() {
    for settings in prunings().map(|it| it.with_jump_up(2.0)) {
        let whole = yard().bake(&settings).to_bytes();
        let parts = [([0, 0], [1, 9]), ([2, 0], [9, 9])]
            .map(|(a, b)| yard().bake(&settings.clone().with_tiles(a, b)));
        assert!(walkable::merge(parts).unwrap().to_bytes() == whole);

        let earlier = yard().block(Vec3::new(35.0, 0.0, 35.0), Vec3::ONE, 0.0, 0.0).bake(&settings);
        let again =
            Bake::new(&yard().level(), &settings).unwrap().with_reuse(&earlier).run().unwrap();
        assert!(again.to_bytes() == whole && again.tiles_baked() < earlier.tiles_baked());
    }
}

#[test]
fn dropped_ground_stays_away_until_something_is_built_to_it() {
    let ramp = Shapes::default().quad([
        [26.0, 5.0, 17.0],
        [26.0, 5.0, 22.0],
        [38.0, 0.0, 22.0],
        [38.0, 0.0, 17.0],
    ]);
    let with_voxels = prunings().map(|it| voxels(it).with_dynamic(true));
    for settings in prunings().into_iter().chain(with_voxels) {
        let baked = Nav::from_bytes(&yard().bake(&settings).to_bytes()).unwrap();
        let mut nav = baked.clone();
        let mat = Shapes::default().floor([1.0; 2], [2.0; 2], 0.1);
        nav.change(|editor| editor.add_geometry(1, mat.geometry())).unwrap();
        nav.change(|editor| {
            editor.add_obstacle(1, Obstacle::cylinder([10.0, 0.0, 19.0], 0.5, 2.0))
        })
        .unwrap();
        assert_eq!(tops(&nav), [false; 2]);

        nav = baked.clone();
        nav.change(|editor| editor.add_geometry(2, ramp.geometry())).unwrap();
        assert!(nav.path([1.0, 0.0, 1.0], [14.0, 5.0, 14.0]).unwrap().is_complete());
        assert_eq!(tops(&nav), [false, true]);
        nav.change(|editor| editor.remove_geometry(2)).unwrap();
        assert!(nav.mesh().tiles().eq(baked.mesh().tiles()));
    }
}
