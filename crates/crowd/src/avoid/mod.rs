//! Chooses one agent's velocity among its neighbors and the walls.
//!
//! It rests on four principles, of which each overrules the ones after it:
//!
//! 1. **Spacing.** An agent may close at most half the gap to any other in one step. That keeps
//!    them apart, whatever the other does.
//! 2. **Right of way** ([`right_of_way`]). An agent that is held up claims room, and those of lower
//!    rank make way and pass the claim on.
//! 3. **Anticipation** ([`orca`]). Walkers swerve before they meet. The more one is held up, the
//!    less far it looks ahead.
//! 4. **Steering** ([`steering`]). An agent follows its corridor, keeps a little room round it, and
//!    bears to one side when it is held up.
//!
//! An agent that gets nowhere for a while concludes one of two things. If its goal is taken and it
//! stands against one that wanted the same place, it has arrived. If one that will never move is
//! in its way, it plans another route.
//!
//! Lengths are in the agent's radius, and times in its *time scale*: the time to walk that far.

mod claim;
mod goal;
mod grid;
mod limits;
mod orca;
mod right_of_way;
mod steering;
mod view;
mod walls;

pub(crate) use claim::{Claim, Rank, Seniority};
use glam::Vec2;
pub(crate) use grid::Grid;
use grid::Neighbor;
use limits::{Limit, nearest_allowed};
use orca::Encounter;
use steering::Company;
pub(crate) use view::{Body, Choice, Goal, Intent, Scene};

use crate::plane::at_most;

/// How many of the nearest agents are steered round.
const WATCHED: usize = 8;
/// The gap, in radii, within which a neighbor could be met in the next step.
const CLOSE: f32 = 3.0;
/// How far ahead an agent looks when it is at ease, and when it is held up.
const FAR_AHEAD: f32 = 10.0;
const JUST_AHEAD: f32 = 0.4;
/// The room that agents at ease leave between them, as a share of their two radii.
const MARGIN: f32 = 0.14;
/// The overlap, as a share of the two radii, that sliding round the end of a wall may cause.
const SQUEEZE: f32 = 0.03;

/// A neighbor, seen from the agent that is choosing.
#[derive(Clone, Copy)]
struct Near {
    direction: Vec2,
    gap: f32,
    /// The sum of the two.
    radii: f32,
    body: u32,
}

/// Memory for choosing, which holds one agent's neighbors at a time.
#[derive(Default)]
pub(crate) struct Avoidance {
    found: Vec<Neighbor>,
    /// The watched ones come first.
    near: Vec<Near>,
    limits: Vec<Limit>,
    /// Of the agent's own body.
    index: u32,
}

impl Avoidance {
    /// Finds the neighbors within `reach`, and returns the gap within which the watched ones lie.
    pub(crate) fn look(
        &mut self,
        scene: Scene<'_>,
        (own, index): (&Body, u32),
        reach: f32,
    ) -> Option<f32> {
        self.index = index;
        scene.grid.find(own, index, reach, &mut self.found);
        let by_gap = |a: &Neighbor, b: &Neighbor| a.gap.total_cmp(&b.gap);
        let enough = (self.found.len() > WATCHED)
            .then(|| self.found.select_nth_unstable_by(WATCHED, by_gap).1.gap);
        self.near.clear();
        self.near.extend(self.found.iter().map(|&Neighbor { gap, body }| {
            let other = &scene.bodies[body as usize];
            let offset = other.place - own.place;
            let direction = offset.try_normalize().unwrap_or_else(|| apart(index, body));
            Near { direction, gap, radii: own.radius + other.radius, body }
        }));
        enough
    }

