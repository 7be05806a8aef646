//! Queues strips until there are enough to fill the SIMD lanes, and adds their cells to the columns.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;

use super::Span;
use super::cells::cut_into_cells;
use super::clip::Lines;
use super::stacks::{Extent, RUN, Stacks, extent};
use super::store::Block;
use crate::Grid;

/// A strip of a triangle has at most five corners, unless one is repeated.
pub(super) const CORNERS: usize = 5;
/// A multiple of every SIMD width.
const QUEUE: usize = 64;

/// Strips that wait to be cut, and the columns that they end up in.
pub(super) struct Strips {
    pub(super) lines: Lines,
    level: Level,
    first_row: i32,
    queue: Queue,
    /// The spans of the strips being cut: the first [`RUN`] cells of each, then the next, and so on.
    cells: Vec<Extent>,
    stacks: Stacks,
}

pub(super) struct Queue {
    len: usize,
    /// Three spare corners take the writes that [`OpenStrip::push_if`] does not keep.
    pub(super) xs: [[f32; QUEUE]; 8],
    pub(super) ys: [[f32; QUEUE]; 8],
    pub(super) corner_counts: [i32; QUEUE],
    rows: [u32; QUEUE],
    areas: [u8; QUEUE],
}

/// A strip whose corners are being written into the queue.
pub(super) struct OpenStrip<'a> {
    strips: &'a mut Strips,
    slot: usize,
    corners: usize,
}

impl OpenStrip<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, corner: Vec3) {
        self.push_if(true, corner);
    }

    #[inline(always)]
    pub(super) fn push_if(&mut self, keep: bool, corner: Vec3) {
        self.strips.queue.xs[self.corners % 8][self.slot] = corner.x;
        self.strips.queue.ys[self.corners % 8][self.slot] = corner.y;
        self.corners += usize::from(keep);
    }

    #[inline(always)]
    pub(super) fn close(self, row: i32, keep: bool, area: u8) {
        let queue = &mut self.strips.queue;
        queue.corner_counts[self.slot] = self.corners as i32;
        queue.rows[self.slot] = (row - self.strips.first_row) as u32;
        queue.areas[self.slot] = area;
        queue.len += usize::from(keep);
        if queue.len == QUEUE {
            self.strips.flush();
        }
    }
}

impl Strips {
    pub(super) fn new(grid: &Grid, band_rows: usize) -> Self {
        Self::reusing(None, grid, band_rows)
    }

    /// With the memory of strips whose last band is finished.
    pub(super) fn reusing(old: Option<Self>, grid: &Grid, band_rows: usize) -> Self {
        let (cells, stacks) = old.map(|old| (old.cells, old.stacks)).unwrap_or_default();
        let (xs, ys) = ([[0.0; QUEUE]; 8], [[0.0; QUEUE]; 8]);
        Self {
            lines: Lines::new(grid),
            level: Level::new(),
            first_row: 0,
            queue: Queue {
                len: 0,
                xs,
                ys,
                corner_counts: [0; QUEUE],
                rows: [0; QUEUE],
                areas: [0; QUEUE],
            },
            cells,
            stacks: stacks.resized(grid.width, band_rows, grid.settings.agent_climb_cells() as u16),
        }
    }

    #[cfg(test)]
    pub(super) fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub(super) fn begin_band(&mut self, first_row: usize) {
        self.first_row = first_row as i32;
    }

    /// Adds finished spans to a row of the band, before any strip.
    pub(super) fn add_spans(&mut self, row: usize, spans: &[Span]) {
        for span in spans {
            let column = self.stacks.column(span.x.into(), row);
            self.stacks.add(column, extent(span.bottom, span.top), span.area as u8);
        }
    }

    pub(super) fn finish_band(&mut self, rows: usize, block: &mut Block) {
        self.flush();
        self.stacks.take_rows(rows, block);
    }

    #[inline(always)]
    pub(super) fn open(&mut self) -> OpenStrip<'_> {
        OpenStrip { slot: self.queue.len % QUEUE, strips: self, corners: 0 }
    }

    /// Adds a strip with any number of corners.
    pub(super) fn add(&mut self, corners: &[Vec3], row: i32, area: u8) {
        if corners.len() <= CORNERS {
            let mut strip = self.open();
            corners.iter().for_each(|&corner| strip.push(corner));
            return strip.close(row, true, area);
        }
        // Merging depends on the order of the triangles, so earlier strips go first.
        self.flush();
        let row = (row - self.first_row) as usize;
        self.lines.cut_cells(corners, |x, bottom, top| {
            self.stacks.add(self.stacks.column(x, row), extent(bottom, top), area);
        });
    }

    #[inline(never)]
    fn flush(&mut self) {
        dispatch!(self.level, simd => self.flush_with(simd));
        self.queue.len = 0;
    }

    #[inline(always)]
    fn flush_with<S: Simd>(&mut self, simd: S) {
        let queue = &mut self.queue;
        let lanes = S::f32s::LEN;
        queue.corner_counts[queue.len..].fill(0);
        for first in (0..queue.len).step_by(lanes) {
            let (columns, lengths) =
                cut_into_cells(simd, &self.lines, queue, first, &mut self.cells);
            let runs = self.cells.as_chunks().0;
            for (lane, (&column, &length)) in
                columns.as_slice().iter().zip(lengths.as_slice()).enumerate()
            {
                let row = queue.rows[first + lane] as usize;
                let area = queue.areas[first + lane];
                for run in 0..(length as usize).div_ceil(RUN) {
                    let first_column = self.stacks.column(column as usize + run * RUN, row);
                    self.stacks.add_run(simd, first_column, &runs[run * lanes + lane], area);
                }
            }
        }
    }
}
