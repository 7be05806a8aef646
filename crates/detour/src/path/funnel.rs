//! Pulls a line taut through a corridor: Mikko Mononen's "simple stupid funnel algorithm" (2010).
//!
//! A corridor says which polygons to cross, and not where. The funnel is the wedge of what can be seen
//! from the last corner through all the gates since. Each gate narrows it, and where one side would
//! cross the other, that side's end becomes the next corner.

use glam::Vec3;

use super::gates::{Gate, Kind, Portals, add_gates};
use super::{Crossings, Path, PathOptions, PathStatus, Waypoint};
use crate::error::check_point;
use crate::geometry::{crossing, flat, lerp, project};
use crate::{Error, Location, NavMesh, PolyRef, Polygon, Result};

/// Points nearer to each other than this are one waypoint, as in Detour.
const SAME_POINT: f32 = 1.0 / 16384.0;

const GATES_AT_ONCE: usize = 16;

impl NavMesh {
    /// Makes the waypoints from `from` to `to` through a corridor of polygons, each a neighbor of
    /// the one before. The two points are first moved onto the first and the last polygon.
    ///
    /// If the corridor is broken, for example by a replaced tile, the path is partial and ends
    /// before the break. Only the options about waypoints apply. With
    /// [a limit](PathOptions::with_max_waypoints), only as much of the corridor is examined as it takes.
    ///
    /// # Errors
    /// If the corridor is empty, its first polygon is stale, or a point is not finite.
    #[doc(alias = "findStraightPath")]
    pub fn straight_path(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
        corridor: &[PolyRef],
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        let ends = [check_point("the start", from)?, check_point("the goal", to)?];
        path.polygons.extend_from_slice(corridor);
        path.status = PathStatus::Complete;
        path.pull_taut(self, ends, Portals::Detours, options).inspect_err(|_| path.clear())
    }
}

impl Path {
    /// Makes the waypoints for the polygons, and lowers the status if they fall short.
    pub(super) fn pull_taut(
        &mut self,
        mesh: &NavMesh,
        [start, goal]: [Vec3; 2],
        portals: Portals,
        options: PathOptions,
    ) -> Result<PathStatus> {
        self.gates.clear();
        self.waypoints.clear();
        self.pull(mesh, [start, goal], portals, options)
    }

    /// The same for gates that are all there, up to the end.
    pub(super) fn pull_through_gates(
        &mut self,
        mesh: &NavMesh,
        start: Vec3,
        options: PathOptions,
    ) -> Result<PathStatus> {
        self.waypoints.clear();
        self.pull(mesh, [start; 2], Portals::Exact, options)
    }

    fn pull(
        &mut self,
        mesh: &NavMesh,
        [start, goal]: [Vec3; 2],
        portals: Portals,
        options: PathOptions,
    ) -> Result<PathStatus> {
        let first = self.polygons.first().ok_or_else(|| {
            Error::argument("the corridor is empty; it needs the start's polygon")
        })?;
        let first = mesh.polygon(*first)?;
        let limit = options.max_waypoints().max(1);
        let mut funnel =
            Funnel { path: self, frontier: first, goal, portals, crossings: options.crossings() };
        funnel.run(first.clamp(start), limit);

        if options.follow_ground() {
            self.follow_ground(mesh);
        }
        if self.waypoints.len() > limit {
            self.waypoints.truncate(limit);
            self.status = PathStatus::Truncated;
        } else if self.gates.len() < self.polygons.len() {
            self.polygons.truncate(self.gates.len());
            self.status = PathStatus::Partial;
        }
        Ok(self.status)
    }
}

/// An end of a gate.
#[derive(Clone, Copy)]
struct Post {
    point: Vec3,
    gate: usize,
}

struct Funnel<'a> {
    path: &'a mut Path,
    /// The polygon after the last gate that has been worked out.
    frontier: Polygon<'a>,
    goal: Vec3,
    portals: Portals,
    crossings: Crossings,
}

