//! Turns the velocity that an agent would take alone into the one that it wants in company.

use glam::Vec2;

use super::limits::{Limit, nearest_allowed};
use super::{Body, Choice, Intent, MARGIN, Near, Rank, SQUEEZE, Scene, Seniority};
use crate::plane::{at_most, flat};

/// The gap, as a multiple of the two radii, within which agents take note of each other's rank.
const HAILING: f32 = 2.0;
/// The gap, likewise, within which walkers edge apart. A packed crowd has no room to give way in.
const ELBOW_ROOM: f32 = 2.2;
/// How hard they do, as a share of their speed: from one that outranks them, and from any other.
const EDGE_FROM_SENIOR: f32 = 0.5;
const EDGE_FROM_OTHER: f32 = 0.16;
/// How many beats ahead an agent steps out of the way of one that outranks it.
const YIELD_AHEAD: f32 = 0.8;
/// The share of a push that those beside the pusher feel, which breaks arches across doorways.
const SIDEWAYS_PUSH: f32 = 0.17;
/// The tangent of the angle by which one that is pushed steps off the pusher's line.
const SIDESTEP: f32 = 0.5;
/// How many times as fast it will go when a wall turns that step aside.
const MOST_HASTE: f32 = 4.0;
/// The cosine within which one that is pushed is beside the pusher, and not in front of it.
const ABREAST: f32 = 0.03;
/// The tangents of the angles by which an agent that is held up keeps to one side, against oncoming
/// agents and otherwise. All pick the same side, so lanes and roundabouts form.
const ASIDE_OPPOSED: f32 = 0.9;
const ASIDE_HELD_UP: f32 = 0.55;
/// The strain that oncoming agents count for before they have held anybody up.
const FOREBODING: f32 = 0.3;
/// The cosines within which two agents go the same way, and within which one is behind the other.
const SAME_WAY: f32 = 0.5;
const IN_FILE: f32 = 0.85;

/// The strain at which an agent gives up pressing on those that will not move. It then turns by
/// this cosine and sine, up to this many times, until its way is clear.
const SKIRT_STRAIN: f32 = 0.5;
const SKIRT_TURN: Vec2 = Vec2::new(0.96, 0.28);
const SKIRT_TURNS: usize = 14;

/// An agent among its neighbors.
pub(super) struct Company<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) own: &'a Body,
    pub(super) intent: &'a Intent<'a>,
    pub(super) near: &'a [Near],
    pub(super) walls: &'a [Limit],
}

/// A neighbor's claim on the ground where the agent stands.
struct Demand<'a> {
    from: &'a Body,
    away: Vec2,
    /// How fast the agent must go that way.
    speed: f32,
}

