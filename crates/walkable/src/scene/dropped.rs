//! The islands that `min-island` and `keep-reachable` have dropped.
//!
//! They depend on the whole level, and a tile is baked again by itself. So they are remembered, and
//! left out of it again, until geometry is put on or beside one.

use glam::Vec3;

use super::Scene;
use crate::Result;
use crate::detour::Tile;
use crate::detour::collections::Sort;
use crate::places::{Bounds, Place, PlaceRange, bounds_of, overlap, union};
use crate::wire::{Wire, put, put_each, take, take_each};

#[derive(PartialEq)]
pub(crate) struct Dropped {
    pub(crate) agent: usize,
    /// The box around each piece that it had in a tile.
    pub(crate) parts: Vec<(Place, Bounds)>,
}

impl Scene {
    pub(crate) fn push_dropped(&mut self, island: Dropped) {
        let bounds = island.parts.iter().map(|part| part.1).reduce(union).unwrap_or_default();
        self.dropped.push(self.plan.layouts.tiling.touched(bounds), island);
    }

    /// Whether a place has lost ground.
    pub(crate) fn has_dropped(&self, place: Place) -> bool {
        self.dropped.at(place).iter().flat_map(|it| &it.1.parts).any(|part| part.0 == place)
    }

    /// A tile that has been baked again, less what stays dropped.
    pub(super) fn without_dropped(&self, agent: usize, tile: Tile) -> Result<Option<Tile>> {
        let islands = self.dropped.at(tile.coord()).into_iter().map(|it| it.1);
        let islands = islands.filter(|island| island.agent == agent && !self.is_built_on(island));
        let parts = islands.flat_map(|island| &island.parts).filter(|part| part.0 == tile.coord());
        let parts = Vec::from_iter(parts.map(|part| part.1));
        if parts.is_empty() {
            return Ok(Some(tile));
        }
        let settings = &self.plan.settings;
        let slack =
            2.0 * Vec3::new(settings.cell_size(), settings.cell_height(), settings.cell_size());
        let is_same = |a: Bounds, b: Bounds| {
            (0..2).all(|it| (Vec3::from(a[it]) - Vec3::from(b[it])).abs().cmple(slack).all())
        };
        Ok(tile.with_parts(|own| !parts.iter().any(|&part| is_same(own, part)))?)
    }

    /// The places of the islands in and near `places` that this scene and another do not both drop.
    pub(crate) fn regained_or_lost(&self, before: &Self, places: &[Place]) -> Vec<Place> {
        let mut islands = Vec::from_iter(places.iter().flat_map(|&place| before.dropped.at(place)));
        islands.order_by_key(|it| it.0);
        islands.dedup_by_key(|it| it.0);
        islands.retain(|&(key, it)| {
            self.dropped.get(key).is_none() || self.is_built_on(it) != before.is_built_on(it)
        });
        islands.iter().flat_map(|it| &it.1.parts).map(|part| part.0).collect()
    }

    /// Forgets the islands over a region whose level is replaced.
    pub(super) fn forget_dropped(&mut self, area: PlaceRange, region: Bounds) {
        let meets = |it: &Dropped| {
            it.parts.iter().any(|part| overlap(part.1, region, self.reach_of(it.agent)[0]))
        };
        let keys = Vec::from_iter(
            self.dropped.within(area).into_iter().filter(|it| meets(it.1)).map(|it| it.0),
        );
        for key in keys {
            self.dropped.remove(key);
        }
    }

    /// How far from its navmesh geometry bears on an agent: sideways, and up and down.
    fn reach_of(&self, agent: usize) -> [f32; 2] {
        let settings = &self.plan.settings;
        let agent = settings.agents().nth(agent).map(|it| it.1).unwrap_or_default();
        [
            agent.agent_radius() + 3.0 * agent.cell_size(),
            agent.agent_height().max(agent.agent_climb()),
        ]
    }

    fn is_built_on(&self, island: &Dropped) -> bool {
        let [sideways, vertical] = self.reach_of(island.agent);
        island.parts.iter().any(|&(place, part)| {
            let added = self.added.get(&place).into_iter().flat_map(|added| added.triangles(place));
            added.map(|triangle| bounds_of(triangle.corners)).any(|own| {
                overlap(own, part, sideways)
                    && own[0][1] <= part[1][1] + vertical
                    && own[1][1] >= part[0][1] - vertical
            })
        })
    }
}

impl Wire for Dropped {
    fn put(&self, output: &mut Vec<u8>) {
        (self.agent as u32).put(output);
        put_each(
            &self.parts,
            output,
            |(place, bounds), output| put!(output: [place.x(), place.z()], bounds),
        );
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let part = |input: &mut &[u8]| {
            let [x, z] = take(input)?;
            Ok((Place::new(x, z), take(input)?))
        };
        Ok(Self { agent: take::<u32>(input)? as usize, parts: take_each(input, part)? })
    }
}
