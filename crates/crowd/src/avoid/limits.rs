//! Half-planes of velocity, and the nearest velocity inside them all (Seidel's method).
//!
//! Every limit allows standing still. So there is always an answer, and it is never faster than
//! what was asked for.

use glam::Vec2;

/// Lines that differ by less than this sine are parallel.
const PARALLEL: f32 = 1e-5;

/// Allows velocities that go no faster than `speed` in `direction`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    direction: Vec2,
    speed: f32,
}

impl Limit {
    /// `direction` has length 1.
    pub(super) fn new(direction: Vec2, speed: f32) -> Self {
        Self { direction, speed: speed.max(0.0) }
    }

    /// The velocity on this limit's line that is nearest to `wanted` and keeps the `others`.
    fn nearest_on_line(self, wanted: Vec2, others: &[Self]) -> Vec2 {
        let base = self.direction * self.speed;
        let along = self.direction.perp();
        let mut least = f32::NEG_INFINITY;
        let mut most = f32::INFINITY;
        for other in others {
            let rate = other.direction.dot(along);
            let room = other.speed - other.direction.dot(base);
            if rate > PARALLEL {
                most = most.min(room / rate);
            } else if rate < -PARALLEL {
                least = least.max(room / rate);
            }
        }
        // Only rounding leaves no room, and only where the limits meet in the origin.
        if least <= most { base + along * wanted.dot(along).clamp(least, most) } else { Vec2::ZERO }
    }
}

pub(super) fn nearest_allowed(wanted: Vec2, limits: &[Limit]) -> Vec2 {
    let mut velocity = wanted;
    for (index, limit) in limits.iter().enumerate() {
        if limit.direction.dot(velocity) > limit.speed {
            velocity = limit.nearest_on_line(wanted, &limits[..index]);
        }
    }
    velocity
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_allowed_velocity_is_nearer_than_the_answer() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut vector = || Vec2::new(dice.f32() - 0.5, dice.f32() - 0.5);
        for count in (1..12).cycle().take(300) {
            let limits: Vec<_> = (0..count)
                .map(|_| Limit::new(vector().normalize_or_zero(), vector().x + 0.2))
                .collect();
            let excess = |velocity: Vec2| {
                limits
                    .iter()
                    .map(|limit| limit.direction.dot(velocity) - limit.speed)
                    .fold(0.0, f32::max)
            };
            let wanted = vector() * 2.0;
            let answer = nearest_allowed(wanted, &limits);
            assert!(excess(answer) < 1e-4);
            for other in (0..200).map(|_| vector()).filter(|&other| excess(other) <= 0.0) {
                assert!(answer.distance(wanted) <= other.distance(wanted) + 1e-4);
            }
        }
    }
}
