//! What an editor remembers from one rebuild to the next.

use std::collections::BTreeMap;

use crate::detour::Tile;
use crate::places::Place;
use crate::scene::Scene;
use crate::{Result, parallel};

/// An agent's number and a tile's place.
pub(crate) type AgentTile = (usize, Place);

/// For tiles that have obstacles, what they were before the first came. Most obstacles go again,
/// and then their tiles need no bake.
#[derive(Default)]
pub(crate) struct Unobstructed(BTreeMap<AgentTile, Option<Tile>>);

impl Unobstructed {
    pub(crate) fn remember(&mut self, place: AgentTile, tile: Option<Tile>) {
        self.0.insert(place, tile);
    }

    pub(crate) fn forget(&mut self, place: AgentTile) {
        self.0.remove(&place);
    }

    /// Bakes tiles again from what is kept, in parallel, but for those that are as they once were.
    pub(crate) fn rebuild(
        &mut self,
        scene: &Scene,
        tiles: &[AgentTile],
    ) -> Result<Vec<Option<Tile>>> {
        let recall = |&tile: &AgentTile| {
            let is_clear = scene.obstacles.at(tile.1).is_empty();
            (tile, is_clear.then(|| self.0.remove(&tile)).flatten())
        };
        let jobs: Vec<_> = tiles.iter().map(recall).collect();
        parallel::try_map(&jobs, |&((agent, place), ref known)| match known {
            Some(tile) => Ok(tile.clone()),
            None => scene.bake_again(agent, place),
        })
    }
}
