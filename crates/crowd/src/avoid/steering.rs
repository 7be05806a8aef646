//! Turns the velocity that an agent would take alone into the one that it wants in company.

use glam::Vec2;

use super::limits::{Limit, nearest_allowed};
use super::{Body, Choice, Claim, Intent, MARGIN, Near, Rank, SQUEEZE, Scene, Seniority};
use crate::plane::{at_most, flat};

/// The gap, as a multiple of the two radii, within which agents take note of each other.
const PERSONAL_SPACE: f32 = 2.0;
/// The gap, likewise, within which they count as touching.
const CONTACT: f32 = 0.4;
/// How hard walkers edge apart, as a share of their speed, and twice that from one that outranks
/// them. A packed crowd has no room to give way in.
const SEPARATION: f32 = 0.25;
/// The tangent of the angle by which an agent that is held up keeps to one side. All pick the same
/// side, so lanes and roundabouts form.
const SIDE_BIAS: f32 = 0.6;

/// The share of its velocity that an agent in a heap loses in its time scale.
const DRAG: f32 = 0.1;

/// An agent among its neighbors.
pub(super) struct Company<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) own: &'a Body,
    pub(super) intent: &'a Intent<'a>,
    pub(super) near: &'a [Near],
    pub(super) walls: &'a [Limit],
    /// The way round its goal to a free place at its stopping distance, if it should look for one.
    pub(super) free_side: Option<f32>,
}

