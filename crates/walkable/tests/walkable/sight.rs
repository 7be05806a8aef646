//! Lines of sight.

use glam::Vec3;
use walkable::{ErrorKind, Obstacle};

use crate::changes::dynamic;
use crate::levels::{Shapes, assert_near};

#[test]
fn each_shape_blocks_where_it_is_and_nowhere_else() {
    let notched = [[10.0, 8.0], [14.0, 8.0], [14.0, 12.0], [10.0, 12.0], [12.0, 10.0]];
    for (obstacle, x) in [
        (Obstacle::cuboid([12.0, 1.0, 10.0], [1.0; 3], 45.0), 12.0 - 2.0_f32.sqrt()),
        (Obstacle::cylinder([12.0, 0.0, 10.0], 1.5, 2.0), 10.5),
        (Obstacle::prism(notched.map(|[x, z]| [x, 0.0, z]), 0.0, 2.0), 12.0),
    ] {
        let mut nav = Shapes::room(20.0).bake(&dynamic(16));
        nav.change(|editor| {
            editor.add_obstacle(1, obstacle.clone())?;
            editor.add_obstacle(2, Obstacle::cylinder([5.0, 0.0, 10.0], 1.0, 2.0).with_area(1))?;
            // Enough others that obstacles are looked up by place.
            (3..20)
                .try_for_each(|id| editor.add_obstacle(id, Obstacle::cylinder([99.0; 3], 1.0, 1.0)))
        })
        .unwrap();
        let sight = |from: [f32; 3], to: [f32; 3]| nav.sight(from, to).unwrap();
        assert_near(
            sight([1.0, 1.0, 10.0], [19.0, 1.0, 10.0]).unwrap().point,
            [x, 1.0, 10.0],
            1e-5,
        );
        let from_above = sight([12.5, 9.0, 10.0], [12.5, -1.0, 10.0]).unwrap();
        assert_eq!((from_above.point[1], from_above.normal), (2.0, [0.0, 1.0, 0.0]));
        assert_eq!(sight([12.5, 1.0, 10.0], [19.0, 1.0, 10.0]).unwrap().t, 0.0);
        assert_eq!(sight([1.0, 2.1, 10.0], [19.0, 2.1, 10.0]), None);
        assert_eq!(sight([1.0, 1.0, 10.0], [x - 0.01, 1.0, 10.0]), None);
        assert_eq!(sight([1.0, 1.0, 10.0], [19.0, 5.0, 10.0]), None);
    }
    let plain = Shapes::room(9.0).bake(&dynamic(16).with_like_recast(true));
    assert_eq!(plain.sight([0.0; 3], [1.0; 3]).unwrap_err().kind(), ErrorKind::NotKept);
}

#[test]
fn nothing_slips_through_shared_edges_or_tile_borders() {
    let mut dice = fastrand::Rng::with_seed(1);
    let height = |x: f32, z: f32| [x, 0.1 * x + 0.05 * z, z];
    let squares = (0..64).map(|cell| [cell % 8, cell / 8].map(|at| at as f32 * 2.4));
    let slope = squares.fold(Shapes::default(), |shapes, [x, z]| {
        let [east, north] = [x, z].map(|at| ((at / 2.4).round() + 1.0) * 2.4);
        shapes.quad([height(x, z), height(x, north), height(east, north), height(east, z)])
    });
    let settings = dynamic(16);
    let mut added = Shapes::default().floor([0.0; 2], [9.0; 2], -30.0).bake(&settings);
    added.change(|editor| editor.add_geometry(1, slope.geometry())).unwrap();
    for nav in [slope.bake(&settings), added] {
        for _ in 0..5000 {
            let on_line = dice.u8(1..8) as f32 * 2.4;
            let other =
                [dice.u8(1..8) as f32 * 2.4, on_line, 1.0 + dice.f32() * 17.0][dice.usize(..3)];
            let at = Vec3::from(if dice.bool() {
                height(on_line, other)
            } else {
                height(other, on_line)
            });
            let way = Vec3::new(dice.i8(-2..=2).into(), 2.0, dice.i8(-2..=2).into()) * 4.0;
            let hit = nav.sight(at + way, at - way).unwrap().expect("it slipped through");
            assert_near(hit.point, at.into(), 1e-3);
        }
    }
}