    /// The velocity to take, given the neighbors that [`Avoidance::look`] found.
    pub(crate) fn choose(&mut self, scene: Scene<'_>, own: &Body, intent: &Intent<'_>) -> Choice {
        let settings = intent.settings;
        let speed = settings.speed();
        let change = settings.acceleration() * scene.dt;
        let accelerate =
            |to: Vec2| at_most(own.velocity + at_most(to - own.velocity, change), speed);
        let unhindered = accelerate(intent.velocity);
        if self.near.is_empty() {
            return Choice {
                velocity: unhindered,
                claim: Claim { rank: intent.rank, ..Claim::default() },
                is_free: true,
                ..Choice::default()
            };
        }
        let free_side = self.free_side(scene, own, intent);
        self.limits.clear();
        // With nobody close, sliding is all the heed that walls need.
        if self.near.iter().any(|near| near.gap < CLOSE * own.radius) {
            let time = scene.dt.max(settings.time_scale() / 2.0);
            walls::add_limits(
                scene.mesh,
                intent.location,
                settings.filter(),
                (speed * time, time),
                &mut self.limits,
            );
        }
        let choice =
            Company { scene, own, intent, near: &self.near, walls: &self.limits, free_side }
                .steer();

        self.add_spacing_limits(speed, scene.dt);
        let firm = self.limits.len();
        if settings.avoidance() && !choice.claim.is_yielding && choice.velocity != Vec2::ZERO {
            self.look_ahead(scene, own, intent, choice.velocity);
        }
        let best = accelerate(nearest_allowed(choice.velocity, &self.limits));
        let velocity = nearest_allowed(best, &self.limits[..firm]);
        let is_crowded_out = choice.is_crowded_out && self.is_goal_taken(scene, own, intent);
        Choice { velocity, is_free: velocity == unhindered, is_crowded_out, ..choice }
    }

    /// The nearest velocity to this one that keeps clear of the neighbors for a step.
    pub(crate) fn keep_clear(&mut self, velocity: Vec2, dt: f32) -> Vec2 {
        self.limits.clear();
        self.add_spacing_limits(velocity.length(), dt);
        nearest_allowed(velocity, &self.limits)
    }

    fn add_spacing_limits(&mut self, speed: f32, dt: f32) {
        // Those deep inside each other are pushed apart, and limits would only lock a heap.
        let within_step = self
            .near
            .iter()
            .filter(|near| (-2.0 * SQUEEZE * near.radii..2.0 * speed * dt).contains(&near.gap));
        self.limits
            .extend(within_step.map(|near| Limit::new(near.direction, near.gap / (2.0 * dt))));
    }

    /// How much of a move, from 0 to 1, keeps clear of the neighbors.
    pub(crate) fn safe_share(&self, moved: Vec2) -> f32 {
        let shares = self.near.iter().filter_map(|near| {
            let squeeze = SQUEEZE * near.radii;
            let closed = moved.dot(near.direction);
            let room = (near.gap + squeeze).max(0.0) / 2.0;
            (closed > room + squeeze * SQUEEZE).then(|| room / closed)
        });
        shares.fold(1.0, f32::min)
    }

    /// The neighbors' bodies.
    pub(crate) fn bodies<'a>(&'a self, scene: Scene<'a>) -> impl Iterator<Item = &'a Body> {
        self.near.iter().map(move |near| &scene.bodies[near.body as usize])
    }

    /// Adds a limit for each watched neighbor.
    fn look_ahead(&mut self, scene: Scene<'_>, own: &Body, intent: &Intent<'_>, wanted: Vec2) {
        let settings = intent.settings;
        let ease = 1.0 - intent.hindrance;
        let ahead = JUST_AHEAD + (FAR_AHEAD - JUST_AHEAD) * ease * ease;
        // What lies beyond the goal is not in the way.
        let horizon = (ahead.min(intent.goal.remaining.max(0.0) / settings.radius() + JUST_AHEAD)
            * settings.time_scale())
        .max(scene.dt);
        for near in self.near.iter().take(WATCHED) {
            let other = &scene.bodies[near.body as usize];
            // Two walkers do half of the avoiding each.
            let share = if other.is_walking { 0.5 } else { 1.0 };
            let encounter = Encounter {
                direction: near.direction,
                distance: near.gap + near.radii,
                room: near.radii * (1.0 + MARGIN * ease),
                own_velocity: own.velocity,
                other_velocity: other.velocity,
                share,
            };
            self.limits.push(encounter.limit(wanted, horizon));
        }
    }
}

/// A direction between two agents that are in the very same place. It treats each as a point on a
/// circle, so that however many there are, each has a way out.
#[cold]
fn apart(own: u32, other: u32) -> Vec2 {
    let on_circle = |index: u32| {
        let turn = index.wrapping_mul(0x9E37_79B9);
        let across = (turn << 1) as f32 / (1_u64 << 31) as f32 - 1.0;
        Vec2::new(across, (1.0 - across * across).sqrt()) * if turn >> 31 == 0 { 1.0 } else { -1.0 }
    };
    let fallback = if own < other { Vec2::X } else { Vec2::NEG_X };
    (on_circle(other) - on_circle(own)).try_normalize().unwrap_or(fallback)
}