impl Company<'_> {
    /// The velocity that the agent wants, its claim, and what is in its way.
    pub(super) fn steer(&self) -> Choice {
        let Intent { goal, settings, .. } = *self.intent;
        let mut choice = self.negotiate();
        let is_obstacle = |(near, other): &(&Near, &Body)| {
            self.is_immovable(other)
                && self.is_in_the_way(near, other)
                && !other.occupies(goal, self.own.radius)
        };
        if self.intent.is_hindered {
            choice.blocker = self.close_neighbors().find(is_obstacle).map(|(_, other)| other.place);
        }
        choice.is_crowded_out = self.neighbors().any(|(near, other)| self.is_rival(near, other));

        let mut velocity = choice.claim.velocity;
        if !choice.claim.is_yielding {
            let round = self.go_round();
            velocity = round.unwrap_or_else(|| self.keep_to_side());
            if round.is_some() && self.free_side.is_some() {
                choice.claim.velocity = Vec2::ZERO;
            }
        }
        // Getting out of another comes before any errand.
        let overlap = self.out_of_overlap();
        if overlap != Vec2::ZERO && !choice.claim.is_yielding {
            let rank = Rank::new(settings.priority(), Seniority::OVERLAPPING);
            choice.claim = Claim::unconditional(overlap, rank);
            velocity = Vec2::ZERO;
        }
        let velocity = velocity + overlap + self.separation(choice.claim.rank);
        Choice { velocity: at_most(velocity, settings.speed()), ..choice }
    }

    fn neighbors(&self) -> impl Iterator<Item = (&Near, &Body)> {
        self.near.iter().map(|near| (near, &self.scene.bodies[near.body as usize]))
    }

    pub(super) fn close_neighbors(&self) -> impl Iterator<Item = (&Near, &Body)> {
        self.neighbors().filter(|(near, _)| near.gap < PERSONAL_SPACE * near.radii)
    }

    /// Whether a neighbor wants the same place, and keeps the agent from it by standing there or
    /// having settled on the way.
    fn is_rival(&self, near: &Near, other: &Body) -> bool {
        let goal = self.intent.goal;
        let radii = near.radii;
        let gathering = || (2.0 * radii).max(other.position().distance(other.goal.point) - radii);
        near.gap < CONTACT * radii
            && ((other.is_settled && !other.is_walking) || other.occupies(goal, self.own.radius))
            && near.direction.dot(flat(goal.point.into()) - self.own.place) > 0.0
            && (other.has_made_do || other.goal.point.distance(goal.point) < gathering())
    }

    fn is_in_the_way(&self, near: &Near, other: &Body) -> bool {
        let wanted = self.intent.velocity;
        let offset = other.place - self.own.place;
        wanted.dot(offset) > 0.0 && wanted.perp_dot(offset).abs() < near.radii * wanted.length()
    }

    fn is_immovable(&self, other: &Body) -> bool {
        !other.is_pushable
            || (other.is_settled && other.claim.rank.priority > self.intent.settings.priority())
    }

    /// The way round those that will not move, or that have their places round its goal: it turns
    /// until nobody is ahead, to the other side if a wall comes first.
    fn go_round(&self) -> Option<Vec2> {
        /// The cosine and sine of one turn, and how many make a little over a half circle.
        const TURN: Vec2 = Vec2::new(0.96, 0.28);
        const TURNS: usize = 13;
        let Intent { velocity: wanted, is_hindered, side, settings, goal, .. } = *self.intent;
        let radius = self.own.radius;
        let is_blocked = |way: &Vec2| {
            self.neighbors().any(|(near, other)| {
                let aside = way.perp_dot(near.direction).abs() * (near.gap + near.radii);
                let is_ahead = near.gap < radius
                    && way.dot(near.direction) > 0.0
                    && aside < near.radii * (1.0 + MARGIN / 2.0) * way.length();
                let stays =
                    self.is_immovable(other) || (self.free_side.is_some() && other.is_settled);
                is_ahead && stays && !other.is_walking && !other.occupies(goal, radius)
            })
        };
        let is_open =
            |way: &Vec2| nearest_allowed(*way, self.walls).dot(*way) > way.length_squared() / 2.0;
        let round = |side: f32| {
            let turn = TURN * Vec2::new(1.0, side);
            let ways =
                std::iter::successors(Some(turn.rotate(wanted)), |&way| Some(turn.rotate(way)));
            ways.take(TURNS).take_while(is_open).find(|way| !is_blocked(way))
        };
        let is_stuck = self.free_side.is_some()
            || (is_hindered && settings.avoidance() && goal.remaining > radius);
        let side = self.free_side.unwrap_or(side);
        (is_stuck && is_blocked(&wanted)).then(|| round(side).or_else(|| round(-side)))?
    }

    fn keep_to_side(&self) -> Vec2 {
        let Intent { velocity: wanted, hindrance, settings, .. } = *self.intent;
        let has_company = self.close_neighbors().next().is_some();
        let tangent = if settings.avoidance() && has_company { SIDE_BIAS * hindrance } else { 0.0 };
        (wanted + wanted.perp() * tangent) / (1.0 + tangent * tangent).sqrt()
    }

    /// The velocity that takes the agent away from walkers that are close.
    fn separation(&self, rank: Rank) -> Vec2 {
        if !(self.intent.settings.avoidance() && self.own.is_pushable) {
            return Vec2::ZERO;
        }
        let walkers = self.close_neighbors().filter(|(_, other)| other.is_walking);
        let from_each = walkers.map(|(near, other)| {
            let closeness = (1.0 - near.gap / (PERSONAL_SPACE * near.radii)).min(1.0);
            let share = if other.claim.rank > rank { 2.0 * SEPARATION } else { SEPARATION };
            near.direction * (closeness * share)
        });
        from_each.sum::<Vec2>() * -self.intent.velocity.length()
    }

    /// The velocity that takes the agent out of any that it overlaps, as after a spawn.
    fn out_of_overlap(&self) -> Vec2 {
        let settings = self.intent.settings;
        let overlapping = self.near.iter().filter(|near| near.gap < -SQUEEZE * self.own.radius);
        let depth: Vec2 = overlapping.map(|near| near.direction * near.gap).sum();
        let time = self.scene.dt.max(settings.time_scale());
        // In the middle of a heap the overlaps cancel, and only momentum keeps it spreading.
        let kept = if depth == Vec2::ZERO { 0.0 } else { 1.0 - DRAG * self.scene.dt / time };
        at_most(depth / time + self.own.velocity * kept, settings.speed())
    }
}
