//! The portals that an agent has found held by one who will not move.

use glam::Vec2;
use walkable_detour::{Filter, NavMesh, PolyRef, Polygon, Step};

use super::Corridor;
use crate::AgentSettings;
use crate::plane::flat;

/// How far along a corridor one is looked for.
const PORTALS_AHEAD: usize = 6;
/// How many are remembered.
const MOST: usize = 16;
/// For how long after the last one, in the agent's time scale. A guard may have left by then.
const MEMORY: f32 = 300.0;
/// In radii: dearer than any detour, and still a way where there is none.
const TOLL: f32 = 1e5;

#[derive(Clone, Debug, Default)]
pub(crate) struct BarredPortals {
    /// Each as the polygon that it leaves, and the one that it enters.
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

    pub(crate) fn pass_time(&mut self, time: f32) {
        self.age += time;
        if self.age > MEMORY {
            self.portals.clear();
        }
    }

    /// Each, with what it costs an agent of this radius.
    pub(crate) fn tolls(&self, radius: f32) -> impl Iterator<Item = ([PolyRef; 2], f32)> {
        self.portals.iter().map(move |&portal| (portal, TOLL * radius))
    }

    /// An agent's filter with the tolls in its costs, so that no shortcut leads back through one.
    pub(crate) fn over<'a>(&'a self, settings: &'a AgentSettings) -> impl Filter + use<'a> {
        Tolled(self, settings)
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
            .filter(|(_, middle)| middle.distance(place) < middle.distance(blocker))
            .map(|(previous, middle)| ([previous, own], middle));
        let nearest = ahead
            .chain(behind)
            .min_by(|a, b| a.1.distance(blocker).total_cmp(&b.1.distance(blocker)));
        nearest.map(|(portal, _)| portal)
    }
}

struct Tolled<'a>(&'a BarredPortals, &'a AgentSettings);

impl Filter for Tolled<'_> {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        self.1.filter().passes(polygon)
    }

    fn cost(&self, step: &Step<'_>) -> f32 {
        let portal = step.next().map(|next| [step.polygon().id(), next]);
        let paid = self.0.tolls(self.1.radius()).filter(|it| Some(it.0) == portal);
        self.1.filter().cost(step) + paid.map(|(_, toll)| toll).sum::<f32>()
    }
}
