//! One state of a baked level: a navmesh for each agent, and what is kept beside them.

pub(crate) mod by_hand;
pub(crate) mod cuts;
mod flags;
pub(crate) mod layers;
pub(crate) mod loading;
pub(crate) mod wider;

use std::sync::Arc;

use by_hand::ByHand;
use layers::{Layer, PlacedLedges};
use loading::MeshBlocks;
use wider::Widths;

use crate::detour::collections::Map;
use crate::detour::{AgentSize, FileFormat, Link, NavMesh, Tile, TileGrid};
use crate::places::{Place, PlaceRange};
use crate::scene::listed::Listed;
use crate::scene::placed::Placed;
use crate::scene::rule::FlagRule;
use crate::scene::{Pieces, Scene};
use crate::{Result, Settings, Warning};

#[derive(Clone)]
pub(crate) struct AgentMesh {
    pub(crate) name: Arc<str>,
    pub(crate) size: AgentSize,
    pub(crate) mesh: NavMesh,
    /// Of the loaded places.
    pub(crate) ledges: Map<Place, PlacedLedges>,
    /// For the loaded places that have obstacles or flags, their tiles without those.
    pub(crate) uncut: Map<Place, Vec<Tile>>,
    pub(crate) by_hand: ByHand,
}

impl AgentMesh {
    /// Those of every layer.
    pub(crate) fn tiles_at(&self, place: Place) -> Vec<Tile> {
        self.mesh.tiles_at(place.x(), place.z()).cloned().collect()
    }
}

/// What a navmesh that lacks some of its tiles knows of the whole.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// Tells parts of different levels apart.
    pub(crate) level_checksum: u32,
    /// The first and last tile of each range that has been baked.
    pub(crate) ranges: Vec<[[u32; 2]; 2]>,
}

/// The places of a range of tiles.
pub(crate) fn places_of_range(range: [[u32; 2]; 2]) -> PlaceRange {
    let [first, last] = range.map(|tile| tile.map(|at| i32::try_from(at).unwrap_or(i32::MAX)));
    PlaceRange { first, last }
}

/// How a world began, by a bake or from a file. Its changes are counted from here.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub(crate) obstacles: Listed<Placed>,
    pub(crate) pieces: Pieces,
    pub(crate) rules: Listed<FlagRule>,
    pub(crate) links: Vec<Link>,
    /// The blocks of the navmeshes in a file that is still open.
    pub(crate) on_file: Map<Place, MeshBlocks>,
    pub(crate) part: Option<Part>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) tiles_baked: usize,
    pub(crate) format: Option<FileFormat>,
}

/// Everything that a file holds. A clone shares all but a few words for each agent.
#[derive(Clone)]
pub(crate) struct World {
    /// In the order of the settings' agents, and never empty.
    pub(crate) agents: Vec<AgentMesh>,
    pub(crate) scene: Scene,
    /// Oldest first.
    pub(crate) rules: Listed<FlagRule>,
    /// The places that are not loaded, with what the navmeshes would have there.
    pub(crate) unloaded: Map<Place, MeshBlocks>,
    pub(crate) origin: Arc<Origin>,
    pub(crate) widths: Widths,
}

impl World {
    /// There is a mesh for each of the settings' agents. Call [`Self::begin`] when all is in place.
    pub(crate) fn new(scene: Scene, meshes: Vec<NavMesh>) -> Self {
        let agents = scene.plan.settings.agents().zip(meshes).map(|((name, agent), mesh)| {
            let size =
                AgentSize::new(agent.agent_radius(), agent.agent_height(), agent.agent_climb());
            AgentMesh {
                name: name.into(),
                size,
                mesh,
                ledges: Map::default(),
                uncut: Map::default(),
                by_hand: ByHand::default(),
            }
        });
        Self {
            agents: agents.collect(),
            scene,
            rules: Listed::default(),
            unloaded: Map::default(),
            origin: Arc::default(),
            widths: Widths::default(),
        }
    }

    /// Makes the present state the origin, with the rest of what `origin` says.
    pub(crate) fn begin(mut self, origin: Origin) -> Self {
        self.scene.replacements = Listed::default();
        self.origin = Arc::new(Origin {
            obstacles: self.scene.obstacles.clone(),
            pieces: self.scene.pieces.clone(),
            rules: self.rules.clone(),
            links: self.placed_links(0).copied().collect(),
            ..origin
        });
        self
    }

    #[inline]
    pub(crate) fn settings(&self) -> &Settings {
        &self.scene.plan.settings
    }

    /// Whether a tile is as the level's first bake left it, and if so, the digest of that bake.
    pub(crate) fn untouched_digest(&self, place: Place) -> Option<u128> {
        self.scene.stored(place)?.digest.filter(|_| !self.is_touched(place))
    }

    /// Whether anything has been put on a place since the level was baked.
    pub(crate) fn is_touched(&self, place: Place) -> bool {
        self.agents.iter().any(|agent| agent.is_edited(place))
            || self.scene.added.get(&place).is_some()
            || self.has_cuts(place)
            || self.scene.has_dropped(place)
    }

    /// A level's only tile grows with its geometry, and takes the navmesh's grid with it.
    pub(crate) fn fit_grid_to_only_tile(&mut self, agent: usize) -> Result<()> {
        if !self.scene.plan.layouts.tiling.is_one_tile() {
            return Ok(());
        }
        let place = Place::default();
        let [low, high] =
            self.scene.plan.layouts.tile_bounds(agent, place, self.scene.extent(place))?;
        let old = &self.agents[agent].mesh;
        let origin = [low[0], old.grid().origin()[1], low[2]];
        let grid = TileGrid::new(origin, [high[0] - low[0], high[2] - low[2]])?;
        if grid != *old.grid() {
            let mut mesh = NavMesh::new(grid);
            mesh.add_links(self.placed_links(agent).copied())?;
            // They are found again for the new tile.
            layers::Jumps.clear(self, agent, &[place])?;
            self.agents[agent].mesh = mesh;
        }
        Ok(())
    }
}
