//! Any radius from one bake.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use walkable::{AgentSettings, AgentState, ErrorKind, Link, Nav, Obstacle, Settings};

use crate::cuts::{Anywhere, SEEDS, beyond_walls, polygon_at, random_nav, to_segment};
use crate::levels::{Shapes, on_threads, tiled};

/// How far the nearest wall is that can be walked to within that distance, if it is under `reach`.
fn clearance(nav: &Nav, at: Vec3, reach: f32) -> f32 {
    let mut polygons = Vec::from_iter(polygon_at(nav.mesh(), at));
    let mut least = reach;
    let mut done = 0;
    while let Some(&polygon) = polygons.get(done) {
        done += 1;
        for edge in polygon.edges() {
            let distance =
                to_segment(at.xz(), Vec3::from(edge.start).xz(), Vec3::from(edge.end).xz());
            match edge.neighbor {
                None => least = least.min(distance),
                Some(next)
                    if distance < reach && polygons.iter().all(|it| it.id() != next.id()) =>
                {
                    polygons.push(next)
                }
                Some(_) => {}
            }
        }
    }
    least
}

#[test]
fn a_wider_navmesh_is_sound_and_keeps_just_its_radius_from_every_wall() {
    let mut counts = [0; 2];
    for seed in SEEDS {
        let dice = &mut Rng::with_seed(seed);
        let (baked, _) = random_nav(dice);
        let radius = 0.61 + 1.4 * dice.f32() * dice.f32();
        let nav = baked.for_radius(radius).unwrap();
        assert!((radius * 0.9999..radius * 1.031).contains(&nav.agent_size().radius()));
        assert!(
            nav.mesh().validate().len() <= baked.mesh().validate().len(),
            "seed {seed}: {:?}",
            nav.mesh().validate()
        );
        let more = nav.agent_size().radius() - 0.6;
        for _ in 0..1000 {
            let at =
                Vec3::from(baked.mesh().random_point(&Anywhere, || dice.f32()).unwrap().point());
            let room = clearance(&baked, at, 2.0 * more) / more;
            if !(0.97..1.15).contains(&room) {
                assert_eq!(
                    polygon_at(nav.mesh(), at).is_some(),
                    room > 1.0,
                    "seed {seed}: {room} at {at}"
                );
                counts[usize::from(room > 1.0)] += 1;
            }
        }
        for (on, _) in
            beyond_walls(nav.mesh()).filter(|it| polygon_at(baked.mesh(), it.0).is_some())
        {
            let room = clearance(&baked, on, 2.0 * more);
            assert!(
                (more - 0.002..more * 1.1 + 0.002).contains(&room),
                "seed {seed}: {room} for {more} at {on}"
            );
        }
    }
    assert!(counts.iter().all(|&count| count > 1500), "{counts:?}");
}

#[test]
fn a_doorway_is_open_to_the_bodies_that_fit_it() {
    for (turn, settings) in [(0.0, Settings::default()), (0.6, tiled(16)), (2.2, tiled(40))] {
        let nav = Shapes::doorway(3.6, turn).bake(&settings);
        let [from, to] = [-7.0, 7.0].map(|z| Quat::from_rotation_y(-turn) * Vec3::Z * z);
        for (radii, is_open) in [(2.25, true), (1.95, false)] {
            assert_eq!(
                nav.for_radius(3.6 / radii).unwrap().query().reachable(from, to).unwrap(),
                is_open
            );
        }
    }
}

#[test]
fn a_wide_body_slides_along_a_round_wall_without_feeling_the_tiles() {
    let on_circle =
        |step: u8| Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / 90.0) * 15.0;
    let floor = Shapes::default().floor([-16.0; 2], [16.0; 2], 0.0);
    let arena = (0..90).fold(floor, |it, step| {
        it.wall(on_circle(step).into(), on_circle(step + 1).into(), 0.0, 3.0)
    });
    let nav = arena.bake(&tiled(9)).for_radius(1.3).unwrap();
    let mut mover = nav.mover([13.5, 0.0, 0.0]).unwrap();
    for _ in 0..1000 {
        let before = Vec3::from(mover.position());
        nav.slide(&mut mover, (before + before.cross(Vec3::Y)).normalize_or_zero() * 0.15).unwrap();
        assert!(before.distance(mover.position().into()) > 0.08, "it catches at {before}");
    }
}

#[test]
fn it_follows_changes_and_streaming_as_if_it_were_cut_afresh() -> walkable::Result<()> {
    let dice = &mut Rng::with_seed(1);
    let mut editor = Shapes::random(dice).bake(&tiled(16).with_named("jump-down", "4")?).edit();
    for id in 0..40 {
        let at = Vec3::new(40.0 * dice.f32(), -2.0, 40.0 * dice.f32());
        match dice.u8(..5) {
            0 => drop(editor.unload(at, 4.0)?),
            1 => drop(editor.load(at, 20.0)?),
            2 => editor.add_link(Link::new(id, at.with_y(0.0), [20.0, 0.0, 20.0], 0.6))?,
            _ => editor.add_obstacle(id, Obstacle::cylinder(at, 1.0, 5.0))?,
        }
        editor.commit()?;
        editor.nav().for_radius(1.2)?;
    }
    editor.load([0.0; 3], 1e3)?;
    let [followed, fresh] = [
        editor.nav().for_radius(1.2)?,
        Nav::from_bytes(&editor.nav().to_bytes())?.for_radius(1.2)?,
    ];
    assert!(followed.mesh().tiles().eq(fresh.mesh().tiles()));
    assert!(
        followed.links().count() == fresh.links().count()
            && followed.links().any(|it| it.is_generated())
    );
    assert_eq!(followed.mesh().island_count(), fresh.mesh().island_count());
    Ok(())
}

