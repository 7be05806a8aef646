//! Routes that were found for one agent, for others with the same goal to join.

use crate::store::Rename;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

use glam::Vec3;
use walkable_detour::{Location, NavMesh};

use crate::{Agent, AgentSettings, Corridor};

/// How many routes are kept.
const MOST_ROUTES: usize = 32;
/// An agent joins a route that passes within this share of its distance from the goal.
const JOIN_WITHIN: f32 = 0.15;

#[derive(Clone, Serialize, Deserialize)]
struct Route {
    navmesh: usize,
    /// For its filter.
    settings: AgentSettings,
    corridor: Corridor,
}

/// Newest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SharedRoutes(VecDeque<Route>);

/// Where an agent can join a route.
pub(super) struct Junction<'a> {
    pub(super) at: Location,
    /// The longest walk there that is worth it.
    pub(super) within: f32,
    pub(super) route: &'a Corridor,
    /// Of the polygon that it is on.
    pub(super) index: usize,
}

impl SharedRoutes {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0.iter().all(|route| !route.corridor.polygons().is_empty())
    }

    /// One that was found with a filter that cannot be stored must not serve others.
    pub(super) fn to_store(&self) -> Self {
        Self(
            self.0
                .iter()
                .filter(|it| it.settings.filter().as_standard().is_some())
                .cloned()
                .collect(),
        )
    }

    pub(super) fn rename(&mut self, rename: &mut Rename<'_>) {
        self.0.iter_mut().for_each(|route| route.corridor.rename(route.navmesh, rename));
    }

    /// Keeps a complete route of an agent's.
    pub(super) fn add(&mut self, agent: &Agent, corridor: &Corridor) {
        if agent.barred().is_empty() {
            self.0.truncate(MOST_ROUTES - 1);
            self.0.push_front(Route {
                navmesh: agent.navmesh(),
                settings: agent.settings().clone(),
                corridor: corridor.clone(),
            });
        }
    }

    /// The nearest place on a route that would serve the agent, if one is near enough.
    pub(super) fn junction(
        &self,
        mesh: &NavMesh,
        agent: &Agent,
        goal: Location,
    ) -> Option<Junction<'_>> {
        let serves = |route: &&Route| {
            route.corridor.end().polygon() == goal.polygon()
                && route.navmesh == agent.navmesh()
                && route.settings.shares_filter_with(agent.settings())
                && agent.barred().is_empty()
        };
        let start = Vec3::from(agent.corridor().start().point());
        let within = JOIN_WITHIN * start.distance(goal.point().into());
        let junctions =
            self.0.iter().filter(serves).flat_map(|Route { corridor: route, .. }| {
                route.polygons().iter().enumerate().filter_map(move |(index, &id)| {
                    let polygon = mesh.polygon(id).ok().filter(|polygon| !polygon.is_link())?;
                    Some(Junction { at: polygon.closest_point(start), within, route, index })
                })
            });
        let distance = |junction: &Junction<'_>| start.distance(junction.at.point().into());
        junctions
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|it| distance(it) <= within)
    }
}
