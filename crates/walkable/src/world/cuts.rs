//! A tile as it is used is the tile as it was baked, cut by the obstacles and the flags over it.
//!
//! Nothing else goes into it. So the order of changes plays no part, and taking the last one away
//! gives back the very tile that was baked.

use super::World;
use crate::Result;
use crate::detour::Tile;
use crate::places::{Bounds, Place};
use crate::scene::Scene;
use crate::scene::placed::Placed;
use crate::scene::rule::{FlagRule, meet};

/// What an agent has in one place.
pub(crate) struct Cut {
    pub(crate) place: Place,
    /// What the tiles were cut from, if any obstacle or flags are there.
    pub(crate) uncut: Option<Vec<Tile>>,
    pub(crate) tiles: Vec<Tile>,
}

impl World {
    /// Whether any obstacle or flags are over a place, or near it.
    pub(crate) fn has_cuts(&self, place: Place) -> bool {
        !(self.scene.obstacles.at(place).is_empty() && self.rules.at(place).is_empty())
    }

    /// An agent's tiles in a place, loaded or not, without its obstacles and flags.
    pub(crate) fn uncut_tiles(&self, agent: usize, place: Place) -> Result<Vec<Tile>> {
        if let Some(tiles) = self.stored_uncut(agent, place)? {
            return Ok(tiles);
        }
        // Files of versions 1 and 2 hold only the tiles as they are used, and so does a change by hand.
        let (plan, own) = (&self.scene.plan, &self.agents[agent]);
        if !self.scene.obstacles.at(place).is_empty() {
            own.require_unedited(place)?;
            if plan.can_bake_again() && !plan.is_exact() {
                return Ok(Vec::from_iter(self.scene.bake_again(agent, place)?));
            }
        }
        let mut tiles = self.tiles_at(agent, place)?;
        for (_, rule) in self.rules.at(place) {
            let usual = plan.settings.area_flags(rule.area);
            let reach = rule.reach(plan, own.size);
            let as_baked = |bounds, area, flags| {
                if (area, flags) == (rule.area, rule.flags) && meet(bounds, reach) {
                    usual
                } else {
                    flags
                }
            };
            tiles.iter_mut().for_each(|tile| *tile = tile.with_flags(as_baked));
        }
        Ok(tiles)
    }

    /// Cuts an agent's tiles with the obstacles of a scene, and with this world's flags.
    pub(crate) fn cut(
        &self,
        scene: &Scene,
        agent: usize,
        place: Place,
        uncut: Vec<Tile>,
    ) -> Result<Cut> {
        let (obstacles, rules) = (scene.obstacles.at(place), self.rules.at(place));
        if uncut.is_empty() || (obstacles.is_empty() && rules.is_empty()) {
            return Ok(Cut { place, uncut: None, tiles: uncut });
        }
        let (plan, size) = (&*scene.plan, self.agents[agent].size);
        let (cutting, whole): (Vec<&FlagRule>, Vec<_>) =
            rules.into_iter().map(|it| it.1).partition(|it| it.cuts());
        let flags_of = |bounds: Bounds, area: u8, flags: u16| {
            let last =
                whole.iter().rfind(|it| it.area == area && meet(bounds, it.reach(plan, size)));
            last.map_or(flags, |rule| rule.flags)
        };
        let stamps_of = |door: Option<bool>| {
            let is_wanted = move |it: &&Placed| it.obstacle.door().map(|it| it.is_open()) == door;
            let stamp = |it: &Placed| {
                it.stamp(plan, size, |area, flags| flags_of(it.volume.bounds(), area, flags))
            };
            obstacles.iter().map(|it| it.1).filter(is_wanted).map(stamp)
        };
        // Flags go over areas, and doors over both: the open ones, and then the shut ones.
        let mut stamps = Vec::from_iter(stamps_of(None));
        for rule in cutting {
            stamps.push(rule.stamp(plan, size)?);
        }
        stamps.extend(stamps_of(Some(true)).chain(stamps_of(Some(false))));

        let mut tiles = Vec::new();
        for tile in &uncut {
            let flagged = if whole.is_empty() { tile.clone() } else { tile.with_flags(flags_of) };
            tiles.extend(flagged.cut(&stamps)?);
        }
        Ok(Cut { place, uncut: Some(uncut), tiles })
    }

    /// Puts an agent's tiles in their places, whether those are loaded or not.
    pub(crate) fn put(&mut self, agent: usize, cuts: Vec<Cut>) -> Result<()> {
        self.agents[agent].note_edits();
        let [mut leaving, mut coming] = [Vec::new(), Vec::new()];
        for Cut { place, uncut, tiles } in cuts {
            self.set_uncut(agent, place, uncut);
            if self.unloaded.get(&place).is_some() {
                self.store_tiles(agent, place, tiles);
                continue;
            }
            let own = &mut self.agents[agent];
            let is_gone = |old: &Tile| tiles.iter().all(|tile| tile.coord() != old.coord());
            leaving.extend(own.tiles_at(place).into_iter().filter(is_gone));
            // A tile that keeps its shape stays, and with it the references into it.
            coming.extend(tiles.into_iter().filter(|tile| !own.mesh.resurface(tile)));
        }
        Ok(self.agents[agent].mesh.update_tiles(leaving.iter().map(Tile::coord), coming)?)
    }
}
