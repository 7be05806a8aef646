//! The shortest way from a point to anywhere beyond a portal, in a fixed amount of memory.
//!
//! ```text
//!             post --- post     The way to a point is straight from the apex if that is between
//!           /           |       the two sides. Otherwise it bends round the posts of one side, of
//!      apex           portal    which the last is the portal's end. A side that is full forgets
//!           \           |       its flattest corner, which makes a way round it a little too short.
//!             post --- post
//! ```

use glam::Vec2;

const POSTS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Funnel {
    pub(super) apex: Vec2,
    /// Left, then right.
    sides: [Side; 2],
}

#[derive(Clone, Copy)]
struct Post {
    point: Vec2,
    /// Of the way from the apex.
    length: f32,
}

/// With fewer corners than posts, the last is repeated.
#[derive(Clone, Copy)]
struct Side([Post; POSTS]);

impl Side {
    #[inline(always)]
    fn end(&self) -> Post {
        self.0[POSTS - 1]
    }

    /// Ends at `end`, after the post of number `last`.
    #[inline(always)]
    fn continue_from(&mut self, last: usize, end: Post) {
        if last == POSTS - 1 {
            let post = |at: usize| self.0.get(at).copied().unwrap_or(end);
            let detour = |at: usize| {
                let [before, after] = [post(at - 1), post(at + 1)];
                after.length - before.length - before.point.distance(after.point)
            };
            let flattest = (1..POSTS).min_by(|&a, &b| detour(a).total_cmp(&detour(b)));
            let forgotten = flattest.unwrap_or(last);
            self.0.copy_within(forgotten + 1.., forgotten);
        }
        self.0[(last + 1).min(POSTS - 1)..].fill(end);
    }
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
        Self { apex, sides: [Side([Post { point: apex, length: 0.0 }; POSTS]); 2] }
    }

    /// The side and the number of the last post on the way to a point, unless the way is straight.
    #[inline(always)]
    fn last_post(&self, point: Vec2) -> Option<(usize, usize)> {
        let side =
            (0..2).find(|&it| is_outside(it, self.apex, self.sides[it].0[0].point, point))?;
        let posts = &self.sides[side].0;
        let is_passed = |&at: &usize| is_outside(side, posts[at - 1].point, posts[at].point, point);
        Some((side, (1..POSTS).take_while(is_passed).count()))
    }

    /// The length of the way from the apex to a point beyond the portal.
    #[inline(always)]
    pub(super) fn length_to(&self, point: Vec2) -> f32 {
        let apex = Post { point: self.apex, length: 0.0 };
        let post = self.last_post(point).map_or(apex, |(side, at)| self.sides[side].0[at]);
        post.length + post.point.distance(point)
    }

    /// The funnel through the next portal, and how far its apex is from this one's.
    #[inline]
    pub(super) fn through(&self, ends: [Vec2; 2]) -> (Self, f32) {
        let mut next = *self;
        let moved = next.move_end(0, ends[0]) + next.move_end(1, ends[1]);
        (next, moved)
    }

    /// Returns how far the apex has moved.
    #[inline(always)]
    fn move_end(&mut self, side: usize, point: Vec2) -> f32 {
        if point == self.sides[side].end().point {
            return 0.0;
        }
        let mut moved = 0.0;
        if let Some((hiding, at)) = self.last_post(point) {
            let Side(posts) = self.sides[hiding];
            let length = posts[at].length + posts[at].point.distance(point);
            if hiding == side {
                self.sides[side].continue_from(at, Post { point, length });
                return 0.0;
            }
            // The other side hides the whole portal, so the apex moves up to the corner.
            Post { point: self.apex, length: moved } = posts[at];
            self.sides[hiding] = Side(std::array::from_fn(|number| {
                let post = posts[(at + 1 + number).min(POSTS - 1)];
                Post { length: post.length - moved, ..post }
            }));
        }
        self.sides[side] = Side([Post { point, length: self.apex.distance(point) }; POSTS]);
        moved
    }

    /// The length of the shortest way from the apex that touches the portal and ends at a point.
    #[inline]
    pub(super) fn length_by_portal(&self, point: Vec2) -> f32 {
        let [left, right] = self.sides.map(|side| side.end().point);
        let along = right - left;
        let beyond = along.perp_dot(point - left);
        // The way to a point on the near side is as long as that to its mirror image.
        let mirrored = point - along.perp() * (2.0 * beyond / along.length_squared());
        self.length_to(if beyond < 0.0 { mirrored } else { point })
    }

    /// The length of the way to the nearer end of the portal.
    #[inline]
    pub(super) fn shorter_side(&self) -> f32 {
        self.sides[0].end().length.min(self.sides[1].end().length)
    }

    /// How near the portal comes to the apex, at the least.
    #[inline]
    pub(super) fn length_to_portal(&self) -> f32 {
        let [left, right] = self.sides.map(|side| side.end().point - self.apex);
        let along = right - left;
        let share = -left.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        self.length_to(self.apex + left + along * share.clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_way_goes_round_every_corner_while_a_long_portal_stays_in_sight() {
        let far_end = vec2(30.0, -10.0);
        let mut funnel = Funnel::at(Vec2::ZERO);
        for corner in [vec2(10.0, 0.0), vec2(13.0, 4.0), vec2(13.0, 6.0)] {
            funnel = funnel.through([corner, far_end]).0;
        }
        assert_eq!(funnel.length_to(vec2(18.0, 16.0)), 10.0 + 5.0 + 13.0);
    }
}
