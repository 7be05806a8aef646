//! What an agent has been told to do.

use crate::AgentId;
use serde::{Deserialize, Serialize};

/// An agent's order. Each is what the [`Crowd`](crate::Crowd)'s call was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of the call")]
pub enum Order {
    /// None, as at first and after [`stop`](crate::Crowd::stop).
    Stand,
    /// From [`set_velocity`](crate::Crowd::set_velocity).
    Drive { velocity: [f32; 3] },
    /// From [`set_target`](crate::Crowd::set_target).
    Seek { target: [f32; 3], stop_distance: f32 },
    /// From [`follow`](crate::Crowd::follow). The distance is at least that at which the two touch.
    Follow { agent: AgentId, stop_distance: f32 },
    /// From [`keep_range`](crate::Crowd::keep_range).
    KeepRange { target: Quarry, range: [f32; 2] },
}

impl Order {
    /// The kind in snake case, such as `keep_range`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stand => "stand",
            Self::Drive { .. } => "drive",
            Self::Seek { .. } => "seek",
            Self::Follow { .. } => "follow",
            Self::KeepRange { .. } => "keep_range",
        }
    }
}

/// What an agent [keeps its range](crate::Crowd::keep_range) from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quarry {
    /// Another agent, wherever it goes.
    Agent(AgentId),
    /// A point, which need not be on the navmesh.
    Point([f32; 3]),
}

impl From<AgentId> for Quarry {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl From<[f32; 3]> for Quarry {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point)
    }
}
