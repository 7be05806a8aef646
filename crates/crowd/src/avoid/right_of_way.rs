//! Who makes way for whom.
//!
//! Avoidance alone treats all agents alike, so two that meet in a narrow door wait for ever. Here
//! an agent that is held up makes a [`Claim`] on the ground ahead. The one that was held up first
//! has the highest rank, and that passes to those whom it pushes and those who follow it. This is
//! priority inheritance, as in Okumura, Machida, Défago and Tamura's PIBT (2019), carried from a
//! grid to open ground.

use glam::Vec2;

use super::limits::nearest_allowed;
use super::{Body, Choice, Claim, Company, Near};
use crate::plane::at_most;

/// The share of a claim that those beside it feel, which breaks arches across doorways.
const SIDE_PRESSURE: f32 = 0.25;
/// The tangent of the angle by which one that is pushed steps off the pusher's line.
const SIDESTEP: f32 = 0.75;
/// How many times as fast it will go when a wall turns that step aside.
const MOST_SPEEDUP: f32 = 4.0;
/// The cosine within which two directions are the same way.
const ALIGNED: f32 = 0.85;

/// A neighbor's claim on the ground where the agent stands.
struct Demand<'a> {
    claim: &'a Claim,
    away: Vec2,
    /// How fast the agent must go that way.
    speed: f32,
}

impl Body {
    /// Whether it makes way for a claim of higher rank, which comes from a neighbor of this radius.
    ///
    /// Everybody does for one whose goal is free. If that is taken, nobody shoves the one who has it.
    /// And one who has settled moves only for one who is further from the goal, which evens a gathering out into a disc.
    fn heeds(&self, claim: &Claim, radius: f32) -> bool {
        let is_the_goal =
            (self.is_settled || claim.goal.is_agent) && self.occupies(claim.goal, radius);
        let is_worse_off = self.is_settled
            && !self.is_walking
            && self.goal.remaining + radius / 2.0 >= claim.goal.remaining;
        self.is_pushable && !(claim.goal.is_taken && (is_the_goal || is_worse_off))
    }
}

impl Company<'_> {
    /// The agent's claim; and if it has to make way, the velocity that does.
    pub(super) fn negotiate(&self) -> Choice {
        let rank = self.intent.rank;
        let course = nearest_allowed(self.intent.velocity, self.walls);
        let mut claim = Claim { rank, goal: self.intent.goal, ..Claim::default() };
        let mut demand: Option<Demand<'_>> = None;
        let mut is_outranked = false;
        for (near, other) in self.close_neighbors() {
            if other.claim.rank > rank && other.claim.velocity != Vec2::ZERO {
                is_outranked = true;
                let new = self.heed(near, other, course, &mut claim);
                // One claim may come by several ways. The bits of speeds above 0 are in their order.
                let weight = |it: &Demand<'_>| (it.claim.rank.origin(), it.speed.to_bits());
                demand = demand.into_iter().chain(new).max_by_key(weight);
            }
        }
        if let Some(demand) = demand.filter(|demand| demand.claim.rank > claim.rank) {
            claim = Claim {
                velocity: self.evade(&demand),
                rank: demand.claim.rank.for_pushed(self.intent.slot).unwrap_or_default().max(rank),
                goal: demand.claim.goal,
                is_yielding: true,
            };
        } else if self.intent.claims_room || claim.rank > rank {
            claim.velocity = course;
        }
        Choice { claim, is_outranked, ..Choice::default() }
    }

    /// Falls in with one of higher rank that goes the same way, or returns its demand for room.
    fn heed<'b>(
        &self,
        near: &Near,
        other: &'b Body,
        course: Vec2,
        own: &mut Claim,
    ) -> Option<Demand<'b>> {
        let claim = &other.claim;
        let wanted = self.intent.velocity;
        let away = -near.direction;
        let force = claim.velocity.length();
        let horizon = self.scene.dt.max(self.intent.settings.time_scale());
        let pressure = (claim.velocity.dot(away) + SIDE_PRESSURE * force).min(force);
        // Spacing lets a file move only with some gaps in it. If those took from the push, it would
        // die out. In the open it should, but along a wall it has to reach the end of the file.
        let spare = near.gap
            - if self.walls.is_empty() { 0.0 } else { 2.0 * pressure.max(0.0) * self.scene.dt };
        let speed = pressure - spare.max(0.0) / horizon;
        let is_pushed = speed > 0.0 && self.own.heeds(claim, other.radius);
        let is_same_way =
            !claim.is_yielding && wanted.dot(claim.velocity) > ALIGNED * wanted.length() * force;
        if is_pushed && !(is_same_way && course.dot(away) > 0.0) {
            return claim.rank.for_pushed(self.intent.slot).map(|_| Demand { claim, away, speed });
        }
        // In a passage a whole file goes through at once, instead of each forcing its own way.
        let is_in_file =
            !self.walls.is_empty() && wanted.dot(near.direction) > ALIGNED * wanted.length();
        if is_same_way && (is_pushed || is_in_file) {
            own.rank = claim.rank.for_follower(self.intent.slot)?.max(own.rank);
        }
        None
    }

    /// A velocity that meets a demand, off the pusher's line where the walls leave room for that.
    fn evade(&self, &Demand { claim, away, speed }: &Demand<'_>) -> Vec2 {
        let top_speed = self.intent.settings.speed();
        let push = claim.velocity;
        let aside = push.normalize_or_zero().perp() * push.perp_dot(away).signum();
        let free =
            nearest_allowed(at_most((away + aside * SIDESTEP) * speed, top_speed), self.walls);
        let gained = free.dot(away);
        if gained * MOST_SPEEDUP >= speed {
            return at_most(free * (speed / gained), top_speed);
        }
        // Cornered: it goes along with the pusher, or if that is passing, carries on.
        let is_ahead = push.dot(away) > 0.0;
        let along = if is_ahead { at_most(push, top_speed) } else { self.intent.velocity };
        let along = nearest_allowed(along, self.walls);
        if along.dot(away) > 0.0 || !is_ahead {
            // A push that is all but square to the wall must still get it out of the way.
            if is_ahead { along * MOST_SPEEDUP.min(speed / along.length()).max(1.0) } else { along }
        } else {
            at_most(free * MOST_SPEEDUP, top_speed)
        }
    }
}
