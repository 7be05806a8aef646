//! Applies flags that are set by place.

use super::World;
use crate::Result;
use crate::detour::NavMesh;
use crate::places::Place;
use crate::scene::listed::Listed;
use crate::scene::rule::FlagRule;

impl World {
    /// Applies a rule to every agent's ground, loaded or not, and keeps it in place of any for the
    /// same box and area. Returns whether it met a polygon or took such a place.
    pub(crate) fn set_flags(&mut self, rule: FlagRule) -> Result<bool> {
        let area = self.scene.plan.layouts.tiling.touched(rule.bounds);
        let margin = self.settings().cell_size();
        let apply = |mesh: &mut NavMesh| -> Result<bool> {
            let met = rule.polygons(mesh, margin)?;
            met.iter().try_for_each(|&polygon| mesh.set_flags(polygon, rule.flags))?;
            Ok(!met.is_empty())
        };
        let mut is_known = false;
        for agent in 0..self.agents.len() {
            self.agents[agent].note_edits();
            is_known |= apply(&mut self.agents[agent].mesh)?;
            for place in area.places_in(&self.unloaded) {
                let tiles = self.tiles_at(agent, place)?;
                let mut mesh = NavMesh::from_tiles(*self.agents[agent].mesh.grid(), tiles)?;
                is_known |= apply(&mut mesh)?;
                self.store_tiles(agent, place, &mesh);
            }
        }
        let near = self.rules.within(area);
        let latest = near.iter().rfind(|(_, other)| other.area == rule.area).map(|&(key, _)| key);
        let same = near.iter().find(|(_, other)| other.has_place_of(&rule)).map(|&(key, _)| key);
        match same {
            // Only the order of rules that can meet matters, so a door keeps its place among them.
            Some(key) if same == latest => self.rules.insert(key, area, rule),
            _ => {
                if let Some(key) = same {
                    self.rules.remove(key);
                }
                self.rules.push(area, rule);
            }
        }
        Ok(is_known || same.is_some())
    }
}

/// Gives a newly baked tile the flags that have been set there.
pub(super) fn apply_rules(
    rules: &Listed<FlagRule>,
    mesh: &mut NavMesh,
    place: Place,
) -> Result<()> {
    for (_, rule) in rules.at(place) {
        let met: Vec<_> =
            mesh.tile_polygons(place).filter(|it| rule.meets(it)).map(|it| it.id()).collect();
        met.into_iter().try_for_each(|polygon| mesh.set_flags(polygon, rule.flags))?;
    }
    Ok(())
}
