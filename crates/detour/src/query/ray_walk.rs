//! Follows a straight line from polygon to polygon.
//!
//! The line is as thick as `f32` rounding, so it can start on a wall, run along one, and touch a
//! corner. Where it leaves a polygon is decided by which side of it each vertex is on, never by
//! intersecting it with an edge that it may graze.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec3};
use smallvec::{SmallVec, smallvec};

use crate::geometry::{OnEdge, cross, crossing, flat, inward_normal, project, side};
use crate::mesh::patch::Corner;
use crate::{Filter, PolyRef, Polygon, Step};

/// Where a walk ended.
pub(crate) struct End<'a> {
    pub(crate) polygon: Polygon<'a>,
    pub(crate) block: Option<Blocker>,
}

pub(crate) struct Blocker {
    pub(crate) t: f32,
    pub(crate) on: OnEdge,
    pub(crate) normal: DVec2,
}

/// How the line leaves a polygon.
enum Exit<'a> {
    /// Between the ends of an edge.
    Edge(&'a Corner, &'a Corner),
    /// At a vertex, with how far along the line that is.
    Vertex(Vec3, f64),
    /// It misses the polygon, which only a damaged navmesh brings about.
    Nowhere,
}

/// The polygons round a vertex, each with the place in the list of the one that it was entered from.
type Fan<'a> = SmallVec<[(Polygon<'a>, usize); 16]>;

pub(crate) struct Line<'f, F: ?Sized> {
    start: Vec3,
    goal: Vec3,
    from: DVec2,
    to: DVec2,
    direction: DVec2,
    tolerance: f64,
    /// The tolerance, scaled like products with `direction`.
    slack: f64,
    filter: &'f F,
}

impl<'f, F: Filter + ?Sized> Line<'f, F> {
    #[inline]
    pub(crate) fn new(first: Polygon<'_>, start: Vec3, goal: Vec3, filter: &'f F) -> Self {
        let own = first.tolerance();
        let at_goal = first.mesh.grid().tolerance_at(goal);
        let tolerance = if at_goal <= 2.0 * own {
            own.max(at_goal)
        } else {
            Self::tolerance_met(first.unpacked(), start, goal, filter)
        };
        Self::with_tolerance(start, goal, filter, tolerance)
    }

    /// A far goal may only give a direction, so a trial finds the coordinates that the line meets.
    #[cold]
    fn tolerance_met(first: Polygon<'_>, start: Vec3, goal: Vec3, filter: &'f F) -> f32 {
        let mut tolerance = first.tolerance();
        loop {
            let end =
                Self::with_tolerance(start, goal, filter, tolerance).walk(first, |_, _, _| {});
            if end.polygon.tolerance() <= tolerance {
                return tolerance;
            }
            tolerance = end.polygon.tolerance();
        }
    }

    #[inline]
    fn with_tolerance(start: Vec3, goal: Vec3, filter: &'f F, tolerance: f32) -> Self {
        let [from, to] = [flat(start), flat(goal)];
        let tolerance = f64::from(tolerance);
        Self {
            start,
            goal,
            from,
            to,
            direction: to - from,
            tolerance,
            slack: tolerance * from.distance(to),
            filter,
        }
    }

