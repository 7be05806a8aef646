//! The shortest way from a point to anywhere beyond a portal, in a fixed amount of memory.
//!
//! ```text
//!             post --- post     The way to a point is straight from the apex if that is between
//!           /           |       the two sides. Otherwise it bends round the posts of one side, of
//!      apex           portal    which the last is the portal's end. A side that is full forgets
//!           \           |       its flattest corner, which makes a way round it a little too short.
//!             post --- post
//! ```

use std::hint::select_unpredictable;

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

    /// The last of its first so many posts.
    #[inline(always)]
    fn last_of(&self, count: usize) -> Post {
        let [first, second, third] = self.0;
        select_unpredictable(count == 1, first, select_unpredictable(count == 2, second, third))
    }

    /// Ends at `point`, after so many of its posts.
    #[inline(always)]
    fn continue_to(&mut self, passed: usize, point: Vec2) {
        let last = self.last_of(passed);
        let end = Post { point, length: last.length + last.point.distance(point) };
        let [first, second, third] = self.0;
        let mut middle = select_unpredictable(passed == 1, end, second);
        if passed == POSTS {
            let detour = |before: Post, after: Post| {
                after.length - before.length - before.point.distance(after.point)
            };
            middle = if detour(first, third) <= detour(second, end) { third } else { second };
        }
        self.0 = [first, middle, end];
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

    /// How many posts of a side the way to a point goes round, unless the other side hides it.
    #[inline(always)]
    fn posts_passed(&self, side: usize, point: Vec2) -> usize {
        let [first, second, third] = &self.sides[side].0;
        let one = is_outside(side, self.apex, first.point, point);
        let two = one & is_outside(side, first.point, second.point, point);
        let three = two & is_outside(side, second.point, third.point, point);
        usize::from(one) + usize::from(two) + usize::from(three)
    }

    /// A side, and how many of its posts the way to a point goes round: none if it is straight.
    /// That cannot be predicted, so all are tried.
    #[inline(always)]
    fn way_to(&self, point: Vec2) -> (usize, usize) {
        let left = self.posts_passed(0, point);
        select_unpredictable(left > 0, (0, left), (1, self.posts_passed(1, point)))
    }

    /// The length of the way from the apex to a point beyond the portal.
    #[inline(always)]
    pub(super) fn length_to(&self, point: Vec2) -> f32 {
        let post = self.last_turn(point);
        post.length + post.point.distance(point)
    }

    /// Where the way to a point beyond the portal turns last, or the apex.
    #[inline(always)]
    fn last_turn(&self, point: Vec2) -> Post {
        let apex = Post { point: self.apex, length: 0.0 };
        let (side, passed) = self.way_to(point);
        let post = &self.sides[side].0[passed.saturating_sub(1)];
        *select_unpredictable(passed == 0, &apex, post)
    }

    /// Its left and its right end.
    #[inline(always)]
    pub(super) fn portal(&self) -> [Vec2; 2] {
        self.sides.map(|side| side.end().point)
    }

    /// Where the way to a point beyond the portal crosses it.
    #[inline]
    pub(super) fn crossing_to(&self, point: Vec2) -> Vec2 {
        let [left, right] = self.portal();
        let from = self.last_turn(point).point;
        let along = right - left;
        let mut share = (from - left).perp_dot(point - from) / along.perp_dot(point - from);
        if !share.is_finite() {
            // The way runs along the portal.
            share = (from - left).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        }
        left + along * share.clamp(0.0, 1.0)
    }

    /// The funnel through the next portal, and how far its apex is from this one's.
    #[inline]
    pub(super) fn through(&self, ends: [Vec2; 2]) -> (Self, f32) {
        let mut next = *self;
        let moved = next.move_end::<0>(ends[0]) + next.move_end::<1>(ends[1]);
        (next, moved)
    }

    /// Returns how far the apex has moved. No post is picked by its number, so all stay in registers.
    #[inline(always)]
    fn move_end<const SIDE: usize>(&mut self, point: Vec2) -> f32 {
        if point == self.sides[SIDE].end().point {
            return 0.0;
        }
        let own = self.posts_passed(SIDE, point);
        let other = self.posts_passed(1 - SIDE, point);
        // Behind the apex both sides are passed, and the left one counts.
        if own > 0 && (SIDE == 0 || other == 0) {
            self.sides[SIDE].continue_to(own, point);
            return 0.0;
        }
        let mut moved = 0.0;
        if other > 0 {
            // The other side hides the whole portal, so the apex moves up to the corner.
            let hiding = &mut self.sides[1 - SIDE];
            Post { point: self.apex, length: moved } = hiding.last_of(other);
            let [_, second, third] = hiding.0;
            let rest = [select_unpredictable(other == 1, second, third), third, third];
            *hiding = Side(rest.map(|post| Post { length: post.length - moved, ..post }));
        }
        self.sides[SIDE] = Side([Post { point, length: self.apex.distance(point) }; POSTS]);
        moved
    }

    /// The length of the shortest way from the apex that touches the portal and ends at a point.
    #[inline(always)]
    pub(super) fn length_by_portal(&self, point: Vec2) -> f32 {
        let [left, right] = self.portal();
        let along = right - left;
        let beyond = along.perp_dot(point - left);
        // The way to a point on the near side is as long as that to its mirror image.
        let mirrored = point - along.perp() * (2.0 * beyond / along.length_squared());
        self.length_to(select_unpredictable(beyond < 0.0, mirrored, point))
    }

    /// The length of the way to the nearer end of the portal.
    #[inline]
    pub(super) fn shorter_side(&self) -> f32 {
        self.sides[0].end().length.min(self.sides[1].end().length)
    }

    /// The end of the portal to which the way is shorter.
    #[inline]
    pub(super) fn nearer_end(&self) -> Vec2 {
        let [left, right] = self.sides.map(|side| side.end());
        if left.length < right.length { left.point } else { right.point }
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
