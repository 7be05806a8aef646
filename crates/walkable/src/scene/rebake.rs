//! Bakes tiles again from what the scene keeps: the level's triangles, or RecastDemo's voxels.

use std::ops::ControlFlow;

use glam::Vec3;
use walkable_bake::jumps::Solids;
use walkable_bake::{Job, Marked, Patch};

use super::Scene;
use super::ground::places_of;
use crate::Result;
use crate::detour::Tile;
use crate::ground::Facet;
use crate::places::{Bounds, Place, union};
use crate::wire::in_tile;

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

    /// Checks that these tiles are within the limits of a bake.
    pub(crate) fn check_grids(&self, places: &[Place]) -> Result<()> {
        places.iter().try_for_each(|&it| self.plan.layouts.grows(it, self.extent(it)).map(drop))
    }

    pub(crate) fn bake_again(&self, agent: usize, place: Place) -> Result<Option<Tile>> {
        let job = Job {
            place,
            volumes: self.volumes_at(place),
            surface_of: &|area| self.plan.settings.surface_of(area),
            keeps_voxels: false,
            keeps_solids: false,
            report: &|_, _| ControlFlow::Continue(()),
        };
        let baked = if self.plan.is_exact() {
            self.patch(agent, place, &self.triangles(place)?).bake(&job)?
        } else {
            self.voxels(agent, place)?.bake(&job)?
        };
        baked.tile.map_or(Ok(None), |tile| self.without_dropped(agent, tile))
    }

    /// What an agent's ledges in and near a place are looked for in.
    pub(crate) fn solids(&self, agent: usize, place: Place) -> Result<Solids> {
        let level = self.recent_solids.get_or_make((agent, place), || {
            if !self.plan.is_exact() {
                return Ok(self.voxels(agent, place)?.solids());
            }
            self.patch(agent, place, &self.triangles(place)?).solids()
        })?;
        let obstacles = self.obstacles.at(place).into_iter().filter(|it| it.1.obstacle.blocks());
        Ok(level.with_obstacles(obstacles.map(|it| &it.1.volume)))
    }

    fn patch<'a>(&'a self, agent: usize, place: Place, triangles: &'a [Marked]) -> Patch<'a> {
        Patch { layouts: &self.plan.layouts, agent, place, extent: self.extent(place), triangles }
    }

    /// All that can bear on a place's tiles, each as often as the level has it.
    fn triangles(&self, place: Place) -> Result<Vec<Marked>> {
        let layouts = &self.plan.layouts;
        let around = layouts.tiling.around(place).intersection(layouts.range());
        let mut triangles = Vec::new();
        let is_near =
            |bounds: [Vec3; 2]| layouts.tiling.touched(bounds.map(Into::into)).contains(place);
        // Every tile that a facet reaches into has a copy, and the first of them gives it.
        let mut take = |facet: Facet, holder: Option<Place>| {
            if layouts.tiling.touched(facet.bounds()).contains(place)
                && places_of(&self.plan, &facet).intersection(around).places().next() == holder
            {
                triangles.extend(facet.triangles());
            }
        };
        for holder in around.places() {
            if let Some(ground) = self.stored(holder).and_then(|it| it.ground.as_ref()) {
                ground
                    .facets()
                    .map_err(in_tile(holder))?
                    .for_each(&is_near, &mut |facet| take(facet, Some(holder)));
            }
        }
        if let Some(beyond) = &self.beyond_tiles {
            beyond.for_each(&is_near, &mut |facet| take(facet, None));
        }
        triangles.extend(self.added.get(&place).into_iter().flat_map(|it| it.triangles(place)));
        Ok(triangles)
    }
}
