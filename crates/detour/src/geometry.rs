//! Geometry on the ground plane, which is `x` and `z`.
//!
//! Polygons wind so that their inside is to the *right* of each edge. Whatever decides topology is
//! computed in `f64`, where products of `f32` differences lose next to nothing.

use glam::{DVec2, Vec3};
use smallvec::SmallVec;

/// A point's place on the ground plane.
#[inline]
pub(crate) fn flat(point: Vec3) -> DVec2 {
    DVec2::new(point.x.into(), point.z.into())
}

/// The point at height `y` over a place on the ground plane.
#[inline]
pub(crate) fn raise(place: DVec2, y: f32) -> Vec3 {
    Vec3::new(place.x as f32, y, place.y as f32)
}

/// Positive when `offset` points to the right of `direction`.
#[inline]
pub(crate) fn cross(direction: DVec2, offset: DVec2) -> f64 {
    offset.x * direction.y - direction.x * offset.y
}

/// Positive when `point` is to the right of the line from `a` to `b`: twice the triangle's area.
#[inline]
pub(crate) fn side(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    cross(b - a, point - a)
}

/// The unit normal on the inner side of the edge from `a` to `b`, unless the edge has no length.
#[inline]
pub(crate) fn inward_normal(a: DVec2, b: DVec2) -> Option<DVec2> {
    DVec2::new(b.y - a.y, a.x - b.x).try_normalize()
}

/// Interpolates with Detour's rounding.
#[inline]
pub(crate) fn lerp(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    a + (b - a) * t
}

/// The place on a segment that is nearest to a given one.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) on: OnEdge,
    pub(crate) distance_squared: f64,
}

/// A point on an edge.
#[derive(Clone, Copy)]
pub(crate) struct OnEdge {
    pub(crate) start: Vec3,
    pub(crate) end: Vec3,
    pub(crate) t: f64,
}

impl OnEdge {
    /// An edge of no length.
    pub(crate) fn at(point: Vec3) -> Self {
        Self { start: point, end: point, t: 0.0 }
    }

    #[inline]
    pub(crate) fn place(&self) -> DVec2 {
        flat(self.start) + (flat(self.end) - flat(self.start)) * self.t
    }

    /// At the height that the straight edge has there.
    #[inline]
    pub(crate) fn point(&self) -> Vec3 {
        raise(self.place(), lerp(self.start, self.end, self.t as f32).y)
    }
}

#[inline]
pub(crate) fn project(place: DVec2, start: Vec3, end: Vec3) -> Projection {
    let offset = place - flat(start);
    let along = flat(end) - flat(start);
    let t = (along.dot(offset) / (along.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    Projection {
        on: OnEdge { start, end, t },
        distance_squared: (along * t).distance_squared(offset),
    }
}

/// The point nearest to `place` on any of the segments, with the segment's height there.
#[inline]
pub(crate) fn nearest_on_segments(
    place: DVec2,
    segments: impl Iterator<Item = [Vec3; 2]>,
) -> Option<Vec3> {
    let found = segments.map(|[a, b]| project(place, a, b));
    found
        .min_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared))
        .map(|nearest| nearest.on.point())
}

/// How far along `a` to `b` the line through `from` and `to` crosses it, unless they are parallel.
#[inline]
pub(crate) fn crossing(from: DVec2, to: DVec2, a: DVec2, b: DVec2) -> Option<f64> {
    let (at_a, at_b) = (side(from, to, a), side(from, to, b));
    (at_a != at_b).then(|| at_a / (at_a - at_b))
}

/// The edges of a closed ring of points.
pub(crate) fn ring_edges(ring: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// The area that a ring encloses on the ground plane; negative if it winds the wrong way.
pub(crate) fn ring_area(ring: &[Vec3]) -> f64 {
    ring.windows(2)
        .skip(1)
        .map(|pair| side(flat(ring[0]), flat(pair[0]), flat(pair[1])))
        .sum::<f64>()
        / 2.0
}

/// A convex ring, with room for a polygon and the corners that clipping adds.
pub(crate) type Ring = SmallVec<[Vec3; 16]>;

/// The part of a convex ring where `depth` is not negative.
pub(crate) fn clip(ring: &[Vec3], depth: impl Fn(Vec3) -> f64) -> Ring {
    let mut kept = Ring::new();
    for [a, b] in ring_edges(ring) {
        let at_a = depth(a);
        let at_b = depth(b);
        if at_a >= 0.0 {
            kept.push(a);
        }
        if at_a * at_b < 0.0 {
            kept.push(lerp(a, b, (at_a / (at_a - at_b)) as f32));
        }
    }
    kept
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    #[inline]
    pub(crate) fn around(center: Vec3, extents: Vec3) -> Self {
        Self { min: center - extents, max: center + extents }
    }

    #[inline]
    pub(crate) fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn including(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        // One comparison, where six would be six branches.
        (self.min - other.max).max(other.min - self.max).max_element() <= 0.0
    }

    #[inline]
    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    /// How far `point` lies outside, along each axis.
    #[inline]
    pub(crate) fn gap(&self, point: Vec3) -> Vec3 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO)
    }

    /// The part of a convex ring that lies inside.
    pub(crate) fn clip(&self, ring: &[Vec3]) -> Ring {
        (0..3).fold(Ring::from_slice(ring), |ring, axis| {
            let above = clip(&ring, |point| f64::from(point[axis]) - f64::from(self.min[axis]));
            clip(&above, |point| f64::from(self.max[axis]) - f64::from(point[axis]))
        })
    }

    pub(crate) fn to_arrays(self) -> [[f32; 3]; 2] {
        [self.min.into(), self.max.into()]
    }
}

/// Quicker than `min`, which has to look out for NaN.
#[inline]
pub(crate) fn lower(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}
