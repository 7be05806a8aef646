//! One agent's voxels in one tile, and the compressed form in which they are kept.

use super::finish;
use crate::input::with_surface;
use crate::jumps::Solids;
use crate::places::{Bounds, Place};
use crate::recast::{Heightfield, Layout, Workspace};
use crate::{Baked, ErrorKind, Input, Job, Layouts, Marked, Result, STEPS};

/// No LZ4 block grows by more than this when it is unpacked.
const GREATEST_RATIO: usize = 255;

/// Above 64 KB, the LZ4 library packs differently on 32-bit targets.
const CHUNK: usize = 60_000;

/// What is solid in one agent's tile. It is from before the filters, so that columns can be added to
/// or replaced without the geometry around them.
pub struct Voxels {
    solid: Heightfield,
    /// The lowest corner of the level's bounds.
    origin: [f32; 3],
}

impl Voxels {
    pub(super) fn new(solid: Heightfield, layout: &Layout) -> Self {
        Self { solid, origin: layout.bounds()[0] }
    }

    /// None yet, in a place with room for an extent.
    pub(crate) fn empty(
        layouts: &Layouts,
        agent: usize,
        place: Place,
        extent: Option<Bounds>,
    ) -> Result<Self> {
        let solid = Heightfield::from_overlapping(&layouts.grid(agent, place, extent)?, &[])?;
        Ok(Self::new(solid, &layouts.agents[agent]))
    }

    /// Those of the level.
    pub(crate) fn of_level(input: &Input<'_>, agent: usize, place: Place) -> Result<Self> {
        let solid = input.rasterize(agent, place, &mut Workspace::new())?;
        Ok(Self::new(solid, input.agents[agent].layout()))
    }

    /// Those of a place with room for an extent, from the packed ones of the tiles that overlap it.
    ///
    /// # Errors
    /// They are damaged, or the tile would be too large.
    pub fn unpack(
        layouts: &Layouts,
        agent: usize,
        (place, extent): (Place, Option<Bounds>),
        sources: &[(Place, Option<Bounds>, impl AsRef<[u8]>)],
    ) -> Result<Self> {
        let grid = layouts.grid(agent, place, extent)?;
        let mut fields = Vec::new();
        for (place, extent, packed) in sources {
            let own = layouts.grid(agent, *place, *extent)?;
            fields.push(Heightfield::from_bytes(&decompress(packed.as_ref())?, &own)?);
        }
        let solid = match fields.pop_if(|field| *field.grid() == grid) {
            Some(own) => own,
            None => Heightfield::from_overlapping(&grid, &fields)?,
        };
        Ok(Self::new(solid, &layouts.agents[agent]))
    }

    /// Voxelizes more triangles.
    ///
    /// # Errors
    /// One is not valid.
    pub fn add(&mut self, triangles: impl Iterator<Item = Marked>) -> Result<()> {
        with_surface(triangles.map(|it| (it.corners, it.area)), self.slope(), |surface| {
            self.solid.add(surface)
        })
    }

    /// Puts triangles in place of all that is over `region`.
    ///
    /// # Errors
    /// One is not valid.
    pub fn replace(
        &mut self,
        region: Bounds,
        triangles: impl Iterator<Item = Marked>,
    ) -> Result<()> {
        let fresh =
            with_surface(triangles.map(|it| (it.corners, it.area)), self.slope(), |surface| {
                Heightfield::rasterize(surface, self.solid.grid())
            })?;
        Ok(self.solid.replace_columns(&fresh, region)?)
    }

    /// What ledges are looked for in.
    pub fn solids(&self) -> Solids {
        Solids::new(&self.solid, self.origin)
    }

    /// What [`Self::unpack`] takes. `None` if there are none.
    pub fn pack(&self) -> Option<Vec<u8>> {
        self.solid.spans().next().map(|_| compress(&self.solid.to_bytes()))
    }

    /// Makes the tile.
    ///
    /// # Errors
    /// As [`Source::bake`](crate::Source::bake).
    pub fn bake(mut self, job: &Job<'_>) -> Result<Baked> {
        job.end("Rasterize")?;
        if self.solid.spans().next().is_none() {
            return job.skip(STEPS - 1).map(|()| Baked::default());
        }
        let solids = job.keeps_solids.then(|| self.solids());
        let voxels = if job.keeps_voxels { self.pack() } else { None };
        self.solid.filter();
        job.end("Filter")?;
        let ground = self.solid.compact()?;
        job.end("Compact")?;
        Ok(Baked { solids, voxels, ..finish(ground, job)? })
    }

    fn slope(&self) -> f32 {
        self.solid.grid().settings().agent_slope()
    }
}

/// Each chunk comes after its length, in 64 bits.
fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    for chunk in bytes.chunks(CHUNK).map(lz4_flex::compress_prepend_size) {
        packed.extend((chunk.len() as u64).to_le_bytes());
        packed.extend(chunk);
    }
    packed
}

fn decompress(mut input: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while !input.is_empty() {
        decompress_chunk(&mut input, &mut bytes).ok_or_else(|| {
            ErrorKind::InvalidData.because("the stored voxels are damaged; bake the level again")
        })?;
    }
    Ok(bytes)
}

fn decompress_chunk(input: &mut &[u8], bytes: &mut Vec<u8>) -> Option<()> {
    let length = u64::from_le_bytes(input.split_off(..size_of::<u64>())?.try_into().ok()?);
    let (size, chunk) =
        lz4_flex::block::uncompressed_size(input.split_off(..length.try_into().ok()?)?)
            .ok()
            .filter(|(size, chunk)| *size <= chunk.len().saturating_mul(GREATEST_RATIO))?;
    let start = bytes.len();
    bytes.resize(start + size, 0);
    (lz4_flex::decompress_into(chunk, &mut bytes[start..]).ok()? == size).then_some(())
}
