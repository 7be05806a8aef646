//! The gaps above three rows of solid spans, laid out so that SIMD lanes are columns.
//!
//! Finding ledges and linking neighbors both ask which gaps in the next column an agent can step
//! into. Here the k-th gap of every column is one dense layer, so each such question is a few
//! vector compares for sixteen columns.

use std::ops::Range;

use fearless_simd::{i32x16, mask32x16, prelude::*};

use crate::voxelize::Span;

pub(crate) const LANES: usize = 16;
/// Above every height, with room to add a climb.
const SKY: i32 = 1 << 24;

/// The height of the ceiling over each span of a row.
#[inline(always)]
pub(crate) fn ceiling(row: &[Span], index: usize) -> i32 {
    match row.get(index + 1) {
        Some(above) if above.x == row[index].x => above.bottom.into(),
        _ => SKY,
    }
}

/// One gap in each of sixteen columns.
#[derive(Clone, Copy)]
pub(crate) struct Gaps<S: Simd> {
    pub(crate) floor: i32x16<S>,
    /// The highest that an agent's feet can be under this gap's ceiling; 0 where there is no gap.
    pub(crate) highest_feet: i32x16<S>,
    /// The caller's number for the span under the gap.
    pub(crate) id: i32x16<S>,
}

impl<S: Simd> Gaps<S> {
    /// Where an agent fits through the opening between these gaps and `other`.
    #[inline(always)]
    pub(crate) fn opens_into(self, other: Self) -> mask32x16<S> {
        other.floor.simd_le(self.highest_feet)
            & self.floor.simd_le(other.highest_feet)
            & other.highest_feet.simd_gt(0)
    }
}

/// The gaps of one row that are tall enough for the agent. Column x is at place x + 1.
pub(crate) struct GapRow {
    stride: usize,
    floors: Vec<i32>,
    highest_feet: Vec<i32>,
    ids: Vec<i32>,
    /// For each sixteen places, the number of layers in use.
    depths: Vec<u32>,
    /// The highest that feet can be in the void under a column's lowest span.
    void: Vec<i32>,
}

impl GapRow {
    fn new(width: usize) -> Self {
        let stride = width.next_multiple_of(LANES) + LANES;
        Self {
            stride,
            floors: Vec::new(),
            highest_feet: Vec::new(),
            ids: Vec::new(),
            depths: vec![0; stride / LANES],
            void: vec![SKY; stride],
        }
    }

    /// Loads the gaps over the spans that `counts` accepts, numbering those spans from `first_id`.
    #[inline(always)]
    pub(crate) fn load(
        &mut self,
        row: &[Span],
        agent_height: i32,
        first_id: u32,
        counts: impl Fn(&Span) -> bool,
    ) {
        let layers = self.depths.iter().copied().max().unwrap_or(0) as usize;
        self.highest_feet[..layers * self.stride].fill(0);
        self.depths.fill(0);
        let (mut id, mut layer, mut last_x) = (first_id, 0, u16::MAX);
        for (index, span) in row.iter().enumerate() {
            if !counts(span) {
                continue;
            }
            let (floor, highest_feet) = (i32::from(span.top), ceiling(row, index) - agent_height);
            if floor <= highest_feet {
                layer = if span.x == last_x { layer + 1 } else { 0 };
                last_x = span.x;
                let place = usize::from(span.x) + 1;
                let at = layer * self.stride + place;
                if at >= self.floors.len() {
                    self.add_layer();
                }
                (self.floors[at], self.highest_feet[at], self.ids[at]) =
                    (floor, highest_feet, id as i32);
                if layer as u32 >= self.depths[place / LANES] {
                    self.depths[place / LANES] = layer as u32 + 1;
                }
            }
            id += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn load_void(&mut self, row: &[Span], agent_height: i32) {
        self.void.fill(SKY);
        for span in row.iter().rev() {
            self.void[usize::from(span.x) + 1] = i32::from(span.bottom) - agent_height;
        }
    }

    #[cold]
    fn add_layer(&mut self) {
        for plane in [&mut self.floors, &mut self.highest_feet, &mut self.ids] {
            plane.resize(plane.len() + self.stride, 0);
        }
    }

    /// The layers in use at the sixteen places from `place` on.
    #[inline(always)]
    pub(crate) fn layers(&self, place: usize) -> Range<usize> {
        0..self.depths[place / LANES].max(self.depths[(place + LANES - 1) / LANES]) as usize
    }

    #[inline(always)]
    pub(crate) fn gaps<S: Simd>(&self, simd: S, layer: usize, place: usize) -> Gaps<S> {
        let at = layer * self.stride + place;
        Gaps {
            floor: i32x16::from_slice(simd, &self.floors[at..at + LANES]),
            highest_feet: i32x16::from_slice(simd, &self.highest_feet[at..at + LANES]),
            id: i32x16::from_slice(simd, &self.ids[at..at + LANES]),
        }
    }

    #[inline(always)]
    pub(crate) fn void<S: Simd>(&self, simd: S, place: usize) -> i32x16<S> {
        i32x16::from_slice(simd, &self.void[place..place + LANES])
    }
}

/// A row with the rows before and after it.
pub(crate) struct Window {
    width: usize,
    rows: [GapRow; 3],
}

impl Window {
    pub(crate) fn new(width: usize) -> Self {
        Self { width, rows: [(); 3].map(|()| GapRow::new(width)) }
    }

    /// Moves on by one row, and returns the new last row for loading.
    pub(crate) fn advance(&mut self) -> &mut GapRow {
        self.rows.rotate_left(1);
        &mut self.rows[2]
    }

    pub(crate) fn middle(&self) -> &GapRow {
        &self.rows[1]
    }

    /// The first place of each group of sixteen columns.
    pub(crate) fn groups(&self) -> impl Iterator<Item = usize> + use<> {
        (1..=self.width).step_by(LANES)
    }

    /// The row and place of the columns next to `place`, in the order of [`Side`](crate::Side).
    #[inline(always)]
    pub(crate) fn around(&self, place: usize) -> [(&GapRow, usize); 4] {
        let [before, middle, after] = &self.rows;
        [(middle, place - 1), (after, place), (middle, place + 1), (before, place)]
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
