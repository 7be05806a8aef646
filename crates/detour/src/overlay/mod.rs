//! The index for long routes: an overlay, as in Customizable Route Planning (Delling, Goldberg,
//! Pajor and Werneck, 2011).
//!
//! A long search spends its time crossing ground that holds neither the start nor the goal. So the
//! polygons are grouped into *cells*, each with some *transitions*: points on its border, and the
//! ends of its links. A cell's [`Shortcuts`] hold the shortest way between any two of them, and a
//! search crosses the cell in one step.
//!
//! ```text
//!     +--o----o--+-o---o-+      o  a transition
//!     o   \\      o       o      \\  a shortcut
//!     |    `-----o----.  |
//!     +--o----o--+-o---o-+
//! ```
//!
//! Shortcuts are lengths, so they hold for any filter under which the whole cell passes at one
//! cost. Other cells are searched polygon by polygon.
//!
//! No cell leaves its *block*, a square of tiles, and a block's cells depend only on the tiles in
//! and round it. So a change rebuilds a few blocks, and its result does not depend on history.

mod cell;
mod partition;
mod shortcuts;

use std::sync::Arc;

pub(crate) use cell::{Cell, Transition};
use partition::TileBlock;
pub(crate) use shortcuts::{LANES, Shortcuts};

use crate::collections::{Map, Numbers, Table, sorted_set};
use crate::{NavMesh, PolyRef, Polygon};

/// The side of a block in voxels, as nearly as whole tiles allow.
const BLOCK_SIDE: f32 = 256.0;
/// But no more tiles than this, since a change rebuilds whole blocks.
const MOST_TILES_ALONG: f32 = 4.0;
/// How many transitions fit along the side of a block, or across a cell.
const TRANSITIONS_ACROSS: f32 = 10.0;

/// Where a polygon is in the overlay.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) cell: u32,
    /// Its transitions, if it has any, follow each other from here.
    pub(crate) first_transition: u8,
}

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    cells: Table<Option<Arc<Cell>>>,
    numbers: Numbers,
    /// By a tile's slot, then by polygon. Those that are in no cell are always searched.
    members: Table<Arc<[Option<Member>]>>,
    by_block: Map<[i32; 2], Arc<[u32]>>,
    /// The side of a voxel in the first tile.
    voxel: Option<f32>,
}

impl Overlay {
    #[inline]
    pub(crate) fn member(&self, polygon: PolyRef) -> Option<Member> {
        *self.members.get(polygon.slot() as u64)?.get(polygon.index())?
    }

    #[inline]
    pub(crate) fn cell(&self, number: u32) -> Option<&Cell> {
        self.cells.get(number.into())?.as_deref()
    }

    pub(crate) fn block_width(&self) -> Option<f32> {
        self.voxel.map(|voxel| voxel * BLOCK_SIDE)
    }

    pub(crate) fn cell_numbers(&self) -> impl Iterator<Item = u32> {
        self.by_block.values().flat_map(|cells| cells.iter().copied())
    }

    /// Builds the blocks that hold these columns of tiles again.
    pub(crate) fn rebuild(&mut self, mesh: &NavMesh, columns: impl Iterator<Item = [i32; 2]>) {
        let first_voxel = || Some(mesh.tiles().next()?.cell_size());
        self.voxel = self.voxel.or_else(first_voxel);
        let Some(width) = self.block_width() else { return };
        let tile = mesh.grid().tile_size()[0];
        let side = (width / tile).round().clamp(1.0, MOST_TILES_ALONG) as i32;
        let spacing = width.min(MOST_TILES_ALONG * tile) / TRANSITIONS_ACROSS;
        for key in sorted_set(columns.map(|at| at.map(|it| it.div_euclid(side))).collect()) {
            let [x, z] = key.map(|it| it.saturating_mul(side));
            let rows = (0..side).map(|row| z.saturating_add(row));
            let columns = rows.flat_map(|z| (0..side).map(move |at| [x.saturating_add(at), z]));
            self.replace(key, &TileBlock::new(mesh, columns, spacing));
        }
    }

    fn replace(&mut self, key: [i32; 2], block: &TileBlock<'_>) {
        let mut old = Vec::new();
        for &number in self.by_block.remove(&key).iter().flat_map(|it| it.iter().rev()) {
            old.extend(self.cells.get_mut(number.into()).take());
            self.numbers.give_back(number);
        }
        let mut members = vec![None; block.polygons.len()];
        let mut numbers = Vec::new();
        for cluster in &block.clusters {
            let Some(mut cell) = Cell::new(block, cluster) else { continue };
            cell.inherit(&old);
            let number = self.numbers.take();
            let mut first = 0;
            for &at in &cluster.polygons {
                members[at] = Some(Member { cell: number, first_transition: first as u8 });
                first += cell.transitions_from(first, block.polygons[at].id).count();
            }
            *self.cells.get_mut(number.into()) = Some(Arc::new(cell));
            numbers.push(number);
        }
        for (slot, range) in &block.tiles {
            *self.members.get_mut(*slot as u64) = members[range.clone()].into();
        }
        if !numbers.is_empty() {
            self.by_block.insert(key, numbers.into());
        }
    }

    /// Call it when a polygon has got other flags or another area.
    pub(crate) fn resurface(&mut self, polygon: Polygon<'_>) {
        let beside = polygon.corners().iter().filter_map(|corner| polygon.follow(corner.across));
        let members = beside.chain([polygon]).filter_map(|it| self.member(it.id));
        for number in sorted_set(members.map(|member| member.cell).collect()) {
            if let Some(cell) = self.cells.get_mut(number.into()) {
                Arc::make_mut(cell).find_surfaces(polygon.mesh);
            }
        }
    }
}
