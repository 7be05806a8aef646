//! Seeded scenes of random rooms, doorways, sizes and numbers. `SCENARIOS=200` runs more of each,
//! and `--nocapture` shows what they measure.

use fastrand::Rng;
use walkable_crowd::{AgentSettings, AgentState, Crowd};
use walkable_detour::{Link, NavMesh};

use crate::support::*;

struct Scenario {
    mesh: NavMesh,
    crowd: Crowd,
    /// By when all must stand still.
    seconds: f32,
    /// How far from its target each may end.
    spread: f32,
}

fn between(dice: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * dice.f32()
}

/// All alike, or each of its own size and speed.
fn people(dice: &mut Rng) -> impl FnMut() -> AgentSettings + use<> {
    let mut dice = dice.fork();
    let is_mixed = dice.bool();
    move || {
        if is_mixed {
            AgentSettings::new(between(&mut dice, 0.3, 0.8), 2.0, between(&mut dice, 2.5, 5.0))
        } else {
            person()
        }
    }
}

/// Places two and a half meters apart, from `x` onwards away from the middle.
fn spots(dice: &mut Rng, count: usize, x: f32) -> Vec<Point> {
    let shift = between(dice, -8.0, 8.0);
    let spot = |at: usize| {
        [x + 2.5 * (at / 7) as f32 * x.signum(), 0.0, shift + 2.5 * (at % 7) as f32 - 7.5]
    };
    let mut spots: Vec<_> = (0..count).map(spot).collect();
    dice.shuffle(&mut spots);
    spots
}

fn bake(dice: &mut Rng, level: &Level) -> NavMesh {
    if dice.bool() { level.bake() } else { level.bake_tiled() }
}

