//! A triangle of the ground, and the part of it that has not been replaced.

use glam::{DVec3, Vec3};

use super::FloorFacet;
use crate::places::Bounds;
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
    #[inline]
    pub(crate) fn whole(Marked { corners, area, is_solid }: Marked) -> Self {
        Self { corners, area, is_solid, window: EVERYWHERE }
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
                if here >= 0.0 {
                    corners.push(from);
                }
                if here * there < 0.0 {
                    corners.push(from + (to - from) * (here / (here - there)));
                }
            }
        }
        let Self { area, is_solid, .. } = self;
        (2..corners.len()).map(move |last| Marked {
            corners: [0, last - 1, last].map(|at| corners[at].as_vec3().into()),
            area,
            is_solid,
        })
    }

    #[inline]
    pub(crate) fn exact_corners(&self) -> [DVec3; 3] {
        let exact = |corner: usize| Vec3::from(self.corners[corner]).as_dvec3();
        [exact(0), exact(1), exact(2)]
    }

    /// The box around the whole triangle.
    #[inline]
    pub(crate) fn whole_bounds(&self) -> [Vec3; 2] {
        let corner = |corner: usize| Vec3::from(self.corners[corner]);
        [corner(0).min(corner(1)).min(corner(2)), corner(0).max(corner(1)).max(corner(2))]
    }

    /// The box around what is in the window. Its corners are the wrong way round if nothing is.
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        let [low, high] = self.whole_bounds();
        let [first, last] = self.window;
        [
            low.max(Vec3::new(first[0], f32::MIN, first[1])).into(),
            high.min(Vec3::new(last[0], f32::MAX, last[1])).into(),
        ]
    }

    /// The same as a floor, if it faces up.
    #[inline]
    pub(crate) fn as_floor(&self) -> Option<FloorFacet<'_>> {
        let [a, b, c] = &self.corners;
        let window = Some(&self.window).filter(|&&window| window != EVERYWHERE);
        Some(FloorFacet { corners: [a, b, c], area: self.area, window })
            .filter(FloorFacet::faces_up)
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
