//! Turns triangles into columns of solid spans.
//!
//! Triangles are cut into rows ([`rows`]) and the rows' strips into cells ([`cells`]), both many at
//! once. A [`batch`] puts the cells back in order, and merges them into their columns ([`stacks`]).

mod batch;
mod bytes;
mod cells;
mod clip;
mod combine;
mod rows;
mod stacks;
mod store;
mod strips;
mod tall;

use std::ops::Range;

use fearless_simd::dispatch;
use glam::Vec3;

use crate::parallel::ranges;
use crate::tiling::Bins;
use crate::{Grid, Surface};
use batch::Batch;
use clip::Lines;
use rows::Remainders;
use store::{ColumnBlock, Rows};

/// The columns in one band of rows: few enough that the band's stacks stay in the cache.
const BAND_COLUMNS: usize = 20_000;
/// The triangles that are fetched at a time.
const GATHERED: usize = 64;
/// Room for spans is reserved on a guess, as growing costs more than pages that are never touched.
const MOST_RESERVED: usize = 1 << 22;

/// A solid stretch of one column, in cell heights from the grid's lowest corner.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[repr(C)]
pub(crate) struct Span {
    pub(crate) x: u16,
    pub(crate) bottom: u16,
    /// Always above `bottom`, and so never 0.
    pub(crate) top: u16,
    /// As wide as the rest, so that loops over spans vectorize.
    pub(crate) area: u16,
}

impl Span {
    #[inline(always)]
    pub(crate) fn is_walkable(&self) -> bool {
        self.area != u16::from(crate::UNWALKABLE)
    }
}

/// A solid stretch of one column of a [`Heightfield`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcSpan")]
pub struct SolidSpan {
    /// The column along x.
    pub x: u32,
    /// The column along z.
    pub z: u32,
    /// The underside, in cell heights.
    pub bottom: u32,
    /// The top, in cell heights.
    pub top: u32,
    /// The area of the top.
    pub area: u8,
}

/// Memory that one thread reuses from tile to tile. It changes no result.
#[derive(Default)]
pub struct Workspace {
    batch: Option<Batch>,
}

impl Workspace {
    /// One that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Workspace").finish_non_exhaustive()
    }
}

/// The solid voxels of one tile.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "rcHeightfield")]
pub struct Heightfield {
    pub(crate) grid: Grid,
    pub(crate) rows: Rows,
}

impl Heightfield {
    /// A heightfield with nothing in it.
    pub fn empty(grid: &Grid) -> Self {
        Self { grid: grid.clone(), rows: Rows::from_fn(grid.depth, |_, _| {}) }
    }

    /// Voxelizes the triangles that reach into `grid`. For many tiles,
    /// [`Baker::rasterize`](crate::Baker::rasterize) finds those triangles faster.
    #[doc(alias = "rcRasterizeTriangles", alias = "rcCreateHeightfield")]
    pub fn rasterize(surface: &Surface<'_>, grid: &Grid) -> Self {
        Self::rasterize_some(surface, &surface.numbers(), grid, None, &mut Workspace::new())
    }

    /// Voxelizes more triangles. The spans are those of one pass in which these come last.
    pub fn add(&mut self, surface: &Surface<'_>) {
        if surface.len() > 0 {
            let workspace = &mut Workspace::new();
            *self = Self::rasterize_some(
                surface,
                &surface.numbers(),
                &self.grid,
                Some(&self.rows),
                workspace,
            );
        }
    }

