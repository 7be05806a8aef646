//! What a tick has to tell.

use crate::{AgentId, AgentState};
use serde::{Deserialize, Serialize};

/// Something that happened to an agent during a tick. See [`Crowd::events`](crate::Crowd::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
    /// With whom, if it has [collided](EventKind::Collided).
    pub other: Option<AgentId>,
}

impl Event {
    pub(crate) fn new(agent: AgentId, kind: EventKind) -> Self {
        Self { agent, kind, other: None }
    }
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// Its state has become [`AgentState::Arrived`].
    Arrived,
    /// Its state has become [`AgentState::Unreachable`].
    Unreachable,
    /// Its state has become [`AgentState::Blocked`].
    Blocked,
    /// Its state has become [`AgentState::OnLink`].
    EnteredLink,
    /// It has landed at the end of a link.
    LeftLink,
    /// Its state has become [`AgentState::OffMesh`].
    LostGround,
    /// The agent that it followed has been removed, and it is idle.
    LostTarget,
    /// A change of the navmesh has taken its ground, and it has been moved to the nearest that is left.
    Displaced,
    /// [Another](Event::other) agent has stopped or turned a [push](crate::Crowd::push).
    Collided,
}

impl EventKind {
    /// The kind in snake case, such as `entered_link`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::Unreachable => "unreachable",
            Self::Blocked => "blocked",
            Self::EnteredLink => "entered_link",
            Self::LeftLink => "left_link",
            Self::LostGround => "lost_ground",
            Self::LostTarget => "lost_target",
            Self::Displaced => "displaced",
            Self::Collided => "collided",
        }
    }

    /// What a change of state is reported as.
    pub(crate) fn between(old: AgentState, new: AgentState) -> impl Iterator<Item = Self> {
        let entered = match new {
            AgentState::Arrived => Some(Self::Arrived),
            AgentState::Unreachable => Some(Self::Unreachable),
            AgentState::OnLink => Some(Self::EnteredLink),
            AgentState::OffMesh => Some(Self::LostGround),
            AgentState::Blocked => Some(Self::Blocked),
            AgentState::Idle | AgentState::Planning | AgentState::Moving => None,
        };
        let left = (old == AgentState::OnLink).then_some(Self::LeftLink);
        left.into_iter().chain(entered).filter(move |_| old != new)
    }
}
