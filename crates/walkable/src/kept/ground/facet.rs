//! A triangle of the ground, and the part of it that has not been replaced.

use crate::kept::geometry::Marked;
use crate::kept::places::{Bounds, bounds_of};
use crate::recast::UNWALKABLE;

/// A rectangle of the ground plane, ends included: the lowest and highest x and z.
pub(crate) type Window = [[f32; 2]; 2];

pub(super) const EVERYWHERE: Window = [[f32::MIN; 2], [f32::MAX; 2]];

/// A triangle that holds only within a window. Cutting the triangle itself would round its
/// corners, and so move its plane and open cracks beside it.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    pub(crate) corners: [[f32; 3]; 3],
    pub(crate) walkable: bool,
    pub(crate) window: Window,
}

impl Facet {
    pub(crate) fn whole((corners, area): Marked) -> Self {
        Self { corners, walkable: area != UNWALKABLE, window: EVERYWHERE }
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
