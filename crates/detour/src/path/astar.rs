//! Detour's A* over the midpoints of portals.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::gates::Portals;
use super::{Path, PathOptions, PathStatus};
use crate::geometry::flat;
use crate::query::ray_walk::Line;
use crate::search::{Node, Nodes};
use crate::{Filter, Location, NavMesh, PolyRef, Polygon, Result, Search, Step};

/// Keeps the estimate just under the true cost.
const ESTIMATE_SCALE: f32 = 0.999;
/// How far, in agent radii, the any-angle search looks for a shortcut.
const SHORTCUT_RADII: f32 = 50.0;

impl Search {
    /// Finds a route from `from` to `to`, the same as Detour's, and writes it into `path`.
    ///
    /// The search measures between the midpoints of edges, so its route is not always the
    /// shortest. If the goal cannot be reached, the path ends as near to it as the search got.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link. The path is then empty.
    #[doc(alias = "findPath", alias = "findStraightPath")]
    pub fn find_path(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        let mut search = AStar::start(&mut self.nodes, mesh, from, to, options)?;
        search.advance(&mut self.nodes, mesh, filter, usize::MAX);
        search.write_path(&self.nodes, mesh, filter, search.best, path)
    }
}

/// A search under way. It borrows nothing, so it can be kept between ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct AStar {
    pub(super) from: Location,
    pub(super) to: Location,
    /// The goal again, with a zero after it. The compiler may load four lanes at once, and whatever
    /// else lay there would often be a denormal number, which is slow to multiply.
    goal: [f32; 4],
    pub(super) options: PathOptions,
    /// The node nearest to the goal so far.
    pub(super) best: u32,
    /// Its estimate.
    least: f32,
    pub(super) expanded: usize,
    pub(super) outcome: Option<PathStatus>,
    shortcut_range: f32,
}

impl AStar {
    pub(super) fn start(
        nodes: &mut Nodes,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        options: PathOptions,
    ) -> Result<Self> {
        let ((first, start), (last, goal)) = (mesh.resolve(from)?, mesh.resolve(to)?);
        nodes.start(first, start);
        nodes[0].estimate = start.distance(goal) * ESTIMATE_SCALE;
        nodes.open(0, nodes[0].estimate);
        let outcome = if first.id == last.id {
            Some(PathStatus::Complete)
        } else {
            (options.give_up_early() && !mesh.connects(first, last)).then_some(PathStatus::Partial)
        };
        let radius =
            first.tile().map_or(0.0, |tile| tile.agent_size().radius().max(tile.cell_size()));
        let from = Location { point: start, ..from };
        let to = Location { point: goal, ..to };
        Ok(Self {
            from,
            to,
            goal: [goal.x, goal.y, goal.z, 0.0],
            options,
            best: 0,
            least: nodes[0].estimate,
            expanded: 0,
            outcome,
            shortcut_range: radius * SHORTCUT_RADII,
        })
    }

    /// Expands up to `budget` more nodes.
    pub(super) fn advance(
        &mut self,
        nodes: &mut Nodes,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: usize,
    ) {
        if self.outcome.is_none() {
            let pause = self.expanded.saturating_add(budget).min(self.options.budget());
            let outcome = if self.options.any_angle() {
                self.run::<true>(nodes, mesh, filter, pause)
            } else {
                self.run::<false>(nodes, mesh, filter, pause)
            };
            self.outcome = outcome
                .or((self.expanded >= self.options.budget()).then_some(PathStatus::OutOfBudget));
        }
    }

    fn run<const ANY_ANGLE: bool>(
        &mut self,
        nodes: &mut Nodes,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        pause: usize,
    ) -> Option<PathStatus> {
        while self.expanded < pause {
            let Some(current) = nodes.pop() else { return Some(PathStatus::Partial) };
            self.expanded += 1;
            if nodes[current].polygon == self.to.polygon {
                self.best = current;
                return Some(PathStatus::Complete);
            }
            if let Some(polygon) = mesh.find(nodes[current].polygon) {
                self.expand::<ANY_ANGLE>(nodes, current, polygon, filter);
            }
        }
        None
    }

