//! Follows the cell edges that bound each region.

use std::ops::Range;

use super::Corner;
use crate::compact::NOWHERE;
use crate::lattice::Point;
use crate::polymesh::HEIGHT_TOLERANCE;
use crate::region::{Label, NO_REGION, is_border, is_region};
use crate::{Error, Regions, Result, Side};

/// One cell edge of an outline, and the corner at which it ends.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Counted from the corner of the border, which affects how simplifying rounds.
    pub(super) point: Point,
    pub(super) span: u32,
    /// The label across the edge.
    pub(super) beyond: Label,
    pub(super) area_changes: bool,
    side: Side,
}

/// The steps of every outline, one after another.
pub(super) struct Outlines {
    steps: Vec<Step>,
    starts: Vec<usize>,
}

impl Outlines {
    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get(&self, index: usize) -> &[Step] {
        &self.steps[self.starts[index]..self.starts[index + 1]]
    }
}

/// For each span of a region, a bit for each side that is on its outline.
pub(super) fn edges(regions: &Regions<'_>) -> Vec<u8> {
    regions.field.differing_sides(&regions.labels, NO_REGION, is_region, 0)
}

/// Traces the outlines and holes of the regions in `labels`, in the order of their first spans.
/// `untraced` starts as [`edges`].
pub(super) fn outlines(
    regions: &Regions<'_>,
    labels: Range<usize>,
    mut untraced: Vec<u8>,
) -> Result<Outlines> {
    let field = regions.field;
    let on_edge: u32 = untraced.iter().map(|&sides| u32::from(sides != 0)).sum();
    let mut outlines =
        Outlines { steps: Vec::with_capacity(2 * on_edge as usize), starts: vec![0] };
    let mut span = 0;
    let mut z = 0;
    while let Some(next) = next_nonzero(&untraced, span + 1) {
        span = next;
        while field.row(z).end <= span {
            z += 1;
        }
        // A region of one cell is too small for a polygon.
        if untraced[span] != 0b1111 && labels.contains(&regions.labels[span].into()) {
            let cell = Point { x: field.xs[span].into(), z: z as i32 };
            walk(regions, span, cell, &mut untraced, &mut outlines.steps)?;
            outlines.starts.push(outlines.steps.len());
        }
    }
    Ok(outlines)
}

fn next_nonzero(bytes: &[u8], from: usize) -> Option<usize> {
    let skipped =
        bytes[from..].as_chunks::<16>().0.iter().take_while(|&&chunk| chunk == [0; 16]).count()
            * 16;
    (from + skipped..bytes.len()).find(|&index| bytes[index] != 0)
}

fn walk(
    regions: &Regions<'_>,
    first: usize,
    mut cell: Point,
    untraced: &mut [u8],
    steps: &mut Vec<Step>,
) -> Result<()> {
    let field = regions.field;
    let label = regions.labels[first];
    let area = regions.field.areas[first];
    let first_side = Side::ALL[untraced[first].trailing_zeros() as usize];
    let mut span = first;
    let mut side = first_side;
    for _ in 0..4 * field.len() {
        let neighbor = field.neighbor(span, side);
        let bit = 1 << side as u8;
        let beyond = regions.labels[neighbor];
        if untraced[span] & bit != 0 {
            untraced[span] &= !bit;
            let (right, far) = [(0, 1), (1, 1), (1, 0), (0, 0)][side as usize];
            let area_changes = (neighbor != NOWHERE) & (field.areas[neighbor] != area);
            steps.push(Step {
                point: Point { x: cell.x + right, z: cell.z + far },
                span: span as u32,
                beyond,
                area_changes,
                side,
            });
            side = side.next();
        } else if beyond == label {
            cell = Point { x: cell.x + side.step().0, z: cell.z + side.step().1 };
            (span, side) = (neighbor, side.previous());
        } else {
            break;
        }
        if span == first && side == first_side {
            return Ok(());
        }
    }
    Err(Error::unsound("a region's outline does not close"))
}

impl Step {
    /// Whether it is a wall on the tile's very edge, with other ground so near across it that
    /// Detour would join the tiles there.
    pub(super) fn is_false_portal(self, regions: &Regions<'_>) -> bool {
        let field = regions.field;
        let grid = &field.grid;
        let span = self.span as usize;
        let (across, down) = self.side.step();
        let x = i32::from(field.xs[span]);
        let z = self.point.z - i32::from(matches!(self.side, Side::NegativeX | Side::PositiveZ));
        // Each of two tiles may take a sheet on their border to be in the other's first cell. Any
        // radius keeps the ground farther from it than that.
        let reach = if grid.settings.agent_radius_cells() == 0 { 2 } else { 1 };
        let joining_height =
            2 * grid.settings.agent_climb_cells() + 2 * u32::from(HEIGHT_TOLERANCE);
        let is_cut_off = |other: usize| {
            is_border(regions.labels[other])
                && regions.labels[field.neighbor(other, self.side.next().next())] == NO_REGION
                && u32::from(field.floors[other].abs_diff(field.floors[span])) <= joining_height
        };
        self.beyond == NO_REGION
            && (1..=reach).any(|cells| {
                let column = (x + cells * across) as usize;
                field.spans_between(column..column + 1, (z + cells * down) as usize).any(is_cut_off)
            })
    }

    /// Looks at the four spans around the corner. Few steps are kept, so this waits until they are.
    pub(super) fn corner(self, regions: &Regions<'_>) -> Corner {
        let field = regions.field;
        let span = self.span as usize;
        let turned = self.side.next();
        let across = field.neighbor(span, self.side);
        let along = field.neighbor(span, turned);
        let diagonals = [field.neighbor(across, turned), field.neighbor(along, self.side)];
        let height = [span, across, along, diagonals[0], diagonals[1]]
            .into_iter()
            .fold(0, |height, span| field.floors[span].max(height));

        let diagonal = if diagonals[1] == NOWHERE { diagonals[0] } else { diagonals[1] };
        let around =
            [span, across, diagonal, along].map(|span| (regions.labels[span], field.areas[span]));
        let splits_tile_edge = !around.contains(&(NO_REGION, 0))
            && (0..4).any(|first| {
                let [a, b, c, d] = [0, 1, 2, 3].map(|offset| around[(first + offset) % 4]);
                is_border(a.0) && a == b && !is_border(c.0) && !is_border(d.0) && c.1 == d.1
            });
        let border = field.grid.border as i32;
        Corner {
            point: Point { x: self.point.x - border, z: self.point.z - border },
            height,
            splits_tile_edge,
        }
    }
}
