//! A crowd whose agents are known by the user's ids, and the request that walks one of its own at once.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use serde::{Deserialize, Serialize};
use walkable::{AgentId, Crowd, ErrorKind, Nav, Result, Within};

use crate::context::{Context, Operation, bad_request, check_size};
use crate::fields::{Number, Point, Whole};
use crate::options::{AgentOptions, Options};

/// The points in an answer, which keeps it within memory.
const MAX_POINTS: u64 = 2_000_000;
/// The moves of one request, which keeps it within seconds. A long `dt` takes several for a step.
const MAX_MOVES: u64 = 10_000_000;
/// Nobody waits for these ticks, so most agents get their paths in the first.
const SEARCH_BUDGET: usize = 100_000;
/// What the searches of one request may take. It runs out only on thousands of goals that cannot be
/// reached, in a large level.
const MAX_NODES: u64 = 200_000_000;
const DEFAULT_DT: f32 = 0.05;

/// A crowd that requests and a language's own calls both drive.
#[derive(Clone)]
pub struct SharedCrowd(Arc<RwLock<Crowd>>);

impl SharedCrowd {
    /// The first handle to it.
    pub fn new(crowd: Crowd) -> Self {
        Self(Arc::new(RwLock::new(crowd)))
    }

    /// To look at.
    pub fn read(&self) -> RwLockReadGuard<'_, Crowd> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// To change.
    pub fn write(&self) -> RwLockWriteGuard<'_, Crowd> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The crowd that requests start with.
pub(crate) fn new_crowd(nav: &Nav) -> Crowd {
    nav.crowd().with_search_budget(SEARCH_BUDGET)
}

/// An agent's id in requests: its tag, if that has 32 bits and finds it, or else its own id, which has more.
pub(crate) fn number_of(crowd: &Crowd, id: AgentId) -> u64 {
    let tag = crowd.agent(id).ok().and_then(|agent| agent.settings().tag());
    tag.filter(|&tag| u32::try_from(tag).is_ok() && crowd.tagged(tag) == Some(id))
        .unwrap_or(id.into())
}

pub(crate) struct NumberedCrowd<'a> {
    pub(crate) crowd: &'a mut Crowd,
}

impl NumberedCrowd<'_> {
    /// Every agent, in order of its id in requests.
    pub(crate) fn members(&self) -> Vec<(u64, AgentId)> {
        let mut members =
            Vec::from_iter(self.crowd.agents().map(|it| (number_of(self.crowd, it.id()), it.id())));
        members.sort_unstable();
        members
    }

    pub(crate) fn member(&self, Whole(id): Whole<u64>) -> Result<AgentId> {
        let own = || self.crowd.agent(id.into()).ok().map(|agent| agent.id());
        let found = if u32::try_from(id).is_ok() { self.crowd.tagged(id) } else { own() };
        found.ok_or_else(|| {
            ErrorKind::NotFound.because(format_args!(
                "there is no agent {id} in the crowd; use the id that it was added with"
            ))
        })
    }

    pub(crate) fn add(
        &mut self,
        nav: &Nav,
        id: u64,
        at: Point,
        agent: AgentOptions,
        options: &Options,
    ) -> Result<AgentId> {
        if u32::try_from(id).is_err() {
            return Err(bad_request(format_args!(
                "`id`: a new agent's cannot be {id}; give one up to {}",
                u32::MAX
            )));
        }
        if self.crowd.tagged(id).is_some() {
            return Err(ErrorKind::Occupied.because(format_args!(
                "there is an agent {id} in the crowd already; remove it first, or choose another id"
            )));
        }
        AgentOptions { tag: Some(id), ..agent }.add(self.crowd, nav, at.0, options)
    }

    /// The point is placed with the extents of `options`, and the agent's own navmesh and filter.
    pub(crate) fn set_target(
        &mut self,
        nav: &Nav,
        id: AgentId,
        Within(to, distance): Within<Point>,
        options: &Options,
    ) -> Result<()> {
        let agent = self.crowd.agent(id)?;
        let nav = nav.for_agent(agent.nav().agent_name())?;
        let to = options.on(&nav).with_filter(agent.settings().filter()).nearest(to)?;
        self.crowd.set_target(&nav, id, Within(to, distance))
    }

    /// Ticks within the limits of one request, and shows the crowd to `observe` after each step.
    pub(crate) fn run(
        &mut self,
        nav: &Nav,
        dt: Option<Number>,
        steps: u32,
        mut observe: impl FnMut(&Crowd),
    ) -> Result<()> {
        let crowd = &mut *self.crowd;
        let dt = dt.map_or(DEFAULT_DT, Number::get);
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
        let Context { nav, options, .. } = context;
        let mut own = NumberedCrowd { crowd: &mut new_crowd(nav) };
        for (trip, id) in agents.iter().zip(0..) {
            let agent = AgentOptions {
                radius: trip.radius.or(radius).map(Number::get),
                speed: trip.speed.or(speed).map(Number::get),
                acceleration: trip.acceleration.or(acceleration).map(Number::get),
                priority: trip.priority.map(Whole::get),
                ..AgentOptions::default()
            };
            let id = own.add(nav, id, trip.from, agent, options)?;
            own.set_target(nav, id, Within(trip.to, 0.0), options)?;
        }
        let mut tracks = vec![Vec::new(); agents.len()];
        own.run(nav, dt, steps, |crowd| {
            tracks.iter_mut().zip(crowd.agents()).for_each(|(track, it)| track.push(it.position()));
        })?;
        Ok(Tracks {
            states: own.crowd.agents().map(|agent| agent.state().name()).collect(),
            tracks,
        })
    }
}
