//! Changes at run time: obstacles, links, flags and geometry.

mod changes;
mod geometry;
mod obstacles;
mod rebuild;
mod streaming;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwap;
pub use changes::{Change, Changes};
use rebuild::{AgentPlace, Rebuild, Redo};
pub use streaming::Fetched;

use crate::detour::NavMesh;
use crate::places::{Bounds, Place};
use crate::scene::Scene;
use crate::scene::rule::FlagRule;
use crate::world::World;
use crate::{ErrorKind, Link, LinkKind, Nav, Result};

/// Collects changes to a [`Nav`], rebuilds the tiles that they touch, and publishes the result whole.
///
/// Changes apply to the navmeshes of all agents. One that is refused changes nothing.
///
/// ```
/// # use walkable::{Level, Obstacle, Settings};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?;
/// let mut editor = walkable::bake(&level, &Settings::default())?.edit();
/// let reader = editor.reader(); // for other threads
///
/// editor.add_obstacle(1, Obstacle::cylinder([10.0, 0.0, 10.0], 2.0, 3.0))?;
/// editor.commit()?;
/// assert!(reader.snapshot().path([2.0, 0.0, 10.0], [18.0, 0.0, 10.0])?.length() > 16.5);
/// # Ok::<(), walkable::Error>(())
/// ```
#[doc(alias = "dtTileCache")]
pub struct Editor {
    nav: Nav,
    wanted: Scene,
    dirty: BTreeMap<AgentPlace, Redo>,
    /// Where obstacles have come or gone. One in the air changes no tile, but may stop a jump.
    obstructed: Vec<Bounds>,
    rebuild: Option<Rebuild>,
    reader: Reader,
}

/// Gives any thread the last whole [`Nav`] that an [`Editor`] published, without ever waiting.
#[derive(Clone, Debug)]
pub struct Reader {
    latest: Arc<ArcSwap<Nav>>,
    agent: usize,
}

impl Reader {
    /// The latest state. It stays the same for as long as you keep it, so take one for each tick.
    pub fn snapshot(&self) -> Nav {
        self.latest.load().for_agent_number(self.agent)
    }

    /// A reader whose snapshots are for the agent of this name.
    ///
    /// # Errors
    /// There is no such agent.
    pub fn for_agent(&self, name: &str) -> Result<Self> {
        Ok(Self {
            latest: self.latest.clone(),
            agent: self.snapshot().for_agent(name)?.agent_number(),
        })
    }
}

impl Nav {
    /// An editor that starts from this state, which itself stays as it is. The states that it gives
    /// are for the agent's baked radius.
    pub fn edit(&self) -> Editor {
        let nav = self.for_agent_number(self.agent_number());
        let reader = Reader {
            latest: Arc::new(ArcSwap::from_pointee(nav.clone())),
            agent: self.agent_number(),
        };
        Editor {
            nav,
            wanted: self.world().scene.clone(),
            dirty: BTreeMap::new(),
            obstructed: Vec::new(),
            rebuild: None,
            reader,
        }
    }

    /// Makes the changes of `change` and rebuilds at once. Returns the number of tiles rebuilt.
    ///
    /// # Errors
    /// The error of `change` or of [`Editor::commit`]. Nothing is changed then.
    pub fn change(&mut self, change: impl FnOnce(&mut Editor) -> Result<()>) -> Result<usize> {
        let mut editor = self.edit();
        change(&mut editor)?;
        let rebuilt = editor.commit()?;
        *self = self.in_state_of(&editor.nav)?;
        Ok(rebuilt)
    }

    /// The box between two of the user's corners, in the navmesh's axes.
    fn box_between(&self, corners: [[f32; 3]; 2]) -> Result<[[f32; 3]; 2]> {
        Ok(crate::frame::box_between([self.to_mesh(corners[0])?, self.to_mesh(corners[1])?]))
    }
}

impl Editor {
    /// A handle from which other threads take snapshots.
    pub fn reader(&self) -> Reader {
        self.reader.clone()
    }

    /// The state so far: with the last finished rebuild, and every change to links and flags.
    pub fn nav(&self) -> &Nav {
        &self.nav
    }

    /// Adds a link, given in your coordinates. It needs no rebuild. An end with
    /// no ground yet attaches when some appears; see [`Nav::is_link_attached`].
    ///
    /// # Errors
    /// Its id is in use, or a number in it is not valid.
    pub fn add_link(&mut self, link: Link) -> Result<()> {
        if self.nav.mesh().link(link.id()).is_some() {
            return Err(ErrorKind::Occupied.because(format_args!(
                "there is a link {} already; remove it first, or choose another id",
                link.id()
            )));
        }
        let link = self.nav.frame().link_to_mesh(&link).with_kind(LinkKind::Placed);
        self.each_mesh(|mesh| Ok(mesh.add_links([link])?))
    }

    /// Removes a link.
    ///
    /// # Errors
    /// There is no such link.
    pub fn remove_link(&mut self, id: u32) -> Result<()> {
        self.each_mesh(|mesh| Ok(mesh.remove_link(id)?))
    }

