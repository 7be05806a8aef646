//! What an agent brings to a step, what it sees, and what it decides.

use glam::{Vec2, Vec3};
use walkable_detour::{Location, NavMesh};

use super::{Grid, Rank};
use crate::AgentSettings;

/// What other agents see of an agent during a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub(crate) place: Vec2,
    pub(crate) radius: f32,
    pub(crate) feet: f32,
    pub(crate) head: f32,
    pub(crate) velocity: Vec2,
    /// The velocity that agents of lower rank should make room for.
    pub(crate) push: Vec2,
    pub(crate) rank: Rank,
    /// Where it is going, or has gone. Not finite if nowhere.
    pub(crate) goal: Vec3,
    pub(crate) is_solid: bool,
    /// Whether it is on its way, and so does its share of avoiding.
    pub(crate) is_walking: bool,
    /// Whether it has come to rest at its goal, or as near as it could get.
    pub(crate) is_settled: bool,
    /// Whether its push is the way that it wants to go, and not a way out of another's.
    pub(crate) is_leading: bool,
}

impl Body {
    /// Whether the two cannot both be where they want to be.
    pub(super) fn vies_with(&self, other: &Self) -> bool {
        let room = (self.radius + other.radius).powi(2);
        self.goal.distance_squared(other.goal) < room
    }
}

/// Everything that an agent can see during a step. None of it changes until all have moved, so
/// the order in which they move, and the threads that move them, make no difference.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) bodies: &'a [Body],
    pub(crate) grid: &'a Grid,
    pub(crate) dt: f32,
    /// Counts the steps.
    pub(crate) clock: u32,
}

/// What an agent would do if it were alone.
pub(crate) struct Intent<'a> {
    pub(crate) settings: &'a AgentSettings,
    pub(crate) location: Location,
    pub(crate) velocity: Vec2,
    /// How badly it is held up, from 0 to 1.
    pub(crate) strain: f32,
    /// Which way it goes round what will not move: 1 or -1.
    pub(crate) side: f32,
    /// How far it has left to go, if that is known.
    pub(crate) remaining: f32,
    pub(crate) rank: Rank,
    /// A number that no other agent has.
    pub(crate) slot: u32,
    /// Whether it asks others to make room.
    pub(crate) insists: bool,
}

/// What it does.
#[derive(Default)]
pub(crate) struct Choice {
    pub(crate) velocity: Vec2,
    pub(crate) push: Vec2,
    pub(crate) rank: Rank,
    /// Whether nothing but its acceleration kept it from what it wanted.
    pub(crate) is_free: bool,
    /// Whether it is making room for another.
    pub(crate) is_yielding: bool,
    /// Whether an agent beside it has a higher rank, and is using it.
    pub(crate) is_outranked: bool,
    /// Whether it is up against one that had the same goal and has settled.
    pub(crate) has_met_rival: bool,
    /// Whether it is up against one that has settled on its goal, for whatever reason.
    pub(crate) is_goal_taken: bool,
}
