//! Optimal reciprocal collision avoidance: van den Berg, Guy, Lin and Manocha (2011).
//!
//! Two things differ from the paper. An agent that wants to get past another steers for the side
//! of the velocity obstacle, where the paper's brakes for its front and so stalls head-on. And no
//! limit asks for more than a halt.

use glam::Vec2;

use super::limits::Limit;
use crate::plane::to_segment;

/// The sine by which a meeting that is nearly head-on is counted toward one side, so that both
/// agents, and all agents, pick the same.
const TIE_BREAK: f32 = 0.05;

/// Two agents, as the one that is choosing sees them.
pub(super) struct Encounter {
    /// The way to the other, of length 1.
    pub(super) direction: Vec2,
    pub(super) distance: f32,
    /// The distance to keep between their centers.
    pub(super) room: f32,
    pub(super) own_velocity: Vec2,
    pub(super) other_velocity: Vec2,
    /// How much of the avoiding falls to this agent.
    pub(super) share: f32,
}

impl Encounter {
    /// The velocities that keep the two apart for `horizon` seconds.
    pub(super) fn limit(&self, wanted: Vec2, horizon: f32) -> Limit {
        if self.distance <= self.room {
            return Limit::new(self.direction, self.other_velocity.dot(self.direction));
        }
        let closing = self.own_velocity - self.other_velocity;
        let from_front = closing - self.direction * (self.distance / horizon);
        let sine = self.room / self.distance;
        let from_front_length = from_front.length();
        let is_before_front = -from_front.dot(self.direction) > sine * from_front_length;
        let (inward, depth) = if is_before_front && !self.would_collide(wanted, horizon) {
            (-from_front / from_front_length, self.room / horizon - from_front_length)
        } else {
            let passing = if is_before_front { wanted - self.other_velocity } else { closing };
            let side = (self.direction.perp_dot(passing) + TIE_BREAK * passing.length()).signum();
            let cosine = (1.0 - sine * sine).sqrt();
            let inward = self.direction * sine - self.direction.perp() * (side * cosine);
            (inward, closing.dot(inward))
        };
        Limit::new(inward, self.own_velocity.dot(inward) - depth * self.share)
    }

    fn would_collide(&self, velocity: Vec2, horizon: f32) -> bool {
        let travel = (velocity - self.other_velocity) * horizon;
        let miss = to_segment(self.direction * self.distance, [Vec2::ZERO, travel]);
        miss.length_squared() < self.room * self.room
    }
}
