//! The level's own triangles.

use super::{Content, Fresh, Layer};
use crate::Result;
use crate::block::Block;
use crate::places::Place;
use crate::scene::ground::LevelTriangles;
use crate::wire::in_tile;
use crate::world::World;

pub(super) struct Triangles;

fn at(world: &World, place: Place) -> Option<&LevelTriangles> {
    world.scene.stored(place)?.ground.as_ref()
}

impl Layer for Triangles {
    fn kind(&self) -> u8 {
        b'G'
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn take_from(&self, fresh: &mut Fresh, _: usize) -> Option<Content> {
        fresh.ground.take().map(Content::Triangles)
    }

    fn encode(&self, world: &World, _: usize, place: Place) -> Option<Block> {
        at(world, place).map(LevelTriangles::block)
    }

    fn decode(&self, world: &World, _: usize, place: Place) -> Result<Option<Content>> {
        let loaded = at(world, place).map(|ground| ground.loaded().map(Content::Triangles));
        loaded.transpose().map_err(in_tile(place))
    }

    fn store(&self, world: &mut World, _: usize, place: Place, block: Block) {
        world.scene.update(place, |stored| stored.ground = Some(LevelTriangles::Unloaded(block)));
    }

    fn install(
        &self,
        world: &mut World,
        _: usize,
        contents: Vec<(Place, Option<Content>)>,
    ) -> Result<()> {
        for (place, content) in contents {
            let ground = if let Some(Content::Triangles(it)) = content { Some(it) } else { None };
            world.scene.update(place, |stored| stored.ground = ground);
        }
        Ok(())
    }
}
