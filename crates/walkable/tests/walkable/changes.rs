//! Obstacles, links, flags and geometry at run time.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec3, Vec3Swizzles};
use walkable::{ErrorKind, Frame, Link, Nav, Obstacle, Settings, StandardFilter};

use crate::levels::{Shapes, assert_arrives, on_threads, open, tiled};

pub(crate) fn dynamic(cells: u32) -> Settings {
    tiled(cells).with_dynamic(true)
}

fn is_open_ground(nav: &Nav, point: [f32; 3]) -> bool {
    nav.query().with_extents([0.01; 3]).nearest(point).is_ok()
}

pub(crate) fn random_obstacle(dice: &mut fastrand::Rng, side: f32) -> Obstacle {
    let (at, size) = (
        Vec3::new(dice.f32() * side, dice.f32() * 4.0 - 2.0, dice.f32() * side),
        0.05 + dice.f32() * side / 10.0,
    );
    let obstacle = match dice.u8(..3) {
        0 => Obstacle::cuboid(at, [size, 1.5, 0.02 + dice.f32()], dice.f32() * 360.0),
        1 => Obstacle::cylinder(at, size, 3.0),
        _ => Obstacle::prism(
            [[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]]
                .map(|[x, z]| at + Vec3::new(x, 0.0, z) * size),
            at.y,
            at.y + 3.0,
        ),
    };
    obstacle.with_area([0, 0, 1, 9][dice.usize(..4)])
}

/// Bakes from the triangles, without the stored voxels or the editor's choice of tiles.
fn fresh_tiles(
    shapes: &Shapes,
    settings: &Settings,
    obstacles: &BTreeMap<u32, Obstacle>,
) -> Vec<walkable::detour::Tile> {
    let mut nav = shapes.bake(settings);
    // Putting the same geometry back makes every tile dirty.
    let everything = |editor: &mut walkable::Editor| {
        obstacles
            .iter()
            .try_for_each(|(&id, obstacle)| editor.add_obstacle(id, obstacle.clone()))?;
        editor.replace_geometry([[-100.0; 3], [100.0; 3]], &shapes.level())
    };
    nav.change(everything).unwrap();
    nav.mesh().tiles().cloned().collect()
}

#[test]
fn any_sequence_of_changes_equals_a_fresh_bake_and_can_be_undone() {
    for seed in 0..8 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (shapes, settings) = (Shapes::random(&mut dice), dynamic(24));
        let first = shapes.bake(&settings);
        let (mut editor, mut obstacles) = (first.edit(), BTreeMap::new());
        for _ in 0..40 {
            let (id, obstacle) = (dice.u32(..10), random_obstacle(&mut dice, 40.0));
            match (obstacles.insert(id, obstacle.clone()), dice.bool()) {
                (None, _) => editor.add_obstacle(id, obstacle).unwrap(),
                (Some(_), true) => editor.move_obstacle(id, obstacle).unwrap(),
                (Some(_), false) => {
                    obstacles.remove(&id).map(|_| editor.remove_obstacle(id)).unwrap().unwrap()
                }
            }
            let budget = dice.usize(..6);
            assert!(editor.update(budget).unwrap() <= budget);
        }
        editor.commit().unwrap();
        let mut nav = Nav::from_bytes(&editor.nav().to_bytes()).unwrap();
        assert!(nav.mesh().tiles().eq(&fresh_tiles(&shapes, &settings, &obstacles)), "seed {seed}");
        assert!(nav.mesh().validate().is_empty() && !nav.mesh().tiles().eq(first.mesh().tiles()));
        nav.change(|editor| obstacles.keys().try_for_each(|&id| editor.remove_obstacle(id)))
            .unwrap();
        assert!(nav.to_bytes() == first.to_bytes(), "seed {seed}");
    }
}

