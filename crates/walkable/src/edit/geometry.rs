//! Replaces the level's geometry in a region.

use std::sync::Arc;

use super::{Editor, Scene, Voxels};
use crate::bake::{areas_of, triangles_of};
use crate::recast::Heightfield;
use crate::{ErrorKind, Level, Result, parallel};

impl Editor {
    /// Replaces everything over a rectangle of the ground plane, at every height, with what `level`
    /// has there. `corners` are two opposite corners; their heights are ignored.
    ///
    /// `level` is read as the baked one was (frame, scale, winding, areas), and needs to hold only
    /// the triangles that reach within a cell of the rectangle. Its volumes and links are not used.
    ///
    /// # Errors
    /// The navmesh is not dynamic, a corner is not finite, or the new geometry lies below the baked
    /// level's lowest point.
    pub fn replace_geometry(
        &mut self,
        corners: [impl Into<[f32; 3]>; 2],
        level: &Level,
    ) -> Result<()> {
        self.require_voxels()?;
        let (world, region) = (self.nav.world(), self.nav.box_between(corners.map(Into::into))?);
        let level = world.settings.prepare_patch(level)?;
        let areas = areas_of(&level);
        let surface =
            triangles_of(&level, areas.as_deref())?.mark_slopes(world.settings.agent_slope());

        let mut scene = self.wanted.clone();
        make_room(&mut scene, &level, region)?;
        let mut dirty = Vec::new();
        for agent in 0..world.agents.len() {
            let layout = world.layout(&scene, agent)?;
            let tiles: Vec<_> = layout.tiles_touching(region).collect();
            let packed = parallel::try_map(&tiles, |&tile| {
                let grid = layout.grid(tile)?;
                let mut solid =
                    scene.voxels[agent].unpack(&grid)?.unwrap_or_else(|| Heightfield::empty(&grid));
                solid.replace_columns(&Heightfield::rasterize(&surface, &grid), region)?;
                Ok(solid.spans().next().map(|_| Voxels::pack(&solid)))
            })?;
            let voxels = &mut Arc::make_mut(&mut scene.voxels[agent]).0;
            for (tile, packed) in tiles.into_iter().zip(packed) {
                voxels.remove(&tile);
                voxels.extend(packed.map(|packed| (tile, packed)));
                dirty.push((agent, tile));
            }
        }
        if let Some(ground) = &mut scene.ground {
            ground.replace(region, &level, &surface);
        }
        self.wanted = scene;
        self.dirty.extend(dirty);
        Ok(())
    }
}

/// Raises the top of the bounds over the new geometry. Heights count from the bottom, so that cannot move.
fn make_room(scene: &mut Scene, level: &Level, [low, high]: [[f32; 3]; 2]) -> Result<()> {
    let Some([bottom, top]) = &mut scene.bounds else { return Ok(()) };
    for triangle in level.triangles() {
        let corners = triangle.map(|corner| level.vertices()[corner as usize]);
        let apart = |axis: usize| {
            corners.iter().all(|corner| corner[axis] < low[axis])
                || corners.iter().all(|corner| corner[axis] > high[axis])
        };
        for [_, height, _] in corners.into_iter().filter(|_| !apart(0) && !apart(2)) {
            if height < bottom[1] {
                return Err(ErrorKind::InvalidArgument.because(format_args!(
                    "the new geometry reaches down to {height}, below the level's lowest point at {}; bake the level with a vertex that low",
                    bottom[1]
                )));
            }
            top[1] = top[1].max(height);
        }
    }
    Ok(())
}
