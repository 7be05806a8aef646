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
/// The overlap, likewise, from which an agent is in a heap.
const HEAPED: f32 = 2.0 * SQUEEZE;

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
        let is_instant = intent.is_driven && !settings.has_own_acceleration();
        let change = settings.acceleration() * scene.dt;
        let accelerate = |to: Vec2| {
            at_most(
                if is_instant { to } else { own.velocity + at_most(to - own.velocity, change) },
                speed,
            )
        };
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
        // With nobody close, sliding is all the heed that walls need. A player goes as a client predicts.
        let holds_course = intent.is_driven && !settings.avoidance();
        let close = if holds_course { own.radius / 2.0 } else { CLOSE * own.radius };
        if self.near.iter().any(|near| near.gap < close) {
            let time = scene.dt.max(settings.time_scale() / 2.0);
            walls::add_limits(
                scene.mesh,
                intent.location,
                settings.filter(),
                (speed * time, time),
                &mut self.limits,
            );
        }
        let mut choice =
            Company { scene, own, intent, near: &self.near, walls: &self.limits, free_side }
                .steer();

        self.add_spacing_limits(scene, speed);
        let firm = self.limits.len();
        if settings.avoidance() && !choice.claim.is_yielding && choice.velocity != Vec2::ZERO {
            self.look_ahead(scene, own, intent, choice.velocity);
        }
        let best = accelerate(nearest_allowed(choice.velocity, &self.limits));
        let velocity = nearest_allowed(best, &self.limits[..firm]);
        let is_claiming = !choice.claim.is_yielding
            && choice.claim.velocity != Vec2::ZERO
            && choice.claim.goal.remaining.is_finite();
        let is_taken =
            (choice.is_crowded_out || is_claiming) && self.is_goal_taken(scene, own, intent);
        choice.claim.goal.is_taken |= is_claiming && is_taken;
        let is_crowded_out = choice.is_crowded_out && is_taken && free_side.is_none();
        Choice { velocity, is_free: velocity == unhindered, is_crowded_out, ..choice }
    }

    /// For one that is pushed: [looks](Self::look), and takes from each gap what the other may use up in
    /// this step. Returns the nearest neighbor and its gap.
    pub(crate) fn look_for_room(
        &mut self,
        scene: Scene<'_>,
        own: (&Body, u32),
        reach: f32,
    ) -> Option<(u32, f32)> {
        self.look(scene, own, 2.0 * reach);
        for near in &mut self.near {
            let speed = -scene.bodies[near.body as usize].velocity.dot(near.direction);
            near.gap -= (speed * scene.dt).clamp(0.0, near.gap.max(0.0));
        }
        self.near.iter().map(|near| (near.body, near.gap)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The nearest move to this one that closes no more than those gaps.
    pub(crate) fn keep_clear(&mut self, by: Vec2) -> Vec2 {
        self.limits.clear();
        self.limits.extend(self.near.iter().map(|near| Limit::new(near.direction, near.gap)));
        nearest_allowed(by, &self.limits)
    }

    pub(crate) fn has_room_for(&self, moved: Vec2) -> bool {
        self.near.iter().all(|near| {
            moved.dot(near.direction) <= near.gap.max(0.0) + SQUEEZE * SQUEEZE * near.radii
        })
    }

    fn add_spacing_limits(&mut self, scene: Scene<'_>, speed: f32) {
        // Those deep inside each other are pushed apart, and limits would only lock a heap. So would its rim.
        let is_in_heap = self.near.iter().any(|near| near.gap < -HEAPED * near.radii);
        let within_step = self.near.iter().filter(|near| {
            (-2.0 * SQUEEZE * near.radii..2.0 * speed * scene.dt).contains(&near.gap)
                && !(is_in_heap && scene.bodies[near.body as usize].is_pushable)
        });
        self.limits.extend(
            within_step.map(|near| Limit::new(near.direction, near.gap / (2.0 * scene.dt))),
        );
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

    pub(crate) fn is_cramped(&self) -> bool {
        self.near.iter().any(|near| near.gap < -SQUEEZE * near.radii)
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
