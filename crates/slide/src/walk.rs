//! The rule: at every moment the velocity is `by`, projected onto the directions that are free.

use glam::DVec2;
use walkable_detour::{Filter, NavMesh, Polygon};

use crate::contact::Contact;
use crate::fan::{Reached, Way, Wedge, look_round};
use crate::geometry::{Segment, flat, tolerance};
use crate::ray::{Boundary, Ray};
use crate::{Mode, Outcome, SlideTrace};

/// How many edges and vertices may be met in a row without getting any further. Slivers cost a few;
/// only a broken navmesh, on which the walk goes round in a circle, costs them all.
const PATIENCE: u32 = 1024;

/// What is asked of a walk.
pub(crate) struct Request<'a, F: ?Sized> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) filter: &'a F,
    pub(crate) by: DVec2,
    pub(crate) mode: Mode,
}

/// Where a walk has got to.
pub(crate) struct State<'a> {
    pub(crate) polygon: Polygon<'a>,
    pub(crate) place: DVec2,
    pub(crate) outcome: Outcome,
    pub(crate) contact: Contact,
}

/// What the mover does next, in its polygon.
enum Phase {
    Straight(Ray),
    OnWall(usize),
    OnVertex(usize),
    Done,
}

struct Walk<'a, 'b, F: ?Sized> {
    request: &'b Request<'a, F>,
    trace: Option<&'b mut SlideTrace>,
    state: State<'a>,
    /// The share of the move's time that is left.
    time_left: f64,
    /// The greatest `by · place` so far. By the rule it only grows.
    furthest: f64,
    stalls: u32,
}

/// Follows the rule from a place in a polygon, for the whole move.
#[inline]
pub(crate) fn walk<'a, F: Filter + ?Sized>(
    request: &Request<'a, F>,
    polygon: Polygon<'a>,
    place: DVec2,
    trace: Option<&mut SlideTrace>,
) -> State<'a> {
    let state = State { polygon, place, outcome: Outcome::Free, contact: Contact::None };
    if request.by == DVec2::ZERO {
        return state;
    }
    let mut walk =
        Walk { request, trace, state, time_left: 1.0, furthest: f64::NEG_INFINITY, stalls: 0 };
    let mut phase = Phase::Straight(walk.ray());
    loop {
        phase = match phase {
            Phase::Straight(ray) => walk.go_straight(ray),
            Phase::OnWall(edge) => walk.follow_wall(edge),
            Phase::OnVertex(vertex) => walk.leave_vertex(vertex),
            Phase::Done => return walk.state,
        };
    }
}

