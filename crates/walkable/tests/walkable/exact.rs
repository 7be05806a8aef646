//! The exact bake: edges where the walls are, and steps, slopes and headroom as they are given.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use walkable::{Bake, Level, Nav, RefWidth, Settings, TileSize};

use crate::judge::Judge;
use crate::levels::{Shapes, assert_arrives, assert_near, from_text, on_threads, open, tiled};

fn sized(radius: f32, height: f32, climb: f32) -> Settings {
    Settings::default().with_agent_radius(radius).with_agent_height(height).with_agent_climb(climb)
}

fn turned(point: Vec3, turn: f32) -> Vec3 {
    Quat::from_rotation_y(turn) * point
}

fn is_joined(nav: &Nav, [from, to]: [Vec3; 2]) -> bool {
    nav.query().reachable(from, to).unwrap()
}

pub(crate) fn has_ground(nav: &Nav, at: impl Into<[f32; 3]>, within: f32) -> bool {
    let filter = walkable::StandardFilter::new();
    nav.mesh().nearest(at.into(), [1e-3, within, 1e-3], &filter).is_ok()
}

/// Rolling ground with blocks, ramps, slabs, posts, sheets and open stairs, all through each other.
pub(crate) fn jumble(dice: &mut Rng) -> Shapes {
    let mut shapes = Shapes::random(dice);
    for _ in 0..dice.u8(..12) {
        let base = Vec3::new(dice.f32() * 40.0, dice.f32() * 3.0 - 2.0, dice.f32() * 40.0);
        let turn = dice.f32() * TAU * f32::from(dice.u8(..2));
        let end = base + turned(Vec3::X * 8.0 * dice.f32(), turn);
        shapes = match dice.u8(..3) {
            0 => shapes.block(base, Vec3::new(0.02 + 0.2 * dice.f32(), 6.0, 0.04), turn, 0.0),
            1 => shapes.wall(base.xz().into(), end.xz().into(), base.y, base.y + 6.0),
            _ => {
                let size = Vec3::new(0.4, 0.2, 1.0 + 3.0 * dice.f32());
                let tread =
                    |step: u8| base + turned(Vec3::new(0.4, 0.2, 0.0) * f32::from(step), -turn);
                (0..30).fold(shapes, |shapes, step| shapes.solid(tread(step), size, turn, 0.0))
            }
        };
    }
    shapes
}

/// From a toy to a giant, at the origin or far from it, in tiles or not.
pub(crate) fn random_case(seed: u64) -> (Level, Settings, Rng) {
    let mut dice = Rng::with_seed(seed);
    let scale = [1.0, 1.0, 0.04, 100.0][dice.usize(..4)];
    let far = Vec3::new(3000.0, 200.0, -900.0) * f32::from(u8::from(dice.u8(..4) == 0));
    let level = jumble(&mut dice).map(|at| (at + far) * scale).level();
    let radius = 0.25 + 0.4 * dice.f32();
    let settings =
        sized(radius * scale, (2.2 + dice.f32()) * scale, (0.25 + 0.5 * dice.f32()) * scale);
    let settings = settings
        .with_tile_size([TileSize::Single, TileSize::Cells(dice.u32(8..60))][dice.usize(..2)]);
    (
        level,
        if dice.u8(..4) == 0 { settings.with_cell_size(radius * scale) } else { settings },
        dice,
    )
}

const SEEDS: std::ops::Range<u64> = 0..40;
/// Levels with pits that end in a square, steps that are just the climb, and vertices that are all
/// but the same on a tile's border.
const HARD_SEEDS: [u64; 18] =
    [64, 67, 78, 91, 98, 117, 134, 155, 157, 162, 216, 234, 290, 294, 397, 620, 701, 815];

