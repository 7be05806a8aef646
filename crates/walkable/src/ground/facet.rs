//! A triangle of the ground, and the part of it that has not been replaced.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::places::{Bounds, bounds_of};
use crate::recast::UNWALKABLE;
use walkable_bake::Marked;

/// A rectangle of the ground plane, ends included: the lowest and highest x and z.
pub(crate) type Window = [[f32; 2]; 2];

pub(super) const EVERYWHERE: Window = [[f32::MIN; 2], [f32::MAX; 2]];

/// A triangle that holds only within a window. Cutting the triangle itself would round its
/// corners, and so move its plane and open cracks beside it.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    pub(crate) corners: [[f32; 3]; 3],
    pub(crate) area: u8,
    pub(crate) is_solid: bool,
    pub(crate) window: Window,
}

impl Facet {
    pub(crate) fn whole(Marked { corners, area, is_solid }: Marked) -> Self {
        Self { corners, area, is_solid, window: EVERYWHERE }
    }

    pub(crate) fn is_walkable(&self) -> bool {
        self.area != UNWALKABLE
    }

    /// What is in the window, as triangles to bake.
    pub(crate) fn triangles(self) -> impl Iterator<Item = Marked> {
        let mut corners = Vec::from(self.corners.map(|corner| Vec3::from(corner).as_dvec3()));
        let [low, high] = self.window.map(|corner| corner.map(f64::from));
        for (axis, limit, inward) in
            [(0, low[0], 1.0), (2, low[1], 1.0), (0, high[0], -1.0), (2, high[1], -1.0)]
        {
            let whole = std::mem::take(&mut corners);
            for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
                let [here, there] = [from, to].map(|corner| (corner[axis] - limit) * inward);
                corners.extend((here >= 0.0).then_some(from));
                corners.extend(
                    (here * there < 0.0).then(|| from + (to - from) * (here / (here - there))),
                );
            }
        }
        let Self { area, is_solid, .. } = self;
        (2..corners.len()).map(move |last| Marked {
            corners: [0, last - 1, last].map(|at| corners[at].as_vec3().into()),
            area,
            is_solid,
        })
    }

    /// The box around what is in the window. Its corners are the wrong way round if nothing is.
    pub(crate) fn bounds(&self) -> Bounds {
        let [low, high] = bounds_of(self.corners);
        let [first, last] = self.window;
        [
            [low[0].max(first[0]), low[1], low[2].max(first[1])],
            [high[0].min(last[0]), high[1], high[2].min(last[1])],
        ]
    }

    /// How much it rises for each unit along x and z, unless it faces down or is all but upright.
    pub(crate) fn gradient(&self) -> Option<Vec2> {
        const STEEPEST: f32 = 20.0;
        let [a, b, c] = self.corners.map(|corner| Vec3::from(corner).as_dvec3());
        let normal = (b - a).cross(c - a);
        let gradient = (normal.xz() / -normal.y).as_vec2();
        (normal.y > 0.0 && gradient.length_squared() <= STEEPEST * STEEPEST).then_some(gradient)
    }

    /// Its height at a place, if it is there and faces up. Two facets compute exactly opposite
    /// numbers for the edge that they share, so no place is between them.
    #[inline]
    pub(crate) fn height(&self, place: Vec2) -> Option<f32> {
        let [a, b, c] =
            self.corners.map(|[x, _, z]| DVec2::new(x.into(), z.into()) - place.as_dvec2());
        let weights = [c.perp_dot(b), a.perp_dot(c), b.perp_dot(a)];
        let whole = weights[0] + weights[1] + weights[2];
        if !(weights.iter().all(|&weight| weight >= 0.0) && whole > 0.0 && self.holds_at(place)) {
            return None;
        }
        let [first, second, third] = self.corners.map(|corner| f64::from(corner[1]));
        Some(
            (first + ((second - first) * weights[1] + (third - first) * weights[2]) / whole) as f32,
        )
    }

    /// The point of its outline that is nearest to a place, seen from above, if the window has that.
    pub(crate) fn nearest_on_outline(&self, place: Vec2) -> Option<Vec3> {
        let on_edge = |edge: usize| {
            let [from, to] = [edge, (edge + 1) % 3].map(|at| Vec3::from(self.corners[at]));
            let along = (to - from).xz();
            let share =
                (place - from.xz()).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
            from + (to - from) * share.clamp(0.0, 1.0)
        };
        let distance = |point: &Vec3| point.xz().distance_squared(place);
        let nearest = (0..3).map(on_edge).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|point| self.holds_at(point.xz()))
    }

    /// Between which shares of the way from one place to another it lies, and its heights there.
    pub(crate) fn section(&self, from: Vec2, to: Vec2) -> Option<[DVec2; 2]> {
        let gradient = self.gradient()?.as_dvec2();
        let start = from.as_dvec2();
        let along = to.as_dvec2() - start;
        let corners = self.corners.map(|[x, _, z]| DVec2::new(x.into(), z.into()));
        let edges = (0..3).map(|at| (corners[at], -(corners[(at + 1) % 3] - corners[at]).perp()));
        let [low, high] = self.window.map(|corner| Vec2::from(corner).as_dvec2());
        let window = [(low, DVec2::X), (low, DVec2::Y), (high, -DVec2::X), (high, -DVec2::Y)];
        let mut shares = [0.0_f64, 1.0];
        for (point, inward) in edges.chain(window.into_iter().filter(|_| self.window != EVERYWHERE))
        {
            let depth = (start - point).dot(inward);
            let gain = along.dot(inward);
            if gain > 0.0 {
                shares[0] = shares[0].max(-depth / gain);
            } else if gain < 0.0 {
                shares[1] = shares[1].min(-depth / gain);
            } else if depth < 0.0 {
                return None;
            }
        }
        let at_start = f64::from(self.corners[0][1]) + gradient.dot(start - corners[0]);
        (shares[0] < shares[1])
            .then(|| shares.map(|share| DVec2::new(share, at_start + share * gradient.dot(along))))
    }

    #[inline]
    fn holds_at(&self, place: Vec2) -> bool {
        let [low, high] = self.window.map(Vec2::from);
        place.cmpge(low).all() && place.cmple(high).all()
    }

    /// The part that is in `window` as well, if there may be any.
    pub(crate) fn within(self, [low, high]: Window) -> Option<Self> {
        let [first, last] = self.window;
        let window = [
            [0, 1].map(|axis| first[axis].max(low[axis])),
            [0, 1].map(|axis| last[axis].min(high[axis])),
        ];
        let part = Self { window, ..self };
        let [low, high] = part.bounds();
        (low[0] <= high[0] && low[2] <= high[2]).then_some(part)
    }

    /// The parts that are outside `window`.
    pub(crate) fn without(self, window: Window) -> impl Iterator<Item = Self> {
        let [[west, south], [east, north]] = window;
        let [least, most] = [f32::MIN, f32::MAX];
        let around = [
            [[least, least], [west.next_down(), most]],
            [[east.next_up(), least], [most, most]],
            [[west, least], [east, south.next_down()]],
            [[west, north.next_up()], [east, most]],
        ];
        let parts = match self.within(window) {
            Some(_) => around.map(|side| self.within(side)),
            None => [Some(self), None, None, None],
        };
        parts.into_iter().flatten()
    }
}
