//! The one baker. A first bake, a bake that reuses another, and a rebuild at run time all take a
//! tile through these steps, and differ only in where they start.
//!
//! ```text
//! level's triangles -> voxels -> open ground -> tile
//!                      + added   + obstacles
//!                      geometry  + volumes
//! ```
//!
//! A dynamic navmesh keeps the level's voxels and open ground, to start from either.

mod digest;
pub(crate) mod unobstructed;

use std::ops::ControlFlow;

use crate::detour::Tile;
use crate::jumps::solids::Solids;
use crate::kept::ground::{Facet, Ground};
use crate::kept::places::Place;
use crate::kept::voxels::{Voxels, open_ground};
use crate::kept::{Kept, Scene};
use crate::recast::{self, CompactHeightfield, Heightfield, Repair, UNWALKABLE, Workspace};
use crate::{ErrorKind, Result};

/// How often the bake of one agent's tile reports, unless it is repaired.
pub(crate) const STEPS: usize = recast::Stage::DetailMesh as usize;

/// One agent's share of one tile.
#[derive(Clone, Default)]
pub(crate) struct Baked {
    /// Unless it has no polygons.
    pub(crate) tile: Option<Tile>,
    pub(crate) repair: Option<Repair>,
    /// After a bake from the level, if ledges are to be found.
    pub(crate) solids: Option<Solids>,
}

#[derive(Clone, Copy)]
pub(crate) struct Baker<'a> {
    pub(crate) scene: &'a Scene,
    /// Called after each step, and may stop the bake.
    pub(crate) report: &'a (dyn Fn() -> ControlFlow<()> + Sync),
}

/// The tile of the level's layout that is in a place.
pub(crate) fn tile_at(place: Place) -> [u32; 2] {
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
        workspace: &mut Workspace,
    ) -> Result<(Kept, Vec<Baked>)> {
        let mut kept = Kept { ground: self.level_ground(level, place), ..Kept::default() };
        let mut shared: Vec<Option<Heightfield>> = vec![None; level.len()];
        let mut baked = Vec::new();
        for agent in 0..level.len() {
            let solid = match shared[agent].take() {
                Some(solid) => solid,
                None => level[agent].rasterize_with(tile_at(place), workspace)?,
            };
            // Agents whose voxels are the same rasterize them once.
            for (later, other) in shared.iter_mut().zip(level).skip(agent + 1) {
                if later.is_none() {
                    *later = solid.reuse(&other.layout().grid(tile_at(place))?);
                }
            }
            let has_ledges = self.scene.plan.settings.has_ledges();
            let solids = has_ledges.then(|| Solids::new(&solid, self.scene, agent, place));
            let ground = if self.scene.plan.settings.dynamic() {
                let (voxels, ground) = Voxels::pack(solid)?.unzip();
                kept.voxels.push(voxels);
                ground
            } else {
                open_ground(solid)?
            };
            baked.push(Baked { solids: solids.flatten(), ..self.finish(ground, place)? });
        }
        Ok((kept, baked))
    }

    pub(crate) fn level_ground(&self, level: &[recast::Baker<'_>], place: Place) -> Option<Ground> {
        let plan = &self.scene.plan;
        let facets = level[0].triangles(tile_at(place)).map(Facet::whole);
        plan.settings.keep_ground().then(|| Ground::new(plan, place, facets))?
    }

    /// Bakes an agent's tile from what is kept.
    pub(crate) fn bake_kept(&self, agent: usize, place: Place) -> Result<Baked> {
        let scene = self.scene;
        let grid = scene.plan.grid(agent, place, scene.extent(place))?;
        let kept = scene.kept(place).filter(|_| scene.added.get(&place).is_none());
        if let Some(ground) = kept.and_then(|kept| kept.voxels(agent)?.open(&grid)) {
            return self.finish(Some(ground), place);
        }
        self.finish(open_ground(scene.all_voxels(agent, place, &grid)?)?, place)
    }

    fn finish(&self, ground: Option<CompactHeightfield>, place: Place) -> Result<Baked> {
        let Some(mut ground) = ground else { return self.skip(STEPS).map(|()| Baked::default()) };
        self.skip(recast::Stage::Compact as usize)?;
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
        Ok(Baked { tile, repair: baked.repair().cloned(), solids: None })
    }

    /// Counts steps as done.
    pub(crate) fn skip(&self, steps: usize) -> Result<()> {
        if (0..steps).any(|_| (self.report)().is_break()) {
            return Err(ErrorKind::Cancelled.because("the bake was cancelled"));
        }
        Ok(())
    }
}