#[test]
fn each_agent_keeps_its_own_radius_from_an_obstacle() {
    let mut nav = Shapes::room(30.0)
        .bake(&dynamic(32).with_agent("rat", 0.3, 0.5, 0.4).with_agent("giant", 2.1, 4.0, 1.0));
    nav.change(|editor| editor.add_obstacle(1, Obstacle::cylinder([15.0, 0.0, 15.0], 2.0, 1.0)))
        .unwrap();
    for (agent, radius) in [("rat", 0.3), ("giant", 2.1)] {
        let nearest = Vec3::from(
            nav.for_agent(agent)
                .unwrap()
                .query()
                .with_extents([9.0; 3])
                .nearest([15.0, 0.0, 15.0])
                .unwrap(),
        );
        assert!(
            (radius..1.1 * radius).contains(&(nearest.xz().distance([15.0; 2].into()) - 2.0)),
            "{agent} gets to {nearest}"
        );
    }
}

#[test]
fn a_wall_thinner_than_a_cell_blocks_at_any_angle() {
    for yaw in [0.0, 17.0, 45.0, 90.0, 133.0] {
        let mut nav = Shapes::room(12.0).bake(&dynamic(16).with_agent_radius(0.0));
        nav.change(|editor| {
            editor.add_obstacle(1, Obstacle::cuboid([6.0, 1.0, 6.0], [20.0, 1.0, 0.001], yaw))
        })
        .unwrap();
        assert_eq!(nav.mesh().island_count(), 2, "at {yaw} degrees");
    }
}

#[test]
fn an_obstacle_affects_only_the_floors_that_it_reaches() {
    let tower = Shapes::room(12.0)
        .floor([0.0; 2], [12.0; 2], 3.1)
        .floor([0.0; 2], [12.0; 2], 6.2)
        .bake(&dynamic(32));
    for (bottom, height, blocked) in [
        (3.1, 2.8, [false, true, false]),
        (3.1, 0.05, [false, true, false]),
        (1.0, 0.2, [true, false, false]),
        (2.3, 0.5, [false; 3]),
        (-1.0, 9.0, [true; 3]),
    ] {
        let mut nav = tower.clone();
        nav.change(|editor| {
            editor.add_obstacle(1, Obstacle::cylinder([6.0, bottom, 6.0], 1.5, height))
        })
        .unwrap();
        assert_eq!(
            [0.0, 3.1, 6.2].map(|y| nav
                .query()
                .with_extents([0.5; 3])
                .nearest([6.0, y, 6.0])
                .is_err()),
            blocked,
            "from {bottom}, {height} high"
        );
    }
}

#[test]
fn yaw_turns_from_x_towards_y_in_unreal() {
    let mut nav = Shapes::room(30.0).bake(&dynamic(32).with_frame(Frame::Unreal));
    nav.change(|editor| {
        editor.add_obstacle(1, Obstacle::cuboid([15.0, 15.0, 0.0], [8.0, 0.5, 1.0], 45.0))
    })
    .unwrap();
    assert_eq!(
        [[19.0, 19.0, 0.0], [19.0, 11.0, 0.0]].map(|point| is_open_ground(&nav, point)),
        [false, true]
    );
}

