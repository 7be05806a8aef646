//! The open ground of the tiles that were rebuilt last.
//!
//! An obstacle that moves, or comes and goes, rebuilds the same few tiles again and again.
//! Unpacking, filtering and compacting them is a third of that work, and no obstacle affects it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Baked, Baker};
use crate::kept::places::Place;
use crate::recast::CompactHeightfield;
use crate::{Result, parallel};

/// The columns kept, over all tiles: a few megabytes.
const MOST_COLUMNS: u64 = 1 << 17;

/// An agent's number and a tile's place.
pub(crate) type AgentTile = (usize, Place);

/// The latest first.
#[derive(Default)]
pub(crate) struct Cache(VecDeque<(AgentTile, Arc<CompactHeightfield>)>);

/// How many tiles like this one can be kept.
fn room_for(ground: &CompactHeightfield) -> usize {
    let [width, depth] = ground.grid().cells().map(u64::from);
    (MOST_COLUMNS / (width * depth).max(1)) as usize
}

impl Cache {
    /// Call this before a rebuild, for the tiles whose voxels or geometry have changed.
    pub(crate) fn forget(&mut self, is_changed: impl Fn(&AgentTile) -> bool) {
        self.0.retain(|(tile, _)| !is_changed(tile));
    }

    /// Bakes tiles again from what is kept, in parallel.
    pub(crate) fn rebuild(&mut self, baker: Baker<'_>, tiles: &[AgentTile]) -> Result<Vec<Baked>> {
        let bake = |&(number, tile @ (agent, place)): &(usize, AgentTile)| {
            let ground = match self.0.iter().find(|(known, _)| *known == tile) {
                Some((_, ground)) => Some(ground.clone()),
                None => baker.kept_ground(agent, place)?.map(Arc::new),
            };
            let Some(ground) = ground else { return Ok((Baked::default(), None)) };
            let kept = (number < room_for(&ground)).then(|| (tile, ground.clone()));
            Ok((baker.finish(Arc::unwrap_or_clone(ground), place)?, kept))
        };
        let jobs: Vec<_> = tiles.iter().copied().enumerate().collect();
        let (baked, kept): (_, Vec<_>) = parallel::try_map(&jobs, bake)?.into_iter().unzip();
        for (tile, ground) in kept.into_iter().flatten() {
            self.forget(|other| *other == tile);
            let room = room_for(&ground);
            self.0.push_front((tile, ground));
            self.0.truncate(room);
        }
        Ok(baked)
    }
}
