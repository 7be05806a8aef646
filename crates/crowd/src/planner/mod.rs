//! Shares a tick's search budget among the agents that need a path.
//!
//! Each request first gets a few nodes, which is enough for most. The rest then take turns at a
//! search that may span ticks, so that one long search does not hold up every short one. Nodes that
//! are left over go to shortcuts. An agent whose goal another has just found a way to searches only
//! as far as that way.

mod shared;
mod stored;

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

use shared::SharedRoutes;
use walkable_detour::{
    Location, Method, NavMesh, Path, PathOptions, PathStatus, Search, SearchState, SlicedSearch,
};

use crate::agent::Target;
use crate::corridor::BarredPortals;
use crate::roster::Roster;
use crate::store::foreign;
use crate::{Agent, AgentId, Corridor, Result, Shortcuts};

/// The nodes that a new request gets at once.
const FIRST_TRY: usize = 64;
/// The nodes that a search for a shortcut gets.
const SHORTCUT: usize = 32;
/// The most shortcuts searched for in a tick. They are a nicety, and must stay cheap.
const MOST_SHORTCUTS: usize = 8;

#[derive(Clone, Copy)]
enum Queue {
    FirstTry,
    Long,
    Shortcut,
}

/// The long search that is under way.
#[derive(Clone, Serialize, Deserialize)]
struct Job {
    agent: AgentId,
    target: Target,
    /// From where the agent has walked to since, back to where the search began.
    trail: Corridor,
    /// Where that was, the tolls that the agent had then, and how far the search had got when it was
    /// stored. That is enough to make the search again.
    #[serde(with = "foreign")]
    from: Location,
    barred: BarredPortals,
    steps: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Planner {
    queues: [VecDeque<AgentId>; 3],
    job: Option<Job>,
    routes: SharedRoutes,
    #[serde(skip, default = "best_search")]
    long_search: SlicedSearch,
    #[serde(skip, default = "best_search")]
    short_search: SlicedSearch,
    #[serde(skip)]
    shortcuts: Shortcuts,
    #[serde(skip)]
    path: Path,
    /// Memory for searches that are not the planner's own.
    #[serde(skip)]
    pub(crate) spare: (Search, Path),
}

fn best_search() -> SlicedSearch {
    SlicedSearch::by(Method::Best)
}

impl Default for Planner {
    fn default() -> Self {
        Self {
            queues: Default::default(),
            job: None,
            routes: SharedRoutes::default(),
            long_search: best_search(),
            short_search: best_search(),
            shortcuts: Shortcuts::default(),
            path: Path::default(),
            spare: Default::default(),
        }
    }
}

impl Planner {
    /// Takes note of what an agent has come to need.
    pub(crate) fn hear(&mut self, agent: &mut Agent) {
        if std::mem::take(&mut agent.request.is_new) {
            self.enqueue(Queue::FirstTry, agent);
        }
        if std::mem::take(&mut agent.request.wants_shortcut) {
            self.enqueue(Queue::Shortcut, agent);
        }
    }

    /// Drops the search for an agent.
    pub(crate) fn forget(&mut self, id: AgentId) {
        self.job.take_if(|job| job.agent == id);
    }

    /// Drops the routes that agents share, as a navmesh has changed, or a filter its mind.
    pub(crate) fn forget_routes(&mut self) {
        self.routes.clear();
    }

    /// Takes note that a navmesh has changed. The long search keeps its progress if that is elsewhere.
    pub(crate) fn catch_up(&mut self, navmesh: usize, mesh: &NavMesh, roster: &mut Roster) {
        self.forget_routes();
        let agent = self.job.as_ref().and_then(|job| roster.find_mut(job.agent));
        if let Some(agent) = agent.filter(|agent| agent.navmesh() == navmesh) {
            let before = self.long_search.kept();
            // If it has lost an end, it says so again when its turn comes.
            let has_ends = self.long_search.advance(mesh, agent.settings().filter(), 0).is_ok();
            if !has_ends || self.long_search.kept() < before {
                agent.request.setbacks = agent.request.setbacks.saturating_add(1);
            }
        }
    }

