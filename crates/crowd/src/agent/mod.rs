//! One member of a crowd.

mod link;
mod route;
mod step;
mod temper;

use glam::{Vec2, Vec3};
pub use link::LinkCrossing;
use link::Transit;
use route::{Lookout, Outcome};
pub(crate) use route::{Request, Target};
pub(crate) use step::Scratch;
use temper::Temper;
use walkable_detour::Location;
use walkable_slide::Mover;

use crate::avoid::{Body, Rank, Seniority};
use crate::plane::{flat, raise};
use crate::{AgentId, AgentSettings, Corridor};

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "CrowdAgentState", alias = "MoveRequestState")]
pub enum AgentState {
    /// It has neither a target nor a velocity. It steps aside for those that cannot get by.
    Idle,
    /// It is waiting for a path, and meanwhile walks as much of one as it has.
    Planning,
    /// It is on its way to its target, or is walking at the velocity that it was given.
    Moving,
    /// It is crossing a link, or waiting for the game to take it across. See [`Agent::link`].
    OnLink,
    /// It is at its target, or as near as the agents already there allow. If it has to step aside,
    /// it goes back afterward.
    Arrived,
    /// No path leads to its target. It goes as near as the search came, and tries again whenever the
    /// navmesh changes.
    Unreachable,
    /// The ground under it has gone, and there is none nearby. It carries on when some appears.
    OffMesh,
}

/// What the game has told an agent to do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Order {
    Stand,
    Drive(Vec2),
    Seek(Target),
}

/// A member of a [`Crowd`](crate::Crowd), to read. The crowd's methods change it.
#[derive(Clone, Debug)]
#[doc(alias = "dtCrowdAgent")]
pub struct Agent {
    id: AgentId,
    settings: AgentSettings,
    mover: Mover,
    velocity: Vec2,
    order: Order,
    /// It starts where the agent is, or where it will land if it is on a link.
    corridor: Corridor,
    outcome: Outcome,
    pub(crate) request: Request,
    lookout: Lookout,
    temper: Temper,
    transit: Option<Box<Transit>>,
    is_off_mesh: bool,
}

impl Agent {
    pub(crate) fn new(id: AgentId, at: Location, settings: AgentSettings) -> Self {
        Self {
            id,
            settings,
            mover: Mover::new(at),
            velocity: Vec2::ZERO,
            order: Order::Stand,
            corridor: Corridor::new(at),
            outcome: Outcome::Unknown,
            request: Request::default(),
            lookout: Lookout::default(),
            temper: Temper::default(),
            transit: None,
            is_off_mesh: false,
        }
    }

    /// Its handle.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Where its feet are: on the ground, unless it is crossing a link.
    #[doc(alias = "npos")]
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.transit.as_ref().map_or(self.mover.position(), |transit| transit.position.into())
    }

    /// Its polygon and position, from which queries can start. On a link, where it left the ground.
    pub fn location(&self) -> Location {
        self.mover.location()
    }

    /// Its velocity on the ground plane in the last tick. `y` is 0.
    #[doc(alias = "vel")]
    pub fn velocity(&self) -> [f32; 3] {
        raise(self.velocity, 0.0)
    }

    /// What it is doing.
    #[doc(alias = "targetState")]
    pub fn state(&self) -> AgentState {
        match (self.order, self.outcome) {
            _ if self.transit.is_some() => AgentState::OnLink,
            _ if self.is_off_mesh => AgentState::OffMesh,
            (Order::Stand, _) => AgentState::Idle,
            (Order::Seek(_), Outcome::Unknown) => AgentState::Planning,
            (Order::Seek(_), Outcome::Short) => AgentState::Unreachable,
            (Order::Seek(_), Outcome::Reaches) if self.temper.has_arrived() => AgentState::Arrived,
            (Order::Seek(_) | Order::Drive(_), _) => AgentState::Moving,
        }
    }

    /// Its target, if it has one.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<[f32; 3]> {
        self.seeking().map(|target| target.point)
    }

    /// The link that it is on, if it is on one.
    pub fn link(&self) -> Option<LinkCrossing> {
        self.transit.as_ref().map(|transit| transit.crossing)
    }

    /// Its settings.
    #[doc(alias = "params")]
    pub fn settings(&self) -> &AgentSettings {
        &self.settings
    }

    /// The way that it has left to go.
    pub fn corridor(&self) -> &Corridor {
        &self.corridor
    }

    pub(crate) fn seeking(&self) -> Option<Target> {
        match self.order {
            Order::Seek(target) => Some(target),
            Order::Stand | Order::Drive(_) => None,
        }
    }

    pub(crate) fn body(&self) -> Body {
        let position = self.position();
        // Nothing can move a post, so it outranks everything.
        let priority = if self.settings.speed() > 0.0 { self.settings.priority() } else { u8::MAX };
        Body {
            place: flat(position),
            radius: self.settings.radius(),
            feet: position[1],
            // Rounding must not leave it with no height.
            head: (position[1] + self.settings.height()).next_up(),
            velocity: self.velocity,
            push: self.temper.push,
            rank: self.temper.rank.max(Rank::new(priority, Seniority::NONE)),
            goal: self.seeking().map_or(Vec3::NAN, |_| self.corridor.end().point().into()),
            is_solid: !self.is_off_mesh && !self.transit.as_ref().is_some_and(|on| on.is_manual),
            is_walking: self.temper.is_walking && self.settings.avoidance(),
            is_settled: self.temper.is_settled(),
            is_leading: !self.temper.is_yielding,
        }
    }
}
