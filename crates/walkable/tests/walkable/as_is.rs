//! Levels whose faces are the navmesh.

use glam::{Vec2, Vec3};
use walkable::{Bake, ErrorKind, Level, Nav, Settings, WarningKind};

use crate::levels::{Shapes, assert_arrives, corpus, from_text, tiled};

fn as_is(level: &Level, settings: Settings) -> Nav {
    let nav = walkable::bake(level, &settings.with_as_is(true)).unwrap();
    assert_eq!(nav.mesh().validate(), []);
    nav
}

fn shortest(nav: &Nav, from: [f32; 3], to: [f32; 3]) -> walkable::Result<walkable::Route> {
    nav.query().with_shortest(true).path(from, to)
}

/// The area of the polygons, and the length of their walls.
fn measure(nav: &Nav) -> [f64; 2] {
    let edges = nav.mesh().polygons().flat_map(|polygon| polygon.edges());
    edges.fold([0.0; 2], |[area, walls], edge| {
        let [from, to] = [edge.start, edge.end].map(|it| Vec3::from(it).as_dvec3().with_y(0.0));
        let wall = if edge.neighbor.is_none() { from.distance(to) } else { 0.0 };
        [area + from.cross(to).y / 2.0, walls + wall]
    })
}

fn unjoined(nav: &Nav) -> Vec<String> {
    nav.warnings()
        .filter(|it| it.kind() == WarningKind::NotJoined)
        .map(|it| it.to_string())
        .collect()
}

#[test]
fn a_concave_face_of_either_winding_keeps_its_outline_and_its_material() {
    let vertices = "v 0 0 0\nv 0 0 10\nv 4 0 10\nv 4 0 4\nv 10 0 4\nv 10 0 0\nv 12 0 1\nv 12 0 3\nv 10 0 1\nv 10 0 3\n";
    for faces in ["f 2 3 4 5 6 1\nusemtl mud\nf 9 10 8 7", "f 1 6 5 4 3 2\nusemtl mud\nf 7 8 10 9"]
    {
        let nav = as_is(
            &from_text(&format!("{vertices}{faces}")),
            Settings::default().with_area("mud", 7),
        );
        assert_eq!((measure(&nav), nav.warnings().len()), ([68.0, 44.0], 0));
        assert_eq!(nav.mesh().polygons().filter(|it| it.area() == 7).count(), 1);
        let length = Vec2::new(1.0, 5.0).length() + Vec2::new(7.0, 2.0).length();
        assert_arrives(
            shortest(&nav, [3.0, 0.0, 9.0], [11.0, 0.0, 2.0]),
            length - 1e-4,
            length + 1e-4,
        );
    }
}

/// Splits a rectangle at random places, so that nearly every vertex is a T-junction.
fn patchwork(
    dice: &mut fastrand::Rng,
    [low, high]: [Vec2; 2],
    depth: u8,
    out: &mut Vec<[Vec2; 2]>,
) {
    let axis = usize::from((high - low).y > (high - low).x);
    if depth == 0 || dice.u8(..8) == 0 {
        return out.push([low, high]);
    }
    let (mut end, mut start) = (high, low);
    end[axis] = low[axis] + (high - low)[axis] * (0.2 + 0.6 * dice.f32());
    start[axis] = end[axis];
    patchwork(dice, [low, end], depth - 1, out);
    patchwork(dice, [start, high], depth - 1, out);
}

