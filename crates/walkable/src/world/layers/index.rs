//! The index for long routes. Each block of tiles keeps its part in one of its places.

use super::{Content, Fresh, Layer};
use crate::block::Block;
use crate::detour::{BlockIndex, Indexer, NavMesh};
use crate::places::Place;
use crate::wire::in_tile;
use crate::world::World;
use crate::{Result, parallel};

const KIND: u8 = b'i';
/// A smaller navmesh is searched as quickly without an index.
const FEWEST_POLYGONS: usize = 1000;

pub(super) struct Index;

impl Layer for Index {
    fn kind(&self) -> u8 {
        KIND
    }

    fn is_in_navmesh(&self) -> bool {
        true
    }

    /// It depends on the tiles around, so it is made when all are there.
    fn take_from(&self, _: &mut Fresh, _: usize) -> Option<Content> {
        None
    }

    fn encode(&self, world: &World, agent: usize, place: Place) -> Option<Block> {
        match world.unloaded.get(&place) {
            Some(blocks) => blocks.get(KIND, agent).cloned(),
            None => Some(Block::new(world.agents[agent].mesh.block_index(place)?.to_bytes())),
        }
    }

    fn decode(&self, world: &World, agent: usize, place: Place) -> Result<Option<Content>> {
        let Some(blocks) = world.unloaded.get(&place) else {
            return Ok(world.agents[agent].mesh.block_index(place).cloned().map(Content::Index));
        };
        let decode = |block: &Block| Ok(Content::Index(BlockIndex::from_bytes(&block.bytes()?)?));
        blocks.get(KIND, agent).map(decode).transpose().map_err(in_tile(place))
    }

    fn store(&self, world: &mut World, agent: usize, place: Place, block: Block) {
        world.set_unloaded(KIND, agent, place, Some(block));
    }

    fn install(
        &self,
        world: &mut World,
        agent: usize,
        contents: Vec<(Place, Option<Content>)>,
    ) -> Result<()> {
        let indices = contents.into_iter().map(|(place, content)| match content {
            Some(Content::Index(index)) => (place, Some(index)),
            _ => (place, None),
        });
        world.agents[agent].mesh.set_block_indices(indices.collect());
        Ok(())
    }
}

impl World {
    /// Indexes what is loaded and has no index that fits, if the settings ask for one. `goes_on` is
    /// asked before each block.
    pub(crate) fn update_indices(
        &mut self,
        goes_on: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<()> {
        for agent in 0..self.agents.len() {
            let mesh = self.indexed(&self.agents[agent].mesh, goes_on)?;
            self.agents[agent].mesh = mesh;
        }
        Ok(())
    }

    /// The same for one navmesh that has this world's places.
    pub(crate) fn indexed(
        &self,
        mesh: &NavMesh,
        goes_on: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<NavMesh> {
        let mut indexed = mesh.clone();
        let is_small = mesh.polygon_count() < FEWEST_POLYGONS && self.unloaded.is_empty();
        if is_small || !self.settings().index() {
            indexed.remove_index();
            return Ok(indexed);
        }
        let blocks = mesh.unindexed_blocks(&|place| self.unloaded.get(&place).is_some());
        let made = parallel::try_map_with(&blocks, |indexer: &mut Indexer, &block| {
            goes_on().map(|()| indexer.index(mesh, block))
        })?;
        indexed.set_block_indices(made.concat());
        Ok(indexed)
    }
}
