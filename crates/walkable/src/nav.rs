//! The handle to one state of a world, for one agent. The modules above add their methods to it.

use std::fmt;
use std::sync::Arc;

use crate::detour::{AgentSize, NavMesh};
use crate::message::setting;
use crate::scene::Scene;
use crate::scene::plan::Plan;
use crate::world::wider::Wider;
use crate::world::{Origin, World};
use crate::{ErrorKind, Frame, Link, Result, Settings, Warning};

/// A baked level, ready for queries in your own coordinates.
///
/// It holds a navmesh for each agent that it was baked for. Queries go to the first, and
/// [`Nav::for_agent`] gives a handle for another. A clone is cheap, and any number of threads can
/// query one `Nav` at once.
#[derive(Clone)]
pub struct Nav {
    world: Arc<World>,
    agent: usize,
    /// What queries go to instead, for a radius above the agent's own.
    pub(crate) wider: Option<Arc<Wider>>,
}

impl Nav {
    pub(crate) fn new(world: World) -> Self {
        Self { world: Arc::new(world), agent: 0, wider: None }
    }

    /// Wraps a navmesh from elsewhere, to be queried in `frame`.
    pub fn from_mesh(mesh: NavMesh, frame: Frame) -> Self {
        let mut settings = Settings::default()
            .with_keep_ground(false)
            .with_frame(frame)
            .with_index(mesh.has_index());
        if let Some(tile) = mesh.tiles().next() {
            let size = tile.agent_size();
            settings = settings
                .with_cell_size(tile.cell_size())
                .with_agent_height(size.height())
                .with_agent_radius(size.radius())
                .with_agent_climb(size.climb());
        }
        let scene =
            Scene::new(Plan { settings, layouts: walkable_bake::Layouts::imported(mesh.grid()) });
        Self::new(World::new(scene, vec![mesh]).begin(Origin::default()))
    }

    /// The same navmesh, with points given and returned in other axes. A file from Unreal is asked
    /// in Unreal's coordinates with [`Frame::UnrealNav`].
    ///
    /// # Errors
    /// It is in another frame, and is dynamic or has obstacles or geometry, which are in that one.
    pub fn in_frame(mut self, frame: Frame) -> Result<Self> {
        if frame == self.frame() {
            return Ok(self);
        }
        let Scene { obstacles, pieces, replacements, .. } = &self.world.scene;
        if self.settings().dynamic() || obstacles.len() + pieces.len() + replacements.len() > 0 {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "a navmesh that is dynamic or has been changed keeps its frame; give the {} at first",
                setting("frame")
            )));
        }
        let plan = Arc::make_mut(&mut self.world_mut().scene.plan);
        plan.settings = plan.settings.clone().with_frame(frame);
        Ok(self)
    }

    /// The same level with an [index](Settings::with_index) of all that is loaded, as it is now. Use it
    /// on another program's navmesh, or after changes that are to stay. What has not changed keeps its part.
    #[must_use]
    pub fn with_index(mut self) -> Self {
        let world = Arc::make_mut(&mut self.world);
        let plan = Arc::make_mut(&mut world.scene.plan);
        plan.settings = plan.settings.clone().with_index(true);
        // Only being told to stop makes indexing fail.
        _ = world.update_indices(&|| Ok(()));
        if let Some(wider) = &mut self.wider
            && let Ok(mesh) = world.indexed(&wider.mesh, &|| Ok(()))
        {
            Arc::make_mut(wider).mesh = mesh;
        }
        self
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
        Self { world: self.world.clone(), agent, wider: None }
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
    #[inline]
    pub fn agent_size(&self) -> AgentSize {
        self.wider.as_ref().map_or(self.world.agents[self.agent].size, |wider| wider.size)
    }

    /// The settings that it was baked with. For a navmesh from another tool, only the agent's sizes
    /// and the cell size are known.
    #[inline]
    pub fn settings(&self) -> &Settings {
        self.world.settings()
    }

    /// The axes of every point given and returned.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.settings().frame()
    }

    /// The agent's navmesh, for the queries of [`detour`](crate::detour). It has Y up: see [`Frame::to_mesh`].
    #[inline]
    pub fn mesh(&self) -> &NavMesh {
        self.wider.as_ref().map_or(&self.world.agents[self.agent].mesh, |wider| &wider.mesh)
    }

    /// The lowest and highest corner of the box around the agent's loaded polygons, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        Some(crate::frame::box_between(
            self.mesh().bounds()?.map(|corner| self.frame().to_user(corner)),
        ))
    }

    /// The links, in your coordinates: the placed ones, and then those generated on loaded tiles.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.mesh().links().map(|link| self.frame().link_to_user(link))
    }

    /// Whether there is a link with this id, and both its ends have ground on the agent's navmesh.
    /// Paths take no other.
    pub fn is_link_attached(&self, id: u32) -> bool {
        self.mesh().link_polygons_with_id(id).any(|polygon| polygon.link_ends().is_some())
    }

    /// What the bake or the merge that made this had to say. They are not saved.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &Warning> {
        self.world.origin.warnings.iter()
    }

    /// How many tiles the bake that made this had to bake, and did not
    /// [reuse](crate::Bake::with_reuse). The agents' tiles in one place count as one. It is not saved.
    pub fn tiles_baked(&self) -> usize {
        self.world.origin.tiles_baked
    }

    #[inline]
    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        Arc::make_mut(&mut self.world)
    }

    /// A point or vector of the user's in the navmesh's axes, if it is finite.
    #[inline]
    pub(crate) fn to_mesh(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        let [x, y, z] = point.into();
        if x.is_finite() & y.is_finite() & z.is_finite() {
            return Ok(self.frame().to_mesh([x, y, z]));
        }
        Err(not_finite(x, y, z))
    }
}

/// Given one by one, the numbers can stay in registers on the way that does not lead here.
#[cold]
fn not_finite(x: f32, y: f32, z: f32) -> crate::Error {
    ErrorKind::InvalidArgument.because(format_args!(
        "{:?} is not finite; give three numbers within the range of f32",
        [x, y, z]
    ))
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
