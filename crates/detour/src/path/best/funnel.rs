//! The shortest way from a point to anywhere beyond a portal, in a fixed amount of memory.
//!
//! ```text
//!             post --- end      The way to a point is straight from the apex if that is between
//!           /           |       the two posts. Otherwise it bends round a post, and then round the
//!      apex           portal    portal's end if it must. Corners between a post and an end are
//!           \           |       forgotten, which makes a way round a curve a little too short.
//!             post --- end
//! ```

use glam::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Funnel {
    pub(super) apex: Vec2,
    /// Left, then right.
    sides: [Side; 2],
}

#[derive(Clone, Copy)]
struct Side {
    post: Vec2,
    end: Vec2,
    /// The lengths of the ways from the apex.
    to_post: f32,
    to_end: f32,
}

/// Whether `point` lies beyond the line from `from` through `through`, on the left or the right.
#[inline(always)]
fn is_outside(side: usize, from: Vec2, through: Vec2, point: Vec2) -> bool {
    let leftward = (through - from).perp_dot(point - from);
    if side == 0 { leftward > 0.0 } else { leftward < 0.0 }
}

impl Funnel {
    /// One that sees all round.
    #[inline]
    pub(super) fn at(apex: Vec2) -> Self {
        Self { apex, sides: [Side { post: apex, end: apex, to_post: 0.0, to_end: 0.0 }; 2] }
    }

    /// The last corner on the way to a point, and how far that is from the apex.
    #[inline(always)]
    fn last_corner(&self, point: Vec2) -> (Vec2, f32) {
        for (side, Side { post, end, to_post, to_end }) in self.sides.into_iter().enumerate() {
            if is_outside(side, self.apex, post, point) {
                return if is_outside(side, post, end, point) {
                    (end, to_end)
                } else {
                    (post, to_post)
                };
            }
        }
        (self.apex, 0.0)
    }

    /// The length of the way from the apex to a point beyond the portal.
    #[inline(always)]
    pub(super) fn length_to(&self, point: Vec2) -> f32 {
        let (corner, before) = self.last_corner(point);
        before + corner.distance(point)
    }

    /// The funnel through the next portal, and how far its apex is from this one's.
    #[inline]
    pub(super) fn through(&self, ends: [Vec2; 2]) -> (Self, f32) {
        let lengths = ends.map(|end| self.length_to(end));
        let mut next = *self;
        let mut moved = 0.0;
        for side in 0..2 {
            // Where the whole portal is hidden on one side, the apex moves up to the corner.
            let old = self.sides[side];
            if is_outside(side, self.apex, old.post, ends[1 - side]) {
                let (apex, length) = self.last_corner(ends[1 - side]);
                next = Self::at(apex);
                next.sides[side].post = old.end;
                next.sides[side].to_post = old.to_end - length;
                moved = length;
            }
        }
        for (side, own) in next.sides.iter_mut().enumerate() {
            own.end = ends[side];
            own.to_end = lengths[side] - moved;
            if !is_outside(side, next.apex, own.post, own.end) {
                own.post = own.end;
                own.to_post = own.to_end;
            }
        }
        (next, moved)
    }

    /// The length of the shortest way from the apex that touches the portal and ends at a point.
    #[inline]
    pub(super) fn length_by_portal(&self, point: Vec2) -> f32 {
        let [left, right] = self.sides.map(|side| side.end);
        let along = right - left;
        let beyond = along.perp_dot(point - left);
        // The way to a point on the near side is as long as that to its mirror image.
        let mirrored = point - along.perp() * (2.0 * beyond / along.length_squared());
        self.length_to(if beyond < 0.0 { mirrored } else { point })
    }

    /// The length of the way to the nearer end of the portal.
    #[inline]
    pub(super) fn shorter_side(&self) -> f32 {
        self.sides[0].to_end.min(self.sides[1].to_end)
    }

    /// How near the portal comes to the apex, at the least.
    #[inline]
    pub(super) fn length_to_portal(&self) -> f32 {
        let [left, right] = self.sides.map(|side| side.end - self.apex);
        let along = right - left;
        let share = -left.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        self.length_to(self.apex + left + along * share.clamp(0.0, 1.0))
    }
}
