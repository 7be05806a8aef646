//! Where a straight move leaves a polygon.

use glam::DVec2;
use walkable_detour::Polygon;

use crate::geometry::{Segment, cross, flat, leeway, nearest_of, rough_length};

/// Where a vertex lies, seen along a ray.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Left,
    On,
    Right,
}

/// A part of a polygon's outline, by its index.
#[derive(Clone, Copy)]
pub(crate) enum Boundary {
    Edge(usize),
    Vertex(usize),
}

/// Where and when a ray meets the outline.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub(crate) boundary: Boundary,
    pub(crate) time: f64,
}

/// A straight move, which is at `origin + by * time`.
///
/// It keeps its origin from polygon to polygon. All the polygons that share a vertex therefore
/// agree about its side, and no ray can slip between two of them.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    origin: DVec2,
    by: DVec2,
    tolerance: f64,
    /// The tolerance, scaled as a cross or dot product with `by` is.
    band: f64,
    /// The origin is a vertex that has been dealt with already.
    leaves_vertex: bool,
}

impl Ray {
    #[inline]
    pub(crate) fn new(origin: DVec2, by: DVec2, tolerance: f64) -> Self {
        Self { origin, by, tolerance, band: tolerance * rough_length(by), leaves_vertex: false }
    }

    #[inline]
    pub(crate) fn leaving_vertex(self) -> Self {
        Self { leaves_vertex: true, ..self }
    }

    #[inline]
    pub(crate) fn at(&self, time: f64) -> DVec2 {
        self.origin + self.by * time
    }

    #[inline]
    pub(crate) fn side(&self, vertex: DVec2) -> Side {
        let offset = cross(self.by, vertex - self.origin);
        match (offset < -self.band, offset > self.band) {
            (true, _) => Side::Left,
            (_, true) => Side::Right,
            _ => Side::On,
        }
    }

    /// How far ahead of the origin a place is, times the length of `by`.
    #[inline]
    pub(crate) fn advance(&self, place: DVec2) -> f64 {
        self.by.dot(place - self.origin)
    }

    /// The first vertex on the ray or edge across it, from the time `now` on.
    ///
    /// Sides choose the edge, not times: where a ray grazes an edge, its time is ill-conditioned.
    #[inline]
    pub(crate) fn exit(&self, polygon: Polygon<'_>, now: f64) -> Option<Exit> {
        let mut first: Option<Exit> = None;
        let mut offer = |boundary, time: Option<f64>| {
            if let Some(time) = time.filter(|&time| first.is_none_or(|first| time < first.time)) {
                first = Some(Exit { boundary, time });
            }
        };
        let mut edge = polygon.edge_count() - 1;
        let mut before = self.side(flat(polygon.vertex(edge)));
        for (vertex, segment) in Segment::outline(polygon).enumerate() {
            let after = self.side(segment.end);
            if after == Side::On {
                offer(Boundary::Vertex(vertex), self.time_at_vertex(segment.end, now));
            }
            if before < after {
                let touched = match (before, after) {
                    (Side::On, _) => Some(segment.start),
                    (_, Side::On) => Some(segment.end),
                    _ => None,
                };
                offer(Boundary::Edge(edge), self.time_at_edge(segment, touched, now));
            }
            (edge, before) = (vertex, after);
        }
        match first {
            Some(exit) if exit.time == f64::INFINITY => Some(Exit { time: now, ..exit }),
            Some(exit) => Some(exit),
            None => self.missed_tip(polygon, now),
        }
    }

    /// `None` if the vertex has been passed.
    #[inline]
    fn time_at_vertex(&self, vertex: DVec2, now: f64) -> Option<f64> {
        let (advance, speed_squared) = (self.advance(vertex), self.by.length_squared());
        let is_passed = advance < now * speed_squared - self.band || self.has_left(vertex);
        (!is_passed).then(|| (advance / speed_squared).max(now))
    }

    /// For an edge that the ray's line crosses outward, perhaps at its end `touched`.
    ///
    /// An edge that lies a rounding behind, as in a sliver turned inside out, gets an infinite time:
    /// it is the exit only if there is no other.
    #[inline]
    fn time_at_edge(&self, edge: Segment, touched: Option<DVec2>, now: f64) -> Option<f64> {
        match touched {
            Some(end) if self.has_left(end) || self.time_at_vertex(end, now).is_some() => {
                return None;
            }
            Some(_) => {}
            None => {
                let time = edge.depth(self.origin) / cross(self.by, edge.along());
                // A mover that rests on a wall must not creep by a rounding on each move.
                if (time - now) * rough_length(self.by) > self.tolerance {
                    return Some(time);
                }
            }
        }
        let here = self.at(now);
        let gap = rough_length(edge.nearest(here) - here);
        if gap <= 4.0 * self.tolerance {
            return Some(now);
        }
        (gap <= leeway(here) + leeway(edge.along())).then_some(f64::INFINITY)
    }

    #[inline]
    fn has_left(&self, vertex: DVec2) -> bool {
        self.leaves_vertex && vertex == self.origin
    }

    /// Just beyond a sharp tip, a place is within rounding of both edges, yet a ray from it can miss.
    #[cold]
    fn missed_tip(&self, polygon: Polygon<'_>, now: f64) -> Option<Exit> {
        let here = self.at(now);
        let (vertex, tip) = nearest_of(here, polygon.vertices().map(flat))?;
        (!self.has_left(tip) && tip.distance(here) <= leeway(here) + self.tolerance)
            .then_some(Exit { boundary: Boundary::Vertex(vertex), time: now })
    }
}
