//! A crowd's tick on one thread, once everyone is on the way.

use std::cell::Cell;

use anyhow::{Result, ensure};
use walkable_crowd::{AgentSettings, Crowd};
use walkable_detour::Location;

use super::Row;
use super::shared::{Sampler, distance, export_to_cpp, in_cpp};
use crate::cpp::{self, Quality};
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Work, in_turns};

const AGENTS: usize = 1000;
const TICK: f32 = 0.05;
/// This many ticks get the agents moving, and as many again are timed.
const TICKS: usize = 60;
/// RecastDemo's, in meters and seconds.
const SPEED: f32 = 3.5;
const ACCELERATION: f32 = 8.0;
/// The least and greatest distance to a goal in meters: too far for anyone to arrive.
const TRIP: std::ops::Range<f32> = 25.0..60.0;

/// Of the chasers' crowd, this many are prey.
const PREY: usize = 20;
/// The C++ gets each chaser's target anew after this many ticks: twice a second.
const RETARGET_EVERY: usize = 10;

/// 1,000 agents on the middle `1 / PART` of the level.
pub fn tick<const PART: usize>(scene: &Scene, options: &Options) -> Result<Row> {
    compare(scene, options, &trips(scene, AGENTS, PART)?, &[], Quality::High)
}

pub fn default_quality(scene: &Scene, options: &Options) -> Result<Row> {
    compare(scene, options, &trips(scene, AGENTS, 1)?, &[], Quality::Default)
}

/// 1,000 agents, each after the nearest of a few that are on their way.
pub fn chasers(scene: &Scene, options: &Options) -> Result<Row> {
    let mesh = scene.navmesh()?;
    let trips = trips(scene, PREY + AGENTS, 1)?;
    let chases = (PREY..trips.len()).filter_map(|agent| {
        let from = trips[agent][0];
        let away = |&prey: &usize| distance(from.point(), trips[prey][0].point());
        let in_reach = (0..PREY).filter(|&prey| mesh.reachable(from, trips[prey][0]) == Ok(true));
        Some([agent, in_reach.min_by(|a, b| away(a).total_cmp(&away(b)))?])
    });
    let chases: Vec<_> = chases.collect();
    let row = compare(scene, options, &trips, &chases, Quality::High)?;
    Ok(Row { note: format!("{} chase; {}", chases.len(), row.note), ..row })
}

/// `chases` are each an agent and its prey.
fn compare(
    scene: &Scene,
    options: &Options,
    trips: &[[Location; 2]],
    chases: &[[usize; 2]],
    quality: Quality,
) -> Result<Row> {
    let mesh = scene.navmesh()?;
    let exported = export_to_cpp(mesh)?;
    let query = cpp::Query::new(&exported)?;
    let locate = |end| in_cpp(&query, mesh, end);
    let places = trips.iter().map(|&[from, to]| Ok([locate(from)?, locate(to)?]));
    let places = places.collect::<Result<Vec<_>>>()?;
    let paces = Default::default();
    let motion = [SPEED, ACCELERATION].map(|it| it * scene.meter());
    let [our_pace, their_pace]: &[_; 2] = &paces;
    let theirs = Box::new(|| {
        let mut crowd = cpp::Crowd::new(&exported, &places, scene.settings(), motion, quality)?;
        measure(scene, their_pace, || {
            for tick in 0..TICKS {
                let due = chases.iter().skip(tick % RETARGET_EVERY).step_by(RETARGET_EVERY);
                due.for_each(|&[agent, prey]| crowd.chase(agent, prey));
                crowd.tick(TICK);
            }
            Ok(crowd.points())
        })
    });
    let costs = in_turns(options.seconds, vec![ours(scene, trips, chases, our_pace), theirs])?;
    Ok(Row::new(&costs, TICKS, &[], describe(&paces)))
}

