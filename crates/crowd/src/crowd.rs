//! The crowd, and everything that a game can ask of it.

use std::fmt;

use walkable_detour::{Location, NavMesh};

use crate::agent::Order;
use crate::error::{POSITIVE, check_location, check_range, check_vector};
use crate::plane::flat;
use crate::planner::Planner;
use crate::roster::Roster;
use crate::tick::{self, Stepper};
use crate::{Agent, AgentId, AgentSettings, Error, Result};

/// The search nodes that a tick may spend unless told otherwise.
const SEARCH_BUDGET: usize = 4096;
/// The longest step, in radii, that agents steer well with.
const LONGEST_STEP: f32 = 1.5;
/// The most steps that a tick is cut into.
const MOST_STEPS: f32 = 64.0;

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
    /// The revision of the navmesh that every agent is known to fit.
    revision: Option<u64>,
    /// The shortest beat of any agent, unless agents have changed since it was found.
    shortest_beat: Option<f32>,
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
            revision: None,
            shortest_beat: None,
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
        settings.check()?;
        let at = self.accept("the agent's position", mesh, at)?;
        let id = self.roster.insert(|id| Agent::new(id, at, settings.clone()));
        self.stepper.bodies.extend(self.roster.agents.last().map(Agent::body));
        self.shortest_beat = self.shortest_beat.map(|beat| beat.min(settings.beat()));
        Ok(id)
    }

    /// Removes an agent.
    ///
    /// # Errors
    /// If there is no such agent.
    #[doc(alias = "removeAgent")]
    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        let place = self.roster.place(id)?;
        self.roster.swap_remove(place);
        self.stepper.bodies.swap_remove(place);
        self.shortest_beat = None;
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

    /// Sends an agent to a target. Call it on every tick to chase one that moves.
    ///
    /// # Errors
    /// If there is no such agent, or the location is stale, not finite or on a link.
    #[doc(alias = "requestMoveTarget")]
    pub fn set_target(&mut self, mesh: &NavMesh, id: AgentId, target: Location) -> Result<()> {
        let target = self.accept("the target", mesh, target)?;
        self.change(id, |agent| agent.seek(target))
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
        self.change(id, |agent| agent.command(Order::Drive(flat(velocity))))
    }

    /// Takes away an agent's target or velocity. It brakes, or first finishes its link.
    ///
    /// # Errors
    /// If there is no such agent.
    #[doc(alias = "resetMoveTarget")]
    pub fn stop(&mut self, id: AgentId) -> Result<()> {
        self.change(id, |agent| agent.command(Order::Stand))
    }

    /// Puts an agent somewhere else, at rest and off any link. It keeps its target or velocity.
    ///
    /// # Errors
    /// As [`Crowd::set_target`].
    pub fn teleport(&mut self, mesh: &NavMesh, id: AgentId, to: Location) -> Result<()> {
        let to = self.accept("the agent's position", mesh, to)?;
        self.planner.forget(id);
        self.change(id, |agent| agent.teleport(to))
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
        self.shortest_beat = None;
        self.change(id, |agent| agent.set_settings(settings.clone()))
    }

    /// Has an agent search for its path again: after its filter has changed its mind, or to take a
    /// way that has opened far off. A way that closes is noticed without this.
    ///
    /// # Errors
    /// If there is no such agent.
    pub fn replan(&mut self, id: AgentId) -> Result<()> {
        self.planner.forget(id);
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
        self.notice(mesh);
        self.change(id, |agent| agent.land(mesh))
    }

    /// Plans paths within the budget, and moves every agent for `dt` seconds.
    ///
    /// A tick in which an agent could walk more than one and a half of its radii is cut into
    /// [steps](Crowd::steps_in) that short.
    ///
    /// # Errors
    /// As [`Crowd::steps_in`]. Nothing has then changed.
    #[doc(alias = "update")]
    pub fn tick(&mut self, mesh: &NavMesh, dt: f32) -> Result<()> {
        self.shortest_beat = Some(self.shortest_beat());
        let steps = self.steps_in(dt)?;
        if self.revision.replace(mesh.revision()) != Some(mesh.revision()) {
            tick::catch_up(mesh, &mut self.roster.agents);
            for (agent, body) in self.roster.agents.iter_mut().zip(&mut self.stepper.bodies) {
                self.planner.hear(agent);
                *body = agent.body();
            }
        }
        self.searched = self.planner.run(mesh, &mut self.roster, self.search_budget);
        for _ in 0..steps {
            self.stepper.step(mesh, &mut self.roster, &mut self.planner, dt / steps as f32);
        }
        Ok(())
    }

    /// How many steps a tick of `dt` seconds is cut into, for the agents that there are now. The
    /// cost of the tick grows with it. It is 0 for a `dt` under a microsecond.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or it would take more than 64 steps.
    pub fn steps_in(&self, dt: f32) -> Result<usize> {
        check_range("the time step", dt, 0.0..=*POSITIVE.end())?;
        let longest = self.shortest_beat() * LONGEST_STEP;
        let steps = (dt / longest).ceil().max(1.0);
        if steps > MOST_STEPS {
            return Err(Error::argument(format_args!(
                "the time step is {dt}, and these agents' speeds and radii allow at most {}; \
                 tick several times, or drop the rest of a long pause",
                longest * MOST_STEPS
            )));
        }
        Ok(if POSITIVE.contains(&dt) { steps as usize } else { 0 })
    }

    fn shortest_beat(&self) -> f32 {
        let beats = self.agents().map(|agent| agent.settings().beat());
        self.shortest_beat.unwrap_or_else(|| beats.fold(f32::INFINITY, f32::min))
    }

    fn accept(&mut self, name: &str, mesh: &NavMesh, location: Location) -> Result<Location> {
        self.notice(mesh);
        check_location(name, mesh, location)
    }

    /// What comes from another snapshot than the last tick's is checked on the next.
    fn notice(&mut self, mesh: &NavMesh) {
        self.revision.take_if(|revision| *revision != mesh.revision());
    }

    fn change(&mut self, id: AgentId, change: impl FnOnce(&mut Agent)) -> Result<()> {
        let place = self.roster.place(id)?;
        let agent = &mut self.roster.agents[place];
        change(agent);
        self.planner.hear(agent);
        self.stepper.bodies[place] = agent.body();
        Ok(())
    }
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
