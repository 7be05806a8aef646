//! Crowds in the user's coordinates.

mod agent;
mod bytes;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub use agent::Agent;

use crate::crowd::{self, AgentId, AgentSettings, AgentState, Event, Quarry};
use crate::detour::{Location, NavMesh};
use crate::{ErrorKind, Nav, Result, Within};

/// Agents that find their own ways and keep out of each other's, in your coordinates.
///
/// Give each call the [`Nav`] as it is now, such as a [`Reader`](crate::Reader)'s latest snapshot.
/// Agents plan again where it has changed. Each walks the navmesh of the handle that it was
/// [added](Self::add) with, cut [for its own radius](Nav::for_radius) if that is larger, and all avoid each other. The [`crowd`] crate has the details.
///
/// ```
/// # use walkable::{AgentState, Level, Settings};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let nav = walkable::bake(&Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?, &Settings::default())?;
/// let mut crowd = nav.crowd();
/// let guard = crowd.add(&nav, [2.0, 0.0, 2.0], &nav.agent_settings(3.5))?;
/// crowd.set_target(&nav, guard, [18.0, 0.0, 2.0])?;
/// while crowd.agent(guard)?.state() != AgentState::Arrived {
///     crowd.tick(&nav, 0.05)?;
/// }
/// assert!(crowd.agent(guard)?.position()[0] > 17.9);
/// # Ok::<(), walkable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    on_mesh: crowd::Crowd,
    /// The latest state that it was given, for each navmesh that it has had an agent on.
    navs: Vec<Nav>,
    /// How many agents are on each.
    counts: Vec<usize>,
    extents: Option<[f32; 3]>,
    tags: BTreeSet<(u64, AgentId)>,
}

/// A crowd's navmeshes, with the level's triangles to tell what is in sight.
struct Level<'a>(&'a [Nav]);

impl crowd::NavMeshes for Level<'_> {
    fn with_all<R>(&self, work: impl FnOnce(&[&NavMesh]) -> R) -> R {
        work(&Vec::from_iter(self.0.iter().map(Nav::mesh)))
    }

    fn sees(&self, from: [f32; 3], to: [f32; 3]) -> Option<bool> {
        let nav = &self.0[0];
        nav.sight(nav.frame().to_user(from), nav.frame().to_user(to)).ok().map(|hit| hit.is_none())
    }
}

impl Nav {
    /// A crowd with no agents yet.
    pub fn crowd(&self) -> Crowd {
        Crowd {
            on_mesh: crowd::Crowd::new(),
            navs: vec![self.for_agent_number(self.agent_number())],
            counts: vec![0],
            extents: None,
            tags: BTreeSet::new(),
        }
    }

    /// Settings for a crowd's agent with this top speed, and the size that the navmesh was baked
    /// for. If that has no radius, the agent is a cell wide.
    pub fn agent_settings(&self, speed: f32) -> AgentSettings {
        let size = self.agent_size();
        let radius =
            if size.radius() > 0.0 { size.radius() } else { self.settings().cell_size() / 2.0 };
        AgentSettings::new(radius, size.height(), speed)
    }
}

impl Crowd {
    /// Sets how many nodes the path searches of one tick may expand between them; by default 4,096.
    #[must_use]
    pub fn with_search_budget(mut self, nodes: usize) -> Self {
        self.on_mesh.set_search_budget(nodes);
        self
    }

    /// Changes the budget of [`Self::with_search_budget`].
    pub fn set_search_budget(&mut self, nodes: usize) {
        self.on_mesh.set_search_budget(nodes);
    }

    /// See [`Self::with_search_budget`].
    pub fn search_budget(&self) -> usize {
        self.on_mesh.search_budget()
    }

    /// Sets the half sizes of the box in which later calls put a point on the navmesh, as
    /// [`Query::with_extents`](crate::Query::with_extents) does. `None`, as at first, is each agent's usual box.
    pub fn set_extents(&mut self, extents: Option<[f32; 3]>) {
        self.extents = extents;
    }

    /// The same crowd in the navmesh's axes.
    pub fn on_mesh(&self) -> &crowd::Crowd {
        &self.on_mesh
    }

