//! The crowd, and everything that a game can ask of it.

mod bytes;
mod watch;

use std::fmt;
use std::ops::RangeInclusive;

use walkable_detour::{Location, NavMesh, TileCoord};
use watch::Sight;

use crate::agent::{Target, Task};
use crate::check::{POSITIVE, check_location, check_range, check_vector};
use crate::plane::flat;
use crate::planner::Planner;
use crate::roster::Roster;
use crate::tick::{self, Stepper};
use crate::{Agent, AgentId, AgentSettings, Error, Event, NavMeshes, Quarry, Result, Within};

/// The search nodes that a tick may spend unless told otherwise.
const SEARCH_BUDGET: usize = 4096;
/// The longest step, in radii, that agents steer well with.
const LONGEST_STEP: f32 = 1.5;
/// The most steps that a tick is cut into.
const MOST_STEPS: f32 = 64.0;
/// An agent that covers its radius in fewer seconds takes longer strides, so that it does not slow all the others down.
const SHORTEST_TIME: f32 = 0.01;

/// Agents that find their own ways and keep out of each other's.
///
/// It borrows nothing. Give each call the navmesh as it is now, and agents plan again where it has
/// changed. The same calls give the same bits, on any number of threads, and a clone carries on
/// exactly as the original does. See the [crate's documentation](crate) for an example.
#[derive(Clone)]
#[doc(alias = "dtCrowd")]
pub struct Crowd {
    roster: Roster,
    planner: Planner,
    stepper: Stepper,
    search_budget: usize,
    searched: usize,
    /// Each navmesh that has had an agent, in the state that its agents fit.
    meshes: Vec<Option<NavMesh>>,
    /// Whether an agent may be following another, or keeping its range.
    has_watchers: bool,
    /// The shortest and the longest time scale of the agents that can move, unless they have changed since.
    time_scales: Option<[f32; 2]>,
}

impl Crowd {
    /// A crowd with no agents. It holds any number.
    #[doc(alias = "init")]
    pub fn new() -> Self {
        Self {
            roster: Roster::default(),
            planner: Planner::default(),
            stepper: Stepper::default(),
            search_budget: SEARCH_BUDGET,
            searched: 0,
            meshes: Vec::new(),
            has_watchers: false,
            time_scales: None,
        }
    }

    /// Sets [`Self::search_budget`].
    #[must_use]
    pub fn with_search_budget(mut self, nodes: usize) -> Self {
        self.set_search_budget(nodes);
        self
    }

    /// Sets [`Self::search_budget`]. At 0 no path is searched for.
    pub fn set_search_budget(&mut self, nodes: usize) {
        self.search_budget = nodes;
    }

    /// How many nodes the path searches of one tick may expand between them; by default 4,096.
    /// A search that changes keep undoing may go over it, so that it ends.
    pub fn search_budget(&self) -> usize {
        self.search_budget
    }

    /// How much of that budget the last tick spent.
    pub fn searched(&self) -> usize {
        self.searched
    }

    /// Adds an idle agent. If it overlaps others, they move apart.
    ///
    /// # Errors
    /// If a setting is out of range, or the location is stale, not finite or on a link.
    #[doc(alias = "addAgent")]
    pub fn add(
        &mut self,
        mesh: &NavMesh,
        at: Location,
        settings: &AgentSettings,
    ) -> Result<AgentId> {
        let navmesh = usize::from(settings.navmesh());
        settings.check()?;
        let at = check_location("the agent's position", mesh, at)?;
        self.catch_up(settings.navmesh(), mesh, |_| true);
        let id = self.roster.insert(|id| Agent::new(id, navmesh, at, settings.clone()));
        self.stepper.bodies.extend(self.roster.agents.last().map(Agent::body));
        self.time_scales = None;
        Ok(id)
    }

