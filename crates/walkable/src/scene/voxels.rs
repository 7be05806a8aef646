//! The voxels that are stored, to bake tiles again from.

use walkable_bake::Voxels;

use super::Scene;
use crate::Result;
use crate::places::{Bounds, Place};
use crate::wire::in_tile;

impl Scene {
    /// The tiles whose voxels make up one's own. A new tile beyond the baked ones has none, but
    /// its border reaches into its neighbors, and must show the level there.
    pub(super) fn sources(&self, place: Place) -> Vec<Place> {
        let layouts = &self.plan.layouts;
        if layouts.range().contains(place) || self.stored(place).is_some() {
            return vec![place];
        }
        layouts.tiling.around(place).places_in(&self.tiles)
    }

    /// The level's voxels in an agent's tile, with room for `extent`.
    pub(super) fn level_voxels(
        &self,
        agent: usize,
        place: Place,
        extent: Option<Bounds>,
    ) -> Result<Voxels> {
        let mut sources = Vec::new();
        for source in self.sources(place) {
            if let Some(stored) = self.stored(source)
                && let Some(block) = stored.voxels(agent)
            {
                sources.push((source, stored.extent, block.bytes().map_err(in_tile(source))?));
            }
        }
        Voxels::unpack(&self.plan.layouts, agent, (place, extent), &sources)
    }

    /// Those, with the added geometry.
    pub(super) fn voxels(&self, agent: usize, place: Place) -> Result<Voxels> {
        let mut voxels = self.level_voxels(agent, place, self.extent(place))?;
        if let Some(added) = self.added.get(&place) {
            voxels.add(added.triangles(place))?;
        }
        Ok(voxels)
    }
}
