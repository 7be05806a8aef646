//! Detour's A* over the midpoints of portals.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec3};

use super::Path;
use super::trip::{Goals, Outcome, Trip, gap, nearest};
use crate::geometry::flat;
use crate::search::{Node, Nodes};
use crate::{Filter, Location, NavMesh, PolyRef, Polygon, Result, Step};

/// Keeps the estimate just under the true cost.
const ESTIMATE_SCALE: f32 = 0.999;

#[derive(Clone, Default)]
pub(crate) struct AStar {
    pub(crate) nodes: Nodes,
    /// The goal's polygon, if this is a search that Detour has: one goal, and no toll.
    plain_goal: Option<PolyRef>,
    /// That goal, with a zero after it. The compiler may load four lanes at once, and whatever else
    /// lay there would often be a denormal number, which is slow to multiply.
    goal: [f32; 4],
    /// The node with the least estimate so far, and that estimate.
    nearest: (u32, f32),
    /// In any other search: the node from which a goal is cheapest so far, and that cost.
    arrival: Option<(u32, f32)>,
}

impl AStar {
    /// Returns whether it has arrived already.
    #[inline]
    pub(super) fn begin(&mut self, first: Polygon<'_>, start: Vec3, trip: &Trip) -> bool {
        let goals = trip.goals.all();
        let is_plain = goals.len() == 1 && trip.tolls.0.is_empty();
        let (goal, _) = goals[0];
        self.plain_goal = is_plain.then_some(goal.polygon);
        self.goal = [goal.point.x, goal.point.y, goal.point.z, 0.0];
        self.nodes.start(first, start);
        let estimate = if is_plain { start.distance(goal.point) * ESTIMATE_SCALE } else { 0.0 };
        self.nodes[0].estimate = estimate;
        self.nodes.open(0, estimate);
        self.nearest = (0, estimate);
        self.arrival = None;
        self.plain_goal == Some(first.id)
    }

    /// Makes the nodes fit a later navmesh, unless something that they have reached has changed.
    pub(super) fn carry_over(&mut self, mesh: &NavMesh, since: u64) -> bool {
        let holds = self.nodes.all().iter().all(|node| mesh.is_unchanged(node.polygon, since));
        if holds {
            self.nodes.renumber(mesh);
        }
        holds
    }

