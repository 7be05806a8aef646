//! The one interface to each kind of thing that a place has. The file, streaming, merging and reuse
//! go through [`LAYERS`], and name none.

mod ground;
mod index;
mod ledges;
mod tiles;
mod uncut;
mod voxels;

use std::sync::Arc;

pub(crate) use ledges::{Jumps, PlacedLedges};
pub(crate) use tiles::Tiles;
pub(crate) use voxels::Voxels;
use walkable_bake::Baked;
use walkable_bake::jumps::Ledges;

use super::World;
use crate::Result;
use crate::block::Block;
use crate::detour::{BlockIndex, Link, Tile};
use crate::places::{Bounds, Place};
use crate::scene::ground::LevelTriangles;

/// In the order of their blocks in a file, and of their loading.
const LAYERS: [&dyn Layer; 6] =
    [&Tiles, &uncut::Uncut, &Jumps, &index::Index, &Voxels, &ground::Triangles];

const DERIVED: [&dyn Derived; 1] = [&Jumps];

/// What a layer has in one place, ready for use.
#[derive(Clone)]
pub(crate) enum Content {
    Tiles(Vec<Tile>),
    Ledges(Arc<Ledges>, Vec<Link>),
    Index(BlockIndex),
    /// Still packed, but in memory.
    Voxels(Block),
    Triangles(LevelTriangles),
}

impl Content {
    /// Whether two bakes of one place disagree. All else follows from what the tiles do.
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Tiles(a), Self::Tiles(b)) if a != b)
    }
}

/// All that a place has, in the order of [`World::layers`]. It is empty if that is nothing.
pub(crate) type Contents = Vec<Option<Content>>;

/// What a bake has made of one place.
pub(crate) struct Fresh {
    /// For each agent; empty outside the range that is baked.
    pub(crate) agents: Vec<Baked>,
    pub(crate) ground: Option<LevelTriangles>,
}

/// Where a rebuild has changed an agent's ground, or the air over it.
pub(crate) struct Changed<'a> {
    /// The places whose geometry has changed.
    pub(crate) baked: &'a [Place],
    /// Those, and all others whose tiles have been cut again.
    pub(crate) cut: &'a [Place],
    /// The boxes around the obstacles that have come or gone.
    pub(crate) obstacles: &'a [Bounds],
}

pub(crate) trait Layer: Sync {
    /// Names its blocks in a file. A reader skips one that it does not know if that is in lower case.
    fn kind(&self) -> u8;

    /// Whether all agents have the same, under the first one's number.
    fn is_shared(&self) -> bool {
        false
    }

    /// Whether it is installed in the navmesh, and so must be cleared from a place that is unloaded.
    fn is_in_navmesh(&self) -> bool {
        false
    }

    /// Takes its part of a bake.
    fn take_from(&self, fresh: &mut Fresh, agent: usize) -> Option<Content>;

    /// What it has in a place, loaded or not, as bytes.
    fn encode(&self, world: &World, agent: usize, place: Place) -> Option<Block>;

    /// The same, ready for use. This is the slow part of loading, and runs on any thread.
    fn decode(&self, world: &World, agent: usize, place: Place) -> Result<Option<Content>>;

    /// Gives it a block in a place that is not loaded.
    fn store(&self, world: &mut World, agent: usize, place: Place, block: Block);

    /// Replaces what it has in some places.
    fn install(
        &self,
        world: &mut World,
        agent: usize,
        contents: Vec<(Place, Option<Content>)>,
    ) -> Result<()>;

    /// Leaves it with nothing in these places.
    fn clear(&self, world: &mut World, agent: usize, places: &[Place]) -> Result<()> {
        self.install(world, agent, places.iter().map(|&place| (place, None)).collect())
    }
}

/// A layer that is worked out from the tiles around it. This is a trait of its own so that a program
/// that only loads and queries, as JavaScript's small entry does, links no bake.
trait Derived: Layer {
    /// Follows a change to the tiles or the obstacles.
    fn rebuild(&self, world: &mut World, agent: usize, changed: &Changed<'_>) -> Result<()>;
}

impl World {
    /// Every layer, once for each agent that has its own.
    pub(crate) fn layers(
        &self,
    ) -> impl Iterator<Item = (&'static dyn Layer, usize)> + Clone + use<> {
        let agents = self.agents.len();
        LAYERS.into_iter().flat_map(move |layer| {
            (0..if layer.is_shared() { 1 } else { agents }).map(move |agent| (layer, agent))
        })
    }

    /// All that a place has, loaded or not, as bytes.
    pub(crate) fn blocks(&self, place: Place) -> Vec<Option<Block>> {
        self.layers().map(|(layer, agent)| layer.encode(self, agent, place)).collect()
    }

    /// The same, ready for use.
    pub(crate) fn contents(&self, place: Place) -> Result<Contents> {
        self.layers().map(|(layer, agent)| layer.decode(self, agent, place)).collect()
    }

    /// Puts contents in places that have none, or are not loaded. After an error the world is half changed.
    pub(crate) fn fill(&mut self, mut places: Vec<(Place, Contents)>) -> Result<()> {
        for (number, (layer, agent)) in self.layers().enumerate() {
            let own = places.iter_mut().filter_map(|(place, contents)| {
                Some((*place, Some(contents.get_mut(number)?.take()?)))
            });
            layer.install(self, agent, own.collect())?;
        }
        Ok(())
    }

    /// Has every layer follow a change to an agent's tiles or obstacles.
    pub(crate) fn rebuild_layers(&mut self, agent: usize, changed: &Changed<'_>) -> Result<()> {
        DERIVED.iter().try_for_each(|layer| layer.rebuild(self, agent, changed))
    }
}
