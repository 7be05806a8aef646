//! Looks at who is already at an agent's goal.

use glam::{Vec2, Vec3Swizzles};

use super::{Avoidance, Body, Intent, MARGIN, Scene};

/// The cosine and sine of the angle between the places that are tried round a goal, and how many
/// of those make a half circle.
const TURN: Vec2 = Vec2::new(0.991_444_9, 0.130_526_2);
const TURNS: usize = 24;

impl Avoidance {
    /// Lists the others that come within `margin` of where the agent may stop.
    fn find_at_goal(&mut self, scene: Scene<'_>, own: &Body, intent: &Intent<'_>, margin: f32) {
        let goal = intent.goal.point;
        let there = Body {
            place: goal.xz(),
            feet: goal.y,
            head: goal.y + intent.settings.height(),
            ..*own
        };
        scene.grid.find(&there, self.index, intent.goal.stop_distance + margin, &mut self.found);
    }

    /// Whether another agent stands where this one would stop, and is not only passing or pushed there.
    pub(super) fn is_goal_taken(
        &mut self,
        scene: Scene<'_>,
        own: &Body,
        intent: &Intent<'_>,
    ) -> bool {
        // One that rests is slower to think its goal free, so that it does not start and stop.
        let margin = if intent.velocity == Vec2::ZERO { 4.0 * MARGIN } else { 2.0 * MARGIN };
        let goal = intent.goal;
        let stays = |other: &Body| {
            let room = own.radius + other.radius + goal.stop_distance + other.goal.stop_distance;
            other.has_made_do || other.goal.point.distance(goal.point) < room
        };
        goal.is_agent || {
            self.find_at_goal(scene, own, intent, margin * own.radius);
            self.found.iter().any(|other| stays(&scene.bodies[other.body as usize]))
        }
    }

    /// For an agent that is up against others on the ring where it would stop: which way to turn,
    /// 1 or -1, to go round to the nearest free place on it.
    pub(super) fn free_side(
        &mut self,
        scene: Scene<'_>,
        own: &Body,
        intent: &Intent<'_>,
    ) -> Option<f32> {
        let is_against_one = || {
            self.near
                .iter()
                .any(|near| near.gap < own.radius && scene.bodies[near.body as usize].is_settled)
        };
        if !(intent.may_circle && is_against_one()) {
            return None;
        }
        self.find_at_goal(scene, own, intent, 0.0);
        let goal = intent.goal;
        let is_free = |offset: Vec2| {
            let mut others = self.found.iter().map(|other| &scene.bodies[other.body as usize]);
            others.all(|other| {
                let room = (own.radius + other.radius) * (1.0 + MARGIN / 2.0);
                !other.is_settled || other.place.distance(goal.point.xz() + offset) > room
            })
        };
        let start = (own.place - goal.point.xz()).normalize_or_zero() * goal.stop_distance;
        let turns_until_free = |side: f32| {
            // To pass on the one side of the goal is to go round it the other way.
            let turn = TURN * Vec2::new(1.0, -side);
            let places =
                std::iter::successors(Some(turn.rotate(start)), |&it| Some(turn.rotate(it)));
            Some((places.take(TURNS).position(is_free)?, side))
        };
        [1.0, -1.0].into_iter().filter_map(turns_until_free).min_by_key(|it| it.0).map(|it| it.1)
    }
}
