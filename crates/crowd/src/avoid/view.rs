//! What an agent brings to a step, what it sees, and what it decides.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use walkable_detour::{Location, NavMesh};

use super::{Claim, Grid, Rank};
use crate::AgentSettings;
use crate::links::LinkTraffic;

/// What other agents see of an agent during a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub(crate) place: Vec2,
    pub(crate) radius: f32,
    pub(crate) feet: f32,
    pub(crate) head: f32,
    pub(crate) velocity: Vec2,
    pub(crate) claim: Claim,
    pub(crate) goal: Goal,
    pub(crate) is_solid: bool,
    pub(crate) is_pushable: bool,
    /// Whether it is on its way, and so does its share of avoiding.
    pub(crate) is_walking: bool,
    /// Whether it stays where it is unless it is disturbed: idle, arrived or in a queue.
    pub(crate) is_settled: bool,
    /// Whether its own goal is taken, so that it has settled for less.
    pub(crate) has_made_do: bool,
    /// Whether it overlaps another.
    pub(crate) is_cramped: bool,
}

/// Where an agent wants to be. For an idle one that is where it is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub(crate) point: Vec3,
    /// How far the agent has yet to go, at least. Within its stopping distance that is negative.
    pub(crate) remaining: f32,
    pub(crate) stop_distance: f32,
    /// Whether another agent is the goal.
    pub(crate) is_agent: bool,
    /// Whether another has as good a right to it, and stands there. It is known only in a [`Claim`].
    pub(crate) is_taken: bool,
}

impl Body {
    pub(crate) fn position(&self) -> Vec3 {
        Vec3::new(self.place.x, self.feet, self.place.y)
    }

    /// Whether it leaves no room on a goal for an agent of this radius.
    pub(super) fn occupies(&self, goal: Goal, radius: f32) -> bool {
        self.position().distance_squared(goal.point) < (self.radius + radius).powi(2)
    }
}

/// Everything that an agent can see during a step. None of it changes until all have moved, so
/// the order in which they move, and the threads that move them, make no difference.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    /// The agent's own.
    pub(crate) mesh: &'a NavMesh,
    pub(crate) bodies: &'a [Body],
    pub(crate) grid: &'a Grid,
    pub(crate) links: &'a LinkTraffic,
    pub(crate) dt: f32,
    /// Counts the steps.
    pub(crate) clock: u32,
}

/// What an agent would do if it were alone.
pub(crate) struct Intent<'a> {
    pub(crate) settings: &'a AgentSettings,
    pub(crate) location: Location,
    pub(crate) velocity: Vec2,
    pub(crate) goal: Goal,
    /// How badly it is held up, from 0 to 1.
    pub(crate) hindrance: f32,
    pub(crate) is_hindered: bool,
    /// Whether it has time left to go round its goal in search of a free place.
    pub(crate) may_circle: bool,
    /// Which way it goes round what will not move: 1 or -1.
    pub(crate) side: f32,
    pub(crate) rank: Rank,
    /// A number that no other agent has.
    pub(crate) slot: u32,
    /// Whether the game sets its velocity.
    pub(crate) is_driven: bool,
    /// Whether it asks others to make room.
    pub(crate) claims_room: bool,
}

/// What it does, and what it has found among its neighbors.
#[derive(Default)]
pub(crate) struct Choice {
    pub(crate) velocity: Vec2,
    pub(crate) claim: Claim,
    /// Whether nothing but its acceleration kept it from what it wanted.
    pub(crate) is_free: bool,
    /// Whether an agent beside it has a higher rank, and is using it.
    pub(crate) is_outranked: bool,
    /// Whether it is up against one that has settled between it and its goal, for the same goal.
    pub(crate) is_crowded_out: bool,
    /// Where one stands in its way that will never make room.
    pub(crate) blocker: Option<Vec2>,
}
