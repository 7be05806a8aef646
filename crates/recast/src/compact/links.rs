//! Each span's four neighbors, for the stages that walk from span to span.
//!
//! These are most of a bake's memory. A neighbor is in the same row or the next, so it is kept as
//! a 16-bit offset from the span, unless rows are too long for that.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};

use super::runs::{BLOCK, Runs};
use super::{NOWHERE, Side};

/// One of the two lists is empty, so the check of an index also chooses between them. An offset of
/// 0 stands for no neighbor.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Links {
    near: Vec<[i16; 4]>,
    far: Vec<[i32; 4]>,
}

impl Links {
    pub(super) fn new(runs: &Runs, row_starts: &[u32]) -> Self {
        let most_in_row =
            row_starts.windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0) as usize;
        dispatch!(Level::new(), _simd => if 2 * most_in_row <= i16::MAX as usize {
            Self { near: offsets(runs, row_starts, most_in_row, |it| it as i16), far: Vec::new() }
        } else {
            Self { near: Vec::new(), far: offsets(runs, row_starts, most_in_row, |it| it) }
        })
    }

    #[inline(always)]
    pub(super) fn get(&self, span: usize, side: Side) -> usize {
        let offset = match self.near.get(span) {
            Some(offsets) => offsets[side as usize].into(),
            None => self.far(span)[side as usize],
        };
        select_unpredictable(offset == 0, NOWHERE, span.wrapping_add_signed(offset as isize))
    }

    /// For each side, how far the neighbor's number is from the span's.
    #[inline(always)]
    pub(crate) fn offsets(&self, span: usize) -> [i32; 4] {
        match self.near.get(span) {
            Some(&[a, b, c, d]) => [a.into(), b.into(), c.into(), d.into()],
            None => self.far(span),
        }
    }

    #[cold]
    fn far(&self, span: usize) -> [i32; 4] {
        self.far[span]
    }
}

#[inline(always)]
fn offsets<T: Copy + Default>(
    runs: &Runs,
    row_starts: &[u32],
    most_in_row: usize,
    convert: impl Fn(i32) -> T,
) -> Vec<[T; 4]> {
    let mut all = Vec::with_capacity(row_starts[row_starts.len() - 1] as usize);
    all.push([T::default(); 4]);
    let mut by_side = [(); 4].map(|()| vec![T::default(); most_in_row + BLOCK]);
    for (z, row) in row_starts.windows(2).enumerate() {
        for (side, offsets) in Side::ALL.into_iter().zip(&mut by_side) {
            for run in runs.get(side, z..z + 1) {
                let offset = run.neighbor.wrapping_sub(run.span).cast_signed();
                let offset = if run.neighbor as usize == NOWHERE { 0 } else { offset };
                // The next run overwrites the excess.
                offsets[(run.span - row[0]) as usize..][..BLOCK].fill(convert(offset));
            }
        }
        let [a, b, c, d] = by_side.each_ref().map(|it| &it[..(row[1] - row[0]) as usize]);
        let sides = a.iter().zip(b).zip(c.iter().zip(d));
        all.extend(sides.map(|((&a, &b), (&c, &d))| [a, b, c, d]));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Baker, Settings, TileSize, Triangles};

    #[test]
    fn rows_too_long_for_short_offsets_are_linked_too() {
        for length in [100.0, 40_000.0] {
            let corners =
                [[0.0, 0.0, 0.0], [0.0, 0.0, 3.0], [length, 0.0, 3.0], [length, 0.0, 0.0]];
            let triangles = Triangles::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap();
            let settings = Settings::default().with_cell_size(1.0).with_tile_size(TileSize::Single);
            let solid = Baker::new(triangles, &settings)
                .unwrap()
                .rasterize([0, 0], &mut Default::default())
                .unwrap();
            let field = solid.compact().unwrap();
            assert_eq!(field.links.far.is_empty(), length < 1000.0);
            let width = length as usize;
            for x in 1..width - 1 {
                let span = 1 + width + x;
                assert_eq!(field.neighbors(span), [span - 1, span + width, span + 1, span - width]);
            }
            assert_eq!(field.neighbor(1, Side::NegativeZ), NOWHERE);
        }
    }
}
