//! Finds, for each span, the spans in the next column that an agent could step to.
//!
//! A *gap* is the open space between a solid span's top and the next span above it. The ledge filter
//! and the linking of neighbors both ask, for every gap and each of its four sides, which gaps of the
//! column on that side overlap it by the agent's height. Walking each column's list for that is
//! mostly mispredicted branches.
//!
//! A row's spans are sorted by column, and the next row has nearly the same spans in the same order.
//! So 32 spans, one in each SIMD lane, are slid along the other row, and within a few places
//! each has met every span of its neighboring column:
//!
//! ```text
//! own x        4  5  5  6  7
//! other x      4  4  5  6  7      at this place the 1st, 3rd, 4th and 5th lanes match
//! one further  4  5  6  7  8      and here the 1st and the 2nd
//! ```

use fearless_simd::{mask16x32, prelude::*, u16x32};

use crate::voxelize::Span;
use crate::{Settings, Side};

pub(crate) const LANES: usize = 32;

/// The gaps over one span in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Gaps<S: Simd> {
    /// Counted from 1.
    pub(crate) column: u16x32<S>,
    pub(crate) floor: u16x32<S>,
    /// The highest that an agent's feet can be under the ceiling; 0 if the agent does not fit.
    highest_feet: u16x32<S>,
    /// The underside of the span below the gap.
    pub(crate) bottom: u16x32<S>,
}

impl<S: Simd> Gaps<S> {
    #[inline(always)]
    fn load(simd: S, [columns, floors, highest_feet, bottoms]: [&[u16]; 4], place: usize) -> Self {
        Self {
            column: load(simd, columns, place),
            floor: load(simd, floors, place),
            highest_feet: load(simd, highest_feet, place),
            bottom: load(simd, bottoms, place),
        }
    }

    #[inline(always)]
    pub(crate) fn has_room(self) -> mask16x32<S> {
        self.highest_feet.simd_ne(0)
    }

    /// Where an agent fits through the opening between these gaps and `other`. No floor is at 0.
    #[inline(always)]
    pub(crate) fn open_into(self, other: Self) -> mask16x32<S> {
        other.floor.simd_le(self.highest_feet) & self.floor.simd_le(other.highest_feet)
    }
}

/// The gaps of one row. The first is at place [`LANES`]. The spare places at both ends keep the
/// columns in order, and have no room and nothing solid.
#[derive(Default)]
pub(crate) struct GapRow {
    len: usize,
    columns: Vec<u16>,
    floors: Vec<u16>,
    highest_feet: Vec<u16>,
    bottoms: Vec<u16>,
    areas: Vec<u16>,
}

impl GapRow {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, row: &[Span], agent_height: u16) {
        let end = LANES + row.len();
        if self.columns.len() < end + LANES {
            self.resize(2 * end);
        }
        let (groups, rest) = row.as_chunks::<LANES>();
        for (number, group) in groups.iter().enumerate() {
            self.split(simd, group, (number + 1) * LANES);
        }
        let mut last = [Span::default(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        self.split(simd, &last, end - rest.len());
        self.columns[end] = 0;
        for place in (LANES..end).step_by(LANES) {
            let is_covered =
                load(simd, &self.columns, place).simd_eq(load(simd, &self.columns, place + 1));
            let under_ceiling = load(simd, &self.bottoms, place + 1).saturating_sub(agent_height);
            let highest = is_covered.select(under_ceiling, u16x32::splat(simd, u16::MAX));
            let fits = load(simd, &self.floors, place).simd_le(highest);
            store(fits.select(highest, u16x32::splat(simd, 0)), &mut self.highest_feet, place);
        }
        self.end_at(row.len());
    }

    #[cold]
    fn resize(&mut self, places: usize) {
        for plane in [&mut self.columns, &mut self.floors, &mut self.highest_feet, &mut self.areas]
        {
            plane.resize(places, 0);
        }
        self.bottoms.resize(places, u16::MAX);
    }

    /// Puts each field of the spans in its plane.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, spans: &[Span; LANES], place: usize) {
        let mut fields = [[0; 4]; LANES];
        for (fields, span) in fields.iter_mut().zip(spans) {
            *fields = [span.x, span.bottom, span.top, span.area];
        }
        let fields = fields.as_flattened();
        let low = load(simd, fields, 0).deinterleave(load(simd, fields, LANES));
        let high = load(simd, fields, 2 * LANES).deinterleave(load(simd, fields, 3 * LANES));
        let (xs, tops) = low.0.deinterleave(high.0);
        let (bottoms, areas) = low.1.deinterleave(high.1);
        store(xs + 1, &mut self.columns, place);
        store(tops, &mut self.floors, place);
        store(bottoms, &mut self.bottoms, place);
        store(areas, &mut self.areas, place);
    }