impl Funnel<'_> {
    /// Adds waypoints up to the end, or until they are more than `limit`.
    fn run(&mut self, start: Vec3, limit: usize) {
        self.push(start, 0, 0);
        let mut apex = start;
        let mut first_gate = 0;
        loop {
            let Post { point, gate } = self.next_turn(apex, first_gate);
            if self.crossings != Crossings::None {
                (first_gate..gate).for_each(|crossed| self.push_crossing(apex, point, crossed));
            }
            match self.path.gates[gate].kind {
                Kind::End => return self.push(point, gate, gate),
                Kind::Portal => self.push(point, gate + 1, gate + 1),
                Kind::RoundedPortal => self.push(point, gate, gate + 1),
                Kind::Stop => {
                    self.push(point, gate + usize::from(self.link_at(gate).is_some()), gate + 1)
                }
            }
            // Until there is one more, the last waypoint can still turn out to be a link's start, or the end.
            if self.path.waypoints.len() > limit {
                return;
            }
            (apex, first_gate) = (point, gate + 1);
        }
    }

    /// Gates are worked out once each, a few at a time, and only when they are needed.
    fn add_gates(&mut self) {
        let Path { gates, polygons, .. } = &mut *self.path;
        let wanted = gates.len() + GATES_AT_ONCE;
        let next = &polygons[gates.len() + 1..polygons.len().min(wanted + 1)];
        self.frontier = add_gates(self.frontier, next, self.portals, gates);
        if gates.len() < wanted {
            gates.push(Gate { ends: [self.frontier.clamp(self.goal); 2], kind: Kind::End });
        }
    }

    /// A gate, and whether the one after it is a stop.
    #[inline(always)]
    fn gate(&mut self, index: usize) -> (Gate, bool) {
        let gates = &self.path.gates;
        if index + 1 >= gates.len() && gates.last().is_none_or(|last| last.kind != Kind::End) {
            self.add_gates();
        }
        (self.path.gates[index], self.path.gates.get(index + 1).is_some_and(Gate::is_stop))
    }

    /// Narrows the view from `apex` gate by gate, until one side crosses the other or the path must stop.
    #[inline]
    fn next_turn(&mut self, apex: Vec3, mut gate: usize) -> Post {
        let (mut left, mut right) = loop {
            let (current, before_stop) = self.gate(gate);
            let [left, right] = current.ends;
            if current.is_stop() {
                return Post { point: left, gate };
            }
            if !(self.starts_on(apex, gate) || (before_stop && self.stops_on(gate))) {
                break (Post { point: left, gate }, Post { point: right, gate });
            }
            gate += 1;
        };
        loop {
            gate += 1;
            let (current, before_stop) = self.gate(gate);
            if before_stop && !current.is_stop() && self.stops_on(gate) {
                continue;
            }
            let [new_left, new_right] = current.ends;
            if turn(apex, right.point, new_right) <= 0.0 {
                if passes(apex, new_right, left.point, -1.0) {
                    return left;
                }
                right = Post { point: new_right, gate };
            }
            if turn(apex, left.point, new_left) >= 0.0 {
                if passes(apex, new_left, right.point, 1.0) {
                    return right;
                }
                left = Post { point: new_left, gate };
            }
            if current.is_stop() {
                return Post { point: new_left, gate };
            }
        }
    }

    /// A portal that the path starts on has no side that it must pass. Rounding can even put the
    /// start just past it, where Detour sees its ends swapped and visits the far one.
    #[inline]
    fn starts_on(&self, start: Vec3, gate: usize) -> bool {
        let [left, right] = self.path.gates[gate].ends;
        // Two tiles can each have a corner in a place of their own, and Detour may then visit both.
        let is_twin = |end: Vec3| {
            !is_same(start, end)
                && flat(start).distance_squared(flat(end)) <= self.tolerance([left, right])
        };
        match turn(start, left, right) {
            facing if facing > 0.0 => false,
            0.0 if start == left || start == right => true,
            0.0 if gate > 0 && (is_twin(left) || is_twin(right)) => false,
            0.0 => (flat(left) - flat(start)).dot(flat(right) - flat(start)) <= 0.0,
            _ => {
                project(flat(start), left, right).distance_squared <= self.tolerance([left, right])
            }
        }
    }

    /// The squared distance within which a point is on a segment.
    fn tolerance(&self, [a, b]: [Vec3; 2]) -> f64 {
        f64::from(self.frontier.mesh.grid().tolerance_at(a.abs().max(b.abs()))).powi(2)
    }

    /// Nor has a portal that the next gate, a stop, lies in the middle of.
    fn stops_on(&self, gate: usize) -> bool {
        let [left, right] = self.path.gates[gate].ends;
        let stop = flat(self.path.gates[gate + 1].ends[0]);
        stop != flat(left)
            && stop != flat(right)
            && project(stop, left, right).distance_squared <= self.tolerance([left, right])
    }

    fn push_crossing(&mut self, from: Vec3, to: Vec3, gate: usize) {
        let Gate { ends: [left, right], kind } = self.path.gates[gate];
        let polygon = |index: usize| self.frontier.mesh.find(self.path.polygons[index]);
        let area = |index| polygon(index).map(|polygon| polygon.area());
        let is_wanted = self.crossings == Crossings::All || area(gate) != area(gate + 1);
        let on = gate + usize::from(kind == Kind::Portal);
        let point = crossing(flat(from), flat(to), flat(left), flat(right))
            .map(|t| lerp(left, right, t.clamp(0.0, 1.0) as f32));
        // A leg that runs along the portal meets its line anywhere, even beyond its own ends.
        let is_on_leg = |point: &Vec3| {
            project(flat(*point), from, to).distance_squared <= 16.0 * self.tolerance([from, to])
        };
        if is_wanted && let Some((point, polygon)) = point.filter(is_on_leg).zip(polygon(on)) {
            self.push(polygon.settle(point), on, gate + 1);
        }
    }

    #[inline]
    fn link_at(&self, index: usize) -> Option<u32> {
        let polygon = self.frontier.mesh.find(self.path.polygons[index])?;
        polygon.link().map(|link| link.id())
    }

    /// Adds a waypoint that is `on` one polygon of the corridor, and goes on in the one at `index`.
    #[inline]
    fn push(&mut self, point: Vec3, on: usize, index: usize) {
        let location = Location { polygon: self.path.polygons[on], point };
        let waypoint = Waypoint { location, link: self.link_at(index), index };
        match self.path.waypoints.last_mut() {
            Some(last) if last.link.is_none() && is_same(last.location.point, point) => {
                (last.link, last.index) = (waypoint.link, index);
            }
            _ => self.path.waypoints.push(waypoint),
        }
    }
}

#[inline]
fn is_same(a: Vec3, b: Vec3) -> bool {
    a.distance_squared(b) < SAME_POINT * SAME_POINT
}

/// Positive when `b` is to the right of `a`, seen from `apex`. In `f32` and in Detour's order, so
/// that corners in a straight line are kept or dropped as it does.
#[inline]
fn turn(apex: Vec3, a: Vec3, b: Vec3) -> f32 {
    (b.x - apex.x) * (a.z - apex.z) - (a.x - apex.x) * (b.z - apex.z)
}

/// Whether `point` has gone past the funnel's side at `post`, to the right (1) or the left (-1).
/// In line with the post it has, unless it comes before it.
#[inline]
fn passes(apex: Vec3, point: Vec3, post: Vec3, direction: f32) -> bool {
    let beyond = turn(apex, post, point) * direction;
    beyond > 0.0
        || (beyond == 0.0
            && flat(point).distance_squared(flat(apex)) >= flat(post).distance_squared(flat(apex)))
}
