//! The one baker. A first bake, a bake that reuses another, and a rebuild at run time all take a
//! tile through these steps, and differ only in where they start.
//!
//! ```text
//! level's triangles -> voxels -> open ground -> tile
//!                      kept      + added        + obstacles
//!                                  geometry     + volumes
//! ```

pub(crate) mod cache;
mod digest;

use std::ops::ControlFlow;

use crate::detour::Tile;
use crate::kept::geometry::with_surface;
use crate::kept::ground::{Facet, Ground};
use crate::kept::places::Place;
use crate::kept::{Kept, Scene, voxels};
use crate::recast::{self, CompactHeightfield, Heightfield, Repair, UNWALKABLE};
use crate::{ErrorKind, Result};

/// How often the bake of one agent's tile reports, unless it is repaired.
pub(crate) const STEPS: usize = recast::Stage::DetailMesh as usize;

/// One agent's share of one tile.
#[derive(Clone, Default)]
pub(crate) struct Baked {
    /// Unless it has no polygons.
    pub(crate) tile: Option<Tile>,
    pub(crate) repair: Option<Repair>,
}

#[derive(Clone, Copy)]
pub(crate) struct Baker<'a> {
    pub(crate) scene: &'a Scene,
    /// Called after each step, and may stop the bake.
    pub(crate) report: &'a (dyn Fn() -> ControlFlow<()> + Sync),
}

/// The tile of the level's layout that is in a place.
fn tile_at(place: Place) -> [u32; 2] {
    [place.x(), place.z()].map(i32::cast_unsigned)
}

impl<'a> Baker<'a> {
    pub(crate) fn new(scene: &'a Scene) -> Self {
        Self { scene, report: &|| ControlFlow::Continue(()) }
    }

    /// Bakes a tile for every agent from the level, of which `level` has a view for each.
    pub(crate) fn bake_level(
        &self,
        level: &[recast::Baker<'_>],
        place: Place,
    ) -> Result<(Kept, Vec<Baked>)> {
        let mut kept = Kept { ground: self.level_ground(level, place), ..Kept::default() };
        let mut solids: Vec<Option<Heightfield>> = vec![None; level.len()];
        let mut baked = Vec::new();
        for agent in 0..level.len() {
            let solid = match solids[agent].take() {
                Some(shared) => shared,
                None => level[agent].rasterize(tile_at(place))?,
            };
            // Agents whose voxels are the same rasterize them once.
            for (later, other) in solids.iter_mut().zip(level).skip(agent + 1) {
                if later.is_none() {
                    *later = solid.reuse(&other.layout().grid(tile_at(place))?);
                }
            }
            if self.scene.plan.settings.dynamic() {
                kept.voxels.push(voxels::pack(&solid));
            }
            baked.push(match self.open_ground(solid, place)? {
                Some(ground) => self.finish(ground, place)?,
                None => self.skip(STEPS).map(|()| Baked::default())?,
            });
        }
        Ok((kept, baked))
    }

    pub(crate) fn level_ground(&self, level: &[recast::Baker<'_>], place: Place) -> Option<Ground> {
        let plan = &self.scene.plan;
        let facets = level[0].triangles(tile_at(place)).map(Facet::whole);
        plan.settings.keep_ground().then(|| Ground::new(plan, place, facets))?
    }

    /// An agent's open ground in a tile, from the voxels that are kept.
    pub(crate) fn kept_ground(
        &self,
        agent: usize,
        place: Place,
    ) -> Result<Option<CompactHeightfield>> {
        let grid = self.scene.plan.grid(agent, place, self.scene.extent(place))?;
        self.open_ground(self.scene.voxels(agent, place, &grid)?, place)
    }

    /// Where an agent could stand before obstacles and its radius count; `None` with no voxels.
    fn open_ground(
        &self,
        mut solid: Heightfield,
        place: Place,
    ) -> Result<Option<CompactHeightfield>> {
        if let Some(added) = self.scene.added.get(&place) {
            with_surface(added.triangles(place), &self.scene.plan, |surface| solid.add(surface))?;
        }
        if solid.spans().next().is_none() {
            return Ok(None);
        }
        solid.filter();
        let ground = solid.compact()?;
        self.skip(2)?;
        Ok(Some(ground))
    }

    pub(crate) fn finish(&self, mut ground: CompactHeightfield, place: Place) -> Result<Baked> {
        let own = self.scene.volumes.at(place).into_iter().map(|(_, (_, volume))| volume.clone());
        let mut volumes: Vec<_> = own.collect();
        for (_, obstacle) in self.scene.obstacles.at(place) {
            match obstacle.volume.area() {
                UNWALKABLE => ground.block(&obstacle.volume),
                _ => volumes.push(obstacle.volume.clone()),
            }
        }
        let baked = ground.bake(&volumes, |_| (self.report)())?;
        let settings = &self.scene.plan.settings;
        let tile = Tile::from_baked(&baked, |area| settings.surface_of(area))?;
        Ok(Baked { tile, repair: baked.repair().cloned() })
    }

    /// Counts steps as done.
    pub(crate) fn skip(&self, steps: usize) -> Result<()> {
        if (0..steps).any(|_| (self.report)().is_break()) {
            return Err(ErrorKind::Cancelled.because("the bake was cancelled"));
        }
        Ok(())
    }
}
