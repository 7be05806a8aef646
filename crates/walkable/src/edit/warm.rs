//! The open ground of the tiles that were rebuilt last.
//!
//! An obstacle that moves, or comes and goes, rebuilds the same few tiles again and again.
//! Unpacking, filtering and compacting them is a third of that work, and no obstacle affects it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::recast::{CompactHeightfield, Grid};

/// The columns kept, over all tiles: a few megabytes.
const MOST_COLUMNS: u64 = 1 << 17;

/// A tile's ground before erosion, and the packed voxels that it was made from.
#[derive(Clone)]
pub(super) struct WarmTile {
    pub(super) packed: Arc<[u8]>,
    pub(super) ground: Arc<CompactHeightfield>,
}

/// The latest first.
#[derive(Default)]
pub(super) struct WarmTiles(VecDeque<WarmTile>);

impl WarmTiles {
    /// How many tiles like this one can be kept.
    pub(super) fn room_for(grid: &Grid) -> usize {
        let [width, depth] = grid.cells().map(u64::from);
        (MOST_COLUMNS / (width * depth)) as usize
    }

    pub(super) fn get(&self, packed: &Arc<[u8]>, grid: &Grid) -> Option<WarmTile> {
        let is_same =
            |tile: &&WarmTile| Arc::ptr_eq(&tile.packed, packed) && tile.ground.grid() == grid;
        self.0.iter().find(is_same).cloned()
    }

    pub(super) fn keep(&mut self, tile: WarmTile) {
        self.0.retain(|other| !Arc::ptr_eq(&other.ground, &tile.ground));
        let room = Self::room_for(tile.ground.grid());
        self.0.push_front(tile);
        self.0.truncate(room);
    }
}
