//! A triangle that faces up, and its heights.

use std::hint::select_unpredictable;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::Window;
use crate::recast::UNWALKABLE;

/// It borrows its corners: a query tries several, and reading a fresh copy back stalls the processor.
#[derive(Clone, Copy)]
pub(crate) struct FloorFacet<'a> {
    pub(super) corners: [&'a [f32; 3]; 3],
    pub(super) area: u8,
    /// Unless it holds everywhere.
    pub(super) window: Option<&'a Window>,
}

/// A facet under a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Section {
    /// Shares of the way.
    pub(crate) start: f64,
    pub(crate) end: f64,
    /// Its height at its start, and how much that would rise along the whole line.
    height: f64,
    rise: f64,
    pub(crate) is_walkable: bool,
}

impl Section {
    #[inline]
    pub(crate) fn height(&self, share: f64) -> f32 {
        (self.height + self.rise * (share - self.start)) as f32
    }
}

impl FloorFacet<'_> {
    #[inline]
    pub(crate) fn is_walkable(&self) -> bool {
        self.area != UNWALKABLE
    }

    /// Whether any of it is between two heights.
    #[inline]
    pub(crate) fn reaches(&self, low: f32, high: f32) -> bool {
        let heights = Vec3::new(self.corners[0][1], self.corners[1][1], self.corners[2][1]);
        (heights.min_element() <= high) & (heights.max_element() >= low)
    }

    #[inline]
    fn exact_corners(&self) -> [DVec3; 3] {
        let exact = |&[x, y, z]: &[f32; 3]| DVec3::new(x.into(), y.into(), z.into());
        [exact(self.corners[0]), exact(self.corners[1]), exact(self.corners[2])]
    }

    #[inline]
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.exact_corners();
        (b - a).cross(c - a)
    }

    /// What is all but upright does not.
    #[inline]
    pub(super) fn faces_up(&self) -> bool {
        const STEEPEST: f64 = 20.0;
        let normal = self.normal();
        let limit = STEEPEST * normal.y;
        (normal.y > 0.0) & (normal.xz().length_squared() <= limit * limit)
    }

    /// How much it rises for each unit along x and z.
    #[inline]
    pub(crate) fn gradient(&self) -> Vec2 {
        let normal = self.normal();
        (normal.xz() / -normal.y).as_vec2()
    }

    /// Its height at a place, if it is there. Two facets compute exactly opposite
    /// numbers for the edge that they share, so no place is between them.
    #[inline]
    pub(crate) fn height(&self, place: Vec2) -> Option<f32> {
        let [first, second, third] = self.exact_corners();
        let place_of = |corner: DVec3| corner.xz() - place.as_dvec2();
        let [a, b, c] = [place_of(first), place_of(second), place_of(third)];
        let weights = DVec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
        let whole = weights.element_sum();
        if !((weights.min_element() >= 0.0) & (whole > 0.0) && self.holds_at(place)) {
            return None;
        }
        let rise = (second.y - first.y) * weights.y + (third.y - first.y) * weights.z;
        Some((first.y + rise / whole) as f32)
    }

    /// The point of its outline that is nearest to a place, seen from above, if the window has that.
    pub(crate) fn nearest_on_outline(&self, place: Vec2) -> Option<Vec3> {
        let on_edge = |edge: usize| {
            let [from, to] = [edge, (edge + 1) % 3].map(|at| Vec3::from(*self.corners[at]));
            let along = (to - from).xz();
            let share =
                (place - from.xz()).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
            from + (to - from) * share.clamp(0.0, 1.0)
        };
        let distance = |point: &Vec3| point.xz().distance_squared(place);
        let nearest = (0..3).map(on_edge).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|point| self.holds_at(point.xz()))
    }

    /// The part of it that is under the line between two places.
    #[inline]
    pub(crate) fn section(&self, from: Vec2, to: Vec2) -> Option<Section> {
        let start = from.as_dvec2();
        let along = to.as_dvec2() - start;
        let [a, b, c] = self.exact_corners();
        let side = |corner: DVec3| along.perp_dot(corner.xz() - start);
        let sides = DVec3::new(side(a), side(b), side(c));
        if (sides.min_element() > 0.0) | (sides.max_element() < 0.0) {
            return None;
        }
        // Each corner as a share of the way and a height. The line leaves two sides of the lone one.
        let per_length = along.length_squared().recip();
        let seen = |it: DVec3| DVec2::new(along.dot(it.xz() - start) * per_length, it.y);
        let corners = [seen(a), seen(b), seen(c)];
        // A line along a side counts as just inside.
        let is_beyond = select_unpredictable(
            sides.max_element() > 0.0,
            sides.cmpgt(DVec3::ZERO),
            sides.cmpge(DVec3::ZERO),
        );
        let lone = [0, 0, 1, 2, 2, 1, 0, 0][is_beyond.bitmask() as usize];
        let crossing = |other: usize| {
            corners[lone].lerp(corners[other % 3], sides[lone] / (sides[lone] - sides[other % 3]))
        };
        let (one, two) = (crossing(lone + 1), crossing(lone + 2));
        let (near, far) = select_unpredictable(one.x <= two.x, (one, two), (two, one));

        let mut shares = DVec2::new(near.x.max(0.0), far.x.min(1.0));
        if let Some(window) = self.window {
            let [low, high] = window.map(|corner| Vec2::from(corner).as_dvec2() - start);
            for axis in 0..2 {
                if along[axis] != 0.0 {
                    let [a, b] = [low[axis], high[axis]].map(|it| it / along[axis]);
                    shares = DVec2::new(shares.x.max(a.min(b)), shares.y.min(a.max(b)));
                } else if low[axis] > 0.0 || high[axis] < 0.0 {
                    return None;
                }
            }
        }
        let rise = (far.y - near.y) / (far.x - near.x);
        (near.x < far.x && shares.x < shares.y).then(|| Section {
            start: shares.x,
            end: shares.y,
            height: near.y + rise * (shares.x - near.x),
            rise,
            is_walkable: self.is_walkable(),
        })
    }

    #[inline]
    fn holds_at(&self, place: Vec2) -> bool {
        self.window.is_none_or(|&[low, high]| {
            place.cmpge(low.into()).all() & place.cmple(high.into()).all()
        })
    }
}
