//! Cuts strips into cells, one strip in each SIMD lane.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;

use super::Span;
use super::clip::Lines;
use super::stacks::Stacks;
use crate::Grid;

/// A strip of a triangle has at most five corners, unless one is repeated.
const CORNERS: usize = 5;
/// A multiple of every SIMD width.
const QUEUE: usize = 64;

/// Strips that wait to be cut, and the columns that they end up in.
pub(super) struct Strips {
    pub(super) lines: Lines,
    level: Level,
    first_row: i32,
    queue: Queue,
    /// Bottom and top of the cells of the strips being cut, by step and then lane; 0 for none.
    cells: Vec<i32>,
    stacks: Stacks,
}

struct Queue {
    len: usize,
    /// Three spare corners take the writes that [`OpenStrip::push_if`] does not keep.
    xs: [[f32; QUEUE]; 8],
    ys: [[f32; QUEUE]; 8],
    corner_counts: [i32; QUEUE],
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
            cells: Vec::new(),
            stacks: Stacks::new(grid.width, band_rows, grid.settings.agent_climb_cells() as u16),
        }
    }

    #[cfg(test)]
    pub(super) fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub(super) fn begin_band(&mut self, first_row: usize) {
        self.first_row = first_row as i32;
    }

    pub(super) fn finish_band(&mut self, rows: usize) -> Vec<Vec<Span>> {
        self.flush();
        (0..rows).map(|row| self.stacks.take_row(row)).collect()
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
            self.stacks.add_run(row, x, std::iter::once((bottom, top)), area);
        });
    }

    #[inline(never)]
    fn flush(&mut self) {
        dispatch!(self.level, simd => self.flush_with(simd));
        self.queue.len = 0;
    }

    #[inline(always)]
    fn flush_with<S: Simd>(&mut self, simd: S) {
        let (queue, lanes) = (&mut self.queue, S::f32s::LEN);
        queue.corner_counts[queue.len..].fill(0);
        for first in (0..queue.len).step_by(lanes) {
            let (columns, lengths) =
                cut_into_cells(simd, &self.lines, queue, first, &mut self.cells);
            for (lane, (&column, &length)) in
                columns.as_slice().iter().zip(lengths.as_slice()).enumerate()
            {
                // Column -1 only trims the strip to the grid.
                let steps = usize::from(column < 0)..length as usize;
                let heights = steps
                    .map(|step| self.cells[step * lanes + lane])
                    .map(|cell| (cell as u16, (cell >> 16) as u16));
                self.stacks.add_run(
                    queue.rows[first + lane] as usize,
                    column.max(0) as usize,
                    heights,
                    queue.areas[first + lane],
                );
            }
        }
    }
}

/// One edge of each lane's strip. A cut moves the edge's near end to the crossing, and no edge
/// affects another, so the remainder never has to be put together as a polygon.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    from_x: S::f32s,
    from_y: S::f32s,
    to_x: S::f32s,
    to_y: S::f32s,
    /// Whether the edge still ends at a corner of the strip that no cell has taken.
    has_corner: S::mask32s,
}

/// The number and the range of heights of some of a cell's vertices.
#[derive(Clone, Copy)]
struct Heights<S: Simd> {
    low: S::f32s,
    high: S::f32s,
    count: S::i32s,
}

impl<S: Simd> Heights<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self {
            low: S::f32s::splat(simd, f32::MAX),
            high: S::f32s::splat(simd, f32::MIN),
            count: S::i32s::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn include(&mut self, lanes: S::mask32s, height: S::f32s) {
        self.low = lanes.select(self.low.min(height), self.low);
        self.high = lanes.select(self.high.max(height), self.high);
        self.count = lanes.select(self.count + 1, self.count);
    }

    /// The bottom in the low 16 bits and the top in the high ones, or 0 for no span.
    #[inline(always)]
    fn quantize(self, simd: S, lines: &Lines) -> S::i32s {
        let (low, high, height) =
            (self.low - lines.low.y, self.high - lines.low.y, lines.high.y - lines.low.y);
        let solid = self.count.simd_ge(3) & high.simd_ge(0.0) & low.simd_le(height);
        // Heights are not negative here, so truncation is floor.
        let bottom = (low.max(0.0) * lines.heights_per_unit).min(65_534.0).to_int::<S::i32s>();
        let top = (high.min(height) * lines.heights_per_unit).ceil().to_int::<S::i32s>();
        solid.select(bottom | (top.max(bottom + 1) << 16), S::i32s::splat(simd, 0))
    }
}

