//! Knock-backs. A push takes the place of walking. Others make way as for a player, or else stop it.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use walkable_detour::NavMesh;

use super::Agent;
use crate::avoid::{Avoidance, Body, Claim, Rank, Scene, Seniority};
use crate::plane::{at_most, flat, raise};

/// Next to another agent, a push goes on in parts of this many radii.
const SHORTEST_PART: f32 = 0.25;
const MOST_PARTS: usize = 256;
/// Another agent has stopped a push if it takes more than this share of a part.
const STOPPED: f32 = 0.25;

/// What is left of the pushes that the game has given an agent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Knockback {
    by: Vec2,
    pub(super) seconds: f32,
    /// Whether the game has heard that it has met another agent.
    has_struck: bool,
}

impl Agent {
    /// Adds to what pushes it.
    pub(crate) fn push(&mut self, by: Vec2, seconds: f32) {
        if self.transit.is_none() {
            let old = self.knockback.unwrap_or_default();
            let seconds = old.seconds.max(seconds).max(f32::MIN_POSITIVE);
            self.knockback = Some(Knockback { by: old.by + by, seconds, has_struck: false });
            self.progress = Default::default();
            self.is_queuing = false;
        }
    }

    /// Slides it at once, whoever is there.
    pub(crate) fn shift(&mut self, mesh: &NavMesh, by: Vec2) {
        let is_on_ground = self.transit.is_none() && !self.is_off_mesh;
        if is_on_ground && self.mover.slide(mesh, raise(by, 0.0), self.settings.filter()).is_ok() {
            self.lookout.aim = None;
            self.track(mesh);
        }
    }

    pub(super) fn be_pushed(
        &mut self,
        knockback: Knockback,
        scene: Scene<'_>,
        (own, index): (&Body, u32),
        avoidance: &mut Avoidance,
    ) {
        let share = (scene.dt / knockback.seconds).min(1.0);
        let by = knockback.by * share;
        let struck = self.sweep(by, scene, (own, index), avoidance);
        self.struck = struck.filter(|_| !knockback.has_struck);
        // After the last move comes a step at rest, or the agent would carry on with its speed.
        self.knockback = (knockback.seconds > 0.0).then(|| Knockback {
            by: knockback.by - by,
            seconds: if share < 0.999 { knockback.seconds - scene.dt } else { 0.0 },
            has_struck: knockback.has_struck || struck.is_some(),
        });
        self.velocity = (flat(self.mover.position()) - own.place) / scene.dt;
        let rank = Rank::new(self.settings.priority(), Seniority::DRIVEN);
        self.claim = Claim::unconditional(by / scene.dt, rank);
        self.is_walking = false;
        self.lookout.aim = None;
        self.track(scene.mesh);
    }

    /// Slides it in parts that are no longer than the gap to anybody, so that only those whom it touches
    /// turn it. Returns the first that has stopped it.
    fn sweep(
        &mut self,
        mut left: Vec2,
        scene: Scene<'_>,
        (own, index): (&Body, u32),
        avoidance: &mut Avoidance,
    ) -> Option<u32> {
        let mut struck = None;
        for _ in 0..MOST_PARTS {
            if left == Vec2::ZERO {
                break;
            }
            let at = self.mover.position();
            let here =
                Body { place: flat(at), feet: at[1], head: own.head + at[1] - own.feet, ..*own };
            let (nearest, gap) =
                avoidance.look_for_room(scene, (&here, index), left.length()).unzip();
            let part = at_most(left, gap.unwrap_or(f32::INFINITY).max(SHORTEST_PART * own.radius));
            left -= part;
            let mut moved = self.mover;
            let clear = avoidance.keep_clear(part);
            moved.slide(scene.mesh, raise(clear, 0.0), self.settings.filter()).ok()?;
            // A wall may have turned it into somebody.
            let is_safe = avoidance.has_room_for(flat(moved.position()) - here.place);
            if is_safe {
                self.mover = moved;
            }
            if !is_safe || clear.dot(part) < (1.0 - STOPPED) * part.length_squared() {
                struck = struck.or(nearest);
            }
        }
        struck
    }
}
