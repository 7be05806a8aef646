//! Seeded moves on many navmeshes, each held to every invariant.

use fastrand::Rng;
use glam::{DVec2, Vec3};
use walkable_detour::{Location, NavMesh, Polygon};
use walkable_recast::TileSize;
use walkable_slide::{ErrorKind, Mode, Mover, Outcome, SlideTrace};

use crate::checker::{Checker, Move, flat, place};
use crate::meshes::{DOOR, Frame, OPEN, bake, golden_files, load, slivers, tile};

struct Case {
    name: String,
    mesh: NavMesh,
    has_slivers: bool,
}

impl Case {
    /// Makes a door of every tenth polygon.
    fn new(name: String, mut mesh: NavMesh) -> Self {
        let mut rng = Rng::with_seed(1);
        let doors: Vec<_> =
            mesh.polygons().map(|it| it.id()).filter(|_| rng.u8(..10) == 0).collect();
        doors.into_iter().for_each(|door| mesh.set_flags(door, 1 | DOOR).unwrap());
        let has_slivers = !mesh.validate().is_empty();
        Self { name, mesh, has_slivers }
    }

    /// Each mover makes four moves, so that later ones start wherever a slide can end.
    fn run(&self, moves: usize, rng: &mut Rng, outcomes: &mut Outcomes) {
        let (polygons, mut trace) = (Vec::from_iter(self.mesh.polygons()), SlideTrace::new());
        for _ in 0..moves.div_ceil(4) {
            let (mut mover, shut) =
                (random_mover(*rng.choice(&polygons).unwrap(), rng), rng.bool());
            for _ in 0..4 {
                let mode = if rng.u8(..8) == 0 { Mode::StopAtWall } else { Mode::Slide };
                let asked =
                    Move { mover, tenth: random_tenth(&self.mesh, &mover, rng), shut, mode };
                let made = Checker::new(&self.mesh, asked, &mut trace);
                let made = if self.has_slivers { made.among_slivers() } else { made };
                if let Err(fault) = made.check() {
                    panic!("{}: {fault}\n{}", self.name, made.describe());
                }
                outcomes.count(made.slide.outcome());
                mover = made.end;
            }
        }
    }
}

#[derive(Debug, Default)]
struct Outcomes {
    free: usize,
    slid: usize,
    blocked: usize,
}

impl Outcomes {
    fn count(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Free => self.free += 1,
            Outcome::Slid => self.slid += 1,
            _ => self.blocked += 1,
        }
    }
}

/// A quarter start on a vertex, a quarter on an edge, and the rest anywhere.
fn random_mover(polygon: Polygon<'_>, rng: &mut Rng) -> Mover {
    let edge = rng.usize(..polygon.edge_count());
    let (a, b) = (flat(polygon.vertex(edge)), flat(polygon.vertex(edge + 1)));
    let on_edge = a.lerp(b, rng.f64());
    let place = match rng.u8(..4) {
        0 => a,
        1 => on_edge,
        _ => on_edge.lerp(flat(polygon.center()), rng.f64()),
    };
    let [x, z] = place.as_vec2().into();
    let rounded = Mover::new(Location::new(polygon.id(), [x, polygon.height([x, 0.0, z]), z]));
    let mut exact = rounded.to_bytes();
    exact[8..24].copy_from_slice(place.to_array().map(f64::to_le_bytes).as_flattened());
    if rng.bool() { rounded } else { Mover::from_bytes(&exact).unwrap() }
}

/// A tenth of a move of 5 cm to 20 m. Half aim at what is hard: a vertex, along or square on to an edge.
fn random_tenth(mesh: &NavMesh, mover: &Mover, rng: &mut Rng) -> [f32; 3] {
    let polygon = mesh.polygon(mover.polygon()).unwrap();
    let edge = rng.usize(..polygon.edge_count());
    let (a, b) = (flat(polygon.vertex(edge)), flat(polygon.vertex(edge + 1)));
    let sign = if rng.bool() { 1.0 } else { -1.0 };
    let aim = match rng.u8(..8) {
        0 => a - place(mover),
        1 => (b - a) * sign,
        2 => (b - a).perp(),
        3 => [DVec2::X, DVec2::Y, DVec2::ONE, DVec2::ONE.perp()][rng.usize(..4)] * sign,
        _ => DVec2::from_angle(rng.f64() * std::f64::consts::TAU),
    };
    let length = f64::from(mesh.agent_size().unwrap().height()) / 400.0 * 400_f64.powf(rng.f64());
    let tenth = (aim.normalize_or(DVec2::X) * length).as_vec2();
    // With its last three bits clear, ten times a number is exact.
    [tenth.x, rng.f32(), tenth.y].map(|value| f32::from_bits(value.to_bits() & !7))
}

