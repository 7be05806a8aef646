//! A tile's solid voxels, compressed. They are from before the filters, so that columns can be
//! added to or replaced without the geometry around them.

use super::block::Block;
use crate::recast::{Grid, Heightfield};
use crate::{ErrorKind, Result};

/// No LZ4 block grows by more than this when it is unpacked.
const GREATEST_RATIO: usize = 255;

/// `None` if there are no voxels.
pub(crate) fn pack(solid: &Heightfield) -> Option<Block> {
    solid.spans().next().map(|_| Block::new(lz4_flex::compress_prepend_size(&solid.to_bytes())))
}

pub(crate) fn unpack(block: &Block, grid: &Grid) -> Result<Heightfield> {
    let packed = block.bytes()?;
    let plausible = lz4_flex::block::uncompressed_size(&packed)
        .is_ok_and(|(size, _)| size <= packed.len().saturating_mul(GREATEST_RATIO));
    let bytes = plausible.then(|| lz4_flex::decompress_size_prepended(&packed).ok()).flatten();
    let bytes = bytes.ok_or_else(|| {
        ErrorKind::InvalidData.because("the stored voxels are damaged; bake the level again")
    })?;
    Ok(Heightfield::from_bytes(&bytes, grid)?)
}