    /// Adds an idle agent near a point, on the navmesh that `nav` is [for](Nav::for_agent). If it
    /// overlaps others, they move apart.
    ///
    /// # Errors
    /// The point is not near ground that the agent's filter passes, a setting is out of range, or
    /// `nav` is of a level with another frame or other agents.
    pub fn add(
        &mut self,
        nav: &Nav,
        point: impl Into<[f32; 3]>,
        settings: &AgentSettings,
    ) -> Result<AgentId> {
        self.catch_up(nav)?;
        let (number, nav) = self.navmesh_for(nav, settings)?;
        let at = self.locate_on(&nav, settings, point.into())?;
        let id = self.on_mesh.add(nav.mesh(), at, &settings.clone().with_navmesh(number))?;
        self.enter(number, nav);
        self.retag(id, None, settings.tag());
        Ok(id)
    }

    /// Removes an agent.
    ///
    /// # Errors
    /// There is no such agent.
    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        self.leave(self.on_mesh.agent(id)?.navmesh());
        self.retag(id, self.on_mesh.agent(id)?.settings().tag(), None);
        Ok(self.on_mesh.remove(id)?)
    }

    /// An agent.
    ///
    /// # Errors
    /// There is no such agent.
    pub fn agent(&self, id: AgentId) -> Result<Agent<'_>> {
        Ok(self.wrap(self.on_mesh.agent(id)?))
    }

    /// Every agent, in the order in which they were added until one is removed.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = Agent<'_>> + Clone {
        self.on_mesh.agents().map(|on_mesh| self.wrap(on_mesh))
    }

    /// The agent that has this [tag](AgentSettings::tag), or one of those that do.
    pub fn tagged(&self, tag: u64) -> Option<AgentId> {
        self.tags.range((tag, AgentId::from(0))..).next().filter(|it| it.0 == tag).map(|it| it.1)
    }

    /// The latest state of the level that it was given.
    pub fn nav(&self) -> &Nav {
        &self.navs[0]
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.on_mesh.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.on_mesh.is_empty()
    }

    /// Sends an agent to a point, or to [`Within`] a distance of one. Call it on every tick to chase
    /// one that moves.
    ///
    /// # Errors
    /// There is no such agent, the distance is negative or not finite, or as [`Crowd::add`].
    pub fn set_target(
        &mut self,
        nav: &Nav,
        id: AgentId,
        target: impl Into<Within<[f32; 3]>>,
    ) -> Result<()> {
        let Within(point, stop_distance) = target.into();
        let (navmesh, target) = self.locate(nav, id, point)?;
        Ok(self.on_mesh.set_target(self.navs[navmesh].mesh(), id, Within(target, stop_distance))?)
    }

    /// Has an agent chase another, of any size, until their centers are `stop_distance` apart or
    /// they touch, and again whenever that one moves off. It never pushes the one that it follows.
    ///
    /// # Errors
    /// Either agent is not there, they are the same, or the distance is negative or not finite.
    pub fn follow(
        &mut self,
        nav: &Nav,
        id: AgentId,
        other: AgentId,
        stop_distance: f32,
    ) -> Result<()> {
        let navmesh = self.navmesh_of(nav, id)?;
        Ok(self.on_mesh.follow(self.navs[navmesh].mesh(), id, other, stop_distance)?)
    }

    /// Has an agent stay between two distances of another agent or a point, and in [sight](Nav::sight) of it,
    /// as an archer does. See [`crowd::Crowd::keep_range`].
    ///
    /// # Errors
    /// Either agent is not there, they are the same, or a number is negative, not finite or out of order.
    pub fn keep_range(
        &mut self,
        id: AgentId,
        target: impl Into<Quarry>,
        range: RangeInclusive<f32>,
    ) -> Result<()> {
        let target = match target.into() {
            Quarry::Point(point) => Quarry::Point(self.navs[0].to_mesh(point)?),
            agent => agent,
        };
        Ok(self.on_mesh.keep_range(id, target, range)?)
    }

    /// Moves an agent by the level part of a displacement over the next `seconds`, as a blow does.
    /// See [`crowd::Crowd::push`].
    ///
    /// # Errors
    /// There is no such agent, or a number is out of range.
    pub fn push(&mut self, id: AgentId, by: impl Into<[f32; 3]>, seconds: f32) -> Result<()> {
        Ok(self.on_mesh.push(id, self.navs[0].to_mesh(by)?, seconds)?)
    }

    /// Sets how many agents may be on the link with this id at once, such as 1 for a ladder; `None`,
    /// as at first, is any number. The rest queue. At 0 all do, as for a lift that is away.
    pub fn set_link_capacity(&mut self, link: u32, capacity: Option<usize>) {
        self.on_mesh.set_link_capacity(link, capacity);
    }

    /// What happened in the last tick, in order. With these a game need not look at every agent.
    pub fn events(&self) -> &[Event] {
        self.on_mesh.events()
    }

    /// Has an agent walk at the level part of a velocity, up to its speed, as a player does.
    ///
    /// # Errors
    /// There is no such agent, or the velocity is not finite.
    pub fn set_velocity(&mut self, id: AgentId, velocity: impl Into<[f32; 3]>) -> Result<()> {
        Ok(self.on_mesh.set_velocity(id, self.navs[0].to_mesh(velocity)?)?)
    }

    /// Takes away an agent's target or velocity.
    ///
    /// # Errors
    /// There is no such agent.
    pub fn stop(&mut self, id: AgentId) -> Result<()> {
        Ok(self.on_mesh.stop(id)?)
    }

    /// Puts an agent somewhere else, at rest and off any link. It keeps its target or velocity.
    ///
    /// # Errors
    /// As [`Crowd::set_target`].
    pub fn teleport(&mut self, nav: &Nav, id: AgentId, point: impl Into<[f32; 3]>) -> Result<()> {
        let (navmesh, to) = self.locate(nav, id, point.into())?;
        Ok(self.on_mesh.teleport(self.navs[navmesh].mesh(), id, to)?)
    }

    /// Slides an agent at once by the level part of a displacement. It keeps its velocity and its route.
    /// Use it to keep an agent with a body that your physics moves.
    ///
    /// # Errors
    /// There is no such agent, the displacement is not finite, or `nav` is not this crowd's.
    pub fn shift(&mut self, nav: &Nav, id: AgentId, by: impl Into<[f32; 3]>) -> Result<()> {
        let navmesh = self.navmesh_of(nav, id)?;
        Ok(self.on_mesh.shift(self.navs[navmesh].mesh(), id, nav.to_mesh(by)?)?)
    }

    /// Gives an agent other settings. It keeps its id, its order and its followers. With another filter,
    /// it plans again. If it has grown too wide for its place, it moves to the nearest with room that it could
    /// have walked to. If there is none, it waits [off the mesh](AgentState::OffMesh).
    ///
    /// # Errors
    /// There is no such agent, or a setting is out of range. It is as it was then.
    pub fn set_settings(&mut self, id: AgentId, settings: &AgentSettings) -> Result<()> {
        let agent = self.agent(id)?;
        if agent.settings().radius() == settings.radius() {
            return self.change_settings(id, settings);
        }
        self.resettle(&agent.nav.for_agent_number(agent.nav.agent_number()), id, settings)
    }

    /// As [`Self::set_settings`], and puts the agent on the navmesh that `nav` is [for](Nav::for_agent), as when it mounts a horse.
    ///
    /// # Errors
    /// Also if `nav` is not this crowd's.
    pub fn resettle(&mut self, nav: &Nav, id: AgentId, settings: &AgentSettings) -> Result<()> {
        self.catch_up(nav)?;
        let (agent, (number, nav)) = (self.agent(id)?, self.navmesh_for(nav, settings)?);
        let (old, mut before) = (agent.on_mesh.navmesh(), agent.nav.clone());
        if agent.state() == AgentState::OffMesh {
            // It may have been too wide for its place already.
            before.wider = None;
        }
        self.change_settings(id, settings)?;
        if usize::from(number) != old {
            self.on_mesh.move_to_navmesh(before.mesh(), nav.mesh(), id, number)?;
            self.enter(number, nav);
            self.leave(old);
        }
        Ok(())
    }

    /// Has an agent search for its path again. See [`crowd::Crowd::replan`].
    ///
    /// # Errors
    /// There is no such agent.
    pub fn replan(&mut self, id: AgentId) -> Result<()> {
        Ok(self.on_mesh.replan(id)?)
    }

    /// Puts an agent down at the far end of the link that it is on, and lets it carry on.
    ///
    /// # Errors
    /// There is no such agent, it is not on a link, or `nav` is not this crowd's.
    pub fn finish_link(&mut self, nav: &Nav, id: AgentId) -> Result<()> {
        let navmesh = self.navmesh_of(nav, id)?;
        Ok(self.on_mesh.finish_link(self.navs[navmesh].mesh(), id)?)
    }

    /// Plans paths within the budget, and moves every agent for `dt` seconds.
    ///
    /// # Errors
    /// `dt` is negative, not finite or [too long](crowd::Crowd::steps_in), or `nav` is not this crowd's.
    pub fn tick(&mut self, nav: &Nav, dt: f32) -> Result<()> {
        self.catch_up(nav)?;
        Ok(self.on_mesh.tick(&Level(&self.navs), dt)?)
    }

    fn change_settings(&mut self, id: AgentId, settings: &AgentSettings) -> Result<()> {
        let old = self.on_mesh.agent(id)?.settings().tag();
        self.on_mesh.set_settings(id, settings)?;
        self.retag(id, old, settings.tag());
        Ok(())
    }

    fn retag(&mut self, id: AgentId, old: Option<u64>, new: Option<u64>) {
        if let Some(old) = old {
            self.tags.remove(&(old, id));
        }
        self.tags.extend(new.map(|new| (new, id)));
    }

    fn wrap<'a>(&'a self, on_mesh: &'a crowd::Agent) -> Agent<'a> {
        Agent { on_mesh, nav: &self.navs[on_mesh.navmesh()] }
    }

    /// The navmesh for an agent that is added with `nav`, and the number that it has or is to have.
    fn navmesh_for(&self, nav: &Nav, settings: &AgentSettings) -> Result<(u8, Nav)> {
        let radius = nav.rung_of(settings.radius().max(nav.agent_size().radius()))?;
        let is_it =
            |own: &Nav| own.agent_name() == nav.agent_name() && own.agent_size().radius() == radius;
        let known = self.navs.iter().position(is_it);
        let free = self.counts.iter().take_while(|&&count| count > 0).count();
        let number = u8::try_from(known.unwrap_or(free)).map_err(|_| {
            ErrorKind::TooLarge.because(
                "a crowd walks on at most 256 navmeshes; use fewer radii, or several crowds",
            )
        })?;
        Ok((number, known.map_or_else(|| nav.for_radius(radius), |it| Ok(self.navs[it].clone()))?))
    }

    fn enter(&mut self, navmesh: u8, nav: Nav) {
        let navmesh = usize::from(navmesh);
        self.counts.resize(self.counts.len().max(navmesh + 1), 0);
        self.counts[navmesh] += 1;
        self.navs.resize(self.counts.len(), nav.clone());
        self.navs[navmesh] = nav;
    }

    /// A wider navmesh that nobody is on any more is let go.
    fn leave(&mut self, navmesh: usize) {
        self.counts[navmesh] -= 1;
        if self.counts[navmesh] == 0 {
            self.navs[navmesh].wider = None;
        }
    }

    fn navmesh_of(&mut self, nav: &Nav, id: AgentId) -> Result<usize> {
        self.catch_up(nav)?;
        Ok(self.on_mesh.agent(id)?.navmesh())
    }

    /// The number of an agent's navmesh, and the place on it.
    fn locate(&mut self, nav: &Nav, id: AgentId, point: [f32; 3]) -> Result<(usize, Location)> {
        let navmesh = self.navmesh_of(nav, id)?;
        let settings = self.on_mesh.agent(id)?.settings();
        Ok((navmesh, self.locate_on(&self.navs[navmesh], settings, point)?))
    }

    fn locate_on(&self, nav: &Nav, settings: &AgentSettings, point: [f32; 3]) -> Result<Location> {
        let query = nav.query().with_filter(settings.filter());
        self.extents.map_or(query, |extents| query.with_extents(extents)).locate(point)
    }

    /// Makes the agents fit a later state of the level. Every call that takes a [`Nav`] does this.
    ///
    /// # Errors
    /// `nav` is of a level with another frame or other agents.
    pub fn catch_up(&mut self, nav: &Nav) -> Result<()> {
        if std::ptr::eq(self.navs[0].world(), nav.world()) {
            return Ok(());
        }
        let later = self.navs.iter().map(|own| {
            if nav.frame() == own.frame() && nav.agent_names().any(|name| name == own.agent_name()) {
                return own.in_state_of(nav);
            }
            Err(
                ErrorKind::Mismatch.because(format_args!(
                    "this crowd walks on a navmesh for `{}` in the frame {:?}, and that level has none; make a crowd for each level",
                    own.agent_name(),
                    own.frame()
                )))
        });
        self.navs = later.collect::<Result<_>>()?;
        let unloaded = &nav.world().unloaded;
        for (own, number) in self.navs.iter().zip(0..=u8::MAX) {
            self.on_mesh.catch_up(number, own.mesh(), |place| unloaded.get(&place).is_some());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::{Frame, Level, Link, LinkMode, Obstacle, Settings, bake};

    /// A floor of 20 by 20 at a height of 1, with Z up.
    fn yard() -> Nav {
        let floor = [[0.0, 0.0, 1.0], [20.0, 0.0, 1.0], [20.0, 20.0, 1.0], [0.0, 20.0, 1.0]];
        let settings = Settings::default().with_frame(Frame::ZUp);
        bake(&Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]]).unwrap(), &settings).unwrap()
    }

    fn is_near(a: [f32; 3], b: [f32; 3]) -> bool {
        Vec3::from(a).distance(b.into()) < 0.02
    }

    #[test]
    fn points_and_vectors_are_in_the_users_frame_and_on_the_real_floor() -> Result<()> {
        let nav = yard();
        let mut crowd = nav.crowd();
        let id = crowd.add(&nav, [5.0, 5.0, 1.0], &nav.agent_settings(2.0))?;
        crowd.set_velocity(id, [0.0, 1.0, 0.0])?;
        crowd.tick(&nav, 1.0)?;
        let agent = crowd.agent(id)?;
        assert!(
            is_near(agent.velocity(), [0.0, 1.0, 0.0])
                && is_near(agent.position(), [5.0, 6.0, 1.0])
        );

        let other = Nav::from_mesh(nav.mesh().clone(), Frame::YUp);
        assert_eq!(crowd.tick(&other, 0.1).unwrap_err().kind(), ErrorKind::Mismatch);
        assert_eq!(
            crowd.teleport(&nav, id, [90.0, 0.0, 0.0]).unwrap_err().kind(),
            ErrorKind::OffMesh
        );
        crowd.set_extents(Some([99.0; 3]));
        crowd.teleport(&nav, id, [90.0, 0.0, 0.0])?;
        crowd.remove(id)?;
        assert_eq!(crowd.stop(id).unwrap_err().kind(), ErrorKind::NotFound);
        Ok(())
    }

    #[test]
    fn agents_follow_an_editors_snapshots() -> Result<()> {
        let nav = yard();
        let goal = [10.0, 18.0, 1.0];
        let mut editor = nav.edit();
        let mut crowd = nav.crowd();
        let reader = editor.reader();
        let id = crowd.add(
            &nav,
            [10.0, 2.0, 1.0],
            &nav.agent_settings(4.0).with_link_mode(LinkMode::Manual),
        )?;
        crowd.set_target(&nav, id, goal)?;
        crowd.tick(&nav, 0.1)?;
        assert!(matches!(crowd.agent(id)?.corners(3)?[..], [end] if is_near(end, goal)));

        editor.add_obstacle(1, Obstacle::cuboid([10.0, 10.0, 1.0], [12.0, 1.0, 2.0], 0.0))?;
        editor.commit()?;
        crowd.tick(&reader.snapshot(), 3.0)?;
        assert_eq!(crowd.agent(id)?.state(), AgentState::Unreachable);

        editor.add_link(Link::new(7, [4.0, 7.0, 1.0], [4.0, 13.0, 1.0], 1.0))?;
        editor.commit()?;
        crowd.tick(&reader.snapshot(), 3.0)?;
        assert!(crowd.agent(id)?.link().is_some_and(|link| is_near(link.to, [4.0, 13.0, 1.0])));
        crowd.finish_link(&reader.snapshot(), id)?;
        crowd.tick(&reader.snapshot(), 3.0)?;
        assert!(is_near(crowd.agent(id)?.position(), goal));
        Ok(())
    }
}
