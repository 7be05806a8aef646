//! A baked level: one navmesh for each agent, and what is kept beside them.

use std::fmt;
use std::sync::Arc;

use crate::bake::Part;
use crate::detour::{AgentSize, NavMesh, Polygon};
use crate::edit::{FlagRule, Scene};
use crate::recast::Layout;
use crate::{ErrorKind, Frame, Link, Result, Settings, Warning, recast};

#[derive(Clone)]
pub(crate) struct AgentMesh {
    pub(crate) name: Arc<str>,
    pub(crate) size: AgentSize,
    pub(crate) mesh: NavMesh,
}

impl AgentMesh {
    pub(crate) fn new(name: &str, settings: &recast::Settings, mesh: NavMesh) -> Self {
        Self {
            name: name.into(),
            size: AgentSize::new(
                settings.agent_radius(),
                settings.agent_height(),
                settings.agent_climb(),
            ),
            mesh,
        }
    }
}

/// Everything that a file holds. A clone shares the large parts.
#[derive(Clone)]
pub(crate) struct World {
    pub(crate) settings: Arc<Settings>,
    /// In the order of the settings' agents, and never empty.
    pub(crate) agents: Vec<AgentMesh>,
    pub(crate) scene: Scene,
    pub(crate) rules: Vec<FlagRule>,
    pub(crate) part: Option<Part>,
    pub(crate) warnings: Vec<Warning>,
}

impl World {
    /// The tiles that one agent's navmesh is baked in.
    pub(crate) fn layout(&self, scene: &Scene, agent: usize) -> Result<Layout> {
        match scene.bounds.zip(self.settings.agents().nth(agent)) {
            Some((bounds, (_, settings))) => Ok(Layout::new(bounds, &settings)?),
            None => Err(ErrorKind::NotKept.because("this navmesh came from another tool; bake its level to get one that can be baked again")),
        }
    }
}

/// A baked level, ready for queries in your own coordinates.
///
/// It holds a navmesh for each agent that it was baked for. Queries go to the first, and
/// [`Nav::for_agent`] gives a handle for another. A clone is cheap, and any number of threads can
/// query one `Nav` at once.
#[derive(Clone)]
pub struct Nav {
    world: Arc<World>,
    agent: usize,
}

impl Nav {
    pub(crate) fn new(world: World) -> Self {
        Self { world: Arc::new(world), agent: 0 }
    }

    /// Wraps a navmesh from elsewhere, to be queried in `frame`.
    pub fn from_mesh(mesh: NavMesh, frame: Frame) -> Self {
        let mut settings = Settings::default().with_frame(frame);
        if let Some(tile) = mesh.tiles().next() {
            let size = tile.agent_size();
            settings = settings
                .with_cell_size(tile.cell_size())
                .with_agent_height(size.height())
                .with_agent_radius(size.radius())
                .with_agent_climb(size.climb());
        }
        let agents = settings
            .agents()
            .map(|(name, agent)| AgentMesh::new(name, &agent, mesh.clone()))
            .collect();
        Self::new(World {
            settings: Arc::new(settings),
            agents,
            scene: Scene::default(),
            rules: Vec::new(),
            part: None,
            warnings: Vec::new(),
        })
    }

    /// The same level, with queries going to the navmesh of the agent of this name.
    ///
    /// # Errors
    /// There is no such agent. The message lists the ones that there are.
    pub fn for_agent(&self, name: &str) -> Result<Self> {
        let agent = self.agent_names().position(|known| known == name).ok_or_else(|| {
            ErrorKind::NotFound.because(format_args!(
                "there is no agent named `{name}`; choose one of: {}",
                self.agent_names().collect::<Vec<_>>().join(", ")
            ))
        })?;
        Ok(self.for_agent_number(agent))
    }

    pub(crate) fn for_agent_number(&self, agent: usize) -> Self {
        Self { world: self.world.clone(), agent }
    }

    pub(crate) fn agent_number(&self) -> usize {
        self.agent
    }

