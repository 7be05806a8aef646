//! How much longer a way is over the ground than seen from above.
//!
//! The ways through a portal differ in that, and a label stands for all of them. It knows the
//! extra length of those to the portal's ends and its middle, and interpolates between them.
//!
//! What gentle ground would add is left out everywhere. That misjudges no route by more than
//! [`GENTLE`], and spares most polygons a look at their heights.

use glam::Vec2;

use crate::Polygon;
use crate::tile::GENTLE;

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

/// The extra length of a straight walk between two points of a polygon. A large polygon can hold a
/// whole hump, so the ground is looked at halfway too.
#[inline]
pub(super) fn extra_length(polygon: Polygon<'_>, from: Vec2, to: Vec2) -> f32 {
    if polygon.record.is_gentle || from == to {
        return 0.0;
    }
    let detail = polygon.detail();
    let height = |place: Vec2| {
        let height = detail.and_then(|detail| detail.rough_height(place));
        height.unwrap_or_else(|| polygon.height([place.x, 0.0, place.y]))
    };
    let [start, middle, end] = [height(from), height(from.midpoint(to)), height(to)];
    let run = from.distance(to) / 2.0;
    let extra = |rise: f32| (Vec2::new(run, rise).length() - run * (1.0 + GENTLE)).max(0.0);
    extra(middle - start) + extra(end - middle)
}