#[test]
fn ground_that_is_not_loaded_is_no_wall_and_a_link_is_still_reached() -> walkable::Result<()> {
    let mut nav = Shapes::room(19.2)
        .floor([25.0, 0.0], [45.0, 19.2], 0.0)
        .bake(&tiled(32))
        .for_radius(1.5)?;
    nav.change(|editor| editor.add_link(Link::new(1, [18.5, 0.0, 9.0], [25.7, 0.0, 9.0], 0.6)))?;
    assert_eq!(nav.agent_size().radius(), nav.for_radius(1.5)?.agent_size().radius());
    assert!(nav.path([5.0, 0.0, 9.0], [35.0, 0.0, 9.0])?.is_complete());
    nav.change(|editor| editor.unload([14.0, 0.0, 5.0], 0.0).map(drop))?;
    let mut mover = nav.mover([5.0, 0.0, 5.0])?;
    assert_eq!(nav.slide(&mut mover, [9.0, 0.0, 0.0]).unwrap_err().kind(), ErrorKind::NotLoaded);
    Ok(())
}

#[test]
fn threads_share_one_navmesh_and_a_thousand_radii_take_bounded_memory() {
    let nav = Shapes::maze(8).bake(&tiled(32).with_agent_radius(0.1).with_cell_size(0.1));
    let address = || std::ptr::from_ref(nav.for_radius(0.5).unwrap().mesh()).addr();
    let addresses = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(address)).map(|it| it.join().unwrap())
    });
    assert_eq!(addresses, [address(); 4]);

    let grow = |steps: std::ops::Range<u16>| {
        let grow =
            || steps.for_each(|step| drop(nav.for_radius(0.1 + f32::from(step) / 1000.0).unwrap()));
        allocation_counter::measure(grow).bytes_current
    };
    let [first, rest] = on_threads(1, || [grow(0..100), grow(100..1000)]);
    assert!(rest < first / 4, "{first} bytes, and then {rest} more");
    for (radius, kind) in [
        (0.09, ErrorKind::InvalidArgument),
        (f32::NAN, ErrorKind::InvalidArgument),
        (1e9, ErrorKind::TooLarge),
    ] {
        assert_eq!(nav.for_radius(radius).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_crowds_agent_walks_a_navmesh_of_its_own_radius_also_after_it_has_grown() -> walkable::Result<()>
{
    let mut nav = Shapes::doorway(3.0, 0.0).bake(&tiled(20));
    let mut crowd = nav.crowd();
    let sized = |radius: f32| AgentSettings::new(radius, 2.0, 4.0);
    let id = crowd.add(&nav, [0.0, 0.0, -7.0], &sized(1.2))?;
    let walk = |crowd: &mut walkable::Crowd, nav: &Nav, z: f32| {
        crowd.set_target(nav, id, [0.0, 0.0, z])?;
        (0..60).try_for_each(|_| crowd.tick(nav, 0.1))?;
        crowd.agent(id).map(|agent| agent.state())
    };
    assert_eq!(walk(&mut crowd, &nav, 7.0)?, AgentState::Arrived);
    (0..300_u16)
        .try_for_each(|step| crowd.set_settings(id, &sized(1.2 + f32::from(step) / 500.0)))?;
    assert_eq!(walk(&mut crowd, &nav, -7.0)?, AgentState::Unreachable);
    crowd.set_settings(id, &sized(1.2))?;
    assert_eq!(walk(&mut crowd, &nav, -7.0)?, AgentState::Arrived);
    nav.change(|editor| editor.add_obstacle(1, Obstacle::cylinder([1.2, 0.0, 0.0], 0.6, 2.0)))?;
    assert_eq!(walk(&mut crowd, &nav, 7.0)?, AgentState::Unreachable);
    Ok(())
}

#[test]
fn agents_that_share_a_bake_get_the_ground_that_they_would_alone() {
    let shapes = crate::exact::jumble(&mut Rng::with_seed(2));
    let settings = tiled(40).with_cell_size(0.2);
    let sizes = [("cat", 0.3, 2.0), ("rat", 0.3, 0.5), ("ogre", 1.3, 2.0)];
    let all = sizes.iter().fold(settings.clone(), |it, &(name, radius, height)| {
        it.with_agent(name, radius, height, 0.4)
    });
    let mut shared = shapes.bake(&all);
    let area = |nav: &Nav| {
        let triangles =
            nav.mesh().polygons().flat_map(|it| it.detail_triangles()).map(|it| it.map(Vec3::from));
        triangles.map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum::<f32>()
    };
    for (name, radius, height) in sizes {
        let alone = shapes.bake(&settings.clone().with_agent(name, radius, height, 0.4));
        assert!(
            (area(&shared.for_agent(name).unwrap()) / area(&alone) - 1.0).abs() < 0.003,
            "{name}"
        );
    }
    let first = shared.to_bytes();
    shared.change(|editor| editor.add_geometry(1, Shapes::room(40.0).geometry())).unwrap();
    shared.change(|editor| editor.remove_geometry(1)).unwrap();
    assert!(shared.to_bytes() == first);
}
