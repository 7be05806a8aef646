//! A crowd's tick on one thread, once everyone is on the way. Each side is on its own bake.

use std::cell::Cell;

use anyhow::{Result, ensure};

use super::Row;
use super::shared::{Sampler, distance};
use crate::cpp::{self, Quality};
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Work, in_turns};

/// Each end as a point on our floor, and as the C++'s place.
type Trip = [([f32; 3], cpp::Place); 2];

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
    compare(scene, options, &trips(scene, AGENTS, PART)?, &[])
}

/// 1,000 agents, each after the nearest of a few that are on their way.
pub fn chasers(scene: &Scene, options: &Options) -> Result<Row> {
    let query = scene.exact()?.query();
    let trips = trips(scene, PREY + AGENTS, 1)?;
    let start = |agent: usize| trips[agent][0].0;
    let chases = (PREY..trips.len()).filter_map(|agent| {
        let away = |&prey: &usize| distance(start(agent), start(prey));
        let in_reach = (0..PREY).filter(|&it| query.reachable(start(agent), start(it)) == Ok(true));
        Some([agent, in_reach.min_by(|a, b| away(a).total_cmp(&away(b)))?])
    });
    let chases: Vec<_> = chases.collect();
    let row = compare(scene, options, &trips, &chases)?;
    Ok(Row { note: format!("{} chase; {}", chases.len(), row.note), ..row })
}

/// `chases` are each an agent and its prey.
fn compare(scene: &Scene, options: &Options, trips: &[Trip], chases: &[[usize; 2]]) -> Result<Row> {
    let places = &Vec::from_iter(trips.iter().map(|trip| trip.map(|end| end.1)));
    let (paces, spare): ([_; 2], _) = Default::default();
    let motion = [SPEED, ACCELERATION].map(|it| it * scene.meter());
    let theirs = |quality, pace| -> Work<'_> {
        Box::new(move || {
            let mut crowd =
                cpp::Crowd::new(scene.cpp()?, places, scene.settings(), motion, quality)?;
            measure(scene, pace, || {
                for tick in 0..TICKS {
                    let due = chases.iter().skip(tick % RETARGET_EVERY).step_by(RETARGET_EVERY);
                    due.for_each(|&[agent, prey]| crowd.chase(agent, prey));
                    crowd.tick(TICK);
                }
                Ok(crowd.points())
            })
        })
    };
    let sides = vec![
        ours(scene, trips, chases, &paces[0]),
        theirs(Quality::High, &paces[1]),
        theirs(Quality::Default, &spare),
    ];
    let costs = in_turns(options.seconds, sides)?;
    Ok(Row::new(&costs, TICKS, &["At its default quality"], describe(&paces)))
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
    trips: &'a [Trip],
    chases: &'a [[usize; 2]],
    pace: &'a Cell<f32>,
) -> Work<'a> {
    let meter = scene.meter();
    Box::new(move || {
        let nav = scene.exact()?;
        let agent = nav.agent_settings(SPEED * meter).with_acceleration(ACCELERATION * meter);
        let mut crowd = nav.crowd();
        // With a fixed budget, most of a larger crowd would stand and wait for a path.
        crowd.set_search_budget(crowd.search_budget() * trips.len() / AGENTS);
        let mut ids = Vec::new();
        for &[(from, _), (to, _)] in trips {
            let id = crowd.add(nav, from, &agent)?;
            crowd.set_target(nav, id, to)?;
            ids.push(id);
        }
        for &[agent, prey] in chases {
            crowd.follow(nav, ids[agent], ids[prey], 2.0 * meter)?;
        }
        measure(scene, pace, || {
            (0..TICKS).try_for_each(|_| crowd.tick(nav, TICK))?;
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
fn trips(scene: &Scene, count: usize, part: usize) -> Result<Vec<Trip>> {
    let (nav, theirs) = (scene.exact()?, cpp::Query::new(scene.cpp()?)?);
    let [low, high] = scene.layout.bounds();
    let inside = |point: [f32; 3]| {
        let from_middle =
            |axis: usize| (2.0 * (point[axis] - low[axis]) / (high[axis] - low[axis]) - 1.0).abs();
        from_middle(0).max(from_middle(2)).powi(2) * part as f32 <= 1.0
    };
    let mut spots =
        Sampler::new(nav.mesh()).many(4 * count * part, |it| it.on_both(nav, &theirs))?;
    spots.retain(|spot| inside(spot.0));
    let mut trips = Vec::<Trip>::new();
    let room = 2.0 * scene.settings().agent_radius();
    for (index, &from) in spots.iter().enumerate() {
        let suits = |&&(to, _): &&([f32; 3], cpp::Place)| {
            TRIP.contains(&(distance(from.0, to) / scene.meter()))
                && nav.query().reachable(from.0, to) == Ok(true)
        };
        if trips.len() < count && trips.iter().all(|trip| distance(from.0, trip[0].0) > room) {
            trips.extend(spots[index..].iter().find(suits).map(|&to| [from, to]));
        }
    }
    ensure!(trips.len() == count, "the level has room for {} of {count} agents", trips.len());
    Ok(trips)
}