    /// The names of all agents. A bake that names none has one called `default`.
    pub fn agent_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.world.agents.iter().map(|agent| &*agent.name)
    }

    /// The name of the agent that queries are for.
    pub fn agent_name(&self) -> &str {
        &self.world.agents[self.agent].name
    }

    /// The size of the agent that queries are for.
    pub fn agent_size(&self) -> AgentSize {
        self.world.agents[self.agent].size
    }

    /// The settings that it was baked with. For a navmesh from another tool, only the agent's sizes
    /// and the cell size are known.
    pub fn settings(&self) -> &Settings {
        &self.world.settings
    }

    /// The axes of every point given and returned.
    pub fn frame(&self) -> Frame {
        self.world.settings.frame()
    }

    /// The agent's navmesh, for the queries of [`detour`](crate::detour). It has Y up: see [`Frame::to_mesh`].
    pub fn mesh(&self) -> &NavMesh {
        &self.world.agents[self.agent].mesh
    }

    /// The lowest and highest corner of the box around the agent's polygons, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        Some(crate::frame::box_between(
            self.mesh().bounds()?.map(|corner| self.frame().to_user(corner)),
        ))
    }

    /// The links, in your coordinates.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.mesh().links().map(|link| map_link(link, |point| self.frame().to_user(point)))
    }

    /// Whether there is a link with this id, and both its ends have ground on the agent's navmesh.
    /// Paths take no other.
    pub fn is_link_attached(&self, id: u32) -> bool {
        links_named(self.mesh(), id).any(|polygon| polygon.link_ends().is_some())
    }

    /// What the bake or the merge that made this had to say. They are not saved.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &Warning> {
        self.world.warnings.iter()
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        Arc::make_mut(&mut self.world)
    }

    pub(crate) fn mesh_mut(&mut self) -> &mut NavMesh {
        &mut Arc::make_mut(&mut self.world).agents[self.agent].mesh
    }

    /// Drops what the settings' starting points do not lead to. A point need not suit every agent:
    /// a giant has no ground where rats spawn.
    pub(crate) fn keep_reachable(&mut self) -> Result<()> {
        let settings = self.world.settings.clone();
        let mut is_used = vec![false; settings.keep_reachable.len()];
        for agent in 0..self.world.agents.len() {
            let own = self.for_agent_number(agent);
            let starts: Vec<_> = settings
                .keep_reachable
                .iter()
                .map(|&point| own.query().locate(point).ok())
                .collect();
            is_used
                .iter_mut()
                .zip(&starts)
                .for_each(|(is_used, start)| *is_used |= start.is_some());
            if own.mesh().polygon_count() > 0 && starts.iter().all(Option::is_none) {
                return Err(settings
                    .about_agent(own.agent_name(), no_ground_at(settings.keep_reachable[0])));
            }
            self.world_mut().agents[agent].mesh.keep_reachable(starts.into_iter().flatten())?;
        }
        is_used
            .iter()
            .position(|is_used| !is_used)
            .map_or(Ok(()), |place| Err(no_ground_at(settings.keep_reachable[place])))
    }
}

fn no_ground_at([x, y, z]: [f32; 3]) -> crate::Error {
    ErrorKind::OffMesh.because(format_args!("there is no navmesh near {x},{y},{z}; give --keep-reachable a point on open floor, such as a spawn point"))
}

/// The polygons of the links with this id, which a level may give to several.
pub(crate) fn links_named(mesh: &NavMesh, id: u32) -> impl Iterator<Item = Polygon<'_>> {
    mesh.link_polygons().filter(move |polygon| polygon.link().is_some_and(|link| link.id() == id))
}

pub(crate) fn map_link(link: &Link, map: impl Fn([f32; 3]) -> [f32; 3]) -> Link {
    Link::new(link.id(), map(link.from()), map(link.to()), link.radius())
        .with_both_ways(link.both_ways())
        .with_area(link.area())
        .with_flags(link.flags())
}

impl fmt::Debug for Nav {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Nav")
            .field("agent", &self.agent_name())
            .field("frame", &self.frame())
            .field("mesh", self.mesh())
            .finish_non_exhaustive()
    }
}
