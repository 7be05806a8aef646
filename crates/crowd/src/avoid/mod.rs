//! Chooses one agent's velocity among its neighbors and the walls.
//!
//! There are three layers. [`orca`] looks ahead and swerves. [`manners`] keeps a crowd loose, and
//! has agents give way by [`rank`] when that is not enough. Beneath both, an agent may close at
//! most half the gap to any other in one step, which keeps them apart whatever the other does.

mod grid;
mod limits;
mod manners;
mod orca;
mod rank;
mod view;
mod walls;

use std::cmp::Ordering;

use glam::Vec2;
pub(crate) use grid::Grid;
use grid::Neighbor;
use limits::{Limit, nearest_allowed};
use manners::Company;
use orca::Encounter;
pub(crate) use rank::{Rank, Seniority};
pub(crate) use view::{Body, Choice, Intent, Scene};

use crate::plane::at_most;

/// How many of the nearest agents are steered round.
const WATCHED: usize = 8;
/// How many of the nearest agents are kept clear of. Only a heap has more within a step.
const TOUCHED: usize = 64;
/// The gap, in radii, within which a neighbor could be met in the next step.
const CLOSE: f32 = 3.0;
/// How many beats ahead an agent looks when it is at ease, and when it is held up.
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
    body: u32,
}

/// Memory for choosing, which holds one agent's neighbors at a time.
#[derive(Default)]
pub(crate) struct Avoidance {
    found: Vec<Neighbor>,
    /// The watched ones come first.
    near: Vec<Near>,
    limits: Vec<Limit>,
}

impl Avoidance {
    /// Finds the neighbors within `reach`, and returns the gap within which the watched ones lie.
    pub(crate) fn look(
        &mut self,
        scene: Scene<'_>,
        (own, index): (&Body, u32),
        reach: f32,
    ) -> Option<f32> {
        scene.grid.find(own, index, reach, &mut self.found);
        let by_gap = |a: &Neighbor, b: &Neighbor| a.gap.total_cmp(&b.gap);
        if self.found.len() > TOUCHED {
            self.found.select_nth_unstable_by(TOUCHED, by_gap);
            self.found.truncate(TOUCHED);
        }
        let enough = (self.found.len() > WATCHED)
            .then(|| self.found.select_nth_unstable_by(WATCHED, by_gap).1.gap);
        self.near.clear();
        self.near.extend(self.found.iter().map(|&Neighbor { gap, body }| {
            let offset = scene.bodies[body as usize].place - own.place;
            let direction = offset.try_normalize().unwrap_or_else(|| apart(index, body));
            Near { direction, gap, body }
        }));
        enough
    }

    /// The velocity to take, given the neighbors that [`Avoidance::look`] found.
    pub(crate) fn choose(&mut self, scene: Scene<'_>, own: &Body, intent: &Intent<'_>) -> Choice {
        let (settings, speed) = (intent.settings, intent.settings.speed());
        let change = settings.acceleration() * scene.dt;
        let accelerate =
            |to: Vec2| at_most(own.velocity + at_most(to - own.velocity, change), speed);
        let unhindered = accelerate(intent.velocity);
        if self.near.is_empty() {
            return Choice {
                velocity: unhindered,
                rank: intent.rank,
                is_free: true,
                ..Choice::default()
            };
        }
        self.limits.clear();
        // With nobody close, sliding is all the heed that walls need.
        if self.near.iter().any(|near| near.gap < CLOSE * own.radius) {
            let (time, filter) = (scene.dt.max(settings.beat() / 2.0), settings.filter());
            walls::add_limits(
                scene.mesh,
                intent.location,
                filter,
                (speed * time, time),
                &mut self.limits,
            );
        }
        let choice = Company { scene, own, intent, near: &self.near, walls: &self.limits }.settle();

        let within_step = self.near.iter().filter(|near| near.gap < 2.0 * speed * scene.dt);
        self.limits.extend(
            within_step.map(|near| Limit::new(near.direction, near.gap / (2.0 * scene.dt))),
        );
        let firm = self.limits.len();
        if settings.avoidance() && !choice.is_yielding && choice.velocity != Vec2::ZERO {
            self.look_ahead(scene, own, intent, choice.velocity);
        }
        let best = accelerate(nearest_allowed(choice.velocity, &self.limits));
        let velocity = nearest_allowed(best, &self.limits[..firm]);
        Choice { velocity, is_free: velocity == unhindered, ..choice }
    }

    /// How much of a move, from 0 to 1, keeps clear of the neighbors.
    pub(crate) fn safe_share(&self, scene: Scene<'_>, own: &Body, moved: Vec2) -> f32 {
        let shares = self.near.iter().filter_map(|near| {
            let squeeze = SQUEEZE * (own.radius + scene.bodies[near.body as usize].radius);
            let (closed, room) = (moved.dot(near.direction), (near.gap + squeeze).max(0.0) / 2.0);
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
        let (settings, ease) = (intent.settings, 1.0 - intent.strain);
        let beats = JUST_AHEAD + (FAR_AHEAD - JUST_AHEAD) * ease * ease;
        // What lies beyond the goal is not in the way.
        let horizon = (beats.min(intent.remaining / settings.radius() + JUST_AHEAD)
            * settings.beat())
        .max(scene.dt);
        for near in self.near.iter().take(WATCHED) {
            let other = &scene.bodies[near.body as usize];
            let share = match other.rank.priority.cmp(&settings.priority()) {
                _ if !other.is_walking => 1.0,
                Ordering::Less => 0.1,
                Ordering::Equal => 0.5,
                Ordering::Greater => 0.9,
            };
            let radii = own.radius + other.radius;
            let margin =
                if other.is_walking && other.rank > own.rank { MARGIN } else { MARGIN * ease };
            let encounter = Encounter {
                direction: near.direction,
                distance: near.gap + radii,
                room: radii * (1.0 + margin),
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
