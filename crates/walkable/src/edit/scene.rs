//! What tiles are baked from at run time.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::detour::Tile;
use crate::ground::Ground;
use crate::recast::{Grid, Heightfield, Layout, UNWALKABLE, Volume};
use crate::{ErrorKind, Obstacle, Result, Settings};

/// No LZ4 block grows by more than this when it is unpacked.
const GREATEST_RATIO: usize = 255;

/// One agent's solid voxels for each tile that has any, compressed. They are from before the
/// filters, so that columns can be replaced without the geometry around them.
#[derive(Clone, Default)]
pub(crate) struct Voxels(pub(crate) BTreeMap<[u32; 2], Arc<[u8]>>);

impl FromIterator<([u32; 2], Arc<[u8]>)> for Voxels {
    fn from_iter<I: IntoIterator<Item = ([u32; 2], Arc<[u8]>)>>(tiles: I) -> Self {
        Self(tiles.into_iter().collect())
    }
}

impl Voxels {
    pub(crate) fn pack(solid: &Heightfield) -> Arc<[u8]> {
        lz4_flex::compress_prepend_size(&solid.to_bytes()).into()
    }

    pub(crate) fn unpack(&self, grid: &Grid) -> Result<Option<Heightfield>> {
        let Some(packed) = self.0.get(&grid.tile()) else { return Ok(None) };
        let plausible = lz4_flex::block::uncompressed_size(packed)
            .is_ok_and(|(size, _)| size <= packed.len().saturating_mul(GREATEST_RATIO));
        let bytes = plausible.then(|| lz4_flex::decompress_size_prepended(packed).ok()).flatten();
        let bytes = bytes.ok_or_else(|| {
            ErrorKind::InvalidData.because("the stored voxels are damaged; bake the level again")
        })?;
        Ok(Some(Heightfield::from_bytes(&bytes, grid)?))
    }
}

/// An obstacle, with its shape in the navmesh's axes.
#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) obstacle: Obstacle,
    pub(crate) volume: Volume,
}

impl Placed {
    pub(crate) fn new(obstacle: Obstacle, settings: &Settings) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            volume: obstacle.to_volume(settings.frame(), settings.cell_height())?,
            obstacle,
        }))
    }
}

/// A clone shares the large parts.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    /// What was baked, in the navmesh's axes. `None` for a navmesh from another tool.
    pub(crate) bounds: Option<[[f32; 3]; 2]>,
    /// The level's own volumes.
    pub(crate) volumes: Arc<[crate::level::Volume]>,
    /// One for each agent of a bake.
    pub(crate) voxels: Vec<Arc<Voxels>>,
    pub(crate) obstacles: BTreeMap<u32, Arc<Placed>>,
    pub(crate) ground: Option<Ground>,
}

pub(crate) fn to_volumes<'a>(
    volumes: impl Iterator<Item = &'a crate::level::Volume>,
) -> Result<Vec<Volume>> {
    volumes
        .map(|volume| {
            Ok(Volume::prism(volume.points(), volume.bottom(), volume.top(), volume.area())?)
        })
        .collect()
}

impl Scene {
    /// Bakes one agent's tile from its voxels, with the obstacles that reach it.
    pub(crate) fn bake(
        &self,
        agent: usize,
        layout: &Layout,
        tile: [u32; 2],
        settings: &Settings,
    ) -> Result<Option<Tile>> {
        let grid = layout.grid(tile)?;
        let Some(solid) = self.voxels[agent].unpack(&grid)? else { return Ok(None) };
        let ([low, high], margin) = (grid.bounds(), settings.cell_size());
        let near = self.obstacles.values().map(|placed| &placed.volume).filter(|volume| {
            let [other_low, other_high] = volume.bounds();
            [0, 2].into_iter().all(|axis| {
                other_low[axis] <= high[axis] + margin && other_high[axis] >= low[axis] - margin
            })
        });
        let (blocking, marking): (Vec<_>, Vec<_>) =
            near.cloned().partition(|volume| volume.area() == UNWALKABLE);
        let mut volumes = to_volumes(self.volumes.iter())?;
        volumes.extend(marking);
        crate::bake::to_tile(
            &solid.bake(&blocking, &volumes, |_| ControlFlow::Continue(()))?,
            settings,
        )
    }
}