    /// Removes an agent. Those that follow it stop on the next tick.
    ///
    /// # Errors
    /// If there is no such agent.
    #[doc(alias = "removeAgent")]
    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        let place = self.roster.place(id)?;
        self.roster.swap_remove(place);
        self.stepper.bodies.swap_remove(place);
        self.time_scales = None;
        Ok(())
    }

    /// An agent.
    ///
    /// # Errors
    /// If there is no such agent.
    #[doc(alias = "getAgent")]
    pub fn agent(&self, id: AgentId) -> Result<&Agent> {
        Ok(&self.roster.agents[self.roster.place(id)?])
    }

    /// Every agent, in the order in which they were added until one is removed.
    #[doc(alias = "getActiveAgents")]
    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.roster.iter()
    }

    /// How many agents there are.
    #[doc(alias = "getAgentCount")]
    pub fn len(&self) -> usize {
        self.roster.agents.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.roster.agents.is_empty()
    }

    /// Sends an agent to a target, or to [`Within`] a distance of one. Call it on every tick to chase
    /// one that moves.
    ///
    /// # Errors
    /// If there is no such agent, the location is stale, not finite or on a link, or the distance is
    /// negative or not finite.
    #[doc(alias = "requestMoveTarget")]
    pub fn set_target(
        &mut self,
        mesh: &NavMesh,
        id: AgentId,
        target: impl Into<Within<Location>>,
    ) -> Result<()> {
        let Within(target, stop_distance) = target.into();
        check_stop_distance(stop_distance)?;
        let location = self.accept("the target", mesh, id, target)?;
        let target = Target { point: location.point(), location, stop_distance, agent: None };
        self.order(id, |agent| agent.seek(mesh, target))
    }

    /// Has an agent chase another until their centers are `stop_distance` apart, or they touch, and
    /// again whenever that one moves off. It never pushes the one that it follows.
    ///
    /// # Errors
    /// If either agent is not there, they are the same, or the distance is negative or not finite.
    pub fn follow(
        &mut self,
        mesh: &NavMesh,
        id: AgentId,
        other: AgentId,
        stop_distance: f32,
    ) -> Result<()> {
        check_stop_distance(stop_distance)?;
        self.check_other(id, other)?;
        self.notice(mesh, id)?;
        let [own, followed] = [self.agent(id)?, self.agent(other)?];
        let stop_distance =
            stop_distance.max(own.settings().radius() + followed.settings().radius());
        let point = followed.corridor().start().point();
        let ground = mesh.snap(point, own.settings().filter());
        let location = ground.unwrap_or(own.corridor().start());
        self.has_watchers = true;
        let target = Target { point, location, stop_distance, agent: Some(other) };
        self.order(id, |agent| agent.seek(mesh, target))
    }

    /// Has an agent stay between two distances of another agent or a point, and [in sight](NavMeshes::sees) of it, as
    /// an archer does. It has [arrived](crate::AgentState::Arrived) while that holds, and goes to the nearest free place where it
    /// does when the target comes too near, leaves, or hides. If there is none, that is [unreachable](crate::AgentState::Unreachable).
    ///
    /// # Errors
    /// If either agent is not there, they are the same, or a number is negative, not finite or out of order.
    pub fn keep_range(
        &mut self,
        id: AgentId,
        target: impl Into<Quarry>,
        range: RangeInclusive<f32>,
    ) -> Result<()> {
        let (quarry, (least, most)) = (target.into(), range.into_inner());
        check_range("the least distance", least, 0.0..=*POSITIVE.end())?;
        check_range("the greatest distance", most, least.next_up()..=*POSITIVE.end())?;
        match quarry {
            Quarry::Agent(other) => self.check_other(id, other)?,
            Quarry::Point(point) => check_vector("the target", point)?,
        }
        self.has_watchers = true;
        self.change(id, |agent| agent.take_stance(quarry, [least, most]))
    }

    /// Moves an agent by the `x` and `z` of a displacement over the next `seconds`, as a blow does.
    /// It slides along walls and other agents, and then goes on with its order. Pushes add up. An
    /// agent on a link, or with a speed of 0, is not moved.
    ///
    /// # Errors
    /// If there is no such agent, or a number is out of range.
    pub fn push(&mut self, id: AgentId, by: impl Into<[f32; 3]>, seconds: f32) -> Result<()> {
        let by = by.into();
        check_vector("the push", by)?;
        check_range("the push's length", flat(by).length(), 0.0..=*POSITIVE.end())?;
        check_range("the push's duration", seconds, 0.0..=*POSITIVE.end())?;
        self.change(id, |agent| agent.push(flat(by), seconds))
    }

    /// Sets how many agents may be on the placed links with this id at once, such as 1 for a ladder;
    /// `None`, as at first, is any number. The rest queue. At 0 all do, as for a lift that is away.
    pub fn set_link_capacity(&mut self, link: u32, capacity: Option<usize>) {
        let capacities = &mut self.stepper.links.capacities;
        match capacity {
            Some(capacity) => capacities.insert(link, capacity as u64),
            None => capacities.remove(&link),
        };
    }

    /// What happened in the last tick, in order. With these a game need not look at every agent.
    pub fn events(&self) -> &[Event] {
        &self.stepper.events
    }

    /// Has an agent walk at the `x` and `z` of a velocity, up to its speed, as a player does. It
    /// slides along walls, and agents of no higher priority make way for it.
    ///
    /// # Errors
    /// If there is no such agent, or the velocity is not finite.
    #[doc(alias = "requestMoveVelocity")]
    pub fn set_velocity(&mut self, id: AgentId, velocity: impl Into<[f32; 3]>) -> Result<()> {
        let velocity = velocity.into();
        check_vector("the velocity", velocity)?;
        self.order(id, |agent| agent.command(Task::Drive(flat(velocity))))
    }

    /// Takes away an agent's target or velocity. It brakes, or first finishes its link.
    ///
    /// # Errors
    /// If there is no such agent.
    #[doc(alias = "resetMoveTarget")]
    pub fn stop(&mut self, id: AgentId) -> Result<()> {
        self.order(id, |agent| agent.command(Task::Stand))
    }

    /// Puts an agent somewhere else, at rest and off any link. It keeps its target or velocity.
    ///
    /// # Errors
    /// As [`Crowd::set_target`].
    pub fn teleport(&mut self, mesh: &NavMesh, id: AgentId, to: Location) -> Result<()> {
        let to = self.accept("the agent's position", mesh, id, to)?;
        self.planner.forget(id);
        self.change(id, |agent| agent.teleport(to))
    }

    /// Slides an agent at once by the level part of a displacement. It keeps its velocity and its route.
    /// Use it to keep an agent with a body that your physics moves. One on a link stays where it is.
    ///
    /// # Errors
    /// If there is no such agent, or the displacement is not finite.
    pub fn shift(&mut self, mesh: &NavMesh, id: AgentId, by: impl Into<[f32; 3]>) -> Result<()> {
        let by = by.into();
        check_vector("the displacement", by)?;
        self.notice(mesh, id)?;
        self.change(id, |agent| agent.shift(mesh, flat(by)))
    }

    /// Puts an agent on the navmesh of another [number](AgentSettings::with_navmesh), as when it has grown.
    /// `mesh` is that one. If it has no ground there, the agent goes over that of `before` to the nearest.
    ///
    /// # Errors
    /// If there is no such agent.
    pub fn move_to_navmesh(
        &mut self,
        before: &NavMesh,
        mesh: &NavMesh,
        id: AgentId,
        navmesh: u8,
    ) -> Result<()> {
        self.agent(id)?;
        self.catch_up(navmesh, mesh, |_| true);
        self.planner.forget(id);
        self.change(id, |agent| agent.move_to_navmesh(navmesh.into(), before, mesh))
    }

    /// Makes the agents on the navmesh of a number fit its latest state. Every call that takes a navmesh does this.
    ///
    /// An agent whose tile has gone waits for it if that `is_unloaded`, as those calls assume. Otherwise
    /// an obstacle covers all of the tile, and the agent is put beside that.
    pub fn catch_up(
        &mut self,
        navmesh: u8,
        mesh: &NavMesh,
        is_unloaded: impl Fn(TileCoord) -> bool + Sync,
    ) {
        let navmesh = usize::from(navmesh);
        self.meshes.resize(self.meshes.len().max(navmesh + 1), None);
        if self.meshes[navmesh].as_ref().is_some_and(|it| it.revision() == mesh.revision()) {
            return;
        }
        let before = self.meshes[navmesh].replace(mesh.clone());
        tick::for_each(&mut self.roster.agents, |agent| {
            if agent.navmesh() == navmesh {
                agent.keep_ground(before.as_ref().unwrap_or(mesh), mesh, &is_unloaded);
                agent.catch_up(mesh);
            }
        });
        for (agent, body) in self.roster.agents.iter_mut().zip(&mut self.stepper.bodies) {
            self.planner.hear(agent);
            *body = agent.body();
        }
        self.planner.catch_up(navmesh, mesh, &mut self.roster);
    }

    /// Gives an agent other settings. With another filter, it plans again.
    ///
    /// # Errors
    /// If there is no such agent, or a setting is out of range.
    #[doc(alias = "updateAgentParameters")]
    pub fn set_settings(&mut self, id: AgentId, settings: &AgentSettings) -> Result<()> {
        settings.check()?;
        if !self.agent(id)?.settings().shares_filter_with(settings) {
            self.replan(id)?;
        }
        self.time_scales = None;
        self.change(id, |agent| agent.set_settings(settings.clone()))
    }

    /// Has an agent search for its path again: after its filter has changed its mind, or to take a
    /// way that has opened far off. A way that closes is noticed without this.
    ///
    /// # Errors
    /// If there is no such agent.
    pub fn replan(&mut self, id: AgentId) -> Result<()> {
        self.planner.forget(id);
        self.planner.forget_routes();
        self.change(id, Agent::ask_for_path)
    }

    /// Puts an agent down at the far end of the link that it is on, and lets it carry on.
    ///
    /// # Errors
    /// If there is no such agent, or it is not [on a link](crate::AgentState::OnLink).
    pub fn finish_link(&mut self, mesh: &NavMesh, id: AgentId) -> Result<()> {
        if self.agent(id)?.link().is_none() {
            return Err(Error::argument(format_args!(
                "{id:?} is not on a link; wait until its state is `OnLink`"
            )));
        }
        self.notice(mesh, id)?;
        self.change(id, |agent| agent.land(mesh))
    }

    /// Plans paths within the budget, and moves every agent for `dt` seconds.
    ///
    /// A tick in which an agent could walk more than one and a half of its radii is cut into
    /// [steps](Crowd::steps_in) that short.
    ///
    /// Give it a navmesh, or a slice of them for agents [of several sizes](AgentSettings::with_navmesh).
    ///
    /// # Errors
    /// As [`Crowd::steps_in`], and if a navmesh that has had an agent is missing. Nothing has then changed.
    #[doc(alias = "update")]
    pub fn tick(&mut self, meshes: &(impl NavMeshes + ?Sized), dt: f32) -> Result<()> {
        meshes.with_all(|all| self.advance(all, &|from, to| meshes.sees(from, to), dt))
    }

    fn advance(&mut self, meshes: &[&NavMesh], sees: Sight<'_>, dt: f32) -> Result<()> {
        if meshes.len() < self.meshes.len() {
            return Err(Error::argument(format_args!(
                "this crowd walks on {} navmeshes, and was given {}; give `tick` all of them",
                self.meshes.len(),
                meshes.len()
            )));
        }
        self.time_scales = Some(self.time_scales());
        let steps = self.steps_in(dt)?;
        self.stepper.events.clear();
        for (mesh, navmesh) in meshes.iter().zip(0..=u8::MAX).take(self.meshes.len()) {
            self.catch_up(navmesh, mesh, |_| true);
        }
        self.searched = self.watch(meshes, sees, self.search_budget / 2);
        // The last archer may have overdrawn their half, which must not starve the others.
        let budget = self.search_budget - self.searched.min(self.search_budget / 2);
        self.searched += self.planner.run(meshes, &mut self.roster, budget);
        if steps == 0 {
            self.stepper.bodies = self.roster.agents.iter().map(Agent::body).collect();
        }
        for step in 0..steps {
            if step > 0 {
                self.watch(meshes, sees, 0);
            }
            self.stepper.step(meshes, &mut self.roster, &mut self.planner, dt / steps as f32);
        }
        Ok(())
    }

    /// How many steps a tick of `dt` seconds is cut into, for the agents that there are now. The
    /// cost of the tick grows with it. It is 0 for a `dt` under a microsecond.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or even the slowest agent would need more than 64 steps.
    pub fn steps_in(&self, dt: f32) -> Result<usize> {
        check_range("the time step", dt, 0.0..=*POSITIVE.end())?;
        let [quickest, slowest] = self.time_scales().map(|it| it.max(SHORTEST_TIME) * LONGEST_STEP);
        if dt > slowest * MOST_STEPS {
            return Err(Error::argument(format_args!(
                "the time step is {dt}, and these agents' speeds and radii allow at most {}; \
                 tick several times, or drop the rest of a long pause",
                slowest * MOST_STEPS
            )));
        }
        let steps = (dt / quickest).ceil().clamp(1.0, MOST_STEPS);
        Ok(if POSITIVE.contains(&dt) { steps as usize } else { 0 })
    }

    fn time_scales(&self) -> [f32; 2] {
        self.time_scales.unwrap_or_else(|| {
            let moving = self.agents().map(Agent::settings).filter(|it| it.speed() > 0.0);
            let times = moving.map(|it| [it.time_scale(); 2]);
            times.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([f32::INFINITY; 2])
        })
    }

    fn check_other(&self, id: AgentId, other: AgentId) -> Result<()> {
        if self.agent(id)?.id() == self.agent(other)?.id() {
            return Err(Error::argument(format_args!(
                "{id:?} cannot follow itself; name another agent"
            )));
        }
        Ok(())
    }

    fn accept(
        &mut self,
        name: &str,
        mesh: &NavMesh,
        id: AgentId,
        location: Location,
    ) -> Result<Location> {
        self.notice(mesh, id)?;
        check_location(name, mesh, location)
    }

    fn notice(&mut self, mesh: &NavMesh, id: AgentId) -> Result<()> {
        self.catch_up(self.agent(id)?.navmesh() as u8, mesh, |_| true);
        Ok(())
    }

    fn order(&mut self, id: AgentId, order: impl FnOnce(&mut Agent)) -> Result<()> {
        self.change(id, |agent| {
            agent.end_order();
            order(agent);
        })
    }

    fn change(&mut self, id: AgentId, change: impl FnOnce(&mut Agent)) -> Result<()> {
        let place = self.roster.place(id)?;
        let agent = &mut self.roster.agents[place];
        change(agent);
        agent.acknowledge();
        self.planner.hear(agent);
        self.stepper.bodies[place] = agent.body();
        Ok(())
    }
}

fn check_stop_distance(distance: f32) -> Result<()> {
    check_range("the stopping distance", distance, 0.0..=*POSITIVE.end())
}

impl Default for Crowd {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd")
            .field("agents", &self.len())
            .field("search_budget", &self.search_budget)
            .finish_non_exhaustive()
    }
}