fn baked(level: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for frame in Frame::ALL {
        for tiles in [TileSize::Single, TileSize::Cells(24)] {
            cases
                .push(Case::new(format!("{level} {frame:?} {tiles:?}"), bake(level, frame, tiles)));
        }
    }
    cases
}

fn splintered() -> Vec<Case> {
    let mut rng = Rng::with_seed(2);
    Frame::ALL.map(|frame| Case::new(format!("slivers {frame:?}"), slivers(frame, &mut rng))).into()
}

fn saved_by_recast_demo() -> Vec<Case> {
    let files = golden_files("bin");
    files.iter().map(|file| Case::new(file.display().to_string(), load(file))).collect()
}

fn run(cases: &[Case], moves: usize, seed: u64) {
    let (mut rng, mut outcomes) = (Rng::with_seed(seed), Outcomes::default());
    for case in cases {
        case.run(moves.div_ceil(cases.len()), &mut rng, &mut outcomes);
    }
    println!("{} navmeshes: {outcomes:?}", cases.len());
    let rarest = outcomes.free.min(outcomes.slid).min(outcomes.blocked);
    assert!(rarest >= moves / 20, "the moves are too one-sided to prove much: {outcomes:?}");
}

#[test]
fn invariants_hold_in_a_building() {
    run(&baked("levels/keep.obj"), 40_000, 3);
}

#[test]
fn invariants_hold_on_hills() {
    run(&baked("levels/hills.obj"), 40_000, 4);
}

#[test]
fn invariants_hold_among_polygons_of_no_area() {
    run(&splintered(), 40_000, 5);
}

#[test]
fn invariants_hold_on_files_from_recast_demo() {
    run(&saved_by_recast_demo(), 40_000, 6);
}

#[test]
#[ignore = "takes minutes; WALKABLE_SOAK_MOVES sets the count"]
fn soak() {
    let moves = std::env::var("WALKABLE_SOAK_MOVES")
        .map_or(10_000_000, |count| count.parse().expect("WALKABLE_SOAK_MOVES must be a number"));
    let groups =
        [baked("levels/keep.obj"), baked("levels/hills.obj"), splintered(), saved_by_recast_demo()];
    run(&groups.into_iter().flatten().collect::<Vec<_>>(), moves, 7);
}

#[test]
fn extreme_displacements_end_on_the_mesh_or_in_an_error() {
    let sizes = [0.0, -0.0, 1e-45, -1e-30, 1.0, -1e9, 1e30, f32::MAX, f32::MIN];
    let mut rng = Rng::with_seed(8);
    for Case { mesh, name, .. } in splintered().into_iter().chain(saved_by_recast_demo()) {
        let polygons = Vec::from_iter(mesh.polygons());
        for _ in 0..300 {
            let mut mover = random_mover(*rng.choice(&polygons).unwrap(), &mut rng);
            mover.place(&mesh, &OPEN).unwrap();
            let (before, mut by) = (mover, [(); 3].map(|()| rng.choice(sizes).unwrap()));
            let slide = mover.slide(&mesh, by, &OPEN).unwrap();
            assert_eq!(mover.clone().place(&mesh, &OPEN), Ok(false), "{name}: {before:?} {by:?}");
            if Vec3::from(by).with_y(0.0) == Vec3::ZERO {
                assert_eq!((mover, slide.outcome()), (before, Outcome::Free));
            } else if flat(by).length() >= 1e30 {
                assert_ne!(slide.outcome(), Outcome::Free, "{name}: {before:?} {by:?}");
            }

            let before = mover;
            by[rng.usize(..3)] = rng.choice([f32::NAN, f32::INFINITY, f32::NEG_INFINITY]).unwrap();
            let error = mover.slide(&mesh, by, &OPEN).unwrap_err();
            assert_eq!((mover, error.kind()), (before, ErrorKind::InvalidArgument));
        }
    }
}

/// Polygons that overlap, cross themselves and wind either way, as in a damaged file.
#[test]
fn a_walk_on_a_broken_navmesh_still_ends() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..200 {
        let mut ring = || (0..rng.u8(3..=6)).map(|_| [rng.u16(..4), 0, rng.u16(..3)]).collect();
        let mesh = NavMesh::from(tile(&[(); 40].map(|()| ring())));
        for polygon in mesh.polygons() {
            let mut mover = random_mover(polygon, &mut rng);
            let by = random_tenth(&mesh, &mover, &mut rng).map(|value| value * 10.0);
            let [x, y, z] = mover.slide(&mesh, by, &OPEN).unwrap().position();
            assert!(x.is_finite() && y == 0.0 && z.is_finite(), "{mover:?}");
            assert_eq!(Mover::from_bytes(&mover.to_bytes()), Ok(mover));
        }
    }
}