    /// Calls `pass` with each polygon that is left, the next one, and the portal between them.
    #[inline]
    pub(crate) fn walk<'a>(
        &self,
        first: Polygon<'a>,
        mut pass: impl FnMut(Polygon<'a>, Polygon<'a>, [Vec3; 2]),
    ) -> End<'a> {
        let mut polygon = first.unpacked();
        if self.direction == DVec2::ZERO {
            return End { polygon, block: None };
        }
        // A line meets a convex polygon once, so only a damaged navmesh uses these steps up.
        for _ in 0..2 * polygon.mesh.slots.node_count() {
            match self.exit(polygon) {
                Exit::Edge(left, right) => {
                    if side(flat(left.point), flat(right.point), self.to) >= 0.0 {
                        return End { polygon, block: None };
                    }
                    let Some(next) = polygon.enter(left.across, self.filter) else {
                        return End { polygon, block: self.block_at_wall(left.point, right.point) };
                    };
                    pass(polygon, next, [left.point, right.point]);
                    polygon = next;
                }
                Exit::Vertex(_, along) if along >= self.direction.length_squared() - self.slack => {
                    return End { polygon, block: None };
                }
                Exit::Vertex(pivot, along) => {
                    match self.pass_vertex(polygon.unpacked(), pivot, along, &mut pass) {
                        Ok(next) => polygon = next,
                        Err(block) => return End { polygon, block },
                    }
                }
                Exit::Nowhere => break,
            }
        }
        End {
            polygon,
            block: Some(self.block(polygon.unpacked().nearest_on_outline(self.from), None)),
        }
    }

    /// Walks, tells `enter` each polygon after the first, and adds up what the filter charges.
    pub(crate) fn walk_with_cost<'a>(
        &self,
        first: Polygon<'a>,
        mut enter: impl FnMut(PolyRef),
    ) -> (End<'a>, f32) {
        let mut from = self.start;
        let mut previous = None;
        let mut cost = 0.0;
        let end = self.walk(first, |polygon, next, [left, right]| {
            let to = self.meet(left, right).point();
            cost += Step::new([from, to], polygon, previous, Some(next.id)).cost(self.filter);
            (from, previous) = (to, Some(polygon.id));
            enter(next.id);
        });
        let to = end.block.as_ref().map_or(self.goal, |block| block.on.point());
        cost += Step::new([from, to], end.polygon, previous, None).cost(self.filter);
        (end, cost)
    }

    #[inline]
    fn offset(&self, corner: &Corner) -> f64 {
        cross(self.direction, flat(corner.point) - self.from)
    }

    #[inline]
    fn along(&self, point: Vec3) -> f64 {
        self.direction.dot(flat(point) - self.from)
    }

    #[inline(always)]
    fn exit<'a>(&self, polygon: Polygon<'a>) -> Exit<'a> {
        let corners = polygon.corners();
        if let Some(window) = polygon.window() {
            // A bit for each corner that is left of the line. It decides only if none is near the line.
            let mut lefts = 0_u32;
            let mut least = f64::INFINITY;
            for corner in window.iter().rev() {
                let offset = self.offset(corner);
                lefts = lefts << 1 | u32::from(offset.is_sign_negative());
                least = if offset.abs() < least { offset.abs() } else { least };
            }
            let last = corners.len() - 1;
            let before_lefts = (lefts >> 1 & ((1 << last) - 1)) | (lefts & 1) << last;
            let edge = (lefts & !before_lefts).trailing_zeros() as usize;
            if let Some(left) = corners.get(edge).filter(|_| least > self.slack) {
                return Exit::Edge(left, &corners[select_unpredictable(edge == last, 0, edge + 1)]);
            }
        }
        let crossed = polygon
            .sides()
            .find(|(a, b)| self.offset(a) < -self.slack && self.offset(b) > self.slack);
        crossed.map_or_else(|| self.last_vertex(corners), |(left, right)| Exit::Edge(left, right))
    }

    #[cold]
    fn last_vertex<'a>(&self, corners: &[Corner]) -> Exit<'a> {
        let touched = corners.iter().filter(|corner| self.offset(corner).abs() <= self.slack);
        let last = touched
            .map(|corner| (corner.point, self.along(corner.point)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        last.map_or(Exit::Nowhere, |(point, along)| Exit::Vertex(point, along))
    }

    /// Looks round a vertex on the line for a polygon in which the line goes on. Without one, the
    /// walk is over: blocked, or clear because the goal is on the outline.
    #[cold]
    fn pass_vertex<'a>(
        &self,
        first: Polygon<'a>,
        pivot: Vec3,
        along: f64,
        pass: &mut impl FnMut(Polygon<'a>, Polygon<'a>, [Vec3; 2]),
    ) -> Result<Polygon<'a>, Option<Blocker>> {
        let stop = if along < 0.0 { self.start } else { pivot };
        let mut normal = None;
        let mut fan: Fan<'a> = smallvec![(first, 0)];
        let mut next = 0;
        while let Some(&(polygon, _)) = fan.get(next) {
            for (a, b) in polygon
                .sides()
                .filter(|(a, b)| self.is_near(a.point, pivot) || self.is_near(b.point, pivot))
            {
                match polygon.enter(a.across, self.filter) {
                    None => normal = self.more_opposed(normal, [a.point, b.point], stop),
                    Some(neighbor) if fan.iter().all(|(seen, _)| seen.id != neighbor.id) => {
                        fan.push((neighbor, next));
                        if self.goes_on(neighbor, along) {
                            replay(&fan, fan.len() - 1, pivot, pass);
                            return Ok(neighbor);
                        }
                    }
                    Some(_) => {}
                }
            }
            next += 1;
        }
        Err((first.distance_squared(self.to) > self.tolerance.powi(2))
            .then(|| self.block(OnEdge::at(stop), normal)))
    }

    fn is_near(&self, a: Vec3, b: Vec3) -> bool {
        flat(a).distance_squared(flat(b)) <= self.tolerance.powi(2)
    }

    fn goes_on(&self, polygon: Polygon<'_>, beyond: f64) -> bool {
        match self.exit(polygon) {
            Exit::Edge(..) => true,
            Exit::Vertex(_, along) => along > beyond,
            Exit::Nowhere => false,
        }
    }

    /// Of the walls that touch `stop`, the line is stopped by the one that faces it most squarely.
    fn more_opposed(&self, best: Option<DVec2>, [a, b]: [Vec3; 2], stop: Vec3) -> Option<DVec2> {
        let touches = project(flat(stop), a, b).distance_squared <= (2.0 * self.tolerance).powi(2);
        let normals = best.into_iter().chain(inward_normal(flat(a), flat(b)).filter(|_| touches));
        normals.min_by(|a, b| a.dot(self.direction).total_cmp(&b.dot(self.direction)))
    }

    /// `None` if the goal is on the wall.
    #[inline]
    fn block_at_wall(&self, left: Vec3, right: Vec3) -> Option<Blocker> {
        let wall = flat(right) - flat(left);
        if side(flat(left), flat(right), self.to).powi(2)
            <= self.tolerance.powi(2) * wall.length_squared()
        {
            return None;
        }
        Some(self.block(self.meet(left, right), inward_normal(flat(left), flat(right))))
    }

    #[inline]
    fn block(&self, on: OnEdge, normal: Option<DVec2>) -> Blocker {
        let t = self.direction.dot(on.place() - self.from) / self.direction.length_squared();
        let normal = normal.unwrap_or_else(|| -self.direction / self.direction.length());
        Blocker {
            t: t.clamp(0.0, 1.0) as f32,
            on: if t < 0.0 { OnEdge::at(self.start) } else { on },
            normal,
        }
    }

    #[inline]
    fn meet(&self, start: Vec3, end: Vec3) -> OnEdge {
        OnEdge {
            start,
            end,
            t: crossing(self.from, self.to, flat(start), flat(end))
                .map_or(0.0, |t| t.clamp(0.0, 1.0)),
        }
    }
}

/// Reports the way from the fan's first polygon to the one at `index`.
fn replay<'a>(
    fan: &Fan<'a>,
    index: usize,
    pivot: Vec3,
    pass: &mut impl FnMut(Polygon<'a>, Polygon<'a>, [Vec3; 2]),
) {
    let back = std::iter::successors(Some(index), |&index| Some(fan[index].1))
        .take_while(|&index| index != 0);
    for &index in back.collect::<SmallVec<[usize; 16]>>().iter().rev() {
        let (polygon, parent) = fan[index];
        pass(fan[parent].0, polygon, [pivot; 2]);
    }
}
