//! Generated links, and ledges.

use std::io::Cursor;

use glam::{Vec2, Vec3, Vec3Swizzles};
use walkable::detour::NavMesh;
use walkable::{
    AgentState, Bake, ErrorKind, Frame, Level, Link, LinkKind, Nav, Obstacle, RefWidth, Route,
    Settings, StandardFilter, bake, flag,
};

use crate::levels::{Shapes, assert_near, corpus, on_threads, tiled};

const TOP: [f32; 3] = [20.0, 3.0, 20.0];
const FOOT: [f32; 3] = [32.0, 0.0, 20.0];
const BANKS: [[f32; 3]; 2] = [[-8.0, 0.0, 0.0], [8.0, 0.0, 0.0]];

fn platform(turn: f32) -> Shapes {
    Shapes::room(40.0).block(Vec3::new(20.0, 0.0, 20.0), Vec3::new(10.0, 3.0, 10.0), turn, 0.0)
}

fn chasm(width: f32) -> Shapes {
    let near = Shapes::default().floor([-19.2, -10.0], [-width / 2.0, 10.0], 0.0);
    near.floor([width / 2.0, -10.0], [19.2, 10.0], 0.0)
}

fn agile(settings: Settings) -> Settings {
    settings.with_jump_down(5.0).with_jump_up(2.0).with_jump_across(3.0)
}

/// `None` unless the route is complete.
fn kinds(route: walkable::Result<Route>) -> Option<Vec<LinkKind>> {
    let route = route.unwrap();
    route.is_complete().then(|| route.crossings().map(|(_, link)| link.kind).collect())
}

/// Platforms and ramps, with posts and hanging beams in the way.
fn arena(dice: &mut fastrand::Rng) -> Shapes {
    let ground = Shapes::default().floor([0.0; 2], [18.0, 40.0], 0.0);
    let mut shapes = ground.floor([19.0 + 2.0 * dice.f32(), 0.0], [40.0; 2], 2.0 * dice.f32());
    for number in 0..36 {
        let mut up_to = |most: f32| dice.f32() * most;
        let (height, size) = match number % 3 {
            0 => (0.0, Vec3::new(4.0 + up_to(5.0), 1.0 + up_to(4.0), 4.0 + up_to(3.0))),
            1 => (0.0, Vec3::new(0.05, up_to(9.0), 0.05 + up_to(1.0))),
            _ => (1.0 + up_to(6.0), Vec3::new(up_to(9.0), 0.1, 0.1)),
        };
        let base = Vec3::new(5.0 + up_to(30.0), height, 5.0 + up_to(30.0));
        let rise = if number % 6 == 0 { up_to(2.0) } else { 0.0 };
        shapes = shapes.block(base, size, up_to(3.0), rise);
    }
    shapes
}

/// How near a triangle comes to an upright line, within a range of heights.
fn distance_within(triangle: [Vec3; 3], axis: Vec2, [low, high]: [f32; 2]) -> f32 {
    let cut = |outline: Vec<Vec3>, height: f32, sign: f32| -> Vec<Vec3> {
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let pieces = sides.flat_map(|(&a, &b)| {
            let [here, there] = [a, b].map(|point| (point.y - height) * sign);
            let crossing = (here * there < 0.0).then(|| a + (b - a) * (here / (here - there)));
            (here >= 0.0).then_some(a).into_iter().chain(crossing)
        });
        pieces.collect()
    };
    let outline = cut(cut(triangle.to_vec(), low, 1.0), high, -1.0);
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let sides: Vec<_> = sides.map(|(a, b)| (a.xz() - axis, b.xz() - a.xz())).collect();
    let turns = || sides.iter().map(|(start, along)| start.perp_dot(*along));
    if sides.len() > 2 && (turns().all(|it| it > 1e-4) || turns().all(|it| it < -1e-4)) {
        return 0.0;
    }
    let distances = sides.iter().map(|&(start, along)| {
        let share = -start.dot(along) / along.length_squared().max(1e-12);
        (start + along * share.clamp(0.0, 1.0)).length()
    });
    distances.fold(f32::INFINITY, f32::min)
}