    /// Drops the unwalkable spans, and with them the meaning of [`Gaps::bottom`].
    #[inline(always)]
    pub(crate) fn keep_walkable<S: Simd>(&mut self, simd: S) {
        let mut kept = 0;
        for place in (LANES..LANES + self.len).step_by(LANES) {
            let walkable = load(simd, &self.areas, place).simd_ne(0);
            for plane in
                [&mut self.columns, &mut self.floors, &mut self.highest_feet, &mut self.areas]
            {
                store(load(simd, plane, place).compress(walkable), plane, LANES + kept);
            }
            kept += walkable.to_bitmask().count_ones() as usize;
        }
        self.end_at(kept);
    }

    #[inline(always)]
    fn end_at(&mut self, len: usize) {
        self.len = len;
        self.columns[LANES + len..][..LANES].fill(u16::MAX);
        self.highest_feet[LANES + len..][..LANES].fill(0);
        self.bottoms[LANES + len..][..LANES].fill(u16::MAX);
        self.areas[LANES + len..][..LANES].fill(0);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Counted from 1.
    pub(crate) fn columns(&self) -> &[u16] {
        &self.columns[LANES..][..self.len]
    }

    pub(crate) fn floors(&self) -> &[u16] {
        &self.floors[LANES..][..self.len]
    }

    pub(crate) fn areas(&self) -> &[u16] {
        &self.areas[LANES..][..self.len]
    }

    /// The gaps from `place` on, and which of them are over walkable spans.
    #[inline(always)]
    pub(crate) fn gaps<S: Simd>(&self, simd: S, place: usize) -> (Gaps<S>, mask16x32<S>) {
        let gaps = Gaps::load(simd, self.planes(), place);
        (gaps, load(simd, &self.areas, place).simd_ne(0))
    }

    /// With one length for all, so that one bounds check serves them all.
    #[inline(always)]
    fn planes(&self) -> [&[u16]; 4] {
        let end = self.len + 2 * LANES;
        [&self.columns[..end], &self.floors[..end], &self.highest_feet[..end], &self.bottoms[..end]]
    }

    /// Slides the `active` lanes of `own` down this row, and calls `visit` with each place, the gaps
    /// there, and the lanes in which they are in the column on `side`. `cursor` carries a guess at
    /// the place to the next group of lanes.
    #[inline(always)]
    pub(crate) fn visit_neighbors<S: Simd>(
        &self,
        simd: S,
        (own, active): (Gaps<S>, mask16x32<S>),
        side: Side,
        cursor: &mut usize,
        mut visit: impl FnMut(usize, Gaps<S>, mask16x32<S>),
    ) {
        let wanted = own.column + side.step().0 as u16;
        let active = active & wanted.simd_ne(0);
        let planes = self.planes();
        let end = LANES + self.len;
        let mut place = (*cursor).min(end);
        while place < end && (load(simd, planes[0], place).simd_le(wanted) & active).any_true() {
            place += 1;
        }
        *cursor = place;
        loop {
            let other = Gaps::load(simd, planes, place - 1);
            if !(other.column.simd_ge(wanted) & active).any_true() {
                break;
            }
            place -= 1;
            visit(place, other, other.column.simd_eq(wanted) & active);
        }
        // Most columns hold a span or two, so the next group starts about as far along.
        *cursor = (*cursor).min(place + 2) + LANES;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[u16], place: usize) -> u16x32<S> {
    u16x32::from_slice(simd, &plane[place..place + LANES])
}

#[inline(always)]
fn store<S: Simd>(values: u16x32<S>, plane: &mut [u16], place: usize) {
    values.store_slice(&mut plane[place..place + LANES]);
}

/// A row with the rows before and after it.
pub(crate) struct Window([GapRow; 3]);

impl Window {
    pub(crate) fn new() -> Self {
        let mut rows: [GapRow; 3] = Default::default();
        for row in &mut rows {
            row.resize(16 * LANES);
            row.end_at(0);
        }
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

/// The agent's height and climb in cells, which valid settings keep within a `u16`.
pub(crate) fn height_and_climb(settings: &Settings) -> [u16; 2] {
    [settings.agent_height_cells(), settings.agent_climb_cells()].map(|it| it as u16)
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

#[cfg(test)]
mod tests;
