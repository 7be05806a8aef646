//! The tiles as they were baked, in the places that have obstacles or flags.

use super::{Content, Fresh, Layer, tiles};
use crate::Result;
use crate::block::Block;
use crate::detour::Tile;
use crate::places::Place;
use crate::world::World;

const KIND: u8 = b'U';

pub(super) struct Uncut;

impl Layer for Uncut {
    fn kind(&self) -> u8 {
        KIND
    }

    fn is_in_navmesh(&self) -> bool {
        true
    }

    fn take_from(&self, _: &mut Fresh, _: usize) -> Option<Content> {
        None
    }

    fn encode(&self, world: &World, agent: usize, place: Place) -> Option<Block> {
        match world.unloaded.get(&place) {
            Some(blocks) => blocks.get(KIND, agent).cloned(),
            None => tiles::encode(world.agents[agent].uncut_at(place)?.clone()),
        }
    }

    fn decode(&self, world: &World, agent: usize, place: Place) -> Result<Option<Content>> {
        Ok(world.stored_uncut(agent, place)?.map(Content::Tiles))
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
        let own = &mut world.agents[agent];
        own.note_edits();
        for (place, content) in contents {
            match content {
                Some(Content::Tiles(tiles)) => own.uncut.insert(place, tiles),
                _ => own.uncut.remove(&place),
            };
        }
        Ok(())
    }
}

impl World {
    /// What this layer has for an agent in a place, loaded or not.
    pub(crate) fn stored_uncut(&self, agent: usize, place: Place) -> Result<Option<Vec<Tile>>> {
        match self.unloaded.get(&place) {
            Some(blocks) => tiles::decode(blocks.get(KIND, agent), place),
            None => Ok(self.agents[agent].uncut_at(place).cloned()),
        }
    }

    pub(crate) fn set_uncut(&mut self, agent: usize, place: Place, tiles: Option<Vec<Tile>>) {
        if self.unloaded.get(&place).is_some() {
            return self.set_unloaded(KIND, agent, place, tiles.and_then(tiles::encode));
        }
        match tiles.filter(|tiles| !tiles.is_empty()) {
            Some(tiles) => self.agents[agent].uncut.insert(place, tiles),
            None => self.agents[agent].uncut.remove(&place),
        };
    }
}
