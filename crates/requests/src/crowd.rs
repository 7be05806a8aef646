//! The crowd that is walked at once, and what it shares with the one that lasts.

use serde::{Deserialize, Serialize};
use walkable::{AgentSettings, Crowd, Nav};

use crate::context::{Context, Operation};
use crate::failure::{Result, check_size};
use crate::fields::{Number, Point, Whole};

/// The points in an answer, which keeps it within memory.
const MAX_POINTS: u64 = 2_000_000;
/// The moves of one request, which keeps it within seconds. A long `dt` takes several for a step.
const MAX_MOVES: u64 = 10_000_000;
/// Nobody waits for these ticks, so most agents get their paths in the first.
const SEARCH_BUDGET: usize = 100_000;
/// What the searches of one request may take. It runs out only on thousands of goals that cannot be
/// reached, in a large level.
const MAX_NODES: u64 = 200_000_000;
/// The default speed, in agent heights a second: a jog in any unit.
const JOG: f32 = 1.75;
const DEFAULT_DT: f32 = 0.05;

/// The settings of an agent that a request may give.
#[derive(Clone, Copy, Default)]
pub(crate) struct Given {
    pub(crate) radius: Option<Number>,
    pub(crate) height: Option<Number>,
    pub(crate) speed: Option<Number>,
    pub(crate) acceleration: Option<Number>,
    pub(crate) priority: Option<Whole<u8>>,
    pub(crate) avoidance: Option<bool>,
}

impl Given {
    pub(crate) fn over(self, base: AgentSettings) -> AgentSettings {
        let or = |given: Option<Number>, own: f32| given.map_or(own, |given| given.0);
        let settings = base
            .clone()
            .with_radius(or(self.radius, base.radius()))
            .with_height(or(self.height, base.height()))
            .with_speed(or(self.speed, base.speed()))
            .with_priority(self.priority.map_or(base.priority(), |priority| priority.0))
            .with_avoidance(self.avoidance.unwrap_or(base.avoidance()));
        self.acceleration
            .into_iter()
            .fold(settings, |settings, it| settings.with_acceleration(it.0))
    }
}

/// Settings with the request's filter, and no size yet.
pub(crate) fn filtered(context: &Context<'_>) -> AgentSettings {
    AgentSettings::new(0.0, 0.0, 0.0).with_filter(context.filter.clone())
}

/// With the size of the request's navmesh, and the default speed.
pub(crate) fn jogger(base: AgentSettings, context: &Context<'_>) -> AgentSettings {
    let size = context.nav.agent_settings(JOG * context.nav.agent_size().height());
    base.with_radius(size.radius()).with_height(size.height()).with_speed(size.speed())
}

pub(crate) fn new_crowd(nav: &Nav) -> Crowd {
    nav.crowd().with_search_budget(SEARCH_BUDGET)
}

/// Ticks a crowd within the limits of one request, and shows it to `observe` after each step.
pub(crate) fn run(
    crowd: &mut Crowd,
    nav: &Nav,
    dt: Option<Number>,
    steps: u32,
    mut observe: impl FnMut(&Crowd),
) -> Result<()> {
    let dt = dt.map_or(DEFAULT_DT, |dt| dt.0);
    let moves = crowd.len().max(1) as u64 * u64::from(steps);
    let moves = moves.saturating_mul(crowd.on_mesh().steps_in(dt)?.max(1) as u64);
    let remedy = "ask for fewer agents or steps, or a shorter dt";
    check_size("the number of moves", moves, MAX_MOVES, remedy)?;
    let mut nodes = 0;
    for _ in 0..steps {
        crowd.tick(nav, dt)?;
        nodes += crowd.on_mesh().searched() as u64;
        check_size("the number of nodes searched", nodes, MAX_NODES, "ask for fewer agents")?;
        observe(crowd);
    }
    Ok(())
}

/// Walks a crowd of its own to its goals.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Walk {
    agents: Vec<Trip>,
    radius: Option<Number>,
    speed: Option<Number>,
    acceleration: Option<Number>,
    dt: Option<Number>,
    steps: Whole<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with from and to")]
struct Trip {
    from: Point,
    to: Point,
    radius: Option<Number>,
    speed: Option<Number>,
    acceleration: Option<Number>,
    priority: Option<Whole<u8>>,
}

#[derive(Serialize)]
pub(crate) struct Tracks {
    states: Vec<&'static str>,
    tracks: Vec<Vec<[f32; 3]>>,
}

impl Operation for Walk {
    type Reply = Tracks;

    fn answer(self, context: &mut Context<'_>) -> Result<Tracks> {
        let Self { agents, radius, speed, acceleration, dt, steps: Whole(steps) } = self;
        let points = agents.len().max(1) as u64 * u64::from(steps);
        check_size("agents times steps", points, MAX_POINTS, "ask for fewer agents or steps")?;
        let shared = Given { radius, speed, acceleration, ..Given::default() }
            .over(jogger(filtered(context), context));
        let nav = &context.nav;
        let mut crowd = new_crowd(nav);
        for Trip { from, to, radius, speed, acceleration, priority } in agents {
            let own = Given { radius, speed, acceleration, priority, ..Given::default() };
            let id = crowd.add(nav, context.query().nearest(from)?, &own.over(shared.clone()))?;
            crowd.set_target(nav, id, context.query().nearest(to)?)?;
        }
        let mut tracks = vec![Vec::new(); crowd.len()];
        run(&mut crowd, nav, dt, steps, |crowd| {
            tracks.iter_mut().zip(crowd.agents()).for_each(|(track, it)| track.push(it.position()));
        })?;
        Ok(Tracks { states: crowd.agents().map(|agent| agent.state().name()).collect(), tracks })
    }
}
