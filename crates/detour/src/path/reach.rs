//! Where a route ends if it cannot end at its goal.

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::geometry::Bounds;
use crate::path::reachable::{Direction, steps};
use crate::path::trip::Tolls;
use crate::{Filter, Location, NavMesh, PolyRef, Polygon};

/// Sets of polygons, which keep their memory.
#[derive(Clone, Default)]
pub(super) struct Reach {
    /// What the last flood reached, in order and as a set.
    flooded: Vec<PolyRef>,
    is_flooded: FxHashSet<PolyRef>,
    /// What the start is known not to lead to.
    cut_off: FxHashSet<PolyRef>,
}

fn keep_nearer(best: &mut Location, polygon: Polygon<'_>, goal: Vec3) {
    let own = polygon.closest_point(goal);
    if own.point.distance_squared(goal) < best.point.distance_squared(goal) {
        *best = own;
    }
}

impl Reach {
    pub(super) fn clear(&mut self) {
        self.cut_off.clear();
    }

    /// Finds what the seeds lead to, or what leads to them. `false` if that is over `most` polygons.
    pub(super) fn flood(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        tolls: &Tolls,
        seeds: &[(Location, u32)],
        direction: Direction,
        most: usize,
    ) -> bool {
        self.flooded.clear();
        self.is_flooded.clear();
        self.flooded.extend(
            seeds.iter().map(|seed| seed.0.polygon).filter(|&it| self.is_flooded.insert(it)),
        );
        let mut next = 0;
        while let Some(polygon) = self.flooded.get(next).and_then(|&id| mesh.find(id)) {
            next += 1;
            if next > most {
                return false;
            }
            let portal = |other: PolyRef| match direction {
                Direction::Forward => [polygon.id, other],
                Direction::Backward => [other, polygon.id],
            };
            let others =
                steps(polygon, direction, filter).filter(|it| !tolls.refuses(portal(it.id)));
            self.flooded
                .extend(others.map(|other| other.id).filter(|&it| self.is_flooded.insert(it)));
        }
        true
    }

    /// After a flood backwards from the goals: notes all of it as cut off, unless it holds the start.
    pub(super) fn cut_off_unless(&mut self, start: PolyRef) -> bool {
        let is_cut_off = !self.is_flooded.contains(&start);
        self.cut_off.extend(self.flooded.iter().filter(|_| is_cut_off));
        is_cut_off
    }

    /// After a flood from the start.
    pub(super) fn nearest_flooded(&self, mesh: &NavMesh, start: Location, goal: Vec3) -> Location {
        let mut best = start;
        self.flooded
            .iter()
            .filter_map(|&id| mesh.find(id))
            .for_each(|it| keep_nearer(&mut best, it, goal));
        best
    }

    /// The place nearest to the goal that is not known to be out of reach, from ever larger boxes.
    pub(super) fn nearest_possible(
        &self,
        first: Polygon<'_>,
        filter: &(impl Filter + ?Sized),
        goal: Vec3,
    ) -> Location {
        let mesh = first.mesh;
        let mut best = first.closest_point(goal);
        let mut reach = (best.point.distance(goal) / 256.0).max(f32::MIN_POSITIVE);
        loop {
            mesh.for_each_overlapping(&Bounds::around(goal, Vec3::splat(reach)), |polygon| {
                if filter.passes(polygon)
                    && !self.cut_off.contains(&polygon.id)
                    && mesh.connects(first, polygon)
                {
                    keep_nearer(&mut best, polygon, goal);
                }
            });
            let distance = best.point.distance(goal);
            if distance <= reach {
                return best;
            }
            reach = distance.min(2.0 * reach);
        }
    }
}
