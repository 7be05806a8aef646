//! Strips side by side, one in each SIMD lane, and what can be told of them without cutting.

use fearless_simd::prelude::*;

use super::clip::{Axis, Lines};

/// A multiple of every SIMD width.
pub(super) const LANES: usize = 16;
/// A strip of a triangle has at most five corners, unless one is repeated.
pub(super) const CORNERS: usize = 5;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Strips {
    /// Spare places repeat some corner.
    pub(super) xs: [[f32; LANES]; CORNERS],
    pub(super) ys: [[f32; LANES]; CORNERS],
    pub(super) corner_counts: [i32; LANES],
    pub(super) rows: [i32; LANES],
    /// With the row, this adds up to the strip's place in its batch.
    pub(super) origins: [i32; LANES],
    pub(super) areas: [u8; LANES],
}

#[inline(always)]
pub(super) fn load<S: Simd, V: SimdBase<S>>(
    simd: S,
    plane: &[V::Element; LANES],
    first: usize,
) -> V {
    V::from_slice(simd, &plane[first..first + V::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd, V: SimdBase<S>>(
    vector: V,
    plane: &mut [V::Element; LANES],
    first: usize,
) {
    vector.store_slice(&mut plane[first..first + V::LEN]);
}

/// WebAssembly's own `min` looks out for NaN, and takes eight instructions on x86 for it.
#[inline(always)]
pub(super) fn lesser<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    if cfg!(target_family = "wasm") { a.simd_lt(b).select(a, b) } else { a.min(b) }
}

#[inline(always)]
pub(super) fn greater<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    if cfg!(target_family = "wasm") { b.simd_lt(a).select(a, b) } else { a.max(b) }
}

#[inline(always)]
fn within<S: Simd>(simd: S, values: S::f32s, most: f32) -> S::f32s {
    lesser::<S>(greater::<S>(values, S::f32s::splat(simd, 0.0)), S::f32s::splat(simd, most))
}

/// The least and the greatest value at each lane's corners.
#[inline(always)]
fn range<S: Simd>(simd: S, planes: &[[f32; LANES]; CORNERS], first: usize) -> [S::f32s; 2] {
    let mut range = [load::<S, S::f32s>(simd, &planes[0], first); 2];
    for plane in &planes[1..] {
        let values: S::f32s = load(simd, plane, first);
        range = [lesser::<S>(range[0], values), greater::<S>(range[1], values)];
    }
    range
}

/// The columns that some strips reach.
pub(super) struct Reach<S: Simd> {
    left: S::f32s,
    right: S::f32s,
    pub(super) is_inside: S::mask32s,
    /// Whether a whole cell or more of it lies before the grid.
    pub(super) overhangs: S::mask32s,
    pub(super) first: S::i32s,
    pub(super) last: S::i32s,
}

impl Strips {
    #[inline(always)]
    pub(super) fn reach<S: Simd>(&self, simd: S, first: usize, axis: Axis) -> Reach<S> {
        let [left, right] = range(simd, &self.xs, first);
        let from = (left - axis.origin) * axis.cells_per_unit;
        let to = (right - axis.origin) * axis.cells_per_unit;
        let last_column = (axis.count - 1) as f32;
        Reach {
            left,
            right,
            is_inside: to.simd_gt(-1.0) & from.simd_lt(axis.count as f32),
            overhangs: from.simd_le(-1.0),
            first: within(simd, from, last_column).to_int(),
            last: within(simd, to, last_column).to_int(),
        }
    }

    /// The span that each whole strip makes, and the lanes in which that is the span of every cell.
    ///
    /// That holds for a strip within one cell. It also holds for a level one that is surely in both
    /// its first and last column: every crossing has that very height, and every cell three vertices.
    #[inline(always)]
    pub(super) fn common_span<S: Simd>(
        &self,
        simd: S,
        first: usize,
        reach: &Reach<S>,
        lines: &Lines,
    ) -> (S::i32s, S::mask32s) {
        let axis = lines.x;
        let [low, high] = range(simd, &self.ys, first);
        let first_line = axis.lines_after::<S>(reach.first);
        let is_in_one_cell =
            reach.first.simd_eq(reach.last) & !reach.overhangs & reach.right.simd_lt(first_line);
        // In a longer strip, rounding could carry a crossing over a whole cell.
        let is_short = (reach.right - reach.left).simd_lt(axis.cell * 65_536.0);
        let fills_cells = reach.left.simd_lt(first_line)
            & reach.right.simd_gt(axis.lines_after::<S>(reach.last - 1))
            & !reach.right.simd_eq(axis.lines_after::<S>(reach.last));
        let is_common = is_in_one_cell | (low.simd_eq(high) & is_short & fills_cells);
        (quantize(simd, [low, high], lines), is_common)
    }
}

/// The span between two heights: its bottom in the low 16 bits and its top in the high ones, or 0
/// for none.
#[inline(always)]
pub(super) fn quantize<S: Simd>(simd: S, [low, high]: [S::f32s; 2], lines: &Lines) -> S::i32s {
    let low = low - lines.low.y;
    let high = high - lines.low.y;
    let height = lines.high.y - lines.low.y;
    let is_solid = high.simd_ge(0.0) & low.simd_le(height);
    // Heights are not negative here, so truncation is floor.
    let bottom = within(simd, low * lines.heights_per_unit, 65_534.0).to_int::<S::i32s>();
    let high = lesser::<S>(high, S::f32s::splat(simd, height));
    let top = (high * lines.heights_per_unit).ceil().to_int::<S::i32s>();
    is_solid.select(bottom | (top.max(bottom + 1) << 16), S::i32s::splat(simd, 0))
}
