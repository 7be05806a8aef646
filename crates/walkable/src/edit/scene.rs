//! What tiles are baked from at run time.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::warm::{WarmTile, WarmTiles};
use crate::detour::Tile;
use crate::ground::Ground;
use crate::recast::{CompactHeightfield, Grid, Heightfield, UNWALKABLE, Volume};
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
        self.0.get(&grid.tile()).map(|packed| Self::unpack_tile(packed, grid)).transpose()
    }

    /// A tile's ground before erosion, unless it has no voxels.
    pub(super) fn warm_up(&self, grid: &Grid, warm: &WarmTiles) -> Result<Option<WarmTile>> {
        let Some(packed) = self.0.get(&grid.tile()) else { return Ok(None) };
        if let Some(known) = warm.get(packed, grid) {
            return Ok(Some(known));
        }
        let mut solid = Self::unpack_tile(packed, grid)?;
        solid.filter();
        Ok(Some(WarmTile { packed: packed.clone(), ground: Arc::new(solid.compact()?) }))
    }

    fn unpack_tile(packed: &[u8], grid: &Grid) -> Result<Heightfield> {
        let plausible = lz4_flex::block::uncompressed_size(packed)
            .is_ok_and(|(size, _)| size <= packed.len().saturating_mul(GREATEST_RATIO));
        let bytes = plausible.then(|| lz4_flex::decompress_size_prepended(packed).ok()).flatten();
        let bytes = bytes.ok_or_else(|| {
            ErrorKind::InvalidData.because("the stored voxels are damaged; bake the level again")
        })?;
        Ok(Heightfield::from_bytes(&bytes, grid)?)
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
    /// Bakes a tile from its `ground`, with the obstacles that reach it.
    pub(super) fn bake(
        &self,
        mut ground: CompactHeightfield,
        settings: &Settings,
    ) -> Result<Option<Tile>> {
        let ([low, high], margin) = (ground.grid().bounds(), settings.cell_size());
        let near = self.obstacles.values().map(|placed| &placed.volume).filter(|volume| {
            let [other_low, other_high] = volume.bounds();
            [0, 2].into_iter().all(|axis| {
                other_low[axis] <= high[axis] + margin && other_high[axis] >= low[axis] - margin
            })
        });
        let mut volumes = to_volumes(self.volumes.iter())?;
        for volume in near {
            if volume.area() == UNWALKABLE {
                ground.block(volume)
            } else {
                volumes.push(volume.clone())
            }
        }
        crate::bake::to_tile(&ground.bake(&volumes, |_| ControlFlow::Continue(()))?, settings)
    }
}
