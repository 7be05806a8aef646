//! The navmesh's own tiles.

use super::{Content, Fresh, Layer};
use crate::Result;
use crate::block::Block;
use crate::detour::Tile;
use crate::places::Place;
use crate::wire::in_tile;
use crate::wire::{Wire, damaged, take_all};
use crate::world::World;

const KIND: u8 = b'M';

pub(crate) struct Tiles;

impl Layer for Tiles {
    fn kind(&self) -> u8 {
        KIND
    }

    fn is_in_navmesh(&self) -> bool {
        true
    }

    fn take_from(&self, fresh: &mut Fresh, agent: usize) -> Option<Content> {
        Some(Content::Tiles(vec![fresh.agents.get_mut(agent)?.tile.take()?]))
    }

    fn encode(&self, world: &World, agent: usize, place: Place) -> Option<Block> {
        match world.unloaded.get(&place) {
            Some(blocks) => blocks.get(KIND, agent).cloned(),
            None => encode(world.agents[agent].tiles_at(place)),
        }
    }

    fn decode(&self, world: &World, agent: usize, place: Place) -> Result<Option<Content>> {
        let tiles = world.tiles_at(agent, place)?;
        Ok((!tiles.is_empty()).then_some(Content::Tiles(tiles)))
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
        let mut leaving = Vec::new();
        let mut coming = Vec::new();
        for (place, content) in contents {
            leaving.extend(own.mesh.tiles_at(place.x(), place.z()).map(Tile::coord));
            if let Some(Content::Tiles(tiles)) = content {
                coming.extend(tiles);
            }
        }
        Ok(own.mesh.update_tiles(leaving, coming)?)
    }
}

pub(super) fn encode(tiles: Vec<Tile>) -> Option<Block> {
    (!tiles.is_empty()).then(|| Block::new(tiles.to_bytes()))
}

pub(super) fn decode(block: Option<&Block>, place: Place) -> Result<Option<Vec<Tile>>> {
    let decode = |block: &Block| {
        let tiles: Vec<Tile> = take_all(&block.bytes()?)?;
        let is_here = tiles.iter().all(|tile| tile.coord().with_layer(0) == place);
        if is_here { Ok(tiles) } else { Err(damaged("a tile is in another's place")) }
    };
    block.map(decode).transpose().map_err(in_tile(place))
}

impl World {
    /// An agent's tiles in a place, loaded or not.
    pub(crate) fn tiles_at(&self, agent: usize, place: Place) -> Result<Vec<Tile>> {
        let Some(blocks) = self.unloaded.get(&place) else {
            return Ok(self.agents[agent].tiles_at(place));
        };
        Ok(decode(blocks.get(KIND, agent), place)?.unwrap_or_default())
    }

    /// Gives a place that is not loaded these tiles.
    pub(crate) fn store_tiles(&mut self, agent: usize, place: Place, tiles: Vec<Tile>) {
        self.set_unloaded(KIND, agent, place, encode(tiles));
    }
}