    /// Spends up to `budget` nodes, or more on a search that keeps being undone. Returns how many that was.
    pub(crate) fn run(&mut self, meshes: &[&NavMesh], roster: &mut Roster, budget: usize) -> usize {
        // Neither kind of request can starve the other.
        let mut spent = self.run_long(meshes, roster, budget.div_ceil(2));
        while spent < budget
            && let Some(agent) = self.next(Queue::FirstTry, roster)
        {
            spent += self
                .try_first(meshes[agent.navmesh()], agent, FIRST_TRY.min(budget - spent))
                .max(1);
        }
        spent += self.run_long(meshes, roster, budget.saturating_sub(spent));
        for _ in 0..MOST_SHORTCUTS {
            if budget.saturating_sub(spent) >= SHORTCUT
                && let Some(agent) = self.next(Queue::Shortcut, roster)
            {
                agent.search_for_shortcut(meshes[agent.navmesh()], SHORTCUT, &mut self.shortcuts);
                spent += self.shortcuts.expanded();
            }
        }
        spent
    }

    fn enqueue(&mut self, queue: Queue, agent: &mut Agent) {
        if !std::mem::replace(&mut agent.request.is_queued[queue as usize], true) {
            self.queues[queue as usize].push_back(agent.id());
        }
    }

    /// The next agent in a queue that is still there and still wants what it queued for.
    fn next<'a>(&mut self, queue: Queue, roster: &'a mut Roster) -> Option<&'a mut Agent> {
        let place =
            std::iter::from_fn(|| self.queues[queue as usize].pop_front()).find_map(|id| {
                let place = roster.find(id)?;
                let request = &mut roster.agents[place].request;
                request.is_queued[queue as usize] = false;
                (request.is_open != matches!(queue, Queue::Shortcut)).then_some(place)
            })?;
        Some(&mut roster.agents[place])
    }

    fn try_first(&mut self, mesh: &NavMesh, agent: &mut Agent, budget: usize) -> usize {
        if let Some(spent) = self.join(mesh, agent, budget) {
            if agent.request.is_open {
                self.enqueue(Queue::Long, agent);
            }
            return spent;
        }
        let Some(mut job) = begin(&mut self.short_search, mesh, agent) else { return 0 };
        let search = &mut self.short_search;
        let progress = search.advance(mesh, agent.settings().filter(), budget);
        let status = job.extend(search, mesh, agent, &mut self.path);
        match (progress, status) {
            (Ok(SearchState::Done), Ok(status)) => {
                agent.adopt(mesh, &mut job.trail, job.target, status == PathStatus::Complete);
            }
            (Ok(SearchState::Searching), Ok(_)) => {
                agent.adopt_for_now(&mut job.trail);
                self.enqueue(Queue::Long, agent);
            }
            _ => agent.give_up(),
        }
        self.short_search.expanded()
    }

    /// If a shared route is near, tries to put the agent on it, and returns the nodes spent.
    fn join(&mut self, mesh: &NavMesh, agent: &mut Agent, budget: usize) -> Option<usize> {
        let target = agent.seeking()?;
        let junction = self.routes.junction(mesh, agent, target.location)?;
        let search = &mut self.short_search;
        start(search, mesh, agent, agent.barred(), [agent.corridor().start(), junction.at]).ok()?;
        search.advance(mesh, agent.settings().filter(), budget).ok()?;
        let is_joined = search.finish(mesh, agent.settings().filter(), &mut self.path)
            == Ok(PathStatus::Complete)
            && self.path.length() <= junction.within;
        if is_joined && let Ok(mut corridor) = Corridor::from_path(&self.path) {
            corridor.join(junction.route, junction.index, target.location);
            agent.adopt(mesh, &mut corridor, target, true);
        }
        Some(search.expanded())
    }

    fn run_long(&mut self, meshes: &[&NavMesh], roster: &mut Roster, budget: usize) -> usize {
        let mut spent = 0;
        while spent < budget {
            let Some(job) = self.job.take() else {
                let Some(agent) = self.next(Queue::Long, roster) else { break };
                let mesh = meshes[agent.navmesh()];
                spent +=
                    self.join(mesh, agent, FIRST_TRY.min(budget - spent)).map_or(0, |it| it.max(1));
                if agent.request.is_open {
                    self.job = begin(&mut self.long_search, mesh, agent);
                }
                continue;
            };
            let before = self.long_search.expanded();
            if let Some(agent) = roster.find_mut(job.agent).filter(|agent| agent.request.is_open) {
                self.carry_on(meshes[agent.navmesh()], agent, job, budget - spent);
            }
            spent += self.long_search.expanded().saturating_sub(before).max(1);
        }
        spent
    }

    /// Advances a long search, and keeps it unless it has ended or is of no more use.
    fn carry_on(&mut self, mesh: &NavMesh, agent: &mut Agent, mut job: Job, budget: usize) {
        // Else a search that takes longer than the time between changes would never end, and hold up all others.
        let doublings = agent.request.setbacks.saturating_sub(1).min(24);
        let budget = budget.saturating_mul(1 << doublings);
        let filter = agent.settings().filter();
        // A target on the run does not restart the search, or a long one would never end.
        let is_of_use = agent.target().is_some_and(|now| agent.is_same_way(job.target.point, now))
            && job.trail.follow(mesh, agent.corridor().start(), filter)
            && job.trail.is_valid(mesh, filter);
        match is_of_use.then(|| self.long_search.advance(mesh, agent.settings().filter(), budget)) {
            Some(Ok(SearchState::Searching)) => return self.job = Some(job),
            Some(Ok(SearchState::Done)) => {
                agent.request.setbacks = 0;
                match job.extend(&mut self.long_search, mesh, agent, &mut self.path) {
                    Ok(PathStatus::Complete) => {
                        self.routes.add(agent, &job.trail);
                        agent.adopt(mesh, &mut job.trail, job.target, true);
                    }
                    Ok(_) => agent.adopt(mesh, &mut job.trail, job.target, false),
                    Err(_) => agent.give_up(),
                }
            }
            // Unless its ends have gone, it is a cost that the search refuses, and will again.
            Some(Err(_)) if mesh.polygon(job.target.location.polygon()).is_ok() => agent.give_up(),
            Some(Err(_)) | None => {}
        }
        if agent.request.is_open {
            self.enqueue(Queue::Long, agent);
        }
    }
}

