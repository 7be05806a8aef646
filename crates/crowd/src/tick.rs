//! Moves every agent once, on as many threads as there are.

use smallvec::SmallVec;
use walkable_detour::NavMesh;

use crate::agent::Scratch;
use crate::avoid::{Body, Grid, Scene};
use crate::links::LinkTraffic;
use crate::planner::Planner;
use crate::roster::Roster;
use crate::{Agent, Event, EventKind, LinkCrossing};

/// How many agents make a job for a thread.
#[cfg(feature = "parallel")]
const BATCH: usize = 128;

/// How many steps pass before the agents are sorted again.
const SORT_EVERY: u32 = 64;

/// What an agent's step left for the part of the tick that runs in order.
#[derive(Clone, Copy)]
struct Notice {
    agent: usize,
    link: Option<LinkCrossing>,
}

/// The memory of a step.
#[derive(Clone, Default)]
pub(crate) struct Stepper {
    /// One for each agent, in the same order.
    pub(crate) bodies: Vec<Body>,
    next_bodies: Vec<Body>,
    grid: Grid,
    pub(crate) links: LinkTraffic,
    pub(crate) events: Vec<Event>,
    pub(crate) clock: u32,
}

impl Stepper {
    /// Puts agents that share a polygon or a tile side by side in memory. In a large crowd, each
    /// then finds its ground and its neighbors in the cache.
    fn sort(&mut self, meshes: &[&NavMesh], roster: &mut Roster) {
        roster.sort_by_key(|agent| {
            // By place first: references alone would make the order depend on how tiles arrived.
            let id = agent.location().polygon();
            let tile = meshes[agent.navmesh()].polygon(id).ok().and_then(|polygon| polygon.tile());
            tile.map(|tile| (tile.coord(), agent.navmesh(), id))
        });
        self.bodies.clear();
        self.bodies.extend(roster.agents.iter().map(Agent::body));
    }

    pub(crate) fn step(
        &mut self,
        meshes: &[&NavMesh],
        roster: &mut Roster,
        planner: &mut Planner,
        dt: f32,
    ) {
        if self.clock.is_multiple_of(SORT_EVERY) {
            self.sort(meshes, roster);
        }
        let agents = &mut roster.agents;
        self.grid.fill(&self.bodies);
        self.clock = self.clock.wrapping_add(1);
        let mut next_bodies = std::mem::take(&mut self.next_bodies);
        next_bodies.resize(agents.len(), Body::default());
        let Self { bodies, grid, links, clock, .. } = &*self;
        let scenes =
            meshes.iter().map(|mesh| Scene { mesh, bodies, grid, links, dt, clock: *clock });
        let scenes = SmallVec::<[_; 4]>::from_iter(scenes);
        let notices = step_all(&scenes, agents, &mut next_bodies);
        drop(scenes);
        self.next_bodies = std::mem::replace(&mut self.bodies, next_bodies);

        self.links.clear();
        for agent in notices.iter().map(|notice| &agents[notice.agent]) {
            if let Some(link) = agent.link() {
                self.links.add(agent, link);
            }
        }
        for Notice { agent: index, link } in notices {
            let agent = &mut agents[index];
            if let Some(link) = link.filter(|&link| self.links.has_room(agent, link)) {
                self.links.add(agent, link);
                agent.enter_link(link);
                self.bodies[index] = agent.body();
            }
            planner.hear(agent);
            agent.report(&mut self.events);
            if let Some(other) = agent.struck.take() {
                let other = Some(agents[other as usize].id());
                self.events
                    .push(Event { other, ..Event::new(agents[index].id(), EventKind::Collided) });
            }
        }
    }
}

/// There is a scene for each navmesh.
fn step_all(scenes: &[Scene<'_>], agents: &mut [Agent], bodies: &mut [Body]) -> Vec<Notice> {
    #[cfg(feature = "parallel")]
    if agents.len() > BATCH && walkable_threads::count() > 1 {
        use rayon::prelude::*;
        let batches = agents.par_chunks_mut(BATCH).zip(bodies.par_chunks_mut(BATCH)).enumerate();
        let step = |scratch: &mut Scratch, (batch, (agents, bodies))| {
            step_batch(scenes, batch * BATCH, agents, bodies, scratch)
        };
        return walkable_threads::install(|| {
            batches.map_init(Scratch::default, step).flatten_iter().collect()
        });
    }
    step_batch(scenes, 0, agents, bodies, &mut Scratch::default())
}

fn step_batch(
    scenes: &[Scene<'_>],
    first: usize,
    agents: &mut [Agent],
    bodies: &mut [Body],
    scratch: &mut Scratch,
) -> Vec<Notice> {
    let mut notices = Vec::new();
    for ((agent, body), index) in agents.iter_mut().zip(bodies).zip(first..) {
        let link = agent.step(scenes[agent.navmesh()], index as u32, scratch);
        *body = agent.body();
        let needs_planner = agent.request.is_new || agent.request.wants_shortcut;
        if link.is_some() || agent.link().is_some() || needs_planner || agent.has_news() {
            notices.push(Notice { agent: index, link });
        }
    }
    notices
}

/// Changes every agent, each by itself.
pub(crate) fn for_each(agents: &mut [Agent], change: impl Fn(&mut Agent) + Send + Sync) {
    #[cfg(feature = "parallel")]
    if agents.len() > BATCH {
        use rayon::prelude::*;
        return walkable_threads::install(|| {
            agents.par_iter_mut().with_min_len(BATCH).for_each(change)
        });
    }
    agents.iter_mut().for_each(change);
}
