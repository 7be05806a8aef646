//! One member of a crowd.

mod heading;
mod link;
mod progress;
mod route;
mod step;

use glam::{Vec2, Vec3};
use heading::Lookout;
pub use link::LinkCrossing;
use link::Transit;
use progress::Progress;
use route::Outcome;
pub(crate) use route::{Request, Target};
use step::Knockback;
pub(crate) use step::Scratch;
use walkable_detour::Location;
use walkable_slide::Mover;

use crate::avoid::{Body, Claim, Goal, Rank, Seniority};
use crate::corridor::BarredPortals;
use crate::plane::{flat, raise};
use crate::{AgentId, AgentSettings, Corridor, Event, EventKind};

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "CrowdAgentState", alias = "MoveRequestState")]
pub enum AgentState {
    /// It has neither a target nor a velocity. It steps aside for those that cannot get by.
    Idle,
    /// It is waiting for a path, and meanwhile walks as much of one as it has.
    Planning,
    /// It is on its way to its target, perhaps in the queue at a link, or is walking at the velocity that it was given.
    Moving,
    /// It is crossing a link, or waiting for the game to take it across. See [`Agent::link`].
    OnLink,
    /// It is at its target or within its stopping distance, or as near as the agents already there allow. If it has to step aside,
    /// it goes back afterward.
    Arrived,
    /// No path leads to its target. It goes as near as the search came, and tries again whenever the
    /// navmesh changes.
    Unreachable,
    /// The ground under it has gone, and there is none nearby. It carries on when some appears.
    OffMesh,
}

impl AgentState {
    /// The state in snake case, such as `on_link`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Moving => "moving",
            Self::OnLink => "on_link",
            Self::Arrived => "arrived",
            Self::Unreachable => "unreachable",
            Self::OffMesh => "off_mesh",
        }
    }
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
    navmesh: usize,
    settings: AgentSettings,
    mover: Mover,
    velocity: Vec2,
    order: Order,
    /// It starts where the agent is, or where it will land if it is on a link.
    corridor: Corridor,
    outcome: Outcome,
    pub(crate) request: Request,
    lookout: Lookout,
    progress: Progress,
    claim: Claim,
    goal: Goal,
    barred: BarredPortals,
    knockback: Option<Knockback>,
    is_walking: bool,
    is_queuing: bool,
    /// Its state, and whether it was blocked, as the game last heard.
    reported: (AgentState, bool),
    /// It has gone from one link straight to another since then.
    has_changed_links: bool,
    transit: Option<Box<Transit>>,
    is_off_mesh: bool,
}

impl Agent {
    pub(crate) fn new(id: AgentId, navmesh: usize, at: Location, settings: AgentSettings) -> Self {
        Self {
            id,
            navmesh,
            settings,
            mover: Mover::new(at),
            velocity: Vec2::ZERO,
            order: Order::Stand,
            corridor: Corridor::new(at),
            outcome: Outcome::Unknown,
            request: Request::default(),
            lookout: Lookout::default(),
            progress: Progress::default(),
            claim: Claim::default(),
            goal: Goal::NOWHERE,
            barred: BarredPortals::default(),
            knockback: None,
            is_walking: false,
            is_queuing: false,
            reported: (AgentState::Idle, false),
            has_changed_links: false,
            transit: None,
            is_off_mesh: false,
        }
    }

    /// Its handle.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// The number of the navmesh that it walks on. See [`AgentSettings::with_navmesh`].
    pub fn navmesh(&self) -> usize {
        self.navmesh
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
            (Order::Seek(_), Outcome::Reaches) if self.progress.has_arrived() => {
                AgentState::Arrived
            }
            (Order::Seek(_) | Order::Drive(_), _) => AgentState::Moving,
        }
    }

    /// Its target, if it has one.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<[f32; 3]> {
        self.seeking().map(|target| target.point)
    }

    /// The agent that it follows, if any. [`Self::target`] is where that was last seen.
    pub fn followed(&self) -> Option<AgentId> {
        self.seeking()?.agent
    }

    /// Whether it is standing in the queue at a link.
    pub fn is_queuing(&self) -> bool {
        self.is_queuing
    }

    /// Whether a [push](crate::Crowd::push) is moving it.
    pub fn is_pushed(&self) -> bool {
        self.knockback.is_some_and(|knockback| knockback.seconds > 0.0)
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

    /// Whether anything has happened to it that [`Self::report`] would tell.
    pub(crate) fn has_news(&self) -> bool {
        self.has_changed_links || self.reported != (self.state(), self.progress.is_blocked())
    }

    pub(crate) fn report(&mut self, events: &mut Vec<Event>) {
        let now = (self.state(), self.progress.is_blocked());
        let before = std::mem::replace(&mut self.reported, now);
        let blocked = (now.1 && !before.1).then_some(EventKind::Blocked);
        let passed =
            if std::mem::take(&mut self.has_changed_links) { AgentState::Moving } else { before.0 };
        let kinds = EventKind::between(before.0, passed).chain(EventKind::between(passed, now.0));
        let kinds = kinds.chain(blocked);
        events.extend(kinds.map(|kind| Event { agent: self.id, kind }));
    }

    pub(crate) fn body(&self) -> Body {
        let position = self.position();
        let is_pushable = self.settings.pushable() && self.settings.speed() > 0.0;
        let rank = self.claim.rank.max(Rank::new(self.settings.priority(), Seniority::NONE));
        let is_idle = match self.order {
            Order::Stand => true,
            Order::Drive(velocity) => velocity == Vec2::ZERO,
            Order::Seek(_) => self.settings.speed() == 0.0,
        };
        let here = Goal { point: Vec3::from(position), remaining: 0.0, ..Goal::NOWHERE };
        Body {
            place: flat(position),
            radius: self.settings.radius(),
            feet: position[1],
            // Rounding must not leave it with no height.
            head: (position[1] + self.settings.height()).next_up(),
            velocity: self.velocity,
            claim: Claim { rank, ..self.claim },
            goal: if is_idle { here } else { self.goal },
            is_solid: !self.is_off_mesh && !self.transit.as_ref().is_some_and(|on| on.is_manual),
            is_pushable,
            is_walking: self.is_walking && self.settings.avoidance(),
            is_settled: self.transit.is_none()
                && (is_idle || self.is_queuing || self.progress.has_arrived()),
        }
    }
}