/// 10,000 agents on the whole level against 1,000 on a tenth of it, as the cost of one agent.
pub fn scaling(scene: &Scene, options: &Options) -> Result<Row> {
    let crowds = [trips(scene, 10 * AGENTS, 1)?, trips(scene, AGENTS, 10)?];
    let paces: [_; 2] = Default::default();
    let [large, mut small] = [0, 1].map(|side| ours(scene, &crowds[side], &[], &paces[side]));
    // Both sides take about as long, or the shorter would find the machine quiet more often.
    let ten_small = Box::new(move || Ok((0..10).map(|_| small()).sum::<Result<f64>>()? / 10.0));
    let costs = in_turns(options.seconds, vec![large, ten_small])?;
    let note = format!("{:.1} times the tick; {}", costs[0] / costs[1], describe(&paces));
    Ok(Row::new(&[costs[0] / 10.0, costs[1]], TICKS * AGENTS, &[], note))
}

fn ours<'a>(
    scene: &'a Scene,
    trips: &'a [[Location; 2]],
    chases: &'a [[usize; 2]],
    pace: &'a Cell<f32>,
) -> Work<'a> {
    let settings = scene.settings();
    let meter = scene.meter();
    let agent = AgentSettings::new(settings.agent_radius(), settings.agent_height(), SPEED * meter)
        .with_acceleration(ACCELERATION * meter);
    Box::new(move || {
        let mesh = scene.navmesh()?;
        let mut crowd = Crowd::new();
        // With a fixed budget, most of a larger crowd would stand and wait for a path.
        crowd.set_search_budget(crowd.search_budget() * trips.len() / AGENTS);
        for &[from, to] in trips {
            let id = crowd.add(mesh, from, &agent)?;
            crowd.set_target(mesh, id, to)?;
        }
        let ids: Vec<_> = crowd.agents().map(|agent| agent.id()).collect();
        for &[agent, prey] in chases {
            crowd.follow(mesh, ids[agent], ids[prey], 2.0 * meter)?;
        }
        measure(scene, pace, || {
            (0..TICKS).try_for_each(|_| crowd.tick(mesh, TICK))?;
            Ok(crowd.agents().map(|agent| agent.position()).collect())
        })
    })
}

/// Times the second `run`, and keeps its mean speed: a crowd that stood still would be cheap.
fn measure(
    scene: &Scene,
    pace: &Cell<f32>,
    mut run: impl FnMut() -> Result<Vec<[f32; 3]>>,
) -> Result<f64> {
    let before = run()?;
    let start = Clock::Processor.seconds();
    let after = run()?;
    let seconds = Clock::Processor.seconds() - start;
    let traveled: f32 = before.iter().zip(after).map(|(&from, to)| distance(from, to)).sum();
    pace.set(traveled / scene.meter() / (before.len() as f32 * TICKS as f32 * TICK));
    ensure!(pace.get() > SPEED / 3.0, "a crowd made only {:.2} m/s", pace.get());
    Ok(seconds)
}

fn describe([first, second]: &[Cell<f32>; 2]) -> String {
    format!("agents make {:.1} and {:.1} m/s", first.get(), second.get())
}

/// Trips within the middle `1 / part` of the level, starting clear of each other.
fn trips(scene: &Scene, count: usize, part: usize) -> Result<Vec<[Location; 2]>> {
    let mesh = scene.navmesh()?;
    let [low, high] = scene.layout.bounds();
    let inside = |location: &Location| {
        let from_middle = |axis: usize| {
            (2.0 * (location.point()[axis] - low[axis]) / (high[axis] - low[axis]) - 1.0).abs()
        };
        from_middle(0).max(from_middle(2)).powi(2) * part as f32 <= 1.0
    };
    let mut spots = Sampler::new(mesh).many(4 * count * part, Sampler::location)?;
    spots.retain(inside);
    let mut trips = Vec::<[Location; 2]>::new();
    let room = 2.0 * scene.settings().agent_radius();
    for (index, &from) in spots.iter().enumerate() {
        let away = |other: Location| distance(from.point(), other.point());
        let suits = |&&to: &&Location| {
            TRIP.contains(&(away(to) / scene.meter())) && mesh.reachable(from, to).unwrap_or(false)
        };
        if trips.len() < count && trips.iter().all(|trip| away(trip[0]) > room) {
            trips.extend(spots[index..].iter().find(suits).map(|&to| [from, to]));
        }
    }
    ensure!(trips.len() == count, "the level has room for {} of {count} agents", trips.len());
    Ok(trips)
}