impl<S: Simd> Edge<S> {
    /// Cuts at `line`, adding a corner before it to `cell` and a crossing to `crossings`.
    #[inline(always)]
    fn cut(&mut self, line: S::f32s, cell: &mut Heights<S>, crossings: &mut Heights<S>) {
        let (before, after) = (line - self.from_x, line - self.to_x);
        let (from_near, to_near) = (before.simd_ge(0.0), after.simd_ge(0.0));
        let shared = after.simd_eq(0.0) & from_near;
        cell.include(self.has_corner & (after.simd_gt(0.0) | shared), self.to_y);
        self.has_corner &= !to_near | shared;

        let share = before / (before - after);
        let x = self.from_x + (self.to_x - self.from_x) * share;
        let y = self.from_y + (self.to_y - self.from_y) * share;
        let (leaves, returns) = (from_near & !to_near, to_near & !from_near);
        crossings.include(leaves | returns, y);
        (self.from_x, self.from_y) = (leaves.select(x, self.from_x), leaves.select(y, self.from_y));
        (self.to_x, self.to_y) = (returns.select(x, self.to_x), returns.select(y, self.to_y));
    }
}

/// The edges of the strips from `first` on. Missing corners repeat the last, as edges of no length.
#[inline(always)]
fn load_edges<S: Simd>(simd: S, queue: &Queue, first: usize) -> [Edge<S>; CORNERS] {
    let lanes = first..first + S::f32s::LEN;
    let counts = S::i32s::from_slice(simd, &queue.corner_counts[lanes.clone()]);
    let zero = S::f32s::splat(simd, 0.0);
    let mut edges = [Edge::<S> {
        from_x: zero,
        from_y: zero,
        to_x: zero,
        to_y: zero,
        has_corner: counts.simd_gt(0),
    }; CORNERS];
    let (mut x, mut y) = (zero, zero);
    for (corner, edge) in edges.iter_mut().enumerate() {
        let has_corner = counts.simd_gt(corner as i32);
        let to_x =
            has_corner.select(S::f32s::from_slice(simd, &queue.xs[corner][lanes.clone()]), x);
        let to_y =
            has_corner.select(S::f32s::from_slice(simd, &queue.ys[corner][lanes.clone()]), y);
        *edge = Edge { from_x: x, from_y: y, to_x, to_y, has_corner };
        (x, y) = (to_x, to_y);
    }
    (edges[0].from_x, edges[0].from_y) = (x, y);
    edges
}

/// Fills `cells`, and returns each strip's first column and its number of cells.
#[inline(always)]
fn cut_into_cells<S: Simd>(
    simd: S,
    lines: &Lines,
    queue: &Queue,
    first: usize,
    cells: &mut Vec<i32>,
) -> (S::i32s, S::i32s) {
    let mut edges = load_edges(simd, queue, first);
    let (mut left, mut right) = (edges[0].to_x, edges[0].to_x);
    for edge in &edges[1..] {
        (left, right) = (left.min(edge.to_x), right.max(edge.to_x));
    }
    let (axis, last_column) = (lines.x, (lines.x.count - 1) as f32);
    let (left, right) =
        ((left - axis.origin) * axis.cells_per_unit, (right - axis.origin) * axis.cells_per_unit);
    let inside = edges[0].has_corner & right.simd_gt(-1.0) & left.simd_lt(axis.count as f32);
    let columns = left.max(-1.0).min(last_column).to_int::<S::i32s>();
    let lasts = right.max(0.0).min(last_column).to_int::<S::i32s>();
    let lengths = inside.select(lasts - columns + 1, S::i32s::splat(simd, 0));

    let needed = lengths.reduce_max() as usize * S::f32s::LEN;
    if cells.len() < needed {
        cells.resize(needed, 0);
    }
    let (mut column, mut last_crossings) = (columns.to_float::<S::f32s>(), Heights::none(simd));
    for output in cells[..needed].chunks_exact_mut(S::f32s::LEN) {
        let line = column * axis.cell + axis.origin + axis.cell;
        let (mut cell, mut crossings) = (last_crossings, Heights::none(simd));
        for edge in &mut edges {
            edge.cut(line, &mut cell, &mut crossings);
        }
        let whole = Heights::<S> {
            low: cell.low.min(crossings.low),
            high: cell.high.max(crossings.high),
            count: cell.count + crossings.count,
        };
        whole.quantize(simd, lines).store_slice(output);
        (column, last_crossings) = (column + 1.0, crossings);
    }
    (columns, lengths)
}
