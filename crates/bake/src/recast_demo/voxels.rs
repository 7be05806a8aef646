//! One agent's voxels in one tile, and the compressed form in which they are kept.

use super::finish;
use crate::input::{tile_at, with_surface};
use crate::jumps::Solids;
use crate::places::{Bounds, Place};
use crate::recast::{CompactHeightfield, Heightfield, Layout, Workspace};
use crate::{Baked, ErrorKind, Input, Job, Layouts, Marked, Result, Shapes};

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

/// [`Voxels`] as they are kept.
pub struct Packed {
    /// What [`Voxels::unpack`] takes.
    pub solid: Vec<u8>,
    /// Where the agent could stand before obstacles and its radius count, for [`Packed::bake_open`].
    /// Finding that is most of the work for an obstacle.
    pub open: Vec<u8>,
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
        let baker = &input.agents[agent];
        Ok(Self::new(baker.rasterize(tile_at(place), &mut Workspace::new())?, baker.layout()))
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

    /// With the obstacles, to look for ledges in. `None` if there is nothing.
    pub fn solids(&self, shapes: &Shapes) -> Option<Solids> {
        Solids::new(&self.solid, self.origin, &shapes.obstacles)
    }

    /// `None` if there are none.
    ///
    /// # Errors
    /// The tile is too complex.
    pub fn pack(self) -> Result<Option<Packed>> {
        Ok(self.open(true, |_| Ok(()))?.and_then(|(_, packed)| packed))
    }

    /// Makes the tile.
    ///
    /// # Errors
    /// As [`Source::bake`](crate::Source::bake).
    pub fn bake(self, job: &Job<'_>) -> Result<Baked> {
        job.end("Rasterize")?;
        let solids = if job.keeps_solids { self.solids(&job.shapes) } else { None };
        let (ground, voxels) = self.open(job.keeps_voxels, |step| job.end(step))?.unzip();
        Ok(Baked { solids, voxels: voxels.flatten(), ..finish(ground, job)? })
    }

    fn slope(&self) -> f32 {
        self.solid.grid().settings().agent_slope()
    }

    /// The open ground, unless there are no voxels.
    fn open(
        mut self,
        packs: bool,
        end: impl Fn(&'static str) -> Result<()>,
    ) -> Result<Option<(CompactHeightfield, Option<Packed>)>> {
        if self.solid.spans().next().is_none() {
            return Ok(None);
        }
        let solid = packs.then(|| compress(&self.solid.to_bytes()));
        self.solid.filter();
        end("Filter")?;
        let ground = self.solid.compact()?;
        end("Compact")?;
        let packed = solid.map(|solid| Packed { solid, open: compress(&ground.to_bytes()) });
        Ok(Some((ground, packed)))
    }
}

impl Packed {
    /// Makes an agent's tile from its open ground. `None` if that does not serve, and the tile has
    /// to be baked from its [`Voxels`].
    pub fn bake_open(
        open: &[u8],
        layouts: &Layouts,
        agent: usize,
        extent: Option<Bounds>,
        job: &Job<'_>,
    ) -> Option<Result<Baked>> {
        let grid = layouts.grid(agent, job.place, extent).ok()?;
        let ground = CompactHeightfield::from_bytes(&decompress(open).ok()?, &grid).ok()?;
        Some(finish(Some(ground), job))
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