#[test]
fn a_patchwork_is_one_floor_with_no_crack_in_any_tiles() {
    for seed in 0..150 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let mut patches = Vec::new();
        patchwork(dice, [Vec2::ZERO, Vec2::splat(48.0)], 6, &mut patches);
        let turn = Vec2::from_angle(if seed % 3 == 0 { 0.0 } else { dice.f32() * 6.0 });
        let shift = [0.0, -300.0][dice.usize(..2)];
        let place = |x: f32, z: f32| {
            let at = turn.rotate(Vec2::new(x, z)) + shift;
            [at.x, 0.2 * x, at.y].map(|it| (it * 1e4).round() / 1e4)
        };
        let shapes = patches.iter().fold(Shapes::default(), |shapes, &[a, b]| {
            shapes.quad([place(a.x, a.y), place(a.x, b.y), place(b.x, b.y), place(b.x, a.y)])
        });
        let settings = if seed % 5 == 0 { Settings::default() } else { tiled(dice.u32(10..60)) };
        let nav = as_is(&shapes.level(), settings);
        let [area, walls] = measure(&nav);
        assert!(
            (area - 48.0 * 48.0).abs() < 0.05 && (walls - 192.0).abs() < 0.02,
            "{seed}: {area}, {walls}"
        );
        assert_eq!((nav.mesh().island_count(), unjoined(&nav)), (1, vec![]), "{seed}");
    }
}

#[test]
fn faces_that_overlap_at_one_height_are_one_floor() {
    for seed in 0..60 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let mut shapes = Shapes::room(20.0);
        for _ in 0..8 {
            let (middle, turn) =
                (Vec2::new(dice.f32(), dice.f32()) * 20.0, Vec2::from_angle(dice.f32() * 6.0));
            let lift = 0.02 * dice.f32();
            let corners = [[-6.0, -1.0], [-6.0, 1.0], [6.0, 1.0], [6.0, -1.0]]
                .map(|it| middle + turn.rotate(it.into()));
            shapes = shapes.quad(corners.map(|it| [it.x, lift, it.y]));
        }
        let sloped = shapes.map(|at| at.with_y(at.y + 0.2 * at.x));
        let nav = as_is(&sloped.level(), if dice.bool() { Settings::default() } else { tiled(20) });
        assert_eq!(nav.mesh().island_count(), 1, "{seed}");
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| Vec2::new(dice.f32(), dice.f32()) * 20.0);
            let route =
                shortest(&nav, [from.x, 0.2 * from.x, from.y], [to.x, 0.2 * to.x, to.y]).unwrap();
            assert!(
                route.is_complete() && route.length() < 1.025 * from.distance(to) + 0.05,
                "{seed}"
            );
        }
    }
}

#[test]
fn a_road_that_lies_on_the_terrain_marks_it() {
    let level = crate::levels::from_text(
        "v 0 0 0\nv 0 0 20\nv 40 0 20\nv 40 0 0\nv 10 .01 -5\nv 10 .01 20\nv 15 .01 20\nv 15 .01 -5\n\
         usemtl grass\nf 1 2 3 4\nusemtl road\nf 5 6 7 8\n",
    );
    let dear = walkable::StandardFilter::new().with_area_cost(7, 3.0).unwrap();
    let nav = as_is(&level, Settings::default().with_area("road", 7));
    let query = nav.query().with_filter(&dear);
    let cost = query.cost(&query.path([3.0, 0.0, 10.0], [33.0, 0.0, 10.0]).unwrap());
    assert!((cost - 40.0).abs() < 0.01 && (measure(&nav)[0] - 825.0).abs() < 0.01, "{cost}");
    assert_eq!(as_is(&level, Settings::default().with_area("road", 0)).mesh().island_count(), 2);
}