    #[inline(always)]
    fn expand<const ANY_ANGLE: bool>(
        &mut self,
        nodes: &mut Nodes,
        current: u32,
        polygon: Polygon<'_>,
        filter: &(impl Filter + ?Sized),
    ) {
        let mesh = polygon.mesh;
        let node = &nodes[current];
        let from = node.position;
        let spent = node.cost;
        let parent = node.parent;
        let previous = nodes.parent_of(node).map(|parent| parent.polygon);
        let behind = previous.unwrap_or(polygon.id);
        for exit in polygon.exits().iter().filter(|exit| exit.polygon != behind) {
            // The node as it would be if it were reached from here.
            let offer = |nodes: &Nodes, &Vec3 { x, y, z }: &Vec3| {
                // Copied whole, the position goes through memory, and reading it back stalls.
                let position = Vec3::new(x, y, z);
                let mut next = Node::new(exit.polygon, position);
                let shortcut = if ANY_ANGLE {
                    self.shortcut(nodes, current, &next, mesh, filter)
                } else {
                    None
                };
                let step = Step { from, to: position, polygon, previous, next: Some(exit.polygon) };
                next.cost = shortcut.unwrap_or_else(|| spent + step.cost(filter));
                (next.parent, next.is_shortcut) =
                    (shortcut.map_or(current, |_| parent), shortcut.is_some());
                if exit.polygon == self.to.polygon {
                    next.cost += self.last_step_cost(polygon, position, filter);
                } else {
                    next.estimate =
                        position.distance(Vec3::from_slice(&self.goal)) * ESTIMATE_SCALE;
                }
                next
            };
            match nodes.find(exit.node) {
                Err(key) if polygon.find(exit.polygon).is_some_and(|next| filter.passes(next)) => {
                    let next = offer(nodes, &exit.midpoint);
                    let added = nodes.add_open(key, next);
                    (self.best, self.least) = select_unpredictable(
                        next.estimate < self.least,
                        (added, next.estimate),
                        (self.best, self.least),
                    );
                }
                Err(_) => {}
                // A polygon that has a node has passed the filter.
                Ok(known) => nodes.improve(known, offer(nodes, &nodes[known].position)),
            }
        }
    }

    /// From where the goal's polygon is entered to the goal itself.
    #[cold]
    fn last_step_cost(
        &self,
        previous: Polygon<'_>,
        from: Vec3,
        filter: &(impl Filter + ?Sized),
    ) -> f32 {
        let step = |polygon| Step {
            from,
            to: self.to.point,
            polygon,
            previous: Some(previous.id),
            next: None,
        };
        previous.mesh.find(self.to.polygon).map_or(0.0, |polygon| step(polygon).cost(filter))
    }

    /// The cost of `next` straight from the parent of `node`, if that is near and clear.
    #[inline(never)]
    fn shortcut(
        &self,
        nodes: &Nodes,
        node: u32,
        next: &Node,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
    ) -> Option<f32> {
        let node = &nodes[node];
        let position = next.position;
        let next = mesh.find(next.polygon)?;
        let parent = nodes
            .parent_of(node)
            .filter(|parent| parent.position.distance(node.position) < self.shortcut_range)?;
        let first =
            mesh.find(parent.polygon).filter(|first| !first.is_link() && !next.is_link())?;
        let previous = nodes.parent_of(parent).map(|earlier| earlier.polygon);
        let (end, cost) = Line::new(first, parent.position, position, filter)
            .walk_with_cost(first, previous, drop);
        // A ray can be clear and yet end on another floor.
        let arrives = end.block.is_none()
            && (end.polygon.id == next.id || end.polygon.edge_to(next.id, position).is_some());
        arrives.then_some(parent.cost + cost)
    }

    /// Writes the path that ends in the polygon of node `last`.
    pub(super) fn write_path(
        &self,
        nodes: &Nodes,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        last: u32,
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        // A partial path must not stop halfway along a link.
        for node in nodes
            .trail(last)
            .skip_while(|node| mesh.find(node.polygon).is_some_and(|polygon| polygon.is_link()))
        {
            path.polygons.push(node.polygon);
            if let Some(parent) = nodes.parent_of(node).filter(|_| node.is_shortcut) {
                add_shortcut(
                    mesh.polygon(parent.polygon)?,
                    parent.position,
                    node,
                    filter,
                    &mut path.polygons,
                );
            }
        }
        path.polygons.reverse();
        if self.options.any_angle() {
            cut_returns(&mut path.polygons);
        }
        let end = mesh.polygon(path.polygons.last().copied().unwrap_or(self.from.polygon))?;
        let (status, goal) = match self.outcome {
            _ if end.id == self.to.polygon => (PathStatus::Complete, self.to.point),
            Some(PathStatus::Partial) => (PathStatus::Partial, end_near(end, self.to.point)),
            _ => (PathStatus::OutOfBudget, end_near(end, self.to.point)),
        };
        path.status = status;
        path.pull_taut(mesh, [self.from.point, goal], Portals::Detours, self.options)
    }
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

/// Appends, last first, the polygons that lie between `first` and the node that it sees.
fn add_shortcut(
    first: Polygon<'_>,
    start: Vec3,
    node: &Node,
    filter: &(impl Filter + ?Sized),
    backward: &mut Vec<PolyRef>,
) {
    let known = backward.len();
    Line::new(first, start, node.position, filter).walk(first, |_, next, _| backward.push(next.id));
    backward[known..].reverse();
}

/// Shortcuts start and end on edges, so they can repeat a polygon, or step out of one and back.
fn cut_returns(corridor: &mut Vec<PolyRef>) {
    let mut kept = 0_usize;
    for index in 0..corridor.len() {
        let polygon = corridor[index];
        kept = (kept.saturating_sub(8)..kept)
            .find(|&earlier| corridor[earlier] == polygon)
            .unwrap_or(kept);
        corridor[kept] = polygon;
        kept += 1;
    }
    corridor.truncate(kept);
}
