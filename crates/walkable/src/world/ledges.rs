//! Keeps ledges, and the links generated from them, true to the tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::loading::in_tile;
use super::{AgentMesh, World};
use crate::jumps::ledges::Ledges;
use crate::jumps::solids::{Solids, SolidsByPlace};
use crate::jumps::{self, Jumper};
use crate::kept::block::Block;
use crate::kept::places::{Area, Place};
use crate::kept::wire::{Wire, take_all};
use crate::{Link, Result};

impl AgentMesh {
    /// Replaces the ledges of loaded places. A link that stays keeps its reference.
    pub(crate) fn set_ledges(&mut self, ledges: Vec<(Place, Arc<Ledges>)>) -> Result<()> {
        let key = |link: &Link| {
            let ends = [link.from(), link.to()].map(|end| end.map(f32::to_bits));
            (link.kind(), link.both_ways(), ends)
        };
        let mut leaving = Vec::new();
        let mut coming = Vec::new();
        for (place, new) in ledges {
            coming.extend(&new.links);
            let old = match new.is_empty() {
                true => self.ledges.remove(&place),
                false => self.ledges.insert(place, new),
            };
            leaving.extend(old.iter().flat_map(|old| &old.links));
        }
        let staying: FxHashSet<_> = coming.iter().map(key).collect();
        self.mesh
            .remove_generated_links(leaving.into_iter().filter(|it| !staying.contains(&key(it))));
        Ok(self.mesh.add_links(coming)?)
    }
}

impl World {
    /// An agent's links, but for those that its ledges hold.
    pub(crate) fn placed_links(&self, agent: usize) -> impl Iterator<Item = &Link> {
        let has_ledges = self.settings().has_ledges();
        self.agents[agent].mesh.links().take_while(move |link| !(has_ledges && link.is_generated()))
    }

    /// An agent's ledges in a place, loaded or not.
    pub(crate) fn ledges_at(&self, agent: usize, place: Place) -> Result<Arc<Ledges>> {
        let Some(blocks) = self.unloaded.get(&place) else {
            return Ok(self.agents[agent].ledges.get(&place).cloned().unwrap_or_default());
        };
        let decode = |block: &Block| take_all(&block.bytes()?).map(Arc::new);
        blocks[agent].ledges.as_ref().map_or(Ok(Arc::default()), decode).map_err(in_tile(place))
    }

    /// Finds an agent's ledges again wherever a change to these areas can bear on them.
    pub(crate) fn refresh_ledges(&mut self, agent: usize, changed: &[Area]) -> Result<()> {
        let scene = &self.scene;
        let reach = Jumper::new(scene, agent).reach();
        let around = |areas: &[Area]| -> BTreeSet<_> {
            areas
                .iter()
                .flat_map(|&it| self.places_in(scene.plan.tiling.grown(it, reach)))
                .collect()
        };
        let mut places = around(changed);
        // A place whose last tile has gone is listed nowhere else.
        places.extend(changed.iter().flat_map(|area| area.places_in(&self.agents[agent].ledges)));
        let places = Vec::from_iter(places);

        let mut mesh = self.agents[agent].mesh.clone();
        if !self.unloaded.is_empty() {
            let near = around(&Vec::from_iter(places.iter().map(|&place| place.into())));
            let away = near.into_iter().filter(|place| self.unloaded.get(place).is_some());
            let tiles =
                away.map(|place| self.tiles_at(agent, place)).collect::<Result<Vec<_>>>()?;
            mesh.update_tiles([], tiles.into_iter().flatten())?;
        }
        let fetch = |place| {
            let is_empty = scene.kept(place).is_none()
                && scene.added.get(&place).is_none()
                && scene.obstacles.at(place).is_empty();
            if is_empty {
                return Ok(None);
            }
            let grid = scene.plan.grid(agent, place, scene.extent(place))?;
            Ok(Solids::new(&scene.all_voxels(agent, place, &grid)?, scene, agent, place))
        };
        let found = jumps::find(scene, agent, &mesh, &places, SolidsByPlace::default(), fetch)?;

        let mut loaded = Vec::new();
        for (place, ledges) in found {
            match self.unloaded.get(&place) {
                Some(_) => self.store(agent, place, |blocks| blocks.ledges = encode(&ledges)),
                None => loaded.push((place, Arc::new(ledges))),
            }
        }
        self.agents[agent].set_ledges(loaded)
    }
}

pub(super) fn encode(ledges: &Ledges) -> Option<Block> {
    (!ledges.is_empty()).then(|| Block::new(ledges.to_bytes()))
}
