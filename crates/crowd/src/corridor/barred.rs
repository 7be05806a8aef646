//! The portals that an agent has found held by one who will not move.

use crate::store::{Rename, foreign};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use walkable_detour::{NavMesh, PolyRef};

use super::Corridor;
use crate::plane::flat;

/// How far along a corridor one is looked for.
const PORTALS_AHEAD: usize = 6;
/// How many are remembered.
const MOST: usize = 16;
/// For how long after the last one, in the agent's time scale. A guard may have left by then.
const MEMORY: f32 = 300.0;
const LONGEST_RETREAT: f32 = 15.0;
/// In radii: dearer than any detour, and still a way where there is none.
const TOLL: f32 = 1e5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BarredPortals {
    /// Each as the polygon that it leaves, and the one that it enters.
    #[serde(with = "foreign")]
    portals: Vec<[PolyRef; 2]>,
    age: f32,
    /// Whether the agent is stepping back through the last, to search from there.
    pub(crate) is_retreating: bool,
}

impl BarredPortals {
    pub(crate) fn is_empty(&self) -> bool {
        self.portals.is_empty()
    }

    /// Whether there is room for another, and the way round the last has been tried this long.
    pub(crate) fn may_grow(&self, trial: f32) -> bool {
        self.is_empty() || (self.age > trial && self.portals.len() < MOST)
    }

    /// One that is added again costs more.
    pub(crate) fn add(&mut self, portal: [PolyRef; 2]) {
        self.portals.push(portal);
        self.age = 0.0;
    }

    /// Returns whether a step back has taken too long, and is given up.
    pub(crate) fn pass_time(&mut self, time: f32) -> bool {
        self.age += time;
        if self.age > MEMORY {
            self.portals.clear();
        }
        self.age > LONGEST_RETREAT && std::mem::take(&mut self.is_retreating)
    }

    pub(crate) fn rename(&mut self, navmesh: usize, rename: &mut Rename<'_>) {
        self.portals.iter_mut().flatten().for_each(|polygon| rename.polygon(navmesh, polygon));
    }

    pub(crate) fn are_on(&self, corridor: &Corridor) -> bool {
        !self.is_empty()
            && corridor.polygons.windows(2).any(|pair| self.portals.iter().any(|it| it == pair))
    }

    /// Each, with what it costs an agent of this radius.
    pub(crate) fn tolls(&self, radius: f32) -> impl Iterator<Item = ([PolyRef; 2], f32)> {
        self.portals.iter().map(move |&portal| (portal, TOLL * radius))
    }
}

impl Corridor {
    /// The portal that an agent at `blocker` holds: of the next few and of those behind the walker,
    /// the one whose middle is nearest to it. Portals are narrowest where the way is.
    pub(crate) fn portal_at(&self, mesh: &NavMesh, blocker: Vec2) -> Option<[PolyRef; 2]> {
        let place = flat(self.start.point());
        let portals_of = |id: PolyRef| {
            let edges = mesh.polygon(id).into_iter().flat_map(|polygon| polygon.edges());
            edges.filter_map(|edge| {
                Some((edge.neighbor?.id(), flat(edge.start).midpoint(flat(edge.end))))
            })
        };
        let ahead = self.polygons.windows(2).take(PORTALS_AHEAD).filter_map(|pair| {
            let (_, middle) = portals_of(pair[0]).find(|&(next, _)| next == pair[1])?;
            Some(([pair[0], pair[1]], middle))
        });
        let own = self.start.polygon();
        let behind = portals_of(own)
            .filter(|(other, _)| self.polygons.get(1) != Some(other))
            .filter(|(_, middle)| middle.distance(place) < middle.distance(blocker))
            .map(|(previous, middle)| ([previous, own], middle));
        let nearest = ahead
            .chain(behind)
            .min_by(|a, b| a.1.distance(blocker).total_cmp(&b.1.distance(blocker)));
        nearest.map(|(portal, _)| portal)
    }
}