/// The least distance of the body's axis from the level, above the height of a step.
fn clearance(link: &Link, level: &Level, settings: &Settings) -> f32 {
    let arc: Vec<_> = link.kind().arc(link.from(), link.to()).map(Vec3::from).collect();
    let feet =
        arc.windows(2).flat_map(|it| (0..=4).map(|at| it[0] + (it[1] - it[0]) * (at as f32 / 4.0)));
    let triangles = level.triangles().iter().map(|it| it.map(|at| level.vertices()[at as usize]));
    let is_near = |triangle: &[Vec3; 3]| distance_within(*triangle, arc[8].xz(), [-1e3, 1e3]) < 9.0;
    let near: Vec<_> = triangles.map(|it| it.map(Vec3::from)).filter(is_near).collect();
    let slack = 2.0 * settings.cell_height();
    let body = [settings.agent_climb() + 0.01, settings.agent_height() - slack - 0.01];
    let distances = feet.flat_map(|feet| {
        near.iter().map(move |&it| distance_within(it, feet.xz(), body.map(|it| feet.y + it)))
    });
    distances.fold(f32::INFINITY, f32::min)
}

#[test]
fn every_link_lets_the_body_pass_and_saves_a_walk() {
    let mut dice = fastrand::Rng::with_seed(19);
    let mut counts = [0; 3];
    for round in 0..12 {
        let level = arena(&mut dice).level();
        let plain = tiled([24, 50, 200][round % 3]).with_agent_radius([0.6, 0.3][round % 2]);
        let settings = agile(plain.clone());
        let [nav, on_foot] = [&settings, &plain].map(|it| bake(&level, it).unwrap());
        assert!(nav.mesh().tiles().eq(on_foot.mesh().tiles()));
        for polygon in nav.mesh().link_polygons() {
            let link = polygon.link().unwrap();
            let ends = polygon.link_ends().unwrap().map(|end| end.point());
            assert_near(ends[0], link.from(), 0.45);
            assert_near(ends[1], link.to(), 0.45);
            // Across a cell's diagonal, its corner is a fifth of a cell nearer than its side.
            let room = clearance(link, &level, &settings);
            assert!(room > settings.agent_radius() - 0.07, "{link:?} passes within {room}");
            let rise = ends[1][1] - ends[0][1];
            assert!((-5.5..2.5).contains(&rise), "{link:?}");
            let walk = on_foot.query().with_shortest(true).path(ends[0], ends[1]).unwrap();
            let length = Vec3::from(ends[0]).distance(ends[1].into());
            assert!(!walk.is_complete() || walk.length() > 1.9 * length, "{link:?}");
            counts[link.kind() as usize - 1] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn drops_and_climbs_keep_to_their_heights() {
    for turn in [0.0, 0.4] {
        let level = platform(turn).level();
        for (down, up) in [(3.0, 0.0), (2.5, 3.0), (4.0, 4.0)] {
            let nav = bake(&level, &tiled(32).with_jump_down(down).with_jump_up(up)).unwrap();
            assert_eq!(kinds(nav.path(TOP, FOOT)), (down >= 3.0).then(|| vec![LinkKind::Drop]));
            assert_eq!(kinds(nav.path(FOOT, TOP)), (up >= 3.0).then(|| vec![LinkKind::Climb]));
            assert!(!nav.query().reachable(TOP, [20.0, 0.0, 20.0]).unwrap());
        }
    }
}

#[test]
fn a_steep_slope_is_a_ledge_too() {
    let plateau = Shapes::room(40.0).floor([0.0; 2], [24.0, 40.0], 3.0);
    let slope = [[24.0, 3.0, 0.0], [24.0, 3.0, 40.0], [26.2, 0.0, 40.0], [26.2, 0.0, 0.0]];
    let nav = bake(&plateau.quad(slope).level(), &agile(tiled(32))).unwrap();
    assert_eq!(kinds(nav.path(TOP, FOOT)), Some(vec![LinkKind::Drop]));
}

#[test]
fn a_gap_is_measured_between_the_levels_edges_wherever_tiles_end() {
    for settings in [tiled(16), tiled(64), Settings::default(), tiled(32).with_exact_radius(true)] {
        for (width, is_crossed) in [(0.7, true), (3.0, true), (3.7, false)] {
            let nav = bake(&chasm(width).level(), &settings.clone().with_jump_across(3.0)).unwrap();
            let wanted = is_crossed.then(|| vec![LinkKind::Jump]);
            assert_eq!(kinds(nav.path(BANKS[0], BANKS[1])), wanted, "{width}");
            assert_eq!(kinds(nav.path(BANKS[1], BANKS[0])), wanted, "{width}");
            assert!(nav.links().count() < 30);
        }
    }
}

#[test]
fn stepping_stones_are_joined_corner_to_corner() {
    let stones = Shapes::room(6.0).floor([7.5; 2], [13.5; 2], 0.0);
    let nav = bake(&stones.level(), &agile(Settings::default())).unwrap();
    assert_eq!(kinds(nav.path([3.0, 0.0, 3.0], [10.0, 0.0, 10.0])), Some(vec![LinkKind::Jump]));
}

#[test]
fn each_agent_has_its_own_jumps_and_a_filter_forbids_a_kind() {
    let text = "jump-down = 4\nagent.cat = [0.3, 0.5, 0.4]\nagent.ogre = [1.5, 3, 1]\n\
                agent-jumps.cat = [4, 4, 0]";
    let settings = Settings::default().with_toml(text).unwrap();
    let nav =
        Nav::from_bytes(&bake(&platform(0.4).level(), &settings).unwrap().to_bytes()).unwrap();
    let [cat, ogre] = ["cat", "ogre"].map(|name| nav.for_agent(name).unwrap());
    assert_eq!(kinds(ogre.path(TOP, FOOT)), Some(vec![LinkKind::Drop]));
    assert_eq!(kinds(ogre.path(FOOT, TOP)), None);
    assert_eq!(kinds(cat.path(FOOT, TOP)), Some(vec![LinkKind::Climb]));
    let lame = StandardFilter::new().with_exclude(flag::CLIMB);
    assert_eq!(kinds(cat.query().with_filter(&lame).path(FOOT, TOP)), None);
    assert!(kinds(cat.query().with_filter(&lame).path(TOP, FOOT)).is_some());
}

#[test]
fn no_id_finds_a_generated_link() {
    let mut nav = bake(&chasm(2.0).level(), &agile(tiled(32))).unwrap();
    let (before, id) = (nav.to_bytes(), nav.links().next().unwrap().id());
    assert_eq!(nav.change(|it| it.remove_link(id)).unwrap_err().kind(), ErrorKind::NotFound);
    nav.change(|it| it.add_link(Link::new(id, BANKS[0], BANKS[1], 1.0))).unwrap();
    assert_eq!(nav.changes().len(), 1);
    nav.change(|it| it.remove_link(id)).unwrap();
    assert_eq!(nav.to_bytes(), before);
}

#[test]
fn an_export_keeps_the_links() {
    let nav = bake(&chasm(2.0).level(), &agile(tiled(32))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chasm.bin");
    assert!(nav.export(&path, RefWidth::Bits32).unwrap().is_empty());
    let mesh = NavMesh::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(mesh.links().count(), nav.links().count());
    assert!(Nav::from_mesh(mesh, Frame::YUp).path(BANKS[0], BANKS[1]).unwrap().is_complete());
}

#[test]
fn an_obstacle_in_the_air_stops_a_jump_until_it_goes() {
    // No tile in the middle of this chasm has a voxel.
    let settings = tiled(16).with_dynamic(true).with_jump_across(16.0);
    let mut nav = bake(&chasm(15.0).level(), &settings).unwrap();
    let (before, ends) = (nav.to_bytes(), BANKS.map(|[x, y, z]| [x * 1.5, y, z]));
    assert!(nav.path(ends[0], ends[1]).unwrap().is_complete());
    let screen = Obstacle::cuboid([0.0, 2.0, 0.0], [0.05, 5.0, 14.0], 0.0);
    assert_eq!(nav.change(|it| it.add_obstacle(1, screen)).unwrap(), 0);
    assert_eq!(nav.links().count(), 0);
    nav.change(|it| it.remove_obstacle(1)).unwrap();
    assert_eq!(nav.to_bytes(), before);
}

#[test]
fn changes_reuse_parts_and_threads_all_give_the_links_of_a_fresh_bake() {
    let mut dice = fastrand::Rng::with_seed(3);
    let settings = agile(tiled(24)).with_dynamic(true);
    for _ in 0..3 {
        let wide = arena(&mut dice).floor([40.0, 0.0], [120.0, 40.0], 0.0).wall(
            [0.0; 2],
            [0.0, 1.0],
            0.0,
            12.0,
        );
        let base = Vec3::new(10.0 + 20.0 * dice.f32(), 0.0, 10.0 + 20.0 * dice.f32());
        let build = |shapes: Shapes| shapes.block(base, Vec3::new(6.0, 4.0, 6.0), 1.0, 0.0);
        let level = build(wide.clone()).level();
        let before = bake(&wide.level(), &settings).unwrap();
        let fresh = on_threads(1, || bake(&level, &settings).unwrap());
        assert!(!fresh.links().eq(before.links()));

        let mut changed = before.clone();
        changed.change(|it| it.add_geometry(1, build(Shapes::default()).geometry())).unwrap();
        assert!(changed.links().eq(fresh.links()));

        let mut streamed = Nav::stream(Cursor::new(before.to_bytes())).unwrap().edit();
        streamed.load([0.0; 3], 15.0).unwrap();
        streamed.add_geometry(1, build(Shapes::default()).geometry()).unwrap();
        streamed.commit().unwrap();
        assert_eq!(streamed.nav().to_bytes(), changed.to_bytes());
        streamed.load([0.0; 3], 1e3).unwrap();
        assert!(streamed.nav().links().eq(fresh.links()));
        streamed.unload([0.0; 3], 1e3).unwrap();
        assert_eq!(streamed.nav().links().count(), 0);

        let again = Bake::new(&level, &settings).unwrap().with_reuse(&before);
        let again = on_threads(3, || again.run().unwrap());
        assert!(again.tiles_baked() < 12);
        assert_eq!(again.to_bytes(), fresh.to_bytes());

        let parts = [([0, 0], [2, 9]), ([3, 0], [30, 9])]
            .map(|(first, last)| bake(&level, &settings.clone().with_tiles(first, last)).unwrap());
        assert_eq!(walkable::merge(parts).unwrap().to_bytes(), fresh.to_bytes());
    }
}

#[test]
fn a_crowd_follows_the_arc() {
    let nav = bake(&chasm(2.5).level(), &agile(Settings::default())).unwrap();
    let mut crowd = nav.crowd();
    let id = crowd.add(&nav, BANKS[0], &nav.agent_settings(3.5)).unwrap();
    crowd.set_target(&nav, id, BANKS[1]).unwrap();
    let mut highest = 0.0_f32;
    for _ in 0..140 {
        crowd.tick(&nav, 0.05).unwrap();
        let agent = crowd.agent(id).unwrap();
        assert!(agent.link().is_none_or(|link| link.kind == LinkKind::Jump));
        highest = highest.max(agent.position()[1]);
    }
    assert!((0.4..0.8).contains(&highest), "{highest}");
    assert_eq!(crowd.agent(id).unwrap().state(), AgentState::Arrived);
}

#[test]
fn ledges_are_told_from_walls_in_the_users_frame() {
    let settings = tiled(32).with_ledges(true).with_frame(Frame::Unreal);
    let nav =
        Nav::from_bytes(&bake(&platform(0.0).level(), &settings).unwrap().to_bytes()).unwrap();
    let query = nav.query();
    let ledge = |at: [f32; 3]| query.nearest_wall(at, 2.0).unwrap().unwrap().ledge;
    assert_eq!(ledge([26.5, 20.0, 0.0]), None);
    assert_eq!(ledge([1.5, 20.0, 0.0]).map(|ledge| ledge.drop), Some(None));
    let cliff = ledge([23.5, 20.0, 3.0]).unwrap();
    assert!((cliff.drop.unwrap() - 3.0).abs() < 0.3);
    assert_near(cliff.landing.unwrap(), [26.0, 20.0, 0.0], 0.4);

    let mut mover = nav.mover([20.0, 20.0, 3.0]).unwrap();
    let slide = nav.slide(&mut mover, [9.0, 1.0, 0.0]).unwrap();
    let contacts: Vec<_> = query.contacts(&mover, &slide).collect();
    assert!(matches!(contacts[..], [it] if it.ledge.is_some_and(|it| it.drop == cliff.drop)));
    assert_eq!(nav.links().count(), 0);
}

#[test]
fn the_first_floor_below_is_found_however_far() {
    for (settings, tolerance) in [(tiled(32), 0.45), (tiled(32).with_keep_ground(true), 1e-3)] {
        let nav = bake(&platform(0.0).level(), &settings).unwrap();
        let below = |height: f32| nav.query().ground_below([20.0, height, 20.0]);
        for (from, floor) in [(4e9, 3.0), (3.0, 3.0), (2.0, 0.0)] {
            assert_near(below(from).unwrap(), [20.0, floor, 20.0], tolerance);
        }
        assert_eq!(below(-1.0).unwrap_err().kind(), ErrorKind::OffMesh);
    }
}

#[test]
fn sizes_that_make_no_sense_are_refused() {
    for (name, text) in [
        ("jump-down", "-1"),
        ("jump-up", "NaN"),
        ("jump-across", "301"),
        ("agent-jumps", "default=1,inf,1"),
        ("agent-jumps", "nobody=1,1,1"),
    ] {
        let error = Settings::default().with_named(name, text).unwrap().validate().unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    assert!(Settings::default().with_as_is(true).with_ledges(true).validate().is_err());
}

#[test]
fn the_upper_decks_of_an_arena_lead_down() {
    let Some(path) = corpus("levels/steelribs.obj") else { return };
    let settings = Settings::default().with_scale(0.125).with_jump_down(8.5);
    let nav = bake(&Level::open(path).unwrap(), &settings).unwrap();
    for deck in [[61.4, 21.2, -16.9], [-51.6, 15.2, 9.5]] {
        assert!(nav.query().reachable(deck, [-27.6, 5.3, 2.8]).unwrap());
    }
}

#[test]
fn a_jump_that_was_shut_by_hand_is_saved_and_is_not_reused() {
    let (level, settings) = (chasm(2.0).level(), agile(tiled(32)));
    let fresh = bake(&level, &settings).unwrap();
    let mut editor = fresh.edit();
    let jump = fresh.mesh().link_polygons().next().unwrap().id();
    editor.mesh_mut().set_flags(jump, 0).unwrap();
    let saved = Nav::from_bytes(&editor.nav().to_bytes()).unwrap();
    assert_eq!(saved.links().filter(|link| link.flags() == 0).count(), 1);
    let again = walkable::Bake::new(&level, &settings).unwrap().with_reuse(&saved).run().unwrap();
    assert!(again.to_bytes() == fresh.to_bytes());
}
