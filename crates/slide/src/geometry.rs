//! Geometry on the ground plane, which is `x` and `z`, in `f64`.

use glam::DVec2;
use walkable_detour::{NavMesh, Polygon};

/// The largest coordinate that the navmesh's queries accept.
pub(crate) const MAX_COORDINATE: f32 = 1e18;

#[inline]
pub(crate) fn is_coordinate(point: [f32; 3]) -> bool {
    point.iter().all(|value| value.abs() <= MAX_COORDINATE)
}

/// A point's place on the ground plane.
#[inline]
pub(crate) fn flat([x, _, z]: [f32; 3]) -> DVec2 {
    DVec2::new(x.into(), z.into())
}

/// The point at height `y` over a place on the ground plane.
#[inline]
pub(crate) fn raise(place: DVec2, y: f32) -> [f32; 3] {
    [place.x as f32, y, place.y as f32]
}

/// Positive when `offset` points to the right of `direction`, which for an edge is the inside.
#[inline]
pub(crate) fn cross(direction: DVec2, offset: DVec2) -> f64 {
    offset.x * direction.y - direction.x * offset.y
}

/// A length without a square root: at least the true one, and at most 1.42 times it.
#[inline]
pub(crate) fn rough_length(vector: DVec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}

/// The distance within which two places near `place` count as one.
///
/// It is a thousand `f64` roundings, and a millionth of an `f32` one. The tile's size stands for
/// the vertices that a place near the origin was computed from.
#[inline]
pub(crate) fn tolerance(mesh: &NavMesh, place: DVec2) -> f64 {
    (rough_length(place) + rough_length(mesh.grid().tile_size().map(f64::from).into()))
        * (1024.0 * f64::EPSILON)
}

/// One or two steps between `f32` values at `place`: more than rounding moves it by.
#[inline]
pub(crate) fn grain(place: DVec2) -> f64 {
    place.abs().max_element() * f64::from(f32::EPSILON) + f64::from(f32::MIN_POSITIVE)
}

/// How far a mover's `f32` position may be from its exact place, along each axis.
#[inline]
pub(crate) fn leeway(place: DVec2) -> f64 {
    16.0 * grain(place)
}

/// An edge of a polygon, with the inside to its right.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) start: DVec2,
    pub(crate) end: DVec2,
}

impl Segment {
    #[inline]
    pub(crate) fn of(polygon: Polygon<'_>, edge: usize) -> Self {
        Self { start: flat(polygon.vertex(edge)), end: flat(polygon.vertex(edge + 1)) }
    }

    /// Every edge of a polygon, the closing edge first.
    #[inline]
    pub(crate) fn outline(polygon: Polygon<'_>) -> impl Iterator<Item = Self> {
        let mut start = flat(polygon.vertex(polygon.edge_count() - 1));
        polygon
            .vertices()
            .map(flat)
            .map(move |end| Self { start: std::mem::replace(&mut start, end), end })
    }

    #[inline]
    pub(crate) fn along(self) -> DVec2 {
        self.end - self.start
    }

    /// How far inside its line `place` is, times its length.
    #[inline]
    pub(crate) fn depth(self, place: DVec2) -> f64 {
        cross(self.along(), place - self.start)
    }

    /// Points to the inside, and is as long as the edge.
    #[inline]
    pub(crate) fn inward(self) -> DVec2 {
        DVec2::new(self.end.y - self.start.y, self.start.x - self.end.x)
    }

    /// The unit normal. The edge must have a length.
    #[inline]
    pub(crate) fn normal(self) -> DVec2 {
        self.inward() / self.along().length()
    }

    /// Whether a push is square on, apart from the rounding of an `f32` direction. A mover that crept
    /// along by that would reach a vertex at a time that the tick rate decides.
    #[inline]
    pub(crate) fn is_square_to(self, push: DVec2) -> bool {
        push.dot(self.along()).abs() <= 1e-6 * push.dot(self.inward()).abs()
    }

    /// How far along, from 0 to 1, the place nearest to `place` is.
    #[inline]
    pub(crate) fn share(self, place: DVec2) -> f64 {
        let along = self.along();
        (along.dot(place - self.start) / (along.length_squared() + f64::MIN_POSITIVE))
            .clamp(0.0, 1.0)
    }

    #[inline]
    pub(crate) fn at(self, share: f64) -> DVec2 {
        self.start + self.along() * share
    }

    #[inline]
    pub(crate) fn nearest(self, place: DVec2) -> DVec2 {
        self.at(self.share(place))
    }
}

/// The first of the candidates that is nearest to `place`, with its position among them.
pub(crate) fn nearest_of(
    place: DVec2,
    candidates: impl Iterator<Item = DVec2>,
) -> Option<(usize, DVec2)> {
    candidates
        .enumerate()
        .min_by(|(_, a), (_, b)| a.distance_squared(place).total_cmp(&b.distance_squared(place)))
}
