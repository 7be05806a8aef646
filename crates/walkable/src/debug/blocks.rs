//! Joins the spans of a tile into boxes, so that a floor is a few triangles and not millions.

use std::collections::HashMap;

use super::palette::Color;

/// What spans must share to join. Heights are in cells.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) struct Look {
    pub(super) bottom: u32,
    pub(super) top: u32,
    pub(super) color: Color,
}

/// The cells from `low` up to but not including `high`, as x and z.
#[derive(Clone, Copy)]
pub(super) struct VoxelBlock {
    pub(super) low: [u32; 2],
    pub(super) high: [u32; 2],
    pub(super) look: Look,
}

/// Joins cells, given by row and then by column, first along x and then along z.
pub(super) fn join(cells: impl Iterator<Item = ([u32; 2], Look)>) -> Vec<VoxelBlock> {
    let single = cells.map(|([x, z], look)| VoxelBlock { low: [x, z], high: [x + 1, z + 1], look });
    join_along(1, join_along(0, single).into_iter())
}

fn join_along(axis: usize, parts: impl Iterator<Item = VoxelBlock>) -> Vec<VoxelBlock> {
    // Each block so far, by the side on which it could grow.
    let mut open = HashMap::new();
    let mut blocks: Vec<VoxelBlock> = Vec::new();
    for part in parts {
        let side = |at: u32| (at, part.low[1 - axis], part.high[1 - axis], part.look);
        let index = open.remove(&side(part.low[axis])).unwrap_or_else(|| {
            blocks.push(part);
            blocks.len() - 1
        });
        blocks[index].high = part.high;
        open.insert(side(part.high[axis]), index);
    }
    blocks
}
