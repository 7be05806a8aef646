//! What a tick has to tell.

use crate::{AgentId, AgentState};

/// Something that happened to an agent during a tick. See [`Crowd::events`](crate::Crowd::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Its state has become [`AgentState::Arrived`].
    Arrived,
    /// Its state has become [`AgentState::Unreachable`].
    Unreachable,
    /// Other agents have kept it from getting any nearer for as long as it takes to walk 20 of its
    /// radii. It keeps trying.
    Blocked,
    /// Its state has become [`AgentState::OnLink`].
    EnteredLink,
    /// It has landed at the end of a link.
    LeftLink,
    /// Its state has become [`AgentState::OffMesh`].
    LostGround,
    /// The agent that it followed has been removed, and it is idle.
    LostTarget,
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
        }
    }

    /// What a change of state is reported as.
    pub(crate) fn between(old: AgentState, new: AgentState) -> impl Iterator<Item = Self> {
        let entered = match new {
            AgentState::Arrived => Some(Self::Arrived),
            AgentState::Unreachable => Some(Self::Unreachable),
            AgentState::OnLink => Some(Self::EnteredLink),
            AgentState::OffMesh => Some(Self::LostGround),
            AgentState::Idle | AgentState::Planning | AgentState::Moving => None,
        };
        let left = (old == AgentState::OnLink).then_some(Self::LeftLink);
        left.into_iter().chain(entered).filter(move |_| old != new)
    }
}
