//! Bakes tiles again from the voxels that are stored.

use std::ops::ControlFlow;

use walkable_bake::{Job, Packed, Voxels};

use super::{Scene, Stored};
use crate::Result;
use crate::detour::Tile;
use crate::places::{Bounds, Place, union};

impl Scene {
    /// The box around all geometry that has come to a tile since the level was baked.
    pub(crate) fn extent(&self, place: Place) -> Option<Bounds> {
        let added = self.added.get(&place).map(|added| added.extent);
        self.level_extent(place).into_iter().chain(added).reduce(union)
    }

    /// The part of [`Self::extent`] that has replaced the level.
    pub(super) fn level_extent(&self, place: Place) -> Option<Bounds> {
        self.sources(place).into_iter().filter_map(|it| self.stored(it)?.extent).reduce(union)
    }

    /// The tiles whose voxels make up one's own. A new tile beyond the baked ones has none, but
    /// its border reaches into its neighbors, and must show the level there.
    fn sources(&self, place: Place) -> Vec<Place> {
        let layouts = &self.plan.layouts;
        if layouts.range().contains(place) || self.stored(place).is_some_and(Stored::has_blocks) {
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
                sources.push((source, stored.extent, block.bytes()?));
            }
        }
        Voxels::unpack(&self.plan.layouts, agent, (place, extent), &sources)
    }

    /// Those, with the added geometry.
    pub(crate) fn voxels(&self, agent: usize, place: Place) -> Result<Voxels> {
        let mut voxels = self.level_voxels(agent, place, self.extent(place))?;
        if let Some(added) = self.added.get(&place) {
            voxels.add(added.triangles(place))?;
        }
        Ok(voxels)
    }

    /// Checks that these tiles are within the limits of a bake.
    pub(crate) fn check_grids(&self, places: &[Place]) -> Result<()> {
        places.iter().try_for_each(|&it| self.plan.layouts.grows(it, self.extent(it)).map(drop))
    }

    pub(crate) fn bake_again(&self, agent: usize, place: Place) -> Result<Option<Tile>> {
        let job = Job {
            place,
            shapes: self.shapes(place),
            surface_of: &|area| self.plan.settings.surface_of(area),
            keeps_voxels: false,
            keeps_solids: false,
            report: &|| ControlFlow::Continue(()),
        };
        let from_open_ground = || {
            let stored = self.stored(place).filter(|_| self.added.get(&place).is_none())?;
            let open = stored.voxels.get(agent)?[1].as_ref()?.bytes().ok()?;
            Packed::bake_open(&open, &self.plan.layouts, agent, self.extent(place), &job)
        };
        Ok(from_open_ground().unwrap_or_else(|| self.voxels(agent, place)?.bake(&job))?.tile)
    }
}
