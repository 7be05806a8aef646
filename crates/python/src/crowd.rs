//! Crowds.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use walkable::Quarry;
use walkable_requests::shared::{AgentOptions, Order, SharedCrowd};

use crate::convert::{
    Keywords, Point, Points, Raise, Record, Reduced, Tuple, options as prepare, record, to_array,
};
use crate::nav::Nav;
use crate::results::Crossing;

/// Agents that find their own ways and keep out of each other's. Give each call the `Nav` as it is now.
#[pyclass(frozen, module = "walkable")]
pub(crate) struct Crowd(pub(crate) SharedCrowd);

impl From<walkable::Crowd> for Crowd {
    fn from(crowd: walkable::Crowd) -> Self {
        Self(SharedCrowd::new(crowd))
    }
}

// The lock is let go before an error is raised. That runs Python, which could hand the GIL to a thread that waits for the lock.
impl Crowd {
    fn change<R>(
        &self,
        work: impl FnOnce(&mut walkable::Crowd) -> walkable::Result<R>,
    ) -> PyResult<R> {
        let result = work(&mut self.0.write());
        result.raise()
    }

    fn of_agent<R>(&self, agent: u64, read: impl FnOnce(walkable::Agent<'_>) -> R) -> PyResult<R> {
        let result = self.0.read().agent(agent.into()).map(read);
        result.raise()
    }
}

/// An agent's id, or a point.
#[derive(FromPyObject)]
enum Target {
    Agent(u64),
    Point(Point),
}

/// A member of a crowd, as it was when it was asked for.
#[pyclass(frozen, get_all, module = "walkable")]
pub(crate) struct Agent {
    /// "idle", "planning", "moving", "on_link", "arrived", "blocked", "unreachable" or "off_mesh".
    state: &'static str,
    /// Where its feet are.
    position: Tuple,
    /// In the last tick.
    velocity: Tuple,
    /// The link that it is on.
    link: Option<Crossing>,
    /// Whether it waits for its turn at a link.
    is_queuing: bool,
    /// Whether a push is moving it.
    is_pushed: bool,
}

#[pymethods]
impl Crowd {
    /// Add an idle agent that walks the navmesh of `nav` with the options' filter, and return its id.
    #[pyo3(signature = (
        nav, at, speed, *, radius = None, height = None, acceleration = None, priority = 0,
        avoidance = true, pushable = true, manual_links = false, tag = None, **options
    ))]
    #[expect(clippy::too_many_arguments, reason = "most are keywords")]
    fn add(
        &self,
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
        tag: Option<u64>,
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
            manual_links: Some(manual_links),
            tag,
        };
        let options = prepare(options)?;
        self.change(|crowd| agent.add(crowd, &nav.0, at, &options)).map(Into::into)
    }

    /// Change what is given of an agent. It keeps its id, its order and its followers.
    ///
    /// With any options it gets their filter. With `nav` it goes onto that agent's navmesh.
    #[pyo3(signature = (
        agent, *, nav = None, speed = None, radius = None, height = None, acceleration = None, priority = None,
        avoidance = None, pushable = None, manual_links = None, tag = None, **options
    ))]
    #[expect(clippy::too_many_arguments, reason = "most are keywords")]
    fn set_agent(
        &self,
        agent: u64,
        nav: Option<&Nav>,
        speed: Option<f32>,
        radius: Option<f32>,
        height: Option<f32>,
        acceleration: Option<f32>,
        priority: Option<u8>,
        avoidance: Option<bool>,
        pushable: Option<bool>,
        manual_links: Option<bool>,
        tag: Option<u64>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<()> {
        let wanted = AgentOptions {
            speed,
            radius,
            height,
            acceleration,
            priority,
            avoidance,
            pushable,
            manual_links,
            tag,
        };
        let filter = options.map(|it| prepare(Some(it))).transpose()?.map(|it| it.filter);
        self.change(|crowd| {
            wanted.change(crowd, agent.into(), filter.as_ref(), nav.map(|it| &it.0))
        })
    }

    /// Remove an agent.
    fn remove(&self, agent: u64) -> PyResult<()> {
        self.change(|crowd| crowd.remove(agent.into()))
    }

    /// Send an agent to a point, until its walk there is no longer than `stop_distance`.
    #[pyo3(signature = (nav, agent, goal, stop_distance = 0.0))]
    fn set_target(&self, nav: &Nav, agent: u64, goal: Point, stop_distance: f32) -> PyResult<()> {
        self.change(|crowd| {
            crowd.set_target(&nav.0, agent.into(), walkable::Within(goal, stop_distance))
        })
    }

    /// Have an agent chase another until their centers are `stop_distance` apart, or they touch.
    #[pyo3(signature = (nav, agent, other, stop_distance = 0.0))]
    fn follow(&self, nav: &Nav, agent: u64, other: u64, stop_distance: f32) -> PyResult<()> {
        self.change(|crowd| crowd.follow(&nav.0, agent.into(), other.into(), stop_distance))
    }

    /// Have an agent stay between two distances of another agent or a point, and in sight of it, as an archer does.
    fn keep_range(&self, agent: u64, target: Target, least: f32, most: f32) -> PyResult<()> {
        let target = match target {
            Target::Agent(other) => Quarry::Agent(other.into()),
            Target::Point(point) => Quarry::Point(point),
        };
        self.change(|crowd| crowd.keep_range(agent.into(), target, least..=most))
    }

    /// Have an agent search for its path again.
    fn replan(&self, agent: u64) -> PyResult<()> {
        self.change(|crowd| crowd.replan(agent.into()))
    }

    /// Have an agent walk at a velocity, as a player does.
    fn set_velocity(&self, agent: u64, velocity: Point) -> PyResult<()> {
        self.change(|crowd| crowd.set_velocity(agent.into(), velocity))
    }

    /// Take away an agent's order.
    fn stop(&self, agent: u64) -> PyResult<()> {
        self.change(|crowd| crowd.stop(agent.into()))
    }

    /// Put an agent somewhere else.
    fn teleport(&self, nav: &Nav, agent: u64, to: Point) -> PyResult<()> {
        self.change(|crowd| crowd.teleport(&nav.0, agent.into(), to))
    }

    /// Slide an agent at once by the level part of a displacement. It keeps its velocity and its route.
    fn shift(&self, nav: &Nav, agent: u64, by: Point) -> PyResult<()> {
        self.change(|crowd| crowd.shift(&nav.0, agent.into(), by))
    }

    /// Knock an agent back by a displacement over some seconds.
    fn push(&self, agent: u64, by: Point, seconds: f32) -> PyResult<()> {
        self.change(|crowd| crowd.push(agent.into(), by, seconds))
    }

    /// Put an agent down at the far end of the link that it is on.
    fn finish_link(&self, nav: &Nav, agent: u64) -> PyResult<()> {
        self.change(|crowd| crowd.finish_link(&nav.0, agent.into()))
    }

    /// Set how many agents may be on a link at once. None is any number.
    fn set_link_capacity(&self, link: u32, capacity: Option<usize>) {
        self.0.write().set_link_capacity(link, capacity);
    }

    /// How many steps the path searches of one tick may take between them.
    #[getter]
    fn search_budget(&self) -> usize {
        self.0.read().search_budget()
    }

    #[setter]
    fn set_search_budget(&self, steps: usize) {
        self.0.write().set_search_budget(steps);
    }

    /// Set the half sizes of the box in which later calls put a point on the navmesh. None is each agent's usual box.
    fn set_extents(&self, extents: Option<Point>) {
        self.0.write().set_extents(extents);
    }

    /// Make the agents fit a later state of the level now. Every call that takes a `Nav` does this.
    fn catch_up(&self, nav: &Nav) -> PyResult<()> {
        self.change(|crowd| crowd.catch_up(&nav.0))
    }

    /// Move every agent for `dt` seconds, and return the events: each an agent, and a word such as "arrived".
    fn tick(&self, py: Python<'_>, nav: &Nav, dt: f32) -> PyResult<Vec<(u64, &'static str)>> {
        py.detach(|| self.0.write().tick(&nav.0, dt)).raise()?;
        Ok(self
            .0
            .read()
            .events()
            .iter()
            .map(|event| (event.agent.into(), event.kind.name()))
            .collect())
    }

    /// The last tick's events in full.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Record<'py>>> {
        let events = self.0.read().events().to_vec();
        events
            .iter()
            .map(|it| {
                record(py, "Event", (u64::from(it.agent), it.kind.name(), it.other.map(u64::from)))
            })
            .collect()
    }

    /// Describe an agent.
    fn agent(&self, agent: u64) -> PyResult<Agent> {
        self.of_agent(agent, |agent| Agent {
            state: agent.state().name(),
            position: agent.position().into(),
            velocity: agent.velocity().into(),
            link: agent.link().map(Into::into),
            is_queuing: agent.is_queuing(),
            is_pushed: agent.is_pushed(),
        })
    }

    /// Return an agent's settings.
    fn agent_settings<'py>(&self, py: Python<'py>, agent: u64) -> PyResult<Record<'py>> {
        let AgentOptions {
            speed,
            radius,
            height,
            acceleration,
            priority,
            avoidance,
            pushable,
            manual_links,
            tag,
        } = self.of_agent(agent, |agent| AgentOptions::of(agent.settings()))?;
        record(
            py,
            "AgentSettings",
            (speed, radius, height, acceleration, priority, avoidance, pushable, manual_links, tag),
        )
    }

    /// Return an agent's order.
    fn agent_order<'py>(&self, py: Python<'py>, agent: u64) -> PyResult<Record<'py>> {
        let order = self.of_agent(agent, |agent| Order::from(agent.order()))?;
        let [target, velocity] = [order.target, order.velocity].map(|it| it.map(Tuple::from));
        let range = order.range.map(<(f32, f32)>::from);
        record(
            py,
            "Order",
            (order.kind, target, order.agent.map(u64::from), order.stop_distance, range, velocity),
        )
    }

    /// Return up to so many of the next corners of an agent's path, as an (n, 3) array.
    fn agent_corners<'py>(
        &self,
        py: Python<'py>,
        agent: u64,
        count: usize,
    ) -> PyResult<Points<'py>> {
        Ok(to_array(py, &self.of_agent(agent, |agent| agent.corners(count))?.raise()?))
    }

    /// Return the navmesh that an agent walks.
    fn agent_nav(&self, agent: u64) -> PyResult<Nav> {
        self.of_agent(agent, |agent| Nav(agent.nav().clone()))
    }

    /// Return the id of the agent that has a tag, or None.
    fn tagged(&self, tag: u64) -> Option<u64> {
        self.0.read().tagged(tag).map(Into::into)
    }

    /// Return a crowd that carries on as this one would, and apart from it.
    fn clone(&self) -> Self {
        self.0.read().clone().into()
    }

    /// Return the whole crowd, with its agents' ids, settings and orders. Store the editor's changes with it.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &py.detach(|| self.0.read().to_bytes()).raise()?))
    }

    /// Read such bytes, from any language. If `nav` is as it was then, the crowd carries on with the same bits.
    #[classmethod]
    fn from_bytes(class: &Bound<'_, PyType>, nav: &Nav, data: &[u8]) -> PyResult<Self> {
        class.py().detach(|| walkable::Crowd::from_bytes(&nav.0, data)).raise().map(Into::into)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Reduced<'py, (Nav, Bound<'py, PyBytes>)>> {
        let nav = Nav(self.0.read().nav().clone());
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (nav, self.to_bytes(py)?)))
    }

    /// Every agent's id.
    #[getter]
    fn ids(&self) -> Vec<u64> {
        self.0.read().agents().map(|agent| agent.id().into()).collect()
    }

    /// Their positions in that order, as an (n, 3) array.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> Points<'py> {
        let positions = Vec::from_iter(self.0.read().agents().map(|agent| agent.position()));
        to_array(py, &positions)
    }
}