#[test]
fn too_many_faces_for_one_tile_are_cut_into_several() {
    let squares = (0..140 * 140).map(|at| [(at % 140) as f32, (at / 140) as f32]);
    let shapes =
        squares.fold(Shapes::default(), |all, [x, z]| all.floor([x, z], [x + 1.0, z + 1.0], 0.0));
    let nav = Nav::from_bytes(&as_is(&shapes.level(), Settings::default()).to_bytes()).unwrap();
    assert_eq!((nav.mesh().tile_count(), nav.mesh().island_count()), (4, 1));
    assert!((measure(&nav)[1] - 560.0).abs() < 1e-3);
    let one_tile = Settings::default().with_as_is(true).with_tile_size(walkable::TileSize::Single);
    assert_eq!(walkable::bake(&shapes.level(), &one_tile).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn what_needs_no_voxels_works() {
    let floors = Shapes::room(20.0).floor([0.0; 2], [20.0; 2], 1.0).level();
    let settings = tiled(32).with_as_is(true).with_keep_ground(true);
    let settings = settings.with_agent("rat", 0.1, 0.3, 0.2).with_agent("ogre", 1.0, 3.0, 0.4);
    let pit =
        [[5.0, 0.0, 5.0], [5.0, 0.0, 15.0], [15.0, 0.0, 15.0], [10.0, 0.0, 10.0], [15.0, 0.0, 5.0]];
    let bake = Bake::new(&floors, &settings).unwrap().with_volume(pit, -0.5, 0.5, 0).unwrap();
    assert_eq!(bake.run().unwrap().mesh().island_count(), 2);
    let ladder = walkable::Link::new(1, [1.0, 0.0, 1.0], [1.0, 1.0, 2.0], 0.5);
    let nav = bake.with_link(ladder).unwrap().run().unwrap().for_agent("ogre").unwrap();
    assert!((measure(&nav)[0] - 725.0).abs() < 1e-3 && nav.mesh().island_count() == 1);
    assert!(nav.sight([3.0, 5.0, 3.0], [3.0, -5.0, 3.0]).unwrap().is_some());
    let dynamic = settings.with_dynamic(true);
    assert_eq!(walkable::bake(&floors, &dynamic).unwrap_err().kind(), ErrorKind::InvalidSetting);
}

#[test]
fn what_cannot_be_joined_is_named_with_its_place() {
    let room = || Shapes::room(10.0);
    let ramp = [[10.0, 0.0, 0.0], [10.0, 0.0, 10.0], [20.0, 3.0, 10.0], [20.0, 3.0, 0.0]];
    for (shapes, words) in [
        (room().floor([10.05, 0.0], [20.0, 10.0], 0.0), "not joined to it: 2 in all, as at 10,0,5"),
        (room().floor([10.0, 0.0], [20.0, 10.0], 0.3), "not joined to it: 2 in all, as at 10,0,5"),
        (room().floor([10.0, 0.0], [20.0, 10.0], 0.0).quad(ramp), "two faces on one side"),
        (room().wall([3.0, 3.0], [6.0, 3.0], 0.0, 3.0), "upright"),
        (room().floor([12.0, 0.0], [10.0, 10.0], 0.0), "wound against"),
    ] {
        let warnings = unjoined(&as_is(&shapes.level(), Settings::default()));
        assert!(warnings.len() == 1 && warnings[0].contains(words), "{words}: {warnings:?}");
    }
}

#[test]
fn a_published_map_has_its_shortest_routes_in_one_tile_or_many() {
    let Some(path) = corpus("routes/aurora.obj") else { return };
    let trips = std::fs::read_to_string(path.with_extension("csv")).unwrap();
    let level = Level::open(path).unwrap();
    let navs = [Settings::default(), tiled(333)].map(|settings| as_is(&level, settings));
    assert!((measure(&navs[0])[1] - measure(&navs[1])[1]).abs() < 0.5);
    for (trip, nav) in trips.lines().skip(30).step_by(60).zip(navs.iter().cycle()) {
        let trip: Vec<f32> = trip.split(',').map(|it| it.trim().parse().unwrap()).collect();
        let route = shortest(nav, [trip[0], 0.0, trip[1]], [trip[2], 0.0, trip[3]]);
        assert_arrives(route, trip[4] * 0.9999, trip[4] * 1.0001);
        assert_eq!(nav.warnings().len(), 0);
    }
}

#[test]
fn a_double_sided_floor_is_walkable_in_the_level_and_when_added() {
    let upside_down = Shapes::default().floor([10.0, 0.0], [0.0, 10.0], 0.0);
    let nav = upside_down.bake(&tiled(32).with_double_sided(true).with_dynamic(true));
    let mut editor = nav.edit();
    editor
        .add_geometry(1, Shapes::default().floor([20.0, 0.0], [10.0, 10.0], 0.0).geometry())
        .unwrap();
    editor.commit().unwrap();
    assert_arrives(editor.nav().path([2.0, 0.0, 5.0], [18.0, 0.0, 5.0]), 15.9, 16.5);
}
