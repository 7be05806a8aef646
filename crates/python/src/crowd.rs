//! Crowds.

use pyo3::prelude::*;
use walkable_requests::shared::AgentOptions;

use crate::convert::{Keywords, Point, Points, Raise, Tuple, options as prepare, to_array};
use crate::nav::Nav;
use crate::results::Crossing;

/// Agents that find their own ways and keep out of each other's. Give each call the `Nav` as it is now.
#[pyclass(module = "walkable")]
pub(crate) struct Crowd(pub(crate) walkable::Crowd);

/// A member of a crowd, as it was when it was asked for.
#[pyclass(frozen, get_all, module = "walkable")]
pub(crate) struct Agent {
    /// "idle", "planning", "moving", "on_link", "arrived", "unreachable" or "off_mesh".
    state: &'static str,
    /// Where its feet are.
    position: Tuple,
    /// In the last tick.
    velocity: Tuple,
    /// The link that it is on.
    link: Option<Crossing>,
}

#[pymethods]
impl Crowd {
    /// Add an idle agent that walks the navmesh of `nav` with the options' filter, and return its id.
    #[pyo3(signature = (
        nav, at, speed, *, radius = None, height = None, acceleration = None, priority = 0,
        avoidance = true, pushable = true, manual_links = false, **options
    ))]
    #[expect(clippy::too_many_arguments, reason = "most are keywords")]
    fn add(
        &mut self,
        nav: &Nav,
        at: Point,
        speed: f32,
        radius: Option<f32>,
        height: Option<f32>,
        acceleration: Option<f32>,
        priority: u8,
        avoidance: bool,
        pushable: bool,
        manual_links: bool,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<u64> {
        let agent = AgentOptions {
            speed: Some(speed),
            radius,
            height,
            acceleration,
            priority: Some(priority),
            avoidance: Some(avoidance),
            pushable: Some(pushable),
            manual_links,
        };
        agent.add(&mut self.0, &nav.0, at, &prepare(options)?).raise().map(Into::into)
    }

    /// Remove an agent.
    fn remove(&mut self, agent: u64) -> PyResult<()> {
        self.0.remove(agent.into()).raise()
    }

    /// Send an agent to a point, until its walk there is no longer than `stop_distance`.
    #[pyo3(signature = (nav, agent, goal, stop_distance = 0.0))]
    fn set_target(
        &mut self,
        nav: &Nav,
        agent: u64,
        goal: Point,
        stop_distance: f32,
    ) -> PyResult<()> {
        self.0.set_target(&nav.0, agent.into(), walkable::Within(goal, stop_distance)).raise()
    }

    /// Have an agent chase another until their centers are `stop_distance` apart, or they touch.
    #[pyo3(signature = (nav, agent, other, stop_distance = 0.0))]
    fn follow(&mut self, nav: &Nav, agent: u64, other: u64, stop_distance: f32) -> PyResult<()> {
        self.0.follow(&nav.0, agent.into(), other.into(), stop_distance).raise()
    }

    /// Have an agent walk at a velocity, as a player does.
    fn set_velocity(&mut self, agent: u64, velocity: Point) -> PyResult<()> {
        self.0.set_velocity(agent.into(), velocity).raise()
    }

    /// Take away an agent's order.
    fn stop(&mut self, agent: u64) -> PyResult<()> {
        self.0.stop(agent.into()).raise()
    }

    /// Put an agent somewhere else.
    fn teleport(&mut self, nav: &Nav, agent: u64, to: Point) -> PyResult<()> {
        self.0.teleport(&nav.0, agent.into(), to).raise()
    }

    /// Knock an agent back by a displacement over some seconds.
    fn push(&mut self, agent: u64, by: Point, seconds: f32) -> PyResult<()> {
        self.0.push(agent.into(), by, seconds).raise()
    }

    /// Put an agent down at the far end of the link that it is on.
    fn finish_link(&mut self, nav: &Nav, agent: u64) -> PyResult<()> {
        self.0.finish_link(&nav.0, agent.into()).raise()
    }

    /// Set how many agents may be on a link at once. None is any number.
    fn set_link_capacity(&mut self, link: u32, capacity: Option<usize>) {
        self.0.set_link_capacity(link, capacity);
    }

    /// Move every agent for `dt` seconds, and return the events: each an agent, and a word such as "arrived".
    fn tick(&mut self, py: Python<'_>, nav: &Nav, dt: f32) -> PyResult<Vec<(u64, &'static str)>> {
        py.detach(|| self.0.tick(&nav.0, dt)).raise()?;
        Ok(self.0.events().iter().map(|event| (event.agent.into(), event.kind.name())).collect())
    }

    /// Describe an agent.
    fn agent(&self, agent: u64) -> PyResult<Agent> {
        let agent = self.0.agent(agent.into()).raise()?;
        Ok(Agent {
            state: agent.state().name(),
            position: agent.position().into(),
            velocity: agent.velocity().into(),
            link: agent.link().map(Into::into),
        })
    }

    /// Every agent's id.
    #[getter]
    fn ids(&self) -> Vec<u64> {
        self.0.agents().map(|agent| agent.id().into()).collect()
    }

    /// Their positions in that order, as an (n, 3) array.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> Points<'py> {
        to_array(py, &Vec::from_iter(self.0.agents().map(|agent| agent.position())))
    }
}
