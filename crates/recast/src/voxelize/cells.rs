//! Cuts strips into cells, one strip in each SIMD lane.

use fearless_simd::prelude::*;

use super::clip::Lines;
use super::strips::{CORNERS, LANES, Strips, greater, lesser, load, quantize};

/// A span's bottom and top. A top of 0 stands for no span.
pub(super) type Extent = [u16; 2];

/// From one lane of [`quantize`].
#[inline(always)]
pub(super) fn unpack(span: i32) -> Extent {
    [span as u16, (span >> 16) as u16]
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
        self.low = lanes.select(lesser::<S>(self.low, height), self.low);
        self.high = lanes.select(greater::<S>(self.high, height), self.high);
        self.count = lanes.select(self.count + 1, self.count);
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
fn load_edges<S: Simd>(simd: S, strips: &Strips, first: usize) -> [Edge<S>; CORNERS] {
    let counts: S::i32s = load(simd, &strips.corner_counts, first);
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
        let to_x = has_corner.select(load(simd, &strips.xs[corner], first), x);
        let to_y = has_corner.select(load(simd, &strips.ys[corner], first), y);
        *edge = Edge { from_x: x, from_y: y, to_x, to_y, has_corner };
        (x, y) = (to_x, to_y);
    }
    (edges[0].from_x, edges[0].from_y) = (x, y);
    edges
}

/// Cuts one strip for each of `starts`, and writes its spans into `cells` from there on. Each gets
/// as many as the longest, and those beyond its own length mean nothing.
#[inline(always)]
pub(super) fn cut_into_cells<S: Simd>(
    simd: S,
    lines: &Lines,
    strips: &Strips,
    starts: &[u32],
    cells: &mut [Extent],
) {
    let axis = lines.x;
    let zero = S::i32s::splat(simd, 0);
    for (first, starts) in (0..LANES).step_by(S::f32s::LEN).zip(starts.chunks(S::f32s::LEN)) {
        let is_used = S::mask32s::from_bitmask(simd, (1 << starts.len()) - 1);
        let reach = strips.reach(simd, first, axis);
        let edges = load_edges(simd, strips, first);
        let has_fifth_edge = edges[CORNERS - 1].has_corner.any_true();
        let mut cutter = Cutter { edges, has_fifth_edge, last_crossings: Heights::none(simd) };
        if reach.overhangs.any_true() {
            // What lies before the grid is cut off first. For other strips this line is before everything.
            let line = S::f32s::splat(simd, axis.line_after(-1));
            cutter.cut(simd, reach.overhangs.select(line, S::f32s::splat(simd, f32::MIN)));
        }
        for step in 0..=is_used.select(reach.last - reach.first, zero).reduce_max() {
            let cell = cutter.cut(simd, axis.lines_after::<S>(reach.first + step));
            let spans = quantize(simd, [cell.low, cell.high], lines);
            let spans = cell.count.simd_ge(3).select(spans, zero);
            for (&start, &span) in starts.iter().zip(spans.as_slice()) {
                cells[start as usize + step as usize] = unpack(span);
            }
        }
    }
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
            low: lesser::<S>(cell.low, crossings.low),
            high: greater::<S>(cell.high, crossings.high),
            count: cell.count + crossings.count,
        }
    }
}
