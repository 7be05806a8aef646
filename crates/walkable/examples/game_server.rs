//! A game server: an Unreal export, three sizes of monster, a thousand monsters that path and slide
//! on four threads, and a door that shuts half-way through.
//!
//! `cargo run --release -p walkable --example game_server [LEVEL.obj]`

use std::time::{Duration, Instant};

use glam::Vec3;
use walkable::{Bake, Level, Mover, Nav, Query, Result, Route, Settings, area, flag};

const MONSTERS: usize = 1000;
const THREADS: usize = 4;
const TICKS: u32 = 600;
const TICK_SECONDS: f32 = 1.0 / 30.0;
/// In centimeters a second.
const SPEED: f32 = 400.0;
const KINDS: [&str; 3] = ["rat", "guard", "ogre"];

/// Across the yard's lower stair, in Unreal's coordinates.
const DOOR: [[f32; 3]; 2] = [[650.0, -560.0, 0.0], [990.0, -440.0, 300.0]];
const OPEN: u16 = flag::WALK | flag::DOOR;
/// No filter passes ground with no flags.
const SHUT: u16 = 0;

struct Monster {
    kind: usize,
    mover: Mover,
    route: Route,
    next_point: usize,
    dice: fastrand::Rng,
    trips: u32,
}

impl Monster {
    fn tick(&mut self, query: Query<'_>) -> Result<()> {
        if self.next_point >= self.route.points().len() || !query.is_open(&self.route) {
            let goal = query.random_point(|| self.dice.f32())?;
            query.path_from(&self.mover, goal, &mut self.route)?;
            (self.next_point, self.trips) = (1, self.trips + 1);
        }
        let Some(&point) = self.route.points().get(self.next_point) else { return Ok(()) };
        let ahead = (Vec3::from(point) - Vec3::from(self.mover.position())).with_z(0.0);
        self.next_point += usize::from(ahead.length() <= SPEED * TICK_SECONDS);
        query.slide(&mut self.mover, ahead.clamp_length_max(SPEED * TICK_SECONDS))?;
        Ok(())
    }
}

fn bake() -> Result<Nav> {
    let yard = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/yard.obj");
    let level = Level::open(std::env::args().nth(1).unwrap_or(yard.into()))?;
    let settings = Settings::unreal()
        .with_agent("rat", 30.0, 40.0, 40.0)
        .with_agent("guard", 60.0, 180.0, 60.0)
        .with_agent("ogre", 90.0, 300.0, 100.0);
    let [[west, north, bottom], [east, south, top]] = DOOR;
    let doorway =
        [[west, north], [east, north], [east, south], [west, south]].map(|[x, y]| [x, y, 0.0]);
    Bake::new(&level, &settings)?.with_volume(doorway, bottom, top, area::DOOR)?.run()
}

fn main() -> Result<()> {
    let mut editor = bake()?.edit();
    let reader = editor.reader();
    let spawn = |number: usize| {
        let kind = number % KINDS.len();
        let mut dice = fastrand::Rng::with_seed(number as u64);
        let nav = reader.snapshot().for_agent(KINDS[kind])?;
        let mover = nav.mover(nav.query().random_point_around([0.0; 3], 1400.0, || dice.f32())?)?;
        Ok(Monster { kind, mover, route: Route::default(), next_point: 0, dice, trips: 0 })
    };
    let mut monsters = (0..MONSTERS).map(spawn).collect::<Result<Vec<_>>>()?;

    let work = |monsters: &mut [Monster]| {
        // One snapshot for the whole tick: a change by the editor shows in the next.
        let snapshot = reader.snapshot();
        let navs = KINDS.iter().map(|kind| snapshot.for_agent(kind)).collect::<Result<Vec<_>>>()?;
        monsters.iter_mut().try_for_each(|monster| monster.tick(navs[monster.kind].query()))
    };
    let mut spent = Duration::ZERO;
    for tick in 0..TICKS {
        if tick % (TICKS / 2) == 0 {
            editor.set_flags(DOOR, area::DOOR, if tick == 0 { OPEN } else { SHUT })?;
            editor.commit()?;
        }
        let started = Instant::now();
        std::thread::scope(|scope| {
            let threads: Vec<_> = monsters
                .chunks_mut(MONSTERS / THREADS)
                .map(|part| scope.spawn(|| work(part)))
                .collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a tick does not panic"))
        })?;
        spent += started.elapsed();
    }
    let trips: u32 = monsters.iter().map(|monster| monster.trips).sum();
    println!(
        "{MONSTERS} monsters found {trips} paths in {TICKS} ticks; a tick took {:.0?} on {THREADS} threads",
        spent / TICKS
    );
    Ok(())
}
