//! Moves every agent once, on as many threads as there are.

use std::collections::BTreeSet;

use walkable_detour::NavMesh;

use crate::agent::Scratch;
use crate::avoid::{Body, Grid, Scene};
use crate::planner::Planner;
use crate::roster::Roster;
use crate::{Agent, LinkCrossing, LinkMode};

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
    clock: u32,
}

impl Stepper {
    /// Puts agents that share a polygon or a tile side by side in memory. In a large crowd, each
    /// then finds its ground and its neighbors in the cache.
    fn sort(&mut self, mesh: &NavMesh, roster: &mut Roster) {
        roster.sort_by_key(|agent| {
            // By place first: references alone would make the order depend on how tiles arrived.
            let id = agent.location().polygon();
            let tile = mesh.polygon(id).ok().and_then(|polygon| polygon.tile());
            tile.map(|tile| (tile.coord(), id))
        });
        self.bodies.clear();
        self.bodies.extend(roster.agents.iter().map(Agent::body));
    }

    pub(crate) fn step(
        &mut self,
        mesh: &NavMesh,
        roster: &mut Roster,
        planner: &mut Planner,
        dt: f32,
    ) {
        if self.clock.is_multiple_of(SORT_EVERY) {
            self.sort(mesh, roster);
        }
        let agents = &mut roster.agents;
        self.grid.fill(&self.bodies);
        self.clock = self.clock.wrapping_add(1);
        self.next_bodies.resize(agents.len(), Body::default());
        let scene = Scene { mesh, bodies: &self.bodies, grid: &self.grid, dt, clock: self.clock };
        let notices = step_all(scene, agents, &mut self.next_bodies);
        std::mem::swap(&mut self.bodies, &mut self.next_bodies);

        // Each link that is being crossed, with the polygon that it is being crossed to.
        let mut in_use: BTreeSet<_> = notices
            .iter()
            .filter_map(|notice| agents[notice.agent].link())
            .map(|link| (link.polygon(), link.to().polygon()))
            .collect();
        for Notice { agent: index, link } in notices {
            let agent = &mut agents[index];
            planner.hear(agent);
            let Some(link) = link else { continue };
            // Two that met halfway would have to pass through each other.
            let is_manual = agent.settings().link_mode() == LinkMode::Manual;
            if is_manual || !in_use.contains(&(link.polygon(), link.from().polygon())) {
                in_use.insert((link.polygon(), link.to().polygon()));
                agent.enter_link(link);
                self.bodies[index] = agent.body();
            }
        }
    }
}

fn step_all(scene: Scene<'_>, agents: &mut [Agent], bodies: &mut [Body]) -> Vec<Notice> {
    #[cfg(feature = "parallel")]
    if agents.len() > BATCH && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let batches = agents.par_chunks_mut(BATCH).zip(bodies.par_chunks_mut(BATCH)).enumerate();
        let step = |scratch: &mut Scratch, (batch, (agents, bodies))| {
            step_batch(scene, batch * BATCH, agents, bodies, scratch)
        };
        return batches.map_init(Scratch::default, step).flatten_iter().collect();
    }
    step_batch(scene, 0, agents, bodies, &mut Scratch::default())
}

fn step_batch(
    scene: Scene<'_>,
    first: usize,
    agents: &mut [Agent],
    bodies: &mut [Body],
    scratch: &mut Scratch,
) -> Vec<Notice> {
    let mut notices = Vec::new();
    for ((agent, body), index) in agents.iter_mut().zip(bodies).zip(first..) {
        let link = agent.step(scene, index as u32, scratch);
        *body = agent.body();
        let is_crossing = body.is_solid && agent.link().is_some();
        if link.is_some() || is_crossing || agent.request.is_new || agent.request.wants_shortcut {
            notices.push(Notice { agent: index, link });
        }
    }
    notices
}

/// Makes every agent fit a navmesh that has changed.
pub(crate) fn catch_up(mesh: &NavMesh, agents: &mut [Agent]) {
    #[cfg(feature = "parallel")]
    if agents.len() > BATCH {
        use rayon::prelude::*;
        return agents.par_iter_mut().with_min_len(BATCH).for_each(|agent| agent.catch_up(mesh));
    }
    agents.iter_mut().for_each(|agent| agent.catch_up(mesh));
}