    pub(crate) fn rasterize_some(
        surface: &Surface<'_>,
        triangles: &[u32],
        grid: &Grid,
        under: Option<&Rows>,
        workspace: &mut Workspace,
    ) -> Self {
        if triangles.is_empty() {
            return Self::empty(grid);
        }
        let lines = Lines::new(grid);
        let threads = grid.threads();
        let band_rows =
            (BAND_COLUMNS / grid.width).max(16).min(grid.depth.div_ceil(threads.parts()));
        let bands = ranges(grid.depth, band_rows);
        let bins = (bands.len() > 1).then(|| {
            let band_of: Vec<u32> = (0..grid.depth).map(|row| (row / band_rows) as u32).collect();
            Bins::new([1, bands.len() as u32], triangles, threads, |triangle| {
                let rows = lines.rows_reached(&surface.corners(triangle as usize));
                [
                    0..1,
                    rows.map_or(0..0, |(first, last)| {
                        band_of[first.max(0) as usize]..band_of[last as usize] + 1
                    }),
                ]
            })
        });
        let fill = |batch: &mut Batch, job: Range<usize>| {
            let rows = bands[job.end - 1].end - bands[job.start].start;
            let mut block =
                ColumnBlock::with_capacity(rows, (3 * rows * grid.width).min(MOST_RESERVED));
            for band in job {
                let triangles = bins.as_ref().map_or(triangles, |bins| bins.get(band));
                for (row, z) in bands[band].clone().enumerate() {
                    let spans = under.map_or(&[][..], |under| under.get(z));
                    dispatch!(batch.level, simd => batch.stacks.add_spans(simd, row, spans));
                }
                rasterize_band(surface, triangles, bands[band].clone(), batch, &mut block);
            }
            block
        };
        // One thread fills one block. Several need a block for each band, to share out uneven work.
        let blocks = if threads.parts() == 1 {
            let batch = Batch::new(workspace.batch.take(), grid, band_rows);
            vec![fill(workspace.batch.insert(batch), 0..bands.len())]
        } else {
            threads.map_with(ranges(bands.len(), 1), || Batch::new(None, grid, band_rows), fill)
        };
        Self { grid: grid.clone(), rows: Rows::new(blocks) }
    }

    /// The cells that this heightfield fills.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Every span, by row, then column, then upwards.
    pub fn spans(&self) -> impl Iterator<Item = SolidSpan> {
        (0..).zip(self.rows.iter()).flat_map(|(z, row)| {
            row.iter().map(move |span| SolidSpan {
                x: span.x.into(),
                z,
                bottom: span.bottom.into(),
                top: span.top.into(),
                area: span.area as u8,
            })
        })
    }

    /// A copy for another agent's `grid`, if rasterizing the same surface there would give the
    /// same spans. That takes the same cells, slope and climb.
    pub fn reuse(&self, grid: &Grid) -> Option<Self> {
        let voxels = |grid: &Grid| {
            let settings = &grid.settings;
            (
                grid.bounds(),
                grid.cells(),
                settings.cell_size(),
                settings.cell_height(),
                settings.agent_slope(),
                settings.agent_climb_cells(),
            )
        };
        (voxels(&self.grid) == voxels(grid))
            .then(|| Self { grid: grid.clone(), rows: self.rows.clone() })
    }
}

fn rasterize_band(
    surface: &Surface<'_>,
    triangles: &[u32],
    band: Range<usize>,
    batch: &mut Batch,
    block: &mut ColumnBlock,
) {
    let rows = band.start as i32..band.end as i32;
    let mut remainders = Remainders::default();
    batch.first_row = rows.start;
    let mut gathered = [([Vec3::ZERO; 3], 0); GATHERED];
    for triangles in triangles.chunks(GATHERED) {
        // A band's triangles lie all over the level's arrays. A tight loop overlaps the cache misses.
        for (gathered, &triangle) in gathered.iter_mut().zip(triangles) {
            *gathered = (surface.corners(triangle as usize), surface.area(triangle as usize));
        }
        for (corners, area) in &gathered[..triangles.len()] {
            remainders.add(corners, *area, rows.clone(), batch);
            if batch.is_full() {
                remainders.finish(batch);
                batch.finish();
            }
        }
    }
    remainders.finish(batch);
    batch.finish();
    dispatch!(batch.level, simd => batch.stacks.take_rows(simd, band.len(), block));
}

#[cfg(test)]
mod tests;