    /// Sets a link's flags. With none, no filter takes it.
    ///
    /// # Errors
    /// There is no such link.
    pub fn set_link_flags(&mut self, id: u32, flags: u16) -> Result<()> {
        self.each_mesh(|mesh| {
            let named: Vec<_> =
                mesh.link_polygons_with_id(id).map(|polygon| polygon.id()).collect();
            if named.is_empty() {
                return Err(ErrorKind::NotFound.because(format_args!(
                    "there is no link {id}; use the id that it was added with"
                )));
            }
            named.into_iter().try_for_each(|polygon| Ok(mesh.set_flags(polygon, flags)?))
        })
    }

    /// Gives `flags` to the ground of `area` in the box between two `corners`, at once. They outlast rebuilds.
    ///
    /// Plain ground, which is area 0 here, is cut along the box, and with no flags it is shut a radius
    /// beyond that. Of any other area, the polygons that reach into the box change whole.
    ///
    /// # Errors
    /// A corner is not finite, or no agent has such a polygon.
    pub fn set_flags(
        &mut self,
        corners: [impl Into<[f32; 3]>; 2],
        area: u8,
        flags: u16,
    ) -> Result<()> {
        let rule = FlagRule { bounds: self.nav.box_between(corners.map(Into::into))?, area, flags };
        if self.set_rule(rule, false)? {
            return Ok(());
        }
        Err(ErrorKind::NotFound.because(format_args!(
            "no polygon of area {area} reaches into that box; mark the place with a volume \
             or a material of that area"
        )))
    }

    /// Tells whether the rule meets anything. If not, it is kept only if it `may_be_empty`.
    fn set_rule(&mut self, rule: FlagRule, may_be_empty: bool) -> Result<bool> {
        if !may_be_empty && !self.nav.world().meets_anything(&rule)? {
            return Ok(false);
        }
        self.transact(|world| world.set_flags(rule))?;
        self.rebuild.iter_mut().for_each(Rebuild::cut_again);
        Ok(true)
    }

    /// Makes changes that are given as values, such as those of [`Nav::changes`]: all, or none.
    /// Like any others, they show after [`Self::commit`] or [`Self::update`].
    ///
    /// # Errors
    /// That of the first change that is refused.
    pub fn apply<'a>(&mut self, changes: impl IntoIterator<Item = &'a Change>) -> Result<()> {
        let before = (self.nav.clone(), self.wanted.clone(), self.dirty.clone());
        let result = changes.into_iter().try_for_each(|change| self.make(change.clone()));
        if result.is_err() {
            (self.nav, self.wanted, self.dirty) = before;
        }
        result
    }

    fn make(&mut self, change: Change) -> Result<()> {
        match change {
            Change::AddObstacle { id, obstacle } => self.add_obstacle(id, obstacle),
            Change::MoveObstacle { id, obstacle } => self.move_obstacle(id, obstacle),
            Change::RemoveObstacle { id } => self.remove_obstacle(id),
            Change::AddGeometry { id, geometry } => self.add_geometry(id, geometry),
            Change::RemoveGeometry { id } => self.remove_geometry(id),
            Change::ReplaceGeometry { corners, geometry } => self.replace_with(corners, geometry),
            Change::AddLink(link) => self.add_link(link),
            Change::RemoveLink { id } => self.remove_link(id),
            Change::SetLinkFlags { id, flags } => self.set_link_flags(id, flags),
            Change::SetFlags { corners, area, flags } => {
                let rule = FlagRule { bounds: self.nav.box_between(corners)?, area, flags };
                self.set_rule(rule, true).map(drop)
            }
            Change::ReplaceTiles { agent, column: [x, z], tiles } => {
                let agent = self.nav.for_agent(&agent)?.agent_number();
                let place = Place::new(x, z);
                self.transact(|world| world.put_edited(agent, place, tiles.clone()))?;
                // They already show the changes that came before.
                self.dirty.remove(&(agent, place));
                if self.wanted.obstacles.at(place).is_empty()
                    && !self.nav.world().scene.obstacles.at(place).is_empty()
                {
                    // Those obstacles are gone from them, though not yet from the scene.
                    self.nav.world_mut().set_uncut(agent, place, Some(tiles));
                    self.dirty.insert((agent, place), Redo::Cut);
                }
                Ok(())
            }
        }
    }

    /// One agent's navmesh, to change single polygons or tiles in its own axes. Such changes are
    /// saved, and are among [`Nav::changes`]. A later change that would undo one is refused.
    pub fn mesh_mut(&mut self) -> &mut NavMesh {
        let agent = self.nav.agent_number();
        self.rebuild.iter_mut().for_each(Rebuild::cut_again);
        self.nav.world_mut().agents[agent].lend()
    }

    fn publish(&self) {
        self.reader.latest.store(Arc::new(self.nav.clone()));
    }

    /// Changes the world, or on an error leaves it as it was.
    fn transact<R>(&mut self, change: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
        let mut nav = self.nav.clone();
        change(nav.world_mut()).inspect(|_| self.nav = nav)
    }

    fn each_mesh(&mut self, mut change: impl FnMut(&mut NavMesh) -> Result<()>) -> Result<()> {
        self.transact(|world| world.agents.iter_mut().try_for_each(|agent| change(&mut agent.mesh)))
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Editor")
            .field("nav", &self.nav)
            .field("pending", &self.pending())
            .finish_non_exhaustive()
    }
}