    /// Expands nodes until `budget` is used up.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        trip: &Trip,
        budget: &mut usize,
    ) -> Outcome {
        let Some(goal) = self.plain_goal else { return self.run_any(mesh, &filter, trip, budget) };
        while *budget > 0 {
            let Some(current) = self.nodes.pop() else { return Outcome::Exhausted };
            *budget -= 1;
            if self.nodes[current].polygon == goal {
                return Outcome::Arrived(current);
            }
            let Some(polygon) = mesh.find(self.nodes[current].polygon) else { continue };
            let to = Vec3::from_slice(&self.goal);
            self.expand(
                current,
                polygon,
                filter,
                |_| true,
                |next| {
                    if next.polygon == goal {
                        next.cost +=
                            last_step_cost(mesh, [polygon.id, goal], [next.position, to], filter);
                    } else {
                        next.estimate = next.position.distance(to) * ESTIMATE_SCALE;
                    }
                },
            );
        }
        Outcome::Paused
    }

    /// The same for any trip. A goal's polygon is expanded too, as a nearer goal may lie beyond it.
    fn run_any(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        trip: &Trip,
        budget: &mut usize,
    ) -> Outcome {
        while *budget > 0 {
            let popped = self.nodes.pop().map(|current| (current, self.nodes[current]));
            if let Some((last, cost)) = self.arrival
                && popped.is_none_or(|(_, node)| cost <= node.cost + node.estimate)
            {
                return Outcome::Arrived(last);
            }
            let Some((current, node)) = popped else { return Outcome::Exhausted };
            *budget -= 1;
            let Some(polygon) = mesh.find(node.polygon) else { continue };
            let previous = self.nodes.parent_of(&node).map(|parent| parent.polygon);
            for (goal, _) in trip.goals.in_polygon(polygon.id) {
                let cost = node.cost
                    + Step::new([node.position, goal.point], polygon, previous, None).cost(filter);
                if self.arrival.is_none_or(|(_, least)| cost < least) {
                    self.arrival = Some((current, cost));
                }
            }
            let is_open = |next| !trip.tolls.refuses([polygon.id, next]);
            self.expand(current, polygon, filter, is_open, |next| {
                next.cost += trip.tolls.at([polygon.id, next.polygon]).unwrap_or(0.0);
                next.estimate = trip.goals.distance(flat(next.position)) as f32 * ESTIMATE_SCALE;
            });
        }
        Outcome::Paused
    }

    /// `complete` adds the estimate to a node that has the cost of its step.
    #[inline(always)]
    fn expand(
        &mut self,
        current: u32,
        polygon: Polygon<'_>,
        filter: &(impl Filter + ?Sized),
        is_open: impl Fn(PolyRef) -> bool,
        complete: impl Fn(&mut Node),
    ) {
        let nodes = &mut self.nodes;
        let node = &nodes[current];
        let from = node.position;
        let spent = node.cost;
        let previous = nodes.parent_of(node).map(|parent| parent.polygon);
        let behind = previous.unwrap_or(polygon.id);
        for exit in
            polygon.exits().iter().filter(|exit| exit.polygon != behind && is_open(exit.polygon))
        {
            // The node as it would be if it were reached from here.
            let offer = |&Vec3 { x, y, z }: &Vec3| {
                // Copied whole, the position goes through memory, and reading it back stalls.
                let position = Vec3::new(x, y, z);
                let mut next = Node::new(exit.polygon, position);
                let step = Step::new([from, position], polygon, previous, Some(exit.polygon));
                next.cost = spent + step.cost(filter);
                next.parent = current;
                complete(&mut next);
                next
            };
            match nodes.find(exit.node) {
                Err(key) if polygon.find(exit.polygon).is_some_and(|next| filter.passes(next)) => {
                    let next = offer(&exit.midpoint);
                    let added = (nodes.add_open(key, next), next.estimate);
                    self.nearest =
                        select_unpredictable(added.1 < self.nearest.1, added, self.nearest);
                }
                Err(_) => {}
                // A polygon that has a node has passed the filter.
                Ok(known) => nodes.improve(known, offer(&nodes[known].position)),
            }
        }
    }

    /// Whether every route that it may yet find is too long. No node is dropped for that, since the
    /// route must be the one that it finds with no limit.
    pub(super) fn is_past_limit(&self, mesh: &NavMesh, trip: &Trip) -> bool {
        let start = flat(self.nodes[0].position);
        let Some(first) = mesh.find(self.nodes[0].polygon) else { return false };
        let is_joined = |goal: &(Location, u32)| {
            mesh.find(goal.0.polygon).is_some_and(|it| mesh.connects(first, it))
        };
        let mut open = self.nodes.all().iter().zip(0..).filter(|&(_, at)| self.nodes.is_open(at));
        let limit = f64::from(trip.options.max_length());
        let is_too_far = |polygon| least_length(start, polygon, &trip.goals) > limit;
        // A partial route may be short, however far its goal is.
        self.arrival.is_none()
            && trip.goals.all().iter().any(is_joined)
            && open.all(|(node, _)| mesh.find(node.polygon).is_some_and(is_too_far))
    }

    /// The node that is nearest to a goal.
    pub(super) fn nearest(&self, goal: Vec3) -> u32 {
        if self.plain_goal.is_some() {
            return self.nearest.0;
        }
        let nodes = self.nodes.all().iter().map(|node| node.position).zip(0..);
        nearest(nodes, goal).map_or(0, |(_, node)| node)
    }

    /// Writes the corridor to a node. Returns where the path ends, and which goal that is, if any.
    pub(super) fn trace(
        &self,
        mesh: &NavMesh,
        last: u32,
        goals: &Goals,
        aim: Vec3,
        path: &mut Path,
    ) -> Result<(Vec3, Option<u32>)> {
        // A partial path must not stop halfway along a link.
        let is_link = |id: &PolyRef| mesh.find(*id).is_some_and(|polygon| polygon.is_link());
        path.polygons.extend(self.nodes.trail(last).map(|node| node.polygon).skip_while(is_link));
        path.polygons.reverse();
        let end = mesh.polygon(path.polygons.last().copied().unwrap_or(self.nodes[0].polygon))?;
        let there =
            goals.in_polygon(end.id).iter().map(|&(goal, number)| (goal.point, Some(number)));
        Ok(nearest(there, self.nodes[last].position).unwrap_or_else(|| (end_near(end, aim), None)))
    }
}

/// From where the goal's polygon, the second of the two, is entered to the goal itself.
#[cold]
fn last_step_cost(
    mesh: &NavMesh,
    [previous, last]: [PolyRef; 2],
    ends: [Vec3; 2],
    filter: &(impl Filter + ?Sized),
) -> f32 {
    mesh.find(last).map_or(0.0, |last| Step::new(ends, last, Some(previous), None).cost(filter))
}

/// No route from `start` through a polygon to a goal is shorter than this.
fn least_length(start: DVec2, polygon: Polygon<'_>, goals: &Goals) -> f64 {
    let Some(tile) = polygon.tile() else { return 0.0 };
    let bounds = tile.shape.polygon_bounds[polygon.id.index()];
    let area = [bounds.min, bounds.max].map(flat);
    gap([start; 2], area) + goals.distance_to_box(area) - 2.0 * f64::from(polygon.tolerance())
}

/// Where Detour ends a path that stops in `polygon`, short of `goal`: the nearest point. Its test
/// for being inside takes in only half of the outline, and on the other half the point gets the
/// height of the straight edge, like any other corner of the path, instead of the detail mesh's.
fn end_near(polygon: Polygon<'_>, goal: Vec3) -> Vec3 {
    let nearest = polygon.closest_point(goal).point;
    if polygon.contains(goal) {
        return nearest;
    }
    let edge = polygon.nearest_on_outline(flat(goal)).point();
    let crossed = polygon.sides().map(|(b, a)| (a.point, b.point)).filter(|(a, b)| {
        (a.z > edge.z) != (b.z > edge.z)
            && edge.x < (b.x - a.x) * (edge.z - a.z) / (b.z - a.z) + a.x
    });
    if crossed.count() % 2 == 1 { nearest } else { nearest.with_y(edge.y) }
}
