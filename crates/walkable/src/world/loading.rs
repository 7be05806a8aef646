//! Loads and unloads places.
//!
//! A place that is not loaded is always up to date: a change there is baked at once, and its
//! result kept as a block. So loading and saving only ever decode or copy.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::layers::Contents;
use super::{AgentMesh, World};
use crate::block::Block;
use crate::places::{Place, PlaceRange};
use crate::{Result, parallel};

/// What the navmeshes would have in a place that is not loaded, by the layer's kind and the agent.
#[derive(Clone, Default)]
pub(crate) struct MeshBlocks(Arc<[((u8, usize), Block)]>);

impl MeshBlocks {
    pub(super) fn get(&self, kind: u8, agent: usize) -> Option<&Block> {
        self.0.iter().find(|(key, _)| *key == (kind, agent)).map(|(_, block)| block)
    }
}

/// A place that has been read and decoded.
#[derive(Clone)]
pub(crate) struct Decoded {
    place: Place,
    /// What it was decoded from, which tells whether it has changed since.
    source: Vec<Option<Block>>,
    contents: Contents,
}

impl World {
    /// The places in `area` that hold anything, loaded or not, row by row.
    pub(crate) fn places_in(&self, area: PlaceRange) -> BTreeSet<Place> {
        let mut places = BTreeSet::from_iter(area.places_in(&self.scene.tiles));
        places.extend(area.places_in(&self.unloaded));
        for AgentMesh { mesh, uncut, .. } in &self.agents {
            places.extend(area.places_in(uncut));
            if area.count() <= mesh.tile_count() as u64 {
                places.extend(
                    area.places().filter(|it| mesh.tiles_at(it.x(), it.z()).next().is_some()),
                );
            } else {
                let columns = mesh.tiles().map(|tile| tile.coord().with_layer(0));
                places.extend(columns.filter(|&place| area.contains(place)));
            }
        }
        places
    }

    /// Changes one of the navmeshes' blocks in a place that is not loaded.
    pub(crate) fn set_unloaded(
        &mut self,
        kind: u8,
        agent: usize,
        place: Place,
        block: Option<Block>,
    ) {
        // A block that is as the file has it needs no memory.
        let on_file = self.origin.on_file.get(&place).and_then(|it| it.get(kind, agent));
        let block = if on_file == block.as_ref() { on_file.cloned() } else { block };
        let old = self.unloaded.get(&place).map_or(&[][..], |blocks| &blocks.0);
        let others = old.iter().filter(|(key, _)| *key != (kind, agent)).cloned();
        let blocks = others.chain(block.map(|block| ((kind, agent), block))).collect();
        self.unloaded.insert(place, MeshBlocks(blocks));
    }

    /// Makes a place one that is not loaded, with these blocks in the order of [`Self::layers`].
    pub(crate) fn store_blocks(&mut self, place: Place, blocks: Vec<Option<Block>>) {
        self.unloaded.insert(place, MeshBlocks::default());
        for ((layer, agent), block) in self.layers().zip(blocks) {
            if let Some(block) = block {
                layer.store(self, agent, place, block);
            }
        }
    }

    /// Reads those of the places that are not loaded, in parallel.
    pub(crate) fn decode(&self, places: &[Place]) -> Result<Vec<Decoded>> {
        let away = Vec::from_iter(places.iter().filter(|it| self.unloaded.get(it).is_some()));
        parallel::try_map(&away, |&&place| {
            Ok(Decoded { place, source: self.blocks(place), contents: self.contents(place)? })
        })
    }

    /// Loads places that were decoded from this state or another of the same world, and returns how
    /// many were not loaded yet. After an error the world is half changed.
    pub(crate) fn install(&mut self, decoded: Vec<Decoded>) -> Result<usize> {
        let is_current = |it: &Decoded| {
            self.unloaded.get(&it.place).is_some() && self.blocks(it.place) == it.source
        };
        let (mut current, outdated): (Vec<_>, Vec<_>) = decoded.into_iter().partition(is_current);
        current.extend(self.decode(&Vec::from_iter(outdated.iter().map(|it| it.place)))?);
        for decoded in &current {
            self.unloaded.remove(&decoded.place);
        }
        let count = current.len();
        self.fill(current.into_iter().map(|it| (it.place, it.contents)).collect()).map(|()| count)
    }

    /// Returns how many of the places were loaded, and held anything.
    pub(crate) fn unload(&mut self, places: impl IntoIterator<Item = Place>) -> Result<usize> {
        let mut leaving = Vec::new();
        for place in places {
            if self.unloaded.get(&place).is_some() {
                continue;
            }
            let blocks = self.blocks(place);
            if blocks.iter().any(Option::is_some) {
                self.store_blocks(place, blocks);
                leaving.push(place);
            }
        }
        // Links go before the ground that they stand on.
        let in_navmesh = self.layers().filter(|(layer, _)| layer.is_in_navmesh());
        for (layer, agent) in Vec::from_iter(in_navmesh).into_iter().rev() {
            layer.clear(self, agent, &leaving)?;
        }
        Ok(leaving.len())
    }

    /// The same state with everything loaded.
    pub(crate) fn whole(&self) -> Result<Cow<'_, Self>> {
        let mut whole = Cow::Borrowed(self);
        if !self.unloaded.is_empty() {
            whole
                .to_mut()
                .install(self.decode(&PlaceRange::EVERYWHERE.places_in(&self.unloaded))?)?;
        }
        Ok(whole)
    }
}
