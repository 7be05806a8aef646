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
    /// The origin is a vertex of the present polygon, and has been dealt with already.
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

    /// Beyond a sliver there may be another vertex in the same place.
    #[inline]
    pub(crate) fn cross_portal(&mut self) {
        self.leaves_vertex = false;
    }

    #[inline]
    pub(crate) fn at(&self, time: f64) -> DVec2 {
        self.origin + self.by * time
    }

    /// How far to the right a place is, times the length of `by`.
    #[inline]
    fn offset(&self, place: DVec2) -> f64 {
        cross(self.by, place - self.origin)
    }

    #[inline]
    pub(crate) fn side(&self, vertex: DVec2) -> Side {
        let offset = self.offset(vertex);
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
        let plain = self.only_edge_out(polygon).and_then(|edge| {
            let time = self.time_at_edge(Segment::of(polygon, edge), None, now)?;
            Some(Exit { boundary: Boundary::Edge(edge), time })
        });
        plain.or_else(|| self.search_exit(polygon, now))
    }

    /// Nearly always the ray's line touches no vertex and crosses one edge outward, which is then
    /// all that [`Self::search_exit`] would consider. This finds it with no branch to mispredict.
    #[inline]
    fn only_edge_out(&self, polygon: Polygon<'_>) -> Option<usize> {
        let mut left = 0_u64;
        let mut is_clear = true;
        for vertex in polygon.vertices() {
            let offset = self.offset(flat(vertex));
            left = left << 1 | u64::from(offset < 0.0);
            is_clear &= offset.abs() > self.band;
        }
        // The last vertex is the lowest bit. An edge out starts on the left and ends on the right.
        let last = polygon.edge_count().checked_sub(1).filter(|&last| last < 64)?;
        let out = left & !(left << 1 | left >> last);
        (is_clear && out.is_power_of_two()).then(|| last - out.trailing_zeros() as usize)
    }

    fn search_exit(&self, polygon: Polygon<'_>, now: f64) -> Option<Exit> {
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
        first.or_else(|| Some(Exit { boundary: self.overrun(polygon, self.at(now))?, time: now }))
    }

    /// `None` if the vertex has been passed.
    #[inline]
    fn time_at_vertex(&self, vertex: DVec2, now: f64) -> Option<f64> {
        let advance = self.advance(vertex);
        let speed_squared = self.by.length_squared();
        let is_passed = advance < now * speed_squared - self.band || self.has_left(vertex);
        (!is_passed).then(|| (advance / speed_squared).max(now))
    }

    /// For an edge that the ray's line crosses outward, perhaps at its end `touched`.
    #[inline]
    fn time_at_edge(&self, edge: Segment, touched: Option<DVec2>, now: f64) -> Option<f64> {
        if touched.is_some_and(|end| self.has_left(end) || self.time_at_vertex(end, now).is_some())
        {
            return None;
        }
        let here = self.at(now);
        let along = edge.along();
        // A mover on the edge crosses it at once. If it grazes, the division would put that anywhere.
        let is_near =
            touched.is_some() || edge.depth(here) <= self.tolerance / 4.0 * rough_length(along);
        if is_near && rough_length(edge.nearest(here) - here) <= self.contact_gap() {
            return Some(now);
        }
        let time = edge.depth(self.origin) / cross(self.by, along);
        (touched.is_none() && time > now).then_some(time)
    }

    /// How far from an edge a place on the ray can be when one of the edge's ends is on the ray.
    #[inline]
    fn contact_gap(&self) -> f64 {
        4.0 * self.tolerance
    }

    #[inline]
    fn has_left(&self, vertex: DVec2) -> bool {
        self.leaves_vertex && vertex == self.origin
    }

    /// The part of the outline that a place with no exit ahead has overrun by a rounding: the far
    /// side of a sliver that is turned inside out, or a sharp tip.
    #[cold]
    fn overrun(&self, polygon: Polygon<'_>, here: DVec2) -> Option<Boundary> {
        let is_overrun = |edge: Segment| {
            let share = edge.share(here);
            let is_beside = share > 0.0 && share < 1.0;
            let is_close = edge.at(share).distance(here) <= leeway(here) + leeway(edge.along());
            // The edge just crossed may be a little behind too, but the ray heads away from it.
            let slack = if self.by.dot(edge.inward()) < 0.0 { 0.0 } else { self.contact_gap() };
            is_beside && is_close && edge.depth(here) < -slack * edge.along().length()
        };
        let edges = (0..polygon.edge_count()).map(|edge| (edge, Segment::of(polygon, edge)));
        let most_outward = edges
            .filter(|&(_, edge)| is_overrun(edge))
            .min_by(|(_, a), (_, b)| self.by.dot(a.normal()).total_cmp(&self.by.dot(b.normal())));
        most_outward.map(|(edge, _)| Boundary::Edge(edge)).or_else(|| {
            let (vertex, tip) = nearest_of(here, polygon.vertices().map(flat))?;
            let is_close = tip.distance(here) <= leeway(here) + self.tolerance;
            (is_close && !self.has_left(tip)).then_some(Boundary::Vertex(vertex))
        })
    }
}
