//! Finds, for each span, the spans in the next column that an agent could step to.
//!
//! A *gap* is the open space between a solid span's top and the next span above it. The ledge filter
//! and the linking of neighbors both ask, for every gap and each of its four sides, which gaps of the
//! column on that side overlap it by the agent's height. Walking each column's list for that is
//! mostly mispredicted branches.
//!
//! A row's spans are sorted by column, and the next row has nearly the same spans in the same order.
//! So sixteen spans, one in each SIMD lane, are slid along the other row, and within a few places
//! each has met every span of its neighboring column:
//!
//! ```text
//! own x        4  5  5  6  7
//! other x      4  4  5  6  7      at this place the 1st, 3rd, 4th and 5th lanes match
//! one further  4  5  6  7  8      and here the 1st and the 2nd
//! ```

use fearless_simd::{i32x16, mask32x16, prelude::*};

use crate::Side;
use crate::voxelize::Span;

pub(crate) const LANES: usize = 16;
/// Above every height and beyond every column, with room to add to it.
const FAR: i32 = 1 << 24;

/// The height of the ceiling over `span`, given the span that follows it in its row.
#[inline(always)]
pub(crate) fn ceiling(span: &Span, next: &Span) -> i32 {
    if next.x == span.x { next.bottom.into() } else { FAR }
}

/// The gaps over sixteen spans.
#[derive(Clone, Copy)]
pub(crate) struct Gaps<S: Simd> {
    x: i32x16<S>,
    pub(crate) floor: i32x16<S>,
    /// The highest that an agent's feet can be under the ceiling; 0 if the agent does not fit.
    highest_feet: i32x16<S>,
    /// The underside of the span below the gap.
    pub(crate) bottom: i32x16<S>,
}

impl<S: Simd> Gaps<S> {
    #[inline(always)]
    fn load(simd: S, [xs, floors, highest_feet, bottoms]: [&[i32]; 4], place: usize) -> Self {
        Self {
            x: load(simd, xs, place),
            floor: load(simd, floors, place),
            highest_feet: load(simd, highest_feet, place),
            bottom: load(simd, bottoms, place),
        }
    }

    /// Where an agent fits through the opening between these gaps and `other`. No floor is at 0.
    #[inline(always)]
    pub(crate) fn open_into(self, other: Self) -> mask32x16<S> {
        other.floor.simd_le(self.highest_feet) & self.floor.simd_le(other.highest_feet)
    }
}

/// The gaps of one row. The first is at place [`LANES`], and there are spare places at both ends.
#[derive(Default)]
pub(crate) struct GapRow {
    len: usize,
    xs: Vec<i32>,
    floors: Vec<i32>,
    highest_feet: Vec<i32>,
    bottoms: Vec<i32>,
    areas: Vec<i32>,
}

impl GapRow {
    #[inline(always)]
    pub(crate) fn load(&mut self, row: &[Span], agent_height: i32) {
        let own = LANES..LANES + row.len();
        if self.xs.len() < own.end + LANES {
            for plane in [
                &mut self.xs,
                &mut self.floors,
                &mut self.highest_feet,
                &mut self.bottoms,
                &mut self.areas,
            ] {
                plane.resize(own.end + LANES, -FAR);
            }
        }
        self.end_at(row.len());
        let planes = self.xs[own.clone()]
            .iter_mut()
            .zip(&mut self.floors[own.clone()])
            .zip(&mut self.bottoms[own.clone()]);
        for ((((x, floor), bottom), area), span) in
            planes.zip(&mut self.areas[own.clone()]).zip(row)
        {
            (*x, *floor, *bottom, *area) =
                (span.x.into(), span.top.into(), span.bottom.into(), span.area.into());
        }
        let here = self.xs[own.clone()].iter().zip(&self.floors[own.clone()]);
        let next = self.xs[own.start + 1..].iter().zip(&self.bottoms[own.start + 1..]);
        for ((feet, (x, &floor)), (next_x, &next_bottom)) in
            self.highest_feet[own].iter_mut().zip(here).zip(next)
        {
            let highest = if x == next_x { next_bottom - agent_height } else { FAR };
            *feet = if floor <= highest { highest } else { 0 };
        }
    }