impl Company<'_> {
    /// The agent's rank and push, and the velocity that it wants.
    pub(super) fn settle(&self) -> Choice {
        let course = nearest_allowed(self.intent.velocity, self.walls);
        let mut choice = Choice { rank: self.intent.rank, ..Choice::default() };
        let mut demand: Option<Demand<'_>> = None;
        for (near, other) in
            self.neighbors().filter(|(near, other)| near.gap < HAILING * self.radii(other))
        {
            if other.is_settled {
                self.note_settled(near, other, &mut choice);
            }
            if other.rank > self.intent.rank {
                choice.is_outranked |= other.push != Vec2::ZERO;
                let new = self.heed(near, other, course, &mut choice);
                demand = demand.into_iter().chain(new).max_by_key(|demand| demand.from.rank);
            }
        }
        if let Some(demand) = demand.filter(|demand| demand.from.rank > choice.rank) {
            choice.rank = demand
                .from
                .rank
                .for_pushed(self.intent.slot)
                .unwrap_or_default()
                .max(self.intent.rank);
            choice.push = self.evade(&demand);
            (choice.is_yielding, choice.velocity) = (true, choice.push);
        } else {
            if self.intent.insists || choice.rank > self.intent.rank {
                choice.push = course;
            }
            choice.velocity = self.skirt().unwrap_or_else(|| self.keep_aside());
        }
        let separation = self.separation();
        if separation != Vec2::ZERO && choice.push == Vec2::ZERO {
            choice.push = separation;
            choice.rank = choice.rank.max(Rank::new(choice.rank.priority, Seniority::OVERLAPPING));
        }
        let velocity = choice.velocity + separation + self.edge_apart(choice.rank);
        choice.velocity = at_most(velocity, self.intent.settings.speed());
        choice
    }

    fn neighbors(&self) -> impl Iterator<Item = (&Near, &Body)> {
        self.near.iter().map(|near| (near, &self.scene.bodies[near.body as usize]))
    }

    fn radii(&self, other: &Body) -> f32 {
        self.own.radius + other.radius
    }

    fn note_settled(&self, near: &Near, other: &Body, choice: &mut Choice) {
        let radii = self.radii(other);
        if self.intent.velocity.dot(near.direction) > 0.0 && near.gap < 2.0 * MARGIN * radii {
            choice.has_met_rival |= self.own.vies_with(other);
            choice.is_goal_taken |= self.intent.remaining < 2.0 * radii
                && flat(self.own.goal.into()).distance_squared(other.place) < radii * radii;
        }
    }

    /// Falls in with a senior that goes the same way, or returns its demand for room.
    fn heed<'b>(
        &self,
        near: &Near,
        other: &'b Body,
        course: Vec2,
        choice: &mut Choice,
    ) -> Option<Demand<'b>> {
        if other.push == Vec2::ZERO {
            return None;
        }
        let (wanted, away, force) = (self.intent.velocity, -near.direction, other.push.length());
        let ahead = self.scene.dt.max(self.intent.settings.beat() * YIELD_AHEAD);
        let speed =
            (other.push.dot(away) + SIDEWAYS_PUSH * force).min(force) - near.gap.max(0.0) / ahead;
        let is_pushed = speed > 0.0 && !(self.own.is_settled && self.own.vies_with(other));
        let is_same_way =
            other.is_leading && wanted.dot(other.push) > SAME_WAY * wanted.length() * force;
        if is_pushed && !(is_same_way && course.dot(away) > 0.0) {
            return other.rank.for_pushed(self.intent.slot).map(|_| Demand {
                from: other,
                away,
                speed,
            });
        }
        // In a passage a whole file goes through at once, instead of each forcing its own way.
        let is_in_file =
            !self.walls.is_empty() && wanted.dot(near.direction) > IN_FILE * wanted.length();
        if is_same_way && (is_pushed || is_in_file) {
            choice.rank = choice.rank.max(other.rank.for_follower(self.intent.slot)?);
        }
        None
    }

    /// A velocity that meets a demand, off the pusher's line where the walls leave room for that.
    fn evade(&self, &Demand { from, away, speed }: &Demand<'_>) -> Vec2 {
        let top_speed = self.intent.settings.speed();
        let aside = from.push.normalize_or_zero().perp() * from.push.perp_dot(away).signum();
        let free =
            nearest_allowed(at_most((away + aside * SIDESTEP) * speed, top_speed), self.walls);
        let gained = free.dot(away);
        if gained * MOST_HASTE >= speed {
            return at_most(free * (speed / gained), top_speed);
        }
        // Cornered: it goes along with the pusher, or if that is passing, carries on.
        let is_ahead = from.push.dot(away) > ABREAST * from.push.length();
        let along = nearest_allowed(
            if is_ahead { at_most(from.push, top_speed) } else { self.intent.velocity },
            self.walls,
        );
        if along.dot(away) > 0.0 || !is_ahead {
            along
        } else {
            at_most(free * MOST_HASTE, top_speed)
        }
    }

    /// The way round those that will not move, for an agent that is wedged between them.
    fn skirt(&self) -> Option<Vec2> {
        let Intent { velocity: wanted, strain, side, settings, .. } = *self.intent;
        let is_blocked = |way: &Vec2| {
            self.neighbors().any(|(near, other)| {
                let stays = !other.is_walking && other.rank.priority > settings.priority();
                stays && near.gap < self.own.radius && way.dot(near.direction) > 0.0
            })
        };
        let is_stuck = strain > SKIRT_STRAIN
            && settings.avoidance()
            && self.intent.remaining > self.own.radius;
        let turn = SKIRT_TURN * Vec2::new(1.0, side);
        let mut ways =
            std::iter::successors(Some(wanted), |&way| Some(turn.rotate(way))).take(SKIRT_TURNS);
        (is_stuck && is_blocked(&wanted)).then(|| ways.find(|way| !is_blocked(way)))?
    }

    fn keep_aside(&self) -> Vec2 {
        let Intent { velocity: wanted, strain, settings, .. } = *self.intent;
        let is_opposed = self.neighbors().any(|(near, other)| {
            other.is_walking
                & (wanted.dot(near.direction) > 0.0)
                & (wanted.dot(other.push + other.velocity) < 0.0)
        });
        let tangent = match (settings.avoidance(), is_opposed) {
            (false, _) => 0.0,
            (true, true) => ASIDE_OPPOSED * (strain + FOREBODING).min(1.0),
            (true, false) => ASIDE_HELD_UP * strain,
        };
        (wanted + wanted.perp() * tangent) / (1.0 + tangent * tangent).sqrt()
    }

    /// The velocity that takes the agent away from walkers that are close.
    fn edge_apart(&self, rank: Rank) -> Vec2 {
        if !self.intent.settings.avoidance() {
            return Vec2::ZERO;
        }
        let from_each =
            self.neighbors().filter(|(_, other)| other.is_walking).map(|(near, other)| {
                let closeness = (1.0 - near.gap / (ELBOW_ROOM * self.radii(other))).clamp(0.0, 1.0);
                let share = if other.rank > rank { EDGE_FROM_SENIOR } else { EDGE_FROM_OTHER };
                near.direction * (closeness * share)
            });
        from_each.sum::<Vec2>() * -self.intent.velocity.length()
    }

    /// The velocity that takes the agent out of any that it overlaps, as after a spawn.
    fn separation(&self) -> Vec2 {
        let overlapping = self.near.iter().filter(|near| near.gap < -SQUEEZE * self.own.radius);
        let depth: Vec2 = overlapping.map(|near| near.direction * near.gap).sum();
        at_most(
            depth / self.scene.dt.max(self.intent.settings.beat()),
            self.intent.settings.speed(),
        )
    }
}
