//! How much longer a way is over the ground than seen from above.
//!
//! The ways through a portal differ in that, and a label stands for all of them. It knows the
//! extra length of those to the portal's ends and its middle, and interpolates between them.
//!
//! What gentle ground would add is left out everywhere. That misjudges no route by more than
//! 1%, and spares most polygons a look at their slopes.

use glam::Vec2;

#[derive(Clone, Copy, Default)]
pub(super) struct Climb {
    /// At the portal's left end, its middle and its right end.
    extra: [f32; 3],
}

impl Climb {
    /// `extra_to` gives the extra length of the way to a point.
    #[inline]
    pub(super) fn over([left, right]: [Vec2; 2], extra_to: impl Fn(Vec2) -> f32) -> Self {
        Self { extra: [extra_to(left), extra_to(left.midpoint(right)), extra_to(right)] }
    }

    /// The extra length, if it is the same through all of the portal, as it is on level ground.
    #[inline(always)]
    pub(super) fn even(self) -> Option<f32> {
        let [left, middle, right] = self.extra;
        ((left == middle) & (middle == right)).then_some(middle)
    }

    #[inline(always)]
    pub(super) fn least(self) -> f32 {
        self.extra[0].min(self.extra[1]).min(self.extra[2])
    }

    /// The extra length of the way to a point of the portal between these ends.
    #[inline(always)]
    pub(super) fn at(self, [left, right]: [Vec2; 2], point: Vec2) -> f32 {
        if let Some(extra) = self.even() {
            return extra;
        }
        let along = right - left;
        let share = (point - left).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        let from_middle = (2.0 * share - 1.0).clamp(-1.0, 1.0);
        let end = self.extra[if from_middle < 0.0 { 0 } else { 2 }];
        self.extra[1] + (end - self.extra[1]) * from_middle.abs()
    }
}