#[test]
fn random_levels_get_a_sound_mesh_that_is_true_to_their_triangles() {
    let mut counts = [0; 2];
    for seed in SEEDS.chain(HARD_SEEDS) {
        let (level, settings, mut dice) = random_case(seed);
        let nav = walkable::bake(&level, &settings).unwrap();
        let (size, cell) = (nav.agent_size(), nav.settings().cell_size());
        let exported = nav.mesh().to_bytes(RefWidth::Bits64).unwrap().bytes;
        assert_eq!(nav.mesh().validate(), [], "seed {seed}");
        assert_eq!(
            Nav::from_bytes(&exported).unwrap().mesh().island_count(),
            nav.mesh().island_count()
        );

        let judge = Judge::new(&level, size);
        for polygon in nav.mesh().polygons() {
            for edge in polygon.edges() {
                let at = Vec3::from(edge.start)
                    + (Vec3::from(edge.end) - Vec3::from(edge.start)) * dice.f32();
                let at = at.with_y(polygon.height(at));
                let judge = judge.around(at, 4.0 * size.radius());
                let Some(floor) = judge.floor(at, size.climb() + size.height() / 4.0, 0.7) else {
                    continue;
                };
                let feet = Vec3::from(nav.nearest(at).unwrap());
                let is_on_floor = (feet.y - floor).abs() < size.radius() / 50.0;
                assert!(
                    is_on_floor || judge.is_by_a_rim(feet, cell),
                    "seed {seed}: off the floor at {feet}"
                );
                let clearance = judge.clearance(feet) / size.radius();
                assert!(clearance > 0.97, "seed {seed}: {clearance} radii from a wall at {feet}");
                assert!(!judge.overhangs(feet, cell), "seed {seed}: over a drop at {feet}");
                let is_wall = edge.neighbor.is_none();
                assert!(!is_wall || !judge.surely_fits(feet, 1.3), "seed {seed}: shy at {feet}");
                counts[0] += 1;
            }
        }
        let [low, high] = level.bounds().map(Vec3::from);
        for _ in 0..1000 {
            let at = low + (high - low) * Vec3::new(dice.f32(), dice.f32(), dice.f32());
            let feet = judge.floor(at, size.height(), 0.83).map(|floor| at.with_y(floor));
            if let Some(feet) = feet.filter(|&feet| judge.surely_fits(feet, 1.3)) {
                assert!(
                    has_ground(&nav, feet, size.climb().max(size.height() / 4.0)),
                    "seed {seed}: none at {feet}"
                );
                counts[1] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 5000), "{counts:?}");
}

#[test]
fn tiles_change_neither_the_ground_nor_what_joins_it() {
    for seed in SEEDS {
        let (level, settings, mut dice) = random_case(seed);
        let sizes = [TileSize::Single, TileSize::Cells(dice.u32(5..40))];
        let [whole, tiled] =
            sizes.map(|it| walkable::bake(&level, &settings.clone().with_tile_size(it)).unwrap());
        let size = whole.agent_size();
        let filter = walkable::StandardFilter::new();
        for (own, other) in [(&whole, &tiled), (&tiled, &whole)] {
            let mut islands = std::collections::BTreeMap::new();
            for _ in 0..300 {
                let here = own.mesh().random_point(&filter, || dice.f32()).unwrap();
                let extents = [size.radius() / 8.0, size.height() / 2.0, size.radius() / 8.0];
                let there = other.mesh().nearest(here.point(), extents, &filter);
                let there = there.unwrap_or_else(|_| panic!("seed {seed}: only one has {here:?}"));
                let [first, second] = [(own, here), (other, there)]
                    .map(|(nav, at)| nav.mesh().polygon(at.polygon()).unwrap().island());
                assert_eq!(
                    *islands.entry(first).or_insert(second),
                    second,
                    "seed {seed}: {here:?}"
                );
            }
        }
    }
}

/// Two yards, and the one way between them. Its ends are at x = -6 and 6, and it rises by `rise`.
fn passage(kind: &str, width: f32) -> (Shapes, f32) {
    let rise = if matches!(kind, "ramp" | "stair") { 1.62 } else { 0.0 };
    let slab = |shapes: Shapes, [x, top, z]: [f32; 3], [length, height, width]: [f32; 3]| {
        shapes.solid(Vec3::new(x, top - height, z), Vec3::new(length, height, width), 0.0, 0.0)
    };
    let yards = slab(
        slab(Shapes::default(), [-5.5, 0.0, 0.0], [8.0, 0.2, 8.0]),
        [5.5, rise, 0.0],
        [8.0, 0.2, 8.0],
    );
    let walled = |length: f32| {
        let floor = slab(yards.clone(), [0.0; 3], [3.0, 0.2, 8.0]);
        [-1.0, 1.0].iter().fold(floor, |it, side| {
            slab(it, [0.0, 3.0, side * (width / 2.0 + 2.5)], [length, 3.0, 5.0])
        })
    };
    let shapes = match kind {
        "doorway" => walled(0.2),
        "tunnel" => walled(3.0),
        "stair" => (0..9_u8).map(f32::from).fold(yards, |shapes, step| {
            slab(shapes, [(step - 4.0) / 3.0, 0.18 * (step + 1.0), 0.0], [1.0 / 3.0, 0.2, width])
        }),
        "planks" => (0..10_u8).map(f32::from).fold(yards, |shapes, plank| {
            slab(shapes, [(plank - 4.5) * 0.3, 0.0, 0.0], [0.24, 0.05, width])
        }),
        _ => yards.solid(Vec3::new(0.0, -0.2, 0.0), Vec3::new(3.0, 0.2, width), 0.0, rise),
    };
    (shapes, rise)
}

#[test]
fn a_passage_is_open_at_any_angle_if_the_body_fits_and_else_shut() {
    let dice = &mut Rng::with_seed(1);
    for kind in ["doorway", "tunnel", "bridge", "ramp", "stair", "planks"] {
        for round in SEEDS {
            let radius = 0.2 + dice.f32() * 0.6;
            let turn = [0.0, TAU / 8.0, dice.f32() * TAU, dice.f32() * TAU][round as usize % 4];
            let settings = sized(radius, 1.8, 0.4).with_tile_size(TileSize::Cells(dice.u32(6..90)));
            let settings =
                if dice.u8(..3) == 0 { settings.with_cell_size(radius) } else { settings };
            let shift = Vec3::new(dice.f32(), 0.0, dice.f32());
            for (radii, is_open) in [(2.25, true), (1.9, false)] {
                let (shapes, rise) = passage(kind, radii * radius);
                let place = |at: Vec3| turned(at, turn) + shift;
                let nav = shapes.map(place).floor([-12.0; 2], [-11.0; 2], 0.0).bake(&settings);
                let ends = [Vec3::new(-6.0, 0.0, 0.0), Vec3::new(6.0, rise, 0.0)].map(place);
                assert_eq!(
                    is_joined(&nav, ends),
                    is_open,
                    "{kind} {round}: {radii} radii of {radius} at {turn}"
                );
            }
        }
    }
}

#[test]
fn steps_slopes_and_headroom_mean_what_they_say() {
    let room = || Shapes::default().floor([-10.0, -5.0], [10.0, 5.0], 0.0);
    let block = |shapes: Shapes, from: f32, [bottom, top]: [f32; 2]| {
        shapes.solid(
            Vec3::new(from / 2.0 + 5.0, bottom, 0.0),
            Vec3::new(10.0 - from, top - bottom, 10.0),
            0.0,
            0.0,
        )
    };
    let stair = |rise: f32, run: f32, steps: u8| {
        let step =
            |shapes, step: f32| block(shapes, step * run, [step * rise, (step + 1.0) * rise]);
        ((0..steps).map(f32::from).fold(room(), step), rise * f32::from(steps))
    };
    let ramp = |degrees: f32| {
        let top = 4.0 * degrees.to_radians().tan();
        let slope = [[0.0, 0.0, -5.0], [0.0, 0.0, 5.0], [4.0, top, 5.0], [4.0, top, -5.0]];
        (block(room().quad(slope), 4.0, [0.0, top]), top)
    };
    let beam =
        |height: f32| (room().solid(Vec3::Y * height, Vec3::new(0.05, 0.05, 10.0), 0.0, 0.0), 0.0);
    let cases = [
        (stair(0.18, 0.28, 14), sized(0.5, 1.5, 0.25), true),
        (stair(0.18, 0.28, 14), sized(1.5, 4.0, 0.2), true),
        (stair(0.25, 0.6, 1), sized(0.5, 1.5, 0.25), true),
        (stair(0.26, 0.6, 1), sized(0.5, 1.5, 0.25), false),
        (stair(0.29, 0.0, 2), sized(0.6, 2.0, 0.4), false),
        (stair(0.8, 0.08, 3), sized(0.6, 2.0, 0.9), false),
        (stair(0.15, 0.0, 1), sized(0.15, 0.1, 0.02), false),
        (stair(0.8, 0.0, 1), sized(0.3, 0.5, 0.9), true),
        (ramp(45.0), sized(0.6, 2.0, 0.0), true),
        (ramp(46.0), sized(0.6, 2.0, 0.4), false),
        (beam(1.5), sized(0.1, 1.5, 0.2), true),
        (beam(1.49), sized(0.1, 1.5, 0.2), false),
    ];
    for (number, ((shapes, top), settings, is_open)) in cases.into_iter().enumerate() {
        for (turn, tiles) in
            [(0.0, TileSize::Single), (0.4, TileSize::Cells(17)), (2.3, TileSize::Auto)]
        {
            let nav = shapes
                .clone()
                .map(|at| turned(at, turn))
                .bake(&settings.clone().with_tile_size(tiles));
            let ends =
                [Vec3::new(-6.0, 0.0, 0.0), Vec3::new(7.0, top, 0.0)].map(|at| turned(at, turn));
            assert_eq!(is_joined(&nav, ends), is_open, "case {number} at {turn}");
        }
    }
}

#[test]
fn there_is_no_ground_in_a_solid_but_rooms_and_caves_keep_theirs() {
    let cube = |side: f32, bottom: f32| {
        Shapes::default().solid(Vec3::new(15.0, bottom, 15.0), Vec3::splat(side), 0.0, 0.0)
    };
    let room = || Shapes::room(30.0);
    let in_a_corner =
        room().solid(Vec3::new(20.0, 0.0, 15.0), Vec3::new(20.0, 5.0, 30.0), 0.0, 0.0);
    let cases = [
        (room().and(&cube(10.0, 0.0)), false),
        (room().and(&cube(10.0, -3.0)), false),
        (room().and(&cube(10.0, 0.0)).and(&cube(10.0, 10.0)), false),
        (room().and(&cube(10.0, -1.0)).and(&cube(4.0, 3.0)), false),
        (in_a_corner, false),
        (room().and(&cube(10.0, -1.0)).and(&cube(90.0, -9.0).turned_over()), false),
        (room().and(&cube(10.0, 3.0)), true),
        (room().floor([5.0; 2], [25.0; 2], 4.0), true),
        (room().and(&cube(90.0, -9.0)), true),
        (room().and(&cube(90.0, -9.0).turned_over()), true),
        (room().and(&cube(12.0, -2.0)).and(&cube(6.0, 0.0).turned_over()), true),
    ];
    for (number, (shapes, has_floor)) in cases.into_iter().enumerate() {
        let nav = shapes.bake(&tiled(32));
        assert_eq!(has_ground(&nav, [15.0, 0.0, 15.0], 0.5), has_floor, "case {number}");
    }
    let mut nav = room().bake(&tiled(32));
    nav.change(|editor| editor.add_geometry(1, cube(10.0, 0.0).geometry())).unwrap();
    assert!(!has_ground(&nav, [15.0, 0.0, 15.0], 0.5) && has_ground(&nav, [15.0, 10.0, 15.0], 0.5));
}

#[test]
fn materials_and_volumes_have_their_own_shapes() {
    let road = "v 0 0 0\nv 0 0 20\nv 40 0 20\nv 40 0 0\nv 10.13 0 4.2\nv 9 0 15\nv 17 0 16.4\nv 15.3 0 3\n\
                usemtl road\nf 5 6 7 8\nusemtl grass\nf 1 2 3 4\n";
    let level = from_text(road);
    let puddle = [[30.0, 0.0, 5.0], [30.0, 0.0, 9.0], [30.1, 0.0, 9.0], [30.1, 0.0, 5.0]];
    for settings in [Settings::default(), tiled(20)] {
        let bake = Bake::new(&level, &settings.with_area("road", 7)).unwrap();
        let nav = bake.with_volume(puddle, 0.0, 2.0, 1).unwrap().run().unwrap();
        let area_of = |area: u8| -> f32 {
            let triangles = nav
                .mesh()
                .polygons()
                .filter(|it| it.area() == area)
                .flat_map(|it| it.detail_triangles());
            triangles
                .map(|it| it.map(Vec3::from))
                .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
                .sum()
        };
        assert!(
            (area_of(7) - 79.65).abs() < 0.2 && (area_of(1) - 0.4).abs() < 0.01,
            "{} {}",
            area_of(7),
            area_of(1)
        );
        assert_eq!(nav.mesh().island_count(), 1);
    }
    // The top of water cuts a slope where it is that high.
    let slope = Shapes::default()
        .quad([[0.0; 3], [0.0, 0.0, 9.0], [20.0, 5.0, 9.0], [20.0, 5.0, 0.0]])
        .level();
    let lake = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, -1.0]];
    let nav = Bake::new(&slope, &Settings::default())
        .unwrap()
        .with_volume(lake, -1.0, 2.0, 1)
        .unwrap()
        .run()
        .unwrap();
    let wet = nav.mesh().polygons().filter(|it| it.area() == 1).flat_map(|it| it.vertices());
    assert!((wet.map(|it| it[0]).fold(0.0, f32::max) - 8.0).abs() < 0.03);
}

