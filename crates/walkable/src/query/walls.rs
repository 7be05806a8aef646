//! Whether the level's walls hide ground from a point.

use glam::Vec3;

use crate::scene::ground::{Cast, Targets};
use crate::{Nav, Result};

#[derive(Clone, Copy)]
pub(super) enum Viewpoint {
    Outside,
    /// The solid's own faces, which are seen from behind, hide nothing.
    InsideSolid,
}

/// The level as it is seen from one point, in the navmesh's axes.
pub(super) struct Walls<'a> {
    nav: &'a Nav,
    /// How far above the feet one looks. What is lower is a step, not a wall.
    lift: f32,
    eye: Vec3,
}

impl<'a> Walls<'a> {
    pub(super) fn new(nav: &'a Nav, feet: Vec3) -> Self {
        let size = nav.agent_size();
        let lift = (size.climb() + size.height() * 0.01).min(size.height() * 0.9);
        Self { nav, lift, eye: feet + Vec3::Y * lift }
    }

    /// Whether something stands between the point and one whose feet are here.
    pub(super) fn hide(&self, feet: Vec3, viewpoint: Viewpoint) -> bool {
        let targets = match viewpoint {
            Viewpoint::Outside => Targets::All,
            Viewpoint::InsideSolid => Targets::Fronts,
        };
        let is_blocked = |from, to| self.cast(from, to, targets).hit.is_some();
        let goal = feet + Vec3::Y * self.lift;
        // The edge of a crate does not hide the floor from one who is on top, or the other way round.
        let corner =
            if goal.y > self.eye.y { self.eye.with_y(goal.y) } else { goal.with_y(self.eye.y) };
        is_blocked(self.eye, goal)
            && (goal.y == self.eye.y || is_blocked(self.eye, corner) || is_blocked(corner, goal))
    }

    /// Whether the point is inside a solid: there are backs of faces above it and on all sides.
    /// On two sides another solid may come first, as a wall does that a cupboard is sunk into.
    ///
    /// # Errors
    /// That depends on ground that is not loaded.
    pub(super) fn are_all_round(&self) -> Result<bool> {
        if self.is_back_first(Vec3::Y)? != Some(true) {
            return Ok(false);
        }
        let mut backs_first = 0;
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            let Some(is_first) = self.is_back_first(side)? else { return Ok(false) };
            backs_first += usize::from(is_first);
        }
        Ok(backs_first >= 2)
    }

    /// Whether no front of a face comes before the first back in a direction, if there is a back.
    fn is_back_first(&self, direction: Vec3) -> Result<Option<bool>> {
        let [low, high] = self.nav.world().scene.reach.map(Vec3::from);
        let far = self.eye + direction * (low.distance(high) + self.lift);
        let cast = self.cast(self.eye, far, Targets::Backs);
        if let Some((place, entry)) = cast.unloaded {
            return Err(self.nav.not_loaded(place, (self.eye + (far - self.eye) * entry).into()));
        }
        // Where two solids touch, the one's back counts as before the other's front.
        let just_short =
            cast.hit.map(|back| Vec3::from(back.point).move_towards(self.eye, self.rounding()));
        Ok(just_short.map(|end| self.cast(self.eye, end, Targets::Fronts).hit.is_none()))
    }

    fn cast(&self, from: Vec3, to: Vec3, targets: Targets) -> Cast {
        // A point on a wall's very face is in front of it.
        let from = from.move_towards(to, self.rounding());
        self.nav.world().scene.cast(from.into(), to.into(), targets)
    }

    fn rounding(&self) -> f32 {
        (self.eye.abs().max_element() * f32::EPSILON * 4.0).max(self.lift * 1e-3)
    }
}