#[test]
fn a_refused_change_changes_nothing() {
    let (mut nav, post) =
        (Shapes::room(12.0).bake(&dynamic(16)), Obstacle::cylinder([6.0, 0.0, 6.0], 1.0, 2.0));
    let link = Link::new(7, [2.0, 0.0, 2.0], [9.0, 0.0, 9.0], 1.0);
    nav.change(|editor| editor.add_obstacle(1, post.clone()).and(editor.add_link(link))).unwrap();
    let mut editor = nav.edit();
    let refusals = [
        (editor.add_obstacle(1, post.clone()), ErrorKind::Occupied),
        (editor.remove_obstacle(2), ErrorKind::NotFound),
        (
            editor.move_obstacle(1, Obstacle::cylinder([6.0, f32::NAN, 6.0], 1.0, 2.0)),
            ErrorKind::InvalidArgument,
        ),
        (
            editor.add_obstacle(2, Obstacle::cuboid([6.0; 3], [1.0, -1.0, 1.0], 0.0)),
            ErrorKind::InvalidArgument,
        ),
        (
            editor.add_obstacle(2, Obstacle::cuboid([6.0; 3], [1.0; 3], f32::INFINITY)),
            ErrorKind::InvalidArgument,
        ),
        (
            editor.add_obstacle(2, Obstacle::prism([[0.0; 3], [1.0; 3], [2.0; 3]], 0.0, 1.0)),
            ErrorKind::InvalidArgument,
        ),
        (
            editor.add_obstacle(2, Obstacle::prism([[0.0; 3]; 0], 0.0, 1.0)),
            ErrorKind::InvalidArgument,
        ),
        (editor.add_obstacle(2, post.clone().with_area(64)), ErrorKind::InvalidArgument),
        (editor.add_link(link), ErrorKind::Occupied),
        (editor.remove_link(8), ErrorKind::NotFound),
        (editor.set_flags([[0.0; 3], [12.0; 3]], 3, 0), ErrorKind::NotFound),
        (
            editor.replace_geometry(
                [[0.0; 3], [5.0; 3]],
                &Shapes::default().floor([0.0; 2], [5.0; 2], -1e5).level(),
            ),
            ErrorKind::TooLarge,
        ),
        (
            Shapes::room(12.0)
                .bake(&tiled(16).with_keep_ground(false))
                .edit()
                .add_geometry(1, Shapes::room(3.0).geometry()),
            ErrorKind::NotKept,
        ),
    ];
    for (number, (result, kind)) in refusals.into_iter().enumerate() {
        assert_eq!(result.map_err(|error| error.kind()), Err(kind), "refusal {number}");
    }
    assert_eq!(editor.commit().unwrap(), 0);
    assert!(editor.nav().to_bytes() == nav.to_bytes());
}

#[test]
fn a_shut_door_stays_shut_through_rebuilds_and_saves() {
    let (mut nav, door) = (
        walkable::bake(&open("levels/keep.gset"), &dynamic(32)).unwrap(),
        [[-17.0, -1.0, -1.5], [-13.0, 3.0, 1.5]],
    );
    let filter = StandardFilter::new().with_exclude(32);
    let indoors = |nav: &Nav| {
        nav.query().with_filter(&filter).path([-15.0, 0.0, 3.0], [-15.0, 0.0, -8.0]).unwrap()
    };
    let before = indoors(&nav);
    nav.change(|editor| editor.set_flags(door, 3, 32)).unwrap();
    assert!(before.is_complete() && !nav.query().with_filter(&filter).is_open(&before));

    let mut nav = Nav::from_bytes(&nav.to_bytes()).unwrap();
    nav.change(|editor| editor.add_obstacle(1, Obstacle::cylinder([-17.0, 0.0, 1.5], 0.4, 1.0)))
        .unwrap();
    assert!(!indoors(&nav).is_complete());
    nav.change(|editor| editor.set_flags(door, 3, 1)).unwrap();
    assert!(indoors(&nav).is_complete());
}

#[test]
fn a_bridge_falls_and_is_built_again() {
    let banks = Shapes::room(20.0).floor([30.0, 0.0], [50.0, 20.0], 0.0);
    let (bridged, gorge) = (
        banks.clone().floor([20.0, 8.0], [30.0, 12.0], 0.0),
        [[19.0, 0.0, 7.0], [31.0, 0.0, 13.0]],
    );
    let settings = dynamic(24);
    let (mut nav, from, to) = (bridged.bake(&settings), [5.0, 0.0, 10.0], [45.0, 0.0, 10.0]);
    let mut mover = nav.mover([25.0, 0.0, 10.0]).unwrap();

    let rebuilt = nav.change(|editor| editor.replace_geometry(gorge, &banks.level())).unwrap();
    assert!(
        rebuilt < nav.mesh().tile_count()
            && nav.mesh().tiles().eq(banks.bake(&settings).mesh().tiles())
    );
    assert!(!nav.query().reachable(from, to).unwrap() && nav.ground([25.0, 0.0, 10.0]).is_err());
    assert_eq!(nav.slide(&mut mover, [0.0; 3]).unwrap_err().kind(), ErrorKind::OffMesh);

    let higher = banks.floor([19.5, 8.0], [30.5, 12.0], 0.5);
    nav.change(|editor| editor.replace_geometry(gorge, &higher.level())).unwrap();
    let nav = Nav::from_bytes(&nav.to_bytes()).unwrap();
    assert_arrives(nav.path(from, to), 40.0, 40.1);
    assert_eq!(nav.ground([25.0, 0.0, 10.0]).unwrap(), [25.0, 0.5, 10.0]);
    assert!(nav.slide(&mut mover, [0.0; 3]).unwrap().placed_again());
    assert_eq!(mover.position(), [25.0, 0.5, 10.0]);
}