#[test]
fn a_slide_along_a_round_wall_does_not_feel_the_tiles() {
    let on_circle = |step: u8| Vec2::from_angle(TAU * f32::from(step) / 90.0) * 15.0;
    let floor = Shapes::default().floor([-16.0; 2], [16.0; 2], 0.0);
    let arena = (0..90).fold(floor, |it, step| {
        it.wall(on_circle(step).into(), on_circle(step + 1).into(), 0.0, 3.0)
    });
    let nav = arena.bake(&tiled(9));
    let mut mover = nav.mover([14.3, 0.0, 0.0]).unwrap();
    for _ in 0..1000 {
        let before = Vec3::from(mover.position());
        nav.slide(&mut mover, (before + before.cross(Vec3::Y)).normalize_or_zero() * 0.15).unwrap();
        assert!(before.distance(mover.position().into()) > 0.08, "it catches at {before}");
    }
}

#[test]
fn neither_the_order_of_triangles_nor_doubles_nor_threads_change_a_bit() {
    let keep = open("levels/keep.obj");
    let bake = |level: &Level| {
        Vec::from_iter(walkable::bake(level, &tiled(50)).unwrap().mesh().tiles().cloned())
    };
    let mut triangles = keep.triangles().repeat(2);
    triangles.extend([[0, 0, 0], [0, 1, 1]]);
    Rng::with_seed(3).shuffle(&mut triangles);
    let messy = Level::from_triangles(keep.vertices().to_vec(), triangles).unwrap();
    assert!(on_threads(1, || bake(&keep)) == on_threads(3, || bake(&messy)));
}

#[test]
fn cells_follow_the_agent_unless_they_are_given_and_small_enough() {
    let cells = |settings: Settings| {
        let settings = settings.for_level(&Shapes::room(1.0).level());
        (settings.cell_size(), settings.cell_height(), settings.tile_size())
    };
    assert_eq!(cells(Settings::default()), (0.3, 0.2, TileSize::Auto));
    assert_eq!(cells(sized(0.02, 0.08, 0.01)), (0.01, 0.005, TileSize::Auto));
    assert_eq!(cells(sized(0.02, 0.08, 0.01).with_like_recast(true)), (0.3, 0.2, TileSize::Auto));
    assert_eq!(
        cells(tiled(10).with_agent_radius(0.25).with_cell_size(1.0)),
        (0.25, 0.2, TileSize::Cells(40))
    );
    let toy = Shapes::doorway(1.4, 0.3).map(|at| at / 30.0).bake(&sized(0.02, 0.08, 0.01));
    assert_arrives(toy.path([-0.03, 0.0, 0.1], [0.03, 0.0, -0.1]), 0.2, 0.22);
    assert_near(toy.bounds().unwrap()[0], [-0.38, 0.0, -0.38], 1e-3);
}
