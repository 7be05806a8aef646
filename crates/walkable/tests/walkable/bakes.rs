//! Tiles, agents, frames, progress, and the soundness of any bake.

use std::ops::ControlFlow;
use std::sync::Mutex;

use walkable::{Bake, ErrorKind, Frame, Nav, Partition, Settings, StandardFilter, WarningKind};

use crate::levels::{Shapes, assert_arrives, assert_near, on_threads, open, tiled, voxels};

fn random_settings(dice: &mut fastrand::Rng) -> Settings {
    let choices: [(&str, &[&str]); 13] = [
        ("cell-size", &["0.25", "0.5"]),
        ("agent-radius", &["0", "0.2", "1"]),
        ("agent-height", &["0.4", "1"]),
        ("agent-climb", &["0.2", "1.6"]),
        ("region-min", &["0", "3"]),
        ("region-merge", &["0", "60"]),
        ("edge-max-error", &["0", "0.6", "3", "8"]),
        ("verts-per-poly", &["3", "4"]),
        ("detail-distance", &["0", "2"]),
        ("partition", &["monotone", "layers"]),
        ("tile-size", &["12", "37"]),
        ("ledge-filter", &["false"]),
        ("low-ceiling-filter", &["false"]),
    ];
    choices.iter().fold(Settings::default(), |settings, (name, values)| {
        match values.get(dice.usize(..values.len() * 2)) {
            Some(value) => settings.with_named(name, value).unwrap(),
            None => settings,
        }
    })
}