    /// Drops the unwalkable spans, and with them the meaning of [`Gaps::bottom`].
    #[inline(always)]
    pub(crate) fn keep_walkable<S: Simd>(&mut self, simd: S) {
        let mut kept = 0;
        for place in (LANES..LANES + self.len).step_by(LANES) {
            let walkable = load(simd, &self.areas, place).simd_gt(0);
            for plane in [&mut self.xs, &mut self.floors, &mut self.highest_feet, &mut self.areas] {
                load(simd, plane, place)
                    .compress(walkable)
                    .store_slice(&mut plane[LANES + kept..][..LANES]);
            }
            kept += walkable.to_bitmask().count_ones() as usize;
        }
        self.end_at(kept);
    }

    #[inline(always)]
    fn end_at(&mut self, len: usize) {
        self.len = len;
        self.xs[LANES + len..][..LANES].fill(FAR);
        self.areas[LANES + len..][..LANES].fill(0);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn xs(&self) -> &[i32] {
        &self.xs[LANES..][..self.len]
    }

    pub(crate) fn floors(&self) -> &[i32] {
        &self.floors[LANES..][..self.len]
    }

    pub(crate) fn areas(&self) -> &[i32] {
        &self.areas[LANES..][..self.len]
    }

    /// The sixteen gaps from `place` on, and which of them the agent can stand in.
    #[inline(always)]
    pub(crate) fn standing_room<S: Simd>(&self, simd: S, place: usize) -> (Gaps<S>, mask32x16<S>) {
        let gaps = Gaps::load(simd, self.planes(), place);
        (gaps, gaps.highest_feet.simd_gt(0) & load(simd, &self.areas, place).simd_gt(0))
    }

    /// With one length for all, so that one bounds check serves them all.
    #[inline(always)]
    fn planes(&self) -> [&[i32]; 4] {
        let end = self.len + 2 * LANES;
        [&self.xs[..end], &self.floors[..end], &self.highest_feet[..end], &self.bottoms[..end]]
    }

    /// Slides the `active` lanes of `own` down this row, and calls `visit` with each place, the gaps
    /// there, and the lanes in which they are in the column on `side`. `cursor` carries a guess at
    /// the place to the next sixteen.
    #[inline(always)]
    pub(crate) fn visit_neighbors<S: Simd>(
        &self,
        simd: S,
        (own, active): (Gaps<S>, mask32x16<S>),
        side: Side,
        cursor: &mut usize,
        mut visit: impl FnMut(usize, Gaps<S>, mask32x16<S>),
    ) {
        let wanted = own.x + side.step().0;
        let planes = self.planes();
        // Idle lanes must keep neither loop going.
        let at_most = active.select(wanted, i32x16::splat(simd, -2 * FAR));
        let at_least = active.select(wanted, i32x16::splat(simd, 2 * FAR));
        let mut place = (*cursor).min(LANES + self.len);
        while load(simd, planes[0], place).simd_le(at_most).any_true() {
            place += 1;
        }
        *cursor = place;
        loop {
            let other = Gaps::load(simd, planes, place - 1);
            if !other.x.simd_ge(at_least).any_true() {
                break;
            }
            place -= 1;
            visit(place, other, other.x.simd_eq(at_least));
        }
        // Most columns hold a span or two, so the next sixteen start about as far along.
        *cursor = (*cursor).min(place + 2) + LANES;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[i32], place: usize) -> i32x16<S> {
    i32x16::from_slice(simd, &plane[place..place + LANES])
}

/// A row with the rows before and after it.
pub(crate) struct Window([GapRow; 3]);

impl Window {
    pub(crate) fn new() -> Self {
        let mut rows: [GapRow; 3] = Default::default();
        rows.iter_mut().for_each(|row| row.load(&[], 0));
        Self(rows)
    }

    /// Moves on by one row, and returns the new last row for loading.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> &mut GapRow {
        self.0.swap(0, 1);
        self.0.swap(1, 2);
        &mut self.0[2]
    }

    #[inline(always)]
    pub(crate) fn middle(&self) -> &GapRow {
        &self.0[1]
    }

    /// The row that holds the middle row's neighbors on `side`.
    #[inline(always)]
    pub(crate) fn towards(&self, side: Side) -> &GapRow {
        &self.0[(1 + side.step().1) as usize]
    }
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub(crate) fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