#[test]
fn readers_only_ever_see_a_whole_navmesh() {
    let mut editor = Shapes::room(30.0).bake(&dynamic(16)).edit();
    let wall = |x: f32| Obstacle::cuboid([x, 1.0, 15.0], [0.5, 1.0, 20.0], 0.0);
    editor.add_obstacle(1, wall(8.0)).and(editor.commit()).unwrap();
    let (reader, done) = (editor.reader(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        // Half of a move would leave no wall across the room, or parts of two.
        let check = || loop {
            let nav = reader.snapshot();
            let blocked =
                |x: f32| (2..29).filter(|&z| !is_open_ground(&nav, [x, 0.0, z as f32])).count();
            assert!(
                nav.mesh().island_count() == 2
                    && [(27, 0), (0, 27)].contains(&(blocked(8.0), blocked(22.0)))
            );
            if done.load(Ordering::Relaxed) {
                break;
            }
        };
        scope.spawn(check);
        for turn in 0..40 {
            editor.move_obstacle(1, wall(if turn % 2 == 0 { 22.0 } else { 8.0 })).unwrap();
            editor.update(5).unwrap();
        }
        done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn ten_thousand_changes_leak_nothing_and_revive_no_reference() {
    let first = Shapes::room(4.8).bake(&dynamic(16));
    let (mut editor, mut seen) = (first.edit(), HashSet::with_capacity(10_000));
    let mut change = |turn: u32| {
        let post = Obstacle::cylinder([1.0, 0.0, 1.0], 0.4, 1.0);
        if turn.is_multiple_of(2) {
            editor.add_obstacle(turn, post)
        } else {
            editor.remove_obstacle(turn - 1)
        }
        .unwrap();
        assert_eq!(editor.commit().unwrap(), 1);
        assert!(seen.insert(editor.nav().mesh().polygons().next().unwrap().id()));
    };
    // On one thread, where the counter sees every allocation.
    let kept = on_threads(1, || {
        (0..100).for_each(&mut change);
        allocation_counter::measure(|| (100..10_000).for_each(&mut change)).bytes_current
    });
    assert!(kept < 1000, "{kept} bytes were kept");
    assert_eq!(
        seen.iter().filter(|&&polygon| editor.nav().mesh().polygon(polygon).is_ok()).count(),
        1
    );
    assert!(editor.nav().to_bytes() == first.to_bytes());
}

#[test]
fn an_obstacle_keeps_the_whole_radius_clear() {
    let mut dice = fastrand::Rng::with_seed(1);
    for radius in [0.3, 0.6] {
        let room = Shapes::room(30.0).bake(&dynamic(32).with_agent_radius(radius));
        for _ in 0..100 {
            let (mut nav, size) = (room.clone(), 0.05 + 2.0 * dice.f32());
            let base = Vec3::new(8.0 + 14.0 * dice.f32(), 0.0, 8.0 + 14.0 * dice.f32());
            nav.change(|editor| editor.add_obstacle(1, Obstacle::cylinder(base, size, 2.0)))
                .unwrap();
            let nearest = Vec3::from(nav.query().with_extents([6.0; 3]).nearest(base).unwrap());
            let clear = nearest.xz().distance(base.xz()) - size;
            assert!((radius..1.1 * radius).contains(&clear), "{clear} for {radius}");
        }
    }
}

#[test]
fn routes_and_crowds_notice_a_navmesh_that_was_changed_elsewhere() -> walkable::Result<()> {
    let (room, from, to) =
        (Shapes::room(20.0).bake(&dynamic(32)), [2.0, 0.0, 10.0], [18.0, 0.0, 10.0]);
    let with_post = |x: f32, z: f32| {
        let mut nav = room.clone();
        nav.change(|editor| editor.add_obstacle(1, Obstacle::cylinder([x, 0.0, z], 2.0, 3.0)))
            .map(|_| nav)
    };
    let blocked = with_post(10.0, 10.0)?;
    let loaded = Nav::from_bytes(&blocked.to_bytes())?;
    for (before, after) in [(&room, &loaded), (&with_post(10.0, 14.0)?, &blocked)] {
        assert!(!after.query().is_open(&before.path(from, to)?));
        let mut crowd = before.crowd();
        let id = crowd.add(before, from, &before.agent_settings(3.5))?;
        crowd.set_target(before, id, to)?;
        crowd.tick(before, 0.1)?;
        (0..100).try_for_each(|_| crowd.tick(after, 0.1))?;
        assert!(Vec3::from(crowd.agent(id)?.position()).distance(to.into()) < 0.3);
    }
    assert_eq!(Nav::from_bytes(&loaded.to_bytes())?.mesh().revision(), loaded.mesh().revision());
    Ok(())
}

#[test]
fn a_mover_finds_its_way_out_of_a_door_that_has_shut_on_it() -> walkable::Result<()> {
    let (level, door) = (Shapes::room(30.0).level(), walkable::area::DOOR);
    let doorway = [[10.0, 0.0, 0.0], [20.0, 0.0, 0.0], [20.0, 0.0, 30.0], [10.0, 0.0, 30.0]];
    let mut nav = walkable::Bake::new(&level, &Settings::default())?
        .with_volume(doorway, -1.0, 1.0, door)?
        .run()?;
    let (mover, goal, mut route) =
        (nav.mover([17.5, 0.0, 15.0])?, [25.0, 0.0, 15.0], walkable::Route::default());
    nav.change(|editor| editor.set_flags([[0.0; 3], [30.0; 3]], door, 0))?;
    assert_eq!(nav.path(mover.position(), goal).unwrap_err().kind(), ErrorKind::OffMesh);
    nav.query().path_from(&mover, goal, &mut route)?;
    assert!(route.is_complete() && nav.query().is_open(&route));
    Ok(())
}

#[test]
fn a_change_by_hand_is_never_lost() {
    let dungeon = Shapes::room(30.0).bake(&dynamic(32));
    let barrel = |x: f32| Obstacle::cylinder([x, 0.0, 5.0], 1.0, 2.0);
    let spot = [2.0, 0.0, 2.0];
    let mut editor = dungeon.edit();
    editor.add_obstacle(1, barrel(6.0)).and(editor.commit()).unwrap();
    let polygon = editor.nav().query().locate(spot).unwrap().polygon();
    editor.mesh_mut().set_flags(polygon, 0).unwrap();
    editor.add_obstacle(2, barrel(25.0)).and(editor.commit()).unwrap();
    let instance = editor.nav().clone();

    let mut restored = dungeon.clone();
    let changes = walkable::Changes::from_bytes(&instance.changes().to_bytes()).unwrap();
    restored.change(|editor| editor.apply(&changes)).unwrap();
    assert!(restored.to_bytes() == instance.to_bytes());
    let reopened = Nav::from_bytes(&instance.to_bytes()).unwrap();
    assert!(reopened.changes().is_empty());
    for mut nav in [instance, restored, reopened] {
        let error = nav.change(|editor| editor.remove_obstacle(1)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::NotKept && error.to_string().contains("(0, 0)"),
            "{error}"
        );
        nav.change(|editor| editor.remove_obstacle(2)).unwrap();
        assert!(!is_open_ground(&nav, spot) && is_open_ground(&dungeon, spot));
    }
}
