//! What an agent asks of those in its way, and who goes first.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Goal;

/// How far a rank can be passed on. It bounds how long one can linger after its owner has gone.
const INHERITANCE_RANGE: u8 = 120;
/// Following costs less than being pushed, so a stream outranks those that its leader put aside.
const FOLLOWING_COST: u8 = 2;
const PUSHED_COST: u8 = 8;

/// A demand for room. An agent that makes way for one passes it on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The velocity that agents of lower rank should make room for.
    pub(crate) velocity: Vec2,
    pub(crate) rank: Rank,
    /// That of the agent with whom it began.
    pub(crate) goal: Goal,
    /// Whether it is the way out of another's claim, and not the way that the agent wants to go.
    pub(crate) is_yielding: bool,
}

impl Claim {
    /// One that is not made for the sake of a goal, and so holds against everybody.
    pub(crate) fn unconditional(velocity: Vec2, rank: Rank) -> Self {
        Self { velocity, rank, goal: Goal::NOWHERE, is_yielding: false }
    }
}

impl Goal {
    pub(crate) const NOWHERE: Self = Self {
        point: glam::Vec3::INFINITY,
        remaining: f32::INFINITY,
        stop_distance: 0.0,
        is_agent: false,
        is_taken: false,
    };
}

/// The greater goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Rank {
    pub(super) priority: u8,
    seniority: Seniority,
    /// What is left of [`INHERITANCE_RANGE`].
    range: u8,
    /// Tells apart those that have inherited the same rank.
    heir: u32,
}

/// Rank within one priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Seniority(u32, u32);

impl Seniority {
    /// Of an agent that is going nowhere, or has not been held up.
    pub(crate) const NONE: Self = Self(0, 0);
    /// Of an agent that needs room to get out of another.
    pub(super) const OVERLAPPING: Self = Self(u32::MAX, 0);
    /// Of an agent whose velocity the game sets.
    pub(crate) const DRIVEN: Self = Self(u32::MAX, u32::MAX);

    /// Of an agent that has been held up since this step. The earlier, the greater.
    pub(crate) fn since(clock: u32, slot: usize) -> Self {
        Self(!clock, !(slot as u32) - 1)
    }
}

impl Rank {
    pub(crate) fn new(priority: u8, seniority: Seniority) -> Self {
        Self { priority, seniority, range: INHERITANCE_RANGE, heir: 0 }
    }

    /// What stays the same however it is passed on.
    pub(super) fn origin(self) -> (u8, Seniority) {
        (self.priority, self.seniority)
    }

    pub(super) fn for_follower(self, heir: u32) -> Option<Self> {
        Some(Self { range: self.range.checked_sub(FOLLOWING_COST)?, heir, ..self })
    }

    pub(super) fn for_pushed(self, heir: u32) -> Option<Self> {
        Some(Self { range: self.range.checked_sub(PUSHED_COST)?, heir, ..self })
    }
}
