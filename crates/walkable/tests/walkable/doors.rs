//! Doors, and flags that are set by place.

use glam::{Quat, Vec3};
use walkable::{Bake, Door, ErrorKind, Nav, Obstacle, Settings, StandardFilter, area, flag};

use crate::exact::has_ground;
use crate::levels::{Shapes, assert_arrives, tiled};

const TURN: f32 = 0.5;

fn across(distance: f32) -> Vec3 {
    Quat::from_rotation_y(-TURN) * Vec3::Z * distance
}

fn leaf(door: Door) -> Obstacle {
    Obstacle::cuboid([0.0, 1.5, 0.0], [2.5, 1.5, 0.025], -TURN.to_degrees()).with_door(door)
}

/// How far from the middle of the door a body stops that walks at it.
fn gap(nav: &Nav) -> f32 {
    let mut mover = nav.mover(across(-6.0)).unwrap();
    nav.slide(&mut mover, across(12.0)).unwrap();
    -Vec3::from(mover.position()).dot(across(1.0))
}

#[test]
fn a_shut_door_is_a_wall_to_all_but_those_with_its_key() -> walkable::Result<()> {
    let level = Shapes::doorway(5.0, TURN).level();
    for settings in
        [Settings::default(), tiled(20), tiled(32).with_like_recast(true).with_keep_ground(true)]
    {
        let baked =
            Bake::new(&level, &settings)?.with_obstacle(1, leaf(Door::SHUT.with_key(7)))?.run()?;
        assert!(baked.changes().is_empty());
        let mut nav = Nav::from_bytes(&baked.to_bytes())?.with_index();
        let [from, to] = [-6.0, 6.0].map(across);
        for radius in [0.6, 1.5] {
            let nav = nav.for_radius(radius)?;
            assert!((radius..radius * 1.1).contains(&gap(&nav)), "{} for {radius}", gap(&nav));
            for (key, passes) in [(7, true), (8, false)] {
                let filter = StandardFilter::new().with_key(key)?;
                let query = nav.query().with_filter(&filter);
                assert_eq!(
                    [query.path(from, to)?.is_complete(), query.reachable(from, to)?],
                    [passes; 2]
                );
            }
        }
        assert!(nav.sight(from + Vec3::Y, to + Vec3::Y)?.is_some());

        let polygons = Vec::from_iter(nav.mesh().polygons().map(|it| it.id()));
        nav.change(|editor| editor.open_door(1))?;
        assert!(nav.mesh().polygons().map(|it| it.id()).eq(polygons));
        assert!(nav.sight(from + Vec3::Y, to + Vec3::Y)?.is_none());
        assert_eq!(nav.obstacle(1).and_then(Obstacle::door), Some(Door::OPEN.with_key(7)));
        assert_arrives(nav.for_radius(1.5)?.path(from, to), 11.99, 12.01);
        let no_doors = StandardFilter::new().with_exclude(flag::DOOR);
        assert!(!nav.query().with_filter(&no_doors).reachable(from, to)?);
        nav.change(|editor| editor.shut_door(1))?;
        assert!(nav.to_bytes() == baked.with_index().to_bytes());
    }
    Ok(())
}

#[test]
fn only_a_door_opens_and_only_with_a_key_in_range() {
    let mut editor = Shapes::room(9.0).bake(&Settings::default()).edit();
    editor.add_obstacle(1, Obstacle::cylinder([4.0, 0.0, 4.0], 1.0, 2.0)).unwrap();
    assert_eq!([1, 2].map(|id| editor.open_door(id).unwrap_err().kind()), [ErrorKind::NotFound; 2]);
    for key in [0, 64] {
        let refused = editor.add_obstacle(2, leaf(Door::SHUT.with_key(key)));
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidArgument);
        assert!(StandardFilter::new().with_key(key).is_err());
    }
}

#[test]
fn a_thin_doorway_that_is_shut_by_its_flags_keeps_an_ogres_radius() -> walkable::Result<()> {
    let level = Shapes::doorway(5.0, TURN).level();
    let (outline, _) = leaf(Door::SHUT).outline(walkable::Frame::YUp);
    let bake = Bake::new(&level, &tiled(5).with_agent_radius(1.5))?.with_volume(
        outline,
        -1.0,
        3.0,
        area::DOOR,
    )?;
    let mut nav = bake.run()?;
    nav.change(|editor| editor.set_flags([[-2.2, -1.0, -1.2], [2.2, 1.0, 1.2]], area::DOOR, 0))?;
    assert!((1.5..1.6).contains(&gap(&nav)), "{}", gap(&nav));
    assert!((1.9..2.05).contains(&gap(&nav.for_radius(1.9)?)));
    Ok(())
}

#[test]
fn flags_on_plain_ground_keep_to_their_box() -> walkable::Result<()> {
    let mut nav = Shapes::room(30.0).bake(&Settings::default());
    let square = [[14.0, -1.0, 14.0], [16.0, 1.0, 16.0]];
    nav.change(|editor| editor.set_flags(square, 0, 32))?;
    let flags_at = |x: f32| {
        nav.query()
            .locate([x, 0.0, 15.0])
            .map(|it| nav.mesh().polygon(it.polygon()).unwrap().flags())
    };
    assert_eq!([flags_at(15.99)?, flags_at(16.01)?], [32, 1]);
    nav.change(|editor| editor.set_flags(square, 0, 0))?;
    assert_eq!([16.58, 16.62].map(|x| has_ground(&nav, [x, 0.0, 15.0], 0.5)), [false, true]);
    Ok(())
}

#[test]
fn flags_that_are_set_back_leave_nothing_and_any_others_are_restored() -> walkable::Result<()> {
    for seed in 0..30 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let baked = Shapes::room(20.0).bake(&tiled(24));
        let first = if dice.bool() {
            Nav::from_mesh(baked.mesh().clone(), walkable::Frame::YUp)
        } else {
            baked
        };
        let boxes = [(); 5].map(|()| {
            let low = Vec3::new(1.0 + 14.0 * dice.f32(), -1.0, 1.0 + 14.0 * dice.f32());
            [low, low + Vec3::new(4.0 * dice.f32(), 2.0, 4.0 * dice.f32())]
        });
        let mut shuffle = |nav: &Nav| {
            let mut editor = nav.edit();
            (0..8)
                .for_each(|_| editor.set_flags(boxes[dice.usize(..5)], 0, dice.u16(..3)).unwrap());
            editor.nav().clone()
        };
        let saved = Nav::from_bytes(&shuffle(&first).to_bytes())?;
        let mut nav = shuffle(&saved);
        let mut restored = saved.clone();
        restored.change(|editor| editor.apply(&nav.changes()))?;
        for _ in 0..500 {
            let at = Vec3::new(1.0 + 18.0 * dice.f32(), 0.0, 1.0 + 18.0 * dice.f32());
            let [wanted, got] = [&nav, &restored]
                .map(|it| crate::cuts::polygon_at(it.mesh(), at).map(|it| it.flags()));
            assert_eq!(got, wanted, "seed {seed}: {at}");
        }
        nav.change(|editor| {
            boxes.iter().try_for_each(|&corners| editor.set_flags(corners, 0, flag::WALK))
        })?;
        assert!(
            nav.flag_changes().count() == 0 && nav.to_bytes() == first.to_bytes(),
            "seed {seed}"
        );
    }
    Ok(())
}
