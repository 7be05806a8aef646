//! One agent's voxels in one tile, compressed.

use super::block::Block;
use super::wire::{put_bytes, take_bytes};
use crate::recast::{CompactHeightfield, Grid, Heightfield};
use crate::{ErrorKind, Result};

/// No LZ4 block grows by more than this when it is unpacked.
const GREATEST_RATIO: usize = 255;

/// Above 64 KB, the LZ4 library packs differently on 32-bit targets.
const CHUNK: usize = 60_000;

#[derive(Clone)]
pub(crate) struct Voxels {
    /// From before the filters, so that columns can be added to or replaced without the geometry
    /// around them.
    pub(crate) solid: Block,
    /// What filtering and compacting make of those, which is most of the work for an obstacle.
    pub(crate) open: Option<Block>,
}

/// Where an agent could stand before obstacles and its radius count; `None` with no voxels.
pub(crate) fn open_ground(mut solid: Heightfield) -> Result<Option<CompactHeightfield>> {
    if solid.spans().next().is_none() {
        return Ok(None);
    }
    solid.filter();
    Ok(Some(solid.into_compact()?))
}

impl Voxels {
    /// Also gives the open ground. `None` if there are no voxels.
    pub(crate) fn pack(solid: Heightfield) -> Result<Option<(Self, CompactHeightfield)>> {
        let packed = compress(&solid.to_bytes());
        let with_solid = |open: CompactHeightfield| {
            (Self { solid: packed, open: Some(compress(&open.to_bytes())) }, open)
        };
        Ok(open_ground(solid)?.map(with_solid))
    }

    /// From solid voxels that are packed as one chunk.
    pub(crate) fn from_chunk(chunk: &[u8]) -> Self {
        let mut packed = Vec::new();
        put_bytes(chunk, &mut packed);
        Self { solid: Block::new(packed), open: None }
    }

    pub(crate) fn solid(&self, grid: &Grid) -> Result<Heightfield> {
        Ok(Heightfield::from_bytes(&decompress(&self.solid)?, grid)?)
    }

    /// `None` if the open ground has to be made from the solid voxels.
    pub(crate) fn open(&self, grid: &Grid) -> Option<CompactHeightfield> {
        CompactHeightfield::from_bytes(&decompress(self.open.as_ref()?).ok()?, grid).ok()
    }

    pub(crate) fn held(&self) -> Result<Self> {
        Ok(Self {
            solid: self.solid.held()?,
            open: self.open.as_ref().map(Block::held).transpose()?,
        })
    }

    /// Out of memory, as far as they are in a file.
    pub(crate) fn released(&self) -> Self {
        let release = |block: &Block| block.on_file().unwrap_or_else(|| block.clone());
        Self { solid: release(&self.solid), open: self.open.as_ref().map(release) }
    }
}

fn compress(bytes: &[u8]) -> Block {
    let mut packed = Vec::new();
    bytes.chunks(CHUNK).for_each(|it| put_bytes(&lz4_flex::compress_prepend_size(it), &mut packed));
    Block::new(packed)
}

fn decompress(block: &Block) -> Result<Vec<u8>> {
    let damaged =
        || ErrorKind::InvalidData.because("the stored voxels are damaged; bake the level again");
    let packed = block.bytes()?;
    let mut input = &packed[..];
    let mut bytes = Vec::new();
    while !input.is_empty() {
        let (size, chunk) = lz4_flex::block::uncompressed_size(take_bytes(&mut input)?)
            .ok()
            .filter(|(size, chunk)| *size <= chunk.len().saturating_mul(GREATEST_RATIO))
            .ok_or_else(damaged)?;
        let start = bytes.len();
        bytes.resize(start + size, 0);
        let written = lz4_flex::decompress_into(chunk, &mut bytes[start..]);
        written.ok().filter(|&written| written == size).ok_or_else(damaged)?;
    }
    Ok(bytes)
}
