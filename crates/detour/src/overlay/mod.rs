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
//! No cell leaves its *block*, a square of tiles. Indexing a block takes milliseconds, so neither a
//! route nor a change ever does. Instead its [`BlockIndex`] is kept with a digest of what it was made
//! from, and its cells are in use exactly while the block has that digest.

mod block;
mod build;
mod cell;
mod partition;
mod shortcuts;
mod stored;
mod transitions;

use std::sync::Arc;

use block::{Blocks, TileBlock};
pub use build::Indexer;
pub(crate) use cell::Cell;
pub(crate) use shortcuts::{LANES, Shortcuts, Way};
pub use stored::BlockIndex;
pub(crate) use transitions::Transition;

use crate::collections::{Map, Numbers, Table, sorted_set};
use crate::{NavMesh, PolyRef, Polygon, TileCoord};

/// How many transitions fit along the side of a block, or across a cell.
const TRANSITIONS_ACROSS: f32 = 10.0;

/// Where a polygon is in the overlay.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) cell: u32,
    /// Its transitions, if it has any, follow each other from here.
    pub(crate) first_transition: u8,
}

/// A block whose cells are in use.
#[derive(Clone)]
struct InUse {
    home: TileCoord,
    cells: Arc<[u32]>,
    slots: Arc<[usize]>,
}

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    /// By the [home](TileBlock::home) that its block had.
    stored: Map<TileCoord, BlockIndex>,
    in_use: Map<TileCoord, InUse>,
    cells: Table<Option<Arc<Cell>>>,
    numbers: Numbers,
    /// By a tile's slot, then by polygon. Those that are in no cell are always searched.
    members: Table<Arc<[Option<Member>]>>,
    /// Known from when there is a tile.
    pub(crate) blocks: Option<Blocks>,
}

impl Overlay {
    #[inline]
    pub(crate) fn member(&self, polygon: PolyRef) -> Option<Member> {
        *self.members.get(polygon.slot() as u64)?.get(polygon.index())?
    }

    /// Whether a polygon's cell, if it is in one, has been as it is since this time.
    pub(crate) fn is_unchanged(&self, polygon: PolyRef, since: u64) -> bool {
        self.member(polygon).and_then(|it| self.cell(it.cell)).is_none_or(|it| it.changed <= since)
    }

    #[inline]
    pub(crate) fn cell(&self, number: u32) -> Option<&Cell> {
        self.cells.get(number.into())?.as_deref()
    }

    /// Call it when the tiles in these columns have been joined anew.
    pub(crate) fn follow(&mut self, mesh: &NavMesh, columns: impl Iterator<Item = [i32; 2]>) {
        self.blocks = self.blocks.or_else(|| Blocks::of(mesh));
        let Some(blocks) = self.blocks else { return };
        let keys = sorted_set(columns.map(|column| blocks.block_of(column)).collect());
        // All first, since a tile's slot may have gone to another block.
        keys.iter().for_each(|&key| self.release(key));
        for key in keys {
            if blocks.columns(key, 0).any(|it| self.stored.get(&it).is_some()) {
                self.bind(key, &TileBlock::new(mesh, blocks, key));
            }
        }
    }

    fn release(&mut self, key: TileCoord) {
        let Some(old) = self.in_use.remove(&key) else { return };
        for &number in old.cells.iter().rev() {
            *self.cells.get_mut(number.into()) = None;
            self.numbers.give_back(number);
        }
        old.slots.iter().for_each(|&slot| *self.members.get_mut(slot as u64) = Arc::default());
    }

    /// Puts a block's cells in use, if it has an index that fits it.
    fn bind(&mut self, key: TileCoord, block: &TileBlock<'_>) {
        let Some(home) = block.home() else { return };
        let Some(index) = self.stored.get(&home).filter(|it| it.digest == block.digest()) else {
            return;
        };
        let mut members = vec![None; block.polygons.len()];
        let mut numbers = Vec::new();
        for stored in index.cells.iter() {
            let Some(cell) = Cell::bind(block, stored) else { continue };
            let number = self.numbers.take();
            let mut first = 0;
            for at in stored.polygons.iter().map(|&at| at as usize) {
                members[at] = Some(Member { cell: number, first_transition: first as u8 });
                first += cell.transitions_from(first, block.polygons[at].id).count();
            }
            *self.cells.get_mut(number.into()) = Some(Arc::new(cell));
            numbers.push(number);
        }
        for (slot, range) in &block.tiles {
            *self.members.get_mut(*slot as u64) = members[range.clone()].into();
        }
        let slots = block.tiles.iter().map(|tile| tile.0).collect();
        self.in_use.insert(key, InUse { home, cells: numbers.into(), slots });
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
