//! A cost that the rest of a route cannot be below.

use glam::{Vec2, Vec3Swizzles};

use super::approach::Approach;
use super::funnel::Funnel;
use crate::mesh::Holder;
use crate::path::trip::GOALS_TOLD_APART;
use crate::{Filter, Location, NavMesh, PolyRef, Polygon};

/// Points count from the search's start.
#[derive(Clone, Default)]
pub(super) struct Estimate {
    /// The least that a unit of ground costs.
    pub(super) unit_cost: f32,
    goals: Vec<Vec2>,
    around_goals: [Vec2; 2],
    pub(super) approach: Approach,
    /// Of the links that cost less than any ground: the box round their entrances, and the least
    /// that is left to pay after one.
    cheap_links: Option<([Vec2; 2], f32)>,
}

const NOWHERE: [Vec2; 2] = [Vec2::INFINITY, Vec2::NEG_INFINITY];

fn including([low, high]: [Vec2; 2], point: Vec2) -> [Vec2; 2] {
    [low.min(point), high.max(point)]
}

#[inline]
fn distance([low, high]: [Vec2; 2], point: Vec2) -> f32 {
    (low - point).max(point - high).max(Vec2::ZERO).length()
}

impl Estimate {
    pub(super) fn aim(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        origin: Vec2,
        goals: impl Iterator<Item = Location>,
    ) {
        self.approach.clear();
        self.goals.clear();
        self.goals.extend(goals.map(|goal| goal.point.xz() - origin));
        self.around_goals = self.goals.iter().copied().fold(NOWHERE, including);
        let least = |areas| {
            mesh.census
                .areas(areas)
                .map(|it| filter.least_unit_cost(it).max(0.0))
                .fold(f32::MAX, f32::min)
        };
        self.unit_cost = least(Holder::Ground);
        self.cheap_links = None;
        if least(Holder::Link) >= self.unit_cost {
            return;
        }
        let is_cheap =
            |link: &Polygon<'_>| filter.passes(*link) && link.unit_cost(filter) < self.unit_cost;
        let mut entrances = NOWHERE;
        let mut rest = f32::INFINITY;
        for link in mesh.link_polygons().filter(is_cheap) {
            let Some(ends) = link.link_ends() else { continue };
            let [start, end] = ends.map(|end| end.point.xz() - origin);
            let ways = 1 + usize::from(link.is_two_way_link());
            for [from, to] in [[start, end], [end, start]].into_iter().take(ways) {
                entrances = including(entrances, from);
                let crossing = link.unit_cost(filter).max(0.0) * from.distance(to);
                rest = rest.min(crossing + self.unit_cost * self.distance_to_goal(to));
            }
        }
        self.cheap_links = rest.is_finite().then_some((entrances, rest));
    }

    pub(super) fn has_costs_of(&self, other: &Self) -> bool {
        (self.unit_cost, self.cheap_links) == (other.unit_cost, other.cheap_links)
    }

    #[inline]
    pub(super) fn distance_to_goal(&self, point: Vec2) -> f32 {
        if let [goal] = self.goals[..] {
            return goal.distance(point);
        }
        if self.goals.len() > GOALS_TOLD_APART {
            return distance(self.around_goals, point);
        }
        self.goals.iter().map(|goal| goal.distance(point)).fold(f32::MAX, f32::min)
    }

    /// The least cost of the way on from a point of a polygon.
    #[inline(always)]
    pub(super) fn cost_from(&self, point: Vec2, polygon: PolyRef) -> f32 {
        let by_link = self.cheap_links.map_or(f32::MAX, |(entrances, rest)| {
            rest + self.unit_cost * distance(entrances, point)
        });
        let length = if self.approach.is_known() {
            self.approach.length_from(point, polygon)
        } else {
            self.distance_to_goal(point)
        };
        by_link.min(self.unit_cost * length)
    }

    /// For the way on from a funnel's apex through its portal into a polygon: the least length, and
    /// the least cost.
    #[inline(always)]
    pub(super) fn through(&self, funnel: &Funnel, polygon: PolyRef) -> (f32, f32) {
        let length = match self.goals.len() {
            _ if self.approach.is_known() => self.approach.length_through(funnel, polygon),
            1 => funnel.length_by_portal(self.goals[0]),
            ..=GOALS_TOLD_APART => self
                .goals
                .iter()
                .map(|&goal| funnel.length_by_portal(goal))
                .fold(f32::MAX, f32::min),
            _ => distance(self.around_goals, funnel.apex).max(funnel.length_to_portal()),
        };
        let by_link = self.cheap_links.map_or(f32::MAX, |(entrances, rest)| {
            rest + self.unit_cost * distance(entrances, funnel.apex).max(funnel.length_to_portal())
        });
        (length, by_link.min(self.unit_cost * length))
    }
}
