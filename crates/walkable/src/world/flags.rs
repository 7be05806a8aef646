//! Keeps the rules by which flags are set, and no more of them than make a difference.

use std::cell::Cell;

use super::World;
use crate::Result;
use crate::places::{Bounds, PlaceRange, union};
use crate::scene::rule::{FlagRule, meet};

/// The ground that a rule applies to, before any rule has.
struct Met {
    /// The box around what it may change.
    extent: Bounds,
    /// The flags that all of that has, if there is any and they are the same.
    flags: Option<u16>,
    is_empty: bool,
}

impl World {
    /// Whether a rule would apply to any ground, or take the place of another.
    pub(crate) fn meets_anything(&self, rule: &FlagRule) -> Result<bool> {
        Ok(self.rules_near(rule).any(|(_, other)| rule.covers(&other))
            || !self.met_by(rule)?.is_empty)
    }

    /// Applies a rule to every agent's ground, loaded or not. After an error the world is half changed.
    pub(crate) fn set_flags(&mut self, rule: FlagRule) -> Result<()> {
        self.agents.iter_mut().for_each(super::AgentMesh::note_edits);
        let before = self.clone();
        let mut places = before.places_in(self.places_of(&rule));
        let near = Vec::from_iter(self.rules_near(&rule));
        let (hidden, mut others): (Vec<_>, Vec<_>) =
            near.into_iter().partition(|it| rule.covers(&it.1));
        hidden.iter().for_each(|&(key, _)| self.rules.remove(key));

        // A door that is shut again as its file had it is no change, unless later rules have to give way.
        let same = self
            .origin
            .rules
            .within(self.places_of(&rule))
            .into_iter()
            .find(|it| *it.1 == rule)
            .map(|it| it.0);
        let same =
            same.filter(|&key| others.iter().all(|it| it.0 < key || it.1.flags == rule.flags));
        let key = same.unwrap_or(self.rules.next_key().max(self.origin.rules.next_key()));
        self.rules.insert(key, self.places_of(&rule), rule);

        // Those that only set back what a hidden one had set can go too.
        let was_near = |other: &FlagRule| {
            hidden.iter().any(|it| meet(self.surroundings(&it.1), self.surroundings(other)))
        };
        others.retain(|it| was_near(&it.1));
        for (key, other) in others.into_iter().chain([(key, rule)]) {
            if self.changes_nothing(&before.met_by(&other)?, key, &other) {
                self.rules.remove(key);
                places.extend(before.places_in(self.places_of(&other)));
            }
        }
        for agent in 0..self.agents.len() {
            let cut =
                |&place| self.cut(&self.scene, agent, place, before.uncut_tiles(agent, place)?);
            self.put(agent, places.iter().map(cut).collect::<Result<_>>()?)?;
        }
        Ok(())
    }

    /// The rules that lead from the origin's to this world's.
    pub(crate) fn new_rules(&self) -> Vec<FlagRule> {
        let origin = &self.origin.rules;
        let is_set_back = |rule: &&FlagRule| !self.rules_near(rule).any(|it| it.1.covers(rule));
        let set_back = origin.iter().map(|it| it.1).filter(is_set_back).map(|rule| {
            let flags = self.met_by(rule).ok().and_then(|met| met.flags);
            FlagRule { flags: flags.unwrap_or(self.settings().area_flags(rule.area)), ..*rule }
        });
        // One that has been set again has a later key, which matters only beside one that differs.
        let is_old = |key: u64, rule: &FlagRule| {
            origin.get(key) == Some(rule)
                || (origin.within(self.places_of(rule)).iter().any(|it| it.1 == rule)
                    && self.rules_near(rule).all(|it| it.0 >= key || it.1.flags == rule.flags))
        };
        let new = self.rules.iter().filter(|&(key, rule)| !is_old(key, rule));
        set_back.chain(new.map(|it| *it.1)).collect()
    }

    fn places_of(&self, rule: &FlagRule) -> PlaceRange {
        self.scene.plan.cut_places(rule.bounds)
    }

    /// Those for the same area, the oldest first.
    fn rules_near(&self, rule: &FlagRule) -> impl Iterator<Item = (u64, FlagRule)> {
        let near = self.rules.within(self.places_of(rule)).into_iter();
        near.filter(|it| it.1.area == rule.area).map(|(key, &other)| (key, other))
    }

    /// The box in which it looks for any agent's ground.
    fn surroundings(&self, rule: &FlagRule) -> Bounds {
        self.agents.iter().map(|it| rule.reach(&self.scene.plan, it.size)).fold(rule.bounds, union)
    }

    /// Whether a rule gives ground the flags that it is baked with, and no earlier one has given it others.
    fn changes_nothing(&self, met: &Met, key: u64, rule: &FlagRule) -> bool {
        let plan = &self.scene.plan;
        let is_usual = plan.settings.area_flags(rule.area) == rule.flags;
        // Ground that is baked later has the usual flags.
        let is_as_baked = if met.is_empty {
            is_usual
        } else {
            met.flags == Some(rule.flags) && (is_usual || plan.layouts.bounds().is_none())
        };
        let differs = |(earlier, other): (u64, FlagRule)| {
            earlier < key
                && other.flags != rule.flags
                && meet(self.surroundings(&other), met.extent)
        };
        is_as_baked && !self.rules_near(rule).any(differs)
    }

    fn met_by(&self, rule: &FlagRule) -> Result<Met> {
        let (plan, area) = (&self.scene.plan, self.places_of(rule));
        let mut met = Met { extent: self.surroundings(rule), flags: None, is_empty: true };
        let reach = Cell::new(met.extent);
        let mut add = |bounds: Bounds, area: u8, flags: u16| {
            if area == rule.area && meet(bounds, reach.get()) {
                met.extent = if rule.cuts() { met.extent } else { union(met.extent, bounds) };
                met.flags = Some(flags).filter(|&it| met.is_empty || met.flags == Some(it));
                met.is_empty = false;
            }
        };
        for (_, placed) in self.scene.obstacles.within(area) {
            if let Some((area, flags)) =
                placed.obstacle.area().map(|it| plan.settings.surface_of(it))
            {
                add(placed.volume.bounds(), area, flags);
            }
        }
        for place in self.places_in(area) {
            for (agent, own) in self.agents.iter().enumerate() {
                reach.set(rule.reach(plan, own.size));
                let tiles = self.uncut_tiles(agent, place)?;
                tiles
                    .iter()
                    .flat_map(|tile| tile.boxes())
                    .for_each(|(bounds, area, flags)| add(bounds, area, flags));
            }
        }
        Ok(met)
    }
}
