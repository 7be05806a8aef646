//! Makes open ground from spans that were found elsewhere.

use super::NOWHERE;
use super::links::Links;
use super::runs::Runs;
use crate::{CompactHeightfield, Error, Grid, OpenSpan, Result, UNWALKABLE};

impl OpenSpan {
    /// Ground in the column at `x` and `z`, with whether the agent can step to each side, in the
    /// order of [`Side::ALL`](crate::Side::ALL).
    pub fn new([x, z]: [u32; 2], floor: u32, area: u8, connected: [bool; 4]) -> Self {
        Self { x, z, floor, area, connected }
    }
}

impl CompactHeightfield {
    /// Makes the ground of a tile from spans in any order: the reverse of [`Self::spans`].
    ///
    /// A connected side leads to the lowest span in the next column that is within the agent's
    /// climb and is connected back. A floor is the top of a voxel, so one at 0 is raised to 1.
    ///
    /// # Errors
    /// A span is outside the grid or above 65,535 cells, or its area is above 63.
    pub fn from_spans(grid: &Grid, spans: impl IntoIterator<Item = OpenSpan>) -> Result<Self> {
        let mut spans: Vec<_> = spans.into_iter().collect();
        let [width, depth] = grid.cells();
        let is_outside = |it: &&OpenSpan| it.x >= width || it.z >= depth || it.floor > 0xffff;
        if let Some(span) = spans.iter().find(is_outside) {
            return Err(Error::invalid_argument(format!(
                "{span:?} is outside the grid of {width} by {depth} cells, and 65,535 high"
            )));
        }
        crate::area::check(spans.iter().map(|span| span.area).max().unwrap_or(0))?;
        spans.sort_by_key(|span| (span.z, span.x, span.floor));
        let row_start = |z| 1 + spans.partition_point(|span| span.z < z) as u32;
        let row_starts = (0..=depth).map(row_start).collect();
        spans.insert(NOWHERE, OpenSpan::new([0; 2], 0, UNWALKABLE, [false; 4]));
        let field = Self {
            grid: grid.clone(),
            row_starts,
            xs: spans.iter().map(|span| span.x as u16).collect(),
            floors: spans.iter().map(|span| span.floor.max(1) as u16).collect(),
            areas: spans.iter().map(|span| span.area).collect(),
            links: Links::default(),
            runs: Runs::with_capacity(0, 0),
        };
        let climb = grid.settings.agent_climb_cells();
        let runs = Runs::from_fn(&field.row_starts, |span, side| {
            let span = &spans[span];
            let (across, down) = side.step();
            let x = span.x.wrapping_add_signed(across) as usize;
            let z = span.z.wrapping_add_signed(down) as usize;
            if !span.is_connected(side) || x >= grid.width || z >= grid.depth {
                return NOWHERE;
            }
            let leads_back = |&other: &usize| {
                spans[other].floor.abs_diff(span.floor) <= climb
                    && spans[other].is_connected(side.next().next())
            };
            field.spans_between(x..x + 1, z).find(leads_back).unwrap_or(NOWHERE)
        });
        Ok(Self { runs, ..field }.linked().with_two_way_links())
    }
}
