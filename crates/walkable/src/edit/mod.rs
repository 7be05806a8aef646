//! Changes at run time: obstacles, links, flags and geometry.

mod changes;
mod geometry;
mod streaming;
mod unobstructed;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwap;
pub use changes::{Change, Changes};
pub use streaming::Fetched;
use unobstructed::{AgentTile, Unobstructed};

use crate::detour::{NavMesh, Tile};
use crate::message::setting;
use crate::places::{Place, PlaceRange, overlap};
use crate::scene::Scene;
use crate::scene::obstacle::Placed;
use crate::scene::rule::FlagRule;
use crate::world::World;
use crate::{ErrorKind, Link, LinkKind, Nav, Obstacle, Result};

/// From which step a tile has to be baked again.
#[derive(Clone, Copy, PartialEq)]
enum Redo {
    FromVoxels,
    FromOpenGround,
}

/// Tiles being baked for one state of the scene. Later changes wait for the next rebuild, so that
/// a stream of changes cannot keep this one from ending.
struct Rebuild {
    scene: Scene,
    waiting: Vec<AgentTile>,
    baked: Vec<(AgentTile, Option<Tile>)>,
    obstructed: Vec<PlaceRange>,
}

/// Collects changes to a [`Nav`], rebuilds the tiles that they touch, and publishes the result whole.
///
/// Changes apply to the navmeshes of all agents. One that is refused changes nothing.
///
/// ```
/// # use walkable::{Level, Obstacle, Settings};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?;
/// let mut editor = walkable::bake(&level, &Settings::default().with_dynamic(true))?.edit();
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
    dirty: BTreeMap<AgentTile, Redo>,
    /// Where obstacles have come or gone. One in the air changes no tile, but may stop a jump.
    obstructed: Vec<PlaceRange>,
    rebuild: Option<Rebuild>,
    unobstructed: Unobstructed,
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
    /// An editor that starts from this state, which itself stays as it is.
    pub fn edit(&self) -> Editor {
        let reader = Reader {
            latest: Arc::new(ArcSwap::from_pointee(self.clone())),
            agent: self.agent_number(),
        };
        Editor {
            nav: self.clone(),
            wanted: self.world().scene.clone(),
            dirty: BTreeMap::new(),
            obstructed: Vec::new(),
            rebuild: None,
            unobstructed: Unobstructed::default(),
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
        *self = editor.nav;
        Ok(rebuilt)
    }

    /// The obstacles that the navmeshes have been baked with, by id.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (u32, &Obstacle)> {
        let obstacles = self.world().scene.obstacles.iter();
        Vec::from_iter(obstacles.map(|(id, placed)| (id as u32, &placed.obstacle))).into_iter()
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

    /// Adds an obstacle under an id of your choice.
    ///
    /// # Errors
    /// The navmesh was not baked as dynamic, the id is in use, or the shape is not valid.
    #[doc(alias = "addObstacle")]
    pub fn add_obstacle(&mut self, id: u32, obstacle: Obstacle) -> Result<()> {
        self.require_level()?;
        if self.wanted.obstacles.get(id.into()).is_some() {
            return Err(ErrorKind::Occupied.because(format_args!(
                "there is an obstacle {id} already; remove it first, or choose another id"
            )));
        }
        self.set_obstacle(id, Some(obstacle))
    }

    /// Gives an obstacle a new place or shape.
    ///
    /// # Errors
    /// There is no such obstacle, or the shape is not valid.
    pub fn move_obstacle(&mut self, id: u32, obstacle: Obstacle) -> Result<()> {
        self.require_obstacle(id)?;
        self.set_obstacle(id, Some(obstacle))
    }

    /// Removes an obstacle.
    ///
    /// # Errors
    /// There is no such obstacle.
    #[doc(alias = "removeObstacle")]
    pub fn remove_obstacle(&mut self, id: u32) -> Result<()> {
        self.require_obstacle(id)?;
        self.set_obstacle(id, None)
    }

    /// Adds a link, given in your coordinates. It needs no rebuild, and no dynamic bake. An end with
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

    /// Gives `flags` to the polygons of `area` that reach into the box between two `corners`: the
    /// way to shut a door. It needs no rebuild and no dynamic bake, and it outlasts rebuilds.
    ///
    /// Whole polygons change, so give the door an area of its own. Plain ground is area 0 here.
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
        self.transact(|world| {
            if world.set_flags(rule)? {
                return Ok(());
            }
            Err(ErrorKind::NotFound.because(format_args!(
                "no polygon of area {area} reaches into that box; mark the place with a volume \
                 or a material of that area"
            )))
        })
    }

    /// Makes changes that are given as values, such as those of [`Nav::changes`]: all, or none.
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
                self.transact(|world| world.set_flags(rule).map(drop))
            }
            Change::ReplaceTiles { agent, column: [x, z], tiles } => {
                let agent = self.nav.for_agent(&agent)?.agent_number();
                self.transact(|world| world.put_edited(agent, Place::new(x, z), tiles))?;
                // They already show the changes that came before.
                self.dirty.remove(&(agent, Place::new(x, z)));
                Ok(())
            }
        }
    }

    /// One agent's navmesh, to change single polygons or tiles in its own axes. Such changes are
    /// saved, and are among [`Nav::changes`]. A later change that would bake such a tile again is refused.
    pub fn mesh_mut(&mut self) -> &mut NavMesh {
        let agent = self.nav.agent_number();
        self.nav.world_mut().agents[agent].lend()
    }

    /// The number of tiles, over all agents, that wait to be rebuilt.
    pub fn pending(&self) -> usize {
        self.dirty.len() + self.rebuild.as_ref().map_or(0, |rebuild| rebuild.waiting.len())
    }

    /// Rebuilds every tile that waits, in parallel, and publishes. Returns the number rebuilt.
    ///
    /// # Errors
    /// As for [`Self::update`].
    pub fn commit(&mut self) -> Result<usize> {
        let unfinished = if self.rebuild.is_some() { self.update(usize::MAX)? } else { 0 };
        Ok(unfinished + self.update(usize::MAX)?)
    }

    /// Rebuilds at most `max_tiles` tiles, for a tick with a budget, and returns how many it did.
    /// Every call publishes new links and flags, even with no tile pending. A batch of tiles is
    /// published when its last one is done.
    ///
    /// # Errors
    /// A tile has become too complex, was changed by hand, or its stored voxels are damaged. The changes to obstacles and
    /// geometry that were not yet published are dropped then.
    pub fn update(&mut self, max_tiles: usize) -> Result<usize> {
        let rebuild = self.rebuild.take().unwrap_or_else(|| self.start_rebuild());
        let rebuilt = self.advance(rebuild, max_tiles).inspect_err(|_| {
            self.wanted = self.nav.world().scene.clone();
            self.dirty.clear();
            self.unobstructed = Unobstructed::default();
        })?;
        self.publish();
        Ok(rebuilt)
    }

    fn publish(&self) {
        self.reader.latest.store(Arc::new(self.nav.clone()));
    }

    fn start_rebuild(&mut self) -> Rebuild {
        let dirty = std::mem::take(&mut self.dirty);
        let world = self.nav.world();
        for (&tile @ (agent, place), &redo) in &dirty {
            let is_loaded = world.unloaded.get(&place).is_none();
            if redo == Redo::FromVoxels {
                self.unobstructed.forget(tile);
            } else if is_loaded && world.scene.obstacles.at(place).is_empty() {
                self.unobstructed.remember(tile, world.agents[agent].mesh.tile(place).cloned());
            }
        }
        Rebuild {
            scene: self.wanted.clone(),
            waiting: dirty.into_keys().collect(),
            baked: Vec::new(),
            obstructed: std::mem::take(&mut self.obstructed),
        }
    }

    fn advance(&mut self, mut rebuild: Rebuild, max_tiles: usize) -> Result<usize> {
        let tiles = rebuild.waiting.split_off(rebuild.waiting.len().saturating_sub(max_tiles));
        let baked = self.unobstructed.rebuild(&rebuild.scene, &tiles)?;
        rebuild.baked.extend(tiles.iter().copied().zip(baked));
        if rebuild.waiting.is_empty() {
            self.transact(|world| rebuild.install(world))?;
        } else {
            self.rebuild = Some(rebuild);
        }
        Ok(tiles.len())
    }

    fn set_obstacle(&mut self, id: u32, obstacle: Option<Obstacle>) -> Result<()> {
        let scene = &mut self.wanted;
        let new =
            obstacle.map(|obstacle| Placed::new(obstacle, &scene.plan.settings)).transpose()?;
        let shapes = new.iter().chain(scene.obstacles.get(id.into()));
        let margin = scene.plan.settings.cell_size();
        for bounds in shapes.map(|placed| placed.volume.bounds()) {
            self.obstructed.push(scene.plan.layouts.tiling.touched(bounds));
            for (agent, tiling) in scene.plan.layouts.tilings().enumerate() {
                if tiling.is_one_tile() && !overlap(bounds, scene.reach, margin) {
                    continue;
                }
                let area = tiling.touched(bounds);
                let baked = area
                    .places_in(&scene.tiles)
                    .into_iter()
                    .filter(|&it| scene.has_level(agent, it));
                for place in baked.chain(area.places_in(&scene.added)) {
                    self.dirty.entry((agent, place)).or_insert(Redo::FromOpenGround);
                }
            }
        }
        match new {
            Some(placed) => scene.set_obstacle(id, placed),
            None => scene.obstacles.remove(id.into()),
        }
        Ok(())
    }

    /// Changes the world, or on an error leaves it as it was.
    fn transact<R>(&mut self, change: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
        let mut nav = self.nav.clone();
        change(nav.world_mut()).inspect(|_| self.nav = nav)
    }

    fn each_mesh(&mut self, mut change: impl FnMut(&mut NavMesh) -> Result<()>) -> Result<()> {
        self.transact(|world| world.agents.iter_mut().try_for_each(|agent| change(&mut agent.mesh)))
    }

    fn require_level(&self) -> Result<()> {
        if self.wanted.plan.can_bake_again() {
            return Ok(());
        }
        Err(ErrorKind::NotKept.because(format_args!(
            "this navmesh keeps nothing to rebuild its tiles from; bake it with {}",
            setting("dynamic")
        )))
    }

    fn require_obstacle(&self, id: u32) -> Result<()> {
        self.require_level()?;
        let unknown = || {
            ErrorKind::NotFound.because(format_args!(
                "there is no obstacle {id}; use the id that it was added with"
            ))
        };
        self.wanted.obstacles.get(id.into()).map(drop).ok_or_else(unknown)
    }
}

impl Rebuild {
    fn install(self, world: &mut World) -> Result<()> {
        world.scene = self.scene;
        let mut by_agent = vec![Vec::new(); world.agents.len()];
        self.baked
            .into_iter()
            .for_each(|((agent, place), tile)| by_agent[agent].push((place, tile)));
        for (agent, tiles) in by_agent.into_iter().enumerate() {
            let places = tiles.iter().map(|&(place, _)| place.into());
            let changed = Vec::from_iter(places.chain(self.obstructed.iter().copied()));
            world.put_tiles(agent, tiles)?;
            world.rebuild_layers(agent, &changed)?;
        }
        Ok(())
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
