//! Changes at run time: obstacles, links, flags and geometry.

mod flags;
mod geometry;
mod obstacle;
mod scene;
mod warm;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwap;
pub(crate) use flags::FlagRule;
pub use obstacle::Obstacle;
pub(crate) use obstacle::Shape;
pub(crate) use scene::{Placed, Scene, Voxels, to_volumes};
use warm::WarmTiles;

use crate::detour::{NavMesh, Tile, TileCoord};
use crate::nav::{links_named, map_link};
use crate::{ErrorKind, Link, Nav, Result, parallel};

/// An agent's number and a tile's place.
type AgentTile = (usize, [u32; 2]);

/// Tiles being baked for one state of the scene. Later changes wait for the next rebuild, so that
/// a stream of changes cannot keep this one from ending.
struct Rebuild {
    scene: Scene,
    waiting: Vec<AgentTile>,
    baked: Vec<(AgentTile, Option<Tile>)>,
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
    dirty: BTreeSet<AgentTile>,
    rebuild: Option<Rebuild>,
    warm: WarmTiles,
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
            dirty: BTreeSet::new(),
            rebuild: None,
            warm: WarmTiles::default(),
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
        self.world().scene.obstacles.iter().map(|(&id, placed)| (id, &placed.obstacle))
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
        self.require_voxels()?;
        if self.wanted.obstacles.contains_key(&id) {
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
        let link = map_link(&link, |point| self.nav.frame().to_mesh(point));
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
            let named: Vec<_> = links_named(mesh, id).map(|polygon| polygon.id()).collect();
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
        let same_place = |other: &FlagRule| (other.bounds, other.area) == (rule.bounds, rule.area);
        let mut met = 0;
        self.each_mesh(|mesh| {
            rule.apply(mesh, &mesh.tiles().map(Tile::coord).collect::<Vec<_>>())
                .map(|count| met += count)
        })?;
        // A door that is known may be under an obstacle for now.
        if met == 0 && !self.nav.world().rules.iter().any(same_place) {
            return Err(ErrorKind::NotFound.because(format_args!("no polygon of area {area} reaches into that box; mark the place with a volume or a material of that area")));
        }
        let rules = &mut self.nav.world_mut().rules;
        rules.retain(|other| !same_place(other));
        rules.push(rule);
        Ok(())
    }

    /// One agent's navmesh, to change single polygons or tiles in its own axes. Such changes are
    /// saved, but are lost when their tile is rebuilt.
    pub fn mesh_mut(&mut self) -> &mut NavMesh {
        self.nav.mesh_mut()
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
    /// A tile has become too complex, or its stored voxels are damaged. The changes to obstacles and
    /// geometry that were not yet published are dropped then.
    pub fn update(&mut self, max_tiles: usize) -> Result<usize> {
        let start = || Rebuild {
            scene: self.wanted.clone(),
            waiting: std::mem::take(&mut self.dirty).into_iter().collect(),
            baked: Vec::new(),
        };
        let rebuild = self.rebuild.take().unwrap_or_else(start);
        let rebuilt = self.advance(rebuild, max_tiles).inspect_err(|_| {
            self.wanted = self.nav.world().scene.clone();
            self.dirty.clear();
        })?;
        self.reader.latest.store(Arc::new(self.nav.clone()));
        Ok(rebuilt)
    }

    fn advance(&mut self, mut rebuild: Rebuild, max_tiles: usize) -> Result<usize> {
        let (world, tiles) = (
            self.nav.world(),
            rebuild.waiting.split_off(rebuild.waiting.len().saturating_sub(max_tiles)),
        );
        let bake = |&(index, (agent, tile)): &(usize, AgentTile)| {
            let grid = world.layout(&rebuild.scene, agent)?.grid(tile)?;
            let Some(warm) = rebuild.scene.voxels[agent].warm_up(&grid, &self.warm)? else {
                return Ok((None, None));
            };
            let kept = (index < WarmTiles::room_for(&grid)).then(|| warm.clone());
            Ok((rebuild.scene.bake(Arc::unwrap_or_clone(warm.ground), &world.settings)?, kept))
        };
        let jobs: Vec<_> = tiles.iter().copied().enumerate().collect();
        for (&place, (tile, warm)) in tiles.iter().zip(parallel::try_map(&jobs, bake)?) {
            rebuild.baked.push((place, tile));
            warm.into_iter().for_each(|warm| self.warm.keep(warm));
        }
        if rebuild.waiting.is_empty() {
            self.install(rebuild)?;
        } else {
            self.rebuild = Some(rebuild);
        }
        Ok(tiles.len())
    }

    fn install(&mut self, rebuild: Rebuild) -> Result<()> {
        let mut nav = self.nav.clone();
        let world = nav.world_mut();
        for (index, agent) in world.agents.iter_mut().enumerate() {
            let own = rebuild
                .baked
                .iter()
                .filter(|((agent, _), _)| *agent == index)
                .map(|((_, [x, z]), tile)| (TileCoord::new(*x as i32, *z as i32), tile));
            // A tile that came out the same stays, and with it the references into it.
            let (places, tiles): (Vec<_>, Vec<_>) =
                own.filter(|(place, tile)| agent.mesh.tile(*place) != tile.as_ref()).unzip();
            if !places.is_empty() {
                agent
                    .mesh
                    .update_tiles(places.iter().copied(), tiles.into_iter().flatten().cloned())?;
                world
                    .rules
                    .iter()
                    .try_for_each(|rule| rule.apply(&mut agent.mesh, &places).map(drop))?;
            }
        }
        world.scene = rebuild.scene;
        self.nav = nav;
        Ok(())
    }

    fn set_obstacle(&mut self, id: u32, obstacle: Option<Obstacle>) -> Result<()> {
        let world = self.nav.world();
        let new = obstacle.map(|obstacle| Placed::new(obstacle, &world.settings)).transpose()?;
        for agent in 0..world.agents.len() {
            let (layout, voxels) =
                (world.layout(&self.wanted, agent)?, &self.wanted.voxels[agent].0);
            let touched = new
                .iter()
                .chain(self.wanted.obstacles.get(&id))
                .flat_map(|placed| layout.tiles_touching(placed.volume.bounds()));
            self.dirty
                .extend(touched.filter(|tile| voxels.contains_key(tile)).map(|tile| (agent, tile)));
        }
        self.wanted.obstacles.remove(&id);
        self.wanted.obstacles.extend(new.map(|placed| (id, placed)));
        Ok(())
    }

    /// Changes every agent's navmesh, or none.
    fn each_mesh(&mut self, mut change: impl FnMut(&mut NavMesh) -> Result<()>) -> Result<()> {
        let mut nav = self.nav.clone();
        nav.world_mut().agents.iter_mut().try_for_each(|agent| change(&mut agent.mesh))?;
        self.nav = nav;
        Ok(())
    }

    fn require_voxels(&self) -> Result<()> {
        if self.nav.settings().dynamic() {
            return Ok(());
        }
        Err(ErrorKind::NotKept.because(
            "this navmesh has no voxels to rebuild its tiles from; bake it with --dynamic",
        ))
    }

    fn require_obstacle(&self, id: u32) -> Result<()> {
        self.require_voxels()?;
        let unknown = || {
            ErrorKind::NotFound.because(format_args!(
                "there is no obstacle {id}; use the id that it was added with"
            ))
        };
        self.wanted.obstacles.get(&id).map(drop).ok_or_else(unknown)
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
