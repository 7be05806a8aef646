//! Geometry on the ground plane: exact tests on cell corners, and a few on `f32` points.

use glam::Vec2;

/// A cell corner on the ground plane.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Point {
    pub(crate) x: i32,
    pub(crate) z: i32,
}

impl Point {
    pub(crate) fn squared_distance(self, other: Self) -> i64 {
        i64::from(other.x - self.x).pow(2) + i64::from(other.z - self.z).pow(2)
    }

    pub(crate) fn as_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.z as f32)
    }
}

/// Twice the signed area of a triangle: positive when it winds as outlines and polygons do.
#[inline(always)]
pub(crate) fn turn(a: Point, b: Point, c: Point) -> i64 {
    i64::from(c.x - a.x) * i64::from(b.z - a.z) - i64::from(b.x - a.x) * i64::from(c.z - a.z)
}

/// Whether touching counts as meeting.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Strictness {
    Strict,
    /// Lets a diagonal touch the outline, which gets past edges that lie on one another.
    Loose,
}

/// Whether `target` lies in the polygon's inner angle at `corner`.
#[inline]
pub(crate) fn faces(
    before: Point,
    corner: Point,
    after: Point,
    target: Point,
    strictness: Strictness,
) -> bool {
    let to_before = turn(corner, target, before);
    let to_after = turn(target, corner, after);
    if turn(before, corner, after) < 0 {
        return to_before > 0 || to_after > 0;
    }
    to_before.min(to_after) >= i64::from(strictness == Strictness::Strict)
}

/// Whether an edge is in the way of a diagonal. An edge that shares one of its ends never is.
#[inline(always)]
pub(crate) fn obstructs(
    (c, d): (Point, Point),
    (a, b): (Point, Point),
    strictness: Strictness,
) -> bool {
    // Few edges get past this, so it is one branch and not eight.
    let is_apart = (a != c) & (a != d) & (b != c) & (b != d);
    Bounds::of(a, b).overlaps(Bounds::of(c, d)) & is_apart && meet((c, d), (a, b), strictness)
}

fn meet((c, d): (Point, Point), (a, b): (Point, Point), strictness: Strictness) -> bool {
    let c_side = turn(a, b, c);
    let d_side = turn(a, b, d);
    let a_side = turn(c, d, a);
    let b_side = turn(c, d, b);
    if c_side.signum() * d_side.signum() < 0 && a_side.signum() * b_side.signum() < 0 {
        return true;
    }
    let lies_on = |side: i64, point: Point, from: Point, to: Point| {
        side == 0 && Bounds::of(from, to).overlaps(Bounds::of(point, point))
    };
    strictness == Strictness::Strict
        && (lies_on(c_side, c, a, b)
            || lies_on(d_side, d, a, b)
            || lies_on(a_side, a, c, d)
            || lies_on(b_side, b, c, d))
}

/// A rectangle of cell corners, edges included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) low: Point,
    pub(crate) high: Point,
}

impl Bounds {
    /// It overlaps nothing.
    pub(crate) const EMPTY: Self =
        Self { low: Point { x: i32::MAX, z: i32::MAX }, high: Point { x: i32::MIN, z: i32::MIN } };

    #[inline(always)]
    pub(crate) fn of(a: Point, b: Point) -> Self {
        Self {
            low: Point { x: a.x.min(b.x), z: a.z.min(b.z) },
            high: Point { x: a.x.max(b.x), z: a.z.max(b.z) },
        }
    }

    #[inline(always)]
    pub(crate) fn including(self, point: Point) -> Self {
        Self { low: Self::of(self.low, point).low, high: Self::of(self.high, point).high }
    }

    #[inline(always)]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.z <= other.high.z)
            & (other.low.z <= self.high.z)
    }
}

/// The edges of a closed outline, beginning with the one that ends at its first point.
#[inline(always)]
pub(crate) fn edges<T: Copy>(outline: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..outline.len())
        .map(|index| (outline[index.checked_sub(1).unwrap_or(outline.len() - 1)], outline[index]))
}

/// Whether an edge crosses the ray from `point` towards higher x.
#[inline(always)]
pub(crate) fn crosses_ray(point: Vec2, from: Vec2, to: Vec2) -> bool {
    (to.y > point.y) != (from.y > point.y)
        && point.x < (from.x - to.x) * (point.y - to.y) / (from.y - to.y) + to.x
}

/// How far along a segment the point nearest to another is, given the two dot products.
#[inline(always)]
pub(crate) fn share_along(projection: f32, squared_length: f32) -> f32 {
    (if squared_length > 0.0 { projection / squared_length } else { projection }).clamp(0.0, 1.0)
}

#[inline(always)]
pub(crate) fn squared_distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    (from + along * share_along(along.dot(point - from), along.length_squared()) - point)
        .length_squared()
}