#[test]
fn every_bake_of_a_random_level_is_sound() {
    for seed in 0..std::env::var("WALKABLE_SEEDS").map_or(120, |seeds| seeds.parse().unwrap()) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (shapes, settings) = (Shapes::random(&mut dice), random_settings(&mut dice));
        let nav = walkable::bake(&shapes.level(), &settings)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(nav.mesh().validate(), [], "seed {seed}");
        let heights = nav
            .mesh()
            .polygons()
            .flat_map(|polygon| polygon.detail_triangles())
            .flatten()
            .map(|[_, y, _]| y);
        assert!(heights.fold(0.0, f32::max) < 13.0, "seed {seed} has a spike");
        if seed % 8 == 0 {
            assert!(
                on_threads(1, || shapes.bake(&settings)).to_bytes()
                    == on_threads(3, || shapes.bake(&settings)).to_bytes(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn parts_merge_into_the_bytes_of_the_whole() {
    let (level, settings) =
        (open("levels/keep.gset"), tiled(48).with_dynamic(true).with_keep_ground(true));
    let part = |settings: &Settings, first, last| {
        Nav::from_bytes(
            &walkable::bake(&level, &settings.clone().with_tiles(first, last)).unwrap().to_bytes(),
        )
        .unwrap()
    };
    let (left, middle, right) = (
        part(&settings, [0, 0], [1, 9]),
        part(&settings, [1, 0], [2, 9]),
        part(&settings, [3, 0], [9, 9]),
    );

    let some = walkable::merge([right, left.clone()]).unwrap();
    assert_eq!(
        some.warnings().map(|warning| warning.kind()).collect::<Vec<_>>(),
        [WarningKind::MissingTiles]
    );
    assert!(
        walkable::merge([some, middle]).unwrap().to_bytes()
            == walkable::bake(&level, &settings).unwrap().to_bytes()
    );

    let error = walkable::merge([left, part(&settings.with_agent_slope(30.0), [2, 0], [9, 9])])
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Mismatch && error.to_string().contains("agent-slope 30"),
        "{error}"
    );
}

#[test]
fn parts_of_different_levels_do_not_merge() {
    let room = Shapes::room(30.0).wall([1.0, 1.0], [2.0, 1.0], 0.0, 3.0);
    let other = room.clone().wall([20.0, 5.0], [20.0, 9.0], 0.0, 3.0);
    let parts = [
        room.bake(&tiled(50).with_tiles([0, 0], [0, 1])),
        other.bake(&tiled(50).with_tiles([1, 0], [1, 1])),
    ];
    assert_eq!(walkable::merge(parts).unwrap_err().kind(), ErrorKind::Mismatch);
}

#[test]
fn each_agent_gets_the_navmesh_that_it_would_get_alone() {
    let (level, sizes) = (
        open("levels/keep.obj"),
        [("rat", 0.3, 0.5, 0.4), ("guard", 0.6, 2.0, 0.9), ("tall", 0.6, 3.0, 0.9)],
    );
    let same_cells = [Settings::default(), tiled(64)].map(voxels);
    let exact = same_cells.clone().map(|it| it.with_exact_radius(true));
    for settings in same_cells.into_iter().chain(exact) {
        let all =
            sizes.iter().fold(settings.clone(), |settings, &(name, radius, height, climb)| {
                settings.with_agent(name, radius, height, climb)
            });
        let nav = Nav::from_bytes(&walkable::bake(&level, &all).unwrap().to_bytes()).unwrap();
        for (name, radius, height, climb) in sizes {
            let alone = walkable::bake(
                &level,
                &settings
                    .clone()
                    .with_agent_radius(radius)
                    .with_agent_height(height)
                    .with_agent_climb(climb),
            )
            .unwrap();
            assert!(nav.for_agent(name).unwrap().mesh().tiles().eq(alone.mesh().tiles()), "{name}");
        }
        assert!(nav.for_agent("dragon").unwrap_err().to_string().contains("rat, guard, tall"));
    }
}

#[test]
fn every_frame_gives_the_same_answers_in_its_own_axes() {
    let yard = open("levels/yard.obj");
    let answers = |frame: Frame| {
        let mut level = yard.clone();
        level.map_points(|point| frame.to_level(point)).unwrap();
        let nav =
            walkable::bake(&level, &Settings::unreal().with_frame(frame).with_keep_ground(true))
                .unwrap();
        let [platform, middle, near_wall, by] =
            [[-44.0, 457.0, -790.0], [0.0; 3], [1300.0, 0.0, -200.0], [400.0, 0.0, -100.0]]
                .map(|point| frame.to_user(point));
        let (mut mover, query) = (
            nav.mover(near_wall).unwrap(),
            nav.query().with_extents(frame.to_user([5.0, 40.0, 5.0]).map(f32::abs)),
        );
        let (slide, wall) = (
            nav.slide(&mut mover, by).unwrap(),
            query.nearest_wall(near_wall, 300.0).unwrap().unwrap(),
        );
        let (hit, sight) = (
            query.raycast(middle, platform).unwrap().unwrap(),
            nav.sight(frame.to_user([0.0, 50.0, 0.0]), platform).unwrap().unwrap(),
        );
        let mut points = query.path(platform, middle).unwrap().points().to_vec();
        points.extend([
            mover.position(),
            slide.clip(by),
            nav.query().contacts(&mover, &slide).next().unwrap().normal,
            wall.point,
            wall.normal,
            hit.point,
            hit.normal,
            sight.point,
            sight.normal,
        ]);
        points.push(query.ground(platform).unwrap());
        points.into_iter().map(|point| frame.to_mesh(point)).collect::<Vec<_>>()
    };
    for frame in [Frame::ZUp, Frame::Unreal, Frame::UnrealNav] {
        assert_eq!(answers(frame), answers(Frame::YUp), "{frame:?}");
    }
    assert_eq!(
        [Frame::ZUp, Frame::Unreal, Frame::UnrealNav].map(|frame| frame.to_mesh([1.0, 2.0, 3.0])),
        [[1.0, 3.0, -2.0], [1.0, 3.0, 2.0], [-1.0, 3.0, -2.0]]
    );
}

#[test]
fn progress_reaches_the_end_and_can_cancel() {
    let level = open("levels/keep.obj");
    for settings in [Settings::default(), tiled(32)] {
        let (bake, seen) = (Bake::new(&level, &settings).unwrap(), Mutex::new(Vec::new()));
        let watch = |progress: walkable::Progress| {
            seen.lock().unwrap().push(progress.fraction);
            ControlFlow::Continue(())
        };
        on_threads(1, || bake.run_with_progress(watch)).unwrap();
        let seen = seen.into_inner().unwrap();
        assert!(seen.len() >= 7 && seen.is_sorted() && seen.last() == Some(&1.0));
        let stop = |progress: walkable::Progress| {
            if progress.fraction > 0.3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        assert_eq!(bake.run_with_progress(stop).unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn keep_reachable_drops_the_inside_of_a_solid() {
    let (level, inside) = (open("faults/navmesh_inside_solid.obj"), [10.0, 0.0, 10.0]);
    assert!(
        !walkable::bake(&level, &Settings::default())
            .unwrap()
            .query()
            .reachable([2.0, 0.0, 2.0], inside)
            .unwrap()
    );
    let nav =
        walkable::bake(&level, &Settings::default().with_keep_reachable([2.0, 0.0, 2.0])).unwrap();
    assert_eq!(
        nav.query().with_extents([1.0; 3]).nearest(inside).unwrap_err().kind(),
        ErrorKind::OffMesh
    );
    assert_eq!(nav.mesh().island_count(), 1);
}

#[test]
fn triangle_areas_get_their_flags_and_costs() {
    let mut level = Shapes::default()
        .floor([0.0; 2], [10.0, 30.0], 0.0)
        .floor([10.0, 0.0], [20.0, 20.0], 0.0)
        .floor([10.0, 20.0], [20.0, 30.0], 0.0)
        .floor([20.0, 0.0], [30.0; 2], 0.0)
        .level();
    level.set_triangle_area(2..4, 7).unwrap();
    let nav = walkable::bake(
        &level,
        &Settings::default().with_partition(Partition::Monotone).with_area_flags(7, 16),
    )
    .unwrap();
    let across = |filter: StandardFilter| {
        nav.query().with_filter(&filter).path([5.0, 0.0, 10.0], [25.0, 0.0, 10.0])
    };
    assert_arrives(across(StandardFilter::new()), 20.0, 20.1);
    assert_arrives(across(StandardFilter::new().with_exclude(16)), 30.0, 34.0);
    assert_arrives(across(StandardFilter::new().with_area_cost(7, 20.0).unwrap()), 30.0, 34.0);
}

#[test]
fn a_batch_of_movers_moves_as_each_would_alone() {
    let (nav, mut dice) = (
        walkable::bake(&open("levels/yard.obj"), &Settings::unreal()).unwrap(),
        fastrand::Rng::with_seed(1),
    );
    let mut movers: Vec<_> = (0..2000)
        .map(|_| nav.mover(nav.query().random_point(|| dice.f32()).unwrap()).unwrap())
        .collect();
    let mut by: Vec<_> = movers
        .iter()
        .map(|_| [dice.f32() * 600.0 - 300.0, dice.f32() * 600.0 - 300.0, 0.0])
        .collect();
    by[5][0] = f32::NAN;
    let mut alone: Vec<_> = movers
        .iter()
        .map(|mover| walkable::Mover::from_bytes(&mover.to_bytes()).unwrap())
        .collect();
    let (wanted, mut slides): (Vec<_>, _) =
        (alone.iter_mut().zip(&by).map(|(mover, &by)| nav.slide(mover, by)).collect(), Vec::new());
    on_threads(2, || nav.query().slide_all(&mut movers, &by, &mut slides)).unwrap();
    assert!(movers == alone && slides == wanted && slides[5].is_err());
    assert!(nav.query().slide_all(&mut movers, &by[1..], &mut slides).is_err());

    let mut charger = nav.mover([1300.0, -200.0, 0.0]).unwrap();
    nav.query()
        .with_slide_mode(walkable::slide::Mode::StopAtWall)
        .slide(&mut charger, [1000.0, -100.0, 0.0])
        .unwrap();
    assert_near(charger.position(), [1444.9, -214.5, 0.0], 0.1);
}

#[test]
fn a_point_to_keep_need_not_suit_every_agent() {
    let settings =
        Settings::default().with_agent("rat", 0.3, 1.0, 0.4).with_agent("giant", 2.0, 5.0, 1.5);
    let (level, indoors) =
        (open("levels/keep.obj"), settings.with_keep_reachable([-15.0, 0.0, -8.0]));
    let both = indoors.clone().with_keep_reachable([0.0, 0.0, 8.0]);
    let nav = walkable::bake(&level, &both).unwrap();
    assert_eq!(nav.for_agent("giant").unwrap().mesh().island_count(), 1);
    for settings in [indoors, both.with_keep_reachable([900.0, 0.0, 0.0])] {
        assert_eq!(walkable::bake(&level, &settings).unwrap_err().kind(), ErrorKind::OffMesh);
    }
}

#[test]
fn links_and_volumes_can_be_baked_in_the_users_frame() -> walkable::Result<()> {
    let (level, settings) = (open("levels/yard.obj"), Settings::unreal());
    let (platform, ground) = ([-44.0, -790.0, 457.0], [0.0, -200.0, 0.0]);
    let square = [[-100.0, 200.0], [100.0, 200.0], [100.0, 400.0], [-100.0, 400.0]];
    let mut nav = walkable::Bake::new(&level, &settings)?
        .with_link(walkable::Link::new(7, platform, ground, 60.0))?
        .with_volume(square.map(|[x, y]| [x, y, 0.0]), -50.0, 100.0, walkable::area::WATER)?
        .run()?;
    let area_at =
        |point| nav.mesh().polygon(nav.query().locate(point).unwrap().polygon()).unwrap().area();
    assert_eq!([[0.0, 300.0, 0.0], [0.0, -300.0, 0.0]].map(area_at), [walkable::area::WATER, 0]);
    assert!(nav.is_link_attached(7) && !nav.is_link_attached(8));
    assert_eq!(nav.path(platform, ground)?.crossings().len(), 1);
    nav.change(|editor| editor.set_link_flags(7, 0))?;
    assert_eq!(nav.path(platform, ground)?.crossings().len(), 0);
    Ok(())
}
