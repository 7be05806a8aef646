//! Requests about crowds: one that lasts from request to request, and one that is walked at once.

use serde::{Deserialize, Serialize};
use walkable::{AgentId, AgentSettings, AgentState, Crowd, ErrorKind, Nav};

use crate::context::{Context, Crowds, Done, Operation};
use crate::failure::{Failure, Result, check_size};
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
struct Given {
    radius: Option<Number>,
    height: Option<Number>,
    speed: Option<Number>,
    acceleration: Option<Number>,
    priority: Option<Whole<u8>>,
    avoidance: Option<bool>,
}

impl Given {
    fn over(self, base: AgentSettings) -> AgentSettings {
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

fn jogger(context: &Context<'_>) -> AgentSettings {
    let nav = &context.nav;
    nav.agent_settings(JOG * nav.agent_size().height()).with_filter(context.filter.clone())
}

fn new_crowd(nav: &Nav) -> Crowd {
    nav.crowd().with_search_budget(SEARCH_BUDGET)
}

/// Ticks a crowd within the limits of one request, and shows it to `observe` after each step.
fn run(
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

fn name(state: AgentState) -> &'static str {
    match state {
        AgentState::Planning => "planning",
        AgentState::Moving => "moving",
        AgentState::OnLink => "on_link",
        AgentState::Arrived => "arrived",
        AgentState::Unreachable => "unreachable",
        AgentState::OffMesh => "off_mesh",
        _ => "idle",
    }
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
        let shared =
            Given { radius, speed, acceleration, ..Given::default() }.over(jogger(context));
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
        Ok(Tracks { states: crowd.agents().map(|agent| name(agent.state())).collect(), tracks })
    }
}

impl Crowds {
    /// An agent's navmesh by name, and its id in that navmesh's crowd.
    fn member(&self, Whole(id): Whole<u32>) -> Result<(String, AgentId)> {
        self.members.get(&id).cloned().ok_or_else(|| {
            let message =
                format!("there is no agent {id} in the crowd; use the id that it was added with");
            Failure::of_kind(ErrorKind::NotFound, message)
        })
    }

    fn on(&mut self, nav: &Nav) -> &mut Crowd {
        self.by_navmesh.entry(nav.agent_name().into()).or_insert_with(|| new_crowd(nav))
    }
}

/// The navmesh that a lasting agent walks on, and its id in that navmesh's crowd.
fn find(context: &Context<'_>, id: Whole<u32>) -> Result<(Nav, AgentId)> {
    let (navmesh, id) = context.crowds.member(id)?;
    Ok((context.nav.for_agent(&navmesh)?, id))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddAgent {
    id: Whole<u32>,
    at: Point,
    radius: Option<Number>,
    height: Option<Number>,
    speed: Option<Number>,
    acceleration: Option<Number>,
    priority: Option<Whole<u8>>,
    avoidance: Option<bool>,
}

impl Operation for AddAgent {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let Self { id: Whole(id), at, radius, height, speed, acceleration, priority, avoidance } =
            self;
        if context.crowds.members.contains_key(&id) {
            let message = format!(
                "there is an agent {id} in the crowd already; remove it first, or choose another id"
            );
            return Err(Failure::of_kind(ErrorKind::Occupied, message));
        }
        let settings = Given { radius, height, speed, acceleration, priority, avoidance }
            .over(jogger(context));
        let at = context.query().nearest(at)?;
        let own = context.crowds.on(&context.nav).add(&context.nav, at, &settings)?;
        context.crowds.members.insert(id, (context.nav.agent_name().into(), own));
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RemoveAgent {
    id: Whole<u32>,
}

impl Operation for RemoveAgent {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let (nav, id) = find(context, self.id)?;
        context.crowds.on(&nav).remove(id)?;
        context.crowds.members.remove(&self.id.0);
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetTarget {
    id: Whole<u32>,
    to: Point,
}

impl Operation for SetTarget {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let (nav, id) = find(context, self.id)?;
        let settings = context.crowds.on(&nav).agent(id)?.settings().clone();
        let to = context.query_on(&nav).with_filter(settings.filter()).nearest(self.to)?;
        Ok(context.crowds.on(&nav).set_target(&nav, id, to).map(|()| Done {})?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetVelocity {
    id: Whole<u32>,
    velocity: Point,
}

impl Operation for SetVelocity {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let (nav, id) = find(context, self.id)?;
        Ok(context.crowds.on(&nav).set_velocity(id, self.velocity).map(|()| Done {})?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tick {
    dt: Option<Number>,
    steps: Option<Whole<u32>>,
}

#[derive(Serialize)]
pub(crate) struct Agents {
    agents: Vec<Agent>,
}

#[derive(Serialize)]
struct Agent {
    id: u32,
    at: [f32; 3],
    velocity: [f32; 3],
    state: &'static str,
}

impl Operation for Tick {
    type Reply = Agents;

    fn answer(self, context: &mut Context<'_>) -> Result<Agents> {
        let steps = self.steps.map_or(1, |steps| steps.0);
        // With no agent yet there is still a crowd, to refuse a bad `dt`.
        context.crowds.on(&context.nav);
        let crowds = &mut context.crowds.by_navmesh;
        // A limit can be met halfway, and a refused request changes nothing.
        let before = (steps > 1 || crowds.len() > 1).then(|| crowds.clone());
        let ticked = crowds.iter_mut().try_for_each(|(navmesh, crowd)| {
            run(crowd, &context.nav.for_agent(navmesh)?, self.dt, steps, |_| {})
        });
        ticked.inspect_err(|_| before.into_iter().for_each(|before| *crowds = before))?;
        let describe = |(&id, (navmesh, own)): (&u32, &(String, AgentId))| {
            let agent = crowds[navmesh].agent(*own)?;
            Ok(Agent {
                id,
                at: agent.position(),
                velocity: agent.velocity(),
                state: name(agent.state()),
            })
        };
        Ok(Agents { agents: context.crowds.members.iter().map(describe).collect::<Result<_>>()? })
    }
}