fn run_all(name: &str, make: impl Fn(&mut Rng) -> Scenario) {
    let count = std::env::var("SCENARIOS").map_or(8, |count| count.parse().unwrap());
    let mut failures = Vec::new();
    let mut seconds = 0.0;
    let mut spacing = f32::INFINITY;
    for seed in 0..count {
        let Scenario { mesh, mut crowd, seconds: limit, spread } = make(&mut Rng::with_seed(seed));
        let idle: Vec<_> = crowd.agents().filter(|it| it.target().is_none()).cloned().collect();
        let run = run(&mut crowd, &mesh, [DT, 0.1][seed as usize % 2], limit);
        // One that stands and waits for room has yet to give up.
        (0..200).for_each(|_| crowd.tick(&mesh, DT).unwrap());
        let sent = || crowd.agents().filter_map(|agent| Some((agent, agent.target()?)));
        let late = sent().filter(|(agent, _)| agent.state() != AgentState::Arrived).count();
        let farthest = sent().map(|(it, to)| flat_distance(it.position(), to)).fold(0.0, f32::max);
        let is_shoved =
            idle.iter().any(|it| crowd.agent(it.id()).unwrap().position() != it.position());
        if late > 0 || farthest > spread || run.seconds > limit || run.spacing < 0.95 || is_shoved {
            failures.push(format!(
                "seed {seed}: {late} of {} late, {farthest:.1} of {spread:.1} away, at rest after {} of {limit:.0} s, spacing {:.2}, shoved {is_shoved}",
                crowd.len(), run.seconds, run.spacing
            ));
        }
        seconds += run.seconds.min(limit) / count as f32;
        spacing = spacing.min(run.spacing);
    }
    println!(
        "{name}: {} of {count} failed, at rest after {seconds:.1} s on average, least spacing {spacing:.2}",
        failures.len()
    );
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn groups_swap_rooms() {
    run_all("swap", |dice| {
        let depth = [0.1, 1.0, 6.0][dice.usize(..3)];
        let level = Level::rooms(between(dice, 2.2, 5.0), depth);
        let mesh = bake(dice, &level);
        let mut crowd = Crowd::new();
        let mut next = people(dice);
        for side in [-9.0, 9.0] {
            let count = dice.usize(1..=20);
            for trip in spots(dice, count, side).into_iter().zip(spots(dice, count, -side)) {
                send(&mut crowd, &mesh, trip, &next());
            }
        }
        Scenario {
            seconds: 30.0 + crowd.len() as f32 * (2.0 + depth / 4.0),
            spread: 0.15,
            mesh,
            crowd,
        }
    });
}

#[test]
fn groups_swap_rooms_through_a_long_passage_in_single_file() {
    run_all("passage", |dice| {
        let level = Level::rooms(2.2, between(dice, 6.0, 10.0));
        let mesh = bake(dice, &level);
        let mut crowd = Crowd::new();
        for side in [-9.0, 9.0] {
            let count = dice.usize(10..=20);
            for trip in spots(dice, count, side).into_iter().zip(spots(dice, count, -side)) {
                send(&mut crowd, &mesh, trip, &person());
            }
        }
        Scenario { seconds: 180.0, spread: 0.15, mesh, crowd }
    });
}

#[test]
fn groups_swap_banks_by_one_link() {
    run_all("link", |dice| {
        let near = Level::default().floor([-30.0, -20.0], [-3.0, 20.0], 0.0);
        let mut mesh = bake(dice, &near.floor([3.0, -20.0], [30.0, 20.0], 0.0));
        mesh.add_link(Link::new(7, [-4.5, 0.0, 0.0], [4.5, 0.0, 0.0], 1.0)).unwrap();
        let mut crowd = Crowd::new();
        crowd.set_link_capacity(7, [None, None, Some(1), Some(3)][dice.usize(..4)]);
        let mut next = people(dice);
        for side in [-9.0, 9.0] {
            let count = dice.usize(1..=10);
            for trip in spots(dice, count, side).into_iter().zip(spots(dice, count, -side)) {
                send(&mut crowd, &mesh, trip, &next());
            }
        }
        Scenario { seconds: 20.0 + 5.0 * crowd.len() as f32, spread: 0.15, mesh, crowd }
    });
}

#[test]
fn strangers_cross_a_hall_of_pillars() {
    run_all("cross", |dice| {
        let level = (0..dice.usize(..12)).fold(Level::plain(), |level, _| {
            let [x, z] = [between(dice, -6.0, 4.0), between(dice, -15.0, 15.0)];
            level.block([x, z], [x + between(dice, 0.3, 2.0), z + between(dice, 0.3, 2.0)])
        });
        let mesh = bake(dice, &level);
        let count = dice.usize(2..=35);
        let mut starts = [spots(dice, count, -9.0), spots(dice, count, 9.0)].concat();
        let goals = starts.clone();
        dice.shuffle(&mut starts);
        let mut crowd = Crowd::new();
        let mut next = people(dice);
        starts.into_iter().zip(goals).for_each(|trip| _ = send(&mut crowd, &mesh, trip, &next()));
        Scenario { mesh, crowd, seconds: 70.0, spread: 0.15 }
    });
}

/// The radius of a disc that holds these agents loosely.
fn room_for(crowd: &Crowd) -> f32 {
    (crowd.agents().map(|agent| agent.settings().radius().powi(2)).sum::<f32>() / 0.55).sqrt()
}

#[test]
fn a_crowd_gathers_beyond_a_doorway() {
    run_all("gather", |dice| {
        let level = Level::rooms(between(dice, 2.4, 6.0), 0.3);
        let mesh = bake(dice, &level);
        // In the open, at a wall, or in a corner, with the share of a disc that is floor there.
        let places =
            [([7.0, 0.0, 0.0], 1.0_f32), ([29.0, 0.0, 5.0], 0.5), ([29.0, 0.0, 29.0], 0.25)];
        let ([x, y, z], share) = places[dice.usize(..3)];
        let scatter = [0.0, 1.5][dice.usize(..2)];
        let mut crowd = Crowd::new();
        let mut next = people(dice);
        let count = dice.usize(3..=49);
        for from in spots(dice, count, -9.0) {
            let to = [x - scatter * dice.f32(), y, z - scatter * dice.f32()];
            send(&mut crowd, &mesh, (from, to), &next());
        }
        let spread = room_for(&crowd) / share.sqrt() + 1.5;
        Scenario { mesh, crowd, seconds: 45.0 + count as f32, spread }
    });
}

#[test]
fn a_pack_surrounds_its_prey() {
    run_all("pack", |dice| {
        let level = Level::rooms(between(dice, 2.4, 20.0), 0.3);
        let mesh = bake(dice, &level);
        let mut crowd = Crowd::new();
        let prey =
            crowd.add(&mesh, at(&mesh, [between(dice, 7.0, 20.0), 0.0, 3.0]), &person()).unwrap();
        let stop_distance = between(dice, 1.2, 4.0);
        let mut next = people(dice);
        let count = [dice.usize(1..=6), dice.usize(7..=30)][dice.usize(..2)];
        for from in spots(dice, count, -9.0) {
            let id = crowd.add(&mesh, at(&mesh, from), &next()).unwrap();
            crowd.follow(&mesh, id, prey, stop_distance).unwrap();
        }
        // Those that fill no more than two thirds of the ring must all be on it.
        let widths: f32 = crowd.agents().skip(1).map(|it| 2.0 * it.settings().radius()).sum();
        let fits = widths < 4.2 * stop_distance;
        let spread = if fits {
            stop_distance.max(1.4) + 0.2
        } else {
            stop_distance.max(room_for(&crowd)) + 1.5
        };
        Scenario { mesh, crowd, seconds: 25.0 + count as f32, spread }
    });
}

#[test]
fn a_group_goes_round_the_guards_of_a_doorway() {
    run_all("guards", |dice| {
        let half = between(dice, 1.1, 2.0);
        let x = [0.05, 0.5, 3.0][dice.usize(..3)];
        let walls = [[-30.0, -half], [half, 16.0], [20.0, 30.0]].into_iter();
        let level = walls.fold(Level::plain(), |level, [a, b]| level.block([-x, a], [x, b]));
        let mesh = bake(dice, &level);
        let mut crowd = Crowd::new();
        let guard =
            [person().with_speed(0.0), person().with_priority(1), person().with_pushable(false)];
        for z in [-0.65, 0.65] {
            let place = if half < 1.6 { [0.0; 3] } else { [0.0, 0.0, z] };
            if crowd.is_empty() || half >= 1.6 {
                crowd.add(&mesh, at(&mesh, place), &guard[dice.usize(..3)]).unwrap();
            }
        }
        let count = dice.usize(1..=8);
        let mut next = people(dice);
        for trip in spots(dice, count, -9.0).into_iter().zip(spots(dice, count, 9.0)) {
            send(&mut crowd, &mesh, trip, &next());
        }
        Scenario { mesh, crowd, seconds: 70.0, spread: 0.15 }
    });
}

#[test]
fn a_squad_forms_up_again() {
    run_all("ranks", |dice| {
        let level = Level::plain().block([-0.2, -30.0], [0.2, between(dice, -25.0, 8.0)]);
        let mesh = bake(dice, &level);
        let (spacing, columns, count) =
            (between(dice, 1.3, 1.8), dice.usize(2..=7), dice.usize(4..=45));
        let place = |at: usize, x: f32| {
            [x + spacing * (at % columns) as f32, 0.0, spacing * (at / columns) as f32 - 20.0]
        };
        let trips = Vec::from_iter((0..count).map(|at| (place(at, -17.0), place(at, 7.0))));
        Scenario { crowd: crowd_of(&mesh, &trips, &person()), mesh, seconds: 120.0, spread: 0.15 }
    });
}

#[test]
fn one_leaves_a_blind_alley_that_others_enter() {
    run_all("alley", |dice| {
        let (half, length) = (between(dice, 1.05, 1.15), between(dice, 6.0, 16.0));
        let walls =
            Level::plain().block([0.0, -30.0], [30.0, -half]).block([0.0, half], [30.0, 30.0]);
        let mesh = bake(dice, &walls.block([length, -half], [30.0, half]));
        let count = dice.usize(1..=6);
        let comers =
            (0..count).map(|at| ([-2.0 - 1.5 * at as f32, 0.0, 0.0], [length - 1.5, 0.0, 0.0]));
        let trips = Vec::from_iter(comers.chain([([length - 2.0, 0.0, 0.0], [-8.0, 0.0, 5.0])]));
        let spread = 1.5 * count as f32;
        Scenario { crowd: crowd_of(&mesh, &trips, &person()), mesh, seconds: 90.0, spread }
    });
}

#[test]
fn groups_pass_on_a_beam_between_two_links() {
    run_all("beam", |dice| {
        let (half, end) = (between(dice, 1.25, 1.45), between(dice, 6.0, 14.0));
        let banks = Level::default().floor([-30.0, -20.0], [-end - 1.5, 20.0], 0.0).floor(
            [end + 1.5, -20.0],
            [30.0, 20.0],
            0.0,
        );
        let mut mesh = banks.floor([-end, -half], [end, half], 0.0).bake();
        let mut crowd = Crowd::new();
        for (id, side) in [(0, -1.0), (1, 1.0)] {
            mesh.add_link(Link::new(
                id,
                [side * (end - 1.0), 0.0, 0.0],
                [side * (end + 2.5), 0.0, 0.0],
                1.5,
            ))
            .unwrap();
        }
        for side in [-20.0, 20.0] {
            let count = dice.usize(1..=3);
            for trip in spots(dice, count, side).into_iter().zip(spots(dice, count, -side)) {
                send(&mut crowd, &mesh, trip, &person());
            }
        }
        Scenario { seconds: 60.0 + 30.0 * crowd.len() as f32, spread: 0.15, mesh, crowd }
    });
}
