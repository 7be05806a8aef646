//! What a dynamic navmesh's tiles are baked again from.

use super::{Content, Fresh, Layer};
use crate::Result;
use crate::block::Block;
use crate::places::Place;
use crate::wire::in_tile;
use crate::world::World;

pub(crate) struct Voxels;

impl Voxels {
    pub(crate) fn set(&self, world: &mut World, agent: usize, place: Place, block: Option<Block>) {
        let agents = world.agents.len();
        world.scene.update(place, |stored| {
            stored.voxels.resize(agents, Default::default());
            stored.voxels[agent] = block;
        });
    }
}

impl Layer for Voxels {
    fn kind(&self) -> u8 {
        b'V'
    }

    fn take_from(&self, fresh: &mut Fresh, agent: usize) -> Option<Content> {
        Some(Content::Voxels(Block::new(fresh.agents.get_mut(agent)?.voxels.take()?)))
    }

    fn encode(&self, world: &World, agent: usize, place: Place) -> Option<Block> {
        world.scene.stored(place)?.voxels.get(agent)?.clone()
    }

    /// They are read into memory, so that no rebuild waits for a file.
    fn decode(&self, world: &World, agent: usize, place: Place) -> Result<Option<Content>> {
        let held = self.encode(world, agent, place).map(|block| block.held().map(Content::Voxels));
        held.transpose().map_err(in_tile(place))
    }

    fn store(&self, world: &mut World, agent: usize, place: Place, block: Block) {
        self.set(world, agent, place, Some(block.on_file().unwrap_or(block)));
    }

    fn install(
        &self,
        world: &mut World,
        agent: usize,
        contents: Vec<(Place, Option<Content>)>,
    ) -> Result<()> {
        for (place, content) in contents {
            let block = if let Some(Content::Voxels(block)) = content { Some(block) } else { None };
            self.set(world, agent, place, block);
        }
        Ok(())
    }
}
