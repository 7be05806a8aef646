//! The open space above walkable ground, with each span's neighbors found once.

mod build;
mod chamfer;
mod given;
mod links;
mod runs;

use std::ops::Range;

use crate::parallel::Threads;
use crate::{Grid, Result, UNWALKABLE};
use links::Links;
use runs::Runs;
pub(crate) use runs::{BLOCK, Values};

const SPANS_WORTH_SHARING: usize = 250_000;

/// One of a cell's or a tile's four sides.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Side {
    /// Towards lower x.
    NegativeX,
    /// Towards higher z.
    PositiveZ,
    /// Towards higher x.
    PositiveX,
    /// Towards lower z.
    NegativeZ,
}

impl Side {
    /// All four, in the order of Recast's direction numbers.
    pub const ALL: [Self; 4] = [Self::NegativeX, Self::PositiveZ, Self::PositiveX, Self::NegativeZ];

    /// The side that follows in [`Self::ALL`].
    #[inline(always)]
    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    #[inline(always)]
    pub(crate) fn previous(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// The step along x and z to the cell on this side.
    #[inline(always)]
    pub(crate) fn step(self) -> (i32, i32) {
        [(-1, 0), (0, 1), (1, 0), (0, -1)][self as usize]
    }
}

/// The span that stands for a missing neighbor: unwalkable, in no region, and its own neighbor,
/// so that loops can follow links without a branch.
pub(crate) const NOWHERE: usize = 0;

/// The space above one piece of ground in a [`CompactHeightfield`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcCompactSpan")]
pub struct OpenSpan {
    /// The column along x.
    pub x: u32,
    /// The column along z.
    pub z: u32,
    /// The ground, in cell heights.
    pub floor: u32,
    /// The area of the ground.
    pub area: u8,
    connected: [bool; 4],
}

impl OpenSpan {
    /// Whether the agent can step to the next column on `side`.
    #[doc(alias = "rcGetCon")]
    pub fn is_connected(&self, side: Side) -> bool {
        self.connected[side as usize]
    }
}

/// The ground of one tile that an agent can stand on, and the steps between its cells.
#[derive(Clone, Debug)]
#[doc(alias = "rcCompactHeightfield")]
pub struct CompactHeightfield {
    pub(crate) grid: Grid,
    /// Spans go by row, then column, then upwards, after [`NOWHERE`].
    pub(crate) row_starts: Vec<u32>,
    pub(crate) xs: Vec<u16>,
    pub(crate) floors: Vec<u16>,
    pub(crate) areas: Vec<u8>,
    pub(crate) links: Links,
    /// The same links again.
    runs: Runs,
}

impl CompactHeightfield {
    /// The cells that this heightfield fills.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Every span, by row, then column, then upwards.
    pub fn spans(&self) -> impl Iterator<Item = OpenSpan> {
        (0..self.grid.depth).flat_map(move |z| self.row(z).map(move |span| self.describe(span, z)))
    }

    /// Gives every span the area that `choose` returns for it: a step of your own between stages.
    ///
    /// # Errors
    /// An area is above 63. Nothing is changed then.
    pub fn set_areas(&mut self, choose: impl FnMut(OpenSpan) -> u8) -> Result<()> {
        let areas: Vec<u8> = std::iter::once(UNWALKABLE).chain(self.spans().map(choose)).collect();
        crate::area::check(areas.iter().copied().max().unwrap_or(0))?;
        self.areas = areas;
        Ok(())
    }

    fn describe(&self, span: usize, z: usize) -> OpenSpan {
        let connected = self.neighbors(span).map(|neighbor| neighbor != NOWHERE);
        OpenSpan {
            x: self.xs[span].into(),
            z: z as u32,
            floor: self.floors[span].into(),
            area: self.areas[span],
            connected,
        }
    }

    /// The threads for a pass that does little for each span. In a small field, moving the spans
    /// from one core's cache to another's takes longer than the pass.
    pub(crate) fn threads(&self) -> Threads {
        if self.len() < SPANS_WORTH_SHARING { Threads::ONE } else { self.grid.threads() }
    }

    /// The number of spans, [`NOWHERE`] included.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.xs.len()
    }

    #[inline(always)]
    pub(crate) fn neighbor(&self, span: usize, side: Side) -> usize {
        self.links.get(span, side)
    }

    #[inline(always)]
    pub(crate) fn neighbors(&self, span: usize) -> [usize; 4] {
        let [a, b, c, d] = Side::ALL;
        [
            self.neighbor(span, a),
            self.neighbor(span, b),
            self.neighbor(span, c),
            self.neighbor(span, d),
        ]
    }

    #[inline(always)]
    pub(crate) fn row(&self, z: usize) -> Range<usize> {
        self.rows(z..z + 1)
    }

    #[inline(always)]
    pub(crate) fn rows(&self, rows: Range<usize>) -> Range<usize> {
        self.row_starts[rows.start] as usize..self.row_starts[rows.end] as usize
    }

    /// The first span of row `z` in column `x` or after it.
    #[inline]
    pub(crate) fn seek(&self, x: usize, z: usize) -> usize {
        let row = self.row(z);
        row.start + self.xs[row].partition_point(|&other| usize::from(other) < x)
    }

    /// The spans of row `z` in the given columns.
    #[inline]
    pub(crate) fn spans_between(
        &self,
        columns: Range<usize>,
        z: usize,
    ) -> impl Iterator<Item = usize> {
        (self.seek(columns.start, z)..self.row(z).end)
            .take_while(move |&span| usize::from(self.xs[span]) < columns.end)
    }

    /// A copy without the links that lead one way only, which a climb above the agent's height allows.
    pub(crate) fn with_two_way_links(&self) -> Self {
        let runs = Runs::from_fn(&self.row_starts, |span, side| {
            let neighbor = self.neighbor(span, side);
            if self.neighbor(neighbor, side.next().next()) == span { neighbor } else { NOWHERE }
        });
        Self { runs, ..self.clone() }.linked()
    }

    /// With the links that its runs hold.
    fn linked(self) -> Self {
        Self { links: Links::new(&self.runs, &self.row_starts), ..self }
    }
}