/// Starts a search with a toll on the portals that an agent has barred.
fn start(
    search: &mut SlicedSearch,
    mesh: &NavMesh,
    agent: &Agent,
    barred: &BarredPortals,
    [from, to]: [Location; 2],
) -> Result<()> {
    search.start(mesh, from, to, PathOptions::new())?;
    for ([from, to], toll) in barred.tolls(agent.settings().radius()) {
        search.add_toll(from, to, toll)?;
    }
    Ok(())
}

/// Starts a search for an agent, which gives up if either end has no ground.
fn begin(search: &mut SlicedSearch, mesh: &NavMesh, agent: &mut Agent) -> Option<Job> {
    let (from, target, barred) =
        (agent.corridor().start(), agent.seeking()?, agent.barred().clone());
    if start(search, mesh, agent, &barred, [from, target.location]).is_err() {
        agent.give_up();
        return None;
    }
    Some(Job { agent: agent.id(), target, trail: Corridor::new(from), from, barred, steps: 0 })
}

impl Job {
    /// Adds the best path so far to the trail.
    fn extend(
        &mut self,
        search: &mut SlicedSearch,
        mesh: &NavMesh,
        agent: &Agent,
        path: &mut Path,
    ) -> Result<PathStatus> {
        let status = search.finish(mesh, agent.settings().filter(), path)?;
        self.trail.append(path)?;
        Ok(status)
    }
}
