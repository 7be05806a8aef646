//! Cuts strips into cells, one strip in each SIMD lane.

use fearless_simd::prelude::*;

use super::clip::{Axis, Lines};
use super::stacks::{Extent, RUN};
use super::strips::{CORNERS, Queue};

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
        let low = self.low - lines.low.y;
        let high = self.high - lines.low.y;
        let height = lines.high.y - lines.low.y;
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
        let leaves = from_near & !to_near;
        let returns = to_near & !from_near;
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
pub(super) fn cut_into_cells<S: Simd>(
    simd: S,
    lines: &Lines,
    queue: &Queue,
    first: usize,
    cells: &mut Vec<Extent>,
) -> (S::i32s, S::i32s) {
    let edges = load_edges(simd, queue, first);
    let (mut left, mut right) = (edges[0].to_x, edges[0].to_x);
    for edge in &edges[1..] {
        (left, right) = (left.min(edge.to_x), right.max(edge.to_x));
    }
    let ends = [left, right];
    let axis = lines.x;
    let last_column = (lines.x.count - 1) as f32;
    let (left, right) =
        ((left - axis.origin) * axis.cells_per_unit, (right - axis.origin) * axis.cells_per_unit);
    let inside = edges[0].has_corner & right.simd_gt(-1.0) & left.simd_lt(axis.count as f32);
    let columns = left.max(0.0).min(last_column).to_int::<S::i32s>();
    let lasts = right.max(0.0).min(last_column).to_int::<S::i32s>();
    let zero = S::i32s::splat(simd, 0);
    let lanes = S::f32s::LEN;
    let lengths = inside.select(lasts - columns + 1, zero);

    let is_level = inside & fills_cells_levelly(&edges, axis, ends, [columns, lasts]);
    let level =
        Heights::<S> { low: edges[0].to_y, high: edges[0].to_y, count: S::i32s::splat(simd, 3) }
            .quantize(simd, lines);
    let cuts = is_level.select(zero, lengths).reduce_max() as usize;

    let has_fifth_edge = edges[CORNERS - 1].has_corner.any_true();
    let mut cutter = Cutter { edges, has_fifth_edge, last_crossings: Heights::none(simd) };
    let overhangs = inside & left.simd_le(-1.0);
    if overhangs.any_true() {
        // What lies before the grid is cut off first. For other strips this line is before everything.
        cutter.cut(
            simd,
            overhangs
                .select(S::f32s::splat(simd, axis.line_after(-1)), S::f32s::splat(simd, f32::MIN)),
        );
    }
    let steps = lengths.reduce_max() as usize;
    let needed = steps.next_multiple_of(RUN) * lanes;
    if cells.len() < needed {
        cells.resize(needed, 0);
    }
    for (run, output) in cells[..needed].chunks_exact_mut(RUN * lanes).enumerate() {
        let mut spans = [zero; RUN];
        for (step, span) in (run * RUN..steps).zip(&mut spans) {
            let mut cut = level;
            if step < cuts {
                let line = lines_after::<S>(axis, columns + step as i32);
                cut = is_level.select(level, cutter.cut(simd, line).quantize(simd, lines));
            }
            *span = lengths.simd_gt(step as i32).select(cut, zero);
        }
        // Three rounds of interleaving bring each strip's eight cells together.
        for (spans, output) in interleave::<S>(interleave::<S>(interleave::<S>(spans)))
            .iter()
            .zip(output.chunks_exact_mut(lanes))
        {
            spans.bitcast::<S::u32s>().store_slice(output);
        }
    }
    (columns, lengths)
}

/// Where each lane's column ends.
#[inline(always)]
fn lines_after<S: Simd>(axis: Axis, columns: S::i32s) -> S::f32s {
    columns.to_float::<S::f32s>() * axis.cell + axis.origin + axis.cell
}

/// The strips that need no cutting: all at one height, and surely in both their first and last
/// column. Every crossing then has that very height, and every cell at least three vertices.
#[inline(always)]
fn fills_cells_levelly<S: Simd>(
    edges: &[Edge<S>; CORNERS],
    axis: Axis,
    [left, right]: [S::f32s; 2],
    [first, last]: [S::i32s; 2],
) -> S::mask32s {
    // In a longer strip, rounding could carry a crossing over a whole cell.
    let mut is_level = (right - left).simd_lt(axis.cell * 65_536.0);
    for edge in edges {
        is_level &= edge.to_y.simd_eq(edge.from_y);
    }
    is_level
        & left.simd_lt(lines_after::<S>(axis, first))
        & right.simd_gt(lines_after::<S>(axis, last - 1))
        & !right.simd_eq(lines_after::<S>(axis, last))
}

#[inline(always)]
fn interleave<S: Simd>([a, b, c, d, e, f, g, h]: [S::i32s; RUN]) -> [S::i32s; RUN] {
    let (a, e) = a.interleave(e);
    let (b, f) = b.interleave(f);
    let (c, g) = c.interleave(g);
    let (d, h) = d.interleave(h);
    [a, e, b, f, c, g, d, h]
}

/// What is left of each lane's strip.
struct Cutter<S: Simd> {
    edges: [Edge<S>; CORNERS],
    /// Few strips have one.
    has_fifth_edge: bool,
    last_crossings: Heights<S>,
}

impl<S: Simd> Cutter<S> {
    /// Cuts off the cell that ends at `line`.
    #[inline(always)]
    fn cut(&mut self, simd: S, line: S::f32s) -> Heights<S> {
        let mut cell = self.last_crossings;
        let mut crossings = Heights::none(simd);
        let [four @ .., fifth] = &mut self.edges;
        for edge in four {
            edge.cut(line, &mut cell, &mut crossings);
        }
        if self.has_fifth_edge {
            fifth.cut(line, &mut cell, &mut crossings);
        }
        self.last_crossings = crossings;
        Heights {
            low: cell.low.min(crossings.low),
            high: cell.high.max(crossings.high),
            count: cell.count + crossings.count,
        }
    }
}