impl<'a, F: Filter + ?Sized> Walk<'a, '_, F> {
    /// Goes from polygon to polygon, up to the end of the move, a wall or a vertex.
    #[inline]
    fn go_straight(&mut self, mut ray: Ray) -> Phase {
        self.state.contact = Contact::None;
        let mut now = 0.0;
        let next = loop {
            let Some(exit) = ray.exit(self.state.polygon, now) else { return self.stop() };
            if exit.time >= self.time_left {
                self.state.place = ray.at(self.time_left);
                return Phase::Done;
            }
            now = exit.time;
            self.state.place = ray.at(now);
            let edge = match exit.boundary {
                Boundary::Vertex(vertex) => break Phase::OnVertex(vertex),
                Boundary::Edge(edge) => edge,
            };
            match self.state.polygon.neighbor(edge) {
                Some(neighbor) if self.request.filter.passes(neighbor) => self.enter(neighbor),
                _ => break Phase::OnWall(edge),
            }
            ray.cross_portal();
            if self.is_circling() {
                return self.stop();
            }
        };
        self.time_left -= now;
        next
    }

    /// Moves along a wall with the original `by`, so that how the wall is cut into edges plays no part.
    #[inline]
    fn follow_wall(&mut self, edge: usize) -> Phase {
        let wall = Segment::of(self.state.polygon, edge);
        self.touch(self.state.polygon, edge);
        self.state.contact = Contact::Wall(wall.normal().as_vec2());
        let by = self.request.by;
        if wall.is_square_to(by) {
            self.rest_on(wall);
            // The next push would find a mover this near an end to be on it, so look round now.
            let place = self.state.place;
            let near = 2.0 * tolerance(self.request.mesh, self.state.place);
            let end = [wall.start, wall.end].iter().position(|end| end.distance(place) <= near);
            return end.map_or_else(|| self.stop(), |end| Phase::OnVertex(edge + end));
        }
        // A sliver can bring a mover onto a wall that it does not push against.
        if self.request.mode == Mode::StopAtWall && by.dot(wall.inward()) < 0.0 {
            self.rest_on(wall);
            return self.stop();
        }
        self.state.outcome = Outcome::Slid;
        let rate = by.dot(wall.along()) / wall.along().length_squared();
        // Only the end ahead is tested, since the mover may be standing on the other.
        let (end, vertex) = if rate > 0.0 { (1.0, edge + 1) } else { (0.0, edge) };
        let share = wall.share(self.state.place);
        let time_to_end = (end - share) / rate;
        if time_to_end >= self.time_left {
            self.state.place = wall.at(share + rate * self.time_left);
            return Phase::Done;
        }
        self.time_left -= time_to_end;
        Phase::OnVertex(vertex)
    }

    /// Keeps every bit of a place that is on the wall. Only a sliver can leave one beside it.
    fn rest_on(&mut self, wall: Segment) {
        let place = self.state.place;
        let nearest = wall.nearest(self.state.place);
        if nearest.distance(place) > tolerance(self.request.mesh, place) / 4.0 {
            self.state.place = nearest;
        }
    }

    #[inline(never)]
    fn leave_vertex(&mut self, vertex: usize) -> Phase {
        self.state.place = flat(self.state.polygon.vertex(vertex));
        let ray = self.ray().leaving_vertex();
        let Some(own) = Wedge::new(self.state.polygon, vertex) else { return self.stop() };
        if self.is_circling() {
            return self.stop();
        }
        match look_round(own, &ray, self.request.by, self.request.filter) {
            Some(Way::Open(reached)) => {
                self.turn(own, &reached);
                Phase::Straight(ray)
            }
            Some(Way::Wall(reached)) => {
                self.turn(own, &reached);
                Phase::OnWall(reached.edge())
            }
            // The mover keeps its polygon, so that pushing again changes no bit.
            Some(Way::Corner(walls)) => {
                walls.iter().for_each(|wall| self.touch(wall.wedge.polygon, wall.edge()));
                self.state.contact =
                    Contact::Corner(walls.map(|wall| wall.segment().normal().as_vec2()));
                self.stop()
            }
            None => self.stop(),
        }
    }

    /// Goes round a vertex, through each polygon on the way.
    #[inline]
    fn turn(&mut self, from: Wedge<'a>, to: &Reached<'a>) {
        if let Some(trace) = &mut self.trace {
            let wedges =
                std::iter::successors(Some(from), |wedge| wedge.next(to.turn, self.request.filter));
            wedges.skip(1).take(to.steps).for_each(|wedge| trace.visit(wedge.polygon));
        }
        self.state.polygon = to.wedge.polygon;
    }

    #[inline]
    fn enter(&mut self, polygon: Polygon<'a>) {
        self.state.polygon = polygon;
        if let Some(trace) = &mut self.trace {
            trace.visit(polygon);
        }
    }

    #[inline]
    fn touch(&mut self, polygon: Polygon<'a>, edge: usize) {
        if let Some(trace) = &mut self.trace {
            trace.touch(polygon, edge, self.state.place);
        }
    }

    #[inline]
    fn stop(&mut self) -> Phase {
        self.state.outcome = Outcome::Blocked;
        Phase::Done
    }

    #[inline]
    fn ray(&self) -> Ray {
        let place = self.state.place;
        Ray::new(place, self.request.by, tolerance(self.request.mesh, place))
    }

    #[inline]
    fn is_circling(&mut self) -> bool {
        let progress = self.request.by.dot(self.state.place);
        if progress > self.furthest {
            (self.furthest, self.stalls) = (progress, 0);
        } else {
            self.stalls += 1;
        }
        self.stalls > PATIENCE
    }
}
